"""Messages and button presses: to the conversation, and its reply back to the chat."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import Executor
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from weakref import WeakValueDictionary

import telegram
from cachetools import LRUCache
from telegram import CallbackQuery
from telegram.constants import ChatAction, FileSizeLimit
from telegram.error import BadRequest

from bot.conversation.actions import Action, Vote, parse
from bot.conversation.drawing import illustrated
from bot.conversation.messages import Message, Notify, Post, Reply
from bot.conversation.router import Conversation
from bot.conversation.uploads import room_for_answer
from bot.people.access import Sender
from bot.people.history import INLINE_CHAT
from bot.telegram.albums import Albums
from bot.telegram.client import BotApplication, in_background
from bot.telegram.commands import StorageCommands, publish_owner_menu
from bot.telegram.downloads import download
from bot.telegram.errors import BadRequestCause
from bot.telegram.incoming import Incoming, MessageConverter, author_of, group_name, sender_of
from bot.telegram.inline import with_share_buttons
from bot.telegram.markup import TOAST_LIMIT, after_vote, clipped
from bot.telegram.members import Members
from bot.telegram.posting import Destination, Poster, Progress
from bot.telegram.stores import SupergroupIds
from bot.texts import say

MAX_FILE_BYTES = FileSizeLimit.FILESIZE_UPLOAD
SPIN_SECONDS = 0.5
REMEMBERED_KEYBOARDS = 200
TYPING_AFTER_SECONDS = 0.7


class Lanes:
    """Keeps work in order of arrival within each key, such as one person in one chat."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(self, key: Hashable) -> AsyncIterator[Callable[[], None]]:
        """Waits its turn, and yields a function by which long work lets the next go ahead."""
        lock = self._locks.setdefault(key, asyncio.Lock())
        await lock.acquire()
        with ExitStack() as held:
            held.callback(lock.release)
            yield held.close


