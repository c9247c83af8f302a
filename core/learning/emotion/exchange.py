"""Ratings as CSV: a row for each rating (long), or a column for each pair (wide)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from core.learning.emotion.locating import locate
from core.learning.emotion.pairs import Pair, Pairs
from core.learning.emotion.raters import RaterFiles, by_rater, is_numbered
from core.learning.emotion.ratings import HIGHEST, LOWEST, Rating, Ratings
from core.store.library import Library
from core.store.paths import printable
from lexicon.errors import Notice, Problem
from lexicon.reader import Reader
from lexicon.script import tidy
from lexicon.spreadsheet import Row, format_rows, read_rows

PICTURE = (
    *("hash", "path", "file", "filename", "file name", "file_name", "picture", "image", "photo"),
    *("文件", "文件名", "图片"),
)
RATER = ("rater", "person", "participant", "user", "评分人")
PAIR = ("pair", "adjective", "adjectives", "形容词")
VALUE = ("value", "rating", "score", "评分")
_NOT_PAIRS = ("", "#", "id", "no", "no.", "index", "row", "序号", *PICTURE, *RATER)
_NO_ANSWER = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")
_NUMERIC = re.compile(r"[-+−–]?[.,]?\d[\d.,]*([eE][-+]?\d+)?(\s*(/\s*\d+|%))?")
_SCALE = re.compile(r"(-?\d+(?:\.\d+)?)\s*(?:-|–|\.\.|to|:)\s*\+?(-?\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Scale:
    """A file's rating scale. `high` stands for a pair's first adjective, and may be the smaller."""

    low: float = LOWEST
    high: float = HIGHEST

    @classmethod
    def parse(cls, text: str) -> "Scale":
        found = _SCALE.fullmatch(text.strip())
        if not found or float(found[1]) == float(found[2]):
            raise Problem("bad_scale", text=text)
        return cls(float(found[1]), float(found[2]))

    def five_point(self, row: Row, column: str) -> float:
        value = row.number(column)
        if not min(self.low, self.high) <= value <= max(self.low, self.high):
            raise row.error(column, Notice("off_scale", value=value, low=self.low, high=self.high))
        return LOWEST + (value - self.low) * (HIGHEST - LOWEST) / (self.high - self.low)


@dataclass(frozen=True)
class Options:
    """How to read a ratings file."""

    scale: Scale = Scale()
    only: tuple[str, ...] = ()
    """The pairs to take, as the file names them. By default, all."""
    rater: str = ""
    """For rows that name none. By default, the file's name."""
    skip_unknown: bool = False
    replace: bool = False
    """Takes raters without a real name for their namesakes from other files."""


@dataclass(frozen=True)
class Imported:
    """What an import added, skipped and replaced."""

    ratings: int
    pictures: int
    pairs: list[Pair]
    """The way round that the file has them."""
    ignored_columns: list[str]
    unknown_pictures: int
    replaced: int
    """Earlier ratings that now have another value."""
    renamed: dict[str, str]
    """Raters who were kept apart from a namesake, and the names that they got."""


@dataclass(frozen=True)
class _Cell:
    row: Row
    column: str
    pair: str
    pair_column: str


def import_ratings(
    path: Path, library: Library, ratings: Ratings, reader: Reader, options: Options
) -> Imported:
    """Imports a whole CSV file or nothing, replacing its raters' earlier ratings."""
    rows = _rows(path)
    cells, ignored = _cells(path, rows, options.only)
    names = {cell.row.line: cell.row[_filled(cell.row, PICTURE)] for cell in cells}
    located = locate(library, set(names.values()), path.parent)
    values: dict[tuple[str, str, str], dict[str, tuple[float, int]]] = {}
    pairs: dict[str, tuple[Pair, bool]] = {}
    nameless: set[str] = set()
    with library.database.transaction():
        stored = {rating.rater for rating in ratings.imported()}
        spellings = {rater.casefold(): rater for rater in sorted(stored)}
        for cell in cells:
            row, name = cell.row, names[cell.row.line]
            value = options.scale.five_point(row, cell.column)
            if options.skip_unknown and not located[name]:
                continue
            if cell.pair not in pairs:
                pairs[cell.pair] = _pair(cell, ratings.pairs, reader)
            pair, turned = pairs[cell.pair]
            value = round(LOWEST + HIGHEST - value if turned else value, 6)
            written = row[_filled(row, RATER)]
            rater = tidy(written or options.rater or printable(path.stem))
            if not options.replace and (is_numbered(rater) if written else not options.rater):
                nameless.add(rater)
            elif rater not in stored:
                rater = spellings.setdefault(rater.casefold(), rater)
            by_name = values.setdefault((rater, _digest(row, located[name]), pair.name), {})
            earlier, line = by_name.setdefault(name, (value, row.line))
            if earlier != value:
                raise row.error(cell.column, Notice("rated_twice", line=line))
        if not values:
            raise Problem("no_known_picture", path=path)
        # Copies of a picture under several names are one picture.
        new = [Rating(*key, fmean(v for v, _ in got.values())) for key, got in values.items()]
        replaced, renamed = _store(new, nameless, path, ratings, library)
    return Imported(
        len(values),
        len({digest for _, digest, _ in values}),
        list(dict.fromkeys(pair.reversed() if turned else pair for pair, turned in pairs.values())),
        ignored,
        sum(not digests for digests in located.values()),
        replaced,
        renamed,
    )


