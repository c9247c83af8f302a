"""The Bot API client, set up from the settings."""

import os
import re
import ssl
from functools import cache

import httpx
from telegram.ext import ExtBot
from telegram.request import HTTPXRequest

from bot.settings import Settings
from bot.telegram.retrying import Retrying
from lexicon.errors import MoodlensError

CONNECT_SECONDS = 10
# Generous, since a send that times out is never repeated.
READ_SECONDS = 30
UPLOAD_SECONDS = 120
CONNECTIONS = 64

MALFORMED_TOKEN = (
    "TELEGRAM_BOT_TOKEN is not a bot token. Copy the whole of it from @BotFather: digits, a colon, "
    "then about 35 characters."
)
REJECTED_TOKEN = (
    "Telegram rejected TELEGRAM_BOT_TOKEN. Copy the current one from @BotFather (/mybots, API "
    "Token), and check TELEGRAM_API_URL if you set it."
)
UNREACHABLE_FIX = "Check the network, TELEGRAM_PROXY and TELEGRAM_API_URL."


def token_of(settings: Settings) -> str:
    token = settings.telegram_bot_token.get_secret_value() if settings.telegram_bot_token else ""
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
        raise MoodlensError(MALFORMED_TOKEN)
    return token


def make_bot(settings: Settings, retrying: Retrying | None = None) -> ExtBot[None]:
    # Without this the library warns at each 429 that it will change the type of the delay.
    os.environ.setdefault("PTB_TIMEDELTA", "true")
    root = settings.telegram_api_url.rstrip("/")
    request = _request(settings)
    return ExtBot(
        token_of(settings),
        base_url=f"{root}/bot",
        base_file_url=f"{root}/file/bot",
        request=request,
        get_updates_request=request,
        rate_limiter=retrying,
    )


def _request(settings: Settings) -> HTTPXRequest:
    try:
        return HTTPXRequest(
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