class Chats:
    """Answers messages and button presses, each person's in order."""

    def __init__(
        self,
        app: BotApplication,
        conversation: Conversation,
        threads: Executor,
        commands: StorageCommands,
        members: Members,
        supergroups: SupergroupIds,
    ) -> None:
        self._app = app
        self._conversation = conversation
        self._threads = threads
        self._poster = Poster(app.bot)
        self._commands = commands
        self._members = members
        self._supergroups = supergroups
        self._reader = MessageConverter(app.bot.bot)
        self._albums = Albums()
        self._lanes = Lanes()
        self._pressing: set[Hashable] = set()
        self._ticked: LRUCache[Hashable, telegram.InlineKeyboardMarkup] = LRUCache(
            REMEMBERED_KEYBOARDS
        )

    async def on_message(self, sent: telegram.Message) -> None:
        author = author_of(sent)
        if author is None or (album := self._albums.add(sent)) is None:
            return
        async with self._lanes.enter((sent.chat_id, author.id)) as step_aside:
            incoming = self._reader.read(await self._albums.completed(album))
            if incoming is None:
                return
            place = Destination.of(sent)
            if incoming.message.group_name is not None:
                place = replace(place, quoted=sent.message_id)
            if incoming.command == "start" and incoming.message.group_name is None:
                await self._start(incoming.message, place)
            else:
                reply = await self._answer(incoming, place, step_aside)
                await self._publish(incoming.message, place, reply.posts)

    async def on_press(self, query: CallbackQuery) -> None:
        post, data = query.message, query.data or ""
        press = query.from_user.id, query.inline_message_id or post, data
        # People press again while they wait, as when the bot was down. That would undo a vote.
        if not data or press in self._pressing:
            await query.answer()
            return
        self._pressing.add(press)
        action = parse(data)
        if post is None:
            try:
                reply = await self._press_inline(query.from_user, action)
            finally:
                self._pressing.discard(press)
            await _acknowledge(query, reply)
            return

        message = Message(
            sender_of(query.from_user),
            post.chat.id,
            action=action,
            group_name=group_name(post.chat),
        )
        place = replace(
            Destination.of(post), pressed=post if isinstance(post, telegram.Message) else None
        )
        # A vote waits behind nothing but the person's other votes.
        voting = isinstance(action, Vote)
        answered = asyncio.Event()

        def stop_spinner() -> None:
            if self._app.running:
                answered.set()
                self._app.create_task(query.answer())

        loop = asyncio.get_running_loop()
        spinner = None if voting else loop.call_later(SPIN_SECONDS, stop_spinner)
        lane = (post.chat.id, query.from_user.id, *(["votes"] if voting else []))
        async with self._lanes.enter(lane) as step_aside, room_for_answer(action):
            try:
                if voting:
                    reply = await asyncio.to_thread(self._conversation.respond, message)
                else:
                    reply = await self._respond(message, place, step_aside)
            finally:
                self._pressing.discard(press)
                if spinner:
                    spinner.cancel()
            posts = reply.posts
            if not answered.is_set():
                await in_background(self._app, _acknowledge(query, reply))
            elif reply.toast and not posts:
                posts = (Post(reply.toast),)
            if isinstance(action, Vote) and reply.vote is not None and message.group_name is None:
                # Apart, so that an edit that must wait does not hold up the next vote.
                await in_background(self._app, self._tick(place, action, stands=reply.vote != 0))
            await self._publish(message, place, posts)

    async def _tick(self, place: Destination, vote: Vote, *, stands: bool) -> None:
        """Ticks a vote's button. Not for groups, which share keyboards and have few edits."""
        post = place.pressed
        if post and post.reply_markup:
            # A press carries the keyboard as it was then, which may be before the last tick.
            key = post.chat.id, post.id
            markup = after_vote(self._ticked.get(key, post.reply_markup), vote, stands)
            self._ticked[key] = markup
            async with self._lanes.enter((*key, "ticks")):
                if self._ticked.get(key) is markup:
                    with suppress(BadRequest):
                        await post.edit_reply_markup(markup)

    async def _press_inline(self, user: telegram.User, action: Action) -> Reply:
        """Takes a vote on an inline message, and nothing else, since anyone may see one."""
        if not isinstance(action, Vote):
            return Reply(toast=self._say(sender_of(user), "chat.expired"))
        message = Message(await self._members.sender(user), INLINE_CHAT, action=action)
        return await asyncio.to_thread(self._conversation.respond, message)

    async def _start(self, message: Message, place: Destination) -> None:
        access, person = self._conversation.services.access, message.sender.id
        was_owner = person in access.owners
        reply = await self._respond(message, place, lambda: None)
        if person in access.owners:
            # Telegram takes a menu for a chat only once the person has opened it.
            menu = publish_owner_menu(self._app.bot, self._conversation, person)
            await in_background(self._app, menu)
        await self._poster.publish(place, reply.posts)
        if person in access.owners and not was_owner:
            await self._commands.ask_for_channel(message.sender)

    async def _answer(
        self, incoming: Incoming, place: Destination, step_aside: Callable[[], None]
    ) -> Reply:
        message = incoming.message
        has_files = incoming.files or incoming.unsupported
        if not has_files or not await asyncio.to_thread(
            self._conversation.caller, message.sender, self._now(message).group
        ):
            return await self._respond(message, place, step_aside)
        async with download(self._app.bot, incoming.files) as downloads:
            problems = [*downloads.problems, *["telegram.unsupported"] * incoming.unsupported]
            reason = self._say(message.sender, problems[0]) if problems else ""
            if not downloads.pictures:
                return Reply.of(Post(reason))
            reply = await self._respond(
                replace(message, pictures=downloads.pictures), place, step_aside
            )
        if not (problems and reply.posts):
            return reply
        note = self._say(message.sender, "photo.left_out", count=len(problems), reason=reason)
        first, *rest = reply.posts
        return Reply.of(replace(first, text=f"{note}\n{first.text}"), *rest)

    async def _respond(
        self, message: Message, place: Destination, step_aside: Callable[[], None]
    ) -> Reply:
        message = replace(self._now(message), max_file_bytes=MAX_FILE_BYTES)
        progress, loop = Progress(self._poster, place, step_aside), asyncio.get_running_loop()
        work = loop.run_in_executor(self._threads, self._drawn_reply, message, progress.notify)
        typing = loop.call_later(TYPING_AFTER_SECONDS, self._show_typing, message, place)
        try:
            await progress.follow(work)
        finally:
            typing.cancel()
        reply = work.result()
        return await self._commands.carry_out(reply.request, message) if reply.request else reply

    def _drawn_reply(self, message: Message, notify: Notify) -> Reply:
        reply = self._conversation.respond(message, notify)
        if self._app.bot.supports_inline_queries:
            reply = with_share_buttons(reply, message, self._conversation)
        return illustrated(reply, self._conversation.services.app.gallery)

    def _show_typing(self, message: Message, place: Destination) -> None:
        # In a group it might count against the 20 messages a minute.
        if message.group_name is None and self._app.running:
            self._app.create_task(
                self._app.bot.send_chat_action(place.chat, ChatAction.TYPING, place.topic)
            )

    async def _publish(self, message: Message, place: Destination, posts: tuple[Post, ...]) -> None:
        try:
            await self._poster.publish(place, posts)
        except BadRequest as error:
            if not BadRequestCause.NO_MEDIA_RIGHTS.matches(error):
                raise
            await self._poster.send(place, Post(self._say(message.sender, "telegram.needs_rights")))

    def _now(self, message: Message) -> Message:
        return replace(message, chat=self._supergroups.current(message.chat))

    def _say(self, sender: Sender, key: str, **values: object) -> str:
        return say(self._conversation.services.languages.of(sender), key, **values)


async def _acknowledge(query: CallbackQuery, reply: Reply) -> None:
    await query.answer(clipped(reply.toast, TOAST_LIMIT) or None)
