"""Bounds the memory of files that were sent and are not yet answered, across all channels."""

from contextlib import AbstractAsyncContextManager

from core.budget import Budget

MAX_HELD_BYTES = 200_000_000
"""A full album of the largest files that Telegram hands to bots."""
MESSAGES_AT_ONCE = 4
"""So that those who wait to be decoded leave threads for searches."""
_HELD = Budget(MAX_HELD_BYTES)


def room_for(length: int) -> AbstractAsyncContextManager[None]:
    """Enter it before fetching a message's files, and leave it once they are dropped."""
    return _HELD.awaited(max(length, MAX_HELD_BYTES // MESSAGES_AT_ONCE))
