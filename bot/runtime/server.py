"""`moodlens serve`: the watcher, the web chat and the Telegram bot, run and stopped together."""

import asyncio
import atexit
import gc
import logging
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import uvicorn

from bot.conversation import drawing
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.listening import GuestServer, listen
from bot.runtime.logs import configure_logging
from bot.runtime.signals import exit_at_once_on_signal, wind_down_on_signal
from bot.settings import Settings
from bot.texts.errors import explain
from bot.web.app import create_app
from bot.web.guard import check_exposure
from core.imaging.budget import trim_heap
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5
_COLLECT_AFTER = 700
"""New objects, as is Python's default. The command line starts with far more."""
_UNUSED_EXTRAS = ("cryptography", "httpx._main")
"""Telegram Passport and httpx's command line load these if they can, which takes 15 MB."""


def serve(settings: Settings, paths: Sequence[Path]) -> None:
    configure_logging(settings)
    check_exposure(settings)
    services = Services.open(settings)
    with listen(settings) as listener:
        _get_ready(services, settings, paths)
        services.app.library.privacy.publish()
        watching = threading.Thread(target=services.app.watcher.run, name="watcher", daemon=True)
        watching.start()
        try:
            asyncio.run(_run(settings, Conversation(services), listener))
        finally:
            services.app.watcher.stop.set()
            # A scan of a slow or hung drive is not worth waiting for.
            watching.join(GRACE_SECONDS)
    logger.info("Stopped")


def _get_ready(services: Services, settings: Settings, paths: Sequence[Path]) -> None:
    app, folders = services.app, services.app.library.folders
    folders.add_all(paths)
    for path in settings.public:
        try:
            logger.warning("Anyone on Telegram can search %s", folders.find(path).name)
        except MoodlensError as error:
            raise MoodlensError(f"MOODLENS_PUBLIC: {explain(error)}") from error
    services.warm()
    drawing.warm(app)
    if not (folders.has_own_pictures() or any(folder.is_present for folder in folders.own())):
        logger.info("The library is empty, so it starts with sample pictures")
        app.indexer.index(app.add_samples())


def _settle() -> None:
    """Drops what starting left behind, and has garbage, which may hold pictures, collected soon."""
    gc.collect()
    gc.freeze()  # Going through all that is loaded would hold a reply up for 60 ms.
    # A frozen connection would never close, and so never fold its log into the database.
    atexit.register(gc.unfreeze)
    gc.set_threshold(_COLLECT_AFTER)
    trim_heap()


@contextmanager
def _hidden(modules: Sequence[str]) -> Iterator[None]:
    """Makes importing these fail for a while, unless they are loaded already."""
    absent: dict[str, Any] = {name: None for name in modules if name not in sys.modules}
    sys.modules.update(absent)
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


async def _run(settings: Settings, conversation: Conversation, listener: socket.socket) -> None:
    watcher = conversation.services.app.watcher
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    bot = None
    if settings.telegram_bot_token:
        with _hidden(_UNUSED_EXTRAS):
            from bot.telegram.application import TelegramBot

        bot = TelegramBot(settings, conversation)

    def health() -> dict[str, object]:
        progress = conversation.services.app.indexer.progress.of()
        return {
            "status": "degraded" if watcher.problem else "ok",
            "indexing": bool(progress and progress.running),
            "telegram": bot.state if bot else "off",
        }

    config = uvicorn.Config(
        create_app(settings, conversation, health),
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    web = GuestServer(config)
    _settle()
    tasks = [asyncio.create_task(web.serve([listener]))]
    if bot:
        tasks.append(asyncio.create_task(bot.run(stop)))
    wind_down_on_signal(lambda: loop.call_soon_threadsafe(stop.set))
    host, port = listener.getsockname()[:2]
    logger.info("The web chat is at http://%s:%d", f"[{host}]" if ":" in host else host, port)

    await asyncio.wait(
        [*tasks, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED
    )
    exit_at_once_on_signal()
    web.should_exit = True
    stop.set()
    watcher.stop.set()
    await asyncio.wait(tasks)
    for task in tasks:
        task.result()
