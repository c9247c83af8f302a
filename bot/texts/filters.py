"""Puts a filter into words."""

from datetime import date, timedelta
from functools import partial

from bot.texts import say
from lexicon.parse.filter_types import (
    PRINT_SIDES,
    Annual,
    Filter,
    HasText,
    InFolder,
    InPlace,
    MinSize,
    OfKind,
    Period,
    Ratio,
    Recent,
    SameDay,
    Shape,
)
from lexicon.query import Language


def describe_filter(found: Filter, language: Language) -> str:
    """Says what the filter lets through, so "last summer" is given as its months."""
    words = _condition(found, language)
    return say(language, "filter.not", filter=words) if found.negated else words


def _condition(found: Filter, language: Language) -> str:
    match found:
        case Period():
            return _period(found, language)
        case Annual():
            when = _range(_part(found.first, language), _part(found.last, language), language)
            return say(language, "filter.any_year", when=when)
        case Recent() | SameDay():
            return say(language, f"filter.{found.type}")
        case InPlace() | InFolder():
            return say(language, f"filter.{found.type}", name=found.name)
        case HasText():
            return say(language, f"filter.{found.field}", text=found.text)
        case Shape() | OfKind():
            return say(language, f"filter.{found.name}")
        case Ratio():
            return f"{found.across:g}:{found.down:g}"
        case MinSize():
            return _size(found, language)


def _period(period: Period, language: Language) -> str:
    """Gives whole years and whole months without their days."""
    after = period.last and period.last + timedelta(1)
    edges = [day for day in (period.first, after) if day]
    unit = "day"
    if all(day.day == 1 for day in edges):
        unit = "year" if all(day.month == 1 for day in edges) else "month"

    def words(day: date) -> str:
        month = _month(day.month, language)
        return say(language, f"filter.{unit}", year=day.year, month=month, day=day.day)

    if period.first and period.last:
        return _range(words(period.first), words(period.last), language)
    if after:
        return say(language, "filter.before", next=words(after))
    return say(language, "filter.since", first=words(period.first or date.min))


def _range(first: str, last: str, language: Language) -> str:
    return first if first == last else say(language, "filter.range", first=first, last=last)


def _part(part: str, language: Language) -> str:
    if not part[0].isdecimal():
        return say(language, f"filter.{part}")
    month = _month(int(part[:2]), language)
    return (
        say(language, "filter.day_of_year", month=month, day=int(part[3:])) if part[3:] else month
    )


def _month(number: int, language: Language) -> str:
    return say(language, "filter.months").split(",")[number - 1]


def _size(size: MinSize, language: Language) -> str:
    tell = partial(say, language)
    if (size.short, size.long) == PRINT_SIDES:
        return tell("filter.printable")
    if size.pixels:
        return tell("filter.min_pixels", millions=size.pixels / 1e6)
    first, second = size.width or size.long, size.height or size.short
    if first and second:
        return tell("filter.min_size", first=first, second=second)
    side = "width" if size.width else "height" if size.height else "long"
    return tell(f"filter.min_{side}", pixels=first or second)
