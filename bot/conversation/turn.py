"""Who is asking, what they may see, and in which language to answer."""

from dataclasses import dataclass
from functools import cached_property

from bot.conversation.actions import Action, Meant, OnSearch, parse
from bot.conversation.messages import Button, Message, Notify, Post, Reply
from bot.conversation.services import Services
from bot.people.access import Rights, Sender
from bot.people.history import Search
from bot.texts import say, wording
from core.app import App
from core.boards.board import Board
from core.boards.contents import Contents
from core.boards.store import MEMBER_LIMITS, VISITOR_LIMITS, Boards
from core.gallery import Picture
from core.index.features import View
from lexicon.errors import MoodlensError
from lexicon.query import Language


class Refusal(MoodlensError):
    """Ends a turn with one line, which is already worded for the person."""


@dataclass(frozen=True)
class Caller:
    """A person with their rights. Inline search and the web pages need no more than this."""

    services: Services
    sender: Sender
    rights: Rights
    language: Language

    @property
    def app(self) -> App:
        return self.services.app

    @property
    def person(self) -> int:
        return self.sender.id

    @cached_property
    def view(self) -> View:
        return self.app.gallery.view(self.rights.folders, with_facts=self.rights.with_facts)

    def indexing(self, *, briefly: bool = False) -> str:
        """A line on the indexing of the folders that the person sees; empty if it is done."""
        is_owner = self.rights.folders is None
        progress = self.app.indexer.progress.of(self.rights.folders)
        if progress and not progress.running and (briefly or not is_owner):
            return ""
        # The counts take in files that are withheld from guests.
        return wording.indexing(progress, self.language, counts=is_owner and not briefly)

    def picture(self, digest: str) -> Picture:
        """A picture that may be shown here and now. Raises PictureGone for any other."""
        return self.app.gallery.picture(digest, self.view)

    def contents(self, board: Board) -> Contents:
        """What may be shown of a board here and now."""
        return Contents(board, self.view, self.app.searcher)

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def refusal(self, key: str, /, **values: object) -> Refusal:
        return Refusal(self.say(key, **values))

    def button(self, key: str, action: Action, /, **values: object) -> Button:
        """A button labelled with one of the catalogue's texts."""
        return Button(self.say(key, **values), action)


@dataclass(frozen=True)
class Turn(Caller):
    """A caller's message in a chat."""

    message: Message
    notify: Notify

    @property
    def in_group(self) -> bool:
        return self.message.group_name is not None

    @property
    def boards(self) -> Boards:
        """The person's boards or, in a group, the group's."""
        limits = MEMBER_LIMITS if self.rights.invited else VISITOR_LIMITS
        return self.app.boards(self.message.chat if self.in_group else self.person, limits)

    def count_job(self) -> None:
        """Refuses a visitor who has just had their share of the slow work."""
        if not (self.rights.invited or self.services.public_jobs.allows(self.person)):
            raise self.refusal("chat.slow_down")

    def line(self, key: str, /, **values: object) -> Reply:
        return Reply.of(Post(self.say(key, **values)))

    def acknowledge(self, key: str, /, **values: object) -> Reply:
        """A toast for a pressed button, which costs a group none of its messages; else a line."""
        return one_line(self.message, self.say(key, **values))

    def search(self, token: str) -> Search:
        """A search that was made in this chat."""
        search = self.services.history.get(token, self.message.chat)
        if search is None:
            raise self.refusal("chat.expired")
        return search

    def remember(self, search: Search) -> str:
        """Makes it the person's current search here, and returns its token."""
        return self.services.history.add(search, self.person, self.message.chat)

    @cached_property
    def on_screen(self) -> tuple[Action, ...]:
        """The buttons of the post replied to, or else of the last that showed something."""
        # A reply to our question is about the screen that the question was about.
        if any(not isinstance(action, Meant) for action in self.message.replied):
            return self.message.replied
        return tuple(map(parse, self.services.history.screen(self.person, self.message.chat)))

    @property
    def replied_token(self) -> str | None:
        """The token of the search behind the post that the message replies to."""
        return next((a.token for a in self.message.replied if isinstance(a, OnSearch)), None)

    def last_search(self) -> Search | None:
        return self.services.history.current(self.person, self.message.chat)

    def last_token(self) -> str | None:
        """Where undo leads from a new search."""
        last = self.last_search()
        return last.token if last else None

    def current_search(self) -> Search | None:
        """The search on screen, or else the person's last one in this chat."""
        if token := self.replied_token:
            return self.search(token)
        tokens = (action.token for action in self.on_screen if isinstance(action, OnSearch))
        return self.services.history.get(next(tokens, ""), self.message.chat) or self.last_search()


def one_line(message: Message, line: str) -> Reply:
    """A toast in answer to a button, and a post in answer to anything else."""
    return Reply(toast=line) if message.action else Reply.of(Post(line))
