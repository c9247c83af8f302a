"""What one person may see of a board now, with the palette and mood of those pictures."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from core.boards.board import Board, BoardEntry
from core.gallery import Gallery, Picture
from core.imaging.palette import Palette
from core.index.features import View
from core.search import MOOD_WORDS, Searcher, SearchRequest, SearchResult
from lexicon.errors import Problem
from lexicon.parse.filter_types import SameDay
from lexicon.query import Language, Query

MAX_EXAMPLES = 10
"""As many as an album of photos, which is what look-alike search is measured with."""
_PALETTE_SAMPLE = 60
"""Bounds the time that a large board takes to show; set by judgement."""


@dataclass(frozen=True, eq=False)
class Contents:
    """A board seen through a view. Pictures are numbered from 1, in the order of `pictures`."""

    board: Board
    view: View
    searcher: Searcher

    @property
    def gallery(self) -> Gallery:
        return self.searcher.gallery

    @cached_property
    def _ids(self) -> dict[str, int]:
        return self.gallery.shown(self.board.hashes, self.view)

    @property
    def hashes(self) -> tuple[str, ...]:
        return tuple(self._ids)

    @property
    def entries(self) -> list[BoardEntry]:
        return [entry for entry in self.board.entries if entry.hash in self._ids]

    @cached_property
    def pictures(self) -> tuple[Picture, ...]:
        return self.gallery.pictures(self._ids.values(), self.view)

    @property
    def examples(self) -> tuple[str, ...]:
        """A few pictures from all over the board, to stand for it in a search."""
        return self.hashes[:: max(1, ceil(len(self._ids) / MAX_EXAMPLES))]

    def required(self) -> "Contents":
        """Itself, unless it shows no picture."""
        if not self._ids:
            raise Problem("board_empty")
        return self

    def mood_words(self, language: Language) -> list[str]:
        """The moods that the brief asks for most, and then what the pictures feel like."""
        if not self._ids:
            return []
        lexicon, pictures = (
            self.searcher.words.lexicon,
            self.view.pictures[list(self._ids.values())],
        )
        terms = sorted(self._query.terms, key=lambda term: -term.weight)
        asked = [
            lexicon.name(t.senses[0].word, language) for t in terms if t.senses and t.weight > 0
        ]
        felt = self.searcher.mood_words(pictures, language, self.view)
        return list(dict.fromkeys(asked[: MOOD_WORDS - 1] + felt))[:MOOD_WORDS]

    @cached_property
    def brief(self) -> SearchRequest:
        """The words and filters that the board was made from."""
        request = SearchRequest()
        for line in self.board.brief.splitlines():
            request = self.searcher.worded(request, line, self.view)
        return replace(
            request, filters=tuple(f for f in request.filters if not isinstance(f, SameDay))
        )

    @cached_property
    def _query(self) -> Query:
        return self.searcher.read(self.brief)

    @cached_property
    def palette(self) -> Palette:
        """The pictures' colours or, with a brief, those for it that the pictures bear out."""
        # By hash, so that moving a picture does not change the palette.
        sample = sorted(self._ids)[:_PALETTE_SAMPLE]
        if sample and self._query.terms:
            pictures = self.gallery.pictures(map(self._ids.__getitem__, sample), self.view)
            found = SearchResult(
                self._query, pictures, has_more=False, weak=False, subjects_ignored=False
            )
            if palette := self.searcher.page_palette(found):
                return palette
        return self.searcher.palette_of(sample, self.view) if sample else ()
