"""Edits of a palette, as pure functions on a value that can be stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import product
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.colour import to_lab, to_rgb
from core.imaging.palette import Palette, Swatch
from core.palettes import adjust
from core.palettes.adjust import Colours, at_lightness, distances, from_hex, to_hex, to_oklch
from core.palettes.compose import (
    DISTINCT,
    MAX_SIZE,
    check_size,
    colours_of,
    companion,
    fewer,
    suited,
    turned,
    with_shares,
)
from core.palettes.names import colour_code, colour_names, shades_of
from core.palettes.usage import AA, contrast, roles, text_pair
from core.palettes.wishes import Wishes, read_wishes
from lexicon.errors import Problem
from lexicon.query import Query

Kind: TypeAlias = Literal[
    "warmth",
    "lightness",
    "vividness",
    "contrast",
    "size",
    "grow",
    "keep",
    "release",
    "swap",
    "add",
    "tint",
    "remove",
    "readable",
]
Mask: TypeAlias = NDArray[np.bool_]

TONES: dict[str, Callable[[Colours, float], Colours]] = {
    "warmth": adjust.warmer,
    "lightness": adjust.lighter,
    "vividness": adjust.more_vivid,
    "contrast": adjust.more_contrast,
}
_REMEMBERED_SWAPS = 6
_NEAR_ENOUGH = 30.0
"""In CIELAB. "The green" may be a teal, if there is nothing greener."""


@dataclass(frozen=True)
class Edit:
    """One change to a palette."""

    kind: Kind
    amount: float = 1.0
    """Steps of a tone, below 0 for cooler, darker or less; or a number of colours."""
    target: str = ""
    """A place from 1, or from -1 at the end; `#rrggbb` for the colours like it; a role;
    "middle", "lightest" or "darkest". Empty for all that are not kept."""
    colour: str = ""
    """What to add or swap in: a colour's name, or `#rrggbb` for exactly that."""


@dataclass(frozen=True)
class Draft:
    """A palette that is being edited, with what it must have and must not have."""

    palette: Palette
    wishes: Wishes = field(default_factory=Wishes)
    swapped_out: tuple[str, ...] = ()
    """So that swapping twice does not bring the first colour back."""

    @classmethod
    def of(cls, palette: Palette, query: Query) -> "Draft":
        return cls(palette, read_wishes(query)[0])

    @property
    def colours(self) -> Colours:
        return colours_of(self.palette)

    @property
    def kept(self) -> Mask:
        return np.array([swatch.hex in self.wishes.exact for swatch in self.palette])


def edited(draft: Draft, edits: Iterable[Edit]) -> Draft:
    """Applies edits in turn. Colours stay in their places, so "the third" stays the third."""
    return reduce(_apply, edits, draft)


def _apply(draft: Draft, edit: Edit) -> Draft:
    match edit.kind:
        case "size":
            return _resized(draft, int(edit.amount))
        case "grow":
            return _resized(draft, len(draft.palette) + int(edit.amount))
        case "keep" | "release":
            chosen = _find(draft, edit.target) if edit.target else np.ones_like(draft.kept)
            kept = draft.kept | chosen if edit.kind == "keep" else draft.kept & ~chosen
            return _keeping(draft, kept)
        case "swap":
            return _swapped(draft, edit)
        case "add":
            return _added(draft, edit)
        case "tint":
            return _tinted(draft, edit)
        case "remove":
            return _removed(draft, edit.target)
        case "readable":
            return _readable(draft)
    return _toned(draft, edit)


def _toned(draft: Draft, edit: Edit) -> Draft:
    steps = [TONES[edit.kind](draft.colours, edit.amount * part) for part in (0.3, 0.6, 1)]
    return stepped(draft, steps, edit.target)


def stepped(draft: Draft, steps: Iterable[Colours], target: str = "") -> Draft:
    """Each colour goes as far along the steps as it can without becoming another, or avoided."""
    colours, places = draft.colours, np.flatnonzero(_find(draft, target))
    gaps = distances(colours, colours)
    for step in steps:
        allowed = ~shades_of(draft.wishes.avoided, step) | shades_of(draft.wishes.avoided, colours)
        for place in places[allowed[places]]:
            bar = np.minimum(gaps[place], 0.7 * DISTINCT)
            if (distances(step[[place]], colours)[0] >= bar).all():
                colours[place] = step[place]
    return _recoloured(draft, colours)


