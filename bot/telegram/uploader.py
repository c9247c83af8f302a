"""An inline answer can only name images that Telegram has, so they are first sent to a chat."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass

from telegram import Bot
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.access import Access
from bot.conversation.inline import Offer
from bot.telegram.retrying import says
from bot.telegram.stores import FileIdStore
from bot.telegram.tasks import Tasks

logger = logging.getLogger(__name__)

AT_ONCE = 3
GRACE_SECONDS = 5


@dataclass(frozen=True)
class Pace:
    count: int
    seconds: float

    @property
    def interval(self) -> float:
        return self.seconds / self.count


# Telegram allows 20 a minute in a channel, and one a second with short bursts in a private chat.
CHANNEL_PACE = Pace(20, 63)
PRIVATE_PACE = Pace(13, 14)


class InlineUploader:
    def __init__(self, bot: Bot, store: FileIdStore, access: Access) -> None:
        self.jobs = Tasks()
        """For callers of `copy` whose work may be dropped when the bot stops."""
        self._bot = bot
        self._store = store
        self._access = access
        self._uploads = Tasks()
        self._flying: dict[str, asyncio.Task[bool]] = {}
        self._queue = asyncio.Lock()
        self._sent: defaultdict[int, deque[float]] = defaultdict(deque)
        self._failing = False

    @property
    def pace(self) -> Pace:
        return CHANNEL_PACE if self._store.channel() else PRIVATE_PACE

    async def copy(self, offers: Iterable[Offer]) -> bool:
        """Uploads those with no file id, in order. False if it gave up because one failed.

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
                if any(map(_failed, uploads)):
                    return False
                upload = self._flying[offer.key] = self._uploads.start(self._upload(offer))
                uploads.append(upload)
        if uploads:
            await asyncio.wait(uploads)
        return not any(map(_failed, uploads))

    async def close(self) -> None:
        await self.jobs.finish(0)
        await self._uploads.finish(GRACE_SECONDS)

    def _chat(self) -> int:
        return self._store.channel() or self._access.host

    def _is_missing(self, offer: Offer) -> bool:
        return offer.key not in self._flying and not self._store.file_ids([offer.key])

    async def _wait_for_room(self) -> None:
        while len(self._flying) >= AT_ONCE:
            await asyncio.wait(self._flying.values(), return_when=asyncio.FIRST_COMPLETED)
        pace, sent = self.pace, self._sent[self._chat()]
        if len(sent) >= pace.count:
            await asyncio.sleep(sent[0] + pace.seconds - time.monotonic())
            sent.popleft()
        sent.append(time.monotonic())

    async def _upload(self, offer: Offer) -> bool:
        try:
            if image := await asyncio.to_thread(offer.render):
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

    async def _send(self, chat: int, key: str, image: bytes) -> None:
        in_channel = chat != self._access.host
        try:
            message = await self._bot.send_photo(chat, image, disable_notification=True)
        except (BadRequest, Forbidden) as error:
            shut_out = isinstance(error, Forbidden) or says(error, "chat not found", "rights")
            if not (in_channel and shut_out):
                raise
            await self.lose_channel(chat)
            await self._send(self._access.host, key, image)
            return
        await asyncio.to_thread(self._store.keep, key, message.photo[-1].file_id)
        if not in_channel:
            self._uploads.start(message.delete())

    async def lose_channel(self, chat: int) -> None:
        if await asyncio.to_thread(self._store.drop_channel, chat):
            logger.warning(
                "The bot can no longer post in its storage channel, and uses the owner's chat "
                "instead. Send it /storage to set another."
            )


def _failed(upload: asyncio.Task[bool]) -> bool:
    return upload.done() and (upload.cancelled() or bool(upload.exception()) or not upload.result())
