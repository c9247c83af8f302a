"""Finds how many pictures or colours a normalised message asks for."""

import re

from bot.conversation.intents.pointing import COLOUR_UNIT, NUMBER, whole
from lexicon.parse.numbers import read_number

_PICTURE_UNIT = whole("pictures?|photos?|pics?|images?|shots?|frames?") + "|[张幅]|宫格"
ANY = re.compile(rf"(?<!第)(?!一[点些下次页共])({NUMBER})")
PICTURES = re.compile(rf"(?<!第)(?!一|one)({NUMBER})[ -]?(?:{_PICTURE_UNIT})")
COLOURS = re.compile(rf"(?<!第)({NUMBER})[ -]?{COLOUR_UNIT}")
FURTHER = re.compile(
    whole("more(?! than)|another|next|other|extra|new") + "|[再另换]|下面|接下来|多[来给看]"
)

# A number counts pictures if it says so, or if no other noun follows it: not so "three rooms".
_NO_NOUN = whole(
    "or|ish|up|o[fn]|onto|in|to|as|for|from|per|each|apiece|and|is|would|will|should|please|pls"
    "|thanks|max|tops|total|altogether|together|best|this|that|so|like|with|if|then|maybe|only"
    "|out|laid|side|across|at|you|we|i|good|strong|thank"
)
_OF_PICTURES = re.compile(
    rf"(?<!第)(?<!act )(?<!part )(?!一|one)({NUMBER}|(?<= x)\d+)"
    rf"(?=[ -]?(?:{_PICTURE_UNIT}|{_NO_NOUN}|个?(?:[^\w ]|$|左右|就|图|吧)))"
)
_GRID = re.compile(r"(?<!\d)([2-7]) ?(?:[x×*]|by) ?([2-7])(?!\d)")
_EACH = re.compile(whole("each|per|apiece|every") + "|[每各]")
_ADDED = re.compile(
    rf"(?<!第)(?!一[点些下共]|一个(?!\W|$))({NUMBER})|(?P<pair>{whole('couple|pair')})"
    rf"|{whole('another|an?(?! (?:few|bit|little|touch|couple|pair|dozen|handful|lot))')}"
    rf"(?! {NUMBER}| couple| few)|(?<=[加来补添放])一?[张个](?![别人性])"
)
_NOT_THE_AMOUNT = re.compile(rf"(?:instead of|rather than|not|别只?给|不要|不是) ?{NUMBER}")
_UP = re.compile(whole("add|more|extra|another") + "|加(?![到至])|多(?!了)")
_DOWN = re.compile(whole("fewer|less|remove|drop|too many") + "|[少减](?![到至])|去掉|太多")
_TO_AMOUNT = re.compile(rf"(?:{whole('to|only|just')}|[到至成]|只要) ?{NUMBER}|enough|就[行够好]")


def first(pattern: re.Pattern[str], text: str) -> int | None:
    """The number that one of this module's patterns finds first."""
    return read_number(found[1]) if (found := pattern.search(text)) else None


def for_page(text: str) -> int | None:
    return first(ANY, _NOT_THE_AMOUNT.sub("", text))


def for_board(text: str) -> tuple[int | None, bool]:
    """The size of a board, and whether that is for each part. A total, if given, comes last."""
    text = text.replace("half a dozen", "6")
    if grid := _GRID.search(text):
        return int(grid[1]) * int(grid[2]), False
    counts = [read_number(number) for number in _OF_PICTURES.findall(text)]
    if not (counts and _EACH.search(text)):
        return first(PICTURES, text) or next(iter(counts), None), False
    return max(counts), len(set(counts)) == 1


def to_add(text: str) -> int | None:
    """How many further pictures; None for "a few"."""
    found = list(_ADDED.finditer(text))
    if stated := next((each[1] for each in found if each[1]), None):
        return read_number(stated)
    return (2 if any(each["pair"] for each in found) else 1) if found else None


def for_palette(text: str) -> int | None:
    """The size of a palette, in a message that has no topic to hold other numbers."""
    sizes = [read_number(number) for number in (*COLOURS.findall(text), *ANY.findall(text))]
    return next((size for size in sizes if size > 1), None)


def palette_change(text: str) -> tuple[int | None, bool]:
    """A palette's new size or, if the second is true, how many colours it gains."""
    amounts = [read_number(number) for number in ANY.findall(text)]
    direction = -1 if _DOWN.search(text) else 1 if _UP.search(text) else 0
    if not direction or (amounts and _TO_AMOUNT.search(text)):
        return amounts[-1] if amounts else None, False
    # "Five is too many" names the size that there is, not the change.
    step = amounts[0] if amounts and not re.search("too many|太多", text) else 1
    return direction * step, True
