"""Refits bot/conversation/intents/model.npz: `python -m tools.intents`.

Two linear support vector machines learn the kinds of wording in messages/: one from n-grams
alone, for the colour engine, and one from n-grams beside the MiniLM embedding.
"""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from bot.conversation.intents.classifier import MODEL, WEIGHT_STEP
from bot.conversation.intents.features import SCALES, Vectoriser, excerpt, ngrams, tokens
from lexicon.script import is_chinese
from lexicon.unknown.meanings import Encode
from lexicon.vocabulary import glossary
from lexicon.vocabulary.lexicon import Lexicon

MESSAGES = MODEL.with_name("messages")
OPEN_ENDED = ("search", "palette", "board_make", "chatter", "aside", "photo_remark", "photo_aside")
"""Kinds that can be about anything, so their words say nothing of how follow-ups are worded."""
SLOT = re.compile("{(mood|subject)}")
FILLINGS = 25
"""Enough for the words around a slot to matter more than any one word in it."""
# These four were chosen on held-out messages; results change little around them.
COMMON_USES = 6
EMBEDDING_SCALE = 1.2
COST = 1.5
VOCABULARY_WEIGHT = 0.15


def read_messages() -> list[tuple[str, str]]:
    """Each message with its kind, which is the name of its file."""
    return [
        (path.stem, line)
        for path in sorted(MESSAGES.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def vocabulary() -> dict[str, list[str]]:
    """The words for each slot. Each is also a search when it is the whole message."""
    subjects = glossary.subjects()
    return {
        "mood": sorted(Lexicon.built_in().words),
        "subject": sorted({*subjects, *subjects.values()}),
    }


def sources_digest(messages: Sequence[tuple[str, str]]) -> str:
    """Changes with the messages, the way that they become n-grams, and the settings.

    The vocabulary is left out, so that a new word does not force a refit.
    """
    common = _common_words(messages)
    grams = [(kind, excerpt(text), ngrams(excerpt(text), common)) for kind, text in messages]
    settings = (SCALES, WEIGHT_STEP, EMBEDDING_SCALE, COST, VOCABULARY_WEIGHT, FILLINGS)
    return hashlib.sha256(repr((grams, settings)).encode()).hexdigest()


def build(messages: Sequence[tuple[str, str]], encode: Encode) -> dict[str, np.ndarray]:
    kinds, texts, weights = zip(*_examples(messages), strict=True)
    common = _common_words(messages)
    uses = Counter(
        gram for text in texts for grams in ngrams(text, common).values() for gram in grams
    )
    names = sorted(gram for gram in uses if uses[gram] > 1 or gram.startswith(("word", "pair")))
    counts = [uses[name] for name in names]
    columns, values = zip(*map(Vectoriser(names, counts, len(texts), common), texts), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    grams = sparse.csr_matrix((np.concatenate(values), np.concatenate(columns), starts))

    alone = _fit(grams, kinds, weights)
    both = sparse.hstack([grams, encode(texts) * EMBEDDING_SCALE], format="csr")
    beside = _fit(both, kinds, weights)
    return {
        "digest": _pack([sources_digest(messages)]),
        "kinds": _pack(alone.classes_),
        "ngrams": _pack(names),
        "uses": np.array(counts, np.uint16),
        "messages": np.array(len(texts)),
        "common": _pack(sorted(common)),
        "alone_weights": _in_steps(alone.coef_),
        "alone_bias": alone.intercept_.astype(np.float32),
        "beside_weights": _in_steps(beside.coef_[:, : len(names)]),
        "beside_bias": beside.intercept_.astype(np.float32),
        "embedding_weights": (beside.coef_[:, len(names) :] * EMBEDDING_SCALE).astype(np.float32),
    }


def _examples(messages: Sequence[tuple[str, str]]) -> list[tuple[str, str, float]]:
    """The kind, excerpt and weight of the messages, with slots filled, and of the vocabulary."""
    slots, generator = vocabulary(), random.Random(0)
    examples = []
    for kind, text in messages:
        if not SLOT.search(text):
            examples.append((kind, excerpt(text), 1.0))
            continue
        pieces = SLOT.split(text)
        choices = [
            [word for word in slots[slot] if is_chinese(word) == is_chinese(text)]
            for slot in pieces[1::2]
        ]
        for _ in range(FILLINGS):
            pieces[1::2] = map(generator.choice, choices)
            examples.append((kind, excerpt("".join(pieces)), VOCABULARY_WEIGHT))
    # A word that is also a message keeps that kind, unless only the screen can tell: "gorgeous".
    taken = {text for kind, text, _ in examples if kind != "praise"}
    words = {excerpt(word) for words in slots.values() for word in words} - taken
    return examples + [("search", word, VOCABULARY_WEIGHT) for word in sorted(words)]


def _common_words(messages: Sequence[tuple[str, str]]) -> set[str]:
    uses = Counter(
        word
        for kind, text in messages
        if kind not in OPEN_ENDED and not SLOT.search(text)
        for word in set(tokens(excerpt(text)))
    )
    return {word for word, count in uses.items() if count >= COMMON_USES}


def _fit(features: sparse.csr_matrix, kinds: Sequence[str], weights: Sequence[float]) -> LinearSVC:
    return LinearSVC(C=COST, dual=True, tol=0.01, random_state=0).fit(features, kinds, weights)


def _in_steps(weights: np.ndarray) -> np.ndarray:
    return np.round(weights / WEIGHT_STEP).clip(-127, 127).astype(np.int8, order="C")


def _pack(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def main() -> None:
    from core.models.encoders import MeaningEncoder
    from core.models.store import ModelStore

    arrays = build(read_messages(), MeaningEncoder(ModelStore()))
    np.savez_compressed(MODEL, allow_pickle=False, **arrays)
    print(f"Wrote {MODEL}")


if __name__ == "__main__":
    main()
