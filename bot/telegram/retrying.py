"""Decides when a failed call to Telegram is made again, and reports outages."""

import logging
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import httpx
import tenacity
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

from bot.telegram.errors import REJECTED_TOKEN, UNREACHABLE_FIX, Unavailable
from bot.telegram.stores import SupergroupIds
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_SECONDS = 600
BRIEF_PATIENCE_SECONDS = 3
CONFLICT_PAUSE_SECONDS = 10
# Two instances take turns to win, so one success does not end a conflict.
CONFLICT_QUIET_SECONDS = 600

_BACKOFF = tenacity.wait_exponential(multiplier=0.25, max=15)
_PERISHABLE = {"answerCallbackQuery", "answerInlineQuery", "getChatMember", "sendChatAction"}
# These go through `retry_forever`, which reports the outage.
_CONNECTING = {"getMe", "setWebhook", "deleteWebhook"}
_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_NOT_SENT = (*_UNREACHABLE, httpx.PoolTimeout, httpx.WriteTimeout)


async def retry(
    call: Callable[[], Awaitable[T]],
    patience: float,
    *,
    repeatable: bool,
    outlast_outage: bool = False,
) -> T:
    """Makes a call again after a passing failure, for up to `patience` seconds.

    A call that is not `repeatable` is made again only if it cannot have taken effect. With
    `outlast_outage`, the seconds count from when Telegram can be reached again.
    """
    deadline = time.monotonic() + patience

    def is_passing(error: BaseException) -> bool:
        if isinstance(error, RetryAfter | Unavailable) or isinstance(error.__cause__, _NOT_SENT):
            return True
        return repeatable and isinstance(error, NetworkError) and not isinstance(error, BadRequest)

    def gives_up(state: tenacity.RetryCallState) -> bool:
        nonlocal deadline
        next_try = time.monotonic() + state.upcoming_sleep
        if outlast_outage and isinstance(_error(state).__cause__, _UNREACHABLE):
            deadline = next_try + patience
        return next_try > deadline

    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(is_passing), stop=gives_up, wait=_pause, reraise=True
    )
    return await retrying(call)


def _error(state: tenacity.RetryCallState) -> BaseException:
    error = state.outcome and state.outcome.exception()
    assert error
    return error


def _pause(state: tenacity.RetryCallState) -> float:
    error = _error(state)
    if isinstance(error, RetryAfter):
        delay = error.retry_after
        return delay.total_seconds() if isinstance(delay, timedelta) else delay
    return CONFLICT_PAUSE_SECONDS if isinstance(error, Conflict) else _BACKOFF(state)


class RetryPolicy(BaseRateLimiter[None]):
    """Retries every call but getUpdates, and follows a group that became a supergroup.

    The library's own limiter would let a 429 in one chat hold up all others.
    """

    def __init__(self, supergroups: SupergroupIds) -> None:
        self._supergroups = supergroups

    async def initialize(self) -> None:
        """Does nothing; the library requires it."""

    async def shutdown(self) -> None:
        """Does nothing; the library requires it."""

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
        lasting, repeatable = endpoint not in _PERISHABLE, not endpoint.startswith("send")
        patience = PATIENCE_SECONDS if lasting else BRIEF_PATIENCE_SECONDS
        attempt = partial(retry, call, patience, repeatable=repeatable, outlast_outage=lasting)
        try:
            return await attempt()
        except ChatMigrated as moved:
            await self._supergroups.move(data["chat_id"], moved.new_chat_id)
            # Messages are numbered anew in the supergroup, so an old number would mean another.
            if "message_id" in data:
                raise BadRequest("message to edit not found") from moved
            data.pop("reply_parameters", None)
            data["chat_id"] = moved.new_chat_id
            return await attempt()


class Connection:
    """Tracks whether Telegram can be reached, and logs each outage once."""

    def __init__(self) -> None:
        self.state = "connecting"
        self._down = False
        self._last_conflict: float | None = None

    async def retry_forever(self, call: Callable[[], Awaitable[T]]) -> T:
        """Makes a call again until it succeeds, unless the token is at fault."""
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(TelegramError)
            & tenacity.retry_if_not_exception_type(InvalidToken),
            wait=_pause,
            before_sleep=lambda state: self._note_failure(_error(state)),
        )
        try:
            result: T = await retrying(call)
        except InvalidToken:
            raise MoodlensError(REJECTED_TOKEN) from None
        if self._down:
            logger.info("Telegram can be reached again")
        self._down = False
        if self.state != "connecting":
            self.state = "running"
        return result

    def _note_failure(self, error: BaseException) -> None:
        if isinstance(error, Conflict):
            now, last = time.monotonic(), self._last_conflict
            if last is None or now - last > CONFLICT_QUIET_SECONDS:
                logger.error(
                    "Another program is using this bot's token and takes its messages. Stop it, "
                    "or give each its own bot."
                )
            self._last_conflict, self.state = now, "conflict"
        elif not isinstance(error, RetryAfter):
            if not self._down:
                logger.warning(
                    "Cannot reach Telegram (%.200s); still trying. %s", error, UNREACHABLE_FIX
                )
            self._down = True
            if self.state != "connecting":
                self.state = "reconnecting"
