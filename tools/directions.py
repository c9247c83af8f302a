"""Rebuilds core/models/directions.npz, after a change to the lexicon or the prompts.

python -m tools.directions
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rich.progress import track

from core.models.directions import (
    GROUP_WEIGHTS,
    TABLE_FILE,
    DirectionTable,
    fingerprint,
    own_direction,
    prompts,
)
from core.models.encoders import TextEncoder
from core.models.store import SIGLIP, ModelStore
from core.processors import usable_cores
from core.store.database import Database
from lexicon.mood import WEIGHTS, Floats
from lexicon.vocabulary.lexicon import Lexicon

NEIGHBOURS = 12
MOOD_PENALTY = 0.1
AXES = 112


def embed_prompts(lexicon: Lexicon) -> Floats:
    """Shaped (entry, group, channel). The first run takes minutes; later ones reuse its work."""
    store = ModelStore()
    encode = TextEncoder(store)
    cache = Database(store.folder(SIGLIP) / "prompts.db")
    cache.execute("CREATE TABLE IF NOT EXISTS prompts (text TEXT PRIMARY KEY, vector BLOB)")
    known = dict(cache.execute("SELECT text, vector FROM prompts"))
    groups = [prompts(entry) for entry in lexicon.entries]
    missing = sorted({text for entry in groups for group in entry for text in group} - set(known))
    with ThreadPoolExecutor(usable_cores()) as pool:
        vectors = pool.map(lambda text: encode([text]).tobytes(), missing)
        for text, vector in zip(track(missing, "Embedding"), vectors, strict=True):
            cache.execute("INSERT INTO prompts VALUES (?, ?)", text, vector)
            known[text] = vector

    def mean(group: list[str]) -> Floats:
        return np.mean([np.frombuffer(known[text], np.float32) for text in group], axis=0)

    return np.array([[mean(group) for group in entry] for entry in groups])


def build(lexicon: Lexicon, means: Floats, weights: Floats = GROUP_WEIGHTS) -> DirectionTable:
    centres = means.mean(axis=0)
    own = own_direction(means, centres, weights)
    mood_gaps = np.square(lexicon.moods[:, np.newaxis] - lexicon.moods) @ WEIGHTS
    neighbours = np.argsort(MOOD_PENALTY * mood_gaps - own @ own.T, axis=1)[:, :NEIGHBOURS]
    _, spreads, axes = np.linalg.svd(own, full_matrices=False)
    return DirectionTable(
        np.array([entry.word for entry in lexicon.entries]),
        np.array([fingerprint(entry) for entry in lexicon.entries], dtype=np.uint32),
        lexicon.moods,
        neighbours.astype(np.int16),
        own,
        centres,
        (axes.T * spreads / spreads[0])[:, :AXES].astype(np.float16),
    )


def main() -> None:
    lexicon = Lexicon.built_in()
    table = build(lexicon, embed_prompts(lexicon))
    levels = np.rint(table.own / np.abs(table.own).max(axis=1, keepdims=True) * 127)
    np.savez(TABLE_FILE, **vars(table) | {"own": levels.astype(np.int8)})


if __name__ == "__main__":
    main()
