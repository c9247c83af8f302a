"""Decodes a picture in this process, within the memory budget."""

import io
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from core.imaging.budget import return_freed_memory
from core.imaging.decoding import limits
from core.imaging.decoding.colour import in_srgb, painted, stated_space
from core.imaging.decoding.deferred import SAMPLES_A_SIDE, Deferred, white_of
from core.imaging.decoding.frames import is_searched, loaded, starts_faint
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.decoding.opening import memory_needed, open_file, opened
from lexicon.mood import Floats

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_NEAR_ENOUGH = 0.75
_STRIP_RATIO = 4
_PIXELS_AT_ONCE = 1 << 19
_PATIENCE_SECONDS = 300  # A guess. An upload that has stalled must not stop indexing for good.

return_freed_memory()


def decode_here(source: Path | bytes, size: int, *, within_budget: bool) -> Image.Image:
    """Does the work of `decode` in this process."""
    with open_file(source) as stream, opened(stream) as original:
        needed = memory_needed(original, _length(source))
        fitted = _fitted(original.size, size)
        original.draft(None, _scaled(fitted, _NEAR_ENOUGH))
        # A JPEG's own pixels, and the picture on its way to the size wanted.
        needed += _jpeg_bytes(original) + 8 * min(_pixels(original), 2 * fitted[0] * fitted[1])
        if within_budget and needed > limits.MAX_DECODING_BYTES:
            raise PictureError(Unreadable.TOO_COSTLY)
        with _borrowed(needed), limits.MEMORY.reserved(needed), closing(original):
            if not (image := _deep(original, stream, fitted)):
                drafted, image = original.size, loaded(original)
                fitted = fitted if image.size == drafted else _fitted(image.size, size)
                image = in_srgb(_shrunk(image, fitted), original.info)
            image = _finished(image, original)
            return image.copy() if image is original else image


def needs_care(path: Path) -> bool:
    """Whether a file's first frame, as Pillow reads it with its profile, may not be true to it."""
    with open_file(path) as stream, opened(stream) as image:
        is_deep_tiff = image.format == "TIFF" and image.mode.startswith(("I", "F"))
        if isinstance(image, Deferred) or is_deep_tiff or stated_space(image.info):
            return True
        with limits.MEMORY.reserved(memory_needed(image, 0) if is_searched(image) else 0):
            return starts_faint(image)


def _borrowed(needed: int) -> AbstractContextManager[None]:
    """What the decoding budget lacks is taken from uploads, which wait meanwhile."""
    excess = needed - limits.MEMORY.total
    return limits.TRANSIT.lent(excess, _PATIENCE_SECONDS) if excess > 0 else nullcontext()


def flatten(image: Image.Image) -> Image.Image:
    """Converts to RGB, with any transparency over white, or light grey if the subject is white."""
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    levels = image.convert("L").histogram(alpha)
    is_white = sum(levels[235:]) > sum(levels) / 2
    background = Image.new("RGB", image.size, "#cccccc" if is_white else "white")
    background.paste(image, mask=alpha)
    return background


def clean_copy(source: Path) -> tuple[bytes, str]:
    """The data and suffix of an upright copy whose only metadata is its colour profile.

    Resolution is kept unless the copy would pass MAX_WHOLE_PIXELS or MAX_COPY_BYTES.
    """
    with open_file(source) as stream, opened(stream) as original:
        needed = memory_needed(original, _length(source))
        if _pixels(original) > limits.MAX_WHOLE_PIXELS:
            original.draft(None, _scaled(original.size, 0.5))
        # The pixels once more, converted or turned, and the file that is written.
        each = 12 if original.has_transparency_data else 6
        needed += _jpeg_bytes(original) + each * _pixels(original)
        with _borrowed(needed), limits.MEMORY.reserved(needed), closing(original):
            lossless, profile = _is_lossless(original, source), None
            if not (image := _deep(original, stream, original.size)):
                image = loaded(original)
                image, profile = _shrunk(image, image.size), original.info.get("icc_profile")
                if stated_space(original.info) or original.mode in ("CMYK", "LAB"):
                    image, profile = in_srgb(image, original.info), None
            image = _finished(image, original)
            return _encoded(image, profile, lossless=lossless)


