"""What only Telegram has: /storage, /upload, the command menu and the bot's description."""

import asyncio
import logging
import math
from dataclasses import replace

from telegram import (
    Bot,
    BotCommandScope,
    BotCommandScopeChat,
    BotCommandScopeDefault,
    Chat,
    ChatMember,
    ChatMemberAdministrator,
    ChatMemberUpdated,
)
from telegram.error import BadRequest, Forbidden

from bot.conversation.actions import Action, SetStorage, Upload
from bot.conversation.inline import InlineSearch
from bot.conversation.messages import Button, Message, Post, Reply
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.people.access import Sender
from bot.telegram.incoming import sender_of
from bot.telegram.posting import Destination, Poster
from bot.telegram.uploader import InlineUploader
from bot.texts import LANGUAGES, say
from lexicon.query import Language

logger = logging.getLogger(__name__)

MAX_FAILURES_IN_A_ROW = 5


async def channel_problem(bot: Bot, channel: int) -> str:
    """Returns the key of the text that says why a channel cannot be the storage, if any."""
    try:
        chat, me = await bot.get_chat(channel), await bot.get_chat_member(channel, bot.id)
    except (BadRequest, Forbidden):
        return "telegram.cannot_post"
    # A channel's discussion group gets a copy of every post.
    if chat.type != Chat.CHANNEL or chat.username or chat.linked_chat_id:
        return "telegram.not_private"
    may_post = isinstance(me, ChatMemberAdministrator) and me.can_post_messages
    return "" if may_post else "telegram.cannot_post"


class StorageCommands:
    """Handles the owner's /storage and /upload, and their buttons."""

    def __init__(self, bot: Bot, conversation: Conversation, uploader: InlineUploader) -> None:
        self._bot = bot
        self._conversation = conversation
        self._poster = Poster(bot)
        self._store = uploader.store
        self._uploader = uploader
        self._uploading: asyncio.Task[None] | None = None
        self._done = self._total = 0

    async def carry_out(self, action: Action, message: Message) -> Reply:
        """Does what the conversation has allowed the owner to ask for."""
        caller = await self._in_private(message.sender)
        if caller is None:
            return Reply()
        match action:
            case SetStorage(channel=channel) if channel:
                post = await self._use_channel(caller, channel)
            case Upload(step="offer"):
                post = await self._offer_upload(caller)
            case Upload(step="start"):
                post = self._start_upload(caller)
            case Upload(step="stop"):
                post = self._stop_upload(caller)
            case _:
                post = self._explanation(caller)
        return Reply.of(replace(post, replaces=bool(message.action)))

    async def ask_for_channel(self, owner: Sender) -> None:
        if caller := await self._in_private(owner):
            await self._poster.send(Destination(owner.id), self._explanation(caller))

    async def on_own_status(self, change: ChatMemberUpdated) -> None:
        """Offers an owner the channel that they added the bot to, or drops one that it lost."""
        channel = change.chat
        if channel.type != Chat.CHANNEL:
            return
        if change.new_chat_member.status != ChatMember.ADMINISTRATOR:
            await self._uploader.lose_channel(channel.id)
            return
        caller = await self._in_private(sender_of(change.from_user))
        if caller and caller.rights.owner and channel.id != self._store.channel():
            confirm = caller.button("telegram.use_channel", SetStorage(channel.id))
            question = caller.say("telegram.confirm_channel", name=channel.title)
            await self._poster.send(
                Destination(caller.person), Post(question, buttons=((confirm,),))
            )

    async def _in_private(self, sender: Sender) -> Caller | None:
        return await asyncio.to_thread(self._conversation.caller, sender)

    def _explanation(self, caller: Caller) -> Post:
        now = "telegram.has_channel" if self._store.channel() else "telegram.needs_channel"
        link = f"{self._bot.link}?startchannel&admin=post_messages"
        add = Button(caller.say("telegram.add_to_channel"), url=link)
        return Post(
            f"{caller.say('telegram.what_is_copied')}\n\n{caller.say(now)}", buttons=((add,),)
        )

    async def _use_channel(self, caller: Caller, channel: int) -> Post:
        problem = await channel_problem(self._bot, channel)
        if not problem:
            owner = await self._bot.get_chat_member(channel, caller.person)
            if owner.status not in (ChatMember.OWNER, ChatMember.ADMINISTRATOR):
                problem = "telegram.not_yours"
        if problem:
            again = caller.button("telegram.try_again", SetStorage(channel))
            return Post(caller.say(problem), buttons=((again,),))
        await asyncio.to_thread(self._store.set_channel, channel)
        return Post(caller.say("telegram.channel_set"))

    async def _offer_upload(self, caller: Caller) -> Post:
        if self._is_uploading():
            return _with_stop(
                caller, "telegram.upload_progress", done=self._done, total=self._total
            )
        count = len(await asyncio.to_thread(self._missing))
        if not count:
            return Post(caller.say("telegram.nothing_to_upload"))
        place = "telegram.to_channel" if self._store.channel() else "telegram.to_this_chat"
        hours, minutes = divmod(math.ceil(count * self._uploader.pace.interval / 60), 60)
        time = caller.say(
            f"telegram.{'hours' if hours else 'minutes'}", hours=hours, minutes=minutes
        )
        question = caller.say(
            "telegram.confirm_upload", count=count, place=caller.say(place), time=time
        )
        answers = (
            caller.button("telegram.start_upload", Upload("start")),
            caller.button("telegram.cancel", Upload("stop")),
        )
        return Post(question, buttons=(answers,))

    def _start_upload(self, caller: Caller) -> Post:
        if not self._is_uploading():
            self._done = self._total = 0
            self._uploading = self._uploader.start_job(self._upload(caller))
        return _with_stop(caller, "telegram.uploading")

    def _stop_upload(self, caller: Caller) -> Post:
        if self._uploading:
            self._uploading.cancel()
        return Post(caller.say("telegram.upload_stopped"))

    def _is_uploading(self) -> bool:
        return self._uploading is not None and not self._uploading.done()

    def _missing(self) -> list[str]:
        digests = InlineSearch(self._conversation).everything()
        known = self._store.file_ids(digests)
        return [digest for digest in digests if digest not in known]

    async def _upload(self, caller: Caller) -> None:
        digests = await asyncio.to_thread(self._missing)
        self._total, failures = len(digests), 0
        for digest in digests:
            offer = await asyncio.to_thread(InlineSearch(self._conversation).offer, digest)
            # Evenly spaced, so that someone's search never waits a whole minute for its turn.
            pause = asyncio.sleep(self._uploader.pace.interval)
            copied, _ = await asyncio.gather(self._uploader.copy([offer]), pause)
            self._done += copied
            failures = 0 if copied else failures + 1
            if failures == MAX_FAILURES_IN_A_ROW:
                break
        outcome = "telegram.upload_done" if self._done == self._total else "telegram.upload_failed"
        line = caller.say(outcome, done=self._done, total=self._total)
        await self._poster.send(Destination(caller.person), Post(line))


