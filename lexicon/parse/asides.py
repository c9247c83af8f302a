"""The words inside a wish or a dislike that are not about the picture."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexicon.parse.grammar import Role
from lexicon.parse.syntax import CONTENT
from lexicon.parse.tokens import Token

_TASTES = frozenset({"loves", "adores", "prefers", "hates", "dislikes", "loathes"})
_AVERSIONS = frozenset({"scared", "afraid", "terrified", "sick", "tired", "bored", "allergic"})
_COLOUR_NOUNS = frozenset({"colour", "colours", "color", "colors", "paint", "颜色", "配色", "色号"})
_PAINTED = """
    wall walls floor floors ceiling ceilings door doors trim carpet furniture button buttons
    墙 墙面 墙壁 地面 地板 天花板 门 家具 按钮"""
_SURFACES = frozenset(_PAINTED.split())
_GAPS = frozenset({"room", "space"})
_LETTERING = frozenset({"title", "headline", "text", "copy", "type", "logo", "caption", "name"})
_SHAPES = frozenset(("be", shape) for shape in ("portrait", "landscape", "square"))
_LIKENING = frozenset({"那种", "那样", "似的", "一样", "般"})
_UPSETTING = re.compile(
    r"(?:scar(?:e|es|ing)|frightens?|(?:alienat|los)(?:e|es|ing)|(?:offend|upset|put)(?:s|t?ing)?) "
    r"(?:off|away|the|our|their|her|his|any|\w+s$)|(?:吓[着到坏跑哭]?|得罪) "
)
MAX_SPEAKER_WORDS = 3
"""As in "the head chef"."""


def asides(tokens: Sequence[Token], *, is_dislike: bool) -> set[int]:
    """Returns their places in a clause."""
    found = {*_speaker(tokens), *_to_be_coloured(tokens), *_room_for_lettering(tokens)}
    found |= {at for at, t in enumerate(tokens) if at and (tokens[at - 1].word, t.word) in _SHAPES}
    return found | ({*_likened(tokens), *_upset(tokens)} if is_dislike else set())


def qualified_colours(tokens: Sequence[Token]) -> list[str]:
    """Returns the colours of which a dislike names only one kind, as written."""
    return [tokens[at + 1].text for at in _likened(tokens) if tokens[at + 1].role is Role.COLOUR]


def _speaker(tokens: Sequence[Token]) -> range:
    """Whose taste it is: "the chef" of "the chef hates purple"."""
    opening = tokens[: MAX_SPEAKER_WORDS + 1]
    verb = next((at for at, token in enumerate(opening) if token.word in _TASTES), 0)
    for at, (token, after) in enumerate(pairwise(tokens)):
        if token.word in _AVERSIONS and after.word in ("of", "to"):
            return range(at + 1)
    return range(0 if any(token.role is Role.STOP for token in tokens[:verb]) else verb)


def _to_be_coloured(tokens: Sequence[Token]) -> list[int]:
    """What the palette is for: "ceiling and door colours"."""
    if not any(token.word in _COLOUR_NOUNS for token in tokens):
        return []
    return [at for at, token in enumerate(tokens) if token.word in _SURFACES]


def _room_for_lettering(tokens: Sequence[Token]) -> range:
    """A part of the layout: "space on the left for a headline"."""
    words = [token.word for token in tokens]
    start = next((at for at, word in enumerate(words) if word in _GAPS), len(words))
    end = next((at for at in range(start, len(words)) if words[at] in _LETTERING), 0)
    return range(start, end + 1) if "for" in words[start:end] else range(0)


def _upset(tokens: Sequence[Token]) -> range:
    """Who must not be put off: "without scaring the regulars", 别吓着孩子."""
    pairs = (f"{first.text} {second.word}".lower() for first, second in pairwise(tokens))
    start = next((at for at, pair in enumerate(pairs) if _UPSETTING.match(pair)), len(tokens))
    return range(start, len(tokens))


def _likened(tokens: Sequence[Token]) -> Iterator[int]:
    """What only says which kind is disliked: "airline" of "no airline blue", 售楼处那种金色."""
    for at, token in enumerate(tokens[:-1]):
        after, *later = tokens[at + 1 : at + 3]
        likens = after.word in _LIKENING and any(t.role in (*CONTENT, Role.UNKNOWN) for t in later)
        if token.role in (Role.SUBJECT, Role.UNKNOWN) and (after.role is Role.COLOUR or likens):
            yield at
