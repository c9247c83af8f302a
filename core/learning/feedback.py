"""What votes say about a query: one signal for the person's own, and one for everyone else's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from core.index.features import FeatureIndex, View
from core.learning.taste import TasteSpace
from core.learning.votes import StoredVote, Votes
from core.learning.words import STEP_SEPARATOR, Words
from core.models.directions import Directions, unit
from core.ranking.signal import Signal
from lexicon.edits import read_steps
from lexicon.mood import Floats
from lexicon.query import Query
from lexicon.reader import Reader

# Chosen by eye; `benchmarks.feedback` measures how votes carry over.
RELATED = 0.6
"""The cosine between two queries' meanings from which votes on one start to count for the other."""
SAME = 0.9
GUESSED_QUERIES = 20
"""Guessing at unknown words calls the model, so it is for the searcher's own latest queries."""
_CACHED_TOPICS = 6000


@dataclass(frozen=True, eq=False)
class _Topic:
    """What a query means, whichever words and language it came in."""

    direction: Floats | None
    things: frozenset[tuple[str, bool]]
    """Subjects and colours, each wanted or not."""

    def similarity(self, other: "_Topic") -> float:
        shared = (len(self.things & other.things) + 0.5) / (len(self.things | other.things) + 0.5)
        if self.direction is None or other.direction is None:
            both = self.direction is other.direction
            return shared * (1 if both else 0.5) if self.things & other.things else 0
        cosine = float(self.direction @ other.direction)
        return shared * min(1, max(0, (cosine - RELATED) / (SAME - RELATED)))


class Feedback:
    """The signal source for votes, which carry over between queries of similar meaning."""

    def __init__(
        self, votes: Votes, index: FeatureIndex, words: Words, directions: Directions
    ) -> None:
        self._votes = votes
        self._index = index
        self._words = words
        self._directions = directions
        # Only the latest reader's topics are kept, as a change of lexicon outdates them.
        self._topics = lru_cache(1)(
            lambda reader: lru_cache(_CACHED_TOPICS)(partial(self._topic_of_text, reader))
        )

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        if not query.terms:
            return []
        own_texts, shared_texts = self._votes.own_queries(person), self._votes.shared_queries()
        if not (own_texts or shared_texts):
            return []
        reader, asked = self._words.reader, query.text.casefold()
        topic, topic_of = self._topic(query, reader), self._topics(reader)

        def related(texts: Sequence[str], *, guessing: bool) -> dict[str, float]:
            found = {text: topic.similarity(topic_of(text, guessing)) for text in texts}
            found |= {text: 1 for text in texts if text.replace(STEP_SEPARATOR, ", ") == asked}
            return {text: similarity for text, similarity in found.items() if similarity}

        relevant = related(shared_texts, guessing=False) | {asked: 1}
        opinions = _opinions(self._votes.of_others(person, relevant), relevant)
        relevant = related(own_texts[GUESSED_QUERIES:], guessing=False)
        relevant |= related(own_texts[:GUESSED_QUERIES], guessing=True) | {asked: 1}
        opinions |= _opinions(self._votes.own(person, relevant), relevant)
        digests, voted = self._index.known({h for each in opinions.values() for h in each})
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

    def _topic_of_text(self, reader: Reader, text: str, guessing: bool) -> _Topic:
        query = read_steps(partial(reader.read, guessing=guessing), text.split(STEP_SEPARATOR))
        return self._topic(query, reader)

    def _topic(self, query: Query, reader: Reader) -> _Topic:
        moods = [
            term.weight * self._directions.of_senses(term.senses, reader.lexicon)
            for term in query.terms
            if term.senses
        ]
        things = frozenset((term.match, term.weight > 0) for term in query.terms if not term.senses)
        return _Topic(unit(np.sum(moods, axis=0)) if moods else None, things)


def _opinions(
    votes: Sequence[StoredVote], similarity: dict[str, float]
) -> dict[int, dict[str, float]]:
    """Each person's strongest vote on each picture, so that repeats under synonyms add nothing."""
    opinions: dict[int, dict[str, float]] = defaultdict(dict)
    for vote in votes:
        value = vote.value * similarity[vote.query]
        if abs(value) > abs(opinions[vote.person].get(vote.hash, 0)):
            opinions[vote.person][vote.hash] = value
    return opinions
