"""The other forms that a word may be listed under."""

import re
from collections.abc import Iterator

_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=[tb])re(?=s?$)", "er"),
        (r"(?<=e)ll(?=ed|ing|er|ous)", "l"),
        (r"ence", "ense"),
        (r"ogue$", "og"),
        (r"^cos(?=[yi])", "coz"),
        (r"grey", "gray"),
        (r"^mould", "mold"),
        (r"^scept", "skept"),
        (r"^jewellery", "jewelry"),
        (r"^aeroplane", "airplane"),
        (r"^wilful", "willful"),
        (r"^fulfil(?!l)", "fulfill"),
    )
]
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_DOUBLES = re.compile("[^aeiou]+[aeiou][^aeiouwxy]")
"""A short stem doubles its last letter, so "dining" is no form of "din"."""
ENDINGS = ("ing", "ed", "ly", "ness", "ish", "s")


def respellings(word: str) -> list[str]:
    """The word, its American spelling, and "sooo" or "happyyy" as a dictionary has them."""
    american = word
    for british, replacement in _BRITISH:
        american = british.sub(replacement, american)
    forms = (word, american, _DRAWN_OUT.sub(r"\1\1", word), _DRAWN_OUT.sub(r"\1", word))
    return list(dict.fromkeys(forms))


def stems(word: str, *endings: str) -> Iterator[str]:
    """What the word may have been before one of the endings was added."""
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 3:
            continue
        if ending == "s":
            yield from singulars(word)
            continue
        if stem.endswith("i"):
            yield f"{stem[:-1]}y"
        if ending[0] in "ei":
            yield f"{stem}e"
        if not (ending in ("ing", "ed") and _DOUBLES.fullmatch(stem)):
            yield stem
        if stem[-1] == stem[-2]:
            yield stem[:-1]
        if ending == "ly":
            yield from (f"{stem}le", stem.removesuffix("al"))


def singulars(word: str) -> Iterator[str]:
    """Yields what a plural or possessive may be a form of."""
    if word.endswith("'s"):
        yield word[:-2]
    elif word.endswith("s") and not word.endswith("ss") and word != "news":
        yield word[:-1]
        if word.endswith("ies"):
            yield f"{word[:-3]}y"
        elif word.endswith(("ses", "xes", "hes", "oes")):
            yield word[:-2]


def undoubled(word: str) -> str | None:
    """Undoes reduplication: 开开心心 and 开心开心 are 开心, and 暖暖 is 暖."""
    if len(word) == 2 and word[0] == word[1]:
        return word[0]
    if len(word) == 4 and word[0] == word[1] and word[2] == word[3]:
        return word[1:3]
    return word[:2] if len(word) == 4 and word[:2] == word[2:] else None
