import random
import re

import pytest
from PIL import Image

from core.learning.emotion.pairs import Pair
from core.learning.emotion.rounds import ROUND_SIZE
from lexicon.unknown.meanings import MoodEstimator
from tests.rated_home import EDITOR, GUEST, OWNER, SHARED, RatedHome, buttons


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


def asked_about(reply):
    return buttons(reply)["1"].split(":")[2]


def test_a_round_stays_in_one_post_and_teaches_the_next_search(rated_home):
    reply = rated_home.press(GUEST, rated_home.say(GUEST, "/rate"), "Fashion")
    reply = rated_home.press(GUEST, reply, "weightless / heavy")
    assert "1 = heavy … 5 = weightless" in reply.posts[0].text
    reply = rated_home.press(GUEST, reply, "Skip")
    shared = rated_home.app.index.view(
        [rated_home.app.library.folders.find(rated_home.root / "shared").id]
    )
    for _ in range(ROUND_SIZE):
        assert all(len(data.encode()) <= 64 for data in buttons(reply).values())
        digest = asked_about(reply)
        assert shared.shows(rated_home.app.library.ids([digest])[digest])
        reply = rated_home.press(GUEST, reply, str(rated_home.truth_of(digest)))
        assert reply.posts[0].replaces
    assert "Your “weightless” is light." in reply.posts[0].text
    assert min(rated_home.truth_of(picture.hash) for picture in reply.pictures[:4]) >= 4
    assert rated_home.signals("heavy", GUEST) and not rated_home.signals("heavy", OWNER)
    (report,) = rated_home.press(GUEST, reply, "What was learned").posts
    assert "Your own ratings" in report.text and "weights" not in report.text
    for asked in ("/rate details", "/rate 详情"):
        assert "weights +1.00" in rated_home.say(GUEST, asked).posts[0].text


def test_a_number_in_reply_to_the_picture_rates_it(rated_home):
    asked = rated_home.say(GUEST, "/rate romantic")
    reply = rated_home.say(GUEST, "4", replied=tuple(buttons(asked).values()))
    assert "Picture 2 of" in reply.posts[0].text
    rated = rated_home.app.library.database.execute("SELECT hash, value FROM ratings").fetchall()
    assert rated == [(asked_about(asked), 4)]


def test_a_bare_number_is_the_rating_only_while_a_picture_awaits_one(rated_home):
    page = rated_home.say(GUEST, "calm")
    reply, expected = rated_home.say(GUEST, "/rate romantic"), {}
    for text, value in (("4", 4), ("５", 5), ("3分", 3), ("Skip", None), (" 2/5", 2)):
        for wrong in ("7", "0", "2.5"):
            assert re.search("1 (to|到) 5", all_of(rated_home.say(GUEST, wrong)))
        rated_home.say(GUEST, "/help")
        expected[asked_about(reply)] = value
        reply = rated_home.say(GUEST, text)
    assert "Thank you" in all_of(rated_home.say(GUEST, "done"))
    assert rated_home.say(GUEST, "3").pictures[0].hash == page.pictures[2].hash
    rated_home.say(GUEST, "/rate romantic")
    page = rated_home.say(GUEST, "eerie")
    assert rated_home.say(GUEST, "3").pictures[0].hash == page.pictures[2].hash
    assert stored(rated_home) == expected


def test_a_round_ends_when_the_pictures_run_out(rated_home):
    reply = rated_home.say(GUEST, "/rate romantic")
    while "Skip" in buttons(reply):
        reply = rated_home.press(GUEST, reply, "Skip")
    assert "Rate more" not in buttons(reply)
    assert "no more pictures" in rated_home.say(GUEST, "/rate romantic").posts[0].text


def test_stale_and_forged_buttons_store_nothing(rated_home):
    _, key, digest, _, _ = buttons(rated_home.say(GUEST, "/rate romantic"))["1"].split(":")
    private = rated_home.digest("p30.png")
    for rest in (
        f"{key}:{private}:3:0",
        f"{key}:{digest}:6:0",
        f"{key}:{digest}:3:x",
        f"0:{digest}:3:0",
    ):
        reply = rated_home.say(GUEST, button=f"rated:{rest}")
        assert "available" in reply.toast and not reply.posts
    assert not rated_home.app.ratings.exist()


@pytest.mark.parametrize("text", ["/rate", "/annotate", "/taught"])
def test_teaching_is_private(rated_home, text):
    access = rated_home.services.access
    access.accept(access.invite(rated_home.app.library.folders.all()), -5, "Team")
    assert "private chat" in rated_home.say(OWNER, text, group_name="Team").posts[0].text


