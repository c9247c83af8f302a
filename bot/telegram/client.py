"""The Bot API client, set up from the settings."""

import logging
import os
import re
import ssl
from collections.abc import Coroutine
from functools import cache
from http import HTTPStatus
from typing import Any

import httpx
from telegram import Update
from telegram.ext import Application, ExtBot
from telegram.request import HTTPXRequest

from bot.settings import Settings
from bot.telegram.errors import MALFORMED_TOKEN, VERSION_FIX, Unavailable
from bot.telegram.retrying import RetryPolicy
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

BotApplication = Application[ExtBot[None], Any, Any, Any, Any, None]
Work = Coroutine[Any, Any, Any]

CONNECT_SECONDS = 10
# Generous, since a send that times out is never repeated.
READ_SECONDS = 30
UPLOAD_SECONDS = 120
CONNECTIONS = 64


def token_of(settings: Settings) -> str:
    """Returns the bot's token, if it has the form of one."""
    token = settings.telegram_bot_token.get_secret_value() if settings.telegram_bot_token else ""
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
        raise MoodlensError(MALFORMED_TOKEN)
    return token


def make_bot(settings: Settings, retrying: RetryPolicy | None = None) -> ExtBot[None]:
    """Makes the client. Without `retrying`, each call is tried once."""
    # Without this the library warns at each 429 that it will change the type of the delay.
    os.environ.setdefault("PTB_TIMEDELTA", "true")
    root = settings.telegram_api_url.rstrip("/")
    return ExtBot(
        token_of(settings),
        base_url=f"{root}/bot",
        base_file_url=f"{root}/file/bot",
        request=_request(settings, _Request),
        get_updates_request=_request(settings, _UpdatesRequest),
        rate_limiter=retrying,
    )


def readable(update: dict[str, Any]) -> dict[str, Any]:
    """Returns the update or, if the library cannot parse it, only the id to acknowledge it by."""
    empty = {"update_id": int(update["update_id"])}
    try:
        Update.de_json(update)
    except Exception as error:
        # Only the type is logged, since the error's words may quote someone's message.
        logger.warning(
            "Skipped an update that could not be read (%s). %s", type(error).__name__, VERSION_FIX
        )
        return empty
    return update


async def in_background(app: BotApplication, work: Work) -> None:
    """Starts work as a task or, since a stopping application awaits no new task, does it now."""
    if app.running:
        app.create_task(work)
    else:
        await work


class _Request(HTTPXRequest):
    """Gives a gateway's refusal a type of its own, as the library's errors carry no status."""

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, payload = await super().do_request(*args, **kwargs)
        if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE):
            raise Unavailable(HTTPStatus(status).phrase)
        return status, payload


class _UpdatesRequest(_Request):
    """Empties unreadable updates, any one of which would make the library drop its batch."""

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        answer = HTTPXRequest.parse_json_payload(payload)
        return answer | {"result": list(map(readable, answer.get("result", ())))}


def _request(settings: Settings, kind: type[HTTPXRequest]) -> HTTPXRequest:
    try:
        return kind(
            CONNECTIONS,
            read_timeout=READ_SECONDS,
            write_timeout=CONNECT_SECONDS,
            connect_timeout=CONNECT_SECONDS,
            pool_timeout=CONNECT_SECONDS,
            media_write_timeout=UPLOAD_SECONDS,
            proxy=settings.telegram_proxy.get_secret_value() if settings.telegram_proxy else None,
            httpx_kwargs={"verify": _certificates()},
        )
    except (httpx.InvalidURL, ValueError):
        # The library's own words would show the proxy's password.
        raise MoodlensError(
            "The proxy's address is not valid. Set TELEGRAM_PROXY to the form "
            "socks5://user:password@host:port, with special characters percent-encoded."
        ) from None


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
