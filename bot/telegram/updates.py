"""Hands each update, once, to the part that deals with it."""

import asyncio

from telegram import Chat, ChatMemberUpdated, Message, Update

from bot.telegram.chats import Chats
from bot.telegram.commands import StorageCommands
from bot.telegram.inline import InlineMode
from bot.telegram.members import Members
from bot.telegram.stores import SupergroupIds
from bot.telegram.tasks import Tasks

WANTED = (
    Update.MESSAGE,
    Update.CALLBACK_QUERY,
    Update.INLINE_QUERY,
    Update.CHOSEN_INLINE_RESULT,
    Update.MY_CHAT_MEMBER,
    Update.CHAT_MEMBER,
)
REMEMBERED_IDS = 10_000


class Updates:
    def __init__(
        self,
        tasks: Tasks,
        chats: Chats,
        inline: InlineMode,
        commands: StorageCommands,
        members: Members,
        supergroups: SupergroupIds,
    ) -> None:
        self._tasks = tasks
        self._chats = chats
        self._inline = inline
        self._commands = commands
        self._members = members
        self._supergroups = supergroups
        self._seen: dict[int, None] = {}

    async def take(self, update: Update) -> None:
        """Returns as soon as the work has its place in line."""
        if not self._is_new(update):
            return
        if update.message:
            await self._on_message(update.message)
        elif update.callback_query:
            self._tasks.start(self._chats.on_press(update.callback_query))
        elif update.inline_query:
            self._tasks.start(self._inline.on_query(update.inline_query))
        elif update.chosen_inline_result:
            self._tasks.start(self._inline.on_choice(update.chosen_inline_result))
        elif update.my_chat_member:
            self._on_own_status(update.my_chat_member)
        elif update.chat_member:
            self._members.recheck(update.chat_member.chat.id)

    def _is_new(self, update: Update) -> bool:
        if update.update_id in self._seen:
            return False
        self._seen[update.update_id] = None
        if len(self._seen) > REMEMBERED_IDS:
            del self._seen[next(iter(self._seen))]
        return True

    async def _on_message(self, message: Message) -> None:
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            old = message.migrate_from_chat_id or message.chat_id
            new = message.migrate_to_chat_id or message.chat_id
            # Waited for, since the very next update may come from the new chat.
            await asyncio.wait([self._tasks.start(self._supergroups.move(old, new))])
        elif message.left_chat_member or message.new_chat_members:
            self._members.recheck(message.chat_id)
        else:
            self._tasks.start(self._chats.on_message(message))

    def _on_own_status(self, change: ChatMemberUpdated) -> None:
        if change.chat.type == Chat.CHANNEL:
            self._tasks.start(self._commands.on_channel(change))
        else:
            self._members.recheck(change.chat.id)
