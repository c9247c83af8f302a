"""Finds the dates that a normalised text names, in English and Chinese."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum
from functools import cache

from lexicon.parse.calendar import FIRST_YEAR, SEASONS, Days, days_between, days_of, months
from lexicon.parse.deferred import DeferredPattern
from lexicon.parse.filter_types import Annual, Period
from lexicon.parse.numbers import HAN_DIGITS, LOOSE_COUNTS, UNITS, read_number

START, END = r"(?:(?<![a-z0-9_#$'])|(?![a-z0-9]))", r"(?:(?![a-z0-9_])|(?<![a-z0-9]))"
"""Word boundaries that also hold between Chinese and Latin text."""
_DIGITAL_AGE = 1990
"""An earlier year, as in "1969 festival poster", more often names a look."""

_MONTHS = (  # noqa: SIM905
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:tember|t)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
).split()
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NAMED_PARTS = {
    "lunar_new_years_eve": "(?:chinese|lunar) new year'?s eve|除夕夜?|大年三十|年三十",
    "spring_festival": "(?:chinese|lunar) new year|spring festival|cny|春节|过年",
    "new_years_eve": "new year'?s eve|nye|跨年夜?",
    "new_year": "new year(?:'?s)?(?: day)?|元旦|新年",
    "valentines": "valentine'?s(?: day)?|情人节",
    "easter": "easter|复活节",
    "may_day": "may day|五一|劳动节",
    "mothers_day": "mother'?s day|母亲节",
    "fathers_day": "father'?s day|父亲节",
    "childrens_day": "六一儿童节|六一|儿童节",
    "summer_holiday": "暑假",
    "winter_holiday": "寒假",
    "national_day": "national day|国庆节?|十一(?!月)",
    "halloween": "halloween|万圣节",
    "thanksgiving": "thanksgiving|感恩节",
    "christmas_eve": "(?:christmas|xmas) eve|平安夜",
    "christmas": "(?:christmas|xmas)(?: day)?|圣诞节?",
    "lantern": "lantern festival|元宵节?",
    "qingming": "qingming(?: festival)?|清明节?",
    "dragon_boat": "dragon boat festival|端午节?",
    "qixi": "qixi|七夕节?",
    "mid_autumn": "mid[- ]autumn(?: festival)?|中秋节?",
    "spring": "spring|春[天季]|(?<=年)春",
    "summer": "summer|夏[天季]|(?<=年)夏",
    "autumn": "autumn|fall|秋[天季]|(?<=年)秋",
    "winter": "winter|冬[天季]|(?<=年)冬",
}
_COUNTS = [*LOOSE_COUNTS, *UNITS[:12]]
_YEARS_BACK = {
    "the year before last": 2, "last year": 1, "this year": 0,
    "大前年": 3, "前年": 2, "去年": 1, "今年": 0,
}  # fmt: skip
_DAYS_BACK = {
    "the day before yesterday": 2, "yesterday": 1, "last night": 1, "today": 0, "this morning": 0,
    "前天": 2, "昨天": 1, "昨晚": 1, "今天": 0,
}  # fmt: skip
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}

_HAN_NUMBER = "[一二两三四五六七八九十]{1,3}"
_COUNT = rf"(?:\d{{1,3}}|{_HAN_NUMBER}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?!\d)"
_PART = (
    rf"(?:(?:the )?{_DAY} (?:of )?{_MONTH}|{_MONTH}\.? (?:the )?{_DAY}"
    rf"|(?:\d\d?|{_HAN_NUMBER}) ?月(?:份| ?(?:\d\d?|{_HAN_NUMBER}) ?[日号])?"
    rf"|(?:{'|'.join(_NAMED_PARTS.values())})(?: holidays?| vacation| break|假期|期间)?|{_MONTH})"
)
_YEAR = (
    rf"(?:(?:18|19|20)\d\d(?: ?年(?!代))?|[012]\d ?年(?![代前后来间内了])|'\d\d"
    rf"|[一二][〇零九][〇零一二三四五六七八九]{{2}}年|{'|'.join(_YEARS_BACK)}"
    rf"|{_COUNT} ?(?:years? ago|年前))"
)
_UNIT = "day|week|month|year|天|周|星期|礼拜|月|年"
_TO = re.compile(
    r" ?(?:[-–—~到至]|to |until |till |through |thru |(?P<and>and |or |和|或者?|、|&)) ?"
)
_EDGE_BEFORE = re.compile(
    rf"{START}(?:(before|prior to|earlier than|older than|pre)|(after|later than|newer than|post)"
    r"|(since)|(until|up to))[ -](?:the )?$|(自从)$"
)
_EDGE_AFTER = re.compile(
    r" ?(?:([之以]前|(?<=年)前)|([之以]后|(?<=年)后)"
    r"|(以来|至今|到现在|(?:onwards?|(?:or|and) (?:later|newer|after)|(?:to|until) (?:now"
    r"|today))\b)"
    r"|((?:or|and) (?:earlier|older|before)\b))"
)


class Certainty(IntEnum):
    """How likely such words are to say when a picture was taken."""

    THEME = 0
    """"Summer", "Christmas", "the 1950s"."""
    PASSING = 1
    """"Today", "July", "1969": as likely to be said in passing."""
    DATE = 2
    """"2019", "last summer"."""


@dataclass(frozen=True)
class DateMention:
    """A span of text that names a date."""

    start: int
    end: int
    when: Period | Annual
    certainty: Certainty


@dataclass(frozen=True)
class _Point:
    days: Days | None = None
    part: str = ""
    """Alone if it has no year."""
    certainty: Certainty = Certainty.DATE


def find_dates(text: str, today: date) -> Iterator[DateMention]:
    """Yields dates, ranges and open ranges from left to right. Future ones are passed over."""
    reader = _Reader(today)
    points = list(reader.points(text))
    while points:
        start, end, point = points.pop(0)
        when = reader.single(point)
        certainty = point.certainty
        link = _TO.fullmatch(text, end, points[0][0]) if points else None
        if link and (not link["and"] or text[:start].endswith("between ")):
            _, end, last = points.pop(0)
            when, certainty = reader.range(point, last), max(certainty, last.certainty)
        elif link and point.part and not point.days and (later := points[0][2].days):
            when = reader.single(_Point(days_of(point.part, later[0].year)))  # June and July 2019.
            certainty = Certainty.DATE
        elif edge := _EDGE_AFTER.match(text, end) or _EDGE_BEFORE.search(text, 0, start):
            start, end = min(start, edge.start()), max(end, edge.end())
            when = reader.open_range(point, edge.lastindex or 0)
        if when and not (isinstance(when, Period) and when.first and when.first > today):
            yield DateMention(start, end, when, certainty)


class _Reader:
    """Turns the words of a date into days, counting from today."""

    def __init__(self, today: date) -> None:
        self.today = today

    def points(self, text: str) -> Iterator[tuple[int, int, _Point]]:
        """Yields the longest reading at each place."""
        found = [(match, read) for pattern, read in _rules() for match in pattern.finditer(text)]
        end = 0
        for match, read in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
            if match.start() >= end:
                end = match.end()
                try:
                    point = read(self, match)
                except (ValueError, OverflowError):  # No such day, as 30 February.
                    continue
                if point.days[0].year >= FIRST_YEAR if point.days else point.part:
                    yield match.start(), end, point

    def single(self, point: _Point) -> Period | Annual | None:
        if point.days:
            return Period(*point.days)
        return Annual(point.part, point.part) if point.part else None

    def range(self, first: _Point, last: _Point) -> Period | Annual | None:
        if first.days and last.days:
            return Period(min(first.days[0], last.days[0]), max(first.days[1], last.days[1]))
        if first.days:
            days = days_between(first.part or "01", last.part, first.days[0].year)
            return Period(first.days[0], days[1]) if days else None
        if last.days:
            days = self._latest(first.part, last.days[1], begun=True)
            return Period(days[0], last.days[1]) if days else None
        return Annual(first.part, last.part)

    def open_range(self, point: _Point, edge: int) -> Period | None:
        """The edges are the groups of `_EDGE_BEFORE`: before, after, since, until, since."""
        days = point.days or self._latest(point.part, self.today, begun=True)
        if not days or (edge != 2 and days[0] > self.today):
            return None
        (first, last), day = days, timedelta(1)
        ends = {1: (None, first - day), 2: (last + day, None), 4: (None, last)}
        return Period(*ends.get(edge, (first, None)))

    def _latest(self, part: str, day: date, begun: bool = False, back: int = 0) -> Days | None:
        """Finds the part's last occurrence that was over, or had begun, by a day."""
        years = range(day.year, day.year - back - 9, -1)
        spans = filter(None, (days_of(part, year) for year in years))
        past = (days for days in spans if (days[0] <= day if begun else days[1] < day))
        return next((days for count, days in enumerate(past) if count == back), None)

    def _year(self, words: str) -> int:
        if words in _YEARS_BACK:
            return self.today.year - _YEARS_BACK[words]
        if ago := re.match(r"(.+?) ?(?:years? ago|年前)", words):
            return self.today.year - read_number(ago[1])
        year = int(words.translate(HAN_DIGITS).strip("' 年"))
        return year if year > 99 else self.today.year - (self.today.year - year) % 100

    def year(self, match: re.Match[str]) -> _Point:
        year = self._year(match[0])
        plain = year >= _DIGITAL_AGE and not re.search(r"今年|this|ago|年前|^\d\d ?年|'", match[0])
        return _Point(months(year, 1, 12), "", Certainty.DATE if plain else Certainty.PASSING)

    def years(self, match: re.Match[str]) -> _Point:
        first = int(match[1])
        if (last := first // 100 * 100 + int(match[2])) <= first:
            raise ValueError
        return _Point(months(first, 1, 12 * (last - first + 1)))

    def decade(self, match: re.Match[str]) -> _Point:
        first = self._year(match[1]) if match[1].isdecimal() else 1900 + read_number(match[1])
        return _Point(months(first, 1, 120), "", Certainty.THEME)

    def part_of_year(self, match: re.Match[str]) -> _Point:
        words, part = match["year"], _part(match["part"])
        year = self._year(words)
        days = days_of(part, year)
        if part == "winter" and days and words in _YEARS_BACK:
            # Until spring, this year's winter is the one that began last year.
            early = self.today.month < SEASONS["spring"]
            if early or (days[0] > self.today and self.today.month < SEASONS["autumn"]):
                days = days_of(part, year - 1)
        return _Point(days, part if days else "")

    def stretch_of_year(self, match: re.Match[str]) -> _Point:
        first, count = next(span for words, span in _STRETCHES if re.fullmatch(words, match["of"]))
        return _Point(months(self._year(match["year"]), first, count))

    def part(self, match: re.Match[str]) -> _Point:
        part = _part(match[0])
        return _Point(None, part, Certainty.PASSING if part[0].isdigit() else Certainty.THEME)

    def last_part(self, match: re.Match[str]) -> _Point:
        part = _part(match["part"])
        if match["which"] in ("this ", "这个"):
            return _Point(self._latest(part, self.today, begun=True), part, Certainty.PASSING)
        return _Point(self._latest(part, self.today), part)

    def part_before_last(self, match: re.Match[str]) -> _Point:
        return _Point(self._latest(_part(match["part"]), self.today, back=1))

    def seasons_ago(self, match: re.Match[str]) -> _Point:
        return _Point(self._latest(_part(match[2]), self.today, back=read_number(match[1]) - 1))

    def numeric(self, match: re.Match[str]) -> _Point:
        part = "-".join(f"{int(number):02}" for number in match.group(2, 3) if number)
        return _Point(days := days_of(part, int(match[1])), part if days else "")

    def numeric_year_last(self, match: re.Match[str]) -> _Point:
        """Reads 14/7/2019 and 7/14/2019, but not 3/4/2019, which could be either."""
        month, day = sorted((int(match[1]), int(match[2])))
        known = day > 12 or day == month
        return _Point(days_of(f"{month:02}-{day:02}", int(match[3])) if known else None)

    def day(self, match: re.Match[str]) -> _Point:
        day = self.today - timedelta(_DAYS_BACK[match[0]])
        return _Point((day, day), "", Certainty.PASSING)

    def weekday(self, match: re.Match[str]) -> _Point:
        if match[1] in _WEEKDAYS:
            back = (self.today.weekday() - _WEEKDAYS.index(match[1]) - 1) % 7 + 1
        else:
            back = self.today.weekday() + 7 - min("一二三四五六日天".index(match[1]), 6)
        day = self.today - timedelta(back)
        return _Point((day, day))

    def weekend(self, match: re.Match[str]) -> _Point:
        under_way = match[1] not in ("last ", "上") and self.today.weekday() >= 5
        sunday = self.today + timedelta(7 * under_way - self.today.weekday() - 1)
        certainty = Certainty.DATE if match[1] in ("last ", "上") else Certainty.PASSING
        return _Point((sunday - timedelta(1), sunday), "", certainty)

    def last_unit(self, match: re.Match[str]) -> _Point:
        back = {"last ": 1, "上": 1, "上上": 2}.get(match[1], 0)
        plain = back and match[0] != "上月"  # Also the moon above something.
        return _Point(
            self._unit(match[2], back), "", Certainty.DATE if plain else Certainty.PASSING
        )

    def units_ago(self, match: re.Match[str]) -> _Point:
        return _Point(self._unit(match[2], read_number(match[1])), "", Certainty.PASSING)

    def past_units(self, match: re.Match[str]) -> _Point:
        count, unit = match[1] or "1", _UNITS.get(match[2], match[2])
        days = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}[unit]
        back = timedelta(round(days * (0.5 if count == "半" else read_number(count))))
        return _Point((self.today - back, self.today))

    def _unit(self, unit: str, back: int) -> Days:
        unit = _UNITS.get(unit, unit)
        if unit == "month":
            return months(self.today.year, self.today.month - back, 1)
        if unit == "day":
            return self.today - timedelta(back), self.today - timedelta(back)
        monday = self.today - timedelta(self.today.weekday() + 7 * back)
        return monday, monday + timedelta(6)

    def this_day(self, match: re.Match[str]) -> _Point:
        part = f"{self.today:%m-%d}"
        if year := match.groupdict().get("year"):
            return _Point(days_of(part, self._year(year)))
        return _Point(None, part)

    def this_time(self, match: re.Match[str]) -> _Point:
        middle = self.this_day(match).days or months(self._year(match["year"]), 2, 1)
        return _Point((middle[0] - timedelta(14), middle[1] + timedelta(14)))


