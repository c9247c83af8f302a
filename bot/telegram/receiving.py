"""Receives updates, by long polling or by webhook."""

import asyncio
import hmac
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from telegram import Update
from telegram.error import BadRequest, TelegramError

from bot.listening import GuestServer, open_port
from bot.settings import Settings
from bot.telegram.client import BotApplication, readable, token_of
from bot.telegram.retrying import Connection
from lexicon.errors import MoodlensError

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
GRACE_SECONDS = 2
POLL_SECONDS = 25
WANTED = (
    Update.MESSAGE,
    Update.CALLBACK_QUERY,
    Update.INLINE_QUERY,
    Update.CHOSEN_INLINE_RESULT,
    Update.MY_CHAT_MEMBER,
    Update.CHAT_MEMBER,
)


def secret_of(settings: Settings) -> str:
    """Returns the webhook's secret. One derived from the token is the same after a restart."""
    if settings.telegram_webhook_secret:
        return settings.telegram_webhook_secret.get_secret_value()
    return hmac.new(token_of(settings).encode(), b"moodlens webhook", "sha256").hexdigest()


def check_ports(settings: Settings) -> None:
    """Refuses a webhook on the web chat's port."""
    if settings.telegram_webhook_port == settings.port:
        raise MoodlensError(
            "TELEGRAM_WEBHOOK_PORT is the web chat's port, which must not face the internet. "
            "Choose another."
        )


async def serve_webhook(
    settings: Settings, app: BotApplication, connection: Connection, on_ready: Callable[[], None]
) -> None:
    """Receives updates on a listener that serves nothing else, until it is cancelled.

    The webhook stays set, so Telegram keeps what comes meanwhile. The library's listener would
    refuse an unreadable update, which Telegram then sends again and again.
    """
    secret = secret_of(settings)

    async def register() -> None:
        url = settings.telegram_webhook_url or ""
        try:
            await app.bot.set_webhook(url, allowed_updates=WANTED, secret_token=secret)
        except BadRequest as error:
            raise MoodlensError(f"Telegram refused TELEGRAM_WEBHOOK_URL: {error}.") from None

    config = uvicorn.Config(
        _endpoint(app, secret),
        log_config=None,
        access_log=False,
        lifespan="off",
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = GuestServer(config)
    with _listener(settings) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await connection.retry_forever(register)
            on_ready()
            await asyncio.shield(serving)
        finally:
            server.should_exit = True
            await serving


def _listener(settings: Settings) -> socket.socket:
    check_ports(settings)
    return open_port(
        settings.telegram_webhook_host,
        settings.telegram_webhook_port,
        "TELEGRAM_WEBHOOK_HOST or TELEGRAM_WEBHOOK_PORT",
    )


def _endpoint(app: BotApplication, secret: str) -> Starlette:
    async def on_update(request: Request) -> Response:
        if not hmac.compare_digest(
            request.headers.get(SECRET_HEADER, "").encode(), secret.encode()
        ):
            return Response(status_code=HTTPStatus.FORBIDDEN)
        try:
            update = Update.de_json(readable(await request.json()), app.bot)
        except (ClientDisconnect, ValueError, TypeError, KeyError):
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        app.update_queue.put_nowait(update)
        return Response()

    # Any path, since a reverse proxy may or may not strip its own.
    return Starlette(routes=[Route("/{path:path}", on_update, methods=["POST"])])


async def poll(app: BotApplication, connection: Connection, on_ready: Callable[[], None]) -> None:
    """Fetches updates by long polling, until it is cancelled.

    The library's `Updater` would end silently on a revoked token, and never says that an outage
    is over.
    """
    offset: int | None = None

    async def fetch() -> tuple[Update, ...]:
        # After a failure an answer is wanted at once, to learn that all is well again.
        timeout = POLL_SECONDS if connection.state == "running" else 0
        return await app.bot.get_updates(offset, timeout=timeout, allowed_updates=WANTED)

    await connection.retry_forever(app.bot.delete_webhook)
    on_ready()
    try:
        while True:
            for update in await connection.retry_forever(fetch):
                offset = update.update_id + 1
                app.update_queue.put_nowait(update)
    finally:
        if offset is not None:
            # Only a later call confirms updates; without one the next start would get them again.
            with suppress(TelegramError, TimeoutError):
                async with asyncio.timeout(GRACE_SECONDS):
                    await app.bot.get_updates(offset, limit=1, allowed_updates=WANTED)
