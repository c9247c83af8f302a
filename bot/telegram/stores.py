"""What the database keeps for the bot: file ids, its storage channel and moved groups."""

import asyncio
import json
from collections.abc import Iterable

from telegram import Message

from bot.people.erasure import PersonalData
from core.store.database import Database


class FileIdStore:
    """Keeps one bot's file ids, which are of no use to any other, and its storage channel."""

    def __init__(self, database: Database, bot: int) -> None:
        self._database = database
        self._bot = bot

    def channel(self) -> int | None:
        sql = "SELECT chat FROM telegram_storage WHERE bot = ?"
        channel: int | None = self._database.value(sql, self._bot)
        return channel

    def set_channel(self, chat: int) -> None:
        sql = "INSERT OR REPLACE INTO telegram_storage VALUES (?, ?)"
        self._database.execute(sql, self._bot, chat)

    def drop_channel(self, chat: int) -> bool:
        """Stops using a channel. Returns False if it was not the storage."""
        sql = "DELETE FROM telegram_storage WHERE bot = ? AND chat = ?"
        return bool(self._database.execute(sql, self._bot, chat).rowcount)

    def file_ids(self, keys: Iterable[str]) -> dict[str, str]:
        """Returns the file id of each key that has one."""
        sql = """SELECT key, file_id FROM telegram_files
            WHERE bot = ? AND key IN (SELECT value FROM json_each(?))"""
        return dict(self._database.execute(sql, self._bot, json.dumps(list(keys))))

    def keep(self, key: str, file_id: str) -> None:
        sql = "INSERT OR REPLACE INTO telegram_files VALUES (?, ?, ?)"
        self._database.execute(sql, self._bot, key, file_id)

    def forget(self, keys: Iterable[str]) -> None:
        sql = "DELETE FROM telegram_files WHERE bot = ? AND key = ?"
        self._database.execute_many(sql, [(self._bot, key) for key in keys])


class SupergroupIds:
    """Follows groups to the new id that they get on becoming a supergroup."""

    def __init__(self, personal_data: PersonalData) -> None:
        self._personal_data = personal_data
        self._new_ids: dict[int, int] = {}

    async def move(self, old: int, new: int) -> None:
        """Carries a group's access and history over to its new id."""
        self._new_ids[old] = new
        await asyncio.to_thread(self._personal_data.move_chat, old, new)

    async def on_migration(self, notice: Message) -> None:
        """Handles the notice that Telegram posts in both the old chat and the new."""
        old, new = notice.migrate_from_chat_id, notice.migrate_to_chat_id
        await self.move(old or notice.chat_id, new or notice.chat_id)

    def current(self, chat: int) -> int:
        """Returns a chat's present id, for a message that was waiting when its group moved."""
        return self._new_ids.get(chat, chat)