def _store(
    new: list[Rating], nameless: set[str], path: Path, ratings: Ratings, library: Library
) -> tuple[int, dict[str, str]]:
    stored, given = by_rater(ratings.imported()), by_rater(new)
    origins = RaterFiles(library.database, stored)
    names = {rater: origins.name_for(rater, given[rater], path) for rater in sorted(nameless)}
    new = [replace(rating, rater=names.get(rating.rater, rating.rater)) for rating in new]
    ratings.add_imported(new)
    origins.save()
    replaced = sum(
        stored.get(rating.rater, {}).get((rating.hash, rating.pair), rating.value) != rating.value
        for rating in new
    )
    return replaced, {rater: name for rater, name in names.items() if name != rater}


def export_ratings(library: Library, ratings: Ratings) -> str:
    """Writes everyone's ratings as long-form CSV. Personal ones stay private."""
    common = ratings.common()
    own = {pair.name: pair.in_full for pair in ratings.pairs.own()}
    ids = library.ids({rating.hash for rating in common})
    paths = {digest: printable(library.path(id) or "") for digest, id in ids.items()}
    return format_rows(
        ("rater", "hash", "file", "pair", "value"),
        (
            (
                rating.rater,
                rating.hash,
                paths.get(rating.hash, ""),
                own.get(rating.pair, rating.pair),
                int(rating.value) if rating.value.is_integer() else rating.value,
            )
            for rating in common
        ),
    )


def _rows(path: Path) -> list[Row]:
    for name in PICTURE:
        try:
            return read_rows(path, (name,))
        except Problem as error:
            if error.code != "no_column":
                raise
    raise Problem("no_column", path=path, line=1, columns=Notice("picture_columns"))


def _cells(path: Path, rows: list[Row], only: Sequence[str]) -> tuple[list[_Cell], list[str]]:
    """Finds the cells that hold a rating, and the columns of a wide file that hold none."""
    header = list(dict.fromkeys(name for row in rows for name in row.cells))
    pair, value = (next((name for name in names if name in header), "") for names in (PAIR, VALUE))
    wanted = [tidy(name).casefold().strip() for name in only]
    if rows and bool(pair) != bool(value):
        raise rows[0].error(pair or value, Notice("long_form"))
    ignored: list[str] = []
    if pair:
        cells = [_Cell(row, value, row[pair].casefold(), pair) for row in rows]
    else:
        others = [name for name in header if name not in _NOT_PAIRS]
        columns = wanted or [name for name in others if any(_numbers(rows, name))]
        ignored = [name for name in others if name not in columns]
        cells = [_Cell(row, name, name, name) for row in rows for name in columns]
    cells = [cell for cell in cells if cell.row[cell.column].casefold() not in _NO_ANSWER]
    for name in wanted:
        if not any(cell.pair == name for cell in cells):
            raise Problem("no_ratings_for", path=path, name=name)
    if not cells:
        raise Problem("no_ratings", path=path)
    return [cell for cell in cells if not wanted or cell.pair in wanted], ignored


def _numbers(rows: list[Row], column: str) -> Iterator[bool]:
    return (bool(_NUMERIC.fullmatch(tidy(row[column]))) for row in rows)


def _filled(row: Row, columns: Sequence[str]) -> str:
    """The first of these columns with something in it, or else the first that the file has."""
    present = [name for name in columns if name in row.cells] or [columns[0]]
    return next((name for name in present if row[name]), present[0])


def _digest(row: Row, candidates: set[str]) -> str:
    column = _filled(row, PICTURE)
    name = row[column][-80:]
    if not row[column]:
        raise row.error(column, Notice("cell_no_picture"))
    if not candidates:
        raise row.error(column, Notice("unknown_picture", name=name))
    if len(candidates) > 1:
        raise row.error(column, Notice("ambiguous_picture", count=len(candidates), name=name))
    return next(iter(candidates))


def _pair(cell: _Cell, pairs: Pairs, reader: Reader) -> tuple[Pair, bool]:
    """The known or newly added pair, and whether the file has it the other way round."""
    try:
        written = pairs.read(cell.pair.replace("_", " "))
        pair = pairs.find(written) or pairs.add(written, reader)
    except Problem as error:
        raise cell.row.error(cell.pair_column, error) from None
    return pair, not pair.covers(written)
