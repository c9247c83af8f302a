"""Rebuilds lexicon/vocabulary/tables/meanings.npz: `python -m tools.meanings`.

Ridge regressions learn a word's mood, and whether it is a mood at all, from our own labels: the
lexicon, its cues, the glossary and connotations.csv. The model-free one also learns from what the
other says about common Chinese words.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from lexicon.mood import AROUSAL, DIMENSIONS, PLEASURE, Floats
from lexicon.parse.grammar import MARKERS
from lexicon.spreadsheet import read_rows
from lexicon.unknown.meanings import TABLE, Encode, character_features
from lexicon.vocabulary import dictionaries, glossary
from lexicon.vocabulary.lexicon import Lexicon

CONNOTATIONS = Path(__file__).with_name("connotations.csv")
MOODINESS = len(DIMENSIONS)
OUTPUTS = MOODINESS + 1
CHARACTER_SCALE = 0.6
PENALTY = 1.0
MODEL_SHARE = 0.7
"""The two regressions err differently, so the full engine uses a blend."""
LABEL_SHARE = 0.6
"""For a labelled word; the regression, which smooths whole numbers, has the rest."""
ENGLISH_WEIGHT, PICTURED_WEIGHT, TAUGHT_WEIGHT = 0.3, 0.15, 0.3
CUE_DOUBT = 2
"""A word's mood from the cues is shrunk as if this many neutral entries also named it."""
TAUGHT_TAGS = {"a", "ad", "an", "i", "l", "n", "v", "vn", "z"}
TAUGHT_WORDS = 12_000


@dataclass(frozen=True)
class Label:
    outputs: Floats
    """NaN where the source says nothing."""
    weight: float = 1.0


def chinese_words(tags: set[str], count: int) -> list[str]:
    """The commonest words with these parts of speech."""
    return dictionaries.commonest_chinese(tags)[:count]


def sources_digest() -> str:
    entries = [(e.word, e.mood, e.english, e.cues) for e in Lexicon.built_in().entries]
    sources = (entries, sorted(glossary.subjects().items()), sorted(_connotations().items()))
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def build(encode: Encode) -> dict[str, np.ndarray]:
    lexicon = Lexicon.built_in()
    labels = _labels(lexicon)
    taught = [w for w in chinese_words(TAUGHT_TAGS, TAUGHT_WORDS) if w not in labels]
    words = [*labels, *taught]
    characters, letters = _character_matrix(words)
    vectors = encode(words)
    features = sparse.hstack([vectors, letters * CHARACTER_SCALE], format="csr")
    known = np.array([label.outputs for label in labels.values()])
    weights = np.array([label.weight for label in labels.values()])

    slopes, intercept = _fit(features[: len(labels)], known, weights, intercept=True)
    outputs = features @ slopes + intercept
    predicted = outputs[: len(labels)]
    outputs[: len(labels)] = np.where(
        np.isnan(known), predicted, LABEL_SHARE * known + (1 - LABEL_SHARE) * predicted
    )
    all_weights = np.concatenate([weights, np.full(len(taught), TAUGHT_WEIGHT)])
    alone, _ = _fit(letters, outputs, all_weights, intercept=False)

    rated = [row for row, word in enumerate(labels) if word.isascii() or word not in lexicon]
    width = vectors.shape[1]
    slopes, intercept = slopes * MODEL_SHARE, intercept * MODEL_SHARE
    return {
        "digest": packed_lines([sources_digest()]),
        "rated": packed_lines(words[row] for row in rated),
        "ratings": _compact(outputs[rated]),
        "characters": packed_lines(characters),
        "beside_model": _compact(slopes[width:] * CHARACTER_SCALE + (1 - MODEL_SHARE) * alone),
        "alone": _compact(alone),
        "embedding": np.vstack([slopes[:width], intercept]).astype(np.float16),
        "entries": packed_lines(entry.word for entry in lexicon.entries),
        "vectors": _entry_vectors(lexicon, encode),
    }


