"""Whether Telegram can be reached, said once for each outage."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.telegram.client import REJECTED_TOKEN, UNREACHABLE_FIX
from bot.telegram.retrying import pauses, seconds_asked
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

T = TypeVar("T")

CONFLICT_PAUSE_SECONDS = 10
# Two instances take turns to win, so one success does not end a conflict.
CONFLICT_QUIET_SECONDS = 600


class Connection:
    def __init__(self) -> None:
        self.state = "connecting"
        self._down = False
        self._last_conflict: float | None = None

    async def insist(self, call: Callable[[], Awaitable[T]]) -> T:
        """Tries until the call succeeds, unless the token is at fault."""
        backoff = pauses()
        while True:
            try:
                result = await call()
            except InvalidToken:
                raise MoodlensError(REJECTED_TOKEN) from None
            except RetryAfter as error:
                pause = seconds_asked(error)
            except Conflict:
                pause = CONFLICT_PAUSE_SECONDS
                self._note_conflict()
            except TelegramError as error:
                pause = next(backoff)
                self._note_outage(error)
            else:
                self._note_success()
                return result
            await asyncio.sleep(pause)

    def _note_outage(self, error: TelegramError) -> None:
        if not self._down:
            logger.warning(
                "Cannot reach Telegram (%.200s); still trying. %s", error, UNREACHABLE_FIX
            )
        self._down = True
        if self.state != "connecting":
            self.state = "reconnecting"

    def _note_conflict(self) -> None:
        now, last = time.monotonic(), self._last_conflict
        if last is None or now - last > CONFLICT_QUIET_SECONDS:
            logger.error(
                "Another program is using this bot's token and takes its messages. Stop it, or "
                "give each its own bot."
            )
        self._last_conflict, self.state = now, "conflict"

    def _note_success(self) -> None:
        if self._down:
            logger.info("Telegram can be reached again")
        self._down = False
        if self.state != "connecting":
            self.state = "running"
