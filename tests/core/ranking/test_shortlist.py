import os
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.mood import fill_in_moods
from core.analysis.pictures import FEATURES, Pictures, quantised
from core.app import App
from core.index import codes
from core.index.codebook import Codebook
from core.index.codes import Estimates
from core.index.features import View
from core.learning.traits import SURFACE, along_surface
from core.models.directions import shipped_table, unit
from core.models.encoders import WIDTH
from core.models.store import PICTURE_MODEL, ModelStore
from core.palettes.signal import palette_signal
from core.ranking import shortlist
from core.ranking.ranker import Blend, rank
from core.ranking.signal import Reason, Signal
from core.store import records
from core.store.paths import File

TEXTS = "calm", "sad but hopeful", "joyful, no sky", "quiet blue", "#ffb7c5", "warm", "lonely tree"


def mixed(view, count, seed=0):
    """Made-up pictures, each between two of the view's."""
    random = np.random.default_rng(seed)
    first, second = (view.pictures[random.choice(view.rows, count)] for _ in range(2))
    vectors = first.vectors + 0.7 * second.vectors + random.normal(0, 0.01, first.vectors.shape)
    features = first.features.copy()
    features["rgb"] = (features["rgb"] + random.integers(-20, 21, (count, 3, 3))).clip(0, 255)
    features["sketch"] = random.integers(0, 256, features["sketch"].shape)
    pictures = Pictures(np.arange(count), features, quantised(unit(vectors)))
    fill_in_moods(pictures)
    return pictures


def add(app, pictures, name, model=PICTURE_MODEL):
    path = app.library.folders.home.parent / name
    path.mkdir(exist_ok=True)
    folder = app.library.folders.add(path)
    with app.library.database.transaction():
        for row in range(len(pictures)):
            app.library.store(f"{name}{row}", pictures[row : row + 1], model, b"")
            app.library.place(folder, File(b"%d" % row, 0, 0), f"{name}{row}")
    return folder


@pytest.fixture
def large(full_services, tmp_path, monkeypatch):
    """A library of 4,000 that is cut down as one of a million is."""
    monkeypatch.setattr(records, "LARGE_LIBRARY", 1000)
    monkeypatch.setattr(codes, "CODED_FROM", 1000)
    for name, value in ("SIZE", 200), ("LONGLIST", 300), ("MOST_ESTIMATED", 1000), ("_BLOCK", 1024):
        monkeypatch.setattr(shortlist, name, value)
    app = App.open(tmp_path / "large", ModelStore())
    app.ranker._sources[0] = full_services.app.ranker._sources[0]  # Spares loading the models.
    app.words = full_services.app.words
    add(app, mixed(full_services.app.index.view(), 4000), "first")
    return app


def assert_finds_the_top(app, text, view, passing=None, depth=None):
    passing = view.in_folders if passing is None else passing & view.in_folders
    blend = app.ranker.blend(app.words.read(text), view, 0)
    quick, exact = rank(blend, view, None, depth, passing), rank(blend, view, passing.nonzero()[0])
    assert passing[quick.rows].all() and len(quick.rows) < len(exact.rows)
    assert quick.scores[:9] == pytest.approx(exact.scores[:9], abs=1e-4), text