def test_only_editors_add_pairs(rated_home):
    assert "only editors" in rated_home.say(GUEST, "/rate airy / leaden").posts[0].text
    assert "slash" in rated_home.say(EDITOR, "/rate a / b / c").posts[0].text
    assert not rated_home.app.ratings.pairs.own()
    assert "5 = airy" in rated_home.say(EDITOR, "/rate airy / leaden").posts[0].text
    assert "airy / leaden" in buttons(
        rated_home.press(OWNER, rated_home.say(OWNER, "/rate"), "Our own")
    )


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Y2K -1 2 0 0 0 0 1", "y2k"),
        ("on brand: −1, +2, 0, 0, 0, 0, 1", "on brand"),
        ("浪漫－1，2，0，0，0，0，1", "浪漫"),
    ],
)
def test_an_editor_annotates_from_the_chat(rated_home, text, word):
    saved, offered = rated_home.say(EDITOR, f"/annotate {text}").posts
    assert f"{word} is -1 2 0 0 0 0 1" in saved.text and "/annotate" in offered.text
    assert rated_home.app.words.read(word).mood.tolist() == [-1, 2, 0, 0, 0, 0, 1]


def test_guests_and_bad_numbers_change_no_word(rated_home):
    assert "Only the owner" in rated_home.say(GUEST, "/annotate calm 0 0 0 0 0 0 0").posts[0].text
    for text in ("calm 1 2", "calm 3 0 0 0 0 0 0", "calm 0.5 0 0 0 0 0", "0 0 0 0 0 0 0"):
        assert "seven whole numbers" in rated_home.say(OWNER, f"/annotate {text}").posts[0].text
    assert not rated_home.app.annotations.answers()


def test_a_word_that_several_searched_for_is_offered_and_can_be_skipped(rated_home):
    access = rated_home.services.access
    access.accept(access.invite(rated_home.app.library.folders.all()), 4, "person 4")
    for person in (OWNER, GUEST, 4):
        rated_home.say(person, "gloomful")
    offer = rated_home.say(EDITOR, "/annotate")
    assert offer.posts[0].text.startswith("gloomful\nNot in the lexicon")
    assert "gloomful" not in rated_home.press(EDITOR, offer, "Skip").posts[0].text


def test_agreement_is_shown(rated_home):
    rated_home.say(OWNER, "/annotate calm 0 2 0 0 0 0 0")
    reply = rated_home.say(EDITOR, "/annotate calm 0 1 0 0 0 0 0")
    assert (
        "Pleasure: same 0%, within one 100%"
        in rated_home.press(EDITOR, reply, "Agreement").posts[0].text
    )


def all_of(reply):
    labels = [button.label for post in reply.posts for row in post.buttons for button in row]
    return " ".join([reply.toast, *(post.text for post in reply.posts), *labels])


@pytest.mark.parametrize(("searcher", "editor"), [(OWNER, EDITOR), (GUEST, OWNER)])
def test_a_search_word_is_not_offered_to_anyone_else(rated_home, searcher, editor):
    def seen():
        return [
            all_of(rated_home.say(editor, text)) for text in ("/annotate", "/annotate gloomful")
        ]

    before = seen()
    rated_home.say(searcher, "gloomful")
    assert seen() == before
    rated_home.say(editor, "gloomful")
    assert all("Searches for it: 1." in text for text in seen())


def test_own_pairs_and_the_common_ratings_are_for_editors(rated_home):
    pair = Pair.parse("zorbly / murkish")

    def seen():
        texts = ("/rate", "/rate own", "/rate fit", "/rate zorbly", "/rate zorbly / murkish")
        presses = ("rateset:own", "rateset:fashion", f"ratepair:{pair.key}", f"rateend:{pair.key}")
        return [
            *(all_of(rated_home.say(GUEST, text)) for text in texts),
            *(all_of(rated_home.say(GUEST, button=data)) for data in presses),
        ]

    before = seen()
    rated_home.teach(OWNER, rated_home.pair(pair.in_full))
    rated_home.teach(OWNER, rated_home.pair("weightless, zephyrine / heavy"))
    assert seen() == before
    assert "zorbly" in all_of(rated_home.say(EDITOR, "/rate fit"))
    assert "5 = weightless" in all_of(rated_home.say(GUEST, "/rate heavy"))


def test_a_guest_keeps_a_pair_that_they_have_rated(rated_home):
    rated_home.teach(GUEST, rated_home.pair("zorbly / murkish"), count=2)
    assert "zorbly" in all_of(rated_home.say(GUEST, "/rate own"))
    assert "zorbly" in all_of(rated_home.say(GUEST, "/rate fit"))


