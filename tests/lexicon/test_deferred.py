import random
import re
from re import _parser

import pytest

from lexicon.parse.dates import _rules
from lexicon.parse.deferred import DeferredPattern
from lexicon.parse.filter_phrases import phrases, removals

PATTERNS = [pattern for pattern, _ in (*_rules(), *phrases(), *removals())]


def spelled(parts, chance):
    """A random way through a parsed pattern, which ignores what it looks ahead or back for."""
    text = ""
    for kind, value in parts:
        match str(kind):
            case "LITERAL":
                text += chr(value)
            case "RANGE":
                text += chr(chance.randint(*value))
            case "IN" if str(value[0][0]) != "NEGATE":
                text += spelled([chance.choice(value)], chance)
            case "CATEGORY" if "DIGIT" in str(value):
                text += "1"
            case "IN" | "CATEGORY" | "ANY" | "NOT_LITERAL":
                text += "q"
            case "BRANCH":
                text += spelled(chance.choice(value[1]), chance)
            case "SUBPATTERN":
                text += spelled(value[-1], chance)
            case "MAX_REPEAT" | "MIN_REPEAT":
                count = min(value[0] + chance.randrange(2), value[1])
                text += "".join(spelled(value[2], chance) for _ in range(count))
    return text


@pytest.mark.parametrize("pattern", PATTERNS, ids=range(len(PATTERNS)))
def test_no_match_is_passed_over(pattern):
    parts, compiled = _parser.parse(pattern.source), re.compile(pattern.source)
    chance = random.Random(0)
    texts = {f"{spelled(parts, chance)}{end}" for end in ("", " qq") for _ in range(150)}
    matching = list(filter(compiled.search, texts))
    assert matching
    assert [text for text in matching if not any(pattern.finditer(text))] == []


def test_nothing_is_compiled_for_other_words():
    assert not any(DeferredPattern("(broken").finditer("quiet and 孤独的"))
