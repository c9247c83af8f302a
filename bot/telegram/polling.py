"""Fetches updates by long polling."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from telegram import Bot, Update
from telegram.error import TelegramError

from bot.telegram.connection import Connection
from bot.telegram.updates import WANTED, Updates

POLL_SECONDS = 25
FAREWELL_SECONDS = 2


async def poll(
    bot: Bot, connection: Connection, updates: Updates, on_ready: Callable[[], None]
) -> None:
    """Runs until it is cancelled."""
    offset: int | None = None

    async def fetch() -> tuple[Update, ...]:
        # After a failure an answer is wanted at once, to learn that all is well again.
        timeout = POLL_SECONDS if connection.state == "running" else 0
        return await bot.get_updates(offset, timeout=timeout, allowed_updates=WANTED)

    await connection.insist(bot.delete_webhook)
    on_ready()
    try:
        while True:
            for update in await connection.insist(fetch):
                offset = update.update_id + 1
                await updates.take(update)
    finally:
        if offset is not None:
            # Only a later call confirms updates; without one the next start would get them again.
            with suppress(TelegramError, TimeoutError):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    await bot.get_updates(offset, limit=1, allowed_updates=WANTED)
