"""Opens a camera's RAW file as the preview that the camera put into it."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import IO, TYPE_CHECKING

from PIL import Image, JpegImagePlugin
from PIL.ExifTags import Base

from core.imaging.containers import CANON_BRAND, FUJIFILM, RAW_EXTENSIONS
from core.imaging.decoding import limits
from core.imaging.decoding.deferred import Deferred
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.headers import Headers, read_headers
from core.imaging.spaces import ADOBE_RGB

if TYPE_CHECKING:
    from rawpy import RawPy

_SIGNATURES = FUJIFILM, b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"II\x1a\0", b"\0MRM", b"FOVb"
_SMALLEST_PREVIEW = 400
"""Below this it is a thumbnail, too small for the 512 px that are analysed."""
_ORIENTATIONS = {3: 3, 5: 8, 6: 6}  # EXIF's, for LibRaw's.
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xc0\xc4\xdb\xe0-\xef\xfe]")
_MOST_JPEGS = 64
_DEVELOPING_BYTES = 12
"""A pixel, from what LibRaw holds: up to four 16-bit samples, and a quarter as many developed."""


def is_raw(stream: IO[bytes], start: bytes) -> bool:
    if start.startswith(_SIGNATURES) or start[4:12] == CANON_BRAND:
        return True
    if not start.startswith((b"II*\0", b"MM\0*")):
        return False
    # Most makers use TIFF's own signature.
    suffix = PurePath(str(getattr(stream, "name", ""))).suffix.lower()
    return suffix in RAW_EXTENSIONS or start[8:10] == b"CR" or read_headers(stream).is_raw


def open_raw(stream: IO[bytes]) -> Image.Image:
    """Opens the preview, or if there is none to speak of, the sensor's data at half size."""
    import rawpy

    headers = read_headers(stream)
    with limits.MEMORY.reserved(2 * stream.seek(0, io.SEEK_END)):
        stream.seek(0)
        try:
            with rawpy.RawPy() as raw:
                raw.open_buffer(stream)  # type: ignore[arg-type]
                orientation = _ORIENTATIONS.get(raw.sizes.flip, 1)
                sensor = raw.sizes.width, raw.sizes.height
                image = _preview(raw)
        except rawpy.LibRawError:  # A camera that is newer than LibRaw still embeds a JPEG.
            stream.seek(0)
            image, orientation = _largest_jpeg(stream.read()), headers.orientation
            sensor = image.size
    if image is None or max(image.size) < min(_SMALLEST_PREVIEW, max(sensor) // 2):
        return Deferred(
            "RAW", sensor, lambda _: _developed(stream), cost=_DEVELOPING_BYTES, lossless=False
        )
    _describe(image, orientation, headers, sensor)
    return image


def _preview(raw: "RawPy") -> Image.Image | None:
    import rawpy

    with suppress(rawpy.LibRawError, SyntaxError, OSError):
        data = raw.extract_thumb().data
        if isinstance(data, bytes):
            return JpegImagePlugin.JpegImageFile(io.BytesIO(data))
        return Image.fromarray(data.squeeze())
    return None


def _largest_jpeg(data: bytes) -> Image.Image:
    sizes = dict(islice(_jpeg_sizes(data), _MOST_JPEGS))
    if not sizes:
        raise PictureError(Unreadable.UNSUPPORTED_RAW)
    return JpegImagePlugin.JpegImageFile(io.BytesIO(data[max(sizes, key=sizes.__getitem__) :]))


def _jpeg_sizes(data: bytes) -> Iterator[tuple[int, int]]:
    """Yields where each viewable JPEG starts, and its pixels. Sensor data may be lossless JPEG."""
    for match in islice(_JPEG_START.finditer(data), 16 * _MOST_JPEGS):
        with suppress(Exception):  # Sensor data is full of such bytes by chance.
            head = io.BytesIO(data[match.start() : match.start() + (1 << 18)])
            image = JpegImagePlugin.JpegImageFile(head)
            if image.quantization:
                yield match.start(), image.width * image.height


def _describe(
    preview: Image.Image, orientation: int | None, headers: Headers, sensor: tuple[int, int]
) -> None:
    """Gives the preview the orientation and colour space that only the file around it states."""
    is_turned = (preview.width < preview.height) != (sensor[0] < sensor[1])
    exif = preview.getexif()
    if exif.get(Base.Orientation, 1) == 1 and not is_turned:
        exif[Base.Orientation] = orientation or 1
    if headers.is_adobe_rgb:
        preview.info["space"] = ADOBE_RGB


def _developed(stream: IO[bytes]) -> Image.Image:
    import rawpy

    stream.seek(0)
    try:
        with rawpy.imread(stream) as raw:  # type: ignore[arg-type]
            return Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True).squeeze())
    except rawpy.LibRawFileUnsupportedError:
        raise PictureError(Unreadable.UNSUPPORTED_RAW) from None
