"""What the rest of the code must know of the tables, which `migrations` creates."""

from dataclasses import dataclass
from enum import Enum, auto

EDITORS = "SELECT id FROM members WHERE editor"
"""A subquery for the people, besides the owners, whose ratings and annotations count for all."""


class OnRestore(Enum):
    """What a restore does with a table."""

    REPLACE = auto()
    ADD = auto()
    """Going back must not bring out what was put away since, nor lose a board made since."""
    GUARD = auto()
    """It decides who sees what, so `backup` has a rule of its own for it."""


@dataclass(frozen=True)
class TablePolicy:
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
    TablePolicy("votes", OnRestore.REPLACE, person="person", keeps_picture=True),
    TablePolicy("ratings", OnRestore.REPLACE, person="rater", keeps_picture=True),
    TablePolicy("adjective_pairs", OnRestore.REPLACE),
    TablePolicy("rater_files", OnRestore.REPLACE),
    TablePolicy("annotations", OnRestore.REPLACE, person="person"),
    TablePolicy("missing_words", OnRestore.REPLACE, person="person"),
    TablePolicy("preferences", OnRestore.REPLACE, person="person"),
    TablePolicy("searches", person="person", chat="chat"),
    TablePolicy("current_searches", person="person", chat="chat"),
    TablePolicy("boards", OnRestore.ADD, person="holder", chat="holder"),
    TablePolicy("board_pictures", OnRestore.ADD, keeps_picture=True),
    TablePolicy("board_changes", person="holder", chat="holder"),
    TablePolicy("transcript", person="person"),
    TablePolicy("screens", person="person", chat="chat"),
    TablePolicy("hidden", OnRestore.ADD, keeps_picture=True),
    TablePolicy("withheld", OnRestore.ADD),
    TablePolicy("exclusions", OnRestore.ADD),
    TablePolicy("excluded_files", OnRestore.ADD),
    TablePolicy("boundaries", OnRestore.ADD),
    TablePolicy("folders", OnRestore.GUARD),
    TablePolicy("placements", OnRestore.GUARD),
    TablePolicy("removals", OnRestore.GUARD),
    TablePolicy("members", OnRestore.GUARD, chat="id"),
    TablePolicy("shares", OnRestore.GUARD, chat="member"),
    TablePolicy("telegram_storage", OnRestore.GUARD, chat="chat"),
)
