"""Shows that long work is going on: one message, edited now and then, and removed at the end."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from telegram import Message
from telegram.error import TelegramError

from bot.messages import Post
from bot.telegram.posting import Place, Poster

EDIT_SECONDS = 3.0


class Progress:
    def __init__(self, poster: Poster, place: Place, on_start: Callable[[], None]) -> None:
        self._poster = poster
        self._place = place
        self._on_start = on_start
        self._loop = asyncio.get_running_loop()
        self._started = self._loop.create_future()
        self._line = ""

    def notify(self, line: str) -> None:
        """Called from the conversation's thread, which may outlive the bot."""
        self._line = line
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._start)

    async def follow(self, work: asyncio.Future[Any]) -> None:
        """Returns when the work is done."""
        await asyncio.wait([work, self._started], return_when=asyncio.FIRST_COMPLETED)
        with suppress(TelegramError):
            await self._show(work)
        await asyncio.wait([work])

    def _start(self) -> None:
        if not self._started.done():
            self._started.set_result(None)
            self._on_start()

    async def _show(self, work: asyncio.Future[Any]) -> None:
        message: Message | None = None
        shown = ""
        while not work.done():
            if self._line != shown:
                shown = self._line
                if message:
                    await self._poster.edit(message, Post(shown))
                else:
                    message = await self._poster.send(self._place, Post(shown), silent=True)
            await asyncio.wait([work], timeout=EDIT_SECONDS)
        if message:
            await message.delete()
