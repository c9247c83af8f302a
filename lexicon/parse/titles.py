"""A short phrase that names a search."""

from collections.abc import Callable

from lexicon.query import Form, Language, Query, Term, Via
from lexicon.script import is_chinese, language_of
from lexicon.vocabulary import glossary
from lexicon.vocabulary.lexicon import Lexicon

MAX_QUOTED = 40
"""A sentence of up to this many characters is its own title; Chinese gets half as many."""
MAX_MOODS, MAX_SUBJECTS = 2, 2
MAX_NAME = 30


def title(query: Query, lexicon: Lexicon, language: Language) -> str:
    """Names what is wanted, as in "Tranquil, misty hills in green"; empty if nothing is."""
    said = " ".join(query.text.split())
    main = [term.text for term in query.terms if not term.optional]
    limit = MAX_QUOTED // 2 if is_chinese(said) else MAX_QUOTED
    if query.form is Form.SENTENCE and main[:1] == [f"“{said}”"] and len(said) <= limit:
        return _capitalised(said.rstrip(".。"))
    wanted = sorted((t for t in query.terms if t.weight > 0), key=lambda t: (t.optional, t.tints))

    def names(holds: Callable[[Term], object], count: int) -> list[str]:
        found = dict.fromkeys(_name(term, lexicon, language) for term in wanted if holds(term))
        return [name for name in found if 0 < len(name) <= MAX_NAME][:count]

    moods = names(lambda t: t.senses and not t.optional, MAX_MOODS)
    looks = names(lambda t: t.is_look, 1)
    things = names(lambda t: t.via is Via.SUBJECT and not t.is_look, MAX_SUBJECTS)
    colours = names(lambda t: t.via is Via.COLOUR and t.is_required, 1)
    if language == "zh":
        styles = [look if "风" in look or not things else f"{look}风格" for look in looks]
        *qualities, head = [*moods, *styles, *colours, *["与".join(things)] * bool(things)] or [""]
        if not qualities or things or looks or colours:
            return "的".join(filter(None, ("、".join(qualities), head)))
        return "、".join(moods)
    described = (", " if things or looks else " and ").join(moods)
    phrase = " ".join(filter(None, (described, *looks, " and ".join(things))))
    return _capitalised(" in ".join(filter(None, (phrase, *colours))))


def _name(term: Term, lexicon: Lexicon, language: Language) -> str:
    """Returns the person's own word if it is a plain one in this language, and else ours."""
    is_own = language_of(term.text) == language and term.text[0].isalnum()
    if term.via is Via.COLOUR:
        return term.text if is_own and language == "zh" else _colour_name(term.match, language)
    if term.senses:
        compared = term.text.lower() != term.match and term.text.endswith(("er", "est"))
        if is_own and not compared and term.via is not Via.SPELLING:
            return term.text.lower()
        same = language_of(term.match) == language
        return term.match if same else lexicon.name(term.senses[0].word, language)
    if is_own:
        return term.text
    return term.reference.name(language) if term.reference else term.match


def _colour_name(code: str, language: Language) -> str:
    """Returns a colour's name, or nothing for a code that has none."""
    if language == "en":
        return glossary.colour_name(code)
    return next((n for n, own in glossary.colours().items() if own == code and n[-1] == "色"), "")


def _capitalised(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]
