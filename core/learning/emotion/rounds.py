"""Which picture to ask about next."""

import numpy as np

from core.analysis.pictures import Rows
from core.index.features import View
from core.learning.emotion.models import MIN_PERSONAL_PICTURES
from core.learning.emotion.pairs import Pair
from core.learning.emotion.ratings import Ratings
from core.learning.emotion.space import features_of
from core.store.library import Library

ROUND_SIZE = MIN_PERSONAL_PICTURES
"""Pictures in one round, which is thus enough for a first personal space."""
# The least familiar of a few is varied; that of a whole library is an oddity.
_CANDIDATES = 24
_COMPARED = 300


class Rounds:
    """Chooses the pictures of a round of ratings."""

    def __init__(self, library: Library, ratings: Ratings) -> None:
        self._library = library
        self._ratings = ratings

    def next_picture(
        self, view: View, person: int, pair: Pair, seed: int | None = None, *, editor: bool = True
    ) -> int | None:
        """Picks a picture that is unlike those which the person has already answered for.

        Pictures that were rated on related pairs come first, as factors show only where pairs share
        pictures. Only an `editor` is led by what others have rated.
        """
        random = np.random.default_rng(seed)

        def rows_of(digests: list[str]) -> Rows:
            ids = np.array(sorted(self._library.ids(digests).values()), np.intp)
            return ids[ids < len(view.pictures)]

        answered = rows_of(self._ratings.answered(person, pair))
        sets = self._ratings.pairs.sets().values()
        related = next((set_ for set_ in sets if pair in set_), [pair])
        seen = view.pictures[random.permutation(answered)[:_COMPARED]]
        for pool in (
            rows_of(self._ratings.pictures_in_use(person, related, common=editor)),
            view.rows,
        ):
            fresh = random.permutation(pool[~np.isin(pool, answered)])
            for start in range(0, len(fresh), _CANDIDATES):
                rows = view.showable(fresh[start : start + _CANDIDATES])
                if len(rows) and len(seen):
                    gaps = features_of(view.pictures[rows])[:, np.newaxis] - features_of(seen)
                    return int(rows[np.square(gaps).sum(axis=-1).min(axis=1).argmax()])
                if len(rows):
                    return int(rows[0])
        return None
