import io
import threading
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PIL import Image

from core.analysis.analyser import Analyser
from core.analysis.pictures import Pictures, quantised
from core.imaging.decoding import decode
from core.index import descriptors as store
from core.index.features import FeatureIndex
from core.indexing.indexer import Indexer
from core.ranking.likeness import candidates, examples, matcher
from core.ranking.likeness.aspects import CHOOSABLE, Aspect
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.matcher import Matcher
from core.ranking.likeness.metrics import METRICS
from core.store.database import Database
from core.store.library import Library
from lexicon.errors import MoodlensError
from tests.wording import worded

COLOURS = {
    "red": (190, 50, 50),
    "green": (60, 160, 70),
    "blue": (50, 80, 190),
    "yellow": (200, 190, 60),
    "purple": (140, 60, 170),
    "grey": (120, 120, 120),
}
TEXTURES = {
    "upright": lambda x, y: np.sin(x / 1.5),
    "level": lambda x, y: np.sin(y / 1.5),
    "slanted": lambda x, y: np.sin((x + y) / 4),
    "dotted": lambda x, y: np.sin(x / 3) * np.sin(y / 3),
    "wide": lambda x, y: np.sin((x - y) / 9),
    "plain": lambda x, y: 0 * x,
}
GOING = threading.Event()


def drawn(colour, texture, glow, side=192):
    """`glow` is where a bright patch lies, as shares of the width and height."""
    y, x = np.indices((side, side)) * 192 / side
    patch = np.exp(-((x - 192 * glow[0]) ** 2 + (y - 192 * glow[1]) ** 2) / 2500)
    light = 25 * TEXTURES[texture](x, y) + 90 * patch - 30
    return Image.fromarray((light[..., np.newaxis] + COLOURS[colour]).clip(0, 255).astype("u1"))


class SmallHome:
    def __init__(self, home, analyser=None):
        self.analyser = analyser or Analyser(None)
        self.library = Library(Database.open(home))
        self.index = FeatureIndex(self.library, self.analyser.model)
        self.matcher = Matcher(self.library, self.analyser)

    def add(self, path):
        folder = self.library.folders.add(path)
        Indexer(self.library, self.analyser).index(folder)
        return folder

    def examples(self, *names):
        view = self.index.view()
        rows = [row for row in view.rows if self.library.path(row).stem in names]
        return self.matcher.of_library(view.pictures[rows])

    def best(self, likeness, count):
        view = self.index.view()
        rows = view.rows if likeness.among is None else likeness.among(view.in_folders)
        rows = np.setdiff1d(rows, likeness.examples.pictures.ids)
        scores = likeness.signal.score(view.pictures[rows])
        return {self.library.path(row).stem for row in rows[np.argsort(-scores)[:count]]}

    def described(self):
        return self.library.database.value("SELECT count(*) FROM descriptors")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for colour, texture in product(COLOURS, TEXTURES):
        drawn(colour, texture, random.random(2)).save(folder / f"{colour}-{texture}.png")
    return folder


@pytest.fixture
def small_home(tmp_path, photos):
    small_home = SmallHome(tmp_path / "home")
    small_home.add(photos)
    return small_home


def folder_of(path, images):
    path.mkdir()
    for name, image in images.items():
        image.save(path / f"{name}.png")
    return path


def test_examples_of_one_colour_find_that_colour(small_home):
    chosen = small_home.examples("green-upright", "green-dotted", "green-plain")
    likeness = small_home.matcher.match(chosen, small_home.index.view(), None)
    assert likeness.aspects[0] is Aspect.COLOUR
    assert small_home.best(likeness, 3) == {"green-level", "green-slanted", "green-wide"}


def test_examples_of_one_texture_find_that_texture(small_home):
    chosen = small_home.examples("red-slanted", "blue-slanted", "grey-slanted")
    likeness = small_home.matcher.match(chosen, small_home.index.view(), None)
    assert likeness.aspects[0] is Aspect.TEXTURE
    assert small_home.best(likeness, 3) == {"green-slanted", "yellow-slanted", "purple-slanted"}


@pytest.mark.parametrize(("aspect", "part"), [(Aspect.COLOUR, "blue"), (Aspect.TEXTURE, "dotted")])
def test_the_aspect_asked_for_decides(small_home, aspect, part):
    likeness = small_home.matcher.match(
        small_home.examples("blue-dotted"), small_home.index.view(), aspect
    )
    assert likeness.aspects == (aspect,)
    assert all(part in name for name in small_home.best(likeness, 5))


