"""Searches and screens, kept so that follow-ups and old buttons work across restarts."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from core.learning.feedback import joined_query
from core.ranking.page import PAGE_SIZE
from core.search import SearchRequest
from core.store.database import Database
from lexicon.parse.filter_types import from_json, to_json

TOKEN_BYTES = 8
INLINE_CHAT = 0
"""Telegram does not say in which chat an inline message is."""
KEPT_PER_PERSON = 5000
KEPT_FOR_THE_PUBLIC = 100
_PRUNE_ONE_IN = 100


@dataclass(frozen=True)
class Search(SearchRequest):
    """A request, with the page that answered it and the search that came before."""

    implied: str = ""
    """The examples' mood word, which stands for the search where no words were typed."""
    seen: tuple[str, ...] = ()
    """Hashes of the pictures on earlier pages."""
    page: tuple[str, ...] = ()
    board: str = ""
    """The id of the board whose pictures the page is, if it is one."""
    kept: int = 0
    """How many changes to boards were made while this page was on the screen."""
    size: int = PAGE_SIZE
    pinned: tuple[str, ...] = ()
    """By place on the page: the hash of a picture that stays there, or an empty string."""
    palettes: str = ""
    """The `PaletteSet` that was shown with it."""
    about_palettes: bool = False
    """Whether those palettes were shown in place of the page."""
    palette_of: str = ""
    """The id of the board whose palette they are, which follows their edits."""
    sent_palette: str = ""
    """The packed palette of the photos that serve as examples."""
    previous: str | None = None
    token: str = ""

    @property
    def opening(self) -> str:
        """The words that it began with or, if none, its examples' mood word."""
        return self.steps[0] if self.steps else self.implied

    @property
    def text(self) -> str:
        """What votes on it are stored under."""
        return joined_query(self.examples_key, self.steps) or self.implied


@dataclass(frozen=True)
class Question:
    """An unclear message that the person was asked about."""

    text: str
    replied: Sequence[str]
    """The data of the buttons on the post that it replied to."""


