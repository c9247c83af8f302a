"""Finds the places that a message points at: "1 and 3", "the last two", 第三张, "all but 4"."""

import re
from dataclasses import dataclass

from lexicon.parse.numbers import ORDINALS, TENS, UNITS, read_number

_UNITS, _TENS, _ORDINALS = map("|".join, (UNITS, TENS, ORDINALS))


def whole(pattern: str) -> str:
    """Matches whole words. Unlike \\b, its edges also fall between Latin letters and Chinese."""
    return rf"(?<![a-z\d])(?:{pattern})(?![a-z\d])"


_DIGITS = r"(?<![a-z\d#])(?<!\d[.:])\d{1,3}(?![a-z\d%]|[.:]\d)"
_SPELLED = whole(rf"(?:{_TENS})(?:[ -](?:{_UNITS}))?|{_UNITS}|dozen")
_HAN = "(?:[二三四五六七八九]?十[一二三四五六七八九]?|[一二两俩三四五六七八九])"
NUMBER = rf"(?:{_DIGITS}|{_SPELLED}|{_HAN})"
ORDINAL = whole(rf"\d{{1,2}}(?:st|nd|rd|th)|{_ORDINALS}")
PICTURE = whole("(?:picture|photo|pic|image|result|shot|one)s?")
_MEASURE = "(?:[张幅个号套组](?:图片?|照片)?)"
COLOUR_UNIT = (
    r"(?:[个种] ?)?(?:(?:more|extra|main|key|brand|dominant|core) )?"
    rf"(?:{whole('colou?rs?|swatch(?:es)?|shades?|tones?|inks|hex(?:es)?')}|[主颜]?色)"
)
_JOIN = r"(?: ?(?:,? ?and|[,、&+和跟与及]|还有|or|n) ?| )"
_TO = r" ?(?:[-–~到至]|to|through) ?"
# A bare number before these is an amount or a date, as in "3 cats", 3月 and "6 colours".
_NOT_COUNTING = rf"(?! ?(?:[年月日点岁种]|个?人|(?:[ap]m|percent|degrees)\b)|[ -]?{COLOUR_UNIT})"
_PLACE = re.compile(
    rf"(?:the )?(?:(?P<head>{whole('first|top')} |[前头])|{whole('last|bottom|final')} |最?后面?)"
    rf"(?P<run>(?!one|一){NUMBER})(?: {PICTURE}|{_MEASURE})?"
    rf"|(?:the )?(?P<back>{ORDINAL})[ -](?:(?:to|from)[ -](?:the )?)?(?:last|end)(?: {PICTURE})?"
    rf"|倒数第?(?P<back_zh>{NUMBER}){_MEASURE}?"
    rf"|(?P<last>(?:the )?{whole('last|final|(?:bottom|lower)[ -]right')}(?: {PICTURE})?"
    rf"|最后(?:那?一?{_MEASURE}|一)|右下角?的?(?:那?{_MEASURE})?)"
    rf"|(?P<first>(?:the )?{whole('(?:top|upper)[ -]left')}(?: {PICTURE})?"
    rf"|左上角?的?(?:那?{_MEASURE})?|头一[张幅])"
    rf"|(?:the )?(?P<ordinal>{ORDINAL})(?: {PICTURE})?"
    rf"|(?:[第弟图] ?|{whole('number|picture|photo|pic|image')} ?|no\. ?)"
    rf"(?P<named>{NUMBER}) ?{_MEASURE}?"
    rf"|#(?P<hashed>\d{{1,2}})(?![a-z\d])"
    rf"|(?P<bare>{_DIGITS}|(?!one)(?<!these )(?<!those ){_SPELLED}|^one$|^{_HAN}$"
    rf"|(?![一两]){_HAN}(?=[张号、和到至])|一(?=[、和跟]{_HAN})|(?<=[和跟]){_HAN}(?=[对互换]))"
    rf"{_NOT_COUNTING}{_MEASURE}?"
)
_RANGE = re.compile(_TO)
_LIST = re.compile(_JOIN)
_ALL = re.compile(
    whole("all|everything|every one|these|those|them") + "|全部|全都|所有|这些|这几张"
)
_EXCEPT = re.compile(
    rf"(?:{whole(rf'(?:all|everything)(?: of them| {PICTURE})? but|except(?: for)?|apart from')}"
    r"|(?<![移删去清剔消解])除了?) ?$"
)
_CLAUSE_END = re.compile(r"[;!?。]+|(?<!\d),|,(?! ?(?:and )?\d)|(?<!\bno)\.+(?![^ ])| [-–—] ")
_NO_PLACE = re.compile(
    r" (?:year|month|week|summer|winter|spring|autumn|fall|night|time|snow|light|rows?\b)"
    r"|(?<!\d)[排行]"
)
_AFTER_DESCRIPTION = (
    r"(?=$|[,.?!]| (?:but|is|isn't|was|doesn't|does|looks|here|there|please|pls|bigger|taken"
    r"|again|from|off|for|(?:to|on) (?:the|my) (?:mood)?board|and (?:swap|replace|change))\b)"
)
_SHOWING = re.compile(
    rf"(?:the|that) {PICTURE} (?:with|of|showing|that has|that shows) (?:(?:the|an?) )?"
    rf"(.+?){_AFTER_DESCRIPTION}"
    r"|\b(?:the|that) (?!(?:same|other|only|best|right|wrong|this)\b)"
    r"((?:(?!the |of |this )[a-z'-]+ ){1,3}?"
    r"(?:with (?:the|an?) [a-z]+ )?)(?:one|picture|photo|pic|image|shot)\b"
)
# Rows hold different numbers of pictures, so only the first and last corners are known.
_POSITION = re.compile(
    whole("(?:top|bottom) (?:left|right|one|row)|left one|middle|cent(?:re|er)")
    + "|中间|[左右][上下边]|刚才?"
)
_CHINESE_LEAD = (
    "打开|看看|放大|下载|收藏|保存|保留|留下|隐藏|屏蔽|喜欢|讨厌|最爱|不要|为什么|为啥|类似|提取|多来点|给我看?"
    "|[把像跟和从用,]"
)
_SHOWING_ZH = re.compile(
    rf"(?:^|{_CHINESE_LEAD})有?((?:(?!{_CHINESE_LEAD}|[我请不那这]).){{1,10}}?)的?那[张幅个](?:图片?|照片)?"
    r"|那[张幅]有?((?:(?![那这是]).){1,8}?)的(?:图片?|照片)?(?=$|[,。?!]|放大|打开)"
)


