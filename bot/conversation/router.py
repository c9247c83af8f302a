"""From a message to its reply: who is asking, whether they may, and which handler answers."""

import logging
import re
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.conversation import actions, basics, photos, rating, screens, sharing, understanding
from bot.conversation.intents.labels import Label
from bot.conversation.intents.reader import Reading
from bot.conversation.messages import MAX_PICTURES, Intent, Message, Notify, Reply
from bot.conversation.routes import ALIASES, COMMANDS, ROUTES, TYPED, Audience, Route
from bot.conversation.services import Services
from bot.conversation.turn import Caller, Refusal, Turn, one_line
from bot.people.access import CODE_BYTES, NO_RIGHTS, UNCLAIMED_HOST, Sender
from bot.people.history import KEPT_FOR_THE_PUBLIC
from bot.people.rate_limit import RateLimit
from bot.texts import say
from bot.texts.errors import explain, suits_chat
from lexicon.errors import MoodlensError
from lexicon.query import Language
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of, length_of

logger = logging.getLogger(__name__)

PUBLIC_MESSAGES_A_MINUTE = 20
"""Each photo of an album counts as one."""


class Conversation:
    """Answers messages. It blocks while it works, and may be called from many threads at once."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._public_limit = RateLimit(PUBLIC_MESSAGES_A_MINUTE)
        self._refusal_limit = RateLimit(1)
        self._daily = RateLimit(1, seconds=86_400)

    def caller(self, sender: Sender, group: int | None = None, text: str = "") -> Caller | None:
        """A person's rights and language, in private or in a group. None for a stranger."""
        rights = self.services.access.rights(sender, group)
        if rights is None:
            return None
        if not rights.invited:
            self.services.history.prune(sender.id, KEPT_FOR_THE_PUBLIC)
        return Caller(self.services, sender, rights, self.services.languages.of(sender, text))

    def menu(self, language: Language, *, owner: bool, telegram: bool = False) -> dict[str, str]:
        """Commands, without their slash, and what each does."""
        return {
            name: say(language, f"menu.{name}")
            for name, route in COMMANDS.items()
            if name != "start"
            and (owner or Audience.OWNER not in route.audience)
            and (telegram or Audience.TELEGRAM not in route.audience)
        }

    def respond(self, message: Message, notify: Notify = lambda _: None) -> Reply:
        """Answers a message. It never raises."""
        # JSON can carry half of an emoji, which the database cannot store.
        message = replace(message, text=message.text.encode(errors="ignore").decode())
        intent = Intent.COMMAND
        try:
            if self._daily.allows(None):
                self.services.personal_data.erase_removed_groups()
            turn = self._admitted(message, notify)
            if isinstance(turn, Reply):
                return turn
            screens.adopt(turn)
            intent, handle = _interpret(turn)
            reply = replace(handle(), intent=intent)
            screens.note(turn, reply)
            return reply
        except Refusal as refusal:
            line = str(refusal)
        except Exception as error:
            if suits_chat(error):
                line = explain(error, self._language(message))
                return replace(one_line(message, line), intent=intent)
            if isinstance(error, MoodlensError | sqlite3.OperationalError | OSError):
                logger.error("Could not answer a message: %s", error)
            else:
                logger.exception("Could not answer a message")
            line = say(language_of(message.text) or message.sender.language or "en", "chat.failed")
        return replace(one_line(message, line), intent=intent)

    def _admitted(self, message: Message, notify: Notify) -> Turn | Reply:
        """The message's turn, or the answer that takes its place."""
        sender, (command, argument) = message.sender, _split_command(message.text)
        has_code = command == "start" and len(argument) >= CODE_BYTES
        opening = self._redeem(message, argument) if has_code else ""
        caller, route = self.caller(sender, message.group), _route(message)
        if caller is None and not (route and Audience.STRANGERS_TOO in route.audience):
            closed = "chat.private" if message.group is None else "chat.group_not_invited"
            return self._turn_away(message, closed)
        rights = caller.rights if caller else NO_RIGHTS
        cost = min(max(1, len(message.pictures)), MAX_PICTURES)
        if not rights.invited and not self._public_limit.allows(sender.id, cost):
            return self._turn_away(message, "chat.slow_down")
        if message.overheard and understanding.is_chatter(self.services, message):
            return Reply(intent=Intent.SMALLTALK)
        language = self._language(message, remember=caller is not None)
        turn = Turn(self.services, sender, rights, language, message, notify)
        if length_of(message.text) > MAX_QUERY_LENGTH:
            raise turn.refusal("chat.too_long", limit=MAX_QUERY_LENGTH)
        return basics.greet(turn, opening=opening) if opening else turn

    def _redeem(self, message: Message, code: str) -> str:
        """Takes a claim code or an invitation, and returns a line on what came of it."""
        access, sender = self.services.access, message.sender
        folders = []
        if message.group_name is not None:
            # An invitation meant for one person must not let a whole group in.
            if sender.id in access.owners:
                folders = access.accept(code, message.chat, message.group_name)
        elif access.claim(code, sender):
            self.services.personal_data.move_person(UNCLAIMED_HOST, sender.id)
            return say(self._language(message), "sharing.claimed")
        elif sender.id not in access.owners:
            folders = access.accept(code, sender.id, sender.name)
        caller = self.caller(sender, message.group)
        if caller is None:
            return ""
        if not folders:
            return caller.say("sharing.link_unused")
        return caller.say("sharing.welcome", folders=sharing.folder_names(caller, folders))

    def _turn_away(self, message: Message, key: str) -> Reply:
        """Says no, once a minute at most, so that strangers cannot use up the bot's quota."""
        if message.overheard or not (message.action or self._refusal_limit.allows(message.chat)):
            return Reply()
        return one_line(message, say(self._language(message), key, id=message.sender.id))

    def _language(self, message: Message, *, remember: bool = False) -> Language:
        command, argument = _split_command(message.text)
        # The arguments of other commands are codes and names, which are in no language.
        words = argument if command in ("", "mood", "palette", "analyse", "gather") else ""
        return self.services.languages.of(message.sender, words, remember=remember)