class History:
    """Stores searches under tokens, and knows each person's current one in each chat."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, search: Search, person: int, chat: int) -> str:
        """Makes it the person's current search in that chat, and returns its token."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        state = {
            name: value for name, value in asdict(search).items() if name not in ("sent", "token")
        }
        state["filters"] = to_json(search.filters)
        with self._database.transaction():
            self._database.execute(
                "INSERT INTO searches VALUES (?, ?, ?, ?, ?, ?)",
                token,
                person,
                chat,
                json.dumps(state, ensure_ascii=False),
                search.sent,
                time.time(),
            )
            self._database.execute(
                "INSERT OR REPLACE INTO current_searches VALUES (?, ?, ?)", person, chat, token
            )
            if secrets.randbelow(_PRUNE_ONE_IN) == 0:
                self.prune(person, KEPT_PER_PERSON)
        return token

    def get(self, token: str, chat: int) -> Search | None:
        sql = "SELECT state, examples FROM searches WHERE token = ? AND chat = ?"
        for state, sent in self._database.execute(sql, token, chat).fetchall():
            fields = json.loads(state)
            fields.pop("opened", None)  # Format 1 had no screens.
            fields["filters"] = from_json(fields.get("filters", ()))
            fields |= {
                name: tuple(value) for name, value in fields.items() if isinstance(value, list)
            }
            return Search(**fields, sent=sent, token=token)
        return None

    def shared(self, token: str) -> Search | None:
        """A search from any chat, for someone whom its Share button has handed the token.

        Never an inline one: its token goes with a posted picture, to people not told its filters.
        """
        chat = self._database.value("SELECT chat FROM searches WHERE token = ?", token)
        return None if chat in (None, INLINE_CHAT) else self.get(token, chat)

    def current(self, person: int, chat: int) -> Search | None:
        sql = "SELECT token FROM current_searches WHERE person = ? AND chat = ?"
        token = self._database.value(sql, person, chat)
        return self.get(token, chat) if token else None

    def return_to(self, person: int, chat: int, token: str) -> None:
        """Makes a search of this chat the current one again. Any other token leaves none."""
        sql = "SELECT token FROM current_searches WHERE person = ? AND chat = ?"
        if token == (self._database.value(sql, person, chat) or ""):
            return
        with self._database.transaction():
            sql = "DELETE FROM current_searches WHERE person = ? AND chat = ?"
            self._database.execute(sql, person, chat)
            self._database.execute(
                """INSERT INTO current_searches
                SELECT ?, chat, token FROM searches WHERE token = ? AND chat = ?""",
                person,
                token,
                chat,
            )

    def note_page(self, token: str, page: Sequence[str]) -> None:
        """Replaces a search's page with a longer one."""
        sql = "UPDATE searches SET state = json_set(state, '$.page', json(?)) WHERE token = ?"
        self._database.execute(sql, json.dumps(page), token)

    def start_over(self, person: int, chat: int) -> None:
        with self._database.transaction():
            for table in ("current_searches", "screens"):
                sql = f"DELETE FROM {table} WHERE person = ? AND chat = ?"
                self._database.execute(sql, person, chat)

    def screen(self, person: int, chat: int) -> list[str]:
        """The data of the buttons on the last post that showed the person something."""
        return list(self._screen(person, chat).get("buttons", ()))

    def note_screen(self, person: int, chat: int, buttons: Sequence[str]) -> None:
        """Replaces the screen. A question about the one before lapses."""
        self._set_screen(person, chat, {"buttons": buttons})

    def question(self, person: int, chat: int) -> Question | None:
        stored = self._screen(person, chat).get("question")
        return Question(**stored) if stored else None

    def note_question(self, person: int, chat: int, question: Question) -> None:
        self._set_screen(person, chat, self._screen(person, chat) | {"question": asdict(question)})

    def just_hidden(self, person: int, chat: int) -> list[str]:
        """The hashes of the pictures that the person's last message hid."""
        return list(self._screen(person, chat).get("hidden", ()))

    def note_hidden(self, person: int, chat: int, digests: Sequence[str]) -> None:
        self._note(person, chat, "hidden", digests)

    def listing(self, person: int, chat: int) -> list[str]:
        """The data of the buttons on the list that the person is going through, if any."""
        return list(self._screen(person, chat).get("list", ()))

    def note_listing(self, person: int, chat: int, buttons: Sequence[str]) -> None:
        self._note(person, chat, "list", buttons)

    def _note(self, person: int, chat: int, name: str, values: Sequence[str]) -> None:
        state = self._screen(person, chat)
        if values or state.get(name):
            self._set_screen(person, chat, state | {name: values})

    def _screen(self, person: int, chat: int) -> dict[str, Any]:
        sql = "SELECT state FROM screens WHERE person = ? AND chat = ?"
        return dict(json.loads(self._database.value(sql, person, chat) or "{}"))

    def _set_screen(self, person: int, chat: int, state: dict[str, Any]) -> None:
        sql = "INSERT OR REPLACE INTO screens VALUES (?, ?, ?)"
        self._database.execute(sql, person, chat, json.dumps(state, ensure_ascii=False))

    def note_kept(self, person: int, chat: int, change: int) -> None:
        self._database.execute(
            """UPDATE searches SET state =
            json_set(state, '$.kept', coalesce(json_extract(state, '$.kept'), 0) + ?) WHERE token =
            (SELECT token FROM current_searches WHERE person = ? AND chat = ?)""",
            change,
            person,
            chat,
        )

    def prune(self, person: int, kept: int) -> None:
        """Keeps a person's latest searches, and as many inline ones, which come by the key."""
        with self._database.transaction():
            for inline in (True, False):
                self._database.execute(
                    """DELETE FROM searches WHERE rowid IN (SELECT rowid FROM searches
                    WHERE person = ? AND (chat = ?) = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                    person,
                    INLINE_CHAT,
                    inline,
                    kept,
                )
            self._database.execute(
                """DELETE FROM current_searches WHERE person = ? AND NOT EXISTS
                (SELECT 1 FROM searches WHERE token = current_searches.token)""",
                person,
            )
