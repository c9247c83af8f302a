"""What votes say about a query: one signal for the person's own, and one for everyone else's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from core.index.features import FeatureIndex, View
from core.learning.taste import TasteSpace
from core.learning.votes import EXAMPLES_MARK, StoredVote, Votes
from core.learning.words import STEP_SEPARATOR, Words
from core.models.directions import Directions, unit
from core.ranking.signal import Signal
from lexicon.mood import Floats
from lexicon.parse.edits import read_steps
from lexicon.query import Query
from lexicon.reader import Reader

# Chosen by eye; `benchmarks.feedback` measures how votes carry over.
RELATED = 0.6
"""The cosine between two queries' meanings from which votes on one start to count for the other."""
SAME = 0.9
ONE_VOTE = 0.75
"""Queries this similar share one standing vote on a picture."""
GUESSED_QUERIES = 20
"""Guessing at unknown words calls the model, so it is for the searcher's own latest queries."""
_CACHED_TOPICS = 6000


@dataclass(frozen=True, eq=False)
class _Topic:
    """What a query means, whichever words and language it came in."""

    direction: Floats | None
    things: frozenset[tuple[str, bool]]
    """Subjects and colours, each wanted or not."""
    examples: str = ""

    def similarity(self, other: "_Topic") -> float:
        if self.examples != other.examples:
            return 0
        # Words only steer a look-alike search, so they are half of what it is about.
        return (1 + self._by_words(other)) / 2 if self.examples else self._by_words(other)

    def _by_words(self, other: "_Topic") -> float:
        shared = (len(self.things & other.things) + 0.5) / (len(self.things | other.things) + 0.5)
        if self.direction is None or other.direction is None:
            both = self.direction is other.direction
            return shared * (1 if both else 0.5) if self.things & other.things else 0
        cosine = float(self.direction @ other.direction)
        return shared * min(1, max(0, (cosine - RELATED) / (SAME - RELATED)))


def joined_query(examples: str, steps: Sequence[str]) -> str:
    """The text that votes are stored under, from a search's steps and any examples' hash."""
    return STEP_SEPARATOR.join([EXAMPLES_MARK + examples, *steps] if examples else steps)


def split_query(text: str) -> tuple[str, list[str]]:
    """The reverse of `joined_query`."""
    first, *rest = text.split(STEP_SEPARATOR)
    return (first[1:], rest) if first.startswith(EXAMPLES_MARK) else ("", [first, *rest])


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
        examples = split_query(query.text)[0]
        if not (query.terms or examples):
            return []
        own_texts, shared_texts = self._votes.own_queries(person), self._votes.shared_queries()
        if not (own_texts or shared_texts):
            return []
        topic = replace(self._topic(query, self._words.reader), examples=examples)
        relevant = self._related(query.text, topic, shared_texts, guessed=0)
        opinions = _opinions(self._votes.of_others(person, relevant), relevant)
        relevant = self._related(query.text, topic, own_texts, GUESSED_QUERIES)
        opinions |= _opinions(self._votes.own(person, relevant), relevant)
        digests, voted = self._index.known({h for each in opinions.values() for h in each})
        if not digests:
            return []
        space = TasteSpace(view.cross_section())
        rows = {digest: row for row, digest in enumerate(digests)}
        own, tastes = [], []
        for voter, opinion in opinions.items():
            if known := [digest for digest in opinion if digest in rows]:
                values = np.array([opinion[digest] for digest in known], dtype=np.float32)
                pictures = voted[[rows[digest] for digest in known]]
                if voter == person:
                    own.append(space.own_signal(pictures, values))
                else:
                    tastes.append(space.taste(pictures, values))
        return own + ([space.community_signal(tastes)] if tastes else [])

    def alike(self, person: int, text: str) -> list[str]:
        """The query, and the person's voted ones that are the same search in other words."""
        text, texts = text.casefold(), self._votes.own_queries(person)
        if not set(texts) - {text}:
            return [text]
        topic = self._topics(self._words.reader)(text, True)
        related = self._related(text, topic, texts, GUESSED_QUERIES)
        return [other for other, similarity in related.items() if similarity >= ONE_VOTE]

    def _related(
        self, asked: str, topic: _Topic, texts: Sequence[str], guessed: int
    ) -> dict[str, float]:
        """How far votes on each text count. Unknown words are guessed at in the first few."""
        topic_of, asked = self._topics(self._words.reader), asked.casefold()
        found = {
            text: topic.similarity(topic_of(text, place < guessed))
            for place, text in enumerate(texts)
        }
        found |= {text: 1 for text in texts if text.replace(STEP_SEPARATOR, ", ") == asked}
        return {text: similarity for text, similarity in found.items() if similarity} | {asked: 1}

    def _topic_of_text(self, reader: Reader, text: str, guessing: bool) -> _Topic:
        examples, steps = split_query(text)
        query = read_steps(partial(reader.read, guessing=guessing), steps)
        return replace(self._topic(query, reader), examples=examples)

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
