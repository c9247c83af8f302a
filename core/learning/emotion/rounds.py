"""Which picture to ask about next."""

import zlib

import numpy as np

from core.analysis.pictures import Rows
from core.index.features import View
from core.learning.emotion.pair_model import RATING_ODDS
from core.learning.emotion.pairs import Pair
from core.learning.emotion.ratings import Ratings
from core.learning.rules import most_informative
from core.store.library import Library

ROUND_SIZE = 20
# More candidates gain nothing on simulated raters, and bring up oddities.
_CANDIDATES = 64
_COMPARED = 300


class Rounds:
    """Chooses the pictures of a round of ratings."""

    def __init__(self, library: Library, ratings: Ratings) -> None:
        self._library = library
        self._ratings = ratings

    def next_picture(
        self, view: View, person: int, pair: Pair, *, editor: bool = True
    ) -> int | None:
        """Picks the picture whose rating would teach the most. Until it has one, it is the same.

        Pictures that were rated on related pairs come first, as factors show only where pairs share
        pictures. Only an `editor` is led by what others have rated.
        """

        def rows_of(digests: list[str]) -> Rows:
            ids = np.array(sorted(self._library.ids(digests).values()), np.intp)
            return ids[ids < len(view.pictures)]

        answered = rows_of(self._ratings.answered(person, pair))
        random = np.random.default_rng(zlib.crc32(f"{person} {pair.name} {len(answered)}".encode()))
        sets = self._ratings.pairs.sets().values()
        related = next((set_ for set_ in sets if pair in set_), [pair])
        seen = view.pictures[random.permutation(answered)[:_COMPARED]]
        for pool in (
            rows_of(self._ratings.pictures_in_use(person, related, common=editor)),
            view.rows,
        ):
            fresh = random.permutation(pool[~np.isin(pool, answered)])
            for start in range(0, len(fresh), _CANDIDATES):
                if len(rows := view.showable(fresh[start : start + _CANDIDATES])):
                    return int(rows[most_informative(view.pictures[rows], seen, RATING_ODDS)])
        return None
