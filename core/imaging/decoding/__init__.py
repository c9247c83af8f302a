"""The one way in which a file becomes pixels, for indexing, uploads and gathering."""

from pathlib import Path

from PIL import Image

from core.imaging.decoding.confined import decode_untrusted
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.decoding.opening import EXTENSIONS, open_file
from core.imaging.decoding.pixels import clean_copy, decode_here, flatten, needs_care

__all__ = [
    "EXTENSIONS",
    "PictureError",
    "Unreadable",
    "clean_copy",
    "decode",
    "decode_untrusted",
    "flatten",
    "needs_care",
    "open_file",
]


def decode(source: Path | bytes, size: int, *, within_budget: bool = False) -> Image.Image:
    """Decodes one frame: upright, sRGB, without metadata, and RGBA only if see-through.

    The longer side is at most `size`, and a JPEG's may be up to a quarter less. Only a strip beyond
    4:1 is longer, up to 4 x `size`, so that something is left of its shorter side.

    Bytes are someone else's, and a path is the owner's. The owner's file may need more than the
    whole memory budget; it is then decoded alone, or refused if `within_budget`.
    """
    if isinstance(source, bytes):
        return decode_untrusted(source, size)
    return decode_here(source, size, within_budget=within_budget)
