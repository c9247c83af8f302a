"""Collects albums, which arrive as one update for each item with nothing to mark the last."""

import asyncio
import time
from dataclasses import dataclass, field

from telegram import Message

from bot.conversation.messages import MAX_PICTURES

QUIET_SECONDS = 1.0


@dataclass
class Album:
    """The messages of one album that have arrived so far."""

    parts: list[Message] = field(default_factory=list)
    complete_at: float = 0


class Albums:
    """Collects each album's messages until no more arrive."""

    def __init__(self) -> None:
        self._open: dict[tuple[int, str], Album] = {}

    def add(self, message: Message) -> Album | None:
        """None if it joined an album that is already waiting. A lone message is an album of one."""
        if not message.media_group_id:
            return Album([message])
        album = self._open.setdefault((message.chat_id, message.media_group_id), Album())
        album.parts.append(message)
        album.complete_at = time.monotonic() + QUIET_SECONDS
        return album if len(album.parts) == 1 else None

    async def completed(self, album: Album) -> list[Message]:
        while (
            len(album.parts) < MAX_PICTURES and (left := album.complete_at - time.monotonic()) > 0
        ):
            await asyncio.sleep(left)
        first = album.parts[0]
        self._open.pop((first.chat_id, first.media_group_id or ""), None)
        return sorted(album.parts, key=lambda part: part.message_id)
