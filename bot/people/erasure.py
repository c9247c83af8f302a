"""Erases and moves all that is stored under a person's or a chat's id."""

from core.learning.emotion import saved
from core.store.backup import BEFORE_RESTORE
from core.store.database import SET_ASIDE, Database
from core.store.schema import TABLES

_PERSONAL = tuple((table.name, table.person) for table in TABLES if table.person)
_OF_CHATS = tuple((table.name, table.chat) for table in TABLES if table.chat)


def erase_person(database: Database, person: int) -> None:
    """Erases a person's data from the whole home. Their access is the owner's to take away."""
    home = database.path.parent
    with database.transaction():
        _delete(database, person)
        database.execute("DELETE FROM removals WHERE kind = 'person' AND subject = ?", person)
        database.execute("INSERT INTO removals VALUES ('person', ?, julianday())", person)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    for path in (*home.glob(f"*{saved.FILE_NAME}"), *home.glob(f"{SET_ASIDE}-*")):
        path.unlink(missing_ok=True)
    for backup in map(Database, home.glob(f"{BEFORE_RESTORE}-*.db")):
        _delete(backup, person)
        backup.connection.close()


def _delete(database: Database, person: int) -> None:
    with database.transaction():
        for table, column in _PERSONAL:
            database.execute(f"DELETE FROM {table} WHERE {column} = ?", person)


def vote_count(database: Database, person: int) -> int:
    return int(database.value("SELECT count(*) FROM votes WHERE person = ?", person))


def move_person(database: Database, old: int, new: int) -> None:
    _move(database, _PERSONAL, old, new)


def move_chat(database: Database, old: int, new: int) -> None:
    """A group gets a new id when it becomes a supergroup."""
    _move(database, _OF_CHATS, old, new)


def _move(database: Database, places: tuple[tuple[str, str], ...], old: int, new: int) -> None:
    with database.transaction():
        for table, column in places:
            sql = f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?"
            database.execute(sql, new, old)
