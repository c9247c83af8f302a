"""Which picture to ask about next."""

import zlib

import numpy as np

from core.analysis.pictures import Mask, Rows
from core.index.features import View
from core.learning.emotion.pair_model import RATING_ODDS
from core.learning.emotion.pairs import Pair
from core.learning.emotion.ratings import Ratings
from core.learning.rules import Rule, learn_rule, most_informative
from core.store.library import Library

ROUND_SIZE = 20
# More candidates gain nothing on simulated raters, and bring up oddities.
_CANDIDATES = 64
_COMPARED = 100
_FIRST_GUESS = 6
"""From this many ratings on, what they suggest steers the next question."""


class Rounds:
    """Chooses the pictures of a round of ratings."""

    def __init__(self, library: Library, ratings: Ratings) -> None:
        self._library = library
        self._ratings = ratings

    def next_picture(
        self, view: View, person: int, pair: Pair, *, editor: bool = True, avoid: Mask | None = None
    ) -> int | None:
        """Picks the picture whose rating would teach the most. Until it has one, it is the same.

        Pictures that were rated on related pairs come first, as factors show only where pairs share
        pictures. Only an `editor` is led by what others have rated.

        Pictures marked in `avoid` are never picked.
        """

        def rows_of(digests: list[str]) -> Rows:
            ids = np.array(sorted(self._library.ids(digests).values()), np.intp)
            return ids[ids < len(view.pictures)]

        answered = rows_of(self._ratings.answered(person, pair))
        random = np.random.default_rng(zlib.crc32(f"{person} {pair.name} {len(answered)}".encode()))
        sets = self._ratings.pairs.sets().values()
        related = next((set_ for set_ in sets if pair in set_), [pair])
        seen = view.pictures[random.permutation(answered)[:_COMPARED]]
        rule = self._rule_so_far(view, person, pair)
        for pool in (
            rows_of(self._ratings.pictures_in_use(person, related, common=editor)),
            view.rows,
        ):
            fresh = random.permutation(pool[~np.isin(pool, answered)])
            fresh = fresh if avoid is None else fresh[~avoid[fresh]]
            for start in range(0, len(fresh), _CANDIDATES):
                if len(rows := view.showable(fresh[start : start + _CANDIDATES])):
                    return int(rows[most_informative(view.pictures[rows], seen, RATING_ODDS, rule)])
        return None

    def _rule_so_far(self, view: View, person: int, pair: Pair) -> Rule | None:
        given = self._ratings.given(person, pair)
        ids = self._library.ids(sorted(given)[:_COMPARED])
        ids = {digest: id for digest, id in ids.items() if id < len(view.pictures)}
        values = np.array([given[digest] for digest in ids], np.float32)
        if len(values) < _FIRST_GUESS or not np.ptp(values):
            return None
        return learn_rule(view.pictures[list(ids.values())], values, RATING_ODDS)
