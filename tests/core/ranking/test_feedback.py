import numpy as np
import pytest

from core.ranking.taste import COMMUNITY_LIMIT, QUIET_MEMBERS

ANN, BEN = 1, 2


def scores(lens, text, person):
    view = lens.catalogue.view()
    return lens.finder.blend(lens.words.read(text), view, person).score(view.pictures[view.rows])


def vote(lens, person, row, text, value):
    picture = lens.catalogue.view().rows[row]
    return lens.votes.toggle(person, lens.library.hash_of(picture), text, value, 1)


@pytest.fixture(params=["services", "full_services"])
def lens(request):
    return request.getfixturevalue(request.param).lens


def test_a_dislike_counts_for_synonyms_and_the_other_language_only(lens):
    before = {text: scores(lens, text, ANN) for text in ("lonely", "lonesome", "孤独", "festive")}
    best = before["lonely"].argmax()
    vote(lens, ANN, best, "Lonely", -1)
    for text in ("lonely", "lonesome", "孤独"):
        assert scores(lens, text, ANN)[best] < before[text][best] - 1.5
    assert (scores(lens, "festive", ANN) == before["festive"]).all()


def test_a_like_lifts_similar_pictures_and_can_be_taken_back(lens):
    view, before = lens.catalogue.view(), scores(lens, "calm", ANN)
    moods, liked = view.pictures[view.rows].moods, np.argsort(-before)[20]
    assert vote(lens, ANN, liked, "calm", 1) == 1
    gains = scores(lens, "calm", ANN) - before
    by_likeness = np.argsort(np.linalg.norm(moods - moods[liked], axis=1))
    assert gains[by_likeness[1:8]].mean() > gains[by_likeness[-30:]].mean() + 0.1
    assert vote(lens, ANN, liked, "calm", 1) == 0
    assert (scores(lens, "calm", ANN) == before).all()


def test_one_member_cannot_take_over_and_nor_can_many(lens):
    before = scores(lens, "calm", BEN)
    for text in ("calm", "very calm", "平静", "tranquil", "serene"):
        for row in range(0, len(before), 2):
            vote(lens, ANN, row, text, 1)
    moved = np.abs(scores(lens, "calm", BEN) - before).max()
    assert 0 < moved <= COMMUNITY_LIMIT / (1 + QUIET_MEMBERS) + 1e-5

    for person in range(10, 40):
        vote(lens, person, 1, "calm", 1)
    assert moved < np.abs(scores(lens, "calm", BEN) - before).max() <= COMMUNITY_LIMIT


def test_votes_on_words_that_no_longer_mean_anything_do_no_harm(lens):
    before = scores(lens, "calm", ANN)
    vote(lens, ANN, 0, "qwrtz", 1)
    lens.votes.toggle(ANN, "0" * 32, "calm", 1, 1)
    assert (scores(lens, "calm", ANN) == before).all()
