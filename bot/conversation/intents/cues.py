"""What the rules that pull out arguments can tell of a message's kind, whatever its words."""

import re

from bot.conversation.intents import amounts, board_words, wishes
from bot.conversation.intents.pointing import NUMBER, clauses, marked, whole

MAX_CLAUSES = 5
"""A message with more is a brief."""
_PICTURE_NAMED = re.compile(
    rf"第 ?{NUMBER} ?[张幅]|#\d\d?(?![a-z\d])|{whole('picture|pic|image')} \d\d?\b|\d ?号图"
)
_COMPARING = re.compile(whole("more|less|fewer|[a-z]{3,}er") + "|更|再.{1,12}[点些]|一[点些]")


def cues(text: str) -> list[str]:
    """The names of the signs that a normalised message shows."""
    pointed = marked(text)
    said = clauses(pointed)
    signs = {
        "place": "§" in pointed,
        "places": pointed.count("§") > 1,
        "place first": pointed.startswith("§"),
        "picture": _PICTURE_NAMED.search(text),
        "amount": amounts.PICTURES.search(text),
        "colours": amounts.COLOURS.search(text),
        "complaint": any(map(wishes.verdict, said)),
        "comparison": _COMPARING.search(text),
        "part": wishes.without_part(text)[1],
        "successor": "§" in pointed and len(said) > 1 and wishes.in_place(text),
        "board": board_words.MENTIONED.search(text),
        "naming": board_words.NAMING.search(text),
        "noting": board_words.NOTING.search(text),
        "brief": len(said) > MAX_CLAUSES,
    }
    return [name for name, is_shown in signs.items() if is_shown]
