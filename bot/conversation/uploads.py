"""Bounds the memory of files on their way in or out, across all channels."""

from contextlib import AbstractAsyncContextManager, nullcontext

from bot.conversation.actions import Action, FullSize
from core.imaging.decoding.limits import MAX_COPY_BYTES, MAX_TRANSIT_BYTES, TRANSIT

MESSAGES_AT_ONCE = 4
"""So that those who wait to be decoded leave threads for searches."""


def room_for(length: int) -> AbstractAsyncContextManager[None]:
    """Enter it before fetching a message's files, and leave it once they are dropped."""
    return TRANSIT.awaited(max(length, MAX_TRANSIT_BYTES // MESSAGES_AT_ONCE))


def room_for_answer(action: Action) -> AbstractAsyncContextManager[None]:
    """A full-size copy is held, and copied once, until it is sent. Other answers are small."""
    if isinstance(action, FullSize):
        return TRANSIT.awaited(2 * MAX_COPY_BYTES, outgoing=True)
    return nullcontext()
