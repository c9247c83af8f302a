"""Chooses pictures that suit a brief or a board, hold together in tone, and do not repeat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.boards.appearance import Appearances
from core.boards.contents import Contents
from core.boards.relevance import Candidates
from core.gallery import Picture
from core.index.features import View
from core.ranking.page import PAGE_SIZE
from core.search import Searcher, SearchRequest, SearchResult

# Chosen by eye on the gallery. `benchmarks.boards` measures what they gain and cost.
MIN_CANDIDATES, CANDIDATES_A_PLACE = 120, 4
VARIETY = 0.5
SHOWN, FIRST_TO_SHOW = 2.5, 2.0
"""What showing one of the wanted things is worth, and one that no other picture shows yet."""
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
        candidates = Candidates(self.searcher, self.view, request, found, looks)
        shows = np.pad(candidates.subjects(), ((0, len(held)), (0, 1)))
        relevance = np.pad(candidates.relevance(count), (0, len(held)), constant_values=-np.inf)
        relevance += SHOWN * shows.max(axis=1)
        if coherence > 1:
            # A stricter set must not be bought with what was ruled out.
            relevance[:size] += coherence * candidates.dislikes()
        fixed = list(range(size, size + len(held)))

        def filled(setting: list[int]) -> tuple[float, list[int]]:
            """Maximal marginal relevance, among pictures that suit the setting."""
            gains, total = relevance - coherence * looks.clashes(setting), 0.0
            taken: list[int] = []
            repeats = looks.repeats.take(fixed, axis=1).max(axis=1, initial=0)
            for _ in range(count):
                news = (shows - shows.take(taken, axis=0).max(axis=0, initial=0)).max(axis=1)
                net = gains - VARIETY * repeats + FIRST_TO_SHOW * news
                net[taken] = -np.inf
                taken.append(int(net.argmax()))
                total += net.max()
                repeats = np.maximum(repeats, looks.repeats[:, taken[-1]])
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


def request_for(contents: Contents) -> SearchRequest:
    """The search that a board stands for: its brief, and pictures like its own."""
    return replace(contents.brief, liked=contents.examples)


def for_board(contents: Contents, person: int, count: int = PAGE_SIZE) -> SearchResult:
    """Pictures that suit a board and add variety to it."""
    request = replace(request_for(contents), seen=(*contents.hashes, *contents.board.rejected))
    chooser = Chooser(contents.searcher, contents.view, person)
    # Nobody sent examples, so what they have in common is not worth saying.
    return replace(chooser.choose(request, count, contents.sample), aspects=())
