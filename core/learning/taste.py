"""From votes on a few pictures to a preference over all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.colour.predictor import weighted_features
from core.analysis.looks import LOOKS
from core.analysis.pictures import Pictures, Rows
from core.learning.rules import Rule, learn_rule
from core.models.directions import shipped_table, unit
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

# Chosen by eye; `benchmarks.feedback` measures what a person's own votes gain with them.
OWN_WEIGHT = 3.0
DISLIKE = 0.7
RIDGE = 1.0
COLOUR_SHARE = 0.4
OWN_PICTURE = 2.5
# These were chosen on simulated voters like those of `benchmarks.teaching`.
VOTE_ODDS = {
    **dict.fromkeys((*LOOKS, "pleasure", "arousal"), 2),
    **dict.fromkeys(("light", "colourful", "warm"), 6),
    **dict.fromkeys(("people", "buildings", "animals", "water"), 4),
}
RULE_WEIGHT = 1.6
RULE_SHARPNESS = 2.0
"""A rule levels off, so that the search's words still order the pictures that meet it."""
LEFT_TO_LIKENESS = 0.35
"""What a certain rule leaves of the pull towards liked pictures."""
MIN_RULE_VOTES = 4
COMMUNITY_LIMIT = 1.0
"""The most that all other people together can move a score."""
PRIOR_VOTERS = 2
"""Imagined members with no opinion, beside whom a lone voter counts for little."""


@dataclass(frozen=True, eq=False)
class Taste:
    """One person's preference: a direction in the space, and the votes that it came from."""

    line: Floats
    ids: Rows
    values: Floats


class _Whitening:
    """Half-whitens vectors, so that a library's few main contrasts do not drown the rest."""

    def __init__(self, library: Floats, basis: Floats) -> None:
        self._centre = library.mean(axis=0)
        spread = (library - self._centre) @ basis
        variances, axes = np.linalg.eigh(spread.T @ spread)
        floor = max(float(variances.mean()), 1e-6) / 100
        self._projection = basis @ axes * (np.abs(variances) + floor) ** -0.25
        lengths = np.linalg.norm((library - self._centre) @ self._projection, axis=1)
        self._radius = max(float(lengths.mean()), 1e-6)

    def placed(self, points: Floats) -> Floats:
        return unit((points - self._centre) @ self._projection)

    def placed_embeddings(self, pictures: Pictures) -> Floats:
        return unit(pictures.projected(self._projection) - self._centre @ self._projection)

    def direction(self, line: Floats) -> Floats:
        """What the start of `line` comes to among the original points, roughly."""
        return np.asarray(self._projection @ line[: self._projection.shape[1]] / self._radius)


class TasteSpace:
    """Places pictures by what mood words can tell apart, and by their colours.

    Learning there carries a vote over to pictures that feel alike, not to the same subject.
    """

    def __init__(self, library: Pictures) -> None:
        colours = _colour_points(library)
        self._colours = _Whitening(colours, np.eye(colours.shape[1], dtype=np.float32))
        self._looks = (
            _Whitening(library.vectors, shipped_table().basis) if library.embedded else None
        )

    def taste(self, voted: Pictures, values: Floats) -> Taste:
        """Fits a person's votes by ridge regression, so few or conflicting ones move little."""
        points = self._placed(voted)
        targets = np.where(values < 0, DISLIKE * values, values)
        kernel = points @ points.T + RIDGE * np.eye(len(points), dtype=np.float32)
        # A page of dislikes says where not to look, which is thin evidence of where to.
        confidence = ((np.count_nonzero(values > 0) + 0.5) / (len(values) + 1)) ** 0.7
        line = confidence * np.linalg.solve(kernel, targets) @ points
        return Taste(line.astype(np.float32), voted.ids, values)

    def own_signal(self, voted: Pictures, values: Floats) -> Signal:
        """Pulls towards liked pictures, and follows any rule that parts them from the disliked."""
        taste, (rule, trust) = self.taste(voted, values), _rule(voted, values)
        taste = replace(taste, line=taste.line * np.float32(1 - trust * (1 - LEFT_TO_LIKENESS)))
        weight = np.float32(RULE_WEIGHT * trust)

        def met(predictions: Floats) -> Floats:
            return np.asarray(weight * np.tanh(RULE_SHARPNESS * predictions))

        def score(pictures: Pictures) -> Floats:
            scores = self._preferences(pictures, [taste])[:, 0]
            return scores + met(rule.predict(pictures)) if rule else scores

        direction = self._looks.direction(OWN_WEIGHT * taste.line) if self._looks else None
        liked = voted.ids[values > 0]
        if rule is None:
            return Signal(Reason("votes"), score, direction=direction, favours=liked)
        usual = (voted.vectors @ rule.direction).mean()
        return Signal(
            Reason("votes"),
            score,
            direction=None if direction is None else direction + weight * rule.direction,
            rough=lambda pictures: met(rule.by_surface(pictures) + usual),
            favours=liked,
        )

    def community_signal(self, tastes: Sequence[Taste]) -> Signal:
        """Averages other people's tastes. Each has one bounded say, however much they vote."""

        def score(pictures: Pictures) -> Floats:
            says = np.tanh(self._preferences(pictures, tastes) / 2)
            return np.asarray(COMMUNITY_LIMIT * says.sum(axis=1) / (len(tastes) + PRIOR_VOTERS))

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
        colours = self._colours.placed(_colour_points(pictures))
        if self._looks is None:
            return colours
        return unit(np.hstack([self._looks.placed_embeddings(pictures), COLOUR_SHARE * colours]))


def _rule(voted: Pictures, values: Floats) -> tuple[Rule | None, float]:
    """What parts likes from dislikes, and how far to trust it. It takes some of each."""
    if len(values) < MIN_RULE_VOTES or not values.min() < 0 < values.max():
        return None, 0
    rule = learn_rule(voted, np.sign(values), VOTE_ODDS)
    return rule, rule.certainty * float(np.abs(values).mean())


def _colour_points(pictures: Pictures) -> Floats:
    return weighted_features(pictures.lab, pictures.shares) / np.float32(100)
