"""Makes a usable palette of some colours: the right number, all distinct, and as wished."""

import numpy as np
from numpy.typing import NDArray

from core.imaging.colour import to_lab, to_rgb
from core.imaging.palette import Palette, Swatch
from core.palettes.adjust import Colours, at_lightness, distances, from_hex, from_oklch, to_oklch
from core.palettes.concepts import concepts
from core.palettes.names import shades_of
from core.palettes.wishes import Wishes
from lexicon.errors import Problem

MIN_SIZE, MAX_SIZE = 2, 8
NO_COLOURS = from_hex([])

# CIELAB distances, set by eye on sheets of briefs (benchmarks/palettes.py).
DISTINCT = 10.0
_PLAINLY = 9.0
"""A colour this near to a named one, and of its family, stands for it."""
_STANDS_IN = 38.0
_ROOMY = 18.0
_DEEP = 45.0
_LIGHTNESS_RANGE = 40.0

_STEPS = np.linspace(0.26, 0.96, 11)
_TINTED = 0.06
"""Up to this OKLCh chroma, a more colourful companion is a better one."""
_NEIGHBOURS = 8
_TURNS = np.radians(np.outer([-1, 1], range(15, 181, 15)))
_CLEARANCE = np.radians(12)


def check_size(size: int) -> int:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise Problem("palette_size", least=MIN_SIZE, most=MAX_SIZE, given=size)
    return size


def colours_of(palette: Palette) -> Colours:
    return np.array([swatch.rgb for swatch in palette], dtype=np.uint8).reshape(-1, 3)


def with_shares(colours: Colours) -> Palette:
    """Shares are whole percentages that fall with the place: for five, from 36 to 11."""
    weights = 1 / (np.arange(len(colours)) + 1.6)
    percents = np.rint(100 * weights / weights.sum())
    percents[0] += 100 - percents.sum()
    shares = (percents / 100).tolist()
    return tuple(map(Swatch, map(tuple, colours.tolist()), shares))


def compose(colours: Colours, wishes: Wishes, size: int) -> Colours:
    """From colours in order of importance. More wanted colours than `size` make it longer."""
    size = check_size(max(size, len(wishes.wanted)))
    if wishes.greyscale:
        colours = from_oklch(to_oklch(colours)[0], 0, 0)
    colours, fixed = _with_wanted(without(colours, wishes), wishes)
    chosen = fewer(colours, fixed, size)
    colours, fixed = colours[chosen], fixed[chosen]
    while len(colours) < size:
        colours = np.vstack([colours, companion(colours, wishes)])
    colours = _with_range(colours, np.pad(fixed, (0, size - len(fixed))), wishes)
    accents = [place for place, code in enumerate(wishes.wanted) if code in wishes.accents]
    return np.vstack([np.delete(colours, accents, axis=0), colours[accents]])


def without(colours: Colours, wishes: Wishes) -> Colours:
    """Drops the avoided colours or, if that would leave little, turns them to another hue."""
    avoided = shades_of(wishes.avoided, colours)
    if 2 * avoided.sum() <= len(colours):
        return colours[~avoided]
    return turned(colours, avoided, wishes)


def turned(colours: Colours, chosen: NDArray[np.bool_], wishes: Wishes) -> Colours:
    """Turns the chosen hues one way until they are not avoided. Drops any that no turn helps."""
    lightness, chroma, hue = to_oklch(colours)
    # The least turn would give a near miss, so it must be clear on either side as well.
    angles = (_TURNS[..., None] + [0, -_CLEARANCE, _CLEARANCE])[..., None] + hue
    planes = (plane.ravel() for plane in np.broadcast_arrays(lightness, 0.8 * chroma, angles))
    options = from_oklch(*planes)
    # Shaped (way round, turn, colour).
    failed = np.asarray(shades_of(wishes.avoided, options).reshape(angles.shape).any(axis=2))
    way = np.argmin((failed.argmin(axis=1) + 100 * failed.all(axis=1)) @ chosen)
    moved = options.reshape(*angles.shape, 3)[
        way, failed[way].argmin(axis=0), 0, np.arange(len(hue))
    ]
    lost = chosen & failed[way].all(axis=0)
    return np.asarray(np.where(chosen[:, None], moved, colours)[~lost])


def fewer(colours: Colours, fixed: NDArray[np.bool_], size: int) -> NDArray[np.bool_]:
    """Chooses at most `size`: the fixed ones, then the important and different. None are alike."""
    chosen = fixed.copy()
    gaps = distances(colours, colours)
    # Of few colours, two must differ in lightness, or nothing can be written in them.
    lightness = to_lab(colours)[:, :1]
    worth = gaps + (size < 4) * 1.5 * np.abs(lightness - lightness.T)
    importance = 1 / (np.arange(len(colours)) + 4)
    while chosen.sum() < min(size, len(colours)):
        nearest = gaps[chosen].min(axis=0, initial=100)
        if nearest.max() < DISTINCT:
            break
        gains = worth[chosen].min(axis=0, initial=300)
        chosen[np.argmax(importance * gains * (nearest >= DISTINCT))] = True
    return chosen


