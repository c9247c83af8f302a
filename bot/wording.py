"""Puts readings, reasons and credits into words, for the chat and the command line alike."""

from collections.abc import Iterable, Sequence

from bot.texts import say
from core.credits import Credit
from core.likeness.matcher import Likeness
from core.ranking.page import Page
from core.ranking.signal import Reason
from lexicon.mood import DIMENSIONS, Mood
from lexicon.query import Language, Query, Term, Via
from lexicon.script import language_of

SEPARATOR = " · "
MAX_TERM_LENGTH = 32
MAX_READING_LENGTH = 280
_STRONG, _SLIGHT = 1.15, 0.85
_NOTABLE = 0.5
_MAX_TRAITS = 3


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def listed(items: Iterable[str], language: Language) -> str:
    return say(language, "words.comma").join(items)


def term_name(term: Term) -> str:
    """The word itself, or what stood in for it."""
    return shortened(term.match if term.via is Via.SPELLING else term.text, MAX_TERM_LENGTH)


def headline(query: Query, language: Language) -> str:
    names = (_with_degree(term, term_name(term), language) for term in query.terms)
    return shortened(SEPARATOR.join(names), MAX_READING_LENGTH)


def reading(query: Query, language: Language) -> str:
    """How the words were understood, with every substitution shown."""
    terms = SEPARATOR.join(
        _with_degree(term, _explained(term, language), language) for term in query.terms
    )
    line = say(language, "words.reading", terms=shortened(terms, MAX_READING_LENGTH))
    found = traits(query.mood, language) if query.mood is not None else ""
    return f"{line} — {found}" if found else line


def traits(mood: Mood, language: Language) -> str:
    """The poles that a mood leans to most."""
    leanings = sorted(zip(mood.tolist(), DIMENSIONS, strict=True), key=lambda pair: -abs(pair[0]))
    return listed(
        (
            say(language, f"words.{name}_{'high' if value > 0 else 'low'}")
            for value, name in leanings[:_MAX_TRAITS]
            if abs(value) >= _NOTABLE
        ),
        language,
    )


def axes(language: Language) -> list[tuple[str, str, str]]:
    """Each dimension's name, negative pole and positive pole."""
    return [
        (
            say(language, f"words.{name}"),
            say(language, f"words.{name}_low"),
            say(language, f"words.{name}_high"),
        )
        for name in DIMENSIONS
    ]


def about_page(
    query: Query, page: Page, likeness: Likeness | None, language: Language
) -> list[str]:
    lines = []
    if likeness:
        key = "search.in_common" if len(likeness.examples.pictures) > 1 else "search.alike_in"
        names = (say(language, f"words.aspect_{aspect}") for aspect in likeness.aspects)
        lines.append(say(language, key, aspects=listed(names, language)))
    if query.terms:
        lines.append(reading(query, language))
    if page.weak:
        lines.append(say(language, "search.weak"))
    return lines


def why(reasons: Sequence[Reason], language: Language) -> str:
    phrases = (
        say(
            language, f"words.why_{reason.kind}", word=term_name(reason.term) if reason.term else ""
        )
        for reason in reasons
    )
    return listed(phrases, language) or say(language, "words.why_nearest")


def credit_line(credit: Credit) -> str:
    parts = (
        shortened(credit.title, 80),
        shortened(credit.author, 80),
        shortened(credit.licence, 40),
    )
    return SEPARATOR.join(filter(None, (*parts, shortened(credit.source, 400))))


def _explained(term: Term, language: Language) -> str:
    text = shortened(term.text, MAX_TERM_LENGTH)
    translated = term.via is Via.LEXICON and language_of(term.match) != language_of(text)
    if term.via is Via.LEXICON and not translated:
        return shortened(term.match, MAX_TERM_LENGTH)
    if term.via is Via.COLOUR and text.lower() == term.match:
        return term.match
    return say(language, f"words.via_{term.via}", text=text, match=term.match)


def _with_degree(term: Term, name: str, language: Language) -> str:
    if term.weight < 0:
        return say(language, "words.not" if term.senses else "words.without", word=name)
    if term.senses and not _SLIGHT <= term.weight <= _STRONG:
        return say(language, "words.very" if term.weight > 1 else "words.slightly", word=name)
    return name
