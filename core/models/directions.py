"""Turns a mood word into a direction in the space of picture embeddings."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from lexicon.mood import WEIGHTS, Floats, Mood
from lexicon.query import Sense
from lexicon.unknown.meanings import Encode
from lexicon.vocabulary.entries import Entry
from lexicon.vocabulary.lexicon import Lexicon

TABLE_FILE = Path(__file__).with_name("directions.npz")
# Scenes, colour and light, "feels", "sight": the groups of `prompts`.
GROUP_WEIGHTS = np.array([0.6, 0.3, 0.55, 0.45], dtype=np.float32)
_MOOD_WIDTH = 0.12
_ANYTHING = ("a picture", "a landscape", "an object", "a plant", "a building", "a texture")
# Captions name a woman or a lake, so the model hardly knows them as "people" or "water".
_KINDS = (
    (
        {"people", "person", "persons", "human", "humans", "anyone", "figures", "figure"},
        ("a person", "a woman", "a man", "a child", "a group of people"),
    ),
    ({"animal", "animals"}, ("an animal", "a dog", "a cat", "a bird", "wildlife")),
    ({"water"}, ("water", "a lake", "the sea", "a river")),
)


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)


def prompts(entry: Entry) -> list[Sequence[str]]:
    """The texts that describe an entry to the model, in groups, the same way for every entry."""
    names = entry.english or (entry.word,)
    return [
        entry.cues[:-1] or entry.cues,
        entry.cues[-1:] if len(entry.cues) > 1 else (),
        [f"a photo that feels {name}" for name in names[:3]],
        [f"what a {names[0]} sight"],
    ]


def fingerprint(entry: Entry) -> int:
    return zlib.crc32(repr([list(group) for group in prompts(entry)]).encode())


def own_direction(group_means: Floats, centres: Floats, weights: Floats = GROUP_WEIGHTS) -> Floats:
    """Returns a word's direction without the part that all mood words share.

    What all mood words share only finds pictures that suit any of them, so it is taken out.
    """
    return unit(weights @ unit(group_means - centres))


@dataclass(frozen=True, eq=False)
class DirectionTable:
    """One row for each built-in entry. `python -m tools.directions` rebuilds it."""

    words: Floats
    fingerprints: Floats
    moods: Mood
    neighbours: Floats
    """The rows of each word's closest synonyms, itself among them."""
    own: Floats
    centres: Floats
    """The mean of each group of prompts over all words."""
    basis: Floats
    """The main axes of `own`, as columns, each as long as the words spread along it."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.tolist())}

    def smoothed(self, row: int) -> Floats:
        """Returns a word's direction blended with its synonyms'.

        Synonyms agree on the feeling and differ in the accidents of their prompts.
        """
        return unit(self.own[row] + 2 * unit(self.own[self.neighbours[row]].sum(axis=0)))

    def of_mood(self, mood: Mood) -> Floats:
        """The direction that the words nearest to this mood have in common."""
        distances = np.square(self.moods - mood) @ WEIGHTS
        return unit(np.exp((distances.min() - distances) / _MOOD_WIDTH) @ self.own)


@cache
def shipped_table() -> DirectionTable:
    with np.load(TABLE_FILE) as stored:
        arrays = dict(stored)
    own, basis = (arrays[name].astype(np.float32) for name in ("own", "basis"))
    return DirectionTable(**arrays | {"own": unit(own), "basis": basis})


class Directions:
    """Gives mood words and subjects their directions among picture embeddings."""

    def __init__(self, encode: Encode | None) -> None:
        self._encode = encode

    def of_senses(self, senses: Sequence[Sense], lexicon: Lexicon) -> Floats:
        entries = [lexicon.entries[lexicon.row(sense.word)] for sense in senses]
        shares = np.array([sense.share for sense in senses], dtype=np.float32)
        return unit(shares @ np.stack([self._of_entry(entry) for entry in entries]))

    def of_subjects(self, subjects: Sequence[str]) -> Floats:
        assert self._encode, "only the full engine sees subjects"
        return self._encode(subjects)

    def of_presence(self, subject: str) -> Floats:
        """Returns a direction on which pictures with the subject lie above 0, to rule it out by."""
        kinds = next((kinds for names, kinds in _KINDS if subject in names), (subject,))
        return unit(self.of_subjects(kinds).mean(axis=0) - self.of_subjects(_ANYTHING).mean(axis=0))

    def _of_entry(self, entry: Entry) -> Floats:
        table, mood = shipped_table(), np.array(entry.mood, dtype=np.float32)
        row = table.rows.get(entry.word)
        if row is None or table.fingerprints[row] != fingerprint(entry):
            return unit(self._described(entry) + table.of_mood(mood))
        if (mood == table.moods[row]).all():
            return table.smoothed(row)
        # This installation rates the word differently.
        return unit(table.smoothed(row) + table.of_mood(mood) - table.of_mood(table.moods[row]))

    def _described(self, entry: Entry) -> Floats:
        centres = shipped_table().centres
        if self._encode is None:
            return np.zeros(centres.shape[1], np.float32)
        groups = zip(prompts(entry), centres, strict=True)
        means = [self._encode(texts).mean(axis=0) if texts else centre for texts, centre in groups]
        return own_direction(np.stack(means), centres)
