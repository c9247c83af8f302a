"""/annotate: editors give a word its seven values from the chat."""

import re
from hashlib import sha256

from bot.conversation import actions
from bot.conversation.messages import Post, Reply
from bot.conversation.turn import Caller, Turn
from bot.texts import wording
from core.learning.emotion.adjectives import annotatable, is_word, spelt, translation
from lexicon.mood import DIMENSIONS, LIMIT
from lexicon.vocabulary.entries import Entry

_FIRST_NUMBER = re.compile(r"(?:(?<![a-z0-9])|(?=[-+]))[-+]?\d+(?![^\W_])")
_MAX_DETAIL = 300


def annotate(turn: Turn, text: str) -> Reply:
    """Offers a word to annotate or, given a word and its seven numbers, saves them."""
    text = spelt(text).replace("−", "-").replace("–", "-")
    found = _FIRST_NUMBER.search(text)
    split = found.start() if found else len(text)
    word, numbers = text[:split].strip(" :,"), re.findall(r"[^\s,;、]+", text[split:])
    if not text:
        return Reply.of(_offer_next(turn))
    if not is_word(word):
        raise turn.refusal("annotate.usage")
    if not numbers:
        return Reply.of(_offer(turn, annotatable(word)))
    if len(numbers) != len(DIMENSIONS) or not all(re.fullmatch("[-+]?[0-2]", n) for n in numbers):
        raise turn.refusal("annotate.usage")
    return Reply.of(Post(save(turn, word, list(map(int, numbers)))), _offer_next(turn))


def skip(turn: Turn, action: actions.SkipWord) -> Reply:
    """Passes over the word on offer."""
    word = next_word(turn)
    if word and _key(word) == action.key:
        turn.app.annotations.skip(turn.person, word)
    return Reply.of(_offer_next(turn, replaces=True))


def show_agreement(turn: Turn, _: actions.ShowAgreement) -> Reply:
    """Shows how far the editors agree."""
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


def next_word(caller: Caller) -> str | None:
    return caller.app.annotations.next_word(caller.person, caller.app.words.lexicon)


def save(caller: Caller, word: str, mood: list[int]) -> str:
    """Says what the word's values now are, which other people's answers also decide."""
    word = caller.app.annotations.annotate(caller.person, word, mood, owner=caller.rights.owner)
    lexicon = caller.app.words.lexicon
    values = " ".join(map(str, lexicon.entries[lexicon.row(word)].mood))
    return " ".join([caller.say("annotate.saved", word=word, values=values), *_reach(caller, word)])


def details(caller: Caller, word: str) -> list[str]:
    """What to show beside a word. Its present values are left out, so as not to lead."""
    entry = _entry(caller, word)
    if entry is None:
        searches = caller.app.annotations.missing(caller.person, caller.app.words.lexicon).get(word)
        return [caller.say("annotate.wanted" if searches else "annotate.new", count=searches)]
    others = [name for name in (entry.word, *entry.english) if name != word]
    lines = (", ".join(others), entry.explanation, entry.sentence)
    shown = [wording.shortened(line, _MAX_DETAIL) for line in lines if line]
    return [*(shown or [caller.say("annotate.own_word")]), *_reach(caller, word)]


def _reach(caller: Caller, word: str) -> list[str]:
    """Lines on the other words that an answer for this one changes."""
    lexicon, other = caller.app.words.lexicon, translation(word)
    if other in caller.app.annotations.answers():
        other = None
    changed, entry = {word, other}, _entry(caller, other or word)
    moved = [
        name
        for name in (entry.english if entry else ())
        if name not in changed and any(sense.word in changed for sense in lexicon.senses(name))
    ]
    lines = [caller.say("annotate.also_sets", word=other)] if other else []
    if moved:
        words = wording.shortened(wording.listed(moved, caller.language), _MAX_DETAIL)
        lines.append(caller.say("annotate.also_moves", words=words))
    return lines


def _entry(caller: Caller, word: str) -> Entry | None:
    lexicon = caller.app.words.lexicon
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
        turn.button("rate.skip", actions.SkipWord(_key(word))),
        turn.button("annotate.agreement", actions.ShowAgreement()),
    )
    return Post("\n".join(lines), buttons=(buttons,), replaces=replaces)


def _key(word: str) -> str:
    return sha256(word.encode()).hexdigest()[:16]
