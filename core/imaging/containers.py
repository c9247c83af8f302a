"""Walks the parts of the file formats that both the header reader and the decoder look into."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from core.imaging.jxl_header import CODESTREAM, HEADER_BYTES

MAX_BLOCK_BYTES = 4_000_000
"""A larger block is skipped. Cameras write up to 64 kB, and editors' histories a few hundred."""
PHOTOSHOP = b"8BPS"
FUJIFILM = b"FUJIFILMCCD-RAW"
CANON_BRAND = b"ftypcrx "
RAW_EXTENSIONS = frozenset(
    {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf"}
    | {".rw2", ".rwl", ".pef", ".srw", ".3fr", ".iiq", ".erf", ".kdc", ".mrw", ".x3f"}
)


def boxes(stream: IO[bytes], length: int | None = None) -> Iterator[tuple[bytes, int]]:
    """Yields each ISO box's name and length, with the stream at its data."""
    at = stream.tell()
    end = stream.seek(0, io.SEEK_END) if length is None else at + length
    while stream.seek(at) + 8 <= end:
        size, name = struct.unpack(">I4s", stream.read(8))
        at += int.from_bytes(stream.read(8)) if size == 1 else size or end - at
        if at < stream.tell():
            return
        yield name, at - stream.tell()


def jxl_codestream(stream: IO[bytes]) -> bytes:
    """The first bytes of a JPEG XL file's codestream, which may be spread over several boxes."""
    stream.seek(0)
    if (start := stream.read(HEADER_BYTES)).startswith(CODESTREAM):
        return start
    stream.seek(0)
    start = b""
    for name, length in boxes(stream):
        if name in (b"jxlc", b"jxlp"):
            start += stream.read(min(length, HEADER_BYTES))[4 * (name == b"jxlp") :]
        if len(start) >= HEADER_BYTES - 4:
            break
    return start


@dataclass(frozen=True)
class PhotoshopHeader:
    """The fields at the start of a PSD or PSB file."""

    is_large: bool
    """Whether it is a PSB file, whose lengths have twice the bytes."""
    channels: int
    size: tuple[int, int]
    depth: int
    mode: int
    palette: bytes
    resources: dict[int, bytes]


def read_photoshop_header(stream: IO[bytes]) -> PhotoshopHeader:
    """Leaves the stream at the layers."""
    stream.seek(0)
    version, channels, height, width, depth, mode, length = struct.unpack(
        ">4xH6xHIIHHI", stream.read(30)
    )
    palette, resources = stream.read(768), {}
    stream.seek(30 + length)
    end = int.from_bytes(stream.read(4)) + stream.tell()
    while stream.tell() < end:
        number, name_length = struct.unpack(">4xHB", stream.read(7))
        stream.seek(name_length | 1, io.SEEK_CUR)
        length, start = int.from_bytes(stream.read(4)), stream.tell()
        if length <= MAX_BLOCK_BYTES:
            resources[number] = stream.read(length)
        stream.seek(start + length + length % 2)
    stream.seek(end)
    return PhotoshopHeader(version == 2, channels, (width, height), depth, mode, palette, resources)