def test_layout_finds_light_in_the_same_place(tmp_path):
    places = {"left": (0.1, 0.5), "right": (0.9, 0.5), "top": (0.5, 0.1)}
    images = {
        f"{colour}-{place}": drawn(colour, "plain", places[place])
        for colour, place in product(("red", "green", "blue", "grey"), places)
    }
    small_home = SmallHome(tmp_path / "home")
    small_home.add(folder_of(tmp_path / "lights", images))
    likeness = small_home.matcher.match(
        small_home.examples("red-top"), small_home.index.view(), Aspect.LAYOUT
    )
    assert small_home.best(likeness, 3) == {"green-top", "blue-top", "grey-top"}


def test_scores_are_on_the_common_scale(small_home):
    view = small_home.index.view()
    likeness = small_home.matcher.match(small_home.examples("red-wide"), view, Aspect.COLOUR)
    scores = likeness.signal.score(view.pictures[view.rows])
    red = np.array(["red" in small_home.library.path(row).stem for row in view.rows])
    assert scores[red].min() > 1.5 > scores[~red].max()
    assert abs(scores.mean()) < 0.5


def test_one_picture_or_its_copies_ask_for_the_same_feeling(small_home):
    image, view = drawn("red", "plain", (0.5, 0.5)), small_home.index.view()
    for images in ([image], [image, image]):
        likeness = small_home.matcher.match(small_home.matcher.of_images(images), view, None)
        assert likeness.aspects == (Aspect.MOOD,)
        assert likeness.among is None and likeness.signal.rough
    assert small_home.described() == 0


def test_a_large_upload_is_described_like_its_preview(tmp_path):
    small_home, image = SmallHome(tmp_path / "home"), drawn("blue", "dotted", (0.3, 0.6), side=1280)
    small_home.add(folder_of(tmp_path / "large", {"large": image}))
    stored, sent = (
        small_home.examples("large"),
        small_home.matcher.of_images([image.convert("RGBA")]),
    )
    for metric in METRICS:
        points = [metric.points(each.pictures, each.descriptors) for each in (stored, sent)]
        assert np.linalg.norm(points[0] - points[1]) < metric.usual_distance / 3


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (3000, 2)])
@pytest.mark.parametrize("aspect", [None, *CHOOSABLE])
def test_odd_pictures_in_a_library_of_one_or_none_get_finite_scores(tmp_path, size, aspect):
    small_home, file = SmallHome(tmp_path / "home"), io.BytesIO()
    Image.new("RGBA", size, (9, 9, 9, 0)).save(file, "PNG")
    sent = small_home.matcher.of_images(
        [decode(file.getvalue(), 1280), drawn("red", "wide", (0, 0))]
    )
    assert small_home.matcher.match(sent, small_home.index.view(), aspect).aspects
    small_home.add(folder_of(tmp_path / "one", {"one": Image.new("RGB", size)}))
    view = small_home.index.view()
    scores = small_home.matcher.match(sent, view, aspect).signal.score(view.pictures[view.rows])
    assert np.isfinite(scores).all() and len(scores) == 1


def test_the_colour_engine_refuses_content(small_home):
    with pytest.raises(MoodlensError, check=worded("colour engine")):
        small_home.matcher.match(
            small_home.examples("red-wide"), small_home.index.view(), Aspect.CONTENT
        )


