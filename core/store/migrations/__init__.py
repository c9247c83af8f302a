"""The steps that build the database, one to a file, applied in the order of their names.

To add one, put `NN_name.sql` here, or `NN_name.py` with a function `migrate(database)` that takes
a `sqlite_utils.Database`. Steps that do not depend on each other may share a number. A step must
not commit, and is never edited or renamed once released.
"""

from functools import partial
from importlib import import_module
from pathlib import Path

from sqlite_utils import Database, Migrations

VERSION = 3
"""The format. Raise it once in each release that adds steps, so that older ones refuse the file."""


def _run(step: Path, database: Database) -> None:
    if step.suffix == ".sql":
        database.executescript(step.read_text(encoding="utf-8"))
    else:
        import_module(f"{__name__}.{step.stem}").migrate(database)


STEPS = Migrations("moodlens")
for _step in sorted(Path(__file__).parent.glob("[0-9]*_*")):
    if _step.suffix in (".sql", ".py"):
        STEPS(name=_step.stem)(partial(_run, _step))  # type: ignore[type-var]


def upgrade(database: Database, version: int) -> None:
    """Applies the steps that a file of this format lacks. Call it in a transaction."""
    if not STEPS.applied(database):
        # A file with no record of its steps has had one for each format.
        recorded = Migrations(STEPS.name)
        for step in STEPS.pending(database)[:version]:
            recorded(name=step.name)(lambda _: None)
        recorded.apply(database)
    STEPS.apply(database)
    database.execute(f"PRAGMA user_version = {VERSION}")
