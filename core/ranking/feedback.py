"""What votes say about a query: one signal for the person's own, and one for everyone else's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.library.catalogue import Catalogue, View
from core.ranking.directions import Directions, unit
from core.ranking.signal import Signal
from core.ranking.taste import TasteSpace
from core.votes import LATEST_QUERIES, Vote, Votes
from core.words import STEP_SEPARATOR, Words
from lexicon.mood import Floats
from lexicon.query import Query
from lexicon.reader import Reader

RELATED = 0.6
"""The cosine between two queries' meanings from which votes on one start to count for the other."""
SAME = 0.9


@dataclass(frozen=True, eq=False)
class _Gist:
    """What a query means, whichever words and language it came in."""

    direction: Floats | None
    things: frozenset[tuple[str, bool]]
    """Subjects and colours, each wanted or not."""

    def kinship(self, other: "_Gist") -> float:
        shared = (len(self.things & other.things) + 0.5) / (len(self.things | other.things) + 0.5)
        if self.direction is None or other.direction is None:
            both = self.direction is other.direction
            return shared * (1 if both else 0.5) if self.things & other.things else 0
        cosine = float(self.direction @ other.direction)
        return shared * min(1, max(0, (cosine - RELATED) / (SAME - RELATED)))


class Feedback:
    def __init__(
        self, votes: Votes, catalogue: Catalogue, words: Words, directions: Directions
    ) -> None:
        self._votes = votes
        self._catalogue = catalogue
        self._words = words
        self._directions = directions
        self._gist_of_text = lru_cache(2 * LATEST_QUERIES)(self._read)

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        texts = self._votes.queries() if query.terms else []
        if not texts:
            return []
        reader = self._words.reader
        gist = self._gist(query, reader)
        kin = {text: k for text in texts if (k := gist.kinship(self._gist_of_text(text, reader)))}
        opinions = _opinions(self._votes.on(kin), kin)
        digests, voted = self._catalogue.known({h for each in opinions.values() for h in each})
        if not digests:
            return []
        space = TasteSpace(view.cross_section())
        rows = {digest: row for row, digest in enumerate(digests)}
        tastes = {}
        for voter, opinion in opinions.items():
            if known := [digest for digest in opinion if digest in rows]:
                values = np.array([opinion[digest] for digest in known], dtype=np.float32)
                tastes[voter] = space.taste(voted[[rows[digest] for digest in known]], values)
        own = [space.own_signal(tastes.pop(person))] if person in tastes else []
        return own + ([space.community_signal(list(tastes.values()))] if tastes else [])

    def _read(self, text: str, reader: Reader) -> _Gist:
        return self._gist(self._words.read_steps(text.split(STEP_SEPARATOR)), reader)

    def _gist(self, query: Query, reader: Reader) -> _Gist:
        moods = [
            term.weight * self._directions.of_senses(term.senses, reader.lexicon)
            for term in query.terms
            if term.senses
        ]
        things = frozenset((term.match, term.weight > 0) for term in query.terms if not term.senses)
        return _Gist(unit(np.sum(moods, axis=0)) if moods else None, things)


def _opinions(votes: Sequence[Vote], kinship: dict[str, float]) -> dict[int, dict[str, float]]:
    """By person and picture, newest first. Repeating a vote under synonyms adds nothing."""
    opinions: dict[int, dict[str, float]] = defaultdict(dict)
    for vote in votes:
        value = vote.value * kinship[vote.query]
        if abs(value) > abs(opinions[vote.person].get(vote.hash, 0)):
            opinions[vote.person][vote.hash] = value
    return opinions
