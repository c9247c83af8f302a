"""What files say of their pictures: reading filters from words, applying them, and telling."""

from collections.abc import Sequence
from datetime import date
from weakref import WeakKeyDictionary

import numpy as np

from core.analysis.kinds import CLUTTER
from core.analysis.pictures import Pictures, Rows
from core.index.facts import FactIndex
from core.index.features import View
from core.index.selection import PRIVATE_FACETS, Selection, select, unwanted_kinds
from core.learning.words import Words
from core.ranking.shortlist import along
from core.store.facts import Facts
from core.store.library import Library
from lexicon.errors import MoodlensError
from lexicon.parse.filter_types import Facet, Filter
from lexicon.parse.filters import Extraction, Names, extract_filters
from lexicon.query import Form, Query, Via

# The frames of a burst have much the same mood and embedding, so only this many are compared.
_NEAREST = 400
_ENOUGH_OF_A_SHAPE = 100
"""Among fewer pictures, a page seldom suits a brief; set by eye on the gallery."""


class PictureFacts:
    """Answers from the facts that a view may know, and from no others."""

    def __init__(self, library: Library, index: FactIndex, words: Words) -> None:
        self._library = library
        self._index = index
        self._words = words
        self._usual: WeakKeyDictionary[View, Selection] = WeakKeyDictionary()

    def catch_up(self, view: View) -> None:
        """Works out what every search of the view needs."""
        self._usual_selection(view)

    def extract(self, text: str, view: View, current: Sequence[Filter] = ()) -> Extraction:
        """Takes the filters out of a text. The view decides whether "Paris" is one."""
        facts = self._index.of(view)
        names = Names(facts.has_place, facts.has_folder, self.is_place, self._is_mood)
        found = extract_filters(text, date.today(), names, current)
        if self._is_for_cropping(found, view):
            return Extraction((), frozenset(), text)
        return found

    def _is_for_cropping(self, found: Extraction, view: View) -> bool:
        """Whether a brief gives the shape of the finished piece, and few pictures have it."""
        if {each.facet for each in found.filters} != {Facet.SHAPE} or found.removed:
            return False
        passing = select(view, self._index.of(view), found.filters, []).passing
        is_scarce = np.count_nonzero(passing) < min(_ENOUGH_OF_A_SHAPE, view.size / 2)
        return bool(is_scarce) and self._words.read(found.rest).form is Form.BRIEF

    def allowed(self, filters: Sequence[Filter], view: View) -> tuple[Filter, ...]:
        """Leaves out the filters on dates, places and names, unless the view may know some."""
        return tuple(f for f in filters if view.with_facts or f.facet not in PRIVATE_FACETS)

    def selection(
        self,
        view: View,
        filters: Sequence[Filter],
        query: Query,
        examples: Pictures | None,
        *,
        with_clutter: bool,
    ) -> Selection:
        """The pictures that a search may show."""
        facts = self._index.of(view)
        unwanted = [] if with_clutter else unwanted_kinds(query, filters)
        if examples is not None:
            own = facts.kinds_of(examples)
            unwanted = [kind for kind in unwanted if kind not in own]
        if filters or unwanted != list(CLUTTER):
            return select(view, facts, filters, unwanted)
        return self._usual_selection(view)

    def _usual_selection(self, view: View) -> Selection:
        if view not in self._usual:
            self._usual[view] = select(view, self._index.of(view), (), CLUTTER)
        return self._usual[view]

    def ages(self, view: View) -> np.ndarray:
        return self._index.of(view).ages

    def unread(self, view: View) -> int:
        """How many of the view's pictures have not had their headers read yet."""
        unread = view.in_folders & ~self._index.of(view).is_read
        if unread.any():
            unread[view.hidden_with_copies()] = False
        return int(np.count_nonzero(unread))

    def of(self, picture: int, view: View) -> Facts | None:
        """None if the view may not know them."""
        return self._index.of(view).of(picture)

    def versions(self, picture: int, view: View, limit: int) -> list[str]:
        """The hashes of the edits, copies and burst frames that a picture is shown in place of."""
        near = _nearest(picture, view)
        alike = near[view.pictures[near].near_duplicates(view.pictures[[picture]])[:, 0]]
        rows = np.union1d(alike, self._index.of(view).of_same_shot(picture))
        return sorted(map(self._library.hash_of, view.showable(rows[rows != picture])))[:limit]

    def is_place(self, name: str) -> bool:
        """Whether the gazetteer has it."""
        try:
            return self._library.facts.gazetteer.knows(name)
        except MoodlensError:
            return False

    def _is_mood(self, name: str) -> bool:
        if not self._words.reader.knows(name):
            return False
        terms = self._words.reader.read(name, guessing=False).terms
        return len(terms) == 1 and terms[0].via in (Via.LEXICON, Via.COLOUR)


def _nearest(picture: int, view: View) -> Rows:
    own = view.pictures[[picture]]
    if view.codes:
        return along(view, own.vectors[0], view.in_folders, _NEAREST)
    offsets = (block.moods - own.moods for block in view.pictures.blocks())
    gaps = np.concatenate([np.einsum("ij,ij->i", each, each) for each in offsets])[view.rows]
    count = min(_NEAREST, len(gaps))
    return view.rows[np.argpartition(gaps, count - 1)[:count]]