def companion(colours: Colours, wishes: Wishes, replaced: Colours = NO_COLOURS) -> Colours:
    """A tint or shade that goes with these colours.

    In place of others, it is unlike them all, about as light as the last, and may be of a new hue,
    from a palette like this one.
    """
    new_hue = len(replaced) > 0
    own = at_lightness(colours.repeat(len(_STEPS), axis=0), np.tile(_STEPS, len(colours)))
    greys = from_oklch(_STEPS, 0, np.zeros(len(_STEPS)))
    if wishes.greyscale:
        own = borrowed = greys
    else:
        known = concepts()
        gaps = known.gaps(np.vstack([colours, replaced])).min(axis=1)
        apart = gaps[: len(colours)].sum(axis=0) + 0.3 * gaps[len(colours) :].sum(axis=0)
        nearest = np.argsort(apart, kind="stable")
        borrowed = known.colours[nearest[:_NEIGHBOURS]].reshape(-1, 3)
    last_resort = np.vstack([greys, concepts().colours[:, 0]])
    for pool in (np.vstack([own, borrowed]) if new_hue or not len(own) else own, last_resort):
        gaps = distances(pool, np.vstack([colours, replaced])).min(axis=1, initial=100)
        allowed = ~shades_of(wishes.avoided, pool)
        if (allowed & (gaps >= DISTINCT)).any():
            break
    if not allowed.any():
        raise Problem("palette_nothing_left")
    # It should fill a gap in lightness, and no more: a soft palette does not want black.
    lightness = to_lab(pool)[:, :1]
    steps = np.abs(lightness - to_lab(colours)[:, 0]).min(axis=1, initial=100)
    scores = 1.5 * np.minimum(gaps, _ROOMY) - 0.5 * np.abs(steps - _ROOMY)
    if new_hue:
        scores -= 0.5 * np.abs(lightness[:, 0] - to_lab(replaced[-1])[0])
    else:
        scores -= 0.4 * np.maximum(_DEEP - lightness[:, 0], 0)
    scores += 100 * np.minimum(to_oklch(pool)[1], _TINTED)
    if pool is last_resort:
        scores = -gaps
    elif new_hue:
        scores[len(own) :] += DISTINCT
    elif not wishes.greyscale and len(colours):
        # A far tint is another colour: burgundy's is pink.
        scores -= 0.2 * np.abs(lightness[:, 0] - to_lab(colours)[:, 0].repeat(len(_STEPS)))
    scores = np.where(gaps >= DISTINCT, scores, gaps - 1000)
    return pool[[np.where(allowed, scores, -np.inf).argmax()]]


def suited(code: str, colours: Colours, wishes: Wishes) -> Colours:
    """The named colour, moved a little towards the nearest of `colours`."""
    named = from_hex([code])
    if not len(colours) or wishes.greyscale:
        return named
    gaps = distances(named, colours)[0]
    start, end = to_lab(named), to_lab(colours[[gaps.argmin()]])
    for reach in (_PLAINLY, _PLAINLY / 2) if gaps.min() < _STANDS_IN else (_PLAINLY / 3,):
        moved = to_rgb(start + (end - start) * min(1, 0.8 * reach / max(gaps.min(), 1)))
        if shades_of([code], moved)[0] and not shades_of(wishes.avoided, moved)[0]:
            return moved
    return named


def _with_wanted(colours: Colours, wishes: Wishes) -> tuple[Colours, NDArray[np.bool_]]:
    """The wanted colours come first, each in place of one like it. Also returns which they are."""
    wanted = NO_COLOURS
    for code in wishes.wanted:
        colour = from_hex([code])
        if code not in wishes.exact:
            shade = suited(code, colours, wishes)
            colour = shade if distances(shade, wanted).min(initial=100) >= DISTINCT else colour
        gaps = distances(colour, colours)[0]
        if gaps.min(initial=100) < _STANDS_IN:
            colours = np.delete(colours, gaps.argmin(), axis=0)
        wanted = np.vstack([wanted, colour])
    return np.vstack([wanted, colours]), np.arange(len(wanted) + len(colours)) < len(wanted)


def _with_range(colours: Colours, fixed: NDArray[np.bool_], wishes: Wishes) -> Colours:
    """Gives an all-light palette a darker colour, and an all-dark one a lighter."""
    lightness = to_lab(colours)[:, 0]
    free = np.flatnonzero(~fixed)
    if np.ptp(lightness) >= _LIGHTNESS_RANGE or not len(free):
        return colours
    # The main colour carries the idea, so another one moves if it can, and by as little as will do.
    options = []
    for place in free[free > 0] if free.any() else free:
        others = np.delete(lightness, place)
        for goal in (others.max() - _LIGHTNESS_RANGE - 2, others.min() + _LIGHTNESS_RANGE + 2):
            if 12 < goal < 97:
                options.append((abs(goal - lightness[place]), place, goal))
    for _, place, goal in sorted(options):
        moved = at_lightness(colours[[place]], (goal + 16) / 116)
        apart = distances(moved, np.delete(colours, place, axis=0)).min() >= DISTINCT
        if apart and not shades_of(wishes.avoided, moved)[0]:
            return np.vstack([colours[:place], moved, colours[place + 1 :]])
    return colours
