from dataclasses import replace

import numpy as np
import pytest

from core.analysis.mood import fill_in_moods
from core.analysis.pictures import quantised
from core.index.features import View
from core.models.directions import unit
from core.ranking.ranker import rank
from core.ranking.shortlist import _best


@pytest.mark.parametrize("seed", range(20))
def test_the_threshold_shortcut_finds_the_true_best(seed):
    random = np.random.default_rng(seed)
    scores = random.normal(size=random.integers(5_000, 60_000)).round(seed % 4).astype(np.float32)
    scores[random.random(len(scores)) < 0.7 * (seed % 2)] = -np.inf
    size = int(random.integers(1, 1000))
    assert (np.sort(scores[_best(scores, size)]) == np.sort(scores)[-size:]).all()


@pytest.mark.parametrize(
    "text", ["calm", "sad but hopeful", "joyful, no sky", "quiet blue", "#ffb7c5"]
)
def test_a_shortlist_keeps_the_exact_top_and_only_what_is_visible(full_services, text):
    app, random = full_services.app, np.random.default_rng(0)
    small = app.index.view()
    first, second = (small.pictures[random.choice(small.rows, 8000)] for _ in range(2))
    mixed = unit(first.vectors + 0.7 * second.vectors + random.normal(0, 0.01, first.vectors.shape))
    pictures = replace(first, ids=np.arange(len(first)), embeddings=quantised(mixed))
    fill_in_moods(pictures)
    view = View(pictures, small.folders, True, random.random(len(pictures)) < 0.8, small.hidden)

    blend = app.ranker.blend(app.words.read(text), view, 0)
    quick, exact = rank(blend, view, None, 800), rank(blend, view, view.rows)
    assert view.in_folders[quick.rows].all()
    assert quick.scores[:12] == pytest.approx(exact.scores[:12], abs=1e-4)
    passing = view.in_folders & (np.arange(len(pictures)) % 3 == 0)
    quick, exact = rank(blend, view, None, 800, passing), rank(blend, view, np.flatnonzero(passing))
    assert passing[quick.rows].all() and list(quick.rows[:9]) == list(exact.rows[:9])
