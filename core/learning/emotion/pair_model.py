"""What the ratings on one pair teach, whatever is rated on other pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.looks import LOOKS, Trait
from core.analysis.pictures import Pictures
from core.index.features import View
from core.learning.emotion.pairs import Pair
from core.learning.emotion.space import Matrix, folds_of
from core.learning.rules import Rule, learn_rule
from core.learning.traits import telling_traits
from core.models.directions import Directions, unit
from core.ranking.page import PAGE_SIZE
from lexicon.mood import Floats
from lexicon.vocabulary.lexicon import Lexicon

# These were chosen on simulated raters like those of `benchmarks.teaching`.
MIN_RATINGS = 10
MIN_EVIDENCE = 0.4
"""Of 500 rounds that were rated at random, 8% had this much."""
RATING_ODDS = {**dict.fromkeys(LOOKS, 4), "colourful": 6, "green": 6, "pleasure": 20, "arousal": 20}
MAX_RATINGS = 400
"""Time grows with their cube. The common space learns from more."""
_FOLDS, _FOLDS_OF_MANY, _MANY = 20, 5, 60


@dataclass(frozen=True, eq=False)
class PairModel:
    """A rule, with the ratings that it was learned from."""

    rule: Rule
    pictures: Pictures
    values: Floats
    hint: Floats | None

    @property
    def counts(self) -> bool:
        """Whether searches use it."""
        return self.rule.evidence >= MIN_EVIDENCE

    def meaning(self, view: View, turned: bool) -> tuple[list[Trait], Pictures]:
        """The traits that account for high scores, or low if `turned`, and a page that has them."""
        pictures = Pictures.joined([self.pictures, view.cross_section()])
        scores = self.rule.predict(pictures) * (-1 if turned else 1)
        return telling_traits(scores, pictures), pictures[scores.argsort()[-PAGE_SIZE:]]

    @cached_property
    def r(self) -> float:
        """Pearson's r between the ratings and what is predicted for each when it is held out."""
        folds = folds_of(self.pictures, _FOLDS if len(self.values) < _MANY else _FOLDS_OF_MANY)
        predicted = np.zeros(len(self.values))
        for held in (folds == fold for fold in np.unique(folds)):
            if (~held).sum() > 1:
                rule = learn_rule(self.pictures[~held], self.values[~held], RATING_ODDS, self.hint)
                # Leaving out a high rating lowers the mean of the rest, which would bias r down.
                predicted[held] = rule.predict(self.pictures[held]) - self.values[~held].mean()
        return float(np.corrcoef(self.values, predicted)[0, 1]) if predicted.std() > 1e-6 else 0.0


def learn_pair(pair: Pair, pictures: Pictures, ratings: Matrix) -> PairModel | None:
    """None until there are enough ratings that differ."""
    pictures, values = pictures[:MAX_RATINGS], ratings[:MAX_RATINGS].astype(np.float32)
    if len(values) < MIN_RATINGS or np.ptp(values) < 1e-6:
        return None
    hint = _usual_meaning(pair)
    return PairModel(learn_rule(pictures, values, RATING_ODDS, hint), pictures, values, hint)


def _usual_meaning(pair: Pair) -> Floats | None:
    """The direction from one pole to the other, as far as the built-in lexicon knows them."""
    lexicon, directions = Lexicon.built_in(), Directions(None)
    poles = [
        sign * directions.of_senses(senses, lexicon)
        for names, sign in ((pair.positive, 1), (pair.negative, -1))
        if (senses := next(filter(None, map(lexicon.senses, names)), ()))
    ]
    return unit(np.sum(poles, axis=0)) if poles else None