def test_a_guests_round_does_not_show_what_the_owner_rated(rated_home):
    before = asked_about(rated_home.say(GUEST, "/rate romantic"))
    rated_home.teach(OWNER, rated_home.app.ratings.pairs.find(Pair.parse("romantic")), count=1)
    assert asked_about(rated_home.say(GUEST, "/rate romantic")) == before
    assert before != rated_home.digest("p0.png")
    assert asked_about(rated_home.say(EDITOR, "/rate romantic")) == rated_home.digest("p0.png")


def test_own_words_are_understood_but_never_volunteered(rated_home):
    rated_home.teach(OWNER, rated_home.pair("zorbly / murkish"))
    rated_home.say(OWNER, "/annotate 雾蒙 0 -1 -1 0 0 0 0")
    words = rated_home.app.words
    assert "zorbly" not in all_of(rated_home.say(GUEST, "zorbxqzzkv"))
    assert not words.lexicon.complete("zor", 5) and "雾蒙" not in words.lexicon.complete("雾", 99)
    mood = words.read("雾蒙").mood
    assert "雾蒙" not in [
        sense.word for sense in MoodEstimator(words.lexicon, None).nearest("雾蒙蒙", mood)
    ]
    assert words.read("zorbly").terms[0].match == "zorbly"


def finished(rated_home, command, judge, person=OWNER):
    """The reply that ends a round."""
    reply = rated_home.say(person, command)
    while "Skip" in buttons(reply):
        reply = rated_home.press(person, reply, str(judge(asked_about(reply))))
    return reply


def stored(rated_home):
    return dict(rated_home.app.library.database.execute("SELECT hash, value FROM ratings"))


def test_a_pair_that_is_used_stays_so_whatever_is_rated_next(rated_home):
    dice = random.Random(0)
    finished(rated_home, "/rate romantic", rated_home.truth_of)
    before = rated_home.say(OWNER, "romantic").pictures
    for word in ("vast", "quiet", "orderly", "lively"):
        finished(rated_home, f"/rate {word}", lambda _: dice.randint(1, 5))
        assert rated_home.found_lightness("romantic", GUEST) > 0.7
    assert [p.hash for p in rated_home.say(OWNER, "romantic").pictures] == [p.hash for p in before]


def test_a_pair_is_asked_the_way_round_that_it_was_typed(rated_home):
    asked = rated_home.say(OWNER, "/rate cold / warm")
    assert "1 = warm … 5 = cold" in asked.posts[0].text
    reply = finished(rated_home, "/rate cold / warm", rated_home.truth_of)
    assert "Your “cold” is light" in reply.posts[0].text
    assert all(value == 6 - rated_home.truth_of(h) for h, value in stored(rated_home).items())
    assert rated_home.found_lightness("cold") > 0.65 > 0.35 > rated_home.found_lightness("warm")
    assert not rated_home.app.ratings.pairs.own()


def test_a_press_that_comes_twice_is_one_rating(rated_home):
    asked = rated_home.say(GUEST, "/rate romantic")
    first, second = (rated_home.press(GUEST, asked, "4") for _ in range(2))
    assert buttons(first) == buttons(second) and stored(rated_home) == {asked_about(asked): 4}


def test_an_added_pair_changes_nothing_until_its_ratings_count(rated_home):
    def reading():
        return [term.via for term in rated_home.app.words.read("night").terms]

    before = reading()
    rated_home.say(EDITOR, "/rate day / night")
    assert reading() == before
    reply = finished(rated_home, "/rate day / night", lambda _: 3, EDITOR)
    assert reading() == before and "unchanged" in reply.posts[0].text
    question = rated_home.press(EDITOR, reply, "Remove the pair")
    assert "20 of yours, 0 by others" in question.posts[0].text
    rated_home.press(EDITOR, question, "Remove the pair")
    assert not rated_home.app.ratings.pairs.own() and not stored(rated_home)
    finished(rated_home, "/rate day / night", rated_home.truth_of)
    assert rated_home.found_lightness("night", GUEST) < 0.3


@pytest.mark.parametrize(
    "word", ["not", "blue", "Grey", "very", "warmer", "no people", "不", "蓝色"]
)
def test_a_word_that_searches_need_as_it_is_cannot_be_annotated(rated_home, word):
    def reading():
        terms = rated_home.app.words.read(f"{word} calm").terms
        return [(term.match, term.via, term.weight) for term in terms]

    before, database = reading(), rated_home.app.library.database
    for numbers in ("", "0 2 0 0 0 0 0"):
        assert "grammar word" in all_of(rated_home.say(OWNER, f"/annotate {word} {numbers}"))
    assert not rated_home.app.annotations.given(OWNER)
    sql = "INSERT INTO annotations VALUES (?, ?, '[0, 2, 0, 0, 0, 0, 0]', 1)"
    database.execute(sql, OWNER, word.lower())  # As an earlier release allowed.
    assert reading() == before