@pytest.mark.parametrize("seed", range(20))
def test_a_scan_finds_the_true_best_despite_ties_and_masks(seed, monkeypatch):
    monkeypatch.setattr(shortlist, "_BLOCK", 8192)
    random = np.random.default_rng(seed)
    count, size = int(random.integers(20_000, 60_000)), int(random.integers(1, 2000))
    scores = random.normal(size=count).round(seed % 4).astype(np.float32)
    # The sample that sets the threshold is evenly spread, and can be far off.
    scores[:: max(1, size // 100)] += seed % 3 * 3 - 3
    passing = random.random(count) < (1, 0.17, 0.5, 0.8, 0.3)[seed % 5]
    pictures = Pictures(np.arange(count), np.zeros(count, FEATURES), np.zeros((count, 0), np.int8))
    view = View(pictures, frozenset(), True, passing, pictures[:0])
    signal = Signal(Reason("mood"), lambda some: scores[some.ids])
    signal = replace(signal, rough=signal.score)
    rows, _ = shortlist.shortlist([signal], [1], signal.score, view, size, passing)
    assert passing[rows].all()
    assert (np.sort(scores[rows])[-size:] == np.sort(scores[passing])[-size:]).all()


def test_a_shortlist_without_codes_keeps_the_exact_top(full_services):
    app = full_services.app
    small = app.index.view()
    pictures, visible = mixed(small, 12_000), np.random.default_rng(0).random(12_000) < 0.8
    view = View(pictures, small.folders, True, visible, small.hidden)
    for text in TEXTS:
        assert_finds_the_top(app, text, view, depth=800)
        assert_finds_the_top(app, text, view, pictures.ids % 3 == 0, 800)


@pytest.mark.parametrize("seed", range(5))
def test_codes_estimate_any_direction_without_bias_even_for_unseen_pictures(seed):
    random = np.random.default_rng(seed)
    seen = unit(random.normal(size=(500, 30)) @ random.normal(size=(30, WIDTH))).astype(np.float32)
    unseen = unit(random.normal(size=(2000, WIDTH)))
    codebook = Codebook.from_bytes(Codebook.fitted(seen, len(seen)).to_bytes())
    line = random.normal(size=WIDTH).astype(np.float32)
    for vectors, least in (seen, 0.98), (unseen, 0.75):
        estimates = codebook.estimate(line, *codebook.encode(quantised(vectors)))
        assert np.corrcoef(estimates, vectors @ line)[0, 1] > least
        assert np.polyfit(estimates, vectors @ line, 1) == pytest.approx([1, 0], abs=0.1)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_estimating_any_number_loses_no_reference_to_none(count):
    vectors = unit(np.random.default_rng(0).normal(size=(50, WIDTH))).astype(np.float32)
    codebook = Codebook.fitted(vectors, len(vectors))
    encoded, before = codebook.encode(quantised(vectors[:count])), sys.getrefcount(None)
    for _ in range(500):
        assert codebook.estimate(vectors[0], *encoded).shape == (count,)
    assert sys.getrefcount(None) > before - 250


def test_codes_keep_the_exact_top_under_masks_deletions_and_additions(large, full_services):
    view = large.index.view()
    assert view.codes
    for text in TEXTS:
        assert_finds_the_top(large, text, view)
        assert_finds_the_top(large, text, view, view.pictures.ids % 7 == 0)
    for id in 1, 2, 3:
        blend = Blend([palette_signal(view.pictures[[id]].palette(0))])
        assert list(rank(blend, view).rows[:9]) == list(rank(blend, view, view.rows).rows[:9])

    best = rank(large.ranker.blend(large.words.read("calm"), view, 0), view).rows[:30]
    large.library.database.execute(f"DELETE FROM files WHERE picture IN {tuple(best.tolist())}")
    later = add(large, mixed(full_services.app.index.view(), 1500, seed=1), "later")
    for changed in large.index.view(), large.index.view([later.id]):
        assert changed.codes.codebook is view.codes.codebook
        assert not changed.in_folders[best].any()
        for text in TEXTS:
            assert_finds_the_top(large, text, changed)


def test_estimates_read_in_full_what_codes_do_not_hold(large):
    view, table = large.index.view(), np.random.default_rng(0).random(32**3, np.float32)
    for rows in np.arange(5, 900, 3), slice(5, 900):
        exact, estimated = view.pictures[rows], Estimates(view.codes, rows)
        assert np.array_equal(estimated.ids, exact.ids)
        assert np.array_equal(estimated.vectors, exact.vectors)
        assert np.array_equal(estimated.features, exact.features)
        assert estimated.lab == pytest.approx(exact.lab, abs=8)
        slopes, axes = np.linspace(-1, 1, len(SURFACE), dtype=np.float32), shipped_table().basis
        assert along_surface(estimated, slopes) == pytest.approx(
            along_surface(exact, slopes), abs=0.2
        )
        assert estimated.projected(axes) == pytest.approx(exact.projected(axes), abs=0.02)
        assert estimated.moods == pytest.approx(exact.moods, abs=0.01)
        assert estimated.palette_mean(table) == pytest.approx(exact.palette_mean(table), abs=1e-4)


def test_a_liked_picture_is_scored_if_it_may_be_shown(large):
    view = large.index.view()
    blend = large.ranker.blend(large.words.read("calm"), view, 0)
    worst = rank(blend, view, view.rows).rows[-1:]
    vote = Signal(Reason("votes"), lambda some: 50 * np.isin(some.ids, worst), favours=worst)
    blend = replace(blend, signals=[*blend.signals, vote])
    assert rank(blend, view).rows[0] == worst
    assert (
        worst not in rank(blend, view, passing=view.in_folders & (view.pictures.ids != worst)).rows
    )


def test_a_long_burst_of_the_best_picture_does_not_empty_the_page(large, monkeypatch):
    query, view = large.words.read("calm"), large.index.view()
    best = large.ranker.page(query, view, 0, 1).results[0].id
    monkeypatch.setattr(shortlist, "MOST_IN_DOUBT", 1)
    add(large, view.pictures[[best] * 150], "burst")
    page = large.ranker.page(query, large.index.view(), 0, 9)
    assert len(page.results) == 9 and page.has_more


def test_the_codebook_is_fitted_again_once_many_more_pictures_are_embedded(large):
    pictures, database = large.index.view().pictures[1:], large.library.database
    database.execute("UPDATE pictures SET model = '' WHERE id > 1200")
    shutil.rmtree(database.path.with_name("records"))
    assert large.index.view().codes.codebook.library_size == 1200
    add(large, pictures, "first")
    assert large.index.view().codes.codebook.library_size == 4000
    assert len(large.index.view().pictures) == 4001
    assert_finds_the_top(large, "calm", large.index.view())


def test_codes_that_were_cut_short_under_a_running_server_are_made_again(large):
    assert large.index.view() is large.index.view()
    os.truncate(large.library.database.path.parent / "records/codes.records", 100)
    assert_finds_the_top(large, "calm", large.index.view())
