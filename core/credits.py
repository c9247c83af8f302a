"""Who made a picture, from the credits.csv that lies beside it."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from pathlib import Path

from lexicon.spreadsheet import format_rows, read_rows

CREDITS_FILE = "credits.csv"
_COLUMNS = ("file", "title", "author", "licence", "source")


@dataclass(frozen=True)
class Credit:
    """Plain text, any of it possibly empty. The source need not be a link."""

    title: str
    author: str
    licence: str
    source: str


def read_credits(folder: Path) -> dict[str, Credit]:
    """By file name."""
    path = folder / CREDITS_FILE
    if not path.is_file():
        return {}
    return {
        row["file"]: Credit(
            row["title"], row["author"], row["licence"] or row["license"], row["source"]
        )
        for row in read_rows(path, required=["file"])
        if row["file"]
    }


def write_credits(folder: Path, credits: Mapping[str, Credit]) -> None:
    """Replaces the file in one step, so that a reader never sees half of it."""
    text = format_rows(_COLUMNS, [(file, *astuple(credit)) for file, credit in credits.items()])
    partial = folder / f".{CREDITS_FILE}.partial"
    # Without the byte-order mark, Excel misreads names that are not ASCII.
    partial.write_text(text, encoding="utf-8-sig")
    partial.replace(folder / CREDITS_FILE)
