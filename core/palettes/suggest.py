"""Palettes for a query, and for the pictures that it found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from core.imaging.colour import to_lab, to_rgb
from core.imaging.palette import DESIGN_COLOURS, Histogram, Palette, shared_palette
from core.models.directions import Directions, unit
from core.palettes.adjust import Colours, distances, from_hex
from core.palettes.compose import MIN_SIZE, check_size, colours_of, compose, with_shares
from core.palettes.concepts import along, centred, concepts, relatedness
from core.palettes.editing import Draft, stepped
from core.palettes.names import shades_of
from core.palettes.themes import in_mood, themes, themes_like
from core.palettes.wishes import Wishes, read_wishes
from lexicon.errors import Problem
from lexicon.mood import Floats
from lexicon.query import Form, Query, Via
from lexicon.unknown.meanings import Encode
from lexicon.vocabulary.lexicon import Lexicon

_DIFFERENT = 11.0
"""The least mean CIELAB distance between the colours that two offers are free to choose."""
_PATIENCE = 100
"""After this many themes in a row that look like earlier offers, there are no more."""
_MOOD_TURNS = 3

# For a page of results. Set by eye on the gallery.
_SEEN_COLOURS, _OPTIONS = 20, 40
_RARE, _LATER = 2.0, 1.5
_TOWARDS_PICTURES = 0.45
_FAINT = 20
"""CIELAB chroma."""


def suggest_palettes(
    query: Query,
    lexicon: Lexicon,
    count: int,
    *,
    encode: Encode | None = None,
    size: int = DESIGN_COLOURS,
    skip: int = 0,
) -> list[Palette]:
    """Up to `count` different palettes, best first, after the first `skip`. Repeatable.

    `encode` is the picture model's text encoder, which the colour engine lacks.
    """
    check_size(size)
    wishes, terms = read_wishes(query)
    if not (query.terms or any(map(str.isalpha, query.text))):
        return []
    found = themes(query, terms, wishes, lexicon, _relating(encode))
    return list(map(with_shares, islice(_different(found, wishes, size), skip, skip + count)))


def variations(draft: Draft, count: int, skip: int = 0) -> list[Palette]:
    """Other palettes like a draft, of its size, with its kept colours and no avoided one."""
    size = max(len(draft.palette), MIN_SIZE)
    found = themes_like(draft.colours, draft.wishes)
    others = _different(found, draft.wishes, size, draft.colours)
    return list(map(with_shares, islice(others, skip, skip + count)))


def restyled(draft: Draft, query: Query, lexicon: Lexicon) -> Draft:
    """Gives a draft's free colours the mood of the words. Other words leave it as it is."""
    steps = [draft.colours]
    # A mood near the middle of all moods takes several turns to show.
    while len(steps) <= _MOOD_TURNS and _apart(steps[0], steps[-1]) < _DIFFERENT / 2:
        steps.append(in_mood(steps[-1], query.terms, lexicon))
    return stepped(draft, steps[1:])


def page_palette(
    query: Query,
    lexicon: Lexicon,
    histograms: Sequence[Histogram],
    *,
    encode: Encode | None = None,
    direction: Floats | None = None,
) -> Palette:
    """The palette for the query that its results bear out best, moved towards their colours.

    The commonest colours of nine unrelated pictures would be a jumble. `direction` is what sets
    their embeddings apart. It stands for the text, which takes longer to encode than to search by.
    """
    if not histograms:
        found = suggest_palettes(query, lexicon, 1, encode=encode)
        return found[0] if found else ()
    # A brief says much of its colours, so its pictures only shade them.
    count = 1 if query.form is Form.BRIEF else _OPTIONS
    if direction is None and encode:
        direction = _from_terms(query, lexicon, encode)
    relate = _relating(encode, direction)
    return _borne_out(query, lexicon, histograms, relate, count, DESIGN_COLOURS)


def _from_terms(query: Query, lexicon: Lexicon, encode: Encode) -> Floats | None:
    """Stands for a text of subjects and moods alone, from what its search has already encoded.

    Equal parts gave the palettes nearest to those of the whole text.
    """
    wanted = [term for term in query.terms if term.weight > 0]
    subjects = [term for term in wanted if term.via is Via.SUBJECT and not term.untranslated]
    moods = [term for term in wanted if term.senses and term not in subjects]
    is_plain = len(subjects + moods) == len(wanted) and not any(term.reference for term in wanted)
    if query.form is Form.BRIEF or not (subjects and is_plain):
        return None
    parts = (
        [term.weight * centred(term.match, encode) for term in subjects],
        [term.weight * Directions(encode).of_senses(term.senses, lexicon) for term in moods],
    )
    return np.asarray(np.sum([unit(np.sum(part, axis=0)) for part in parts if part], axis=0))