def _labels(lexicon: Lexicon) -> dict[str, Label]:
    pictured = _pictured(lexicon)
    labels = {word: Label(outputs, PICTURED_WEIGHT) for word, outputs in pictured.items()}
    for name, english in glossary.subjects().items():
        found = [pictured[word] for word in english.lower().split() if word in pictured]
        outputs = np.mean(found, axis=0) if found else np.full(OUTPUTS, np.nan, np.float32)
        outputs[MOODINESS] = -1
        labels[name] = Label(outputs, 0.5)
    for word, (pleasure, arousal) in _connotations().items():
        outputs = labels[word].outputs if word in labels else np.full(OUTPUTS, np.nan, np.float32)
        outputs[[PLEASURE, AROUSAL]] = pleasure, arousal
        if word.isascii():
            outputs[MOODINESS] = 1
        labels[word] = Label(outputs)
    for word in lexicon.words:
        outputs = np.append(lexicon.mood(lexicon.senses(word)), np.float32(1))
        labels[word] = Label(outputs, ENGLISH_WEIGHT if word.isascii() else 1)
    return labels


def _pictured(lexicon: Lexicon) -> dict[str, Floats]:
    """A word in the cues takes the mood of the entries that it illustrates."""
    rows: dict[str, set[int]] = {}
    things = set()
    for row, entry in enumerate(lexicon.entries):
        for cue in entry.cues:
            words = re.findall(r"[a-z]{3,}(?!['a-z])", cue.lower())
            for word in words:
                rows.setdefault(word, set()).add(row)
            if cue != entry.cues[-1]:
                things.add(words[-1])
    return {
        word: np.append(
            lexicon.moods[sorted(found)].sum(axis=0) / (len(found) + CUE_DOUBT),
            -1 if word in things else np.nan,
        )
        for word, found in rows.items()
        if word not in MARKERS
    }


def _connotations() -> Mapping[str, tuple[float, float]]:
    return {
        word: (row.number("pleasure"), row.number("arousal"))
        for row in read_rows(CONNOTATIONS, ("pleasure", "arousal", "words"))
        for word in row["words"].split()
    }


def _character_matrix(words: Sequence[str]) -> tuple[list[str], sparse.csr_matrix]:
    columns: dict[str, int] = {}
    cells = [
        (amount, row, columns.setdefault(character, len(columns)))
        for row, word in enumerate(words)
        for character, amount in character_features(word)
    ]
    amounts, *places = zip(*cells, strict=True)
    return list(columns), sparse.csr_matrix((amounts, places), shape=(len(words), len(columns)))


def _fit(
    features: sparse.csr_matrix, targets: Floats, weights: Floats, *, intercept: bool
) -> tuple[Floats, Floats]:
    fits = []
    for target in targets.T:
        given = ~np.isnan(target)
        ridge = Ridge(PENALTY, fit_intercept=intercept)
        fits.append(ridge.fit(features[given], target[given], weights[given]))
    return np.array([fit.coef_ for fit in fits]).T, np.array([fit.intercept_ for fit in fits])


def _entry_vectors(lexicon: Lexicon, encode: Encode) -> np.ndarray:
    """Half the word and half its English, which helps where the model misreads an idiom."""
    vectors = np.array(
        [encode([e.word])[0] + encode(e.english[:3]).mean(axis=0) for e in lexicon.entries]
    )
    return np.asarray(np.round(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 15), np.int8)


def _compact(values: Floats) -> np.ndarray:
    return (np.round(values * 64) / 64).astype(np.float16)


def packed_lines(words: Iterable[str]) -> np.ndarray:
    """Stores words as one array of bytes, which loads without pickle."""
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def main() -> None:
    from core.models.encoders import MeaningEncoder
    from core.models.store import ModelStore

    np.savez_compressed(TABLE, allow_pickle=False, **build(MeaningEncoder(ModelStore())))
    print(f"Wrote {TABLE}")


if __name__ == "__main__":
    main()