def test_examples_that_share_only_a_subject_find_it(small_home, monkeypatch):
    monkeypatch.setattr(candidates, "SHORTLIST", 6)
    monkeypatch.setattr(matcher, "DESCRIBED_ON_DEMAND", 6)
    plain, random = small_home.index.view(), np.random.default_rng(0)
    names = ["red-level", "blue-plain", "grey-wide", "green-dotted", "yellow-upright"]
    subject = small_home.examples(*names).pictures.ids
    vectors = random.standard_normal((len(plain.pictures), 64))
    vectors[subject] += 2 * random.standard_normal(64)
    embeddings = quantised(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    plain.pictures.features["mood"] = random.normal(0, 0.5, (len(vectors), 7))
    pictures = Pictures(plain.pictures.ids, plain.pictures.features, embeddings)
    view = replace(plain, pictures=pictures)
    likeness = small_home.matcher.match(
        small_home.matcher.of_library(pictures[subject[:3]]), view, None
    )
    assert likeness.aspects == (Aspect.CONTENT,)
    best = view.rows[np.argsort(-likeness.signal.score(pictures[view.rows]))[:5]]
    assert set(best) == set(subject)
    if likeness.among is None:
        assert set(np.argsort(-pictures.vectors @ likeness.signal.direction)[:5]) == set(subject)
    else:
        assert set(subject) <= set(likeness.among(view.in_folders))


def test_pictures_outside_the_view_change_nothing(tmp_path, small_home):
    chosen, before = small_home.examples("red-wide", "red-level"), small_home.index.view()
    secrets = {str(n): drawn("red", "wide", (n / 9, 0.5)) for n in range(9)}
    small_home.add(folder_of(tmp_path / "private", secrets))
    after = small_home.index.view(before.folders)
    scores = [
        small_home.matcher.match(chosen, view, None).signal.score(view.pictures[view.rows]).tolist()
        for view in (before, after)
    ]
    assert scores[0] == scores[1]


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(candidates, "SHORTLIST", 8)
    monkeypatch.setattr(matcher, "SAMPLE_SIZE", 8)
    for module in (candidates, matcher):
        monkeypatch.setattr(module, "DESCRIBED_ON_DEMAND", 8)


def test_a_large_library_describes_only_a_shortlist_and_only_once(small_home, small_limits):
    chosen, view = small_home.examples("blue-wide"), small_home.index.view()
    likeness = small_home.matcher.match(chosen, view, Aspect.COLOUR)
    assert all("blue" in name for name in small_home.best(likeness, 5))
    described = small_home.described()
    assert described <= 16
    small_home.matcher = Matcher(small_home.library, small_home.analyser)
    small_home.best(small_home.matcher.match(chosen, view, Aspect.COLOUR), 5)
    assert small_home.described() == described


def test_stored_descriptors_find_textures_in_a_large_library(small_home, small_limits):
    chosen, view = small_home.examples("blue-level"), small_home.index.view()
    small_home.matcher.match(chosen, view, Aspect.TEXTURE)
    small_home.matcher.describe_missing(GOING, 100)
    likeness = small_home.matcher.match(chosen, view, Aspect.TEXTURE)
    assert len(likeness.among(view.in_folders)) == 8
    assert all("level" in name for name in small_home.best(likeness, 5))


def test_background_work_keeps_to_its_limit_and_takes_up_new_pictures(tmp_path, small_home):
    stopped = threading.Event()
    stopped.set()
    assert small_home.matcher.describe_missing(stopped, 20) == 0
    assert [small_home.matcher.describe_missing(GOING, 20) for _ in range(3)] == [20, 16, 0]
    small_home.add(folder_of(tmp_path / "new", {"new": drawn("red", "plain", (1, 1))}))
    assert small_home.matcher.describe_missing(GOING, 20) == 1
    assert Matcher(small_home.library, small_home.analyser).describe_missing(GOING, 20) == 0


def test_descriptors_of_an_older_version_are_made_again(small_home, monkeypatch):
    small_home.matcher.describe_missing(GOING, 100)
    monkeypatch.setattr(store, "VERSION", store.VERSION + 1)
    assert Matcher(small_home.library, small_home.analyser).describe_missing(GOING, 100) == 36
    assert small_home.described() == 36


@pytest.mark.parametrize("width", [0, 768])
def test_examples_survive_storage(small_home, width):
    plain = small_home.examples("red-wide", "grey-level")
    embeddings = np.random.default_rng(0).integers(-127, 128, (2, width), np.int8)
    pictures = Pictures(plain.pictures.ids, plain.pictures.features, embeddings)
    data = Examples(pictures, plain.descriptors).to_bytes("model")
    restored = Examples.from_bytes(data, "model")
    assert len(data) < 2600
    assert np.array_equal(restored.pictures.embeddings, embeddings)
    assert np.array_equal(restored.pictures.features, pictures.features)
    assert np.array_equal(restored.descriptors, plain.descriptors)


def test_examples_outlive_a_revision_of_their_model(small_home):
    sent = small_home.examples("red-wide")
    data = sent.to_bytes("maker/model@1")
    assert data.startswith(b'["maker/model@1", ')  # As in the buttons already posted.
    restored = Examples.from_bytes(data, "maker/model@2")
    assert np.array_equal(restored.pictures.features, sent.pictures.features)
    assert Examples.from_bytes(data, "maker/other@1") is None


def test_examples_from_another_model_or_version_are_refused(small_home, monkeypatch):
    data = small_home.examples("red-wide").to_bytes("model")
    assert Examples.from_bytes(data, "") is None
    assert all(Examples.from_bytes(data[:end], "model") is None for end in range(len(data)))
    monkeypatch.setattr(examples, "VERSION", examples.VERSION + 1)
    assert Examples.from_bytes(data, "model") is None


def test_an_example_in_the_library_scores_others_as_its_upload_would(tmp_path, small_home):
    before = small_home.index.view()
    small_home.add(folder_of(tmp_path / "own", {"own": drawn("red", "dotted", (0.9, 0.1))}))
    chosen, after = small_home.examples("own"), small_home.index.view()
    scores = [
        small_home.matcher.match(chosen, view, Aspect.TEXTURE).signal.score(
            before.pictures[before.rows]
        )
        for view in (before, after)
    ]
    assert scores[0] == pytest.approx(scores[1])
