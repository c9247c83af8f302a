import gc
import weakref

import numpy as np
import pytest

from core.learning.taste import COMMUNITY_LIMIT, QUIET_MEMBERS
from core.learning.votes import CHARACTERS_READ, VOTERS_HEARD, VOTES_HEARD, Votes
from lexicon.errors import MoodlensError
from lexicon.guessing import Guesser
from lexicon.reader import Reader
from lexicon.script import length_of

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


def store(lens, people, texts):
    """Straight into the table, as a version with no limit on them did."""
    digests = [lens.library.hash_of(row) for row in lens.catalogue.view().rows]
    rows = [
        (person, digests[number % len(digests)], text.format(person=person))
        for person in people
        for number, text in enumerate(texts)
    ]
    lens.library.database.execute_many("INSERT INTO votes VALUES (?, ?, ?, 1, 1, 0)", rows)


def test_what_others_stored_adds_bounded_reading_and_no_guessing(services, monkeypatch):
    lens, read, lengths = services.lens, Reader.read, []
    before = scores(lens, "lonely", BEN)
    store(lens, range(10, 40), [f"calm zq{{person}}x{n}vb blorfen" for n in range(100)])
    store(lens, [40], [f"calm {n} " + "\ufdfa" * count for n in range(20) for count in (150, 4080)])
    vote(lens, ANN, before.argmax(), "lonesome", -1)
    store(lens, [41], [f"festive {n}" for n in range(300)])

    def counted(reader, text, **options):
        lengths.append(length_of(text))
        return read(reader, text, **options)

    monkeypatch.setattr(Reader, "read", counted)
    monkeypatch.setattr(Guesser, "__call__", lambda *_, **__: pytest.fail("A word was guessed"))
    assert scores(lens, "lonely", BEN)[before.argmax()] < before.max()
    assert max(lengths) <= 200 and sum(lengths) <= CHARACTERS_READ + len("lonely")


def test_a_search_hears_a_bounded_number_of_votes_and_never_scans_them_again(services):
    lens, steps = services.lens, []
    store(lens, range(10, 110), ["calm"] * 80)
    heard = lens.votes.of_others(BEN, ["calm"])
    assert (len(heard), len({vote.person for vote in heard})) == (VOTES_HEARD, VOTERS_HEARD)
    vote(lens, ANN, 0, "eerie", 1)
    lens.library.database.connection.conn.set_progress_handler(lambda: steps.append(1), 1)
    assert lens.votes.shared_queries() == ["eerie", "calm"]
    assert len(steps) < 200


def test_votes_cast_and_withdrawn_elsewhere_are_noticed(services):
    lens, elsewhere = services.lens, Votes(services.lens.library.database)
    for text in ("calm", "eerie", "eerie", "festive"):
        elsewhere.toggle(ANN, "0" * 32, text, 1, 1)
        heard = lens.votes.of_others(BEN, ["calm", "eerie", "festive"])
    assert [vote.query for vote in heard] == ["festive", "calm"]


def test_ones_own_vote_on_a_long_search_counts_and_an_overlong_one_does_no_harm(services):
    lens, text = services.lens, "lonely " + "and so on " * 40
    before = scores(lens, text, ANN)
    store(lens, [ANN], ["calm " + "\ufdfa" * 4080])
    vote(lens, ANN, before.argmax(), text, -1)
    assert scores(lens, text, ANN)[before.argmax()] < before.max() - 1.5


def test_the_length_limit_counts_characters_as_they_are_read(services):
    with pytest.raises(MoodlensError, match="limit is 4,096"):
        services.lens.words.read("calm " + "\ufdfa" * 300)


def test_an_annotation_leaves_no_old_reader_or_lexicon_alive(lens):
    vote(lens, ANN, 0, "calm", 1)
    used = []
    for value in (-1, 0, 1, 2):
        lens.annotations.annotate(ANN, "calm", [value] * 7, owner=True)
        lens.finder.page(lens.words.read("calm sea"), lens.catalogue.view(), ANN, 9)
        used += [weakref.ref(lens.words.reader), weakref.ref(lens.words.lexicon)]
    gc.collect()
    assert [each() for each in used[:-2]] == [None] * 6


def test_voting_needs_nothing_that_sqlite_3_34_lacks(services):
    statements = []
    services.lens.library.database.connection.conn.set_trace_callback(statements.append)
    assert [vote(services.lens, ANN, 0, "calm", value) for value in (1, -1, -1)] == [1, -1, 0]
    assert statements and not any("RETURNING" in statement for statement in statements)
