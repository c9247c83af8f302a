"""Puts filters, and what came of them, into words."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from bot.texts import say
from core.index.selection import Shortfall
from core.search import SearchResult
from lexicon.parse.filter_types import (
    PRINT_SIDES,
    Annual,
    Facet,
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

MAX_LENGTH = 120
"""Of a list of filters, so that a page's caption stays within Telegram's limit."""
_VIDEO = {"video", "videos", "clips", "视频", "录像"}
_FACTS = {
    Facet.DATES: "date",
    Facet.TIME_OF_YEAR: "date",
    Facet.PLACE: "place",
    Facet.FOLDER: "name",
    Facet.SHAPE: "size",
    Facet.SIZE: "size",
    Facet.KIND: "kind",
}


def describe_filters(filters: Sequence[Filter], language: Language) -> str:
    words = " · ".join(describe_filter(each, language) for each in filters)
    return words if len(words) <= MAX_LENGTH else words[: MAX_LENGTH - 1] + "…"


def about_filters(found: SearchResult, language: Language) -> list[str]:
    """Lines on a search's filters, on why they leave nothing, and on what was set aside."""
    lines = []
    if found.filters:
        lines.append(
            say(language, "filter.reading", filters=describe_filters(found.filters, language))
        )
    if found.filters_refused:
        lines.append(say(language, "filter.not_shared"))
    if found.shortfall:
        lines += _shortfall(found.shortfall, language, found.unread)
    elif found.newest_first and found.pictures:
        lines.append(say(language, "filter.newest_first"))
    if found.unread:
        lines.append(say(language, "filter.unread", count=found.unread))
    if any(term.weight > 0 and term.text.lower() in _VIDEO for term in found.query.terms):
        lines.append(say(language, "filter.no_video"))
    if found.set_aside:
        lines.append(say(language, "filter.set_aside", count=found.set_aside))
    return lines


def _shortfall(shortfall: Shortfall, language: Language, unread: int) -> list[str]:
    first, key = (
        shortfall.filters[0],
        "filter.nothing" if shortfall.alone else "filter.nothing_left",
    )
    lines = [say(language, key, filters=describe_filters(shortfall.filters, language))]
    if (count := shortfall.lacking - unread) > 0:
        fact = first.field if isinstance(first, HasText) else _FACTS[first.facet]
        lines.append(say(language, f"filter.lacking_{fact}", count=count))
    return lines


def describe_day(day: date, language: Language, unit: str = "day") -> str:
    month = _month(day.month, language)
    return say(language, f"filter.{unit}", year=day.year, month=month, day=day.day)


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

    words = partial(describe_day, language=language, unit=unit)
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
