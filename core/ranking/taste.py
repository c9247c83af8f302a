"""From votes on a few pictures to a preference over all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.colour.features import weighted_features
from core.pictures import Pictures, Rows
from core.ranking.directions import shipped_table, unit
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

OWN_WEIGHT = 3.0
DISLIKE = 0.7
RIDGE = 1.0
OWN_PICTURE = 2.5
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
    """Pictures by what mood words can tell apart, as unit vectors about the library's centre.

    Learning there carries a vote over to pictures that feel alike, not to the same subject.
    """

    def __init__(self, library: Pictures) -> None:
        self._embedded = library.embedded
        points = _points(library)
        self._centre = points.mean(axis=0)
        basis = shipped_table().basis if library.embedded else np.eye(len(self._centre), dtype="f4")
        spread = (points - self._centre) @ basis
        variances, axes = np.linalg.eigh(spread.T @ spread)
        # Half-whitened, so that the library's few main contrasts do not drown the rest.
        floor = max(float(variances.mean()), 1e-6) / 100
        self._projection = basis @ axes * (np.abs(variances) + floor) ** -0.25
        lengths = np.linalg.norm((points - self._centre) @ self._projection, axis=1)
        self._radius = max(float(lengths.mean()), 1e-6)

    def taste(self, voted: Pictures, values: Floats) -> Taste:
        """Ridge regression, so that few or conflicting votes move little."""
        points = self._placed(voted)
        targets = np.where(values < 0, DISLIKE * values, values)
        kernel = points @ points.T + RIDGE * np.eye(len(points), dtype=np.float32)
        # A page of dislikes says where not to look, which is thin evidence of where to.
        confidence = ((np.count_nonzero(values > 0) + 0.5) / (len(values) + 1)) ** 0.7
        line = confidence * np.linalg.solve(kernel, targets) @ points
        return Taste(line.astype(np.float32), voted.ids, values)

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
        return unit((_points(pictures) - self._centre) @ self._projection)

    def _direction(self, line: Floats) -> Floats | None:
        return self._projection @ line * (OWN_WEIGHT / self._radius) if self._embedded else None


def _points(pictures: Pictures) -> Floats:
    if pictures.embedded:
        return pictures.vectors
    return weighted_features(pictures.lab, pictures.shares) / np.float32(100)
