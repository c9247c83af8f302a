"""The pictures that a search starts from."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.pictures import FEATURES, Pictures
from core.imaging.descriptors import DESCRIPTORS, VERSION, Descriptors

_REVISION = re.compile(rb"@\d+")


@dataclass(frozen=True, eq=False)
class Examples:
    """The features and descriptors of the pictures to find look-alikes of."""

    pictures: Pictures
    descriptors: Descriptors

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        descriptors = np.concatenate([part.descriptors for part in parts])
        return cls(Pictures.joined([part.pictures for part in parts]), descriptors)

    def to_bytes(self, model: str) -> bytes:
        """Serialises the features alone: neither pixels nor ids."""
        width: int = self.pictures.embeddings.shape[1]
        records = np.zeros(len(self.pictures), _record(width))
        records["features"] = self.pictures.features
        records["embedding"] = self.pictures.embeddings
        records["descriptors"] = self.descriptors
        return _stamp(model) + width.to_bytes(2) + records.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes, model: str) -> "Examples | None":
        """Reads stored examples; None if cut short or made by another model or version.

        Another revision of the same model will do: its embeddings lie in the same space.
        """
        stamp, end, data = data.partition(b"]")
        if _REVISION.sub(b"", stamp + end) != _REVISION.sub(b"", _stamp(model)):
            return None
        record, body = _record(int.from_bytes(data[:2])), data[2:]
        if not body or len(body) % record.itemsize:
            return None
        records = np.frombuffer(body, record)
        ids = np.zeros(len(records), np.intp)
        pictures = Pictures(ids, records["features"].copy(), records["embedding"].copy())
        return cls(pictures, records["descriptors"].copy())


def _stamp(model: str) -> bytes:
    return json.dumps([model, VERSION, FEATURES.itemsize]).encode()


def _record(width: int) -> np.dtype[np.void]:
    return np.dtype(
        [("features", FEATURES), ("embedding", "i1", (width,)), ("descriptors", DESCRIPTORS)]
    )
