"""The qualities of a picture that a taste can turn on, and that can be put into words."""

import numpy as np

from core.analysis.looks import LOOKS, Trait, looks_of
from core.analysis.pictures import Pictures
from core.index.codes import Estimates
from core.models.anchors import SUBJECTS, shipped_anchors
from lexicon.mood import DIMENSIONS, Floats

SURFACE = (*LOOKS, *DIMENSIONS)
"""The traits that both engines know."""
TRAITS = (*SURFACE, *SUBJECTS)
# Those of ordinary photos, in round figures.
_MOOD_SPREAD = 0.7
_SUBJECT_SPREAD = 0.055

UNNAMED = frozenset(DIMENSIONS) - {"pleasure", "arousal", "nervousness"}
"""These have no everyday words."""
# Chosen by eye: the shares of a score's variance that a first and a second trait must explain.
_TELLING = (0.3, 0.08)


def surface_of(pictures: Pictures) -> Floats:
    """A column for each of SURFACE, with a spread of about 1."""
    return np.hstack([looks_of(pictures), pictures.moods / np.float32(_MOOD_SPREAD)])


def along_surface(pictures: Pictures, slopes: Floats) -> Floats:
    """Each picture's weighted sum of SURFACE."""
    if isinstance(pictures, Estimates):
        spreads = np.repeat(np.array([1, _MOOD_SPREAD], np.float32), [len(LOOKS), len(DIMENSIONS)])
        return pictures.along_surface(slopes / spreads)
    return surface_of(pictures) @ slopes


def subject_directions(pictures: Pictures) -> Floats:
    """Turns embeddings into a column for each subject. The colour engine gets only zeros."""
    directions = shipped_anchors().subjects.T / np.float32(_SUBJECT_SPREAD)
    return directions[: pictures.embeddings.shape[1]]


def traits_of(pictures: Pictures) -> Floats:
    """A column for each of TRAITS, with a spread of about 1."""
    return np.hstack([surface_of(pictures), pictures.vectors @ subject_directions(pictures)])


def telling_traits(scores: Floats, pictures: Pictures) -> list[Trait]:
    """Up to two traits that account for the pictures' scores, by forward selection."""
    traits, rest = traits_of(pictures).astype(float), (scores - scores.mean()).astype(float)
    traits -= traits.mean(axis=0)
    total, names = float(rest @ rest), np.array(TRAITS)
    eligible, found = ~np.isin(names, list(UNNAMED)), []
    for needed in _TELLING:
        squares = np.square(traits).sum(axis=0) + 1e-6
        slopes = rest @ traits / squares
        explained = eligible * np.square(slopes) * squares
        best = int(explained.argmax())
        if explained[best] <= needed * total:
            break
        found.append(Trait(TRAITS[best], bool(slopes[best] > 0)))
        eligible &= names != TRAITS[best]
        chosen = traits[:, best].copy()
        rest -= slopes[best] * chosen
        traits -= np.outer(chosen, chosen @ traits / squares[best])
    return found
