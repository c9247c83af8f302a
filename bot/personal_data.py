"""Every place where a person's or a chat's id is stored, so that none is missed."""

from core.library.database import Database

_PERSONAL = (
    ("votes", "person"),
    ("ratings", "rater"),
    ("annotations", "person"),
    ("missing_words", "person"),
    ("preferences", "person"),
    ("searches", "person"),
    ("current_searches", "person"),
)
_OF_CHATS = (
    ("members", "id"),
    ("shares", "member"),
    ("searches", "chat"),
    ("current_searches", "chat"),
    ("telegram_storage", "chat"),
)


def erase_person(database: Database, person: int) -> None:
    """Their access stays: that is the owner's to take away."""
    with database.transaction():
        for table, column in _PERSONAL:
            database.execute(f"DELETE FROM {table} WHERE {column} = ?", person)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def has_taught(database: Database, person: int) -> bool:
    sql = """SELECT EXISTS (SELECT 1 FROM ratings WHERE rater = ?1 AND value IS NOT NULL)
        OR EXISTS (SELECT 1 FROM annotations WHERE person = ?1 AND mood IS NOT NULL)"""
    return bool(database.value(sql, person))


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
