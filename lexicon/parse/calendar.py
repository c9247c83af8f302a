"""The days that a month, a season or a festival covers in a given year.

Such a part of the year is a string: "07", "07-14", or a key of SEASONS or FESTIVALS.
"""

from calendar import SUNDAY, THURSDAY, monthrange
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from typing import TypeAlias

from dateutil.easter import easter

Days: TypeAlias = tuple[date, date]
"""The first and the last day."""

FIRST_YEAR, LAST_YEAR = 1826, 2199
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}
"""Each one's first month, north of the equator. A winter belongs to the year that it starts in."""


def _lunar(month: int, day: int) -> Callable[[int], date]:
    def find(year: int) -> date:
        from lunar_python import Lunar

        return date.fromisoformat(Lunar.fromYmd(year, month, day).getSolar().toYmd())

    return find


def _qingming(year: int) -> date:
    from lunar_python import Lunar

    return date.fromisoformat(Lunar.fromYmd(year, 3, 1).getJieQiTable()["清明"].toYmd())


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


def _weekday(month: int, weekday: int, nth: int) -> Callable[[int], date]:
    return lambda year: date(year, month, 7 * nth - 6 + (weekday - monthrange(year, month)[0]) % 7)


FESTIVALS: dict[str, tuple[Callable[[int], date], int, int]] = {
    # The day, and how many days before and after it belong to the holiday.
    "new_year": (_fixed(1, 1), 1, 0),
    "new_years_eve": (_fixed(12, 31), 0, 1),
    "valentines": (_fixed(2, 14), 0, 0),
    "easter": (easter, 2, 1),
    "may_day": (_fixed(5, 1), 0, 4),
    "mothers_day": (_weekday(5, SUNDAY, 2), 0, 0),
    "fathers_day": (_weekday(6, SUNDAY, 3), 0, 0),
    "childrens_day": (_fixed(6, 1), 0, 0),
    "summer_holiday": (_fixed(7, 1), 0, 61),
    "national_day": (_fixed(10, 1), 0, 6),
    "halloween": (_fixed(10, 31), 0, 0),
    "thanksgiving": (_weekday(11, THURSDAY, 4), 0, 3),
    "christmas_eve": (_fixed(12, 24), 0, 0),
    "christmas": (_fixed(12, 25), 1, 1),
    "winter_holiday": (_lunar(1, 1), 20, 14),
    "lunar_new_years_eve": (_lunar(1, 1), 1, -1),
    "spring_festival": (_lunar(1, 1), 1, 14),
    "lantern": (_lunar(1, 15), 0, 0),
    "qingming": (_qingming, 1, 1),
    "dragon_boat": (_lunar(5, 5), 1, 1),
    "qixi": (_lunar(7, 7), 0, 0),
    "mid_autumn": (_lunar(8, 15), 1, 1),
}


@cache
def days_of(part: str, year: int) -> Days | None:
    """Returns None if the year has no such day."""
    if not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    if part in FESTIVALS:
        find, before, after = FESTIVALS[part]
        return find(year) - timedelta(before), find(year) + timedelta(after)
    if part in SEASONS:
        return months(year, SEASONS[part], 3)
    try:
        first = date(year, int(part[:2]), int(part[3:] or 1))
    except ValueError:
        return None
    return (first, first) if part[3:] else months(year, first.month, 1)


def days_between(first: str, last: str, year: int) -> Days | None:
    """From one part in this year to the other, which may fall in the next."""
    start = days_of(first, year)
    ends = (days_of(last, later) for later in (year, year + 1))
    return next(((start[0], end[1]) for end in ends if start and end and end[1] >= start[0]), None)


def months(year: int, month: int, count: int) -> Days:
    """Counts whole months from one, whose number may run over into another year."""
    start = year * 12 + month - 1
    first, after = (date(index // 12, index % 12 + 1, 1) for index in (start, start + count))
    return first, after - timedelta(1)
