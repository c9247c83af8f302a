"""Decides when a failed call to Telegram is made again, and reports outages."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import httpx
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)
from telegram.ext import BaseRateLimiter

from bot.telegram.errors import REJECTED_TOKEN, UNREACHABLE_FIX
from bot.telegram.stores import SupergroupIds
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_SECONDS = 600
BRIEF_PATIENCE_SECONDS = 3
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 15

_PERISHABLE = {"answerCallbackQuery", "answerInlineQuery", "getChatMember", "sendChatAction"}
# The caller keeps trying these itself, and reports the outage.
_CONNECTING = {"getMe", "setWebhook", "deleteWebhook"}
_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_NOT_SENT = (*_UNREACHABLE, httpx.PoolTimeout, httpx.WriteTimeout)
_TURNED_AWAY = ("bad gateway", "service unavailable")


def pauses() -> Iterator[float]:
    pause = FIRST_PAUSE_SECONDS
    while True:
        yield pause
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


def says(error: Exception, *phrases: str) -> bool:
    """The library changes the case of Telegram's descriptions."""
    return any(phrase in str(error).lower() for phrase in phrases)


def seconds_asked(error: RetryAfter) -> float:
    delay = error.retry_after
    return delay.total_seconds() if isinstance(delay, timedelta) else delay


async def retry(
    call: Callable[[], Awaitable[T]],
    patience: float,
    *,
    repeatable: bool,
    outlast_outage: bool = False,
) -> T:
    """A call that is not `repeatable` is made again only if it cannot have taken effect."""
    deadline, backoff = time.monotonic() + patience, pauses()
    while True:
        try:
            return await call()
        except BadRequest:
            raise
        except (RetryAfter, NetworkError) as error:
            pause = seconds_asked(error) if isinstance(error, RetryAfter) else next(backoff)
            if outlast_outage and isinstance(error.__cause__, _UNREACHABLE):
                deadline = time.monotonic() + pause + LONGEST_PAUSE_SECONDS + patience
            if time.monotonic() + pause > deadline or not (repeatable or _had_no_effect(error)):
                raise
            logger.debug("Trying again in %g s: %s", pause, error)
        await asyncio.sleep(pause)


def _had_no_effect(error: Exception) -> bool:
    return (
        isinstance(error, RetryAfter)
        or isinstance(error.__cause__, _NOT_SENT)
        or says(error, *_TURNED_AWAY)
    )


class RetryPolicy(BaseRateLimiter[None]):
    """Unlike the library's own limiter, it lets a 429 in one chat hold up no other."""

    def __init__(self, supergroups: SupergroupIds) -> None:
        self._supergroups = supergroups

    async def initialize(self) -> None:
        """The library requires it, though there is nothing to open."""

    async def shutdown(self) -> None:
        """The library requires it, though there is nothing to close."""

    async def process_request(
        self,
        callback: Callable[..., Awaitable[T]],
        args: Any,
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: None,
    ) -> T:
        call = partial(callback, *args, **kwargs)
        if endpoint in _CONNECTING:
            return await call()
        patience = BRIEF_PATIENCE_SECONDS if endpoint in _PERISHABLE else PATIENCE_SECONDS
        repeatable = not endpoint.startswith("send")
        try:
            return await retry(call, patience, repeatable=repeatable, outlast_outage=not repeatable)
        except ChatMigrated as moved:
            await self._supergroups.move(data["chat_id"], moved.new_chat_id)
            # Messages are numbered anew in the supergroup, so an old number would mean another.
            if "message_id" in data:
                raise BadRequest("message to edit not found") from moved
            data.pop("reply_parameters", None)
            data["chat_id"] = moved.new_chat_id
            return await retry(call, patience, repeatable=repeatable, outlast_outage=not repeatable)


CONFLICT_PAUSE_SECONDS = 10
# Two instances take turns to win, so one success does not end a conflict.
CONFLICT_QUIET_SECONDS = 600


class Connection:
    def __init__(self) -> None:
        self.state = "connecting"
        self._down = False
        self._last_conflict: float | None = None

    async def retry_forever(self, call: Callable[[], Awaitable[T]]) -> T:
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
