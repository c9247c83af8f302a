"""From a message to its reply: who is asking, whether they may, and which handler answers."""

import inspect
import logging
import re
import sqlite3
from dataclasses import replace

from bot.conversation import basics, photos, rating, searching, sharing
from bot.conversation.chatter import is_chatter
from bot.conversation.messages import MAX_DATA_BYTES, MAX_PICTURES, Message, Notify, Post, Reply
from bot.conversation.routes import ALIASES, BUTTONS, COMMANDS, Audience, Route
from bot.conversation.services import Services
from bot.conversation.turn import Refusal, Turn
from bot.people.access import CODE_BYTES, UNCLAIMED_HOST, Rights
from bot.people.erasure import move_person
from bot.people.history import KEPT_FOR_THE_PUBLIC
from bot.people.rate_limit import RateLimit
from bot.texts import say
from lexicon.errors import MoodlensError
from lexicon.query import Language
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of, length_of

logger = logging.getLogger(__name__)

PUBLIC_MESSAGES_A_MINUTE = 20
"""Each photo of an album counts as one."""


class Conversation:
    """Blocks while it works, and may be called from many threads at once."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._public_limit = RateLimit(PUBLIC_MESSAGES_A_MINUTE)
        self._refusal_limit = RateLimit(1)

    def turn(self, message: Message, notify: Notify = lambda _: None) -> Turn | None:
        """None for a stranger."""
        rights = self._rights(message)
        if rights is None:
            return None
        if not rights.invited:
            self.services.history.prune(message.sender.id, KEPT_FOR_THE_PUBLIC)
        return Turn(self.services, message, rights, self._language(message, remember=True), notify)

    def menu(self, language: Language, *, owner: bool) -> dict[str, str]:
        """Commands, without their slash, and what each does."""
        return {
            name: say(language, f"menu.{name}")
            for name, route in COMMANDS.items()
            if owner or route.audience is Audience.EVERYONE
        }

    def respond(self, message: Message, notify: Notify = lambda _: None) -> Reply:
        try:
            return self._respond(_well_formed(message), notify)
        except Refusal as refusal:
            line = str(refusal)
        except Exception as error:
            # Errors from further in are worded for the terminal, and may name files.
            if isinstance(error, MoodlensError | sqlite3.OperationalError | OSError):
                logger.error("Could not answer a message: %s", error)
            else:
                logger.exception("Could not answer a message")
            line = say(language_of(message.text) or message.sender.language or "en", "chat.failed")
        return _one_line(message, line)

    def _respond(self, message: Message, notify: Notify) -> Reply:
        sender, (command, argument) = message.sender, _split_command(message.text)
        has_code = command == "start" and len(argument) >= CODE_BYTES
        opening = self._admit(message, argument) if has_code else ""
        rights = self._rights(message)
        closed = "chat.private" if message.group_name is None else "chat.group_not_invited"
        forgets = command == "forget" or message.button.startswith("erase:")
        if rights is None and not forgets:
            return self._refuse(message, closed)
        cost = min(max(1, len(message.pictures)), MAX_PICTURES)
        if not (rights and rights.invited) and not self._public_limit.allows(sender.id, cost):
            return self._refuse(message, "chat.slow_down")
        if message.overheard and is_chatter(message, self.services.app.words.read):
            return Reply()
        turn = self.turn(message, notify)
        if turn is None and forgets:
            nothing = Rights(frozenset(), invited=False)
            turn = Turn(self.services, message, nothing, self._language(message), notify)
        if turn is None:
            return self._refuse(message, closed)
        if length_of(message.text) > MAX_QUERY_LENGTH:
            raise turn.refusal("chat.too_long", limit=MAX_QUERY_LENGTH)
        return basics.greet(turn, opening) if command == "start" else _dispatch(turn)

    def _rights(self, message: Message) -> Rights | None:
        group = message.chat if message.group_name is not None else None
        return self.services.access.rights(message.sender, group)

    def _admit(self, message: Message, code: str) -> str:
        """Takes a claim code or an invitation, and returns a line on what came of it."""
        access, sender = self.services.access, message.sender
        folders = []
        if message.group_name is not None:
            # An invitation meant for one person must not let a whole group in.
            if sender.id in access.owners:
                folders = access.accept(code, message.chat, message.group_name)
        elif access.claim(code, sender):
            move_person(self.services.app.library.database, UNCLAIMED_HOST, sender.id)
            return say(self._language(message), "sharing.claimed")
        elif sender.id not in access.owners:
            folders = access.accept(code, sender.id, sender.name)
        turn = self.turn(message)
        if turn is None:
            return ""
        if not folders:
            return turn.say("sharing.link_unused")
        return turn.say("sharing.welcome", folders=sharing.folder_names(turn, folders))

    def _refuse(self, message: Message, key: str) -> Reply:
        """Once a minute at most, so that strangers cannot use up the bot's quota."""
        if message.overheard or not (message.button or self._refusal_limit.allows(message.chat)):
            return Reply()
        return _one_line(message, say(self._language(message), key, id=message.sender.id))

    def _language(self, message: Message, *, remember: bool = False) -> Language:
        command, argument = _split_command(message.text)
        # The arguments of other commands are codes and names, which are in no language.
        words = argument if command in ("", "mood", "palette", "analyse", "gather") else ""
        return self.services.languages.of(message.sender, words, remember=remember)


def _dispatch(turn: Turn) -> Reply:
    message = turn.message
    if len(message.button.encode()) > MAX_DATA_BYTES:
        raise turn.refusal("chat.expired")
    if message.button:
        action, *arguments = message.button.split(":")
        return _follow(turn, BUTTONS.get(action), arguments, "chat.expired")
    command, text = _split_command(message.text)
    if message.pictures and command in ("", "mood", "palette"):
        return photos.on_photos(turn, text)
    if command:
        return _follow(turn, COMMANDS.get(command), [text], "chat.unknown_command")
    return rating.typed_answer(turn, text) or searching.on_text(turn, text)


def _follow(turn: Turn, route: Route | None, arguments: list[str], unknown: str) -> Reply:
    if route is None or not _takes(route, arguments):
        raise turn.refusal(unknown)
    if route.audience is not Audience.EVERYONE and not turn.rights.owner:
        raise turn.refusal("chat.owner_only")
    if route.audience is Audience.OWNER_IN_PRIVATE and turn.in_group:
        raise turn.refusal("chat.in_private")
    return route.handler(turn, *arguments)


def _takes(route: Route, arguments: list[str]) -> bool:
    try:
        inspect.signature(route.handler).bind(None, *arguments)
    except TypeError:
        return False
    return True


def _well_formed(message: Message) -> Message:
    """JSON can carry half of an emoji, which the database cannot store."""

    def whole(text: str) -> str:
        return text.encode(errors="ignore").decode()

    return replace(message, text=whole(message.text), button=whole(message.button))


def _split_command(text: str) -> tuple[str, str]:
    """The command is empty for plain words."""
    found = re.fullmatch(r"/([A-Za-z0-9_]+)(.*)", text.strip(), re.DOTALL)
    if found is None:
        return "", text.strip()
    name = found[1].lower()
    return ALIASES.get(name, name), found[2].strip()


def _one_line(message: Message, line: str) -> Reply:
    return Reply(toast=line) if message.button else Reply.of(Post(line))
