"""The colours that a palette must have and must not have."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from core.palettes.concepts import concepts, names_in, spelled
from core.palettes.names import colour_code, known_names
from lexicon.query import Query, Term, Via
from lexicon.vocabulary.glossary import BLACK_AND_WHITE, colours


@dataclass(frozen=True)
class Wishes:
    """Colours are `#rrggbb`."""

    exact: tuple[str, ...] = ()
    """Typed as a code, or kept: never changed."""
    named: tuple[str, ...] = ()
    """Plainly there, in a shade that suits the rest."""
    avoided: tuple[str, ...] = ()
    """Absent in every shade, unless asked for above."""
    greyscale: bool = False
    """All other colours are greys."""
    accents: tuple[str, ...] = ()
    """Those of the wanted colours that are to have the smallest shares."""

    @property
    def wanted(self) -> tuple[str, ...]:
        return self.exact + self.named


def read_wishes(query: Query) -> tuple[Wishes, list[Term]]:
    """The wishes, and the terms that are not about a colour."""
    exact, named, avoided, others = [], [], [], []
    greyscale = False
    accents = tuple(term.match for term in query.terms if term.is_accent)
    for term in _with_colour_names(query):
        typed = term.text.startswith("#")
        is_greyscale = term.match == BLACK_AND_WHITE and not typed
        if term.via is not Via.COLOUR:
            others.append(term)
        elif term.weight < 0:
            avoided.append(colours()["gray"] if is_greyscale else term.match)
        elif typed:
            exact.append(term.match)
        elif is_greyscale:
            named += [colours()["black"], colours()["white"]]
            greyscale = True
        else:
            named.append(term.match)
    unique = (tuple(dict.fromkeys(codes)) for codes in (exact, named, avoided))
    return Wishes(next(unique), next(unique), next(unique), greyscale, accents), others


def _with_colour_names(query: Query) -> Iterator[Term]:
    """The terms, with colours for the names that a picture search takes for things.

    Lavender is a colour in "lavender and gold" and "no lavender", and else a field of it.
    """
    text = spelled(query.text)
    in_text = names_in(text, _codes())
    is_list = len(in_text) > 1 or any(term.via is Via.COLOUR for term in query.terms)
    pairs = [name.split() for name in in_text if len(name.split()) == 2]
    for term in query.terms:
        words = spelled(term.text).split()
        # The reader takes "dusty rose" for a mood and a flower, and "powder blue" for blue.
        if term.via is not Via.COLOUR and any(words == pair[:1] for pair in pairs):
            continue
        longer = [" ".join(pair) for pair in pairs if pair[1:] == words]
        if term.via is Via.COLOUR and longer and words[0] not in in_text:
            term = replace(term, match=_codes()[longer[0]])
        if term.via is not Via.SUBJECT:
            yield term
            continue
        words = next((pair[:-1] for pair in pairs if words[:1] == pair[-1:]), []) + words
        rest = f" {' '.join(words)} "
        for name in names_in(rest, _codes()):
            is_whole = rest.strip() == name and (term.weight < 0 or name not in concepts().rows)
            if f" {name} " in rest and (is_whole or (is_list and _is_listed(name, text))):
                yield Term(name, _codes()[name], Via.COLOUR, term.weight)
                rest = rest.replace(f" {name} ", " ")
        if rest.split() == words:
            yield term
        elif set(rest.split()) - {"and", "in", "or", "with"}:
            yield replace(term, text=rest.strip(), match=rest.strip())


def _is_listed(name: str, text: str) -> bool:
    """It is no part of a longer thing, as coffee is of "coffee shop"."""
    after = text.partition(name)[2].strip()
    starts = ("and ", "or ", "with ", "no ", "tones", "accent", "和", "与", "配")
    return not after or after.startswith((*starts, *names_in(after, _codes())[:1]))


@cache
def _codes() -> dict[str, str]:
    return {spelled(name): colour_code(name) for name in known_names()}