@pytest.mark.parametrize(
    ("word", "others"),
    [("cosy", ("cozy", "cosy", "温馨")), ("浪漫", ("romantic",)), ("colourful", ("colorful",))],
)
def test_all_spellings_and_the_translation_follow_an_annotation(rated_home, word, others):
    offer = rated_home.say(OWNER, f"/annotate {word}").posts[0].text
    assert "Not in the lexicon" not in offer and "holds for" in offer
    rated_home.say(OWNER, f"/annotate {word} 0 -2 1 1 0 0 0")
    for other in others:
        assert rated_home.app.words.read(other).mood.tolist() == [0, -2, 1, 1, 0, 0, 0], other


def test_one_page_shows_what_a_person_taught_and_withdraws_it(rated_home):
    def found():
        texts = ("calm", "romantic", "eerie")
        return [[p.hash for p in rated_home.say(EDITOR, text).pictures] for text in texts]

    before = found()
    rated_home.say(EDITOR, button=rated_home.say(EDITOR, "calm").posts[0].choices[0][2].data)
    finished(rated_home, "/rate romantic", lambda h: 6 - rated_home.truth_of(h), EDITOR)
    rated_home.say(EDITOR, "/annotate eerie 2 2 2 -2 0 0 0")
    assert all(now != then for now, then in zip(found(), before, strict=True))
    page = rated_home.say(EDITOR, "/taught")
    assert "Your “romantic” is dark" in all_of(page) and "Disliked: 1." in all_of(page)

    ratings = rated_home.press(EDITOR, page, "Ratings: romantic / unromantic")
    rated_home.press(EDITOR, ratings, "Withdraw 2")
    assert len(stored(rated_home)) == 19 and ratings.pictures[1].hash not in stored(rated_home)
    for label in buttons(page):
        lesson = rated_home.press(EDITOR, page, label)
        withdraw = "Withdraw" if "eerie" in label else "Withdraw all"
        assert "Withdrawn" in all_of(rated_home.press(EDITOR, lesson, withdraw))
        assert "already" in all_of(rated_home.press(EDITOR, lesson, withdraw))
    assert found() == before and "nothing yet" in all_of(rated_home.say(EDITOR, "/taught"))


def test_nobody_sees_or_withdraws_what_another_taught(rated_home):
    rated_home.teach(OWNER, rated_home.pair("zorbly / murkish"))
    rated_home.say(OWNER, "/annotate calm 0 2 0 0 0 0 0")
    rated_home.say(OWNER, button=rated_home.say(OWNER, "eerie").posts[0].choices[0][1].data)
    page = rated_home.say(OWNER, "/taught")
    lessons = [rated_home.press(OWNER, page, label) for label in buttons(page)]
    presses = [data for reply in (page, *lessons) for data in buttons(reply).values()]
    for person in (EDITOR, GUEST):
        for data in presses:
            reply = rated_home.say(person, button=data)
            assert not reply.pictures and not re.search("zorbly|calm|eerie", all_of(reply))
    assert len(lessons) == 4 and all_of(rated_home.say(OWNER, "/taught")) == all_of(page)


def test_a_rated_picture_that_is_no_longer_shared_is_not_shown(rated_home):
    pair = rated_home.app.ratings.pairs.find(Pair.parse("romantic"))
    for name in ("p1.png", "p30.png"):
        rated_home.app.ratings.rate(GUEST, rated_home.digest(name), pair, 3, owner=False)
    lesson = rated_home.say(GUEST, button=f"lesson:ratings:{pair.key}")
    assert [picture.hash for picture in lesson.pictures] == [rated_home.digest("p1.png")]


def test_a_round_leaves_out_blank_frames(rated_home):
    Image.new("RGB", (96, 72), (4, 4, 4)).save(rated_home.root / "shared" / "cap.jpg")
    rated_home.index(rated_home.root / "shared")
    reply, asked = rated_home.say(GUEST, "/rate romantic"), set()
    while "Skip" in buttons(reply):
        asked.add(reply.pictures[0].path.name)
        reply = rated_home.press(GUEST, reply, "Skip")
    assert len(asked) == SHARED and "cap.jpg" not in asked
