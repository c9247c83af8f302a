"""CSV files as people and their spreadsheet programs save them."""

import csv
import io
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lexicon.errors import Notice, Problem

MAX_FILE_BYTES = 64_000_000
DELIMITERS = ",;\t"
MAX_TITLE_ROWS = 30
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_GUARDED = ("=", "+", "-", "@", "'")


@dataclass(frozen=True)
class Row:
    """One row of a CSV file, and where it stands."""

    path: Path
    line: int
    cells: Mapping[str, str]
    """By lower-case header name."""

    def __getitem__(self, column: str) -> str:
        """The cell without surrounding space; empty where the file has no such column."""
        return self.cells.get(column, "")

    def error(self, column: str, problem: Notice) -> Problem:
        return _in_cell(self.path, self.line, column, problem)

    def number(self, column: str) -> float:
        written = unicodedata.normalize("NFKC", self[column]).replace("−", "-").replace("–", "-")
        whole, comma, decimals = written.partition(",")
        if comma and len(decimals) == 3 and decimals != "000":
            raise self.error(column, Notice("ambiguous_number", text=written))
        try:
            value = float(f"{whole}.{decimals}" if comma else written)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(
                column, Notice("not_a_number" if written else "no_number", text=written[:40])
            )
        return value


def read_rows(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows under the first line that names every required column (given in lower case)."""
    text = _read_text(path)
    if not text.strip():
        return []
    delimiter, header_line, header = _find_header(path, text, required)
    rows = []
    for line, cells in _records(path, text, delimiter):
        if line <= header_line or not any(cells):
            continue
        if cells[0].casefold() == header[0] and _names(cells) == header:
            continue
        if any(cells[len(header) :]):
            raise _in_cell(path, line, len(header) + 1, Notice("extra_cells", mark=delimiter))
        rows.append(Row(path, line, dict(zip(header, cells, strict=False))))
    return rows


def format_rows(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    """Pass numbers as numbers: only text is guarded against becoming a formula."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_guard(c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue()


def _in_cell(path: Path, line: int, column: str | int, problem: Notice) -> Problem:
    return Problem("in_cell", path=path, line=line, column=column, problem=problem)


def _guard(text: str) -> str:
    text = text.strip().replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if text.startswith(_GUARDED) else text


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Problem("csv_too_large", path=path, megabytes=MAX_FILE_BYTES // 10**6)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem("csv_not_utf8", path=path, line=line) from None
    except OSError as error:
        raise Problem("csv_unreadable", path=path, cause=error.strerror) from None


def _records(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Only an unclosed quote can carry a record into the blank line added at the end.
    lines = [f"{line}\n" for line in text.split("\n")]
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if record and reader.line_num > len(lines):
                raise _in_cell(path, line, len(record), Notice("open_quote"))
            cells = list(map(str.strip, record))
            if "'" in "".join(cells):
                cells = [_unguard(cell) for cell in cells]
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Problem("csv_malformed", path=path, line=line, cause=error) from None


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell.startswith(_GUARDED, 1) else cell


def _names(cells: Sequence[str]) -> list[str]:
    return [unicodedata.normalize("NFKC", cell).casefold() for cell in cells]


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    closest_line, missing = 1, list(required)
    top = text.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]
    for line, written in enumerate(top, 1):
        for delimiter in DELIMITERS:
            cells = csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True)
            header = _names([cell.strip() for cell in next(cells, [])])
            absent = [name for name in required if name not in header]
            if not absent:
                for name in header:
                    if name and header.count(name) > 1:
                        raise _in_cell(path, line, name, Notice("named_twice"))
                return delimiter, line, header
            if len(absent) < len(missing):
                closest_line, missing = line, absent
    raise Problem("no_column", path=path, line=closest_line, columns=missing)