def board_palette(
    query: Query,
    lexicon: Lexicon,
    histograms: Sequence[Histogram],
    size: int,
    encode: Encode | None,
) -> Palette:
    """The same for a board, in any size."""
    # Of the many themes that have a named colour, the pictures tell best which is meant.
    names_colour = any(term.via is Via.COLOUR and term.is_required for term in query.terms)
    count = 1 if query.form is Form.BRIEF and not names_colour else _OPTIONS
    return _borne_out(
        query, lexicon, histograms, _relating(encode), count, check_size(size), own_shades=True
    )


def _borne_out(
    query: Query,
    lexicon: Lexicon,
    histograms: Sequence[Histogram],
    relate: Callable[[str], Floats] | None,
    count: int,
    size: int,
    *,
    own_shades: bool = False,
) -> Palette:
    """Of the first `count` themes, that nearest the pictures, moved part of the way to them."""
    wishes, terms = read_wishes(query)
    seen = shared_palette(histograms, _SEEN_COLOURS)
    colours, shares = colours_of(seen), np.array([swatch.share for swatch in seen])
    # A colour that is rare in the pictures counts as further away.
    rarity = _RARE * np.log(shares.max() / shares)
    if query.terms:
        options = list(islice(themes(query, terms, wishes, lexicon, relate), count))
    else:
        options = list(concepts().colours[np.argsort(-concepts().likeness(colours[:8]))[:_OPTIONS]])

    ends = np.cumsum([len(option) for option in options])
    all_gaps = np.split(distances(np.vstack(options), colours), ends[:-1])

    def cost(place: int) -> float:
        gaps = all_gaps[place]
        later = _LATER * np.log1p(place)
        return float((gaps + rarity).min(axis=1).mean() + 0.5 * gaps.min(axis=0) @ shares + later)

    best = options[min(range(len(options)), key=cost)]
    nearest = colours[(distances(best, colours) + rarity).argmin(axis=1)]
    moved = to_rgb(to_lab(best) + _TOWARDS_PICTURES * (to_lab(nearest) - to_lab(best)))
    wishes = _as_seen(wishes, colours) if own_shades else wishes
    try:
        return with_shares(compose(moved, wishes, size))
    except Problem:
        # A search may name more colours than a palette holds, or rule them all out.
        return with_shares(moved[:size])


def _as_seen(wishes: Wishes, seen: Colours) -> Wishes:
    """Gives each named colour the shade that is commonest in the pictures, if they have one."""

    def shade(code: str) -> str:
        shades = seen[shades_of([code], seen)]
        # The commonest "cream" of most pictures is white.
        is_faint = np.hypot(*to_lab(from_hex([code]))[0, 1:]) < _FAINT
        is_kept = is_faint or code in wishes.accents or not len(shades)
        return code if is_kept else "#" + shades[0].tobytes().hex()

    return replace(wishes, named=tuple(dict.fromkeys(map(shade, wishes.named))))


def look_alike(first: Palette, second: Palette) -> bool:
    """Whether two palettes are too close to be offered as different ones."""
    return _apart(colours_of(first), colours_of(second)) < _DIFFERENT / 2


def _relating(
    encode: Encode | None, direction: Floats | None = None
) -> Callable[[str], Floats] | None:
    if direction is not None and direction.any():
        return lambda _: along(direction)
    return partial(relatedness, encode=encode) if encode else None


def _different(
    found: Iterable[Colours], wishes: Wishes, size: int, *seen: Colours
) -> Iterator[Colours]:
    shown = list(seen)
    misses = 0
    for theme in found:
        colours = compose(theme, wishes, size)
        bar = _DIFFERENT * max(1 - len(wishes.wanted) / len(colours), 0.1)
        # Greys differ in one dimension only.
        bar /= 4 if wishes.greyscale else 1
        if all(_apart(colours, earlier) >= bar for earlier in shown):
            shown.append(colours)
            misses = 0
            yield colours
        elif (misses := misses + 1) == _PATIENCE:
            return


def _apart(first: Colours, second: Colours) -> float:
    gaps = distances(first, second)
    return float((gaps.min(axis=0).mean() + gaps.min(axis=1).mean()) / 2)