def _route(message: Message) -> Route | None:
    return ROUTES.get(type(message.action) if message.action else _split_command(message.text)[0])


def _interpret(turn: Turn) -> tuple[Intent, Callable[[], Reply]]:
    """What the message wants, and the call that answers it."""
    message, (command, text) = turn.message, _split_command(turn.message.text)
    if message.pictures and command in ("", "mood", "palette", "analyse"):
        return photos.interpret(turn, text)
    if isinstance(message.action, actions.Meant):
        return _typed(*understanding.answered(turn, message.action))
    if message.action or command:
        if route := _route(message):
            return route.intent, partial(route.follow, turn, message.action or text)
        raise turn.refusal("chat.expired" if message.action else "chat.unknown_command")
    if answer := rating.typed_answer(turn, text):
        return Intent.COMMAND, partial(ROUTES[type(answer)].follow, turn, answer)
    reading = understanding.read(turn, text)
    if reading.choices:
        return Intent.ASK, partial(understanding.ask, turn, text, reading.choices)
    return _typed(turn, reading)


def _typed(turn: Turn, reading: Reading) -> tuple[Intent, Callable[[], Reply]]:
    if reading.label is Label.MORE and (page := screens.next_page(turn)):
        return ROUTES[type(page)].intent, partial(ROUTES[type(page)].follow, turn, page)
    if route := TYPED.get(reading.label):
        return route.intent, partial(route.follow, turn, reading.arguments)
    raise turn.refusal("chat.not_here")


def _split_command(text: str) -> tuple[str, str]:
    """A command's name, which is empty for plain words, and the text after it."""
    found = re.fullmatch(r"/([A-Za-z0-9_]+)(.*)", text.strip(), re.DOTALL)
    if found is None:
        return "", text.strip()
    name = found[1].lower()
    return ALIASES.get(name, name), found[2].strip()
