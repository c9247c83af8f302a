"""Work that runs side by side, and the lanes that keep one person's work in order."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from contextlib import ExitStack, asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from telegram.error import Forbidden, TelegramError

from bot.telegram.retrying import says
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)


class Tasks:
    """A task that fails is logged, and takes no other with it."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    async def finish(self, grace: float) -> None:
        """Cancels whatever is still running after `grace` seconds."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + grace
        while self._running and loop.time() < deadline:
            await asyncio.wait(self._running, timeout=deadline - loop.time())
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Forbidden):
            logger.info("Telegram did not deliver a reply: %s", error)
        elif isinstance(error, TelegramError):
            level = logging.DEBUG if is_expired(error) else logging.WARNING
            logger.log(level, "A call to Telegram failed: %s", error)
        elif isinstance(error, MoodlensError):
            logger.warning("%s", error)
        elif error:
            logger.error("Could not handle an update", exc_info=error)


def is_expired(error: TelegramError) -> bool:
    """Of a press or an inline query, as after a restart."""
    return says(error, "query is too old")


class Lanes:
    """First come, first served within each key."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(self, key: Hashable) -> AsyncIterator[Callable[[], None]]:
        """Yields a function by which long work lets the next in line go ahead."""
        lock = self._locks.setdefault(key, asyncio.Lock())
        await lock.acquire()
        with ExitStack() as held:
            held.callback(lock.release)
            yield held.close
