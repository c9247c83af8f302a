"""A small painter's kit. Soft things are computed coarsely and sharp ones twice as large."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

Colour: TypeAlias = tuple[int, ...]
Point: TypeAlias = tuple[float, float]
Field: TypeAlias = NDArray[np.floating[Any]]

WIDTH, HEIGHT = SIZE = 768, 576
WHITE = (255, 255, 255)
# The position, in pixels, of each cell of a coarse field.
Y, X = np.mgrid[2:HEIGHT:4, 2:WIDTH:4].astype(np.float32)


@dataclass(frozen=True)
class Scheme:
    """Scenes use the first three colours as a sky, and patterns use all five alike."""

    top: Colour
    middle: Colour
    low: Colour
    ink: Colour
    light: Colour

    @property
    def sky(self) -> tuple[Colour, ...]:
        return (self.top, self.middle, self.low)

    @property
    def accents(self) -> tuple[Colour, ...]:
        return (self.middle, self.low, self.ink, self.light)


def mix(first: Colour, second: Colour, amount: float) -> Colour:
    return tuple(round(a + (b - a) * amount) for a, b in zip(first, second, strict=True))


def polar(centre: Point, radius: float, angle: float) -> Point:
    return (centre[0] + radius * np.cos(angle), centre[1] + radius * np.sin(angle))


class Pen:
    """Draws shapes into a mask, at twice the size for smooth edges."""

    def __init__(self) -> None:
        self.mask = Image.new("L", (2 * WIDTH, 2 * HEIGHT))
        self._draw = ImageDraw.Draw(self.mask)

    def polygon(self, points: Iterable[Point], opacity: float = 1) -> None:
        self._draw.polygon([(2 * x, 2 * y) for x, y in points], int(255 * opacity))

    def line(self, points: Iterable[Point], width: float, opacity: float = 1) -> None:
        doubled = [(2 * x, 2 * y) for x, y in points]
        self._draw.line(doubled, int(255 * opacity), max(1, round(2 * width)))

    def box(self, left: float, top: float, width: float, height: float, opacity: float = 1) -> None:
        corners = (2 * left, 2 * top, 2 * (left + width), 2 * (top + height))
        self._draw.rectangle(corners, int(255 * opacity))

    def disc(self, centre: Point, radius: float, opacity: float = 1, stretch: float = 1) -> None:
        (x, y), tall = centre, radius * stretch
        corners = (2 * (x - radius), 2 * (y - tall), 2 * (x + radius), 2 * (y + tall))
        self._draw.ellipse(corners, int(255 * opacity))


class Canvas:
    """A sample picture being painted, with its own seeded random numbers."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.image = Image.new("RGB", SIZE)

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def anywhere(self, top: float = 0, bottom: float = HEIGHT) -> Point:
        return (self.between(0, WIDTH), self.between(top, bottom))

    def gradient(self, colours: Sequence[Colour], bottom: float = HEIGHT) -> None:
        stops = np.linspace(0, bottom, len(colours))
        bands = [np.interp(np.arange(HEIGHT), stops, band) for band in np.transpose(colours)]
        column = Image.fromarray(np.stack(bands, axis=1)[:, None].astype(np.uint8))
        self.image = column.resize(SIZE, Image.Resampling.NEAREST)

    def noise(self, across: int, down: int, octaves: int = 4) -> Field:
        """A coarse, cloudy field that mostly lies in -1..1."""
        total: Field = np.zeros_like(X)
        for octave in range(octaves):
            grid = self.random.uniform(-1, 1, (down << octave, across << octave))
            layer = Image.fromarray(grid.astype(np.float32))
            total += np.asarray(layer.resize(X.shape[::-1], Image.Resampling.BICUBIC)) / 2**octave
        return total

    def wash(self, colour: Colour, opacity: Field) -> None:
        mask = Image.fromarray((np.clip(opacity, 0, 1) * 255).astype(np.uint8))
        self.image.paste(colour, mask=mask.resize(SIZE, Image.Resampling.BILINEAR))

    def glow(self, colour: Colour, centre: Point, radius: float, strength: float = 0.8) -> None:
        self.wash(colour, strength * np.exp(-np.hypot(X - centre[0], Y - centre[1]) / radius))

    def vignette(self, colour: Colour, strength: float) -> None:
        self.wash(colour, strength * (np.hypot(X - WIDTH / 2, Y - HEIGHT / 2) / 480) ** 2.5)

    @contextmanager
    def pen(self, colour: Colour, blur: float = 0, halo: Colour | None = None) -> Iterator[Pen]:
        pen = Pen()
        yield pen
        mask = pen.mask.reduce(2)
        if halo:
            self.wash(halo, np.asarray(mask.reduce(4).filter(ImageFilter.GaussianBlur(4))) / 110)
        self.image.paste(colour, mask=mask.filter(ImageFilter.BoxBlur(blur)) if blur else mask)

    def skyline(self, level: float, height: float, roughness: float) -> list[Point]:
        """A wandering line from the left edge to the right."""
        xs = np.linspace(0, WIDTH, 257)
        ys = np.full_like(xs, level)
        for octave in range(7):
            phase = xs / self.between(110, 190) * 2**octave + self.between(0, 7)
            ys += np.sin(phase) * height * roughness**octave
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def land(self, colour: Colour, skyline: Sequence[Point]) -> None:
        with self.pen(colour) as pen:
            pen.polygon([*skyline, (WIDTH, HEIGHT), (0, HEIGHT)])

    def specks(self, colour: Colour, count: int, size: float, bottom: float = HEIGHT) -> None:
        with self.pen(colour) as pen:
            for x, y, scale, opacity in self.random.random((count, 4)).tolist():
                pen.disc((x * WIDTH, y * bottom), 0.4 + size * scale**5, 0.3 + 0.7 * opacity)

    def reflect(self, horizon: int, water: Colour) -> None:
        """Turns everything below the horizon, which is in the lower half, into rippled water."""
        depths = np.arange(HEIGHT - horizon)
        ripples = np.convolve(self.random.normal(size=len(depths)), [0.5, 0.8, 0.5], "same")
        rows = np.clip(horizon - 1 - depths + ripples * (2 + depths / 14), 0, horizon - 1)
        self.image.paste(Image.fromarray(np.asarray(self.image)[rows.astype(int)]), (0, horizon))
        depth = (Y - horizon) / len(depths)
        self.wash(water, (depth > 0) * (0.25 + depth * 0.45 + self.noise(5, 50, 2) * 0.14))

    def finish(self) -> Image.Image:
        """Grain hides the banding of smooth skies."""
        return ImageChops.add(self.image, _grain(), offset=-3)


@cache
def _grain() -> Image.Image:
    levels = np.random.default_rng(0).integers(0, 7, (HEIGHT, WIDTH), dtype=np.uint8)
    return Image.fromarray(levels).convert("RGB")
