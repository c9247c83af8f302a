import numpy as np
import pytest
from PIL import Image

from core.learning import rules
from core.learning.emotion.pair_model import learn_pair
from core.learning.emotion.pairs import Pair
from core.learning.emotion.rounds import ROUND_SIZE
from core.learning.traits import telling_traits
from tests.conftest import OWNER

PAIR = Pair.parse("zorbly / murkish")
TRUTHS = {
    "light": lambda rgb: rgb.mean(),
    "colourful": lambda rgb: np.ptp(rgb, axis=2).mean(),
    "warm": lambda rgb: (rgb[..., 0] - rgb[..., 2]).mean(),
    "green": lambda rgb: (2 * rgb[..., 1] - rgb[..., 0] - rgb[..., 2]).mean(),
    "contrast": lambda rgb: rgb.mean(axis=2).std(),
    "busy": lambda rgb: sum(np.abs(np.diff(rgb, axis=axis)).mean() for axis in (0, 1)),
}


@pytest.fixture(params=["services", "full_services"])
def app(request):
    return request.getfixturevalue(request.param).app


def truth_of(app, look):
    """By picture id, from the pixels."""
    view = app.index.view()
    values = np.zeros(len(view.pictures))
    for row in view.rows.tolist():
        small = app.library.preview(row).resize((128, 96), Image.Resampling.BOX)
        values[row] = TRUTHS[look](np.asarray(small, float))
    return values


@pytest.mark.parametrize("look", TRUTHS)
def test_one_round_teaches_a_plain_rule_and_names_it(app, look):
    view, truth = app.index.view(), truth_of(app, look)
    pair, fifths = app.ratings.pairs.add(PAIR, app.words.reader), np.linspace(0.2, 0.8, 4)
    ratings = 1 + np.searchsorted(np.quantile(truth[view.rows], fifths), truth)
    unrated = view.rows.tolist()
    for _ in range(ROUND_SIZE):
        unrated.remove(row := app.rounds.next_picture(view, OWNER, pair))
        app.ratings.rate(OWNER, app.library.hash_of(row), pair, int(ratings[row]), owner=True)
    pictures = view.pictures[unrated]
    scores = app.ranker.blend(app.words.read("zorbly"), view, OWNER).score(pictures)
    actual = np.corrcoef(scores, truth[unrated])[0, 1]
    (line,) = app.rating_models.report(OWNER).pairs
    assert actual > 0.75 and line.state == "used" and line.r > 0.5
    named = telling_traits(scores, pictures)[0]
    assert (named.name, named.high) == (look, True)


def test_the_next_question_is_unlike_those_answered(app):
    view = app.index.view()
    for first, second in view.rows[:20].reshape(-1, 2):
        candidates, answered = view.pictures[[first, second]], view.pictures[[first] * 3]
        assert rules.most_informative(candidates, answered, {}) == 1


def test_ratings_given_at_random_seldom_count(app):
    view, dice = app.index.view(), np.random.default_rng(0)
    rounds = (
        learn_pair(PAIR, view.pictures[dice.permutation(view.rows)[:20]], dice.integers(1, 6, 20))
        for _ in range(200)
    )
    assert sum(model.counts for model in rounds) <= 20


def test_votes_for_the_dark_half_bring_dark_pictures(app):
    view, light = app.index.view(), truth_of(app, "light")

    def found():
        page = app.ranker.page(app.words.read("calm"), view, OWNER, len(view.rows))
        return [result.id for result in page.results]

    before = found()
    suits = light < np.median(light[before[:54]])
    for row in before[:18]:
        app.votes.toggle(OWNER, app.library.hash_of(row), "calm", 1 if suits[row] else -1, 1)
    assert suits[[row for row in found() if row not in before[:18]][:9]].sum() >= 8


@pytest.mark.parametrize("seed", range(5))
def test_the_closed_forms_match_the_plain_formulas(seed):
    dice, count = np.random.default_rng(seed), 9
    traits, points, y = (dice.normal(size=shape) for shape in ((count, 3), (count, 4), count))
    likeness, priors = points @ points.T / 4, dice.uniform(1, 3, 3)
    contrasts = np.linalg.svd(np.ones((1, count)))[2][1:]
    x, kernel, z = contrasts @ traits, contrasts @ likeness @ contrasts.T, contrasts @ y
    chances, slopes = [], []
    for share in rules._LIKENESS_SHARES:
        for variance in rules._SLOPE_VARIANCES:
            for first, second, prior in zip(*rules._accounts(priors), strict=True):
                used = x * np.isin(range(3), (first, second))
                total = share * kernel + (1 - share) * np.eye(count - 1) + variance * used @ used.T
                solved = np.linalg.solve(total, z)
                misfit = (z @ solved + rules._ROUNDING * z @ z) ** ((1 - count) / 2)
                chances.append(prior * misfit / np.sqrt(np.linalg.det(total)))
                slopes.append(variance * solved @ used)
    expected = np.average(slopes, axis=0, weights=chances)
    assert rules._average(traits, likeness, y, priors)[0] == pytest.approx(expected, abs=1e-6)
