import weakref
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from bot.texts import traits
from core.analysis.adjectives import adjectives, nearest_words, overuse
from core.analysis.looks import LOOKS, detail_of, looks_of
from core.imaging.decoding import decode
from core.models.anchors import ANCHORS_FILE
from core.search import SearchRequest
from lexicon.mood import AROUSAL, LIMIT, PLEASURE
from lexicon.vocabulary.lexicon import Lexicon
from tools import anchors


@pytest.fixture(params=["services", "full_services"])
def app(request):
    return request.getfixturevalue(request.param).app


def test_confetti_is_happier_and_livelier_than_fog(app, gallery):
    def mood(word):
        paths = list(gallery.glob(f"*{word}*"))
        return np.mean([app.analyser(decode(path, 512)).moods[0] for path in paths], axis=0)

    confetti, fog = mood("confetti"), mood("fog")
    assert confetti[PLEASURE] > fog[PLEASURE] + 0.5
    assert confetti[AROUSAL] > fog[AROUSAL] + 0.3


@pytest.mark.parametrize("colour", ["white", "black", "red", (0, 0, 0, 0)])
def test_any_picture_gets_a_mood_in_range_and_three_different_words(app, colour):
    picture = app.analyser(Image.new("RGBA", (3, 2), colour))
    assert (np.abs(picture.moods) <= LIMIT).all()
    assert (
        len(set(app.searcher.mood_words(picture, "en", None)))
        == len(set(app.searcher.mood_words(picture, "zh", None)))
        == 3
    )


def test_a_sent_photo_gets_the_mood_that_it_has_in_the_library(app):
    view = app.index.view()
    picture = view.rows[5]
    sent = app.analyser(decode(app.library.path(picture), 512))
    assert sent.moods[0] == pytest.approx(view.pictures.moods[picture], abs=1e-4)


def test_the_anchors_are_up_to_date():
    with np.load(ANCHORS_FILE) as stored:
        assert stored["fingerprint"] == anchors.fingerprint(), "Run: python -m tools.anchors"


def test_the_describing_words_are_adjectives():
    lexicon = Lexicon.built_in()
    assert {lexicon.entries[lexicon.row(word)].pos for word in adjectives()} == {"adj"}


def test_a_word_that_fits_much_of_a_library_gives_way(full_services):
    view, lexicon = full_services.app.index.view(), Lexicon.built_in()

    def most_used(penalties):
        each = (nearest_words(view.pictures[[row]], lexicon, 3, penalties) for row in view.rows)
        return max(Counter(word for words in each for word in words).values()) / len(view.rows)

    assert most_used(overuse(view.pictures[np.tile(view.rows, 3)])) < 0.1 < most_used(0)


@pytest.mark.parametrize(
    ("look", "more", "less"),
    [
        ("light", "#ddd", "#222"),
        ("colourful", "#e0e", "#888"),
        ("warm", "#e83", "#38e"),
        ("green", "#3a3", "#a3a"),
        ("blue", "#36d", "#d63"),
        ("red", "#c33", "#3cc"),
        ("yellow", "#dc3", "#33d"),
    ],
)
def test_each_look_measures_what_it_names(services, look, more, less):
    high, low = (looks_of(services.app.analyser(Image.new("RGB", (9, 9), c))) for c in (more, less))
    assert (high - low)[0, LOOKS.index(look)] > 2


def test_detail_rises_with_the_number_of_edges_and_not_with_size():
    def detail(squares, side):
        board = np.indices((squares, squares)).sum(axis=0) % 2 * 100
        return detail_of(Image.fromarray(board.astype(np.uint8)).resize((side, side), 0))

    assert 0 == detail(1, 512) < detail(4, 512) < detail(32, 512) == detail(32, 256)


def test_a_sentence_says_how_a_photo_feels_and_looks(services, tmp_path):
    Image.new("RGB", (64, 64), "#111").save(path := tmp_path / "night.png")
    profile = services.app.searcher.profile([path], "en")
    assert traits.sentence(profile, "en").startswith("It feels ")
    assert "low in contrast" in traits.sentence(profile, "en")
    profile.mood[:] = -0.1
    assert "neutral" in traits.sentence(profile, "en") and "平和" in traits.sentence(profile, "zh")


def test_an_album_with_an_unreadable_file_is_freed_without_the_collector(services, gallery):
    class Album(list):
        pass

    album = Album([b"no picture", next(gallery.glob("*fog*")).read_bytes()])
    remains = weakref.ref(album)
    profile = services.app.searcher.profile(album, "en")
    del album
    assert list(profile.problems) == [0] and remains() is None


def test_a_picture_has_the_words_of_its_card_everywhere(full_services):
    searcher, view = full_services.app.searcher, full_services.app.index.view()
    for picture in searcher.gallery.pictures(view.rows[::8], view):
        card = searcher.profile_of(picture, view, "en").words
        assert searcher.words_for(picture.id, view, "en") == card
        assert searcher.example_words(SearchRequest(liked=(picture.hash,)), view, "en") == card
