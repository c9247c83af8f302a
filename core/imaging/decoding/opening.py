"""Reads a picture's header, and tells from it whether to decode it and what that takes."""

import io
import logging
import math
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import PIL.WebPImagePlugin  # noqa: F401 - or Pillow loads all its forty plugins to find it.
import pillow_heif
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from core.imaging.containers import PHOTOSHOP, RAW_EXTENSIONS
from core.imaging.decoding import limits
from core.imaging.decoding.deferred import Deferred
from core.imaging.decoding.frames import is_searched
from core.imaging.decoding.jxl import open_jxl
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.decoding.psd import open_psd
from core.imaging.decoding.raw import is_raw, open_raw
from core.imaging.decoding.tiff import open_tiff, suits_pillow
from core.imaging.headers import says_adobe_rgb
from core.imaging.jxl_header import CODESTREAM, CONTAINER
from core.imaging.spaces import ADOBE_RGB, SRGB, ColourSpace

EXTENSIONS = RAW_EXTENSIONS.union(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".gif", ".tif", ".tiff", ".bmp"},
    {".heic", ".heif", ".hif", ".avif", ".jxl", ".psd", ".psb"},
)
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "AVIF", "HEIF", "BMP")
_LARGEST_THUMBNAIL = 2048
_SAMPLES_A_PIXEL = {420: 1.5, 422: 2}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.MAX_PIXELS // 2  # Pillow refuses from twice this.
# Pillow warns of odd metadata and large sizes; here a picture is either read or refused.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
for _name in "tifffile", "PIL.TiffImagePlugin":
    logging.getLogger(_name).setLevel(logging.CRITICAL)


@contextmanager
def opened(stream: IO[bytes]) -> Iterator[Image.Image]:
    """Opens a picture without decoding it. Any failure inside the block becomes a PictureError."""
    start, image = stream.read(16), None
    try:
        image = _open(stream, start)
        if image.format == "HEIF" and image.width * image.height > limits.MAX_WHOLE_PIXELS:
            _choose_thumbnail(image)
        if image.width * image.height > _pixel_limit(image) or max(image.size) > limits.MAX_SIDE:
            raise Image.DecompressionBombError
        image.info.update(_colour_description(image, stream).items())
        yield image
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(Unreadable.TOO_MANY_PIXELS) from None
    except MemoryError:
        raise PictureError(Unreadable.TOO_COSTLY) from None
    except Exception as error:  # The readers report bad data with errors of every kind.
        is_picture = image is not None or _has_signature(start)
        raise PictureError(
            Unreadable.DAMAGED if is_picture else Unreadable.NOT_A_PICTURE
        ) from error


def _open(stream: IO[bytes], start: bytes) -> Image.Image:
    if start.startswith((CODESTREAM, CONTAINER)):
        return open_jxl(stream)
    if start.startswith(PHOTOSHOP):
        return open_psd(stream)
    if is_raw(stream, start):
        return open_raw(stream)
    if start.startswith(tuple(TiffImagePlugin.PREFIXES)):
        with suppress(UnidentifiedImageError, ValueError):
            image = Image.open(stream, formats=["TIFF"])
            if isinstance(image, TiffImagePlugin.TiffImageFile) and suits_pillow(image):
                return image
        return open_tiff(stream)
    return Image.open(stream, formats=_FORMATS)


def _choose_thumbnail(image: Image.Image) -> None:
    """Lets the largest thumbnail stand for a HEIC that is too large to decode."""
    sides = [side for side in image.info["thumbnails"] if side <= _LARGEST_THUMBNAIL]
    if sides and image.width * image.height <= limits.MAX_PIXELS:
        scale = 0.95 * max(sides) / max(image.size)  # The encoder rounds its size.
        image.draft(None, (int(scale * image.width), int(scale * image.height)))
        image.info["is_thumbnail"] = True


