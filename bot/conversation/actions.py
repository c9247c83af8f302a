"""What a button does, and the one place where its data is written and read.

The data is the action's wire name and its fields, joined by colons. Buttons that were posted long
ago must go on working, so a name or a field never changes; a new field needs a default.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeAlias, dataclass_transform

from pydantic import Field, TypeAdapter, ValidationError

from bot.conversation.intents.labels import Label
from bot.people.access import Privilege
from core.learning.emotion.ratings import HIGHEST
from core.learning.emotion.rounds import ROUND_SIZE
from lexicon.parse.edits import Change

MAX_DATA_BYTES = 64
"""Telegram's limit."""
BOARD_FORMATS = ("pdf", "png", "zip")

Id: TypeAlias = Annotated[int, Field(gt=-(2**63), lt=2**63)]
LessonKind: TypeAlias = Literal["ratings", "word", "pair", "votes"]
Tone: TypeAlias = Literal["warmer", "cooler", "brighter", "darker"]
Recolouring: TypeAlias = Literal[
    "warmer",
    "cooler",
    "lighter",
    "darker",
    "muted",
    "vivid",
    "fewer",
    "extra",
    "readable",
    "lock",
    "unlock",
    "swap",
]
PackedPalette: TypeAlias = Annotated[str, Field(pattern="^([0-9a-f]{8})+$")]

_KINDS: dict[str, type["Action"]] = {}


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Action:
    """The base of all actions. By itself, it stands for data that names none."""

    wire: ClassVar[str] = ""

    def __init_subclass__(cls, wire: str = "") -> None:
        dataclass(frozen=True)(cls)
        if wire:
            cls.wire, _KINDS[wire] = wire, cls

    @property
    def data(self) -> str:
        """The wire form."""
        return ":".join([self.wire, *(str(getattr(self, field.name)) for field in fields(self))])


def parse(data: str) -> Action:
    """The action that a button's data stands for. The data may be stale or forged."""
    # JSON can carry half of an emoji, which the database cannot store.
    encoded = data.encode(errors="ignore")
    wire, *values = encoded.decode().split(":")
    kind = _KINDS.get(wire)
    if kind is None or len(encoded) > MAX_DATA_BYTES or len(values) > len(fields(kind)):
        return Action()
    try:
        named = {field.name: value for field, value in zip(fields(kind), values, strict=False)}
        action: Action = _validator(wire).validate_python(named)
    except ValidationError:
        return Action()
    return action


@cache
def _validator(wire: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[wire])


class OnSearch(Action):
    """Acts on the stored search with this token."""

    token: str


class OnResult(OnSearch):
    """Acts on one picture of a search."""

    digest: str


class Vote(OnResult):
    """Casts a vote, or takes back the same one."""

    value: ClassVar[int]


class VoteUp(Vote, wire="up"):
    value = 1


class VoteDown(Vote, wire="down"):
    value = -1


class SearchFor(Action, wire="word"):
    text: str


class More(OnSearch, wire="more"): ...


class Scroll(OnSearch, wire="scroll"):
    """Asks for a page's pictures from this place on, counted from 0."""

    start: Annotated[int, Field(ge=0)]


class Undo(OnSearch, wire="undo"): ...


class Restart(Action, wire="reset"):
    token: str = ""


class Nudge(OnSearch, wire="nudge"):
    tone: Tone


class ListTerms(OnSearch, wire="terms"): ...


class EditTerm(OnSearch, wire="term"):
    place: Annotated[int, Field(ge=0)]
    """Among the terms of the search's query, from 0."""
    change: Change


class RemoveFilter(OnSearch, wire="unfilter"):
    place: Annotated[int, Field(ge=0)]
    """Among the search's filters, from 0."""


class ShowClutter(OnSearch, wire="clutter"): ...


class Unpin(OnSearch, wire="unpin"): ...


class Meant(Action, wire="meant"):
    """Says what an unclear message meant. The key is the message's fingerprint."""

    key: int
    label: Label


class Compare(OnSearch, wire="alike"):
    """Searches by the same examples in one aspect or, given none, in the one that fits them."""

    aspect: Literal["", "mood", "colour", "layout", "texture"]


class Similar(OnResult, wire="like"): ...


class Open(OnResult, wire="open"): ...


class FullSize(OnResult, wire="original"): ...


class Original(OnResult, wire="file"): ...


class Versions(OnResult, wire="versions"): ...


class ShowPalettes(OnSearch, wire="palettes"): ...


class MorePalettes(OnSearch, wire="morepalettes"): ...