def _deep(original: Image.Image, stream: IO[bytes], size: tuple[int, int]) -> Image.Image | None:
    """Decodes a colour HEIC of over 8 bits whose colour space is given as codes; else None."""
    space = stated_space(original.info)
    is_deep = original.format == "HEIF" and original.info["bit_depth"] > 8
    is_whole = "is_thumbnail" not in original.info
    if not (space and is_deep and is_whole and original.mode in ("RGB", "RGBA")):
        return None
    stream.seek(0)
    pixels = np.asarray(pillow_heif.open_heif(stream, convert_hdr_to_8bit=False))
    step = max(1, pixels.shape[1] // (SAMPLES_A_SIDE * size[0]))
    return _shrunk(painted(pixels[::step, ::step], 65535, original.mode, space), size)


def _encoded(image: Image.Image, profile: bytes | None, *, lossless: bool) -> tuple[bytes, str]:
    as_png = image.has_transparency_data or lossless
    while True:
        copy = io.BytesIO()
        if as_png:
            image.save(copy, "PNG", icc_profile=profile, compress_level=3)
        else:
            image.save(copy, "JPEG", icc_profile=profile, quality=95, subsampling=0)
        if copy.tell() <= limits.MAX_COPY_BYTES:
            return copy.getvalue(), ".png" if as_png else ".jpg"
        if as_png and not image.has_transparency_data:
            as_png = False
        else:
            scale = 0.9 * (limits.MAX_COPY_BYTES / copy.tell()) ** 0.5
            image = _shrunk(image, _scaled(image.size, scale))


def _length(source: Path | bytes) -> int:
    return len(source) if isinstance(source, bytes) else source.stat().st_size


def _pixels(image: Image.Image) -> int:
    return image.width * image.height


def _jpeg_bytes(image: Image.Image) -> int:
    """A JPEG's pixels are counted once `draft` has said how many there will be."""
    return 4 * _pixels(image) if image.format in ("JPEG", "MPO") else 0


def _is_lossless(image: Image.Image, path: Path) -> bool:
    if isinstance(image, Deferred):
        return image.lossless
    if image.format != "WEBP":
        return image.format in ("PNG", "GIF", "TIFF", "BMP")
    with path.open("rb") as file:
        file.seek(12)
        while (chunk := file.read(8)) and not chunk.startswith(b"VP8 "):
            length = int.from_bytes(chunk[4:], "little")
            file.seek(length + length % 2, io.SEEK_CUR)
    return not chunk


def _scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, int(size[0] * scale + 1e-6)), max(1, int(size[1] * scale + 1e-6))


def _fitted(size: tuple[int, int], limit: int) -> tuple[int, int]:
    stretch = min(max(1, max(size) / min(size) / _STRIP_RATIO), _STRIP_RATIO)
    scale = min(1, limit * stretch / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _shrunk(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Shrinks to at most this size, as L, LA, RGB, RGBA or CMYK. It may return `image` itself."""
    image.load()
    factor = max(1, min(image.width // size[0], image.height // size[1]))
    box = (0.0, 0.0, image.width / factor, image.height / factor)
    mode = _eight_bit_mode(image)
    if factor > 1 or mode != image.mode:
        # Band by band, because converting, and reducing with alpha, each copy their input.
        reduced, top = Image.new(mode, (math.ceil(box[2]), math.ceil(box[3]))), 0
        white = _white(image)
        for band in _bands(image, factor):
            piece = _eight_bit(band, mode, white).reduce(factor)
            reduced.paste(piece, (0, top))
            top += piece.height
        image = reduced
    if box[2] > size[0] or box[3] > size[1] or factor > 1:
        return image.resize(size, Image.Resampling.HAMMING, box)
    return image


def _bands(image: Image.Image, multiple: int = 1) -> Iterator[Image.Image]:
    rows = multiple * max(1, _PIXELS_AT_ONCE // (image.width * multiple))
    for top in range(0, image.height, rows):
        yield image.crop((0, top, image.width, min(top + rows, image.height)))


def _eight_bit_mode(image: Image.Image) -> str:
    if image.mode.startswith(("I", "F")):
        return "L"
    mode = "L" if image.mode in ("1", "L", "LA") else "CMYK" if image.mode == "CMYK" else "RGB"
    return mode + "A" if image.has_transparency_data else mode


def _white(image: Image.Image) -> float:
    """The level of white in deep grey."""
    (depth, *_) = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (16,))
    if image.mode not in ("I", "F"):
        return 4095 if depth == 12 else 65535
    if image.format == "TIFF" and depth == 16:  # Signed.
        return 32767
    return white_of(max(float(_levels(band).max()) for band in _bands(image)))


def _levels(image: Image.Image) -> Floats:
    return np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)


def _eight_bit(image: Image.Image, mode: str, white: float) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = _levels(image) * (255 / white)
        return Image.fromarray(levels.clip(0, 255).round().astype(np.uint8))
    return image if image.mode == mode else image.convert(mode)


def _finished(image: Image.Image, original: Image.Image) -> Image.Image:
    """Turns the picture upright, and drops its metadata and any unused alpha band."""
    if image.mode in ("LA", "RGBA") and image.getchannel("A").getextrema() == (255, 255):
        image = image.convert(image.mode.removesuffix("A"))
    try:
        turn = _TURNS.get(original.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Broken metadata does not spoil good pixels.
        turn = None
    if turn is not None:
        image = image.transpose(turn)
    image.info = {}
    return image
