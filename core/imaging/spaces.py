"""Colour spaces that a file gives as numbers or codes, without an ICC profile."""

from dataclasses import dataclass
from typing import TypeAlias

Chromaticity: TypeAlias = tuple[float, float]

D65, D50 = (0.3127, 0.3290), (0.3457, 0.3585)
PQ, HLG = 16, 18
_SRGB = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_P3 = (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)
_BT601 = (0.63, 0.34), (0.31, 0.595), (0.155, 0.07)
_PRIMARIES = {
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),
    6: _BT601,
    7: _BT601,
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    11: _P3,
    12: _P3,
}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}


@dataclass(frozen=True)
class ColourSpace:
    """An RGB colour space; by default, sRGB."""

    primaries: tuple[Chromaticity, ...] = _SRGB
    white: Chromaticity = D65
    gamma: float | None = None
    """None for sRGB's curve, with which SDR video is shown too."""
    hdr: int | None = None
    """PQ or HLG, in place of that curve."""

    @classmethod
    def coded(cls, primaries: int, transfer: int) -> "ColourSpace":
        """From the codes of ITU-T H.273 (NCLX, cICP)."""
        hdr = transfer if transfer in (PQ, HLG) else None
        return cls(_PRIMARIES.get(primaries, _SRGB), gamma=_GAMMAS.get(transfer), hdr=hdr)


SRGB = ColourSpace()
LINEAR = ColourSpace(gamma=1)
ADOBE_RGB = ColourSpace(((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)), gamma=563 / 256)
