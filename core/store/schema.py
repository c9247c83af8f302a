"""What the rest of the code must know of the tables, which `migrations` creates."""

from dataclasses import dataclass
from enum import Enum, auto

EDITORS = "SELECT id FROM members WHERE editor"
"""A subquery for the people, besides the owners, whose ratings and annotations count for all."""


class OnRestore(Enum):
    """What a restore does with a table."""

    REPLACE = auto()
    ADD = auto()
    """Going back must not bring out what was put away since."""
    GUARD = auto()
    """It decides who sees what, so `backup` has a rule of its own for it."""


@dataclass(frozen=True)
class Table:
    """What backups, erasure and pruning must know of a table."""

    name: str
    on_restore: OnRestore | None = None
    """None if it is not backed up."""
    person: str | None = None
    """The column that says whose data a row is."""
    chat: str | None = None
    """The column that holds a chat's id."""
    keeps_picture: bool = False
    """Whether a picture that it names keeps its features after its last file is gone."""


TABLES = (
    Table("votes", OnRestore.REPLACE, person="person", keeps_picture=True),
    Table("ratings", OnRestore.REPLACE, person="rater", keeps_picture=True),
    Table("adjective_pairs", OnRestore.REPLACE),
    Table("annotations", OnRestore.REPLACE, person="person"),
    Table("missing_words", OnRestore.REPLACE, person="person"),
    Table("preferences", OnRestore.REPLACE, person="person"),
    Table("searches", person="person", chat="chat"),
    Table("current_searches", person="person", chat="chat"),
    Table("hidden", OnRestore.ADD, keeps_picture=True),
    Table("withheld", OnRestore.ADD),
    Table("exclusions", OnRestore.ADD),
    Table("excluded_files", OnRestore.ADD),
    Table("boundaries", OnRestore.ADD),
    Table("folders", OnRestore.GUARD),
    Table("placements", OnRestore.GUARD),
    Table("removals", OnRestore.GUARD),
    Table("members", OnRestore.GUARD, chat="id"),
    Table("shares", OnRestore.GUARD, chat="member"),
    Table("telegram_storage", OnRestore.GUARD, chat="chat"),
)
