"""Chooses pictures that suit a brief or a board, hold together in tone, and do not repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.colour.tones import tone_of
from core.boards.appearance import Appearances
from core.boards.contents import Contents
from core.gallery import Picture
from core.imaging.palette import Palette
from core.index.features import View
from core.palettes.adjust import from_hex
from core.palettes.compose import with_shares
from core.ranking.page import PAGE_SIZE
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.mood import Floats
from lexicon.query import Query, Term, Via
from lexicon.vocabulary.glossary import BLACK_AND_WHITE, colour_name

# Chosen by eye on the gallery. `benchmarks.boards` measures what they gain and cost.
MIN_CANDIDATES, CANDIDATES_A_PLACE = 120, 4
FEEL, COLOURS, GIST, FOLLOW_UPS = 0.9, 0.5, 0.8, 0.8
IN_TONE, ACCENTED = 1.2, 1.5
IN_NAMED_COLOURS, IN_PALETTE = 0.7, 0.3
RELEVANCE = 1.6
VARIETY = 0.5
MAY_TRAIL_BY = 2.0
"""How far a score may lie below the last one of a plain page before that counts against it."""
_SEEDS = 12


@dataclass(frozen=True)
class Chooser:
    """Chooses sets of pictures for one person."""

    searcher: Searcher
    view: View
    person: int

    def choose(
        self,
        request: SearchRequest,
        count: int,
        held: Sequence[Picture] = (),
        coherence: float = 1.0,
    ) -> SearchResult:
        """Pictures to go with those `held`, the most fitting first."""
        request = replace(request, seen=(*request.seen, *(each.hash for each in held)))
        wanted = max(MIN_CANDIDATES, CANDIDATES_A_PLACE * count)
        found = self.searcher.search(request, self.view, self.person, wanted)
        if (size := len(found.pictures)) <= count:
            return found
        looks = self.appearances([*found.pictures, *held])
        relevance = np.full(size + len(held), -np.inf)
        relevance[:size] = self._relevance(request, found, looks, count)
        fixed = list(range(size, size + len(held)))

        def filled(setting: list[int]) -> tuple[float, list[int]]:
            """Maximal marginal relevance, among pictures that suit the setting."""
            gains, total = relevance - coherence * looks.clashes(setting), 0.0
            taken: list[int] = []
            for _ in range(count):
                net = gains - VARIETY * looks.repeats.take(fixed + taken, axis=1).max(
                    axis=1, initial=0
                )
                net[taken] = -np.inf
                taken.append(int(net.argmax()))
                total += net.max()
            return total - coherence * looks.clashes(fixed + taken)[fixed].sum(), taken

        def settled(seed: int) -> tuple[float, list[int]]:
            best = filled([*fixed, seed])
            for _ in range(2):
                best = filled(fixed + best[1])
            return best

        # Each of the best matches proposes a look, and the one that fills the best set wins.
        _, rows = max(map(settled, np.argsort(-relevance)[: min(size, _SEEDS)].tolist()))
        return replace(found, pictures=tuple(found.pictures[row] for row in rows), has_more=True)

    def appearances(self, pictures: Sequence[Picture]) -> Appearances:
        features = self.view.pictures[[each.id for each in pictures]]
        return Appearances(features, list(map(self.searcher.gallery.preview, pictures)))

    def _relevance(
        self, request: SearchRequest, found: SearchResult, looks: Appearances, count: int
    ) -> Floats:
        """A search puts its subjects first. On a board, the feel and the colours count as much."""
        scores = np.array([each.score for each in found.pictures], np.float32)
        fit = _standardised(scores)
        for weight, terms in self._facets(request, found.query):
            facet = replace(found.query, text="", terms=tuple(terms), mood=None)
            if terms and self.searcher.can_rank(facet):
                fit += weight * _standardised(
                    self.searcher.scores(facet, found.pictures, self.view)
                )
        weight, palette = self._palette(request, found.query)
        if palette:
            fit -= weight * _standardised(looks.palette_gaps(palette)[: len(scores)])
        fit = _standardised(fit)
        # One outstanding match must not buy its way onto a board that it does not suit.
        fit = np.minimum(fit, 1) + np.log1p((fit - 1).clip(0))
        fit = RELEVANCE * fit - (scores[count - 1] - MAY_TRAIL_BY - scores).clip(0)
        for term in found.query.terms:
            if term.is_accent:
                fit += ACCENTED * looks.accented(from_hex([term.match]))[: len(scores)]
            elif (tone := tone_of(term, self.searcher.words.lexicon)) and not term.optional:
                # "Not too dark" counts against dark pictures, and not for bright ones.
                level = looks.in_tone(tone)[: len(scores)]
                fit += IN_TONE * term.weight * (level if term.weight > 0 else 3 * level.clip(0))
        return np.asarray(fit)

    def _facets(self, request: SearchRequest, query: Query) -> Iterator[tuple[float, list[Term]]]:
        """Sets of terms that are scored apart from the rest, each with its weight."""
        lexicon = self.searcher.words.lexicon
        moods = [t for t in query.terms if (t.senses and not tone_of(t, lexicon)) or t.is_look]
        dislikes = [t for t in query.terms if t.via is Via.SUBJECT and t.weight < 0]
        yield FEEL, [*moods, *dislikes]
        yield COLOURS, [t for t in query.terms if t.via is Via.COLOUR and not t.is_accent]
        if len(names := [self._in_english(term) for term in query.terms if term.is_required]) > 1:
            yield GIST, [Term(gist := ", ".join(names), gist, Via.SUBJECT)]
        if request.steps[1:]:
            first = {t.match: t.weight for t in self.searcher.words.read(request.steps[0]).terms}
            grown = (t for t in moods if (t.weight - first.get(t.match, 0)) * t.weight > 0)
            yield FOLLOW_UPS, list(grown)

    def _in_english(self, term: Term) -> str:
        if term.via is Via.COLOUR:
            return colour_name(term.match) or ""
        is_chinese = term.senses and not term.match.isascii()
        return (
            self.searcher.words.lexicon.name(term.senses[0].word, "en")
            if is_chinese
            else term.match
        )

    def _palette(self, request: SearchRequest, query: Query) -> tuple[float, Palette]:
        """The colours that the words name or else call for, and how much they count."""
        named = [t.match for t in query.terms if t.via is Via.COLOUR and t.is_required]
        if request.has_examples or BLACK_AND_WHITE in named:
            return 0, ()
        if named:
            return IN_NAMED_COLOURS, with_shares(from_hex(named))
        # An accent is left out, as a picture full of it would count for much.
        main = replace(query, terms=tuple(t for t in query.terms if not t.is_accent))
        return IN_PALETTE, next(iter(self.searcher.palettes(main, 1)), ())


def request_for(contents: Contents) -> SearchRequest:
    """The search that a board stands for: its brief, and pictures like its own."""
    return replace(contents.brief, liked=contents.examples)


def for_board(contents: Contents, person: int, count: int = PAGE_SIZE) -> SearchResult:
    """Pictures that suit a board and add variety to it."""
    request = replace(request_for(contents), seen=(*contents.hashes, *contents.board.rejected))
    chooser = Chooser(contents.searcher, contents.view, person)
    # Nobody sent examples, so what they have in common is not worth saying.
    return replace(chooser.choose(request, count, contents.sample), aspects=())


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1))