class OnPalette(OnSearch):
    """Acts on one of the palettes that were shown with a search, counted from 1."""

    place: int = 1


class ChoosePalette(OnPalette, wire="palette"): ...


class PalettePictures(OnPalette, wire="incolours"): ...


class EditPalette(OnSearch, wire="recolour"):
    change: Recolouring
    place: Annotated[int, Field(ge=0)] = 0
    """A colour, counted from 1; or 0 for all that are not locked."""


class ExportPalettes(OnSearch, wire="export"):
    """With no format, asks for one."""

    format: str = ""


class ExportSwatches(Action, wire="swatches"):
    """Holds the palette itself, as red, green, blue and share, since a sent photo is not kept."""

    packed: PackedPalette
    format: str


class OpenSwatches(Action, wire="editswatches"):
    packed: PackedPalette


class Keep(Action, wire="keep"):
    """Adds a picture to the current board."""

    digest: str


class KeepAll(OnSearch, wire="keepall"): ...


class MakeBoard(OnSearch, wire="makeboard"): ...


class ShowLiked(Action, wire="liked"):
    start: Annotated[int, Field(ge=0)] = 0


class ListBoards(Action, wire="boards"):
    start: Annotated[int, Field(ge=0)] = 0


class NewBoard(Action, wire="newboard"): ...


class UndoBoard(Action, wire="unboard"): ...


class OnBoard(Action):
    """Acts on the board with this id or, if that is empty, on the current one."""

    board: str


class ShowBoard(OnBoard, wire="board"): ...


class MoreForBoard(OnBoard, wire="boardmore"): ...


class ClearBoard(OnBoard, wire="boardclear"): ...


class DeleteBoard(OnBoard, wire="boarddelete"): ...


class RemoveFromBoard(OnBoard, wire="unkeep"):
    digest: str


class MoveOnBoard(OnBoard, wire="move"):
    digest: str
    place: int
    """From 1, or from the end if negative."""


class ExportBoard(OnBoard, wire="boardfile"):
    format: str


class SetLanguage(Action, wire="lang"):
    name: str


class Erase(Action, wire="erase"):
    person: Id


class ShowPairs(Action, wire="rateset"):
    set: str


class BeginRound(Action, wire="ratepair"):
    pair: str


class Rate(Action, wire="rated"):
    pair: str
    digest: str
    value: Annotated[int, Field(ge=0, le=HIGHEST)]
    """0 skips the picture."""
    step: Annotated[int, Field(ge=0, lt=ROUND_SIZE)]


class EndRound(Action, wire="rateend"):
    pair: str


class ShowFit(Action, wire="ratefit"): ...


class ListLessons(Action, wire="taught"):
    start: Annotated[int, Field(ge=0)] = 0


class ShowLesson(Action, wire="lesson"):
    kind: LessonKind
    key: str
    start: Annotated[int, Field(ge=0)] = 0


class Withdraw(Action, wire="untaught"):
    """Withdraws a lesson's mark on one picture or, given none, all of it."""

    kind: LessonKind
    key: str
    digest: str = ""


class SkipWord(Action, wire="wordskip"):
    """Holds a word's fingerprint, since the word may be too long for a button."""

    key: str


class ShowAgreement(Action, wire="agreement"): ...


class Hide(Action, wire="hide"):
    digest: str


class Unhide(Action, wire="restore"):
    digest: str


class ListHidden(Action, wire="hidden"):
    start: str = ""


class ListWithheld(Action, wire="withheld"):
    start: str = ""


class Release(Action, wire="release"):
    """Names one withheld picture by its hash, or all of them by their fingerprint."""

    which: str


class Invite(Action, wire="invite"):
    folder: Id


class CancelInvitations(Action, wire="uninvite"): ...


class ListPeople(Action, wire="people"):
    start: Annotated[int, Field(ge=0)] = 0


class ShowMember(Action, wire="member"):
    member: Id


class Grant(Action, wire="grant"):
    member: Id
    privilege: Privilege
    granted: int


class RemoveMember(Action, wire="remove"):
    member: Id


class EraseGroup(Action, wire="erasegroup"):
    group: Annotated[int, Field(gt=-(2**63), lt=0)]


class UndoRun(Action, wire="unrun"):
    run: str


class UndoGathering(Action, wire="ungather"):
    """Names a folder of gathered pictures, and so cannot say which run it meant."""

    folder: Id


class SetStorage(Action, wire="storage"):
    """With no channel, asks for one."""

    channel: Annotated[int, Field(gt=-(2**63), le=0)] = 0


class Upload(Action, wire="upload"):
    step: Literal["offer", "start", "stop"] = "offer"
