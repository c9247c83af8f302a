"""The bot's life: connect, receive updates, and finish what was begun."""

import asyncio
import logging
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

from telegram import Bot

from bot.conversation.inline import InlineSearch
from bot.conversation.router import Conversation
from bot.settings import Settings
from bot.telegram.chats import Chats
from bot.telegram.client import make_bot
from bot.telegram.commands import StorageCommands, publish_menus
from bot.telegram.inline import InlineMode
from bot.telegram.members import Members
from bot.telegram.posting import Poster
from bot.telegram.receiving import poll, serve_webhook
from bot.telegram.retrying import Connection, RetryPolicy
from bot.telegram.stores import FileIdStore, SupergroupIds
from bot.telegram.tasks import Tasks
from bot.telegram.updates import Updates
from bot.telegram.uploader import InlineUploader

logger = logging.getLogger(__name__)

THREADS = 16
GRACE_SECONDS = 8


class TelegramBot:
    def __init__(self, settings: Settings, conversation: Conversation) -> None:
        self._settings = settings
        self._conversation = conversation
        self._access = conversation.services.access
        self._database = conversation.services.lens.library.database
        self._connection = Connection()
        self._supergroups = SupergroupIds(self._database)

    @property
    def state(self) -> str:
        """One of connecting, running, reconnecting, conflict and stopped."""
        return self._connection.state

    async def run(self, stop: asyncio.Event) -> None:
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

        threads = ThreadPoolExecutor(THREADS, "conversation")
        cleanup.callback(threads.shutdown, wait=False, cancel_futures=True)
        store, tasks = FileIdStore(self._database, bot.id), Tasks()
        uploader = InlineUploader(bot, store, self._access)
        cleanup.push_async_callback(uploader.close)
        cleanup.push_async_callback(tasks.finish, GRACE_SECONDS)
        updates = self._wired(bot, threads, tasks, store, uploader)

        def on_ready() -> None:
            tasks.start(publish_menus(bot, self._conversation))
            self._announce(bot)
            self._connection.state = "running"

        if self._settings.telegram_webhook_url:
            await serve_webhook(self._settings, bot, self._connection, updates, on_ready)
        else:
            await poll(bot, self._connection, updates, on_ready)

    def _wired(
        self,
        bot: Bot,
        threads: Executor,
        tasks: Tasks,
        store: FileIdStore,
        uploader: InlineUploader,
    ) -> Updates:
        conversation, supergroups = self._conversation, self._supergroups
        search, poster, members = (
            InlineSearch(conversation),
            Poster(bot),
            Members(bot, self._access),
        )
        commands = StorageCommands(bot, conversation, search, poster, store, uploader)
        chats = Chats(bot, conversation, threads, tasks, poster, commands, members, supergroups)
        inline = InlineMode(bot, search, conversation.services.languages, members, store, uploader)
        return Updates(tasks, chats, inline, commands, members, supergroups)

    def _announce(self, bot: Bot) -> None:
        logger.info("The Telegram bot is at %s", bot.link)
        if not self._access.owners:
            # Printed, not logged, so that no log level hides it.
            link = f"{bot.link}?start={self._access.claim_code}"
            print(f"To become the bot's owner, open this one-time link: {link}", file=sys.stderr)
