"""What an adapter hands to the conversation, and what it gets back. All of it is plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from lexicon.query import Language

MAX_PICTURES = 10
MAX_DATA_BYTES = 64


@dataclass(frozen=True)
class Sender:
    id: int
    name: str = ""
    language: Language | None = None
    """That of their app, which counts until they write something."""
    anonymous: bool = False
    """Someone who posts as a group or channel. `id` is then that chat's."""
    groups: tuple[int, ...] = ()
    """For inline use: the allowed groups that they are a member of."""


@dataclass(frozen=True)
class Message:
    sender: Sender
    chat: int
    text: str = ""
    """Words, a caption, or a command such as "/mood calm" without any @name."""
    pictures: tuple[bytes | Path, ...] = ()
    """Those sent, or for a command those in the message that it replies to. A path is an
    upload that a Bot API server on this machine has saved."""
    button: str = ""
    """The data of a pressed button. It may be stale or forged."""
    replied_buttons: tuple[str, ...] = ()
    """The data of the buttons on the post that this replies to."""
    group_name: str | None = None
    """None in a private chat."""
    overheard: bool = False
    """A plain reply to one of our posts in a group, which may be meant for the other members."""


@dataclass(frozen=True)
class Button:
    """Has one of `data` (at most 64 bytes), `copy` (text for the clipboard) and `url`."""

    label: str
    data: str = ""
    copy: str = ""
    url: str = ""
    pressed: bool = False
    """On like or dislike: the person's vote stands, so a press takes it back."""
    ballot: str = ""
    """The same on all the buttons, in any post, that vote on one picture for one query."""


ButtonRow: TypeAlias = tuple[Button, ...]


def in_rows(buttons: Sequence[Button], width: int) -> tuple[ButtonRow, ...]:
    return tuple(tuple(buttons[start : start + width]) for start in range(0, len(buttons), width))


@dataclass(frozen=True)
class Attachment:
    data: bytes
    name: str
    download: bool = False
    """A file to save as it is, rather than an image to show."""


@dataclass(frozen=True)
class Post:
    text: str = ""
    """Plain text, with no markup."""
    attachment: Attachment | None = None
    choices: tuple[ButtonRow, ...] = ()
    """For each numbered result: open, like and dislike. The adapter lays them out."""
    buttons: tuple[ButtonRow, ...] = ()
    replaces: bool = False
    """Takes the place of the post whose button was pressed."""


@dataclass(frozen=True)
class Reply:
    posts: tuple[Post, ...] = ()
    toast: str = ""
    """A passing notice for the one who pressed a button."""
    vote: int | None = None
    """After a press on like or dislike: 1, -1, or 0 if the vote was taken back."""

    @classmethod
    def of(cls, *posts: Post) -> "Reply":
        return cls(posts)


Notify: TypeAlias = Callable[[str], None]
"""Shows a line of progress during long work, in place of the line before it."""
