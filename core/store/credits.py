"""Who made a picture, from the credits.csv that lies beside it."""

from collections.abc import Collection, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path

from core.store.paths import write_whole
from lexicon.spreadsheet import format_rows, read_rows

CREDITS_FILE = "credits.csv"
_COLUMNS = ("file", "title", "author", "licence", "source")


@dataclass(frozen=True)
class Credit:
    """Who made a picture, as plain text. Any part may be empty; the source need not be a link."""

    title: str
    author: str
    licence: str
    source: str


def read_credits(folder: Path) -> dict[str, Credit]:
    """Reads a folder's credits, by file name."""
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


def write_credits(
    folder: Path, credits: Mapping[str, Credit], without: Collection[str] = ()
) -> None:
    """Sets the rows of some files and drops those of others. All other rows and columns stay."""
    path = folder / CREDITS_FILE
    rows = [dict(row.cells) for row in read_rows(path, ["file"])] if path.is_file() else []
    header = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
    replaced = {*credits, *without}
    rows = [row for row in rows if row.get("file") not in replaced]
    rows += [
        dict(zip(_COLUMNS, (file, *astuple(credit)), strict=True))
        for file, credit in credits.items()
    ]
    text = format_rows(header, [[row.get(name, "") for name in header] for row in rows])
    # Without the byte-order mark, Excel misreads names that are not ASCII.
    write_whole(path, text.encode("utf-8-sig"))
