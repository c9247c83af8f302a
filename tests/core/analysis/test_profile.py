import numpy as np
import pytest
from PIL import Image

from core.imaging.decoding import decode
from lexicon.mood import AROUSAL, LIMIT, PLEASURE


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
        len(set(app.searcher.mood_words(picture, "en")))
        == len(set(app.searcher.mood_words(picture, "zh")))
        == 3
    )


def test_a_sent_photo_gets_the_mood_that_it_has_in_the_library(app):
    view = app.index.view()
    picture = view.rows[5]
    sent = app.analyser(decode(app.library.path(picture), 512))
    assert sent.moods[0] == pytest.approx(view.pictures.moods[picture], abs=1e-4)