def _with_stop(caller: Caller, key: str, **values: object) -> Post:
    stop = caller.button("telegram.stop", Upload("stop"))
    return Post(caller.say(key, **values), buttons=((stop,),))


async def publish_menus(bot: Bot, conversation: Conversation) -> None:
    """Publishes the command menu in each language, for everyone and for each owner."""
    await _publish(bot, conversation, BotCommandScopeDefault(), owner=False)
    for owner in conversation.services.access.owners:
        await publish_owner_menu(bot, conversation, owner)


async def publish_descriptions(bot: Bot) -> None:
    """Describes the bot in each language, unless its owner has done so in BotFather."""

    async def long(code: str | None) -> str:
        return (await bot.get_my_description(code)).description

    async def short(code: str | None) -> str:
        return (await bot.get_my_short_description(code)).short_description

    for key, read, write in (
        ("telegram.description", long, bot.set_my_description),
        ("telegram.short_description", short, bot.set_my_short_description),
    ):
        for language in LANGUAGES:
            code, text = _language_code(language), say(language, key)
            current = await read(code)
            if current not in ("", text, say("en", key)):
                break
            if current != text:
                await write(text, code)


async def publish_owner_menu(bot: Bot, conversation: Conversation, owner: int) -> None:
    try:
        await _publish(bot, conversation, BotCommandScopeChat(owner), owner=True)
    except (BadRequest, Forbidden):
        logger.info("Owner %d has yet to open the bot in Telegram and press Start", owner)


async def _publish(
    bot: Bot, conversation: Conversation, scope: BotCommandScope, *, owner: bool
) -> None:
    for language in LANGUAGES:
        menu = conversation.menu(language, owner=owner, telegram=True)
        await bot.set_my_commands(list(menu.items()), scope, _language_code(language))


def _language_code(language: Language) -> str | None:
    """English also serves every language that has no text of its own."""
    return None if language == "en" else language
