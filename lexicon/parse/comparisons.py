"""Requests that set one word against another: "more X than Y", "swap X for Y"."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.parse.grammar import LESSER, MODIFIERS, SWAPS, Role
from lexicon.parse.syntax import CONTENT
from lexicon.parse.tokens import Token

_SWAP_VERBS = frozenset({"swap", "replace", "change", "switch"})
_SWAP_LINKS = frozenset({"for", "with", "to", "by", "into"})
_SKIPPED = (Role.LINK, Role.FILLER, *MODIFIERS)


def mark_comparisons(tokens: Sequence[Token]) -> list[Token]:
    """Reads "than" as "less" between two words of a kind: "more wistful than sad".

    In "warmer than a sunset" the second word is only a yardstick.
    """
    read = list(tokens)
    for at, token in enumerate(tokens):
        if token.word == "than" and at and _is_comparative(tokens, at - 1):
            after = next((t for t in tokens[at + 1 :] if t.role not in _SKIPPED), token)
            things = (t.role is Role.SUBJECT for t in (tokens[at - 1], after))
            if after.role in CONTENT and len(set(things)) == 1:
                read[at] = replace(token, role=Role.DEGREE, marker=LESSER)
    return read


def mark_swaps(tokens: Sequence[Token]) -> list[Token]:
    """Reads "swap X for Y" as "X 换成 Y", which the parser knows."""
    read = list(tokens)
    if len(tokens) > 3 and tokens[0].word in _SWAP_VERBS:
        link = next((at for at, token in enumerate(tokens) if token.word in _SWAP_LINKS), 0)
        if link:
            read[link] = Token(Role.CHANGE, tokens[link].text, "换成", marker=SWAPS)
            del read[0]
    return read


def _is_comparative(tokens: Sequence[Token], at: int) -> bool:
    if tokens[at].role not in CONTENT:
        return False
    markers = (token.marker for token in tokens[max(at - 1, 0) : at + 1])
    return any(marker and marker.compares and marker.amount > 1 for marker in markers)