@dataclass(frozen=True)
class Places:
    """Positions on the screen, counted from 1, or from the end when negative."""

    numbers: tuple[int, ...] = ()
    inverted: bool = False
    """All but the numbers; with no numbers, everything."""

    def __bool__(self) -> bool:
        return bool(self.numbers) or self.inverted

    def among(self, shown: int) -> tuple[int, ...] | None:
        """The positions from 1 to `shown` that are meant; None if one is not on the screen."""
        places = [number if number >= 0 else shown + 1 + number for number in self.numbers]
        if any(not 1 <= place <= shown for place in places):
            return None
        if self.inverted:
            return tuple(place for place in range(1, shown + 1) if place not in places)
        return tuple(dict.fromkeys(places))


@dataclass(frozen=True)
class PlaceMention:
    """A run of places in a text, such as "1, 3 and the last one"."""

    start: int
    end: int
    numbers: tuple[int, ...]


def mentions(text: str) -> list[PlaceMention]:
    """In normalised text."""
    found: list[PlaceMention] = []
    for match in _PLACE.finditer(text):
        if _NO_PLACE.match(text, match.end()):
            continue
        numbers, start = _numbers(match), match.start()
        between = text[found[-1].end : start] if found else None
        if between is not None and (not between or _LIST.fullmatch(between)):
            earlier = found.pop()
            numbers, start = earlier.numbers + numbers, earlier.start
        elif (
            between
            and _RANGE.fullmatch(between)
            and numbers
            and 0 < found[-1].numbers[-1] < numbers[0]
        ):
            earlier = found.pop()
            inside = range(earlier.numbers[-1] + 1, numbers[0])
            numbers, start = (*earlier.numbers, *inside, *numbers), earlier.start
        if numbers:
            found.append(PlaceMention(start, match.end(), numbers))
    return found


def places(text: str) -> Places:
    """The first run of places: a later one is usually something else, as in "put 2 after 6"."""
    if not (found := mentions(text)):
        return Places(inverted=bool(_ALL.search(text)))
    first = found[0]
    return Places(tuple(dict.fromkeys(first.numbers)), bool(_EXCEPT.search(text[: first.start])))


def clause_spans(text: str) -> list[tuple[int, int]]:
    """Where each clause starts and ends. A list of numbers stays in one."""
    edges = [0, *(edge for end in _CLAUSE_END.finditer(text) for edge in end.span()), len(text)]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]


def clauses(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in clause_spans(text)]


def marked(text: str) -> str:
    """With one § for each run of places."""
    for mention in reversed(mentions(text)):
        text = f"{text[: mention.start]}§{text[mention.end :]}"
    return text


def described(text: str) -> tuple[str, tuple[int, int]]:
    """What a picture is said to show ("the one with the tree"), and the span of the phrase."""
    found = _SHOWING.search(text) or _SHOWING_ZH.search(text)
    if found is None or mentions(found[0]) or _POSITION.search(found[0]):
        return "", (0, 0)
    return (found[1] or found[2]).strip(), found.span()


def _numbers(match: re.Match[str]) -> tuple[int, ...]:
    if match["run"]:
        length = read_number(match["run"])
        return tuple(range(1, length + 1) if match["head"] else range(-length, 0))
    if back := match["back"] or match["back_zh"]:
        return (-read_number(back),)
    if match["last"] or match["first"]:
        return (-1,) if match["last"] else (1,)
    return (read_number(match["ordinal"] or match["named"] or match["hashed"] or match["bare"]),)


def masked(text: str) -> str:
    """With § for each place and 0 for each other digit, so that all numbers read alike."""

    def mask(match: re.Match[str]) -> str:
        if _NO_PLACE.match(text, match.end()):
            return match[0]
        # "Show 20" and 来5张 may well be amounts, which is for the classifier to say.
        if (bare := match["bare"]) and (read_number(bare) > 9 or match[0] != bare):
            return match[0].replace(bare, str(read_number(bare)), 1)
        return " § "

    return re.sub(r"\d", "0", _PLACE.sub(mask, text))
