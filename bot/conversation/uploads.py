"""Bounds the memory of files on their way in or out, across all channels."""

from contextlib import AbstractAsyncContextManager, nullcontext

from bot.conversation.actions import Action, FullSize
from core.imaging.budget import Budget
from core.imaging.decoding.limits import MAX_COPY_BYTES

MAX_HELD_BYTES = 200_000_000
"""A full album of the largest files that Telegram hands to bots."""
MESSAGES_AT_ONCE = 4
"""So that those who wait to be decoded leave threads for searches."""
_HELD = Budget(MAX_HELD_BYTES)


def room_for(length: int) -> AbstractAsyncContextManager[None]:
    """Enter it before fetching a message's files, and leave it once they are dropped."""
    return _HELD.awaited(max(length, MAX_HELD_BYTES // MESSAGES_AT_ONCE))


def room_for_answer(action: Action) -> AbstractAsyncContextManager[None]:
    """A full-size copy is held, and copied once, until it is sent. Other answers are small."""
    return room_for(2 * MAX_COPY_BYTES) if isinstance(action, FullSize) else nullcontext()
