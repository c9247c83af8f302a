"""What a brief says of the work itself: its name, its parts and how much it asks for."""

import re
from dataclasses import dataclass

from lexicon.parse.job_names import job_name
from lexicon.parse.numbers import UNITS, read_number
from lexicon.parse.parts import Part, split_parts

_NUMBER = (
    rf"(?<![a-z\d#:.])(\d{{1,2}}|(?:twenty|thirty)(?:[ -](?:{'|'.join(UNITS[:9])}))?|dozen"
    rf"|{'|'.join(UNITS)}|(?<![第每这那哪])[一二两三四五六七八九十]{{1,3}}?)"
)
_UP_TO = rf"(?:{_NUMBER} ?(?:[-–~到至或]|to|or)? ?)?{_NUMBER}"
_PICTURES = re.compile(
    rf"{_UP_TO}(?: (?:or so|good|strong|more|reference|mood|hero|key))* ?"
    r"(?:(?:pictures|images|photos|pics|refs|references|shots|tiles|frames)(?![a-z])"
    r"|[张幅](?:左右|就|即可|足够|的?(?:参考|[配竖横方]?图|照片|意向)|(?!\w))|宫格)"
    rf"|\b(?:board|grid) of {_UP_TO}(?= ?(?:$|[,.;]|for\b|please\b))",
    re.IGNORECASE,
)
_COLOURS = re.compile(
    rf"{_UP_TO}(?: (?:spot|main|brand|core))?[ -]?"
    r"(?:(?:colou?rs?|inks?|swatches)(?![a-z])|[个种](?:颜色|[主专]?色)|色(?:印|套印|丝网|配色))",
    re.IGNORECASE,
)
_FOR_EACH = re.compile(r"(?:每|各)\w{0,5} ?$")
_EACH = re.compile(r" (?:each|apiece|per|for each)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Outline:
    """The shape of the work that a brief asks for."""

    title: str
    """Fit for a cover; empty if the brief has no words."""
    parts: tuple[Part, ...]
    """Each with its heading and words. A brief about one thing has none."""
    shared: str
    """The dislikes and style that hold for every part; empty if there are no parts."""
    pictures: int | None
    colours: int | None


def outline(brief: str) -> Outline:
    """Reads a brief's outline from its wording alone."""
    parts, shared = split_parts(brief)
    pictures, colours = (_count(each, brief, len(parts) or 1) for each in (_PICTURES, _COLOURS))
    return Outline(job_name(brief), parts, shared, pictures, colours)


def _count(pattern: re.Pattern[str], brief: str, parts: int) -> int | None:
    """Returns the last number asked for, the greater of a range. "One" is only an article."""
    for found in reversed(list(pattern.finditer(brief))):
        numbers = [read_number(number.lower()) for number in found.groups() if number]
        # 三十 is one number, where 五六 is two.
        if len(numbers) == 2 and "十" in (said := "".join(filter(None, found.groups()))):
            numbers = [read_number(said)] if said in found[0] else numbers
        is_each = _FOR_EACH.search(brief, 0, found.start()) or _EACH.match(brief, found.end())
        if (count := max(numbers) * (parts if is_each else 1)) > 1:
            return count
    return None
