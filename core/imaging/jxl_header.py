"""Reads the start of a JPEG XL codestream (ISO 18181-1), whose colour space pylibjxl keeps back."""

from dataclasses import dataclass, replace

from core.imaging.spaces import SRGB, Chromaticity, ColourSpace

CODESTREAM = b"\xff\x0a"
CONTAINER = b"\0\0\0\x0cJXL \r\n\x87\n"
HEADER_BYTES = 4096
"""Far more than these fields take."""

# The standard's U32 fields: two bits choose an offset, and how many bits to add to it.
_SIDE = (1, 9), (1, 13), (1, 18), (1, 30)
_PREVIEW_EIGHTHS = (16, 0), (32, 0), (1, 5), (33, 9)
_PREVIEW_SIDE = (1, 6), (65, 8), (321, 10), (1345, 12)
_ENUM = (0, 0), (1, 0), (2, 4), (18, 6)
_COORDINATE = (0, 19), (1 << 19, 19), (1 << 20, 20), (1 << 21, 21)
_RATIOS = (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)
_GREY, _XYB, _CUSTOM = 1, 2, 2
_ALPHA, _SPOT, _CFA = 0, 2, 5


@dataclass(frozen=True)
class JxlHeader:
    """The fields at the start of a JPEG XL picture."""

    size: tuple[int, int]
    """Upright."""
    lossy: bool = True
    """Whether it is stored in the format's own colour space, XYB."""
    space: ColourSpace | None = SRGB
    """None if an ICC profile follows."""


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._left = int.from_bytes(data, "little")

    def take(self, count: int = 1) -> int:
        self._left, value = divmod(self._left, 1 << count)
        return value

    def chosen(self, *choices: tuple[int, int]) -> int:
        offset, count = choices[self.take(2)]
        return offset + self.take(count)

    def skip(self, *counts: int) -> None:
        """Passes a U32 field whose choices have so many bits."""
        self.take(counts[self.take(2)])


def read_jxl_header(codestream: bytes) -> JxlHeader:
    bits = _Bits(codestream[len(CODESTREAM) : HEADER_BYTES])
    size = _size(bits)
    if bits.take():  # All the rest is as by default.
        return JxlHeader(size)
    if bits.take():
        size = size[::-1] if bits.take(3) > 3 else size
        _skip_other_sizes_and_timing(bits)
    _skip_depth(bits)
    bits.take()
    for _ in range(bits.chosen((0, 0), (1, 0), (2, 4), (1, 12))):
        _skip_extra_channel(bits)
    return JxlHeader(size, bool(bits.take()), _space(bits))


def _size(bits: _Bits) -> tuple[int, int]:
    in_eighths = bits.take()

    def side() -> int:
        return 8 * (1 + bits.take(5)) if in_eighths else bits.chosen(*_SIDE)

    height, ratio = side(), bits.take(3)
    across, down = _RATIOS[ratio - 1]
    return (height * across // down if ratio else side()), height


def _skip_other_sizes_and_timing(bits: _Bits) -> None:
    if bits.take():
        _size(bits)
    if bits.take():
        side = _PREVIEW_EIGHTHS if bits.take() else _PREVIEW_SIDE
        bits.chosen(*side)
        if not bits.take(3):
            bits.chosen(*side)
    if bits.take():
        for counts in (0, 0, 10, 30), (0, 0, 8, 10), (0, 3, 16, 32):
            bits.skip(*counts)
        bits.take()


def _skip_depth(bits: _Bits) -> None:
    is_float = bits.take()
    bits.skip(0, 0, 0, 6)
    bits.take(4 * is_float)


def _skip_extra_channel(bits: _Bits) -> None:
    if bits.take():
        return
    kind = bits.chosen(*_ENUM)
    _skip_depth(bits)
    bits.skip(0, 0, 0, 3)
    bits.take(8 * bits.chosen((0, 0), (0, 4), (16, 5), (48, 10)))
    bits.take({_ALPHA: 1, _SPOT: 64}.get(kind, 0))
    if kind == _CFA:
        bits.skip(0, 2, 4, 8)


def _space(bits: _Bits) -> ColourSpace | None:
    if bits.take():
        return SRGB
    has_profile, model = bits.take(), bits.chosen(*_ENUM)
    if has_profile or model == _XYB:
        return None
    white = _chromaticity(bits) if bits.chosen(*_ENUM) == _CUSTOM else SRGB.white
    code = 1 if model == _GREY else bits.chosen(*_ENUM)
    primaries = tuple(_chromaticity(bits) for _ in range(3 * (code == _CUSTOM)))
    if bits.take():
        space = replace(ColourSpace.coded(code, 0), gamma=1e7 / bits.take(24))
    else:
        space = ColourSpace.coded(code, bits.chosen(*_ENUM))
    return replace(space, primaries=primaries or space.primaries, white=white)


def _chromaticity(bits: _Bits) -> Chromaticity:
    x, y = ((n >> 1 ^ -(n & 1)) / 1e6 for n in (bits.chosen(*_COORDINATE) for _ in "xy"))
    return x, y
