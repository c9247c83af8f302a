"""How well each of a search's results would serve a board made for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.colour.tones import tone_of
from core.boards.appearance import Appearances
from core.imaging.palette import Palette
from core.index.features import View
from core.palettes.adjust import from_hex
from core.palettes.compose import with_shares
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.mood import Floats
from lexicon.query import Term, Via
from lexicon.vocabulary.glossary import BLACK_AND_WHITE, colour_name

# Chosen by eye, on boards of the gallery for forty briefs.
FEEL, COLOURS, GIST, FOLLOW_UPS = 0.9, 0.8, 0.8, 0.8
IN_NAMED_COLOURS, IN_PALETTE = 0.7, 0.3
IN_TONE, RULED_OUT_TONE, ACCENTED = 1.0, 3.0, 1.5
ASKED_AGAIN = 2.0
"""A tone that a follow-up asks for is what the person missed."""
SPREAD = 1.6
MAY_TRAIL_BY = 2.0
"""How far a score may lie below the last one of a plain page before that counts against it."""
PERHAPS_SHOWN = 0.4
"""The evidence from which a picture begins to count as showing a subject."""


@dataclass(frozen=True)
class Candidates:
    """A search's results. `looks` has them first, and may have other pictures after them."""

    searcher: Searcher
    view: View
    request: SearchRequest
    found: SearchResult
    looks: Appearances

    def relevance(self, count: int) -> Floats:
        """A search wants all its words in each picture. A board cares more for feel and colour."""
        scores = np.array([each.score for each in self.found.pictures], np.float32)
        fit, size = _standardised(scores), len(scores)
        for weight, terms in self._facets():
            facet = replace(self.found.query, text="", terms=tuple(terms), mood=None)
            if terms and self.searcher.can_rank(facet):
                own = self.searcher.scores(facet, self.found.pictures, self.view)
                fit += weight * _standardised(own)
        weight, palette = self._palette()
        if palette:
            fit -= weight * _standardised(self.looks.palette_gaps(palette)[:size])
        fit = _standardised(fit)
        # One outstanding match must not buy its way onto a board that it does not suit.
        fit = np.minimum(fit, 1) + np.log1p((fit - 1).clip(0))
        trailing = (scores[count - 1] - MAY_TRAIL_BY - scores).clip(0)
        return np.asarray(SPREAD * fit - trailing + self._light()[:size])

    def dislikes(self) -> Floats:
        """What each picture loses for showing things that were ruled out."""
        terms = tuple(t for t in self.found.query.terms if t.via is Via.SUBJECT and t.weight < 0)
        facet = replace(self.found.query, text="", terms=terms, mood=None)
        return self.searcher.scores(facet, self.found.pictures, self.view)

    def subjects(self) -> Floats:
        """From 0 to 1: how surely each picture shows each wanted thing, shaped (picture, thing)."""
        wanted = [t for t in self.found.query.terms if t.via is Via.SUBJECT and t.is_required]
        evidence = self.searcher.presence(self.found.query, wanted, self.found.pictures, self.view)
        return np.asarray(((evidence.T - PERHAPS_SHOWN) / (1 - PERHAPS_SHOWN)).clip(0, 1))

    def _light(self) -> Floats:
        """What tones and accents add, judged on the pixels."""
        total = np.zeros(len(self.looks), np.float32)
        for term in self.found.query.terms:
            if term.is_accent:
                total += ACCENTED * self.looks.accented(from_hex([term.match]))
            elif (tone := tone_of(term, self.searcher.words.lexicon)) and not term.optional:
                level, asked = self.looks.in_tone(tone), self._first_weights.get(term.match, 0)
                if term.weight < 0:
                    # "Not too dark" counts against dark pictures, and not for bright ones.
                    total += RULED_OUT_TONE * term.weight * level.clip(0)
                elif term.weight < asked:
                    total -= IN_TONE * level
                else:
                    total += IN_TONE * term.weight * (ASKED_AGAIN if term.tints else 1) * level
        return total

    def _facets(self) -> Iterator[tuple[float, list[Term]]]:
        """Sets of terms that are scored apart from the rest, each with its weight."""
        words, terms = self.searcher.words, self.found.query.terms
        moods = [t for t in terms if (t.senses and not tone_of(t, words.lexicon)) or t.is_look]
        yield FEEL, [*moods, *(t for t in terms if t.via is Via.SUBJECT and t.weight < 0)]
        yield COLOURS, [t for t in terms if t.via is Via.COLOUR and not t.is_accent]
        if len(names := [self._in_english(term) for term in terms if term.is_required]) > 1:
            yield GIST, [Term(gist := ", ".join(names), gist, Via.SUBJECT)]
        if self.request.steps[1:]:
            first = self._first_weights
            grown = (t for t in moods if (t.weight - first.get(t.match, 0)) * t.weight > 0)
            yield FOLLOW_UPS, list(grown)

    @cached_property
    def _first_weights(self) -> dict[str, float]:
        """Those of the terms before any follow-up."""
        steps = self.request.steps
        terms = self.searcher.words.read(steps[0]).terms if steps[1:] else self.found.query.terms
        return {term.match: term.weight for term in terms}

    def _in_english(self, term: Term) -> str:
        if term.via is Via.COLOUR:
            return colour_name(term.match)
        if term.senses and not term.match.isascii():
            return self.searcher.words.lexicon.name(term.senses[0].word, "en")
        return term.match

    def _palette(self) -> tuple[float, Palette]:
        """The colours that the words name or else call for, and how much they count."""
        query = self.found.query
        named = [t.match for t in query.terms if t.via is Via.COLOUR and t.is_required]
        if self.request.has_examples or self.request.colours or BLACK_AND_WHITE in named:
            return 0, ()
        if named:
            return IN_NAMED_COLOURS, with_shares(from_hex(named))
        # An accent is left out, as a picture full of it would count for much.
        main = replace(query, terms=tuple(t for t in query.terms if not t.is_accent))
        return IN_PALETTE, next(iter(self.searcher.palettes(main, 1)), ())


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1))
