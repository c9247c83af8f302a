"""A palette in use: its colours' roles, their contrast, and how colour-blind people see them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Literal, TypeAlias

from core.imaging.palette import Palette
from core.palettes.adjust import to_oklch
from core.palettes.compose import colours_of

if TYPE_CHECKING:
    from coloraide import Color

Rgb: TypeAlias = tuple[int, int, int]
Role: TypeAlias = Literal["background", "text", "accent"]
Deficiency: TypeAlias = Literal["deutan", "protan", "tritan"]

AA, AA_LARGE, AAA = 4.5, 3.0, 7.0
"""The contrast ratios that WCAG 2 asks of text: normal, large, and at its higher level."""
DEFICIENCIES: tuple[Deficiency, ...] = ("deutan", "protan", "tritan")


@dataclass(frozen=True)
class ColourPair:
    """Two places in a palette, counted from 0."""

    background: int
    text: int
    contrast: float

    @property
    def passes(self) -> bool:
        return self.contrast >= AA

    @property
    def ratio(self) -> str:
        """Rounded down, or a failing 4.46 would read as the 4.5 that passes."""
        return f"{self.contrast * 10 // 1 / 10}:1"


@lru_cache(4096)
def contrast(first: Rgb, second: Rgb) -> float:
    return _colour(first).contrast(_colour(second), method="wcag21")


def text_pair(palette: Palette) -> ColourPair:
    """The best background and text: readable first, then a large and quiet background."""
    lightness, chroma, _ = to_oklch(colours_of(palette))

    def merit(pair: ColourPair) -> tuple[bool, float]:
        ground = pair.background
        # Set by eye. Pages are mostly very light or very dark, and seldom vivid.
        calm = 2 * abs(lightness[ground] - 0.55) - 2 * chroma[ground] - chroma[pair.text]
        return pair.passes, min(pair.contrast, AAA) / 3 + 1.5 * palette[ground].share + calm

    pairs = [
        ColourPair(ground, text, contrast(palette[ground].rgb, palette[text].rgb))
        for ground, text in permutations(range(len(palette)), 2)
    ]
    return max(pairs, key=merit, default=ColourPair(0, 0, 1.0))


def roles(palette: Palette) -> list[Role]:
    pair = text_pair(palette)
    special: dict[int, Role] = {pair.text: "text", pair.background: "background"}
    return [special.get(place, "accent") for place in range(len(palette))]


def passing_pairs(palette: Palette) -> list[ColourPair]:
    """Those that pass WCAG AA for normal text, strongest first. Each passes either way round."""
    pairs = (
        ColourPair(first, second, contrast(palette[first].rgb, palette[second].rgb))
        for first, second in combinations(range(len(palette)), 2)
    )
    return sorted((pair for pair in pairs if pair.passes), key=lambda pair: -pair.contrast)


def as_seen_with(palette: Palette, deficiency: Deficiency) -> Palette:
    """With one kind of cone missing altogether."""
    seen = (_colour(swatch.rgb).filter(deficiency, out_space="srgb").clip() for swatch in palette)
    return tuple(
        replace(swatch, rgb=(round(255 * one[0]), round(255 * one[1]), round(255 * one[2])))
        for swatch, one in zip(palette, seen, strict=True)
    )


def _colour(rgb: Rgb) -> "Color":
    from coloraide import Color

    return Color("srgb", [level / 255 for level in rgb])
