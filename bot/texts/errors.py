"""Words the errors and notices of `core` and `lexicon`, whose texts are in errors.toml."""

import logging
import os
import sqlite3
from pathlib import PurePath

from bot.texts import say
from lexicon.errors import Notice
from lexicon.query import Language

_DATABASE_PROBLEMS = {
    sqlite3.SQLITE_CORRUPT: "database_corrupt",
    sqlite3.SQLITE_NOTADB: "database_corrupt",
    sqlite3.SQLITE_BUSY: "database_busy",
}
_SHARED_TEXTS = {
    "picture_gone": "chat.picture_gone",
    "needs_model": "search.needs_model",
    "facts_not_shared": "filter.not_shared",
    "no_day": "filter.no_day",
    "examples_expired": "chat.expired",
}


def explain(error: object, language: Language = "en") -> str:
    """Puts an error or notice into one line, with the remedy if there is one."""
    if isinstance(error, sqlite3.Error):
        # The low byte of an extended result code is its kind.
        code = _DATABASE_PROBLEMS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        error = Notice(code or "database_unusable", cause=str(error))
    if not isinstance(error, Notice):
        return str(error)
    values = {name: _worded(value, language) for name, value in error.values.items()}
    remedies = {name: say(language, f"errors.{name}") for name in ("to_recover", "to_get_models")}
    return say(
        language, _SHARED_TEXTS.get(error.code, f"errors.{error.code}"), **values, **remedies
    )


def suits_chat(error: Exception) -> bool:
    """Whether an error may be explained in a chat: it names no path, nor the host's model hub."""
    if not isinstance(error, Notice) or error.code.startswith("model_"):
        return False
    return not any(isinstance(value, PurePath) for value in error.values.values())


def explain_in_log(record: logging.LogRecord) -> bool:
    """A logging filter that words the notices among a record's arguments."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            explain(value) if isinstance(value, Notice | sqlite3.Error) else value
            for value in record.args
        )
    return True


def _worded(value: object, language: Language) -> object:
    if isinstance(value, PurePath):
        return os.fsencode(value).decode(errors="replace")
    if isinstance(value, list | tuple):
        return say(language, "words.comma").join(explain(item, language) for item in value)
    return explain(value, language) if isinstance(value, Notice) else value
