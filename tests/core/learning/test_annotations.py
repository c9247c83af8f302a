import random

import pytest

from bot.people.erasure import PersonalData
from core.learning.annotations import Annotations, agreement_of, most_frequent
from core.store.database import Database
from lexicon.errors import MoodlensError
from lexicon.vocabulary.entries import read_entries
from tests.rated_home import EDITOR, GUEST, OWNER, RatedHome

SAD = [0, -2, -1, 0, 0, -1, 0]


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


@pytest.mark.parametrize(
    ("answers", "earlier", "expected"),
    [
        ([2, 2, -2, -1, 0], 0, 2),
        ([-2, 1, 2], -2, 1),
        ([1, 2], 2, 2),
        ([-2, 0], -1, 0),
        ([1, -1], 0, -1),
    ],
)
def test_the_most_frequent_answer_wins_and_ties_are_settled(answers, earlier, expected):
    assert most_frequent(answers, earlier) == expected


def test_the_order_of_answers_never_matters():
    dice = random.Random(0)
    for _ in range(300):
        answers, earlier = dice.choices(range(-2, 3), k=dice.randint(1, 6)), dice.randint(-2, 2)
        winner = most_frequent(answers, earlier)
        assert winner == most_frequent(answers[::-1], earlier)
        assert answers.count(winner) == max(map(answers.count, answers))


def test_agreement_matches_a_worked_example():
    found = agreement_of([[0, 0], [1, 2], [-2, 0]])
    # Squared gaps sum to 10 within words, and to 106 over all 30 ordered pairs of answers.
    assert (found.same, found.within_one) == pytest.approx((1 / 3, 2 / 3))
    assert found.alpha == pytest.approx(1 - (10 / 6) / (106 / 30))
    assert agreement_of([[1, 1]]).alpha is None


def test_an_answer_from_another_process_counts_in_the_next_reading(rated_home):
    words, database = rated_home.app.words, Database.open(rated_home.settings.home)
    built_in = words.read("浪漫").mood.tolist()
    Annotations(database).annotate(OWNER, "浪漫", SAD, owner=True)
    assert words.read("浪漫").mood.tolist() == SAD
    PersonalData(database).erase(OWNER)
    assert words.read("浪漫").mood.tolist() == built_in


def test_an_editors_answers_count_while_they_are_one(rated_home):
    rated_home.app.annotations.annotate(EDITOR, "Zorbly", SAD, owner=False)
    assert rated_home.app.words.read("zorbly").mood.tolist() == SAD
    rated_home.services.access.remove(EDITOR)
    assert "zorbly" not in rated_home.app.words.lexicon


def test_missing_words_are_offered_first_and_subjects_are_not(rated_home):
    annotations, words = rated_home.app.annotations, rated_home.app.words
    searches = [(OWNER, "gloomful"), *((person, "very gloomful") for person in (GUEST, 4, 5))]
    searches += [(EDITOR, "uncheerful")] * 5
    for person, text in (*searches, (EDITOR, "calm dog"), (EDITOR, "lighthouse"), (EDITOR, "the")):
        annotations.note_missing(person, words.read(text))
    missing = annotations.missing(EDITOR, words.lexicon)
    assert list(missing.items()) == [("gloomful", 4), ("uncheerful", 5)]
    annotations.annotate(OWNER, annotations.next_word(OWNER, words.lexicon), SAD, owner=True)
    assert annotations.next_word(EDITOR, words.lexicon) == "uncheerful"
    annotations.skip(EDITOR, "uncheerful")
    assert annotations.next_word(EDITOR, words.lexicon) == "gloomful"


def test_the_export_is_a_words_file(rated_home, tmp_path):
    app = rated_home.app
    for word in ("浪漫", "zorbly"):
        app.annotations.annotate(OWNER, word, SAD, owner=True)
    (tmp_path / "words.csv").write_text(app.annotations.export(app.words.lexicon), "utf-8")
    known, new = read_entries(tmp_path / "words.csv")
    assert (known.word, new.word, list(known.mood), list(new.mood)) == ("浪漫", "zorbly", SAD, SAD)
    assert "romantic" in known.english and known.cues


@pytest.mark.parametrize(("word", "mood"), [("calm", [0] * 6), ("calm", [3] * 7), ("=a()", SAD)])
def test_a_bad_answer_is_refused(rated_home, word, mood):
    with pytest.raises(MoodlensError):
        rated_home.app.annotations.annotate(OWNER, word, mood, owner=True)
    assert not rated_home.app.annotations.answers()
