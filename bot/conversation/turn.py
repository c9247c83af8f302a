"""One message in its setting: who sent it, what they may see, and in which language to answer."""

from dataclasses import dataclass
from functools import cached_property

from bot.conversation.messages import Button, Message, Notify, Post, Reply
from bot.conversation.services import Services
from bot.people.access import Rights
from bot.people.history import Search
from bot.texts import say
from core.app import App
from core.index.features import View
from lexicon.errors import MoodlensError
from lexicon.query import Language

_SEARCH_ACTIONS = ("up", "alike", "palettes", "export")
"""Every post about a search has one of these buttons, whose first argument is its token."""


class Refusal(MoodlensError):
    """Ends a turn with one line, which is already worded for the person."""


@dataclass(frozen=True)
class Turn:
    services: Services
    message: Message
    rights: Rights
    language: Language
    notify: Notify

    @property
    def app(self) -> App:
        return self.services.app

    @property
    def person(self) -> int:
        return self.message.sender.id

    @property
    def in_group(self) -> bool:
        return self.message.group_name is not None

    @cached_property
    def view(self) -> View:
        return self.app.index.view(self.rights.folders)

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def line(self, key: str, /, **values: object) -> Reply:
        return Reply.of(Post(self.say(key, **values)))

    def acknowledge(self, key: str, /, **values: object) -> Reply:
        """A toast for a pressed button, which costs a group none of its messages; else a line."""
        return (
            Reply(toast=self.say(key, **values))
            if self.message.button
            else self.line(key, **values)
        )

    def refusal(self, key: str, /, **values: object) -> Refusal:
        return Refusal(self.say(key, **values))

    def button(self, label: str, action: str, *arguments: object) -> Button:
        """A press calls the router's handler for `action` with the arguments as text."""
        return Button(label, ":".join([action, *map(str, arguments)]))

    def picture(self, digest: str) -> int:
        """The id of a picture that may be shown here and now."""
        picture = self.app.library.ids([digest]).get(digest)
        if picture is None or not self.view.shows(picture):
            raise self.refusal("chat.picture_gone")
        return picture

    def search(self, token: str) -> Search:
        search = self.services.history.get(token, self.message.chat)
        if search is None:
            raise self.refusal("chat.expired")
        return search

    @property
    def replied_token(self) -> str | None:
        """That of the search behind the post that the message replies to, if there is one."""
        for data in self.message.replied_buttons:
            action, _, arguments = data.partition(":")
            if action in _SEARCH_ACTIONS:
                return arguments.partition(":")[0]
        return None

    def last_search(self) -> Search | None:
        return self.services.history.current(self.person, self.message.chat)

    def last_token(self) -> str | None:
        """Where undo leads from a new search."""
        last = self.last_search()
        return last.token if last else None

    def search_in_hand(self) -> Search | None:
        """The search that the message replies to, or else the person's last one in this chat."""
        token = self.replied_token
        return self.last_search() if token is None else self.search(token)
