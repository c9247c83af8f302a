"""Filters: exact conditions on a picture's date, place, names, shape and kind."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import Field, TypeAdapter

from lexicon.parse.calendar import Days, days_between

RECENT_DAYS = 90
PRINT_SIDES = 1600, 2400
"""A4 at about 200 dots an inch."""
_SQUARE = 1.05
_PANORAMA = 2.0
_RATIO_SLACK = 0.02
"""Takes in 1366 x 768 as 16:9, and keeps 16:10 apart from 3:2 and 5:3."""


class Facet(StrEnum):
    """What a filter is about. A new one replaces the old of its facet."""

    DATES = "dates"
    TIME_OF_YEAR = "time_of_year"
    PLACE = "place"
    FOLDER = "folder"
    TEXT = "text"
    SHAPE = "shape"
    SIZE = "size"
    KIND = "kind"


WHEN = frozenset({Facet.DATES, Facet.TIME_OF_YEAR})
ShapeName: TypeAlias = Literal["vertical", "wide", "square", "panorama"]
KindName: TypeAlias = Literal["photo", "painting", "screenshot"]
TextField: TypeAlias = Literal["name", "caption", "keyword"]


@dataclass(frozen=True, kw_only=True)
class _Filter:
    facet: ClassVar[Facet]
    phrase: str = ""
    """The words that gave it."""
    negated: bool = False
    """The caller turns the test round; `fits` and `spans` do not."""


@dataclass(frozen=True)
class Period(_Filter):
    """Taken on or between two days. Either end may be open."""

    facet = Facet.DATES
    first: date | None
    last: date | None
    type: Literal["period"] = "period"


@dataclass(frozen=True)
class Recent(_Filter):
    """Among the latest pictures, however long ago those were taken."""

    facet = Facet.DATES
    type: Literal["recent"] = "recent"

    def period(self, newest: date) -> Period:
        return Period(newest - timedelta(RECENT_DAYS), None)


@dataclass(frozen=True)
class SameDay(_Filter):
    """Taken on the day of a result. The caller replaces it with that day's Period."""

    facet = Facet.DATES
    number: int | None = None
    """The result's number, if the words give one."""
    type: Literal["same_day"] = "same_day"


@dataclass(frozen=True)
class Annual(_Filter):
    """Taken from one part of any year to another, as `calendar` names them."""

    facet = Facet.TIME_OF_YEAR
    first: str
    last: str
    type: Literal["annual"] = "annual"

    def spans(self, first_year: int, last_year: int) -> list[Days]:
        """Lists its days, with all that reach into these years."""
        years = range(first_year - 1, last_year + 2)
        return [days for year in years if (days := days_between(self.first, self.last, year))]


@dataclass(frozen=True)
class InPlace(_Filter):
    """Taken in a named place."""

    facet = Facet.PLACE
    name: str
    type: Literal["place"] = "place"


@dataclass(frozen=True)
class InFolder(_Filter):
    """Kept in a named folder."""

    facet = Facet.FOLDER
    name: str
    type: Literal["folder"] = "folder"


@dataclass(frozen=True)
class HasText(_Filter):
    """Has these words in its file's name, its caption or its keywords."""

    facet = Facet.TEXT
    field: TextField
    text: str
    type: Literal["text"] = "text"


@dataclass(frozen=True)
class Shape(_Filter):
    """Of a named shape, such as portrait."""

    facet = Facet.SHAPE
    name: ShapeName
    type: Literal["shape"] = "shape"

    def fits(self, width: Any, height: Any) -> Any:
        """Takes numbers or arrays of them, as the other filters' `fits` do. No size never fits."""
        return (width > 0) & {
            "vertical": height > width * _SQUARE,
            "wide": width > height * _SQUARE,
            "square": (height <= width * _SQUARE) & (width <= height * _SQUARE),
            "panorama": width >= height * _PANORAMA,
        }[self.name]


@dataclass(frozen=True)
class Ratio(_Filter):
    """Of an aspect ratio, such as 16:9."""

    facet = Facet.SHAPE
    across: float
    down: float
    type: Literal["ratio"] = "ratio"

    def fits(self, width: Any, height: Any) -> Any:
        exact = height * (self.across / self.down)
        return abs(width - exact) < exact * _RATIO_SLACK


@dataclass(frozen=True)
class MinSize(_Filter):
    """At least this large, in pixels. With no arguments it asks for nothing."""

    facet = Facet.SIZE
    short: int = 0
    long: int = 0
    width: int = 0
    height: int = 0
    pixels: int = 0
    type: Literal["size"] = "size"

    def fits(self, width: Any, height: Any) -> Any:
        sides = (width >= max(self.short, self.width)) & (height >= max(self.short, self.height))
        area = width * 1.0 * height >= math.floor(self.pixels * 0.98)  # Makers round up.
        return sides & ((width >= self.long) | (height >= self.long)) & area


@dataclass(frozen=True)
class OfKind(_Filter):
    """Of one kind, such as a painting."""

    facet = Facet.KIND
    name: KindName
    type: Literal["kind"] = "kind"


Filter: TypeAlias = (
    Period | Recent | SameDay | Annual | InPlace | InFolder | HasText
    | Shape | Ratio | MinSize | OfKind
)  # fmt: skip


def to_json(filters: Iterable[Filter]) -> list[dict[str, Any]]:
    return list(_adapter().dump_python(tuple(filters), mode="json"))


def from_json(data: object) -> tuple[Filter, ...]:
    """Raises ValueError for anything but filters."""
    return _adapter().validate_python(data)


@cache
def _adapter() -> TypeAdapter[tuple[Filter, ...]]:
    return TypeAdapter(tuple[Annotated[Filter, Field(discriminator="type")], ...])
