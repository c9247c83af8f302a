"""Rebuilds core/analysis/kinds.npz, after a change to the prompts or the model.

python -m tools.kinds
"""

import numpy as np

from core.analysis.kinds import PROMPTS, TABLE_FILE
from core.models.encoders import TextEncoder
from core.models.store import ModelStore

if __name__ == "__main__":
    texts = [text for group in PROMPTS.values() for text in group]
    vectors = TextEncoder(ModelStore())(texts).astype(np.float16)
    np.savez_compressed(TABLE_FILE, texts=texts, vectors=vectors)