def _resized(draft: Draft, size: int) -> Draft:
    colours = draft.colours
    if check_size(size) == len(colours):
        return draft
    if size < len(colours):
        if draft.kept.sum() > size:
            raise Problem("palette_too_many_locked", size=size)
        named = draft.kept.copy()
        for gaps in distances(from_hex(draft.wishes.named), colours):
            named[gaps.argmin()] |= named.sum() < size
        colours = colours[fewer(colours, named, size)]
    while len(colours) < size:
        colours = np.vstack([colours, companion(colours, draft.wishes)])
    return _recoloured(draft, colours)


def _swapped(draft: Draft, edit: Edit) -> Draft:
    colours, chosen = draft.colours, _find(draft, edit.target)
    gone = (*draft.swapped_out[-_REMEMBERED_SWAPS:], *map(to_hex, colours[chosen]))
    wishes = replace(draft.wishes, exact=tuple(map(to_hex, colours[draft.kept & ~chosen])))
    if edit.colour:
        place = chosen.argmax()
        colours[place], wishes = _asked_for(edit.colour, colours[~chosen], wishes)
        chosen[place] = False
    draft = replace(draft, wishes=wishes, swapped_out=gone)
    return _replaced(draft, colours, chosen)


def _replaced(draft: Draft, colours: Colours, chosen: Mask) -> Draft:
    for place in np.flatnonzero(chosen):
        unlike = np.vstack([from_hex(draft.swapped_out), colours[place]])
        colours[place] = companion(colours[~chosen], draft.wishes, unlike)
        chosen[place] = False
    return _recoloured(draft, colours)


def _tinted(draft: Draft, edit: Edit) -> Draft:
    """Takes colours half way to another's hue and chroma, at their own lightness."""
    colours, chosen = draft.colours, _find(draft, edit.target)
    lab = to_lab(colours[chosen])
    lab[:, 1:] = (lab[:, 1:] + to_lab(from_hex([colour_code(edit.colour)]))[:, 1:]) / 2
    colours[chosen] = to_rgb(lab)
    return _recoloured(draft, colours)


def _added(draft: Draft, edit: Edit) -> Draft:
    """Adds the edit's colour or, with none, one that will be what its target says."""
    if edit.colour in (swatch.hex for swatch in draft.palette):
        return _apply(draft, Edit("keep", target=edit.colour))
    if len(draft.palette) >= MAX_SIZE:
        draft = _resized(draft, MAX_SIZE - 1)
    colours, wishes = draft.colours, draft.wishes
    if edit.colour:
        colour, wishes = _asked_for(edit.colour, colours, wishes)
    else:
        main = colours[:1]
        model = at_lightness(main, {"darkest": 0.26, "lightest": 0.96}.get(edit.target, 0.7))
        is_new = distances(model, colours).min() >= DISTINCT and edit.target != "accent"
        fits = is_new and not shades_of(wishes.avoided, model)[0]
        colour = model if fits else companion(colours, wishes, model)
    return _recoloured(replace(draft, wishes=wishes), np.vstack([colours, colour]))


def _asked_for(name: str, others: Colours, wishes: Wishes) -> tuple[Colours, Wishes]:
    """The colour to put beside `others`, and wishes that ask for it and no longer avoid it."""
    code = colour_code(name)
    colour = from_hex([code])
    if name.startswith("#"):
        return colour, replace(wishes, exact=(*wishes.exact, code))
    avoided = tuple(one for one in wishes.avoided if one != code)
    wishes = replace(wishes, named=tuple(dict.fromkeys((*wishes.named, code))), avoided=avoided)
    # If the palette has that colour already, another shade of it is meant.
    offsets = np.array([0.12, -0.12, 0.22, -0.22, 0.32, -0.32])
    shades = at_lightness(colour.repeat(len(offsets), axis=0), to_oklch(colour)[0] + offsets)
    options = np.vstack([suited(code, others, wishes), colour, shades])
    room = np.minimum(distances(options, others).min(axis=1, initial=100), 1.3 * DISTINCT)
    return options[[room.argmax()]], wishes


def _removed(draft: Draft, target: str) -> Draft:
    """A colour is ruled out and replaced; a place is dropped."""
    colours = draft.colours
    if not target.startswith("#"):
        left = colours[~_find(draft, target)]
        check_size(len(left))
        return _recoloured(draft, left)
    gone = shades_of([target], colours)
    wishes = replace(
        draft.wishes,
        exact=tuple(map(to_hex, colours[draft.kept & ~gone])),
        avoided=tuple(dict.fromkeys((*draft.wishes.avoided, target))),
    )
    # A palette that was mostly that colour keeps its tones in another hue.
    if 2 * gone.sum() > len(colours) and len(moved := turned(colours, gone, wishes)) == len(gone):
        colours, gone = moved, ~fewer(moved, ~gone, len(moved))
    return _replaced(replace(draft, wishes=wishes), colours, gone)


