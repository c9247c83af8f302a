"""Chooses pictures that suit a brief or a board, hold together in tone, and do not repeat."""

from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

import numpy as np

from core.analysis.pictures import Pictures
from core.boards.contents import Contents
from core.imaging.palette import Palette
from core.index.features import View
from core.palettes.signal import palette_signal
from core.ranking.page import PAGE_SIZE
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.mood import Floats

# Chosen by eye on the gallery. `benchmarks.boards` measures what they gain and cost.
CANDIDATES_A_PLACE = 4
COHERENCE = 0.8
VARIETY = 0.6
IN_PALETTE = 0.8
_REPEATS_ABOVE = 1.0
"""Standard deviations of likeness among the candidates. Below it, two pictures are just related."""


def for_brief(
    searcher: Searcher, request: SearchRequest, view: View, person: int, count: int
) -> SearchResult:
    """The pictures for a new board, the best match first."""
    found = searcher.search(request, view, person, CANDIDATES_A_PLACE * count)
    # Pictures in the colours that the words call for hold together with the board's palette too.
    # An accent is left out, as a picture full of it would count for much.
    main = replace(found.query, terms=tuple(t for t in found.query.terms if not t.is_accent))
    palettes = [] if request.has_examples else searcher.palettes(main, 1)
    return _narrowed(found, view, view.pictures[:0], count, *palettes)


def request_for(contents: Contents) -> SearchRequest:
    """The search that a board stands for: its brief, and pictures like its own."""
    return replace(contents.brief, liked=contents.examples)


def for_board(
    contents: Contents, person: int, count: int = PAGE_SIZE, seen: tuple[str, ...] = ()
) -> SearchResult:
    """Pictures that suit a board and add variety to it."""
    view, request = contents.view, replace(request_for(contents), seen=seen or contents.hashes)
    found = contents.searcher.search(request, view, person, CANDIDATES_A_PLACE * count)
    return _narrowed(found, view, view.pictures[[each.id for each in contents.pictures]], count)


def successors(contents: Contents, gone: Collection[str], person: int) -> dict[str, str]:
    """For each picture that is to go, another that suits the rest of its section."""
    found: dict[str, str] = {}
    for _, run in groupby(contents.entries, key=lambda entry: entry.section):
        section = replace(contents.board, entries=tuple(run))
        if leaving := [digest for digest in section.hashes if digest in gone]:
            rest = section.removing(leaving)
            guide = replace(contents, board=rest if rest.entries or rest.brief else section)
            page = for_board(guide, person, len(leaving), (*contents.hashes, *found.values()))
            found |= zip(leaving, (picture.hash for picture in page.pictures), strict=False)
    return found


def tones(pictures: Pictures) -> Floats:
    """Each picture's mean lightness, two opponent colours and chroma, in CIELAB units."""
    chroma = np.linalg.norm(pictures.lab[..., 1:], axis=2, keepdims=True)
    weighted = np.concatenate([pictures.lab, chroma], axis=2) * pictures.shares[..., np.newaxis]
    return np.asarray(weighted.sum(axis=1))


def _narrowed(
    found: SearchResult, view: View, held: Pictures, count: int, palette: Palette = ()
) -> SearchResult:
    """Maximal marginal relevance, with a pull towards the tone of what is chosen so far."""
    if len(found.pictures) <= count:
        return found
    candidates = view.pictures[[picture.id for picture in found.pictures]]
    everything, size = Pictures.joined([candidates, held]), len(candidates)
    relevance = _standardised(np.array([each.score for each in found.pictures], np.float32))
    if palette:
        relevance += IN_PALETTE * _standardised(palette_signal(palette).score(candidates))
    tone, moods = tones(everything), everything.moods
    repeats = _repeats(everything, size)
    taken = list(range(size, len(everything)))
    for _ in range(count):
        # Until there are a few, the best matches set the tone.
        setting = [*taken, *range(max(1, count // 2) - len(taken))]
        strays = sum(
            _standardised(np.linalg.norm(each[:size] - np.median(each[setting], axis=0), axis=1))
            for each in (tone, moods)
        )
        gains = relevance - COHERENCE * strays / 2 - VARIETY * repeats[:, taken].sum(axis=1)
        gains[[row for row in taken if row < size]] = -np.inf
        taken.append(int(gains.argmax()))
    chosen = tuple(found.pictures[row] for row in taken[len(held) :])
    return replace(found, pictures=chosen, has_more=True)


def _repeats(pictures: Pictures, size: int) -> Floats:
    """How far each of the first `size` pictures repeats each other, in subject or else layout."""
    vectors = pictures.vectors
    if not pictures.embedded:
        vectors = pictures.features["sketch"].astype(np.float32)
        vectors -= vectors.mean(axis=1, keepdims=True)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)
    likeness = vectors[:size] @ vectors.T
    usual = likeness[:, :size][~np.eye(size, dtype=bool)]
    return np.asarray(((likeness - usual.mean()) / (usual.std() or 1) - _REPEATS_ABOVE).clip(0))


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1))
