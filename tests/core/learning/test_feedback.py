import gc
import weakref

import numpy as np
import pytest

from core.learning.taste import COMMUNITY_LIMIT, PRIOR_VOTERS
from core.learning.votes import CHARACTERS_READ, VOTERS_HEARD, VOTES_HEARD, Votes
from lexicon.errors import MoodlensError
from lexicon.parse.guessing import Guesser
from lexicon.reader import Reader
from lexicon.script import length_of
from tests.wording import worded

ANN, BEN = 1, 2


def scores(app, text, person):
    view = app.index.view()
    return app.ranker.blend(app.words.read(text), view, person).score(view.pictures[view.rows])


def vote(app, person, row, text, value):
    picture = app.index.view().rows[row]
    return app.votes.toggle(person, app.library.hash_of(picture), text, value, 1)


@pytest.fixture(params=["services", "full_services"])
def app(request):
    return request.getfixturevalue(request.param).app


def test_a_dislike_counts_for_synonyms_and_the_other_language_only(app):
    before = {text: scores(app, text, ANN) for text in ("lonely", "lonesome", "孤独", "festive")}
    best = before["lonely"].argmax()
    vote(app, ANN, best, "Lonely", -1)
    for text in ("lonely", "lonesome", "孤独"):
        assert scores(app, text, ANN)[best] < before[text][best] - 1.5
    assert (scores(app, "festive", ANN) == before["festive"]).all()


def test_a_like_lifts_similar_pictures_and_can_be_taken_back(app):
    view, before = app.index.view(), scores(app, "calm", ANN)
    moods, liked = view.pictures[view.rows].moods, np.argsort(-before)[20]
    assert vote(app, ANN, liked, "calm", 1) == 1
    gains = scores(app, "calm", ANN) - before
    by_likeness = np.argsort(np.linalg.norm(moods - moods[liked], axis=1))
    assert gains[by_likeness[1:8]].mean() > gains[by_likeness[-30:]].mean() + 0.1
    assert vote(app, ANN, liked, "calm", 1) == 0
    assert (scores(app, "calm", ANN) == before).all()


def test_one_member_cannot_take_over_and_nor_can_many(app):
    before = scores(app, "calm", BEN)
    for text in ("calm", "very calm", "平静", "tranquil", "serene"):
        for row in range(0, len(before), 2):
            vote(app, ANN, row, text, 1)
    moved = np.abs(scores(app, "calm", BEN) - before).max()
    assert 0 < moved <= COMMUNITY_LIMIT / (1 + PRIOR_VOTERS) + 1e-5

    for person in range(10, 40):
        vote(app, person, 1, "calm", 1)
    assert moved < np.abs(scores(app, "calm", BEN) - before).max() <= COMMUNITY_LIMIT


def test_votes_on_words_that_no_longer_mean_anything_do_no_harm(app):
    before = scores(app, "calm", ANN)
    vote(app, ANN, 0, "qwrtz", 1)
    app.votes.toggle(ANN, "0" * 32, "calm", 1, 1)
    assert (scores(app, "calm", ANN) == before).all()


def store(app, people, texts):
    """Straight into the table, as a version with no limit on them did."""
    digests = [app.library.hash_of(row) for row in app.index.view().rows]
    rows = [
        (person, digests[number % len(digests)], text.format(person=person))
        for person in people
        for number, text in enumerate(texts)
    ]
    app.library.database.execute_many("INSERT INTO votes VALUES (?, ?, ?, 1, 1, 0)", rows)


def test_what_others_stored_adds_bounded_reading_and_no_guessing(services, monkeypatch):
    app, read, lengths = services.app, Reader.read, []
    before = scores(app, "lonely", BEN)
    store(app, range(10, 40), [f"calm zq{{person}}x{n}vb blorfen" for n in range(100)])
    store(app, [40], [f"calm {n} " + "\ufdfa" * count for n in range(20) for count in (150, 4080)])
    vote(app, ANN, before.argmax(), "lonesome", -1)
    store(app, [41], [f"festive {n}" for n in range(300)])

    def counted(reader, text, **options):
        lengths.append(length_of(text))
        return read(reader, text, **options)

    monkeypatch.setattr(Reader, "read", counted)
    monkeypatch.setattr(Guesser, "__call__", lambda *_, **__: pytest.fail("A word was guessed"))
    assert scores(app, "lonely", BEN)[before.argmax()] < before.max()
    assert max(lengths) <= 200 and sum(lengths) <= CHARACTERS_READ + len("lonely")


def test_a_search_hears_a_bounded_number_of_votes_and_never_scans_them_again(services):
    app, steps = services.app, []
    store(app, range(10, 110), ["calm"] * 80)
    heard = app.votes.of_others(BEN, ["calm"])
    assert (len(heard), len({vote.person for vote in heard})) == (VOTES_HEARD, VOTERS_HEARD)
    vote(app, ANN, 0, "eerie", 1)
    app.library.database.connection.conn.set_progress_handler(lambda: steps.append(1), 1)
    assert app.votes.shared_queries() == ["eerie", "calm"]
    assert len(steps) < 200


def test_votes_cast_and_withdrawn_elsewhere_are_noticed(services):
    app, elsewhere = services.app, Votes(services.app.library.database)
    for text in ("calm", "eerie", "eerie", "festive"):
        elsewhere.toggle(ANN, "0" * 32, text, 1, 1)
        heard = app.votes.of_others(BEN, ["calm", "eerie", "festive"])
    assert [vote.query for vote in heard] == ["festive", "calm"]


def test_ones_own_vote_on_a_long_search_counts_and_an_overlong_one_does_no_harm(services):
    app, text = services.app, "lonely " + "and so on " * 40
    before = scores(app, text, ANN)
    store(app, [ANN], ["calm " + "\ufdfa" * 4080])
    vote(app, ANN, before.argmax(), text, -1)
    assert scores(app, text, ANN)[before.argmax()] < before.max() - 1.5


def test_the_length_limit_counts_characters_as_they_are_read(services):
    with pytest.raises(MoodlensError, check=worded("limit is 4,096")):
        services.app.words.read("calm " + "\ufdfa" * 300)


def test_an_annotation_leaves_no_old_reader_or_lexicon_alive(app):
    vote(app, ANN, 0, "calm", 1)
    used = []
    for value in (-1, 0, 1, 2):
        app.annotations.annotate(ANN, "calm", [value] * 7, owner=True)
        app.ranker.page(app.words.read("calm sea"), app.index.view(), ANN, 9)
        used += [weakref.ref(app.words.reader), weakref.ref(app.words.lexicon)]
    gc.collect()
    assert [each() for each in used[:-2]] == [None] * 6


def test_voting_needs_nothing_that_sqlite_3_34_lacks(services):
    statements = []
    services.app.library.database.connection.conn.set_trace_callback(statements.append)
    assert [vote(services.app, ANN, 0, "calm", value) for value in (1, -1, -1)] == [1, -1, 0]
    assert statements and not any("RETURNING" in statement for statement in statements)