def _readable(draft: Draft) -> Draft:
    """Moves the text and its background apart in lightness, as little as passes WCAG AA."""
    if len(draft.palette) == 1:
        draft = _resized(draft, 2)
    pair, colours = text_pair(draft.palette), draft.colours
    if pair.passes:
        return draft
    lightness = to_oklch(colours)[0]
    free = np.flatnonzero(~draft.kept)
    if not len(free):
        raise Problem("palette_all_locked")
    dark, light = sorted((pair.background, pair.text), key=lambda place: lightness[place])
    if draft.kept[dark] and draft.kept[light]:
        dark = int(free[lightness[free].argmin()])
    options = []
    for place, end in ((dark, 0.1), (light, 1.0)):
        goals = np.linspace(lightness[place], end, 20)
        shades = at_lightness(colours[[place] * len(goals)], goals)
        shades = shades[~shades_of(draft.wishes.avoided, shades) & ~draft.kept[place]]
        options.append(np.vstack([colours[[place]], shades]))
    costs = [distances(shades, shades[:1])[:, 0] ** 2 for shades in options]
    choices = product(range(len(options[0])), range(len(options[1])))
    for first, second in sorted(choices, key=lambda both: costs[0][both[0]] + costs[1][both[1]]):
        if contrast(tuple(options[0][first].tolist()), tuple(options[1][second].tolist())) >= AA:
            colours[[dark, light]] = options[0][first], options[1][second]
            return _recoloured(draft, colours)
    raise Problem("palette_no_pair")


def _find(draft: Draft, target: str) -> Mask:
    colours, places = draft.colours, np.arange(len(draft.palette))
    lightness = to_oklch(colours)[0]
    if not target:
        if draft.kept.all():
            raise Problem("palette_all_locked")
        return ~draft.kept
    if target.startswith("#"):
        found = _like(draft.palette, target)
    elif target in ("lightest", "darkest"):
        found = places == (lightness.argmax() if target == "lightest" else lightness.argmin())
    elif target == "middle":
        found = places == len(places) // 2
    elif target.removeprefix("-").isdecimal():
        found = places == (int(target) - 1 if int(target) >= 0 else len(places) + int(target))
    else:
        found = np.array(roles(draft.palette)) == target
    if not found.any():
        raise Problem("palette_no_such_colour")
    return np.asarray(found)


def _like(palette: Palette, code: str) -> Mask:
    """The swatch with that code or name; else its shades; else the nearest, if it is near."""
    colours = colours_of(palette)
    gaps = distances(from_hex([code]), colours)[0]
    shades = shades_of([code], colours)
    called = np.array([colour_code(name) == code for name in colour_names(palette, "en")])
    tries = gaps == 0, called & ~shades.any(), shades, (gaps == gaps.min()) & (gaps < _NEAR_ENOUGH)
    return next((found for found in tries if found.any()), tries[-1])


def _keeping(draft: Draft, kept: Mask) -> Draft:
    """A kept colour takes the place of the named one that it stood for."""
    colours, named = draft.colours, draft.wishes.named
    standing = distances(from_hex(named), colours).argmin(axis=1)
    wishes = replace(
        draft.wishes,
        exact=tuple(map(to_hex, colours[kept])),
        named=tuple(code for code, place in zip(named, standing, strict=True) if not kept[place]),
    )
    return replace(draft, wishes=wishes)


def _recoloured(draft: Draft, colours: Colours) -> Draft:
    """Shares stay if the number of colours does. Wishes for colours that have gone are dropped."""
    palette = with_shares(colours)
    if len(palette) == len(draft.palette):
        swatches = zip(palette, draft.palette, strict=True)
        palette = tuple(Swatch(new.rgb, old.share) for new, old in swatches)
    codes = [swatch.hex for swatch in palette]
    wishes = replace(
        draft.wishes,
        exact=tuple(code for code in draft.wishes.exact if code in codes),
        named=tuple(code for code in draft.wishes.named if shades_of([code], colours).any()),
    )
    return replace(draft, palette=palette, wishes=wishes)
