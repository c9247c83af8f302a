"""English words that no table lists: real ones, typos and gibberish."""

import re
from collections.abc import Sequence

from lexicon.unknown.inflection import respellings, singulars
from lexicon.vocabulary import dictionaries

MIN_TYPO_LENGTH = 4
TWO_SLIPS_LENGTH = 8
MAX_LENGTH = 24
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "abcdefghijk")
_KEY_RUNS = re.compile(
    "|".join(
        run
        for row in _KEY_ROWS
        for at in range(len(row) - 3)
        if (run := row[at : at + 4]) != "erty"
    )
)


def is_real(word: str) -> bool:
    """Tells whether the English dictionary has the word in some form."""
    forms = (
        form for spelling in respellings(word)[:2] for form in (spelling, *singulars(spelling))
    )
    return (
        len(word) > 2 and not _KEY_RUNS.search(word) and any(map(dictionaries.english_uses, forms))
    )


def corrected(word: str, known: Sequence[str]) -> str | None:
    """The known word that a non-word is a slip of: the nearest, then the commonest."""
    if not MIN_TYPO_LENGTH <= len(word) <= MAX_LENGTH or _KEY_RUNS.search(word):
        return None
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    slips = 2 if len(word) >= TWO_SLIPS_LENGTH else 1
    uses = dictionaries.english_uses
    near = extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ranked = [
        # People double, drop or swap letters more often than they strike a wrong one.
        (distance, name[0] != word[0], set(name) != set(word), -uses(name), name)
        for name, distance, _ in near
        if abs(len(name) - len(word)) <= 1
        and (name[0] == word[0] or (distance == 1 and len(word) > 5))
    ]
    return min(ranked)[-1] if ranked else None


def may_be_a_name(word: str) -> bool:
    """Tells whether a non-word may be a name that the model knows: "kyoto", "1920s"."""
    if re.fullmatch(r"(\d\d)?\d0'?s", word):
        return True
    if not word.isascii():
        return word.isalpha() and 1 < len(word) <= MAX_LENGTH
    return (
        word.isalpha()
        and MIN_TYPO_LENGTH <= len(word) <= MAX_LENGTH
        and len(set(word)) > 2
        and not _KEY_RUNS.search(word)
        and dictionaries.is_pronounceable(word)
    )
