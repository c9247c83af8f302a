"""The Telegram bot: its handlers, and its life from connecting to the last reply."""

import asyncio
import logging
import sys
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from typing import Any

from cachetools import FIFOCache
from telegram import Bot, Update, ext
from telegram.ext.filters import StatusUpdate, UpdateType

from bot.conversation.router import Conversation
from bot.settings import Settings
from bot.telegram.chats import Chats
from bot.telegram.client import BotApplication, Work, make_bot
from bot.telegram.commands import StorageCommands, publish_descriptions, publish_menus
from bot.telegram.errors import on_error
from bot.telegram.inline import InlineMode
from bot.telegram.members import Members
from bot.telegram.receiving import poll, serve_webhook
from bot.telegram.retrying import Connection, RetryPolicy
from bot.telegram.stores import FileIdStore, SupergroupIds
from bot.telegram.uploader import InlineUploader

logger = logging.getLogger(__name__)

THREADS = 16
# Within the 10 s that Docker gives a container by default.
GRACE_SECONDS = 8
REMEMBERED_UPDATES = 10_000


class TelegramBot:
    """Runs the library's `Application` inside our event loop, beside the web chat."""

    def __init__(self, settings: Settings, conversation: Conversation) -> None:
        self._settings = settings
        self._conversation = conversation
        self._access = conversation.services.access
        self._services = conversation.services
        self._connection = Connection()
        self._supergroups = SupergroupIds(self._services.personal_data)
        self._seen: FIFOCache[int, None] = FIFOCache(REMEMBERED_UPDATES)

    @property
    def state(self) -> str:
        """One of connecting, running, reconnecting, conflict and stopped."""
        return self._connection.state

    async def run(self, stop: asyncio.Event) -> None:
        """Answers updates until `stop` is set, and then finishes the replies under way."""
        async with AsyncExitStack() as cleanup:
            cleanup.callback(setattr, self._connection, "state", "stopped")
            receiving = asyncio.create_task(self._receive(cleanup))
            stopping = asyncio.create_task(stop.wait())
            try:
                await asyncio.wait([receiving, stopping], return_when=asyncio.FIRST_COMPLETED)
            finally:
                stopping.cancel()
                receiving.cancel()
                with suppress(asyncio.CancelledError):
                    await receiving

    async def _receive(self, cleanup: AsyncExitStack) -> None:
        bot = make_bot(self._settings, RetryPolicy(self._supergroups))
        cleanup.push_async_callback(bot.shutdown)
        await self._connection.retry_forever(bot.initialize)
        self._access.link = bot.link

        app = ext.ApplicationBuilder().bot(bot).updater(None).job_queue(None).build()
        await cleanup.enter_async_context(app)
        threads = ThreadPoolExecutor(THREADS, "conversation")
        cleanup.callback(threads.shutdown, wait=False, cancel_futures=True)
        uploader = InlineUploader(app, FileIdStore(self._services.database, bot.id), self._services)
        self._add_handlers(app, uploader, threads)
        await app.start()
        cleanup.push_async_callback(_stop, app, uploader)

        def on_ready() -> None:
            app.create_task(publish_menus(bot, self._conversation))
            app.create_task(publish_descriptions(bot))
            self._announce(bot)
            self._connection.state = "running"

        if self._settings.telegram_webhook_url:
            await serve_webhook(self._settings, app, self._connection, on_ready)
        else:
            await poll(app, self._connection, on_ready)

    def _add_handlers(self, app: BotApplication, uploader: InlineUploader, pool: Executor) -> None:
        members = Members(app.bot, self._access)
        commands = StorageCommands(app.bot, self._conversation, uploader)
        chats = Chats(app, self._conversation, pool, commands, members, self._supergroups)
        inline = InlineMode(self._conversation, members, uploader)
        on_migration = _given("message", self._supergroups.on_migration)
        on_choice = _given("chosen_inline_result", inline.on_choice)
        on_members = _given("effective_chat", members.on_change)

        # In each group the first handler that matches runs.
        app.add_handler(ext.TypeHandler(Update, self._drop_repeated), group=0)
        handlers: list[ext.BaseHandler[Any, Any, None]] = [
            # These block, since the very next update may depend on them.
            ext.MessageHandler(StatusUpdate.MIGRATE, on_migration),
            ext.MessageHandler(StatusUpdate.NEW_CHAT_MEMBERS, on_members),
            ext.ChatMemberHandler(on_members, ext.ChatMemberHandler.ANY_CHAT_MEMBER),
            ext.MessageHandler(
                UpdateType.MESSAGE, _given("message", chats.on_message), block=False
            ),
            ext.CallbackQueryHandler(_given("callback_query", chats.on_press), block=False),
            ext.InlineQueryHandler(_given("inline_query", inline.on_query), block=False),
            ext.ChosenInlineResultHandler(on_choice, block=False),
        ]
        app.add_handlers(handlers, group=1)
        on_own_status = _given("my_chat_member", commands.on_own_status)
        app.add_handler(ext.ChatMemberHandler(on_own_status, block=False), group=2)
        app.add_error_handler(on_error)

    async def _drop_repeated(self, update: Update, _: object) -> None:
        """Stops an update that came before, as a webhook's may."""
        if update.update_id in self._seen:
            raise ext.ApplicationHandlerStop
        self._seen[update.update_id] = None

    def _announce(self, bot: Bot) -> None:
        logger.info("The Telegram bot is at %s", bot.link)
        if not self._access.owners:
            # Printed, not logged, so that no log level hides it.
            link = f"{bot.link}?start={self._access.claim_code}"
            print(f"To become the bot's owner, open this one-time link: {link}", file=sys.stderr)


def _given(part: str, handle: Callable[[Any], Work]) -> Callable[[Update, object], Work]:
    """Makes a handler's callback that passes one part of the update to `handle`."""
    return lambda update, _: handle(getattr(update, part))


async def _stop(app: BotApplication, uploader: InlineUploader) -> None:
    # Telegram will not send these again, and a stopping application awaits no new task.
    await app.update_queue.join()
    uploader.cancel_jobs()
    with suppress(TimeoutError):
        await asyncio.wait_for(app.stop(), GRACE_SECONDS)
