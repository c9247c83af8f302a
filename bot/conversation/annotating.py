"""/annotate: editors give a word its seven values from the chat."""

import re
from hashlib import sha256

from bot.conversation.messages import Post, Reply
from bot.conversation.turn import Turn
from bot.texts import wording
from core.learning.emotion.adjectives import is_word, spelt
from lexicon.entries import Entry
from lexicon.mood import DIMENSIONS, LIMIT

_FIRST_NUMBER = re.compile(r"(?:(?<![a-z0-9])|(?=[-+]))[-+]?\d+(?![^\W_])")
_MAX_DETAIL = 300


def annotate(turn: Turn, text: str) -> Reply:
    """The text is nothing, a word, or a word and its seven numbers."""
    _require_editor(turn)
    text = spelt(text).replace("−", "-").replace("–", "-")
    found = _FIRST_NUMBER.search(text)
    split = found.start() if found else len(text)
    word, numbers = text[:split].strip(" :,"), re.findall(r"[^\s,;、]+", text[split:])
    if not text:
        return Reply.of(_offer_next(turn))
    if not is_word(word):
        raise turn.refusal("annotate.usage")
    if not numbers:
        return Reply.of(_offer(turn, word))
    if len(numbers) != len(DIMENSIONS) or not all(re.fullmatch("[-+]?[0-2]", n) for n in numbers):
        raise turn.refusal("annotate.usage")
    return Reply.of(Post(save(turn, word, list(map(int, numbers)))), _offer_next(turn))


def skip(turn: Turn, key: str) -> Reply:
    """A word may be too long for a button, so the button holds its fingerprint."""
    _require_editor(turn)
    word = next_word(turn)
    if word and _key(word) == key:
        turn.app.annotations.skip(turn.person, word)
    return Reply.of(_offer_next(turn, replaces=True))


def show_agreement(turn: Turn) -> Reply:
    _require_editor(turn)
    count, dimensions = turn.app.annotations.agreement()
    lines = [turn.say("annotate.shared" if count else "annotate.none_shared", count=count)]
    for name, found in dimensions.items():
        alpha = "–" if found.alpha is None else f"{found.alpha:.2f}"
        figures = turn.say(
            "annotate.figures",
            same=f"{found.same:.0%}",
            near=f"{found.within_one:.0%}",
            alpha=alpha,
        )
        lines.append(f"{turn.say(f'words.{name}')}: {figures}")
    return Reply.of(Post("\n".join(lines)))


def next_word(turn: Turn) -> str | None:
    return turn.app.annotations.next_word(turn.person, turn.app.words.lexicon)


def save(turn: Turn, word: str, mood: list[int]) -> str:
    """Says what the word's values now are, which other people's answers also decide."""
    word = turn.app.annotations.annotate(turn.person, word, mood, owner=turn.rights.owner)
    lexicon = turn.app.words.lexicon
    values = " ".join(map(str, lexicon.entries[lexicon.row(word)].mood))
    return turn.say("annotate.saved", word=word, values=values)


def details(turn: Turn, word: str) -> list[str]:
    """What to show beside a word. Its present values are left out, so as not to lead."""
    entry = _entry(turn, word)
    if entry is None:
        searches = turn.app.annotations.missing(turn.person, turn.app.words.lexicon).get(word)
        return [turn.say("annotate.wanted" if searches else "annotate.new", count=searches)]
    others = [name for name in (entry.word, *entry.english) if name != word]
    lines = (", ".join(others), entry.explanation, entry.sentence)
    shown = [wording.shortened(line, _MAX_DETAIL) for line in lines if line]
    return shown or [turn.say("annotate.own_word")]


def _entry(turn: Turn, word: str) -> Entry | None:
    lexicon = turn.app.words.lexicon
    senses = lexicon.senses(word)
    return lexicon.entries[lexicon.row(senses[0].word)] if senses else None


def _offer_next(turn: Turn, *, replaces: bool = False) -> Post:
    word = next_word(turn)
    if word is None:
        return Post(turn.say("annotate.all_done"), replaces=replaces)
    return _offer(turn, word, replaces=replaces)


def _offer(turn: Turn, word: str, *, replaces: bool = False) -> Post:
    axes = (
        f"{number}. {name}: -{LIMIT} {low} … {LIMIT} {high}"
        for number, (name, low, high) in enumerate(wording.axes(turn.language), 1)
    )
    command = " ".join(["/annotate", word, *"0" * len(DIMENSIONS)])
    lines = [word, *details(turn, word), "", *axes, "", turn.say("annotate.how"), command]
    buttons = (
        turn.button(turn.say("rate.skip"), "wordskip", _key(word)),
        turn.button(turn.say("annotate.agreement"), "agreement"),
    )
    return Post("\n".join(lines), buttons=(buttons,), replaces=replaces)


def _key(word: str) -> str:
    return sha256(word.encode()).hexdigest()[:16]


def _require_editor(turn: Turn) -> None:
    if not turn.rights.editor:
        raise turn.refusal("annotate.editors_only")
    if turn.in_group:
        raise turn.refusal("chat.in_private")
