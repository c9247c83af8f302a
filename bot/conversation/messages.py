"""What an adapter hands to the conversation, and what it gets back. All of it is plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from io import BytesIO
from pathlib import Path
from typing import IO, TypeAlias

from PIL import Image

from bot.conversation.actions import Action
from bot.people.access import Sender
from core.boards.contents import Contents
from core.gallery import Picture
from core.gather.report import Report
from core.imaging.palette import Palette
from core.search import Profile
from lexicon.parse.filter_types import Filter
from lexicon.query import Language, Query

MAX_PICTURES = 10


@dataclass(frozen=True)
class Message:
    """Something that a person typed, sent or pressed."""

    sender: Sender
    chat: int
    text: str = ""
    """Words, a caption, or a command such as "/mood calm" without any @name."""
    pictures: tuple[bytes | Path, ...] = ()
    """Those sent, or for a command those in the message that it replies to."""
    action: Action | None = None
    """That of a pressed button."""
    replied: tuple[Action, ...] = ()
    """Those of the buttons on the post that this replies to."""
    group_name: str | None = None
    """None in a private chat."""
    overheard: bool = False
    """A plain reply to one of our posts in a group, which may be meant for the other members."""
    max_file_bytes: int | None = None
    """The largest file that the channel can send back, if it has a limit."""
    picture_names: tuple[str, ...] = ()
    """The file names of `pictures`, if the channel has them."""
    screen: tuple[Action, ...] | None = None
    """Those of the buttons in sight, from a channel in which people can go back to older posts."""

    @property
    def group(self) -> int | None:
        return None if self.group_name is None else self.chat


class Intent(StrEnum):
    """What a message was taken to want."""

    SEARCH = auto()
    REFINE = auto()
    MORE = auto()
    UNDO = auto()
    RESTART = auto()
    OPEN = auto()
    SIMILAR = auto()
    VOTE = auto()
    HIDE = auto()
    KEEP = auto()
    EXPLAIN = auto()
    BOARD = auto()
    EXPORT = auto()
    PALETTE = auto()
    LIBRARY = auto()
    HELP = auto()
    SMALLTALK = auto()
    ASK = auto()
    COMMAND = auto()


@dataclass(frozen=True)
class Button:
    """A label, and one of an action, text for the clipboard, a link and an inline query."""

    label: str
    action: Action | None = None
    copy: str = ""
    url: str = ""
    inline: str = ""
    pressed: bool = False
    """On like or dislike: the person's vote stands, so a press takes it back."""
    ballot: str = ""
    """The same on all the buttons, in any post, that vote on one picture for one query."""

    @property
    def data(self) -> str:
        return self.action.data if self.action else ""


ButtonRow: TypeAlias = tuple[Button, ...]


def in_rows(buttons: Sequence[Button], width: int) -> tuple[ButtonRow, ...]:
    return tuple(tuple(buttons[start : start + width]) for start in range(0, len(buttons), width))


@dataclass(frozen=True, kw_only=True)
class Figure:
    """What a post shows. Each adapter draws it, or lays it out, in its own way."""

    title: str = ""
    subtitle: str = ""
    pictures: tuple[Picture, ...] = ()
    palettes: tuple[Palette, ...] = ()


class Sheet(Figure):
    """Numbered pictures, under a palette if there is one."""


class Preview(Figure):
    """One picture, bare."""


class Swatches(Figure):
    """Palettes."""


@dataclass(frozen=True)
class PaletteCard(Figure):
    """One palette with its names, roles and readable pairs, in use and as others see it."""

    language: Language
    locked: tuple[str, ...] = ()
    """The hex codes that edits leave alone."""


@dataclass(frozen=True)
class Enlargement(Figure):
    """One picture, large, over its palette."""

    image: Image.Image


@dataclass(frozen=True)
class Card(Figure):
    """A photo's profile."""

    profile: Profile
    language: Language


@dataclass(frozen=True)
class BoardSheet(Figure):
    """A board's numbered pictures in their sections, with its palette."""

    contents: Contents
    language: Language


@dataclass(frozen=True)
class Harvest(Figure):
    """What a gathering kept and dropped."""

    report: Report


@dataclass(frozen=True)
class Attachment:
    """A file: one to save as it is, or a figure that an adapter has drawn."""

    content: bytes | IO[bytes]
    """An export stays on disk until it is sent, since it may be very large."""
    name: str
    download: bool = True

    def open(self) -> IO[bytes]:
        """A stream at the start of the file. Do not close it."""
        stream = BytesIO(self.content) if isinstance(self.content, bytes) else self.content
        stream.seek(0)
        return stream

    @property
    def data(self) -> bytes:
        return self.open().read()


@dataclass(frozen=True)
class Post:
    """One message of an answer."""

    text: str = ""
    """Plain text, with no markup."""
    figure: Figure | None = None
    attachment: Attachment | None = None
    choices: tuple[ButtonRow, ...] = ()
    """For each numbered picture: open, like, dislike and keep; on a board, open and remove."""
    buttons: tuple[ButtonRow, ...] = ()
    replaces: bool = False
    """Takes the place of the post whose button was pressed."""


@dataclass(frozen=True)
class Reply:
    """The whole answer to a message."""

    posts: tuple[Post, ...] = ()
    toast: str = ""
    """A passing notice for the one who pressed a button."""
    vote: int | None = None
    """After a press on like or dislike: 1, -1, or 0 if the vote was taken back."""
    intent: Intent = Intent.COMMAND
    query: Query | None = None
    """How the words of the search that it answers were read."""
    filters: tuple[Filter, ...] = ()
    """Those of that search, in the order by which `RemoveFilter` numbers them."""
    request: Action | None = None
    """An allowed action that only Telegram can carry out. The posts are for other adapters."""

    @classmethod
    def of(
        cls, *posts: Post, query: Query | None = None, filters: tuple[Filter, ...] = ()
    ) -> "Reply":
        return cls(posts, query=query, filters=filters)

    @property
    def pictures(self) -> list[Picture]:
        return [each for post in self.posts if post.figure for each in post.figure.pictures]

    @property
    def palettes(self) -> list[Palette]:
        return [each for post in self.posts if post.figure for each in post.figure.palettes]


Notify: TypeAlias = Callable[[str], None]
"""Shows a line of progress during long work, in place of the line before it."""
