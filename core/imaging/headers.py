"""Finds a picture file's size and its EXIF, XMP and IPTC blocks, without decoding any pixels."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import pillow_heif
from PIL import Image, JpegImagePlugin
from PIL.ExifTags import IFD, Base, Interop

from core.imaging import containers
from core.imaging.containers import MAX_BLOCK_BYTES, boxes
from core.imaging.jxl_header import CODESTREAM, CONTAINER, read_jxl_header

_MAX_SUB_IMAGES = 8
_JPEG_HEADER_BYTES = 1 << 18
_PHOTOSHOP_IPTC, _PHOTOSHOP_EXIF, _PHOTOSHOP_XMP = 0x0404, 0x0422, 0x0424
_SENSOR_DATA = 32803, 34892  # TIFF's photometric interpretations for it.
_CANON_TAGS = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP_BOX = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_FUJIFILM_SIZE = 0x111
_PANASONIC_SIZE = 2, 3
_SONY_ADOBE_RGB = [struct.pack(f"{order}HHIH", Base.ColorSpace, 3, 1, 2) for order in "<>"]


@dataclass
class Headers:
    """What a file says of its picture, read without decoding it."""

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
    is_raw: bool = False
    """Whether a file with TIFF's structure comes from a camera's sensor."""
    is_adobe_rgb: bool = False


def read_headers(stream: IO[bytes]) -> Headers:
    """Returns whatever could be read before any damage."""
    headers = Headers()
    with suppress(Exception):  # The readers report bad data with errors of every kind.
        stream.seek(0)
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
        elif start.startswith((CODESTREAM, CONTAINER)):
            _read_jxl(stream, headers)
        elif start.startswith(containers.PHOTOSHOP):
            _read_photoshop(stream, headers)
        elif start.startswith(containers.FUJIFILM):
            _read_fujifilm(stream, headers)
        elif start[4:12] == containers.CANON_BRAND:
            _read_canon(stream, headers)
        elif start[4:8] == b"ftyp":
            _read_heif(stream, headers)
        else:
            with Image.open(stream, formats=("GIF", "BMP")) as image:
                headers.format, headers.size = image.format or "", image.size
    return headers


def says_adobe_rgb(exif: bytes) -> bool:
    """Whether an EXIF block flags Adobe RGB, for which cameras embed no profile."""
    headers = Headers()
    if b"R03" in exif or any(tag in exif for tag in _SONY_ADOBE_RGB):  # Parsing takes longer.
        _read_exif(exif, headers)
    return headers.is_adobe_rgb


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


def _read_photoshop(stream: IO[bytes], headers: Headers) -> None:
    header = containers.read_photoshop_header(stream)
    headers.format, headers.size = "PSD", header.size
    headers.xmp = header.resources.get(_PHOTOSHOP_XMP, b"")
    headers.iptc = header.resources.get(_PHOTOSHOP_IPTC, b"")
    _read_exif(header.resources.get(_PHOTOSHOP_EXIF), headers)
    headers.orientation = None  # The pixels are stored upright.


def _read_jxl(stream: IO[bytes], headers: Headers) -> None:
    headers.format, headers.size = "JXL", read_jxl_header(containers.jxl_codestream(stream)).size
    stream.seek(0)
    if stream.read(2) == CODESTREAM:
        return
    stream.seek(0)
    for name, length in boxes(stream):
        if name in (b"Exif", b"xml ", b"brob") and length <= MAX_BLOCK_BYTES:
            data = stream.read(length)
            if name == b"brob":
                blocks = _unpacked_jxl_box(data)
            else:  # Four bytes say where the EXIF begins.
                at = 4 + int.from_bytes(data[:4])
                blocks = {"exif": data[at:]} if name == b"Exif" else {"xmp": data}
            _read_exif(blocks.get("exif"), headers)
            headers.xmp = blocks.get("xmp", headers.xmp)
            headers.orientation = None  # The codestream's counts, and the size has it already.


def _unpacked_jxl_box(data: bytes) -> dict[str, bytes]:
    """pylibjxl unpacks boxes only as it decodes, so this one is added to a picture of one pixel."""
    import pylibjxl

    pixel = pylibjxl.encode(np.zeros((1, 1, 3), np.uint8), effort=1)
    parts = (b"ftyp", b"jxl \0\0\0\0jxl "), (b"brob", data), (b"jxlc", pixel)
    file = b"".join(struct.pack(">I4s", 8 + len(part), name) + part for name, part in parts)
    return pylibjxl.decode(CONTAINER + file, metadata=True)[1]


def _read_fujifilm(stream: IO[bytes], headers: Headers) -> None:
    """A RAF file has its EXIF in its preview, and its size in a table of its own."""
    preview, table = struct.unpack(">84xI4xI", stream.read(96))
    stream.seek(preview)
    _read_jpeg(io.BytesIO(stream.read(_JPEG_HEADER_BYTES)), headers)
    headers.format = "RAF"
    stream.seek(table)
    for _ in range(min(int.from_bytes(stream.read(4)), 256) if table else 0):
        tag, length = struct.unpack(">HH", stream.read(4))
        value = stream.read(length)
        if tag == _FUJIFILM_SIZE:
            headers.size = struct.unpack(">HH", value)[::-1]


def _read_canon(stream: IO[bytes], headers: Headers, length: int | None = None) -> None:
    """A CR3 file has each EXIF directory in a box of its own."""
    headers.format = "CR3"
    for name, size in boxes(stream, length):
        kind = stream.read(16) if name == b"uuid" else name
        if (kind == b"moov" and length is None) or kind == _CANON_TAGS:
            _read_canon(stream, headers, size - 16 * (name == b"uuid"))
        elif kind == _XMP_BOX and 16 < size <= MAX_BLOCK_BYTES:
            headers.xmp = stream.read(size - 16)
        elif kind in (b"CMT1", b"CMT2", b"CMT4") and size <= MAX_BLOCK_BYTES:
            exif = Image.Exif()
            exif.load(stream.read(size))
            (headers.gps if kind == b"CMT4" else headers.exif).update(exif)
            tags = headers.exif
            headers.orientation = tags.get(Base.Orientation)
            headers.size = int(tags.get(Base.ImageWidth, 0)), int(tags.get(Base.ImageLength, 0))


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
    headers.is_raw = _is_from_camera(exif, tags)
    offsets = tags.get(Base.SubIFDs, ())
    for offset in offsets[:_MAX_SUB_IMAGES] if isinstance(offsets, tuple) else [offsets]:
        with suppress(Exception):
            sub = Image.Exif()
            sub.endian, sub.bigtiff = exif.endian, exif.bigtiff
            sub.load_from_fp(stream, offset)
            headers.is_raw |= _is_from_camera(sub, tags)
            sizes.append((sub.get(Base.ImageWidth), sub.get(Base.ImageLength)))
    whole = [(w, h) for w, h in sizes if isinstance(w, int) and isinstance(h, int)]
    # In an ordinary TIFF, the Exif directory's size may date from before a crop.
    headers.size = max(whole or [(tags[Base.ExifImageWidth], tags[Base.ExifImageHeight])])


def _is_from_camera(directory: Image.Exif, tags: dict[int, Any]) -> bool:
    """Whether a TIFF directory holds sensor data, or a camera's preview of it."""
    is_ordinary = Base.ImageWidth in tags and not tags.get(Base.NewSubfileType)
    has_preview = Base.Make in tags and Base.JpegIFOffset in directory and not is_ordinary
    return directory.get(Base.PhotometricInterpretation) in _SENSOR_DATA or has_preview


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
    Base.NewSubfileType,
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
    space = headers.exif.get(Base.ColorSpace)
    headers.is_adobe_rgb = space == 2  # Sony's own code.
    if space == 0xFFFF:
        with suppress(Exception):
            headers.is_adobe_rgb = exif.get_ifd(IFD.Interop)[Interop.InteropIndex] == "R03"
    comment = headers.exif.get(Base.UserComment)
    if isinstance(comment, bytes):  # Eight bytes name its encoding.
        wide = "utf-16-be" if exif.endian == ">" else "utf-16-le"
        text = comment[8:].decode(wide if comment.startswith(b"UNICODE") else "utf-8", "replace")
        headers.texts["UserComment"] = text
