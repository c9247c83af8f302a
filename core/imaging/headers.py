"""Finds a picture file's size and its EXIF, XMP and IPTC blocks, without decoding any pixels."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import pillow_heif
from PIL import Image, JpegImagePlugin
from PIL.ExifTags import IFD, Base

MAX_BLOCK_BYTES = 4_000_000
"""A larger block is skipped. Cameras write up to 64 kB, and editors' histories a few hundred."""
_MAX_SUB_IMAGES = 8
_PHOTOSHOP_IPTC = 0x0404
_PANASONIC_SIZE = 2, 3


@dataclass
class Headers:
    format: str = ""
    size: tuple[int, int] = (0, 0)
    """As stored, before the orientation is applied."""
    orientation: Any = None
    exif: dict[int, Any] = field(default_factory=dict)
    """The main tags together with those of the Exif directory."""
    gps: dict[int, Any] = field(default_factory=dict)
    xmp: bytes = b""
    iptc: bytes = b""
    texts: dict[str, str] = field(default_factory=dict)
    """A PNG's text chunks."""


def read_headers(stream: IO[bytes]) -> Headers:
    """Returns whatever could be read before any damage."""
    headers = Headers()
    with suppress(Exception):  # The readers report bad data with errors of every kind.
        start = stream.read(16)
        stream.seek(0)
        if start.startswith(b"\xff\xd8"):
            _read_jpeg(stream, headers)
        elif start.startswith(b"\x89PNG"):
            _read_png(stream, headers)
        elif start[8:12] == b"WEBP":
            _read_webp(stream, headers)
        elif start[:2] in (b"II", b"MM"):
            _read_tiff(stream, headers)
        elif start[4:8] == b"ftyp":
            _read_heif(stream, headers)
        else:
            with Image.open(stream, formats=("GIF", "BMP", "PSD")) as image:
                headers.format, headers.size = image.format or "", image.size
    return headers


def _read_jpeg(stream: IO[bytes], headers: Headers) -> None:
    image = JpegImagePlugin.JpegImageFile(stream)
    headers.format, headers.size = "JPEG", image.size
    headers.xmp = image.info.get("xmp", b"")
    headers.iptc = image.info.get("photoshop", {}).get(_PHOTOSHOP_IPTC, b"")
    _read_exif(image.info.get("exif"), headers)


def _read_heif(stream: IO[bytes], headers: Headers) -> None:
    image = pillow_heif.open_heif(stream)
    headers.format, headers.size = "HEIF", image.size
    headers.xmp = image.info.get("xmp") or b""
    _read_exif(image.info.get("exif"), headers)
    headers.orientation = None  # The container's own rotation counts, and the size has it already.


def _read_png(stream: IO[bytes], headers: Headers) -> None:
    """Pillow reaches the chunks that follow the pixels only by decoding them."""
    headers.format = "PNG"
    stream.seek(8)
    for name, length in _chunks(stream, png=True):
        if name == b"IHDR":
            headers.size = struct.unpack(">II", stream.read(8))
        elif name == b"eXIf":
            _read_exif(stream.read(length), headers)
        elif name in (b"tEXt", b"zTXt", b"iTXt"):
            with suppress(ValueError, IndexError, zlib.error):
                _read_png_text(name, stream.read(length), headers)


def _read_png_text(chunk: bytes, data: bytes, headers: Headers) -> None:
    key, data = data.split(b"\0", 1)
    packed = chunk == b"zTXt" or (chunk == b"iTXt" and data[0] == 1)
    if chunk != b"tEXt":
        data = data[1:] if chunk == b"zTXt" else data[2:].split(b"\0", 2)[2]
    if packed:
        data = zlib.decompressobj().decompress(data, MAX_BLOCK_BYTES)
    if key == b"XML:com.adobe.xmp":
        headers.xmp = data
    elif key in (b"Raw profile type exif", b"Raw profile type APP1"):  # From ImageMagick and GIMP.
        _read_exif(bytes.fromhex(data.split(b"\n", 3)[3].decode("ascii")), headers)
    else:
        encoding = "utf-8" if chunk == b"iTXt" else "latin-1"
        headers.texts[key.decode("latin-1")] = data.decode(encoding)


