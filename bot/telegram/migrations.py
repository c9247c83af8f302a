"""A group gets a new id when it becomes a supergroup."""

import asyncio

from bot.personal_data import move_chat
from core.library.database import Database


class Migrations:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._new_ids: dict[int, int] = {}

    async def move(self, old: int, new: int) -> None:
        self._new_ids[old] = new
        await asyncio.to_thread(move_chat, self._database, old, new)

    def current(self, chat: int) -> int:
        """For messages that were still waiting when their group moved."""
        return self._new_ids.get(chat, chat)
