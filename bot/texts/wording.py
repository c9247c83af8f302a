"""Puts readings, reasons and credits into words, for the chat and the command line alike."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from bot.texts import say
from bot.texts.filters import about_filters, describe_filters
from core.indexing.progress import IndexingProgress
from core.ranking.signal import Reason
from core.search import SearchResult
from core.store.credits import Credit
from lexicon.mood import AROUSAL, DIMENSIONS, PLEASURE, Mood
from lexicon.parse import titles
from lexicon.query import Denial, Language, Query, Term, Via
from lexicon.script import language_of
from lexicon.unknown.inflection import respellings
from lexicon.vocabulary.lexicon import Lexicon

SEPARATOR = " · "
MAX_TERM_LENGTH = 32
MAX_READING_LENGTH = 260
MAX_HEADLINE_LENGTH = 80
MAX_ASIDES = 3
_STRONG, _SLIGHT = 1.25, 0.75
_CLEAR, _MARKED = 0.95, 1.45
_NERVOUSNESS = DIMENSIONS.index("nervousness")
TONES = {
    (1, 1): "upbeat",
    (1, 0): "pleasant",
    (1, -1): "peaceful",
    (0, 1): "energetic",
    (0, -1): "calm",
    (-1, 1): "unsettled",
    (-1, 0): "downbeat",
    (-1, -1): "subdued",
}
"""By the signs of pleasure and arousal."""
_DENIALS = {
    Denial.NOT: "words.not",
    Denial.LACKING: "words.lacking",
    Denial.EXCLUDED: "words.excluded",
}
_TENSIONS = {1: "tense", -1: "relaxed"}


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def listed(items: Iterable[str], language: Language) -> str:
    return say(language, "words.comma").join(items)


def term_name(term: Term) -> str:
    """The word as it was typed, but "warm" for "warmer", a typo corrected, a sentence's mood."""
    inflected = (
        term.via is Via.LEXICON
        and term.text.isascii()
        and term.match.isascii()
        and term.match not in respellings(term.text.lower())
    )
    is_sentence = term.via is Via.SIMILAR and term.text.startswith("“")
    name = term.match if inflected or is_sentence or term.via is Via.SPELLING else term.text
    return shortened(name, MAX_TERM_LENGTH)


def graded_name(term: Term, language: Language) -> str:
    """A term's name with its degree or negation."""
    return _with_degree(term, term_name(term), language)


def headline(query: Query, lexicon: Lexicon, language: Language) -> str:
    """A short phrase for what is wanted or, if nothing is, the terms."""
    names = SEPARATOR.join(graded_name(term, language) for term in query.terms)
    return shortened(titles.title(query, lexicon, language) or names, MAX_HEADLINE_LENGTH)


def term_reading(term: Term, language: Language) -> str:
    """How one term was understood."""
    return _with_degree(term, _explained(term, language), language)


def reading(query: Query, language: Language) -> str:
    """How the words were understood, with every substitution shown."""
    terms = _terms_line(query, language, term_reading)
    if len(terms) > MAX_READING_LENGTH:
        terms = _terms_line(query, language, graded_name)
    line = say(language, "words.reading", terms=shortened(terms, MAX_READING_LENGTH))
    found = tone(query, language)
    return f"{line} — {found}" if found else line


def left_aside(query: Query, language: Language) -> list[str]:
    """Lines on the words that did not count, if there are any."""
    lines = []
    if query.ignored:
        quoted = [f"“{shortened(text, MAX_TERM_LENGTH)}”" for text in query.ignored[:MAX_ASIDES]]
        further = len(query.ignored) - len(quoted)
        key = "words.left_aside_more" if further else "words.left_aside"
        lines.append(say(language, key, words=listed(quoted, language), count=further))
    if unknown := [term_name(term) for term in query.terms if term.untranslated]:
        lines.append(say(language, "words.unknown", words=listed(unknown[:MAX_ASIDES], language)))
    return lines


def tone(query: Query, language: Language) -> str:
    """What all the mood words clearly say, unless they say it in those very words."""
    moods = [t.mood for t in query.terms if t.senses and t.weight > 0 and t.mood is not None]
    if query.mood is None or not moods:
        return ""
    agreed = np.where((np.array(moods) * query.mood > 0).all(axis=0), query.mood, np.float32(0))
    said = {name.lower() for term in query.terms for name in (term.text, term.match)}
    return traits(agreed, language, said)


def traits(mood: Mood, language: Language, besides: Collection[str] = ()) -> str:
    """In everyday words, which the other four dimensions do not have."""
    pleasure = sign(mood[PLEASURE], _CLEAR)
    arousal = sign(mood[AROUSAL], _CLEAR if pleasure else _MARKED)
    names = TONES.get((pleasure, arousal)), _TENSIONS.get(sign(mood[_NERVOUSNESS], _MARKED))
    words = (say(language, f"words.tone_{name}") for name in names if name)
    return listed((word for word in words if word not in besides), language)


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


def title(found: SearchResult, lexicon: Lexicon, language: Language) -> str:
    """The heading of a page of results."""
    alike = say(language, "search.alike_title") if found.aspects else ""
    alike = say(language, "palette.pictures_title") if found.colours else alike
    parts = (
        alike,
        headline(found.query, lexicon, language),
        describe_filters(found.filters, language),
    )
    return SEPARATOR.join(filter(None, parts)) or say(language, "filter.everything")


