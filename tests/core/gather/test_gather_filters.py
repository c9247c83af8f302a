import zlib

import numpy as np
import pytest
from PIL import Image

from core.gather.filters import Encoders, make_filter
from core.gather.filters.collector import CollectorFilter
from core.gather.filters.model import MOODS, ModelFilter
from core.gather.filters.regions import RegionFilter, chi_squared
from core.gather.report import DropReason
from core.gather.request import Filter, Request
from tests.core.gather.runs import from_pages, harbours, visible
from tests.core.gather.web import picture

WIDTH = 768


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def axis(name):
    return unit(np.random.default_rng(zlib.crc32(name.encode())).normal(size=WIDTH))


def embed_texts(texts):
    """Like the real model's, all texts lie close together."""
    subjects = [text.removesuffix(".").split(" of ")[-1] for text in texts]
    kinds = np.stack([axis("mood" if subject in MOODS else "thing") for subject in subjects])
    vectors = axis("text") + 0.2 * kinds + 0.5 * np.stack([axis(subject) for subject in subjects])
    return np.stack([unit(vector) for vector in vectors])


def embed(seed, is_harbour):
    return unit(np.eye(WIDTH)[0] + 0.2 * axis(f"noise {seed}") + 0.3 * is_harbour * axis("harbour"))


def embed_picture(image):
    red, _, blue = np.asarray(image).mean(axis=(0, 1))
    return embed(red, blue > red)


ENCODERS = Encoders(embed_picture, embed_texts)


@pytest.mark.parametrize("choice", [Filter.COLLECTOR, Filter.REGIONS, Filter.MODEL, None])
def test_each_filter_drops_the_wrongly_captioned(site, folder, choice):
    wrong = [("harbour", picture(100, colour=(220, 60, 30)))]
    wrong += [("", picture(101 + n, colour=(200, 40 + 25 * n, 20))) for n in range(7)]
    unlabelled = [("", data) for _, data in harbours(6, start=50)]
    page = site.add_gallery("/a", [*wrong, *harbours(22), *unlabelled], title="Harbour")
    report = from_pages(folder, page, filter=choice, encoders=ENCODERS)
    kept = {(folder / item.file).read_bytes() for item in report.kept}
    assert not kept & {data for _, data in wrong}
    assert len(kept) >= 20 and kept & {data for _, data in unlabelled}
    assert [item.reason for item in report.dropped] == [DropReason.UNLIKE] * (36 - len(kept))
    assert len(visible(folder)) == len(kept) + 1


def test_the_default_filter_follows_the_engine():
    assert isinstance(make_filter(Request("harbour"), ENCODERS), ModelFilter)
    assert isinstance(make_filter(Request("harbour"), None), CollectorFilter)


def test_gathering_goes_on_until_enough_fit(site, folder):
    wrong = [("harbour", picture(100 + n, colour=(200, 90, 20))) for n in range(40)]
    page = site.add_gallery("/a", [*wrong, *harbours(60)])
    report = from_pages(folder, page, count=5, filter=None, encoders=ENCODERS)
    assert [item.credit.title[:8] for item in report.kept] == ["harbour "] * 5
    assert len(site.visits) < 100


@pytest.mark.parametrize("choice", [None, Filter.REGIONS])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_the_papers_filters_bear_a_handful_of_pictures(site, folder, choice, count):
    report = from_pages(folder, site.add_gallery("/a", harbours(count)), filter=choice)
    assert report.kept


@pytest.mark.parametrize("right", [0, 1, 18, 38, 40])
def test_the_model_cut_does_not_assume_a_share_of_wrong_pictures(right):
    truth = np.arange(40) < right
    features = [embed(seed, fits) for seed, fits in enumerate(truth)]
    assert (ModelFilter("harbour", ENCODERS).select(features, truth) == truth).all()


def test_the_quadratic_form_credits_similar_bins():
    describe = CollectorFilter().describe
    red, orange, blue = (describe(Image.new("RGB", (9, 9), c)) for c in ("red", "#f80", "blue"))
    assert 0 < np.linalg.norm(red - orange) < np.linalg.norm(red - blue)
    assert np.linalg.norm(red) == pytest.approx(1)


def test_small_regions_are_dropped_and_texture_is_measured():
    pixels = np.zeros((96, 96, 3), np.uint8)
    pixels[:, :48], pixels[:, 48:], pixels[4:14, 4:14] = (200, 0, 0), (0, 0, 200), 255
    pixels[::2, 48:] += 2
    flat, striped = sorted(
        RegionFilter().describe(Image.fromarray(pixels)), key=lambda row: row[-2]
    )
    assert flat[0] == 1 and striped[0] == 0
    assert striped[-2] > 0.02 > flat[-2]


def test_chi_squared_is_symmetric_and_bounded_for_histograms():
    rows = np.random.default_rng(0).dirichlet(np.full(8, 0.1), 30)
    distances = np.stack([chi_squared(rows, row) for row in rows])
    assert np.allclose(distances, distances.T) and not distances.diagonal().any()
    assert 0.9 < distances.max() <= 1 + 1e-6
