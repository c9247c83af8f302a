"""What one person may see of a board now, with the palette and mood of those pictures."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import ceil

from core.boards.board import Board, BoardEntry
from core.gallery import Gallery, Picture
from core.imaging.palette import DESIGN_COLOURS, Palette, unpacked
from core.index.features import View
from core.search import MOOD_WORDS, Searcher, SearchRequest
from lexicon.errors import Problem
from lexicon.parse.filter_types import SameDay
from lexicon.query import Language, Query, Via
from lexicon.script import language_of, normalise

MAX_EXAMPLES = 10
"""As many as an album of photos, which is what look-alike search is measured with."""
_MOST_WORDS = 5
_SAMPLE = 60
"""Bounds the time that a large board takes to show; set by judgement."""


@dataclass(frozen=True, eq=False)
class Contents:
    """A board seen through a view. Pictures are numbered from 1, in the order of `pictures`."""

    board: Board
    view: View
    searcher: Searcher
    section: str = ""
    """The heading, if this is one of `sections`."""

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

    @property
    def sample(self) -> tuple[Picture, ...]:
        """All of a small board. A large one is sampled by hash, so that order does not count."""
        ids = (self._ids[digest] for digest in sorted(self._ids)[:_SAMPLE])
        return self.gallery.pictures(ids, self.view)

    def sections(self) -> list["Contents"]:
        """Each section that shows a picture, as a board of its own."""
        return [
            replace(self, board=replace(self.board, entries=tuple(run)), section=heading)
            for heading, run in groupby(self.entries, key=lambda entry: entry.section)
        ]

    def heading_in(self, words: str) -> str:
        """The longest heading that the words hold, as "act 10" holds "Act 10" and not "Act 1"."""
        said = normalise(words)
        found = (
            heading
            for heading in {entry.section for entry in self.entries}
            if re.search(rf"(?<![a-z\d]){re.escape(normalise(heading))}(?![a-z\d])", said)
        )
        return max(sorted(found), key=len, default="")

    def without(self, digests: Collection[str]) -> "Contents":
        return replace(self, board=self.board.without(digests))

    def required(self) -> "Contents":
        """Itself, unless it shows no picture."""
        if not self._ids:
            raise Problem("board_empty")
        return self

    def mood_words(self, language: Language) -> list[str]:
        """The moods that the brief asks for, or one for each part; then what the pictures feel."""
        if not self._ids:
            return []
        asked = self.asked_moods(language)
        if self._is_in_parts:
            asked = [word for part in self.sections() for word in part.asked_moods(language)[:1]]
        if len(asked := list(dict.fromkeys(asked))) >= MOOD_WORDS:
            return asked[:_MOST_WORDS]
        pictures = self.view.pictures[list(self._ids.values())]
        felt = self.searcher.mood_words(pictures, language, self.view)
        return list(dict.fromkeys(asked + felt))[:MOOD_WORDS]

    def asked_moods(self, language: Language) -> list[str]:
        """The brief's own mood words that still hold, in its order. A follow-up adds none."""
        wanted = {term.match for term in self.query.terms if term.weight > 0}
        said = self.searcher.words.read(self.board.opening(self.section)).terms
        terms = [term for term in said if term.senses and term.match in wanted]
        terms.sort(key=lambda term: (term.optional, term.via is not Via.LEXICON))
        lexicon = self.searcher.words.lexicon
        names = (
            t.match
            if t.via is Via.LEXICON and language_of(t.match) == language
            else lexicon.name(t.senses[0].word, language)
            for t in terms
        )
        return list(dict.fromkeys(names))[:MOOD_WORDS]

    @property
    def _is_in_parts(self) -> bool:
        return not self.section and self.board.is_in_parts

    @cached_property
    def brief(self) -> SearchRequest:
        """The words and filters that the board was made from."""
        request = SearchRequest()
        for line in self.board.steps(self.section):
            request = self.searcher.worded(request, line, self.view)
        return replace(
            request, filters=tuple(f for f in request.filters if not isinstance(f, SameDay))
        )

    @cached_property
    def query(self) -> Query:
        """What the brief asks of all the pictures. One in parts describes no single picture."""
        return self.searcher.read(SearchRequest() if self._is_in_parts else self.brief)

    @cached_property
    def palette(self) -> Palette:
        """As the person has edited it, or else as `palette_of` finds it."""
        if self.board.palette and self._ids:
            return unpacked(self.board.palette)
        return self.palette_of(self.board.colours)

    def palette_of(self, size: int = DESIGN_COLOURS) -> Palette:
        """The pictures' colours or, with a brief, those for it that the pictures bear out."""
        if len(self._ids) == 1 and not self.query.terms:
            return self.searcher.palette_of(self.hashes, self.view, size)
        return self.searcher.board_palette(self.query, self.sample, size) if self._ids else ()
