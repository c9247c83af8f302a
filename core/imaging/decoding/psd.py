"""Opens the flattened picture that a Photoshop file (PSD or PSB) holds after its layers.

Pillow reads only 8-bit PSD, and takes a saved selection for transparency.
"""

import io
import struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.imaging.containers import PhotoshopHeader, read_photoshop_header
from core.imaging.decoding.deferred import Deferred, from_samples
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.spaces import LINEAR

_MODES = {0: "1", 1: "L", 2: "P", 3: "RGB", 4: "CMYK", 8: "L", 9: "LAB"}
_DEPTHS = {1: ("u1", 255), 8: ("u1", 255), 16: (">u2", 65535), 32: (">f4", 1)}
_PROFILE, _VERSION_INFO = 1039, 1057
_RAW, _PACKBITS = 0, 1
_TRANSPARENCY_KEYS = b"Mtrn", b"Mt16", b"Mt32"
_DEEP_LAYER_KEYS = b"Lr16", b"Lr32"
_PIXELS_AT_ONCE = 1 << 17


def open_psd(stream: IO[bytes]) -> Image.Image:
    header = read_photoshop_header(stream)
    start = int.from_bytes(stream.read(8 if header.is_large else 4)) + stream.tell()
    is_see_through = _is_see_through(stream, start, 8 if header.is_large else 4)
    stream.seek(start)
    (compression,) = struct.unpack(">H", stream.read(2))
    is_flattened = header.resources.get(_VERSION_INFO, b"")[4:5] != b"\0"
    if not (is_flattened and header.mode in _MODES and compression in (_RAW, _PACKBITS)):
        raise PictureError(Unreadable.UNSUPPORTED_PSD)
    mode = _MODES[header.mode]
    if is_see_through and mode in ("L", "RGB") and header.channels > len(mode):
        mode += "A"
    bands = Image.getmodebands(mode)

    def read(step: int) -> Image.Image:
        stream.seek(start + 2)
        return _picture(_planes(stream, header, bands, compression), header, mode, step)

    cost = (bands + 3) * max(1, header.depth // 8) + 4
    return Deferred("PSD", header.size, read, cost=cost, has_alpha=mode.endswith("A"))


def _is_see_through(stream: IO[bytes], end: int, width: int) -> bool:
    """Whether the first extra channel is transparency, which a negative count of layers marks."""
    if stream.tell() >= end:
        return False
    if int.from_bytes(stream.read(width)):
        return int.from_bytes(stream.read(2), signed=True) < 0
    # A deep file keeps its layers in a tagged block, after the mask.
    stream.seek(int.from_bytes(stream.read(4)), io.SEEK_CUR)
    key = stream.read(8)[4:] if stream.tell() < end else b""
    stream.seek(width, io.SEEK_CUR)
    is_negative = int.from_bytes(stream.read(2), signed=True) < 0
    return key in _TRANSPARENCY_KEYS or (key in _DEEP_LAYER_KEYS and is_negative)


def _planes(
    stream: IO[bytes], header: PhotoshopHeader, bands: int, compression: int
) -> NDArray[Any]:
    width, height = header.size
    row_bytes = -(-width * header.depth // 8)
    planes = np.empty((bands, height, row_bytes), np.uint8)
    lengths = [row_bytes * height] * bands
    if compression == _PACKBITS:
        each = 4 if header.is_large else 2
        rows = np.frombuffer(stream.read(each * header.channels * height), f">u{each}")
        lengths = rows.reshape(header.channels, height).sum(axis=1).tolist()[:bands]
    decoder = "packbits" if compression == _PACKBITS else "raw"
    for plane, length in zip(planes, lengths, strict=True):
        unpacked = Image.frombytes("L", (row_bytes, height), stream.read(length), decoder, "L")
        plane[:] = np.asarray(unpacked)
    return planes.view(_DEPTHS[header.depth][0])


def _picture(planes: NDArray[Any], header: PhotoshopHeader, mode: str, step: int) -> Image.Image:
    if mode == "1":
        return Image.frombytes("1", header.size, planes.tobytes(), "raw", "1;I").convert("L")
    if mode == "P":
        image = Image.fromarray(planes[0])
        image.putpalette(header.palette, "RGB;L")
        return image.convert("RGB")
    white = _DEPTHS[header.depth][1]
    if mode == "CMYK":  # Full ink is stored as 0.
        np.subtract(white, planes, out=planes)
    elif mode.endswith("A"):
        _remove_matte(planes, white)
    info: dict[str, Any] = {"icc_profile": header.resources.get(_PROFILE)}
    if header.depth == 32:
        info["space"] = LINEAR
    return from_samples(np.moveaxis(planes, 0, -1), white, mode, info, step)


def _remove_matte(planes: NDArray[Any], white: int) -> None:
    """Photoshop stores see-through colours as they look over white."""
    step = max(1, _PIXELS_AT_ONCE // planes.shape[2])
    for top in range(0, planes.shape[1], step):
        rows = planes[:, top : top + step]
        alpha = (rows[-1] / white).clip(1e-3)
        rows[:-1] = (white - (white - rows[:-1]) / alpha).clip(0)
