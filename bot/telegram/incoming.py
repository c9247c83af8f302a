"""Reads Telegram's messages: whether one is meant for us, and what it carries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import telegram
from telegram import Chat, Document, PhotoSize, Sticker, User

from bot.conversation.actions import Action, parse
from bot.conversation.messages import Message
from bot.conversation.routes import ALIASES, COMMANDS
from bot.people.access import Sender
from core.imaging.decoding import EXTENSIONS
from lexicon.query import Language

_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?", re.ASCII)
# Some apps give HEIC, RAW and Photoshop files no type of their own, or one that is no picture's.
_UNTYPED = "application/octet-stream"


@dataclass(frozen=True)
class Incoming:
    """A message for the conversation, and the files still to be downloaded for it."""

    message: Message
    """Still without its pictures."""
    command: str
    files: tuple[PhotoSize | Document | Sticker, ...]
    unsupported: int
    """How many attachments are not pictures."""


def sender_of(user: User) -> Sender:
    language: Language | None = None
    if user.language_code:
        language = "zh" if user.language_code.lower().startswith("zh") else "en"
    return Sender(user.id, user.full_name, language)


def group_name(chat: Chat) -> str | None:
    return None if chat.type == Chat.PRIVATE else chat.title or ""


def author_of(message: telegram.Message) -> Sender | None:
    """Returns the sender, or None for a bot. Anonymous ones share a user, so their chat counts."""
    if chat := message.sender_chat:
        return Sender(chat.id, chat.title or "", anonymous=True)
    user = message.from_user
    return sender_of(user) if user and not user.is_bot else None


class MessageConverter:
    """Turns Telegram's messages into ours, and leaves out those not meant for the bot."""

    def __init__(self, me: User) -> None:
        self._me = me
        self._mention = re.compile(rf"(?<!\w)@{me.username}\b", re.ASCII | re.IGNORECASE)

    def read(self, parts: Sequence[telegram.Message]) -> Incoming | None:
        """Reads one message, or the items of an album. Returns None if it calls for silence."""
        first, sender = parts[0], author_of(parts[0])
        text = next(filter(None, (part.text or part.caption for part in parts)), "")
        attached = [_picture(part) for part in parts if part.effective_attachment]
        if sender is None or not (text or attached) or self._is_noise(first):
            return None

        text, mentions = self._mention.subn("", text)
        text, command, for_us = text.strip(), "", bool(mentions)
        if found := _COMMAND.match(text):
            if found["bot"] and found["bot"].lower() != (self._me.username or "").lower():
                return None
            name = found["name"].lower()
            command, text = ALIASES.get(name, name), f"/{name}{text[found.end() :]}"
            for_us = for_us or bool(found["bot"]) or command in COMMANDS

        parent = first.reply_to_message
        ours = parent if parent and self._is_me(parent.from_user) else None
        for_us = for_us or first.chat.type == Chat.PRIVATE
        # A sticker or a stray command in reply to a result is not a request.
        if not for_us and (ours is None or command or first.sticker or None in attached):
            return None

        files = tuple(filter(None, attached))
        if parent and not attached and (ours is None or command == "analyse"):
            files = tuple(filter(None, [_picture(parent)]))
        message = Message(
            sender,
            first.chat_id,
            text,
            replied=_actions(ours) if ours else (),
            group_name=group_name(first.chat),
            overheard=not for_us,
        )
        return Incoming(message, command, files, attached.count(None))

    def _is_noise(self, message: telegram.Message) -> bool:
        if message.chat.type == Chat.PRIVATE:
            return self._is_me(message.via_bot)
        return bool(message.via_bot or message.forward_origin)

    def _is_me(self, user: User | None) -> bool:
        return user is not None and user.id == self._me.id


def _picture(message: telegram.Message) -> PhotoSize | Document | Sticker | None:
    if message.photo:
        return message.photo[-1]
    if sticker := message.sticker:
        return None if sticker.is_animated or sticker.is_video else sticker
    document = message.document
    if document is None or message.animation:
        return None
    is_named_so = PurePath(document.file_name or "").suffix.lower() in EXTENSIONS
    is_typed_so = (document.mime_type or _UNTYPED).startswith(("image/", _UNTYPED))
    return document if is_named_so or is_typed_so else None


def _actions(post: telegram.Message) -> tuple[Action, ...]:
    rows = post.reply_markup.inline_keyboard if post.reply_markup else ()
    data = (button.callback_data for row in rows for button in row)
    return tuple(parse(item) for item in data if isinstance(item, str))