def memory_needed(image: Image.Image, length: int) -> int:
    """Bytes at the peak of decoding a file of this length. Call it before any `draft`.

    The bytes a pixel are rounded up from what 16 MP files of each kind were measured to take.
    """
    held = 1 if image.mode in ("1", "L", "P") else 2 if image.mode.startswith("I;16") else 4
    bands = len(image.getbands())
    each: float = held
    match image.format:
        case _ if isinstance(image, Deferred):
            each = image.cost
        case "JPEG" | "MPO":
            each = 2 * bands if image.info.get("progressive") else 0
        case "WEBP":
            each = 16.5
        case "TIFF":
            each = 3 * held  # One strip may hold all of it, at twice the depth.
        case "AVIF" | "HEIF":
            samples = _SAMPLES_A_PIXEL.get(image.info.get("chroma", 0), 3) + (bands == 4)
            planes = samples * (1 if image.info.get("bit_depth") == 8 else 2)
            each = (7 if image.format == "AVIF" else 4.5) + 2 * planes
        case "PNG" | "GIF" if image.info.get("disposal") or getattr(image, "disposal_method", 0):
            each = 2 * held  # An animation keeps what lies under its first frame.
    if is_searched(image):
        each += 20  # Two frames are kept, and a third is composed.
    copies = 0 if image.format == "PSD" else 2  # Its layers, most of the file, are never read.
    return int(each * image.width * image.height) + copies * length


def _has_signature(start: bytes) -> bool:
    """Whether the file starts as a known format does. BMP's two letters are too few to go by."""
    Image.init()
    tests = (Image.OPEN[name][1] for name in _FORMATS if name != "BMP")
    is_ours = start.startswith((CODESTREAM, CONTAINER, PHOTOSHOP))
    return is_ours or any(test and test(start) for test in tests)


def _colour_description(image: Image.Image, stream: IO[bytes]) -> dict[str, Any]:
    """What Pillow's `info` leaves out or leaves unread."""
    position, found = stream.tell(), dict[str, Any]()
    if image.format in ("JPEG", "MPO"):
        if image.mode == "RGB" and says_adobe_rgb(image.info.get("exif", b"")):
            found = {"space": ADOBE_RGB}
    elif image.format == "AVIF":
        stream.seek(0)
        with suppress(ValueError, RuntimeError, EOFError):  # libheif is the stricter reader.
            info = pillow_heif.open_heif(stream).info
            found = {
                key: info[key] for key in ("nclx_profile", "bit_depth", "chroma") if key in info
            }
    elif image.format == "PNG":
        stream.seek(8)
        while (chunk := stream.read(8))[4:] not in (b"", b"IDAT", b"cICP"):
            stream.seek(int.from_bytes(chunk[:4]) + 4, io.SEEK_CUR)
        if chunk[4:] == b"cICP":
            # In a PNG the codes come first.
            found = {"space": ColourSpace.coded(*stream.read(2)), "icc_profile": None}
        elif "srgb" not in image.info:
            found = {"space": _png_space(image.info)}
    stream.seek(position)
    return found


def _png_space(info: dict[Any, Any]) -> ColourSpace:
    """Reads gAMA and cHRM. Many programs write sRGB's own numbers there, more or less exactly."""
    usual, gamma = (SRGB.white, *SRGB.primaries), info.get("gamma") or 1 / 2.2
    points = tuple(zip(*[iter(info.get("chromaticity", ()))] * 2, strict=False))
    is_sound = len(points) == 4 and all(y > 0 for _, y in points) and len(set(points)) == 4
    points = points if is_sound and max(map(math.dist, points, usual)) > 0.02 else usual
    is_usual = points == usual and abs(gamma - 1 / 2.2) < 0.02
    return (
        SRGB if is_usual or not 0.1 < gamma < 2 else ColourSpace(points[1:], points[0], 1 / gamma)
    )


def _pixel_limit(image: Image.Image) -> int:
    if image.format in ("JPEG", "MPO") and not image.info.get("progressive"):
        return limits.MAX_PIXELS
    return limits.MAX_WEBP_PIXELS if image.format == "WEBP" else limits.MAX_WHOLE_PIXELS


def open_file(source: Path | bytes) -> io.BytesIO | io.BufferedReader:
    """Opens the undecoded bytes, if they are a regular file within the limit."""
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
    if length > limits.MAX_FILE_BYTES:
        raise PictureError(Unreadable.FILE_TOO_LARGE)
