"""Changes the lightness, vividness and warmth of colours, many at a time.

It works in OKLCh, where a paler blue stays blue; in CIELAB it turns violet. coloraide has the same
conversions, but takes longer over one colour than these do over a hundred.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.imaging.colour import parse_hex, to_lab
from lexicon.mood import Floats

Colours: TypeAlias = NDArray[np.uint8]
"""sRGB, shaped (colour, 3)."""

# Oklab's matrices as CSS Color 4 defines them. Importing coloraide for them would take 45 ms.
_TO_CONES = np.array(
    [
        [0.4122214694707628, 0.2119034958178251, 0.08830245919005637],
        [0.5363325372617349, 0.6806995506452344, 0.2817188391361215],
        [0.05144599326750219, 0.10739695353694051, 0.6299787016738222],
    ]
)
_TO_OKLAB = np.array(
    [
        [0.21045426830931396, 1.9779985324311686, 0.025904042465547734],
        [0.7936177747023053, -2.42859224204858, 0.7827717124575297],
        [-0.0040720430116192585, 0.450593709617411, -0.8086757549230774],
    ]
)
_FROM_CONES, _FROM_OKLAB = np.linalg.inv(_TO_CONES), np.linalg.inv(_TO_OKLAB)
_CHROMA_STEPS = np.linspace(1, 0, 33)[:, None]

# OKLCh hues, in radians.
_ORANGE, _YELLOW, _BLUE = np.radians([55, 100, 245])


def from_hex(codes: Iterable[str]) -> Colours:
    return np.array([parse_hex(code) for code in codes], dtype=np.uint8).reshape(-1, 3)


def to_hex(colour: Colours) -> str:
    return "#" + colour.tobytes().hex()


def distances(first: Colours, second: Colours) -> Floats:
    """In CIELAB, shaped (first, second)."""
    # Whole planes add up several times faster than rows of three.
    offsets = to_lab(first)[:, :, None] - np.ascontiguousarray(to_lab(second).T)
    return np.asarray(np.sqrt(np.square(offsets).sum(axis=1)))


def to_oklch(colours: Colours) -> NDArray[np.float64]:
    """Rows of lightness from 0 to 1, chroma, and hue in radians."""
    levels = colours / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    lightness, a, b = (np.cbrt(linear @ _TO_CONES) @ _TO_OKLAB).T
    return np.array([lightness, np.hypot(a, b), np.arctan2(b, a)])


def from_oklch(lightness: ArrayLike, chroma: ArrayLike, hue: ArrayLike) -> Colours:
    """A colour that sRGB cannot show gives up chroma, never hue or lightness."""
    chromas = _CHROMA_STEPS * np.asarray(chroma)
    planes = np.clip(lightness, 0, 1), chromas * np.cos(hue), chromas * np.sin(hue)
    linear = (np.stack(np.broadcast_arrays(*planes), axis=-1) @ _FROM_OKLAB) ** 3 @ _FROM_CONES
    fits = (np.abs(linear - 0.5) < 0.5005).all(axis=-1)
    linear = linear[fits.argmax(axis=0), np.arange(fits.shape[1])].clip(0, 1)
    levels = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(levels * 255), dtype=np.uint8)


def at_lightness(colours: Colours, lightness: ArrayLike) -> Colours:
    """Tints and shades as a painter mixes them. Dark yellow is mud, so it leans to amber."""
    own, chroma, hue = to_oklch(colours)
    goal = np.clip(lightness, 0.1, 0.985)
    # There is most room for chroma in the middle tones.
    room = np.minimum(goal * (1.02 - goal) / np.maximum(own * (1.02 - own), 0.01), 2.5)
    yellowness = np.exp(-np.square(_turn(hue, _YELLOW) / 0.3))
    drop = np.maximum(own - goal, 0)
    return from_oklch(goal, chroma * room**0.6 * (1 - 0.7 * drop), hue - 1.4 * yellowness * drop)


def lighter(colours: Colours, amount: float) -> Colours:
    """Darker below 0. Middle tones move most, so that the range of lightness survives."""
    lightness = to_oklch(colours)[0]
    return at_lightness(colours, lightness + amount * (0.02 + 0.3 * lightness * (1 - lightness)))


def more_vivid(colours: Colours, amount: float) -> Colours:
    """More muted below 0."""
    lightness, chroma, hue = to_oklch(colours)
    return from_oklch(lightness, chroma * 1.45**amount, hue)


def warmer(colours: Colours, amount: float) -> Colours:
    """Cooler below 0. Hues turn towards orange or blue, and all take a cast of it."""
    _, chroma, hue = to_oklch(colours)
    goal = _ORANGE if amount > 0 else _BLUE
    turn = _turn(hue, goal)
    # A hue opposite the goal has no near way round, so it only loses chroma to the cast.
    turned = hue + 0.15 * abs(amount) * np.sin(turn)
    return cast(from_oklch(to_oklch(colours)[0], chroma, turned), 0.018 * abs(amount), goal)


def cast(colours: Colours, strength: float, hue: float) -> Colours:
    """As under a coloured light."""
    lightness, chroma, own = to_oklch(colours)
    mixed = chroma * np.exp(1j * own) + strength * np.exp(1j * hue)
    return from_oklch(lightness, np.abs(mixed), np.angle(mixed))


def more_contrast(colours: Colours, amount: float) -> Colours:
    """Less below 0."""
    lightness = to_oklch(colours)[0]
    middle = (lightness.min() + lightness.max()) / 2
    shifts = (lightness - middle) * (1.35**amount - 1)
    # Near the ends a colour would be lost in white or black.
    return at_lightness(colours, lightness + shifts.clip(-0.3 * lightness, 0.4 * (1 - lightness)))


def _turn(start: NDArray[np.float64], end: float) -> NDArray[np.float64]:
    return np.asarray((end - start + np.pi) % (2 * np.pi) - np.pi)
