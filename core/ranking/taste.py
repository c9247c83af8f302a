"""From votes on a few pictures to a preference over all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.colour.features import weighted_features
from core.pictures import Pictures, Rows
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

OWN_WEIGHT = 8.0
DISLIKE = 0.5
RIDGE = 1.0
OWN_PICTURE = 3.0
COMMUNITY_LIMIT = 1.0
"""The most that all other people together can move a score."""
QUIET_MEMBERS = 2
"""Imagined members with no opinion, beside whom a lone voter counts for little."""


@dataclass(frozen=True, eq=False)
class Taste:
    line: Floats
    ids: Rows
    values: Floats


class TasteSpace:
    """Pictures about the library's centre, at a mean squared distance of 1."""

    def __init__(self, library: Pictures) -> None:
        points = _points(library)
        self._embedded = library.embedded
        self._centre = points.mean(axis=0)
        self._radius = max(float(np.sqrt(points.var(axis=0).sum())), 0.1)

    def taste(self, voted: Pictures, values: Floats) -> Taste:
        """Ridge regression, so that few or conflicting votes move little."""
        points = self._placed(voted)
        targets = np.where(values < 0, DISLIKE * values, values)
        kernel = points @ points.T + RIDGE * np.eye(len(points), dtype=np.float32)
        return Taste(
            (np.linalg.solve(kernel, targets) @ points).astype(np.float32), voted.ids, values
        )

    def own_signal(self, taste: Taste) -> Signal:
        def score(pictures: Pictures) -> Floats:
            return self._preferences(pictures, [taste])[:, 0]

        return Signal(Reason("votes"), score, direction=self._direction(taste.line))

    def community_signal(self, tastes: Sequence[Taste]) -> Signal:
        """Each member has one bounded say, however much they vote."""

        def score(pictures: Pictures) -> Floats:
            says = np.tanh(self._preferences(pictures, tastes) / 2)
            return np.asarray(COMMUNITY_LIMIT * says.sum(axis=1) / (len(tastes) + QUIET_MEMBERS))

        return Signal(Reason("votes"), score)

    def _preferences(self, pictures: Pictures, tastes: Sequence[Taste]) -> Floats:
        preferences = OWN_WEIGHT * self._placed(pictures) @ np.array([t.line for t in tastes]).T
        rows = {id: row for row, id in enumerate(pictures.ids.tolist())}
        for column, taste in enumerate(tastes):
            for id, value in zip(taste.ids.tolist(), taste.values.tolist(), strict=True):
                if id in rows:
                    preferences[rows[id], column] += OWN_PICTURE * value
        return np.asarray(preferences)

    def _placed(self, pictures: Pictures) -> Floats:
        return np.asarray((_points(pictures) - self._centre) / np.float32(self._radius))

    def _direction(self, line: Floats) -> Floats | None:
        return line * np.float32(OWN_WEIGHT / self._radius) if self._embedded else None


def _points(pictures: Pictures) -> Floats:
    if pictures.embedded:
        return pictures.vectors
    return weighted_features(pictures.lab, pictures.shares) / np.float32(100)
