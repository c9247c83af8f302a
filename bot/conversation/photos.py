"""Photos that people send. They are analysed in memory, and only their features are kept."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.conversation import actions, pages, palettes, searching
from bot.conversation.followups import FollowUp, adjusts, follow_up
from bot.conversation.messages import MAX_PICTURES, Card, Intent, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from core.search import NoReadablePhoto, Profile
from lexicon.query import Via
from lexicon.script import normalise

_ASKS_FOR_PROFILE = re.compile(
    r"^(?:what(?! about)|how(?! about)|which)\b|\b(?:analy[sz]e|describe|profile)\b"
    r"|分析|看看这|什么(?:感觉|情绪|氛围|颜色|配色)|怎么样|如何",
    re.ASCII,
)
_TELLS_OF_THE_PHOTO = re.compile(r"\b(?:my|our|took|taken|this is)\b|这是|我们?的|拍", re.ASCII)


def interpret(turn: Turn, caption: str) -> tuple[Intent, Callable[[], Reply]]:
    """A caption that means something asks for look-alikes; otherwise photos get their card."""
    if asked := _asked_for(turn, caption):
        return Intent.SIMILAR, partial(_look_alikes, turn, asked)
    return Intent.EXPLAIN, partial(_card, turn)


def analyse(turn: Turn, _: str) -> Reply:
    """Answers /analyse when it comes with no photo."""
    raise turn.refusal("photo.which_in_group" if turn.in_group else "photo.which")


def _look_alikes(turn: Turn, asked: FollowUp) -> Reply:
    profile, notes = _profiled(turn)
    search = Search(sent=profile.features, previous=turn.last_token())
    reply = pages.show(turn, searching.steered(turn, search, asked))
    first, *rest = reply.posts
    return replace(reply, posts=(replace(first, text="\n".join([*notes, first.text])), *rest))


def _card(turn: Turn) -> Reply:
    profile, notes = _profiled(turn)
    search = Search(sent=profile.features, implied=profile.words[0], previous=turn.last_token())
    token, palette = turn.remember(search), profile.palette
    feeling = turn.say(
        "photo.feels" if profile.count == 1 else "photo.album_feels",
        words=wording.listed(profile.words, turn.language),
    )
    offer = turn.button("photo.find_alike", actions.Compare(token, ""))
    buttons = (
        (offer, palettes.copy_button(turn, palette)),
        pages.aspect_buttons(turn, token),
        palettes.own_export_buttons(palette),
    )
    text = "\n".join([*notes, feeling, palettes.hex_codes(palette)])
    return Reply.of(Post(text, Card(profile, turn.language, palettes=(palette,)), buttons=buttons))


def _asked_for(turn: Turn, caption: str) -> FollowUp | None:
    """The look-alikes that a caption asks for. "My holiday last year" asks for none."""
    if asked := follow_up(caption, turn.app.words.read):
        return asked if asked.intent is Intent.SIMILAR else None
    query, text = turn.app.words.read(caption), normalise(caption)
    if not query.terms or _ASKS_FOR_PROFILE.search(text):
        return None
    steers = adjusts(query) or any(term.via in (Via.LEXICON, Via.COLOUR) for term in query.terms)
    if not steers and _TELLS_OF_THE_PHOTO.search(text):
        return None
    return FollowUp(Intent.SIMILAR, rest=caption)


def _profiled(turn: Turn) -> tuple[Profile, list[str]]:
    """The profile of the photos that can be read, and a line about those that cannot."""
    if len(turn.message.pictures) > MAX_PICTURES:
        raise turn.refusal("photo.too_many", limit=MAX_PICTURES)
    try:
        profile = turn.app.searcher.profile(turn.message.pictures, turn.language)
    except NoReadablePhoto as error:
        raise turn.refusal(f"photo.{error.problems[0].reason}") from None
    reasons = [turn.say(f"photo.{error.reason}") for error in profile.problems.values()]
    return profile, [turn.say("photo.left_out", count=len(reasons), reason=r) for r in reasons[:1]]
