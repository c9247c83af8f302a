"""Splits texts into tokens and looks up their vectors, with the vocabulary left on disk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from lexicon.errors import Problem
from lexicon.mood import Floats

PIECES, PIECE_INDEX, VECTORS = "pieces.bin", "pieces.npz", "vectors.npy"
_LONGEST_PIECE = 32
_ROWS_AT_ONCE = 8192
# With one scale a token, its few large channels made the text tower's error twice as large.
_CHANNELS_A_SCALE = 32
_MULTIPLIERS = np.cumprod(np.full(_LONGEST_PIECE, 2_654_435_761), dtype=np.uint32)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, BadZipFile) as error:
        raise Problem("model_unloadable", path=path.parent) from error


def _read(path: Path, spans: Iterable[tuple[int, int]]) -> bytearray:
    """Joins parts of a file. Mapping it would keep the neighbours of each in memory too."""
    joined = bytearray()
    with _reading(path), path.open("rb", buffering=0) as file:
        for start, end in spans:
            file.seek(start)
            joined += (part := file.read(end - start))
            if len(part) < end - start:
                raise EOFError
    return joined


def _prefix_hashes(characters: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return np.cumsum(characters * _MULTIPLIERS, axis=1, dtype=np.uint32)


class Tokenizer:
    """Gives SentencePiece's own result, without the 40 MB that a whole vocabulary takes in it.

    Only pieces that occur in a text can affect how it is split, so each text gets a model of just
    those. They are found by hash; a piece that is let in by a collision does no harm.
    """

    def __init__(self, folder: Path) -> None:
        self._pieces = folder / PIECES
        with _reading(self._pieces), np.load(folder / PIECE_INDEX) as index:
            self._hashes, self._ids, self._starts = index["hashes"], index["ids"], index["starts"]
            self._base, self._base_ids = index["base"].tobytes(), index["base_ids"].tolist()
        self._normaliser = SentencePieceProcessor(model_proto=self._base)

    def __call__(self, text: str) -> list[int]:
        ids = self._candidates(self._normaliser.normalize(text))
        spans = zip(self._starts[ids].tolist(), self._starts[ids + 1].tolist(), strict=True)
        # Protocol buffers merge when they are joined.
        model = SentencePieceProcessor(model_proto=self._base + _read(self._pieces, spans))
        original = self._base_ids + ids.tolist()
        return [original[piece] for piece in model.encode(text)]

    def _candidates(self, text: str) -> NDArray[np.uint32]:
        characters = np.frombuffer((text + "\0" * _LONGEST_PIECE).encode("utf-32-le"), "<u4")
        hashes = np.sort(_prefix_hashes(sliding_window_view(characters, _LONGEST_PIECE)), axis=None)
        starts, ends = (np.searchsorted(self._hashes, hashes, side) for side in ("left", "right"))
        spans = set(zip(starts[ends > starts].tolist(), ends[ends > starts].tolist(), strict=True))
        return np.asarray(self._ids[[at for span in spans for at in range(*span)]])


def write_pieces(model: str, source: Path, folder: Path) -> None:
    """Lays out a SentencePiece model for `Tokenizer`."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    data = source.read_bytes()
    try:
        SentencePieceProcessor().LoadFromSerializedProto(data)
    except RuntimeError as error:
        raise Problem("model_damaged", path=source, model=model, cause=error) from error
    whole = ModelProto.FromString(data)
    pieces, kinds = whole.pieces, ModelProto.SentencePiece
    scores = {at: piece.score for at, piece in enumerate(pieces) if piece.type == kinds.NORMAL}
    # Every model needs the special pieces, and the extreme scores set the cost of unknown ones.
    shared = {min(scores, key=scores.__getitem__), max(scores, key=scores.__getitem__)}
    spelt = kinds.NORMAL, kinds.USER_DEFINED
    shared.update(at for at, piece in enumerate(pieces) if piece.type not in spelt)
    base_ids = sorted(shared)
    base = ModelProto(
        pieces=[pieces[at] for at in base_ids],
        trainer_spec=whole.trainer_spec,
        normalizer_spec=whole.normalizer_spec,
    )
    with (folder / PIECES).open("wb") as file:
        lengths = [file.write(ModelProto(pieces=[piece]).SerializeToString()) for piece in pieces]
    texts = np.array([piece.piece for piece in pieces], f"U{_LONGEST_PIECE}")
    hashes = _prefix_hashes(texts.view(np.uint32).reshape(len(texts), -1))[:, -1]
    ids = np.argsort(hashes)
    ids = ids[~np.isin(ids, base_ids)]
    np.savez(
        folder / PIECE_INDEX,
        hashes=hashes[ids],
        ids=ids.astype(np.uint32),
        starts=np.cumsum([0, *lengths], dtype=np.uint32),
        base=np.frombuffer(base.SerializeToString(), np.uint8),
        base_ids=base_ids,
    )


class TokenVectors:
    """A model's token embeddings, stored as 8-bit levels with a scale for every few channels."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / VECTORS
        with _reading(self._path), self._path.open("rb") as file:
            np.lib.format.read_magic(file)
            *_, self._row = np.lib.format.read_array_header_1_0(file)
            self._start = file.tell()

    def __getitem__(self, ids: Sequence[int]) -> Floats:
        size = self._row.itemsize
        starts = (self._start + size * token for token in ids)
        rows = np.frombuffer(_read(self._path, ((at, at + size) for at in starts)), self._row)
        return np.asarray(rows["levels"] * rows["scales"].astype(np.float32)).reshape(len(ids), -1)


def write_vectors(read: Callable[[slice], Floats], shape: Sequence[int], folder: Path) -> None:
    """Writes the table for `TokenVectors`, reading a block of its rows at a time."""
    groups = shape[1] // _CHANNELS_A_SCALE, _CHANNELS_A_SCALE
    row = np.dtype([("scales", "<f2", (groups[0], 1)), ("levels", "i1", groups)])
    with (folder / VECTORS).open("wb") as file:
        header = {"descr": row.descr, "fortran_order": False, "shape": (shape[0],)}
        np.lib.format.write_array_header_1_0(file, header)
        for start in range(0, shape[0], _ROWS_AT_ONCE):
            block = read(slice(start, min(shape[0], start + _ROWS_AT_ONCE)))
            vectors, rows = block.astype(np.float32).reshape(-1, *groups), np.empty(len(block), row)
            # The floor keeps a scale where float16 is exact enough for levels to stay within 127.
            rows["scales"] = np.maximum(np.abs(vectors).max(axis=2, keepdims=True) / 127, 1e-4)
            rows["levels"] = np.rint(vectors / rows["scales"])
            file.write(rows.tobytes())
