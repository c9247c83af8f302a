"""The one way in which a file becomes pixels, for indexing, uploads and gathering."""

import io
import re
import stat
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from functools import lru_cache
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms

from lexicon.errors import MoodlensError

MAX_PIXELS = 260_000_000
"""For ordinary JPEGs, which shrink as they are read."""
MAX_WHOLE_PIXELS = 120_000_000
"""For progressive JPEGs and the other formats, which are held in memory whole."""
MAX_WEBP_PIXELS = 50_000_000
"""WebP takes four times the memory of PNG to decode."""
MAX_FILE_BYTES = 500_000_000
MAX_COPY_BYTES = 49_000_000
EXTENSIONS = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".gif", ".tif", ".tiff", ".bmp"}
    | {".heic", ".heif", ".hif", ".avif"}
)

# Image.open would import every plug-in and refuse large JPEGs; this loads only the one needed.
_READERS = (
    (rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    (rb"\x89PNG", "PIL.PngImagePlugin", "PngImageFile"),
    (rb"RIFF....WEBP", "PIL.WebPImagePlugin", "WebPImageFile"),
    (rb"GIF8[79]a", "PIL.GifImagePlugin", "GifImageFile"),
    (rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin", "TiffImageFile"),
    (rb"BM.{13}\0\0\0", "PIL.BmpImagePlugin", "BmpImageFile"),
    (rb"....ftyp(....)*avi[fs]", "PIL.AvifImagePlugin", "AvifImageFile"),
    (rb"....ftyp(he[iv][cxms]|m[is]f1)", "pillow_heif", "HeifImageFile"),
)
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
# Large pictures take turns, so that peak memory does not grow with the number of threads.
_LARGE_PIXELS = 26_000_000
_LARGE_PICTURE = threading.Lock()

# Pillow warns of odd metadata and large sizes; here a picture is either read or refused.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class Unreadable(StrEnum):
    EMPTY = "empty"
    NOT_A_PICTURE = "not_a_picture"
    DAMAGED = "damaged"
    TOO_MANY_PIXELS = "too_many_pixels"
    FILE_TOO_LARGE = "file_too_large"
    CANNOT_OPEN = "cannot_open"


_MESSAGES = {
    Unreadable.EMPTY: "The file is empty.",
    Unreadable.NOT_A_PICTURE: "The file is not a JPEG, PNG, WebP, GIF, TIFF, BMP, HEIC or AVIF "
    "picture.",
    Unreadable.DAMAGED: "The picture is damaged or only partly saved.",
    Unreadable.TOO_MANY_PIXELS: f"The picture is over the limit of {MAX_WHOLE_PIXELS // 10**6} "
    f"megapixels ({MAX_PIXELS // 10**6} for a non-progressive JPEG, "
    f"{MAX_WEBP_PIXELS // 10**6} for WebP).",
    Unreadable.FILE_TOO_LARGE: f"The file is over the limit of {MAX_FILE_BYTES // 10**6} MB.",
    Unreadable.CANNOT_OPEN: "The file cannot be opened: check that it exists and may be read.",
}


class PictureError(MoodlensError):
    def __init__(self, reason: Unreadable) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return _MESSAGES[self.reason]


def decode(source: Path | bytes, size: int) -> Image.Image:
    """The first frame, upright, in sRGB and without metadata: RGB, or RGBA if see-through.

    The longer side is at most `size`, and a JPEG's may be up to a quarter less. Only a strip
    beyond 4:1 is longer, up to 4 x `size`, so that something is left of its shorter side.
    """
    with _opened(source) as original:
        width, height = _fitted(original.size, size)
        original.draft(None, _scaled((width, height), _NEAR_ENOUGH))
        image = _eight_bit(original)
        if image.width > width or image.height > height:
            image = _shrunk(image, (width, height))
        image = _in_srgb(image, original.info.get("icc_profile"))
        return _finished(image, original)


def flatten(image: Image.Image) -> Image.Image:
    """RGB, with any transparency over white, or over light grey if the subject is white."""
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
    with _opened(source) as original:
        if original.width * original.height > MAX_WHOLE_PIXELS:
            original.draft(None, _scaled(original.size, 0.5))
        image = _eight_bit(original)
        profile = original.info.get("icc_profile")
        if image.mode == "CMYK" or original.mode == "LAB":
            image, profile = _in_srgb(image, profile), None
        image = _finished(image, original)
        as_png = image.has_transparency_data or _is_lossless(original, source)
        while True:
            copy = io.BytesIO()
            if as_png:
                image.save(copy, "PNG", icc_profile=profile, compress_level=3)
            else:
                image.save(copy, "JPEG", icc_profile=profile, quality=95, subsampling=0)
            if copy.tell() <= MAX_COPY_BYTES:
                return copy.getvalue(), ".png" if as_png else ".jpg"
            if as_png and not image.has_transparency_data:
                as_png = False
            else:
                scale = 0.9 * (MAX_COPY_BYTES / copy.tell()) ** 0.5
                image = _shrunk(image, _scaled(image.size, scale))


@contextmanager
def _opened(source: Path | bytes) -> Iterator[Image.Image]:
    with open_file(source) as stream:
        header = stream.read(48)
        stream.seek(0)
        reader = next((row for row in _READERS if re.match(row[0], header, re.DOTALL)), None)
        if reader is None:
            raise PictureError(Unreadable.NOT_A_PICTURE)
        read = getattr(import_module(reader[1]), reader[2])
        try:
            image = read(stream)
            pixels = image.width * image.height
            if pixels > _pixel_limit(image):
                raise Image.DecompressionBombError
            with _LARGE_PICTURE if pixels > _LARGE_PIXELS else nullcontext():
                yield image
        except (Image.DecompressionBombError, MemoryError) as error:
            raise PictureError(Unreadable.TOO_MANY_PIXELS) from error
        except Exception as error:  # The readers report bad data with errors of every kind.
            raise PictureError(Unreadable.DAMAGED) from error


def _pixel_limit(image: Image.Image) -> int:
    if image.format == "JPEG" and not image.info.get("progressive"):
        return MAX_PIXELS
    return MAX_WEBP_PIXELS if image.format == "WEBP" else MAX_WHOLE_PIXELS


def open_file(source: Path | bytes) -> io.BytesIO | io.BufferedReader:
    """The undecoded bytes, if they are a regular file within the limit."""
    if isinstance(source, bytes):
        _check_length(len(source))
        return io.BytesIO(source)
    try:
        status = source.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            raise PictureError(Unreadable.NOT_A_PICTURE)
        _check_length(status.st_size)
        return source.open("rb")
    except OSError as error:
        raise PictureError(Unreadable.CANNOT_OPEN) from error


def _check_length(length: int) -> None:
    if length == 0:
        raise PictureError(Unreadable.EMPTY)
    if length > MAX_FILE_BYTES:
        raise PictureError(Unreadable.FILE_TOO_LARGE)


def _is_lossless(image: Image.Image, path: Path) -> bool:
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
    factor = min(image.width // size[0], image.height // size[1])
    box = (0.0, 0.0, image.width / max(1, factor), image.height / max(1, factor))
    if factor > 1:
        image = image.reduce(factor)
    return image.resize(size, Image.Resampling.HAMMING, box)


def _eight_bit(image: Image.Image) -> Image.Image:
    """The loaded pixels as L, LA, RGB, RGBA or CMYK."""
    image.load()
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):
        # These formats do not say what white is; 1, 255 and 65535 are all in use.
        levels = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
        peak = float(levels.max())
        levels *= 255 / (1 if peak <= 4 else 255 if peak <= 255 else max(peak, 65535))
        return Image.fromarray(levels.clip(0, 255, out=levels).round(out=levels).astype(np.uint8))
    mode = "L" if image.mode in ("1", "L", "LA") else "CMYK" if image.mode == "CMYK" else "RGB"
    if image.has_transparency_data:
        mode += "A"
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: object) -> Image.Image:
    has_alpha = image.mode in ("LA", "RGBA")
    mode = image.mode.removesuffix("A")
    transform = _transform(profile, mode) if isinstance(profile, bytes) else None
    if transform is None:
        return image if mode == "RGB" else image.convert("RGBA" if has_alpha else "RGB")
    converted = transform.apply(image.convert(mode) if has_alpha else image)
    if has_alpha:
        converted.putalpha(image.getchannel("A"))
    return converted


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None when the profile is broken, does not fit the pixels, or is sRGB already."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            # Optimising a grey profile's curve spoils its shadows.
            ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (ImageCms.PyCMSError, OSError):
        return None
    probe = Image.frombytes(mode, (16, 16), np.random.default_rng(0).bytes(16 * 16 * len(mode)))
    change = np.asarray(transform.apply(probe), dtype=int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None


def _finished(image: Image.Image, original: Image.Image) -> Image.Image:
    """Upright, without an unused alpha band, and free of the file and its metadata."""
    if image.mode in ("LA", "RGBA") and image.getchannel("A").getextrema() == (255, 255):
        image = image.convert(image.mode.removesuffix("A"))
    try:
        turn = _TURNS.get(original.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Broken metadata does not spoil good pixels.
        turn = None
    if turn is not None:
        image = image.transpose(turn)
    elif image is original:
        image = image.copy()
    image.info = {}
    return image
