"""An inline answer can only name images that Telegram has, so they are first sent to a chat."""

import asyncio
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from telegram.error import BadRequest, Forbidden, TelegramError

from bot.conversation.drawing import as_file
from bot.conversation.inline import InlineResult
from bot.conversation.services import Services
from bot.people.rate_limit import RateLimit
from bot.telegram.client import BotApplication, Work, in_background
from bot.telegram.errors import BadRequestCause, log_error
from bot.telegram.stores import FileIdStore

logger = logging.getLogger(__name__)

AT_ONCE = 3


@dataclass(frozen=True)
class Pace:
    """How many uploads a chat takes in how many seconds."""

    count: int
    seconds: float

    @property
    def interval(self) -> float:
        return self.seconds / self.count


# Telegram allows 20 a minute in a channel, and one a second with short bursts in a private chat.
CHANNEL_PACE = Pace(20, 63)
PRIVATE_PACE = Pace(13, 14)


class InlineUploader:
    """Sends pictures to the storage chat at the allowed pace, and keeps their file ids."""

    def __init__(self, app: BotApplication, store: FileIdStore, services: Services) -> None:
        self.store = store
        self._app = app
        self._access = services.access
        self._gallery = services.app.gallery
        self._jobs: set[asyncio.Task[None]] = set()
        self._flying: dict[str, asyncio.Task[bool]] = {}
        self._queue = asyncio.Lock()
        self._limit = cache(lambda pace: RateLimit(pace.count, pace.seconds))
        self._failing = False

    @property
    def pace(self) -> Pace:
        return CHANNEL_PACE if self.store.channel() else PRIVATE_PACE

    async def copy(self, offers: Iterable[InlineResult]) -> bool:
        """Uploads those with no file id, in order. Returns False if it gave up.

        Cancelling it leaves the uploads that have begun to finish.
        """
        uploads: list[asyncio.Task[bool]] = []
        for offer in offers:
            # Taken for each picture, so that people take turns.
            async with self._queue:
                if not self._is_missing(offer):
                    uploads += filter(None, [self._flying.get(offer.key)])
                    continue
                await self._wait_for_room()
                if any(map(_failed, uploads)) or not self._app.running:
                    return False
                upload = self._flying[offer.key] = self._app.create_task(self._upload(offer))
                uploads.append(upload)
        if uploads:
            await asyncio.wait(uploads)
        return not any(map(_failed, uploads))

    def start_job(self, work: Work) -> asyncio.Task[None]:
        """Starts long copying, which the application must not wait for when it stops."""
        job = asyncio.create_task(work)
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        job.add_done_callback(lambda _: None if job.cancelled() else log_error(job.exception()))
        return job

    def cancel_jobs(self) -> None:
        for job in self._jobs:
            job.cancel()

    def _chat(self) -> int:
        return self.store.channel() or self._access.host

    def _is_missing(self, offer: InlineResult) -> bool:
        return offer.key not in self._flying and not self.store.file_ids([offer.key])

    async def _wait_for_room(self) -> None:
        while len(self._flying) >= AT_ONCE:
            await asyncio.wait(self._flying.values(), return_when=asyncio.FIRST_COMPLETED)
        await self._limit(self.pace).wait(self._chat())

    async def _upload(self, offer: InlineResult) -> bool:
        try:
            if image := await asyncio.to_thread(self._drawn, offer):
                await self._send(self._chat(), offer.key, image)
        except TelegramError as error:
            if not self._failing:
                logger.warning("Cannot copy pictures for inline search: %s. See /storage.", error)
            self._failing = True
            return False
        finally:
            del self._flying[offer.key]
        self._failing = False
        return True

    def _drawn(self, offer: InlineResult) -> bytes | None:
        figure = offer.figure()
        return as_file(figure, self._gallery).data if figure else None

    async def _send(self, chat: int, key: str, image: bytes) -> None:
        in_channel = chat != self._access.host
        try:
            message = await self._app.bot.send_photo(chat, image, disable_notification=True)
        except (BadRequest, Forbidden) as error:
            shut_out = isinstance(error, Forbidden) or BadRequestCause.NO_ACCESS.matches(error)
            if not (in_channel and shut_out):
                raise
            await self.lose_channel(chat)
            await self._send(self._access.host, key, image)
            return
        await asyncio.to_thread(self.store.keep, key, message.photo[-1].file_id)
        if not in_channel:
            await in_background(self._app, message.delete())

    async def lose_channel(self, chat: int) -> None:
        """Goes back to the owner's chat, if that channel was the storage."""
        if await asyncio.to_thread(self.store.drop_channel, chat):
            logger.warning(
                "The bot can no longer post in its storage channel, and uses the owner's chat "
                "instead. Send it /storage to set another."
            )


def _failed(upload: asyncio.Task[bool]) -> bool:
    return upload.done() and (upload.cancelled() or bool(upload.exception()) or not upload.result())
