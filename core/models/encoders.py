"""Pictures and texts to unit vectors. Each encoder loads its model when it is first used."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from core.models.store import MINILM, SIGLIP, ModelStore
from core.processors import usable_cores
from lexicon.mood import Floats

if TYPE_CHECKING:
    from core.models.session import Session
    from core.models.tokens import Tokenizer, TokenVectors

WIDTH = 768
TEXT_TOKENS = 64
PICTURE_SIDE = 224
PATCH_SIDE = 16
REMEMBERED_TEXTS = 2048
_WORKERS = ThreadPoolExecutor(usable_cores(), "encoder")


def patches(image: Image.Image, side: int = PICTURE_SIDE) -> Floats:
    pixels = np.asarray(image.resize((side, side), Image.Resampling.BILINEAR))
    across = side // PATCH_SIDE
    grid = pixels.reshape(across, PATCH_SIDE, across, -1).transpose(0, 2, 1, 3)
    return np.asarray(grid.reshape(1, across * across, -1) / np.float32(127.5) - 1)


class Encoder:
    """Loads one of a model's graphs on first use."""

    model = SIGLIP
    graph = "text.onnx"

    def __init__(self, store: ModelStore) -> None:
        self._store = store
        self._loading = threading.Lock()
        self._session: Session | None = None

    def folder(self) -> Path:
        return self._store.folder(self.model)

    def load(self) -> "Session":
        from core.models.session import Session

        with self._loading:
            if self._session is None:
                self._session = Session(self.folder() / self.graph)
            return self._session


class PictureEncoder(Encoder):
    """Turns a picture into a unit vector."""

    graph = "picture.onnx"

    def __call__(self, image: Image.Image) -> Floats:
        return self.load().embed(patches(image))


class _TokenEncoder(Encoder, ABC):
    def __init__(self, store: ModelStore) -> None:
        super().__init__(store)
        self._embed = lru_cache(REMEMBERED_TEXTS)(self._embed_afresh)

    def __call__(self, texts: Sequence[str]) -> Floats:
        if len(texts) == 1:
            return self._embed(texts[0])[np.newaxis].copy()
        # A text a core is quicker than all cores on each, most of all when some are busy.
        return np.stack(list(_WORKERS.map(self._embed, texts)))

    @abstractmethod
    def _token_ids(self, text: str) -> list[int]: ...

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from core.models.tokens import Tokenizer

        return Tokenizer(self.folder())

    @cached_property
    def _vectors(self) -> "TokenVectors":
        from core.models.tokens import TokenVectors

        return TokenVectors(self.folder())

    def _embed_afresh(self, text: str) -> Floats:
        return self.load().embed(self._vectors[self._token_ids(text)][np.newaxis])


class TextEncoder(_TokenEncoder):
    """Puts a text into the space of the pictures."""

    def _token_ids(self, text: str) -> list[int]:
        padding, end = 0, 1
        ids = [*self._tokenizer(text.lower())[: TEXT_TOKENS - 1], end]
        return ids + [padding] * (TEXT_TOKENS - len(ids))


class MeaningEncoder(_TokenEncoder):
    """Puts texts that mean the same close together, in any language."""

    model = MINILM

    def _token_ids(self, text: str) -> list[int]:
        # XLM-R numbers its pieces from 1, and has ids of its own for start, end and unknown.
        start, end, unknown = 0, 2, 3
        pieces = self._tokenizer(text)[: TEXT_TOKENS - 2]
        return [start, *(piece + 1 if piece else unknown for piece in pieces), end]
