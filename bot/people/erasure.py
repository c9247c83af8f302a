"""Erases and moves all that is stored under a person's or a chat's id."""

import json
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from core.learning.emotion.models import SPACE_FILE
from core.store.backup import BEFORE_RESTORE
from core.store.database import SET_ASIDE, Database
from core.store.paths import File
from core.store.schema import TABLES

EXPORT_SCRATCH = ".export-{person}-"
"""Starts the name of the folder where a person's export is written, which a crash leaves behind."""
EXPORTS = "exports"
"""The folder in the home for an assistant's exports."""
REMOVED_GROUP_DAYS = 30
"""Removing and inviting again is how a share is narrowed, and must not cost a group its boards."""

_PERSONAL = tuple((table.name, table.person) for table in TABLES if table.person)
_OF_CHATS = tuple((table.name, table.chat) for table in TABLES if table.chat)
_CONVERSATIONS = tuple((table.name, table.chat) for table in TABLES if table.person and table.chat)


class PersonalData:
    """Acts on every table that the schema marks as a person's or a chat's."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._home = database.path.parent

    def erase(self, person: int) -> None:
        """Erases a person's or a group's data from the whole home. It leaves their access."""
        database, home = self._database, self._home
        with database.transaction():
            _delete(database, person)
            database.execute("DELETE FROM removals WHERE kind = 'person' AND subject = ?", person)
            database.execute("INSERT INTO removals VALUES ('person', ?, julianday())", person)
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        for path in (*home.glob(f"*{SPACE_FILE}"), *home.glob(f"{SET_ASIDE}-*")):
            path.unlink(missing_ok=True)
        for path in home.glob(EXPORT_SCRATCH.format(person=person) + "*"):
            shutil.rmtree(path, ignore_errors=True)
        for path in (*self.exports(person), self._export_log(person)):
            path.unlink(missing_ok=True)
        for backup in map(Database, home.glob(f"{BEFORE_RESTORE}-*.db")):
            _delete(backup, person)
            backup.connection.close()

    def erase_removed_groups(self) -> None:
        """Erases the groups that were removed long ago, unless they still search public folders."""
        sql = """SELECT subject FROM removals
            WHERE kind = 'members' AND subject < 0 AND subject NOT IN (SELECT id FROM members)
            GROUP BY subject HAVING max(time) < julianday() - ?"""
        last_used = """SELECT max(time) FROM (SELECT time FROM searches WHERE chat = ?1
            UNION ALL SELECT used / 1e9 FROM boards WHERE holder = ?1)"""
        for group in self._database.column(sql, REMOVED_GROUP_DAYS):
            used = self._database.value(last_used, group)
            if used and used < time.time() - REMOVED_GROUP_DAYS * 86_400:
                self.erase(group)

    def note_export(self, person: int, path: Path) -> None:
        """Marks a file in the home as the person's data. Elsewhere it is theirs to keep."""
        if path.parent.resolve() == self._home.resolve() / EXPORTS:
            status = path.stat()
            with self._export_log(person).open("a", encoding="ascii") as log:
                print(json.dumps([path.name, status.st_size, status.st_mtime_ns]), file=log)

    def exports(self, person: int) -> list[Path]:
        """The files in the home that were exported for a person, and have not changed since."""
        log, found = self._export_log(person), []
        for line in log.read_text("ascii").splitlines() if log.exists() else ():
            # A full disk may have cut a line short.
            with suppress(ValueError):
                name, size, modified = json.loads(line)
                if File(b"", size, modified).is_at(path := self._home / EXPORTS / name):
                    found.append(path)
        return found

    def _export_log(self, person: int) -> Path:
        return self._home / f".exported-{person}"

    def move_person(self, old: int, new: int) -> None:
        """Gives one person's data to another."""
        self._move(_PERSONAL, old, new)

    def move_chat(self, old: int, new: int) -> None:
        """Follows a group to the new id that it gets on becoming a supergroup."""
        with self._database.transaction():
            # A removed group stays due for erasure.
            self._database.execute(
                """INSERT INTO removals SELECT kind, ?2, time FROM removals
                WHERE kind = 'members' AND subject = ?1
                AND NOT EXISTS (SELECT 1 FROM members WHERE id IN (?1, ?2))""",
                old,
                new,
            )
            self._move(_OF_CHATS, old, new)

    def _move(self, places: Iterable[tuple[str, str]], old: int, new: int) -> None:
        with self._database.transaction():
            for table, column in places:
                sql = f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?"
                self._database.execute(sql, new, old)


def _delete(database: Database, person: int) -> None:
    with database.transaction():
        for table, column in (*_PERSONAL, *(_CONVERSATIONS if person < 0 else ())):
            # A backup in an older format lacks some tables.
            if database.connection.table(table).exists():
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", person)
