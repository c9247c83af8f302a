"""Turns the conversation's posts and progress reports into Telegram messages."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cachetools import LRUCache
from telegram import (
    Bot,
    InputFile,
    InputMediaPhoto,
    LinkPreviewOptions,
    MaybeInaccessibleMessage,
    Message,
    ReplyParameters,
)
from telegram.constants import ParseMode
from telegram.error import BadRequest, TelegramError, TimedOut

from bot.conversation.messages import Attachment, Post
from bot.telegram.errors import BadRequestCause
from bot.telegram.markup import CAPTION_LIMIT, TEXT_LIMIT, as_html, keyboard

logger = logging.getLogger(__name__)

# A group allows about 20 edits a minute.
EDIT_SECONDS = 3.0
REMEMBERED_IMAGES = 1000
# A preview would have Telegram open invitation links.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


@dataclass(frozen=True)
class Destination:
    """Where a reply goes."""

    chat: int
    topic: int | None = None
    quoted: int | None = None
    """The message that is being answered, in a group."""
    pressed: Message | None = None

    @classmethod
    def of(cls, message: MaybeInaccessibleMessage) -> "Destination":
        # Reply chains have a thread id too, which Telegram refuses as a topic.
        if isinstance(message, Message) and message.is_topic_message:
            return cls(message.chat.id, message.message_thread_id)
        return cls(message.chat.id)


class Poster:
    """Sends and edits messages."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        # In memory only: some of these images show photos that people sent.
        self._file_ids: LRUCache[bytes, str] = LRUCache(REMEMBERED_IMAGES)

    async def publish(self, place: Destination, posts: Sequence[Post]) -> None:
        for post in posts:
            try:
                if post.replaces and place.pressed:
                    await self.replace(place.pressed, post)
                else:
                    await self.send(place, post)
            except TimedOut:
                logger.warning("Telegram did not confirm a message in time; it may have arrived")
            place = replace(place, quoted=None)

    async def send(self, place: Destination, post: Post, *, silent: bool = False) -> Message:
        options: dict[str, Any] = _looks(post) | {
            "message_thread_id": place.topic,
            "disable_notification": silent,
        }
        if place.quoted:
            quote = ReplyParameters(place.quoted, allow_sending_without_reply=True)
            options["reply_parameters"] = quote
        attachment, chat = post.attachment, place.chat
        if attachment is None:
            text = as_html(post.text, TEXT_LIMIT)
            return await self._bot.send_message(
                chat, text, link_preview_options=_NO_PREVIEW, **options
            )
        options["caption"] = as_html(post.text, CAPTION_LIMIT)
        if attachment.download:
            file = InputFile(attachment.open(), attachment.name, read_file_handle=False)
            return await self._bot.send_document(
                chat, file, disable_content_type_detection=True, **options
            )
        return await self._with_photo(
            attachment,
            lambda photo: self._bot.send_photo(chat, photo, filename=attachment.name, **options),
        )

    async def replace(self, old: Message, post: Post) -> None:
        """Edits a message into the post or, where Telegram cannot, sends it and deletes the old."""
        try:
            if await self.edit(old, post):
                return
        except BadRequest as error:
            if BadRequestCause.NOT_MODIFIED.matches(error):
                return
        await self.send(Destination.of(old), post)
        with suppress(BadRequest):
            await old.delete()

    async def edit(self, old: Message, post: Post) -> bool:
        """Edits a message into the post. Returns False if that kind cannot become this one."""
        attachment, looks = post.attachment, _looks(post)
        if attachment is None and old.text:
            text = as_html(post.text, TEXT_LIMIT)
            await old.edit_text(text, link_preview_options=_NO_PREVIEW, **looks)
            return True
        if attachment is None or attachment.download:
            return False

        async def swap(photo: str | bytes) -> Message:
            media = InputMediaPhoto(photo, as_html(post.text, CAPTION_LIMIT), ParseMode.HTML)
            edited = await old.edit_media(media, looks["reply_markup"])
            return edited if isinstance(edited, Message) else old

        await self._with_photo(attachment, swap)
        return True

    async def _with_photo(
        self, image: Attachment, call: Callable[[str | bytes], Awaitable[Message]]
    ) -> Message:
        """Makes the call with the image's file id if one is known and works, else its bytes."""
        key, message = hashlib.sha256(image.data).digest(), None
        if file_id := self._file_ids.pop(key, None):
            try:
                message = await call(file_id)
            except BadRequest as error:
                if not BadRequestCause.BAD_FILE.matches(error):
                    raise
        message = message or await call(image.data)
        self._file_ids[key] = message.photo[-1].file_id
        return message


def _looks(post: Post) -> dict[str, Any]:
    # Not the library's `Defaults`, with which it sends every empty string as "[]".
    return {"parse_mode": ParseMode.HTML, "reply_markup": keyboard(post.buttons, post.choices)}


class Progress:
    """Shows that long work is going on: one message, edited now and then, then removed."""

    def __init__(self, poster: Poster, place: Destination, on_start: Callable[[], None]) -> None:
        self._poster = poster
        self._place = place
        self._on_start = on_start
        self._loop = asyncio.get_running_loop()
        self._started = self._loop.create_future()
        self._line = ""

    def notify(self, line: str) -> None:
        """Takes a new line from the conversation's thread, which may outlive the bot."""
        self._line = line
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._start)

    async def follow(self, work: asyncio.Future[Any]) -> None:
        """Shows the newest line until the work is done."""
        await asyncio.wait([work, self._started], return_when=asyncio.FIRST_COMPLETED)
        with suppress(TelegramError):
            await self._show(work)
        await asyncio.wait([work])

    def _start(self) -> None:
        if not self._started.done():
            self._started.set_result(None)
            self._on_start()

    async def _show(self, work: asyncio.Future[Any]) -> None:
        message: Message | None = None
        shown = ""
        while not work.done():
            if self._line != shown:
                shown = self._line
                if message:
                    await self._poster.edit(message, Post(shown))
                else:
                    message = await self._poster.send(self._place, Post(shown), silent=True)
            await asyncio.wait([work], timeout=EDIT_SECONDS)
        if message:
            await message.delete()
