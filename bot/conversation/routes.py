"""Every command and button, with its handler and who may use it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from bot.conversation import (
    annotating,
    basics,
    gathering,
    hiding,
    palettes,
    photos,
    rating,
    results,
    searching,
    sharing,
)
from bot.conversation.messages import Reply


class Audience(Enum):
    EVERYONE = auto()
    OWNER = auto()
    OWNER_IN_PRIVATE = auto()
    """The answer names folders or people, or shows pictures that are not shared."""


@dataclass(frozen=True)
class Route:
    handler: Callable[..., Reply]
    """Takes the Turn, then a command's text or each of a button's arguments."""
    audience: Audience = Audience.EVERYONE


COMMANDS = {
    "mood": Route(searching.new_search),
    "analyse": Route(photos.analyse),
    "palette": Route(palettes.for_text),
    "random": Route(searching.surprise),
    "rate": Route(rating.rate),
    "annotate": Route(annotating.annotate),
    "lang": Route(basics.set_language),
    "help": Route(basics.show_help),
    "forget": Route(basics.forget),
    "invite": Route(sharing.invite, Audience.OWNER_IN_PRIVATE),
    "people": Route(sharing.people, Audience.OWNER_IN_PRIVATE),
    "hidden": Route(hiding.hidden, Audience.OWNER_IN_PRIVATE),
    "withheld": Route(hiding.withheld, Audience.OWNER_IN_PRIVATE),
    "gather": Route(gathering.gather, Audience.OWNER_IN_PRIVATE),
}
"""In menu order. The catalogue describes each as "menu.NAME"."""

ALIASES = {"analyze": "analyse", "language": "lang"}

BUTTONS = {
    "word": Route(searching.new_search),
    "more": Route(searching.more),
    "undo": Route(searching.undo),
    "reset": Route(searching.start_over),
    "nudge": Route(searching.nudge),
    "alike": Route(searching.alike),
    "like": Route(searching.more_like),
    "open": Route(results.open_result),
    "up": Route(results.like),
    "down": Route(results.dislike),
    "original": Route(results.original),
    "palettes": Route(palettes.show_several),
    "export": Route(palettes.export_of_search),
    "swatches": Route(palettes.export_own),
    "lang": Route(basics.set_language),
    "erase": Route(basics.erase),
    "rateset": Route(rating.show_set),
    "ratepair": Route(rating.begin),
    "rated": Route(rating.answer),
    "rateend": Route(rating.finish),
    "ratefit": Route(rating.show_fit),
    "wordskip": Route(annotating.skip),
    "agreement": Route(annotating.show_agreement),
    "hide": Route(hiding.hide, Audience.OWNER),
    "hidden": Route(hiding.hidden, Audience.OWNER_IN_PRIVATE),
    "restore": Route(hiding.restore, Audience.OWNER_IN_PRIVATE),
    "withheld": Route(hiding.withheld, Audience.OWNER_IN_PRIVATE),
    "release": Route(hiding.release, Audience.OWNER_IN_PRIVATE),
    "invite": Route(sharing.invite, Audience.OWNER_IN_PRIVATE),
    "uninvite": Route(sharing.cancel_invitations, Audience.OWNER_IN_PRIVATE),
    "people": Route(sharing.people, Audience.OWNER_IN_PRIVATE),
    "member": Route(sharing.show_member, Audience.OWNER_IN_PRIVATE),
    "grant": Route(sharing.grant, Audience.OWNER_IN_PRIVATE),
    "remove": Route(sharing.remove, Audience.OWNER_IN_PRIVATE),
    "unrun": Route(gathering.undo, Audience.OWNER_IN_PRIVATE),
    "ungather": Route(gathering.undo_unrecorded, Audience.OWNER_IN_PRIVATE),
}