def about_page(found: SearchResult, language: Language) -> list[str]:
    """Lines on how a search was understood, and how well it went."""
    lines = []
    if found.aspects:
        key = "search.in_common" if found.inferred else "search.alike_in"
        names = (say(language, f"words.aspect_{aspect}") for aspect in found.aspects)
        lines.append(say(language, key, aspects=listed(names, language)))
    if found.colours:
        codes = " ".join(swatch.hex for swatch in found.colours)
        lines.append(say(language, "palette.searched_by", codes=codes))
    if found.query.terms:
        lines.append(reading(found.query, language))
    lines += left_aside(found.query, language)
    lines += about_filters(found, language)
    if found.subjects_ignored:
        lines.append(say(language, "search.subjects_ignored"))
    if found.weak:
        lines.append(say(language, "search.weak"))
    return lines


def why(reasons: Sequence[Reason], language: Language, *, on_board: bool = False) -> str:
    """A picture's reasons in words. A board's examples are its own pictures, which nobody sent."""
    phrases = (
        say(language, "words.suits_board")
        if on_board and reason.kind == "likeness"
        else say(
            language, f"words.why_{reason.kind}", word=term_name(reason.term) if reason.term else ""
        )
        for reason in reasons
    )
    return listed(phrases, language) or say(language, "words.why_nearest")


def credit_line(credit: Credit | None) -> str:
    """Title, author, licence and source, or an empty string for no credit."""
    if credit is None:
        return ""
    parts = (
        shortened(credit.title, 80),
        shortened(credit.author, 80),
        shortened(credit.licence, 40),
    )
    return SEPARATOR.join(filter(None, (*parts, shortened(credit.source, 400))))


def sign(value: float, least: float) -> int:
    """1 or -1 for a value at least this far from 0; else 0."""
    return int(value >= least) - int(value <= -least)


def licence_terms(licence: str, language: Language) -> str:
    """What a Creative Commons licence or the public domain allows, in a sentence or two."""
    words = re.findall("[a-z]+0?", licence.lower())
    if words[:1] in (["cc0"], ["pd"], ["pdm"]) or words[:2] == ["public", "domain"]:
        return say(language, "result.licence_free")
    if words[:2] != ["cc", "by"]:
        return say(language, "result.licence_other" if licence.strip() else "result.no_licence")
    keys = ["result.licence_nc" if "nc" in words else "result.licence_by"]
    keys += ["result.licence_sa"] if "sa" in words else []
    keys += ["result.licence_nd"] if "nd" in words else []
    return " ".join(say(language, key) for key in keys)


def _terms_line(query: Query, language: Language, name: Callable[[Term, Language], str]) -> str:
    """The terms that a picture must meet, each with the hints that it brought, then other hints."""

    def hints(origin: str) -> str:
        terms = (term for term in query.terms if term.optional and term.origin == origin)
        return listed((graded_name(term, language) for term in terms), language)

    parts = [
        say(language, "words.with_hints", word=graded_name(term, language), hints=own)
        if (own := hints(term.match))
        else name(term, language)
        for term in query.terms
        if not term.optional
    ]
    if others := hints(""):
        parts.append(say(language, "words.hints", hints=others))
    return SEPARATOR.join(parts)


def _explained(term: Term, language: Language) -> str:
    text = shortened(term.text, MAX_TERM_LENGTH)
    text += "”" * (text.count("“") > text.count("”"))
    translated = term.via is Via.LEXICON and language_of(term.match) != language_of(text)
    if term.via is Via.LEXICON and not translated:
        return term_name(term) if text.isascii() else shortened(term.match, MAX_TERM_LENGTH)
    if term.via is Via.SUBJECT and term.weight < 0:
        return text
    if term.via is Via.COLOUR and text.lower() == term.match:
        return term.match
    return say(language, f"words.via_{term.via}", text=text, match=term.match)


def _with_degree(term: Term, name: str, language: Language) -> str:
    if term.senses and -_SLIGHT < term.weight < 0:
        return say(language, "words.less", word=name)
    if term.weight < 0 and not term.senses:
        return say(language, "words.without", word=name)
    if term.weight < -_STRONG and term.denial is Denial.NOT:
        return say(language, "words.not_at_all", word=name)
    if term.weight < 0:
        return say(language, _DENIALS[term.denial], word=name)
    if term.senses and not _SLIGHT <= term.weight <= _STRONG:
        return say(language, "words.very" if term.weight > 1 else "words.slightly", word=name)
    return name


def indexing(progress: IndexingProgress | None, language: Language, *, counts: bool = True) -> str:
    """How much is indexed, and how long the rest will take; empty if nothing is left."""
    if progress is None:
        return ""
    done, total, minutes = progress.done, progress.total, progress.minutes_left
    amount = f"{100 * done // total}%"
    if counts:
        amount = say(language, "search.files_done", done=done, total=total)
    if not progress.running:
        return say(language, "search.indexing_stopped", amount=amount)
    if not minutes:
        return say(language, "search.indexing", amount=amount)
    if minutes < 120:
        return say(language, "search.indexing_minutes", amount=amount, minutes=minutes)
    return say(language, "search.indexing_hours", amount=amount, hours=round(minutes / 60))
