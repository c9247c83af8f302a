"""Erases and moves all that is stored under a person's or a chat's id."""

import shutil
from collections.abc import Iterable

from core.learning.emotion.models import SPACE_FILE
from core.store.backup import BEFORE_RESTORE
from core.store.database import SET_ASIDE, Database
from core.store.schema import TABLES

EXPORT_SCRATCH = ".export-{person}-"
"""Starts the name of the folder where a person's export is written, which a crash leaves behind."""

_PERSONAL = tuple((table.name, table.person) for table in TABLES if table.person)
_OF_CHATS = tuple((table.name, table.chat) for table in TABLES if table.chat)


class PersonalData:
    """Acts on every table that the schema marks as a person's or a chat's."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def erase(self, person: int) -> None:
        """Erases a person's data from the whole home. Their access is the owner's to take away."""
        database, home = self._database, self._database.path.parent
        with database.transaction():
            _delete(database, person)
            database.execute("DELETE FROM removals WHERE kind = 'person' AND subject = ?", person)
            database.execute("INSERT INTO removals VALUES ('person', ?, julianday())", person)
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        for path in (*home.glob(f"*{SPACE_FILE}"), *home.glob(f"{SET_ASIDE}-*")):
            path.unlink(missing_ok=True)
        for path in home.glob(EXPORT_SCRATCH.format(person=person) + "*"):
            shutil.rmtree(path, ignore_errors=True)
        for backup in map(Database, home.glob(f"{BEFORE_RESTORE}-*.db")):
            _delete(backup, person)
            backup.connection.close()

    def move_person(self, old: int, new: int) -> None:
        """Gives one person's data to another."""
        self._move(_PERSONAL, old, new)

    def move_chat(self, old: int, new: int) -> None:
        """Follows a group to the new id that it gets on becoming a supergroup."""
        self._move(_OF_CHATS, old, new)

    def _move(self, places: Iterable[tuple[str, str]], old: int, new: int) -> None:
        with self._database.transaction():
            for table, column in places:
                sql = f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?"
                self._database.execute(sql, new, old)


def _delete(database: Database, person: int) -> None:
    with database.transaction():
        for table, column in _PERSONAL:
            # A backup in an older format lacks some tables.
            if database.connection.table(table).exists():
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", person)
