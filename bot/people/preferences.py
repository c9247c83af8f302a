"""Which language to answer in."""

from bot.people.access import Sender
from core.store.database import Database
from lexicon.query import Language
from lexicon.script import language_of


class Languages:
    """Remembers each person's chosen language, and the last that they wrote in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, sender: Sender, text: str = "", *, remember: bool = False) -> Language:
        """Their own choice, else the text's, else the last they wrote in, else their app's."""
        sql = "SELECT chosen_language, last_language FROM preferences WHERE person = ?"
        chosen, last = next(iter(self._database.execute(sql, sender.id).fetchall()), (None, None))
        written = language_of(text)
        if remember and written and written != last:
            self._set(sender.id, "last_language", written)
        return chosen or written or last or sender.language or "en"

    def choose(self, person: int, language: Language | None) -> None:
        """Sets the language, or with None lets it follow what they write."""
        self._set(person, "chosen_language", language)

    def _set(self, person: int, column: str, language: Language | None) -> None:
        self._database.execute(
            f"INSERT INTO preferences (person, {column}) VALUES (?1, ?2) "
            f"ON CONFLICT (person) DO UPDATE SET {column} = ?2",
            person,
            language,
        )
