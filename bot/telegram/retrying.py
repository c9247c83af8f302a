"""When a failed call is made again. Every Bot API call but getUpdates passes through here."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import httpx
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter
from telegram.ext import BaseRateLimiter

from bot.telegram.migrations import Migrations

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


async def persist(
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


class Retrying(BaseRateLimiter[None]):
    """Unlike the library's own limiter, it lets a 429 in one chat hold up no other."""

    def __init__(self, migrations: Migrations) -> None:
        self._migrations = migrations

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
            return await persist(
                call, patience, repeatable=repeatable, outlast_outage=not repeatable
            )
        except ChatMigrated as moved:
            await self._migrations.move(data["chat_id"], moved.new_chat_id)
            # Messages are numbered anew in the supergroup, so an old number would mean another.
            if "message_id" in data:
                raise BadRequest("message to edit not found") from moved
            data.pop("reply_parameters", None)
            data["chat_id"] = moved.new_chat_id
            return await persist(
                call, patience, repeatable=repeatable, outlast_outage=not repeatable
            )