def _read_webp(stream: IO[bytes], headers: Headers) -> None:
    """Pillow would read the whole file and set up its decoder."""
    headers.format = "WEBP"
    stream.seek(12)
    for name, length in _chunks(stream, png=False):
        if name == b"VP8X":
            data = stream.read(10)
            width, height = (int.from_bytes(data[at : at + 3], "little") + 1 for at in (4, 7))
            headers.size = width, height
        elif name == b"VP8 " and not any(headers.size):
            width, height = struct.unpack("<6xHH", stream.read(10))
            headers.size = width & 0x3FFF, height & 0x3FFF
        elif name == b"VP8L" and not any(headers.size):
            (bits,) = struct.unpack("<xI", stream.read(5))
            headers.size = (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
        elif name == b"EXIF":
            _read_exif(stream.read(length), headers)
        elif name == b"XMP ":
            headers.xmp = stream.read(length)


def _chunks(stream: IO[bytes], png: bool) -> Iterator[tuple[bytes, int]]:
    """Yields each PNG or RIFF chunk's name and length, with the stream at its data."""
    while len(head := stream.read(8)) == 8:
        name, length = struct.unpack(">I4s", head)[::-1] if png else struct.unpack("<4sI", head)
        if name == b"IEND" or not name[:3].isalnum():
            return
        end = stream.tell() + length + (4 if png else length % 2)
        if length <= MAX_BLOCK_BYTES or name.startswith(b"VP8"):
            yield name, length
        stream.seek(end)


def _read_tiff(stream: IO[bytes], headers: Headers) -> None:
    """Reads RAW files too, whose first picture is often a thumbnail."""
    headers.format = "TIFF"
    start, exif = stream.read(8), Image.Exif()
    stream.seek(0)
    if b"+" in start[2:4]:  # BigTIFF.
        exif.load_from_fp(stream)
    else:  # Olympus and Panasonic change the signature, so Pillow is told where to begin.
        exif.endian = "<" if start.startswith(b"II") else ">"
        exif.load_from_fp(stream, struct.unpack(f"{exif.endian}4xI", start)[0])
    _copy_tags(exif, headers)
    tags = headers.exif
    headers.xmp = _as_bytes(tags.get(Base.XMLPacket))
    headers.iptc = _as_bytes(tags.get(Base.IPTCNAA), exif.endian or "<")
    pairs = (Base.ImageWidth, Base.ImageLength), _PANASONIC_SIZE
    sizes = [(tags.get(width), tags.get(height)) for width, height in pairs]
    offsets = tags.get(Base.SubIFDs, ())
    for offset in offsets[:_MAX_SUB_IMAGES] if isinstance(offsets, tuple) else [offsets]:
        with suppress(Exception):
            sub = Image.Exif()
            sub.endian, sub.bigtiff = exif.endian, exif.bigtiff
            sub.load_from_fp(stream, offset)
            sizes.append((sub.get(Base.ImageWidth), sub.get(Base.ImageLength)))
    whole = [(w, h) for w, h in sizes if isinstance(w, int) and isinstance(h, int)]
    # In an ordinary TIFF, the Exif directory's size may date from before a crop.
    headers.size = max(whole or [(tags[Base.ExifImageWidth], tags[Base.ExifImageHeight])])


def _as_bytes(value: Any, endian: str = "<") -> bytes:
    """Undoes Pillow's reading of a block that was declared as text or as 32-bit numbers."""
    if isinstance(value, tuple) and all(isinstance(part, int) for part in value):
        return struct.pack(f"{endian}{len(value)}I", *value)
    if isinstance(value, tuple):
        return _as_bytes(value[0])
    if isinstance(value, str):
        return value.encode("latin-1")
    return value if isinstance(value, bytes) else b""


def _read_exif(block: bytes | None, headers: Headers) -> None:
    if block:
        with suppress(Exception):
            exif = Image.Exif()
            exif.load_from_fp(io.BytesIO(block.removeprefix(b"Exif\0\0")))
            _copy_tags(exif, headers)


_TAGS = (
    *(Base.ImageWidth, Base.ImageLength, *_PANASONIC_SIZE, Base.SubIFDs, Base.Orientation),
    *(Base.Make, Base.Model, Base.Software, Base.ImageDescription, Base.DateTimeOriginal),
    *(Base.XPTitle, Base.XPComment, Base.XPKeywords, Base.XPSubject, Base.XMLPacket, Base.IPTCNAA),
)


def _copy_tags(exif: Image.Exif, headers: Headers) -> None:
    """Each part is read on its own, so that a damaged one costs no other."""
    for tag in _TAGS:
        if tag in exif:
            with suppress(Exception):
                headers.exif[tag] = exif[tag]
    headers.orientation = headers.exif.get(Base.Orientation)
    for directory, tags in (IFD.Exif, headers.exif), (IFD.GPSInfo, headers.gps):
        with suppress(Exception):
            tags.update(exif.get_ifd(directory))
    comment = headers.exif.get(Base.UserComment)
    if isinstance(comment, bytes):  # Eight bytes name its encoding.
        wide = "utf-16-be" if exif.endian == ">" else "utf-16-le"
        text = comment[8:].decode(wide if comment.startswith(b"UNICODE") else "utf-8", "replace")
        headers.texts["UserComment"] = text
