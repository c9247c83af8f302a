"""Reads whole numbers, in digits or in English or Chinese words."""

import re

UNITS = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
).split()
LOOSE_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3, "几": 3}
HAN_DIGITS = str.maketrans("〇零一二两俩双三四五六七八九", "00122223456789")
_VALUES = {
    **{word: value for words in (UNITS, ORDINALS) for value, word in enumerate(words, 1)},
    **{word: 10 * value for value, word in enumerate(TENS, 2)},
    **LOOSE_COUNTS,
    "another": 1,
    "dozen": 12,
}


def read_number(words: str) -> int:
    """Reads 12, "12th", "twelfth", "twenty-one" or 十二, once a pattern has matched it."""
    if words in _VALUES:
        return _VALUES[words]
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    if words.isascii():
        return sum(_VALUES[word] for word in re.split("[ -]", words))
    tens, ten, ones = words.translate(HAN_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)