_STRETCHES = (
    ("early|(?:start|beginning) of|年?初", (1, 4)),
    ("mid|middle of|年中", (5, 4)),
    ("late|end of|年?[底末]", (9, 4)),
    ("first half of|上半年", (1, 6)),
    ("second half of|下半年", (7, 6)),
)


@cache
def _rules() -> list[tuple[DeferredPattern, Callable[[_Reader, re.Match[str]], _Point]]]:
    year, part = f"(?P<year>{_YEAR})", f"(?P<part>{_PART})"
    stretch = f"(?P<of>{'|'.join(words for words, _ in _STRETCHES)})"
    rules = {
        rf"(?:the )?{part}(?:,| of| in)? {year}": _Reader.part_of_year,
        rf"{year}(?:'s)? ?的?{part}": _Reader.part_of_year,
        rf"(?:the )?{stretch}[ -]{year}": _Reader.stretch_of_year,
        rf"{year}的?{stretch}": _Reader.stretch_of_year,
        rf"(?<!the )(?<!our )(?<!my )(?P<which>last |this past |this |[上这]个){part}": (
            _Reader.last_part
        ),
        rf"the {part} before last": _Reader.part_before_last,
        rf"({_COUNT}) (spring|summer|autumn|winter|christmas)e?s ago": _Reader.seasons_ago,
        r"((?:19|20)\d\d)[-/.](0?[1-9]|1[0-2])(?:[-/.](\d\d?))?": _Reader.numeric,
        r"(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)": _Reader.numeric_year_last,
        r"((?:19|20)\d\d)[-–](\d\d)": _Reader.years,
        r"(?:the |上个?世纪)?'?((?:19|20)?\d0|[二三四五六七八九]十)(?:'?s|年代)": _Reader.decade,
        rf"(?:on )?this day(?:,| in)? {year}": _Reader.this_day,
        rf"{year}(?: today|的?今[天日])": _Reader.this_day,
        r"on this (?:day|date)(?: in (?:history|(?:past|previous|other) years))?"
        r"|(?:this day|today) in (?:past|previous|other) years"
        r"|(?:那年|往年|当年|历年|历史上)的?今[天日]": _Reader.this_day,
        rf"this time {year}": _Reader.this_time,
        rf"{year}的?这个?时候": _Reader.this_time,
        rf"(?:the (?:last|past)|(?:last|past)(?= {_COUNT} )|past) (?:({_COUNT}) )?({_UNIT})s?"
        r"(?! of)": _Reader.past_units,
        rf"(?:最近|过去|近|这(?!一天))的?({_COUNT}|半) ?个?({_UNIT})[内来]?": _Reader.past_units,
        rf"({_COUNT}) ?个?(day|week|month|天|周|星期|月)(?:s? ago|前)": _Reader.units_ago,
        r"(last |this |上上|上|这|本)个?(week|month|周|星期|礼拜|月)": _Reader.last_unit,
        r"(last |this |上|这)个?(?:weekend|周末)": _Reader.weekend,
        rf"last ({'|'.join(_WEEKDAYS)})": _Reader.weekday,
        r"上个?(?:周|星期|礼拜)([一二三四五六日天])": _Reader.weekday,
        "|".join(_DAYS_BACK): _Reader.day,
        rf"(?<!\d[.:,]){_YEAR}(?![.:,]\d| ?(?:[x×*%元块张个]|px|pixels"
        rf"|像素)(?![a-z]))": _Reader.year,
        _PART: _Reader.part,
    }
    return [(DeferredPattern(f"{START}(?:{rule}){END}"), read) for rule, read in rules.items()]


def _part(words: str) -> str:
    for name, pattern in _NAMED_PARTS.items():
        if re.match(f"(?:{pattern})(?![a-z])", words):
            return name
    if short := dict(zip("春夏秋冬", SEASONS, strict=True)).get(words[0]):
        return short
    numbers = [read_number(number) for number in re.findall(rf"\d+|{_HAN_NUMBER}", words)]
    named = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b{month}\b", words)]
    part = "-".join(f"{number:02}" for number in named + numbers)
    if len(part) > 5 or not days_of(part, 2000):  # A leap year.
        raise ValueError(words)
    return part
