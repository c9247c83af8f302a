"""Searches, kept so that follow-ups and old buttons work across restarts."""

import json
import secrets
import time
from dataclasses import asdict, dataclass

from core.learning.words import STEP_SEPARATOR
from core.search import SearchRequest
from core.store.database import Database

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
    opened: str = ""
    """The hash of the picture that was last opened, which is what "like this" points to."""
    board: str = ""
    """The id of the board whose pictures the page is, if it is one."""
    kept: int = 0
    """How many changes to boards were made while this page was on the screen."""
    previous: str | None = None
    token: str = ""

    @property
    def text(self) -> str:
        return STEP_SEPARATOR.join(self.steps) or self.implied


def step(text: str) -> str:
    """Puts a text on one line, since lines part the steps of a stored search."""
    return " ".join(text.split())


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
            fields |= {
                name: tuple(value) for name, value in fields.items() if isinstance(value, list)
            }
            return Search(**fields, sent=sent, token=token)
        return None

    def shared(self, token: str) -> Search | None:
        """A search from any chat, for someone whom its Share button has handed the token."""
        chat = self._database.value("SELECT chat FROM searches WHERE token = ?", token)
        return None if chat is None else self.get(token, chat)

    def current(self, person: int, chat: int) -> Search | None:
        sql = "SELECT token FROM current_searches WHERE person = ? AND chat = ?"
        token = self._database.value(sql, person, chat)
        return self.get(token, chat) if token else None

    def start_over(self, person: int, chat: int) -> None:
        sql = "DELETE FROM current_searches WHERE person = ? AND chat = ?"
        self._database.execute(sql, person, chat)

    def note_opened(self, person: int, chat: int, digest: str) -> None:
        self._database.execute(
            """UPDATE searches SET state = json_set(state, '$.opened', ?) WHERE token =
            (SELECT token FROM current_searches WHERE person = ? AND chat = ?)""",
            digest,
            person,
            chat,
        )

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
