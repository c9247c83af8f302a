"""Whole conversations in people's own words, and what is on screen while they are said."""

import re

import pytest

from bot.conversation.actions import EditTerm, Meant
from bot.conversation.intents.labels import Label
from bot.conversation.intents.reader import IntentReader
from bot.conversation.pages import MAX_PAGE_SIZE
from bot.telegram.markup import keyboard
from bot.texts import say, wording
from tests.bot.conversation.chatting import GROUP, GUEST, Bot, button, labels, says, shown, text_of
from tests.core.gather.web import picture

PHOTO = picture(100, (200, 120, 40))


def terms(reply):
    return {term.text: round(term.weight, 2) for term in reply.query.terms}


def opened(reply):
    return [picture.hash for picture in reply.pictures]


@pytest.fixture
def seeing(make_settings, gallery):
    """The owner of the sample pictures, under the full engine."""
    return Bot(make_settings("full"), gallery).person()


def test_every_reply_says_what_was_meant(owner):
    script = {
        "hello": "smalltalk",
        "what's in my library?": "library",
        "lonely": "search",
        "a bit warmer": "refine",
        "这几张都不行": "more",
        "go back": "undo",
        "the second one": "open",
        "why is it here?": "explain",
        "I love it": "vote",
        "save 3": "keep",
        "show my board": "board",
        "more like 1": "similar",
        "hide 2": "hide",
        "Thanks, perfect": "smalltalk",
        "give me a palette": "palette",
        "how does this work?": "help",
        "/lang": "command",
        "start over": "restart",
    }
    assert {text: owner.say(text).intent for text in script} == script


def test_thanks_and_questions_leave_the_search_alone(owner):
    page = owner.say("lonely")
    for text in ("Thanks, perfect", "hi", "how many pictures do I have?", "why these?", "help"):
        assert not shown(owner.say(text)), text
    assert opened(owner.say("2")) == [shown(page)[1]]


def test_none_of_these_keeps_the_mood_and_turns_the_page(owner):
    page, other = owner.say("孤独"), owner.say("这几张都不行")
    assert terms(other) == terms(page) and not set(shown(page)) & set(shown(other))
    assert say("zh", "search.rejected") in text_of(other)


def test_a_count_sizes_the_page(owner):
    page, longer = owner.say("calm"), owner.say("show 20")
    assert len(shown(longer)) == 20 and shown(longer)[:9] == shown(page)
    assert opened(owner.say("14")) == [shown(longer)[13]]
    further = owner.say("5 more")
    assert len(shown(further)) == 5 and not set(shown(further)) & set(shown(longer))
    assert len(shown(owner.say("warmer"))) == 9
    assert len(shown(owner.say("12 pictures of something cosy"))) == 12


def test_the_longest_page_fits_a_telegram_post(seeing):
    seeing.say("calm")
    reply = seeing.say("show 500")
    post = reply.posts[0]
    assert len(shown(reply)) == MAX_PAGE_SIZE and str(MAX_PAGE_SIZE) in post.text
    assert sum(map(len, keyboard(post.buttons, post.choices).inline_keyboard)) <= 100


def test_kept_pictures_stay_in_their_places_until_they_are_let_go(bot, owner):
    first = shown(owner.say("calm"))
    second = shown(owner.say("keep 1 and 3, replace the rest"))
    assert [n for n in range(9) if second[n] in first] == [0, 2]
    bot.restart()
    for text in ("warmer", "more"):
        reply = owner.say(text)
        assert (shown(reply)[0], shown(reply)[2]) == (first[0], first[2])
        assert len(set(shown(reply))) == 9 and "Kept in place: 1, 3" in text_of(reply)
    assert not {first[0], first[2]} & set(shown(owner.press(reply, "Unpin")))


def test_a_kept_picture_goes_once_it_is_hidden(owner, guest):
    kept = shown(guest.say("calm"))[0]
    guest.say("keep 1, replace the rest")
    owner.send_button(f"hide:{kept}")
    assert kept not in shown(guest.say("warmer"))


def test_one_place_is_filled_anew_and_undo_gives_that_very_page(owner):
    first, second = shown(owner.say("calm")), shown(owner.say("swap the third"))
    assert [n for n in range(9) if first[n] != second[n]] == [2]
    assert not set(shown(owner.say("more"))) & {*first, *second}
    assert shown(owner.say("undo")) == second


def test_this_is_the_opened_picture_with_its_own_search(bot, owner):
    cheerful = owner.say("cheerful")
    owner.say("eerie")
    owner.press(cheerful, "4")
    bot.restart()
    owner.say("I like this")
    assert [vote[1:] for vote in bot.votes()] == [(shown(cheerful)[3], "cheerful", 1)]
    assert opened(owner.say("next one")) == [shown(cheerful)[4]]
    assert opened(owner.say("上一张")) == [shown(cheerful)[3]]


def test_corners_and_several_numbers_open_pictures(owner):
    page = shown(owner.say("calm"))
    assert says(owner.say("open the middle one"), "result.which")
    assert opened(owner.say("the top left one")) == page[:1]
    assert opened(owner.say("右下角那张")) == page[-1:]
    assert opened(owner.say("compare 2 and 4")) == [page[1], page[3]]


def test_only_those_who_may_have_a_copy_can_download_one(owner, guest):
    for person, files in ((owner, 1), (guest, 0)):
        person.say("calm")
        assert sum(post.attachment.download for post in person.say("download 3").posts) == files


def test_hide_hides_and_undo_brings_it_back(bot, owner, guest):
    page = shown(owner.say("calm"))
    reply = owner.say("hide 3")
    assert bot.app.gallery.hidden() == [page[2]] and not reply.pictures
    assert says(owner.say("undo"), "sharing.restored") and not bot.app.gallery.hidden()
    owner.press(owner.say("隐藏第二张"), "2")
    guest.say("calm")
    assert says(guest.say("hide 3"), "chat.owner_only") and not bot.app.gallery.hidden()


def test_save_keeps_on_the_board(owner):
    page = shown(owner.say("calm"))
    owner.say("save 3")
    assert opened(owner.say("/board")) == [page[2]]


def test_a_picture_is_found_by_its_colour_under_any_engine(bot, owner, tmp_path):
    colours = {"red": (220, 30, 30), "blue": (30, 60, 220), "green": (30, 170, 50)}
    files = {f"{name}.jpg": picture(200, colour) for name, colour in colours.items()}
    bot.add_folder(tmp_path / "three", files)
    guest = bot.guest(folders="three")
    guest.say("calm")
    assert guest.say("the blue one").pictures[0].path.name == "blue.jpg"
    assert guest.say("红色的那张").pictures[0].path.name == "red.jpg"


def test_a_picture_is_found_by_what_it_shows(seeing):
    moon = shown(seeing.say("moon"))
    assert opened(seeing.say("the one with the moon"))[0] in moon[:3]
    assert says(seeing.say("the one with the elephant"), "result.not_on_page", words="elephant")


def test_questions_about_a_picture_are_answered(bot, owner, guest):
    guest.say("calm")
    assert text_of(guest.say("why is 3 here?")).startswith("3. Why: ")
    answer = text_of(guest.say("who took it?"))
    assert answer.startswith("3. ") and "Ada" in answer
    assert say("en", "result.licence_by") in text_of(guest.say("can I use 2 commercially?"))
    assert "https://example.org" in text_of(guest.say("where is 5 from?"))


def test_only_the_owner_in_private_is_told_the_file(bot, tmp_path):
    bot.add_folder(tmp_path / "trip", {"beach.jpg": picture(300)})
    owner, guest = bot.person(), bot.guest(folders="trip")
    digest = shown(guest.say("calm"))[0]
    assert "beach" not in text_of(guest.say("what is the file name of 1?"))
    assert "No author" in text_of(guest.say("who made 1?"))
    token = button(owner.say("calm"), "Warmer").action.token
    owner.send_button(f"open:{token}:{digest}")
    assert "beach.jpg" in text_of(owner.say("where is this file?"))


@pytest.mark.parametrize(
    ("licence", "keys"),
    [
        ("CC0-1.0", ["licence_free"]),
        ("Public domain", ["licence_free"]),
        ("CC BY 4.0", ["licence_by"]),
        ("cc-by-sa-3.0", ["licence_by", "licence_sa"]),
        ("CC BY-NC-ND 2.0", ["licence_nc", "licence_nd"]),
        ("All rights reserved", ["licence_other"]),
        ("Not public domain", ["licence_other"]),
        ("", ["no_licence"]),
    ],
)
def test_a_licence_is_put_into_words(licence, keys):
    expected = " ".join(say("en", f"result.{key}") for key in keys)
    assert wording.licence_terms(licence, "en") == expected


def test_the_library_is_described_as_each_person_sees_it(bot, owner, guest):
    assert "36" in text_of(owner.say("what's in my library?"))
    reply = guest.say("图库里有什么？")
    assert " 12 " in text_of(reply) and "shared" in text_of(reply)
    assert "family" not in text_of(reply) and shown(guest.press(reply, labels(reply)[0]))
    bot.admit_group()
    in_group = text_of(bot.person(group=GROUP).say("what's in my library?"))
    assert "12" in in_group and "shared" not in in_group


@pytest.mark.parametrize("caption", ["by texture", "similar in colour", "按构图找相似"])
def test_a_caption_may_name_the_comparison(owner, caption):
    reply = owner.say(caption, photos=[PHOTO])
    assert len(shown(reply)) == 9 and not reply.query.terms
    assert any(name in text_of(reply) for name in ("in texture", "in colour", "按构图"))


def test_a_remark_on_a_photo_gets_its_card(owner):
    (post,) = owner.say("this is my happy dog", photos=[PHOTO]).posts
    assert post.attachment.name == "profile.jpg"


def test_any_term_can_be_removed_strengthened_or_reversed(bot, owner):
    page = owner.say("quiet, lonely and blue")
    listing = owner.press(page, "Edit words")
    assert terms(owner.press(listing, "✕ lonely")) == {"quiet": 1, "blue": 1}
    assert terms(owner.press(listing, "Stronger")) == {"quiet": 1.5, "lonely": 1, "blue": 1}
    assert terms(owner.press(listing, "Opposite")) == {"quiet": -1, "lonely": 1, "blue": 1}
    bot.restart()
    assert shown(owner.say("undo")) == shown(page)
    token = button(owner.say("lonely"), "Warmer").action.token
    assert says(owner.send_button(EditTerm(token, 0, "remove").data), "search.last_term")
    assert says(owner.send_button(EditTerm(token, 1, "remove").data), "chat.expired")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("drop lonely", {"quiet": 1, "blue": 1}),
        ("把孤独去掉", {"quiet": 1, "blue": 1}),
        ("red instead", {"quiet": 1, "lonely": 1, "red": 1}),
        ("换成红色", {"quiet": 1, "lonely": 1, "红色": 1}),
        ("romantic instead of lonely", {"quiet": 1, "romantic": 1, "blue": 1}),
        ("get rid of the green", {"quiet": 1, "lonely": 1, "blue": 1, "green": -1}),
        ("even more so", {"quiet": 1.5, "lonely": 1.5, "blue": 1}),
    ],
)
def test_terms_are_changed_as_said(owner, text, left):
    owner.say("quiet, lonely and blue")
    assert terms(owner.say(text)) == left


@pytest.mark.parametrize("text", ["now the opposite", "the opposite of that", "反过来"])
def test_the_opposite_is_asked_for_and_not_just_the_absence(owner, text):
    owner.say("quiet and blue")
    found = terms(owner.say(text))
    assert found["quiet"] < 0 and found["lively"] == found["blue"] == 1


@pytest.fixture
def unsure(bot):
    """Makes the bot waver between hiding and disliking whenever a message ends in "meh"."""
    sure = bot.services.intents

    class Wavering(IntentReader):
        def likelihoods(self, text, screen):
            if text.endswith("meh"):
                return {Label.HIDE: 0.5, Label.VOTE_DOWN: 0.45, Label.WHY: 0.05}
            return sure.likelihoods(text, screen)

    vars(bot.services)["intents"] = Wavering(None)


@pytest.mark.usefixtures("unsure")
def test_an_unclear_message_changes_nothing_until_it_is_explained(bot, owner):
    old, page = owner.say("eerie"), owner.say("calm")
    question = owner.say("3 meh")
    assert question.intent == "ask" and len(labels(question)) == 2
    assert not bot.votes() and not bot.app.gallery.hidden()
    assert owner.press(question, "dislike").intent == "vote"
    assert [vote[1:] for vote in bot.votes()] == [(shown(page)[2], "calm", -1)]
    assert says(owner.press(question, "Hide"), "chat.question_expired")

    question = owner.say("2 meh", to=old)
    bot.restart()
    owner.press(question, "Hide")
    assert bot.app.gallery.hidden() == [shown(old)[1]]


@pytest.mark.usefixtures("unsure")
def test_an_answer_gives_nobody_rights_or_another_members_question(bot, guest):
    guest.say("calm")
    question = guest.say("3 meh")
    assert says(guest.press(question, "Hide"), "chat.owner_only")
    forged = Meant(button(question, "Hide").action.key, Label.CHATTER)
    assert says(guest.send_button(forged.data), "chat.not_here")
    bot.admit_group()
    ann, owner = bot.person(GUEST, group=GROUP), bot.person(group=GROUP)
    ann.say("/mood calm")
    assert says(owner.press(ann.say("3 meh"), "Hide"), "chat.question_expired")


@pytest.mark.usefixtures("unsure")
def test_forgetting_erases_the_screen_and_its_question(bot, owner):
    owner.say("calm")
    owner.say("3 meh")
    owner.press(owner.say("/forget"), "Erase")
    assert not bot.database.column("SELECT state FROM screens")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("ok better. now with some blue", ["lonely", "blue"]),
        ("换个思路，热闹", ["热闹"]),
        ("change of plan: eerie", ["eerie"]),
        ("gorgeous, golden", ["gorgeous", "golden"]),
    ],
)
def test_an_opening_remark_is_not_searched_for(owner, text, left):
    owner.say("lonely")
    assert list(terms(owner.say(text))) == left


def test_one_message_votes_both_ways(bot, owner):
    page = shown(owner.say("calm"))
    owner.say("I like 2 and 4 but not 5")
    assert {(vote[1], vote[3]) for vote in bot.votes()} == {
        (page[1], 1),
        (page[3], 1),
        (page[4], -1),
    }


def test_closing_a_picture_shows_its_page_again(owner):
    owner.say("eerie")
    page = owner.say("calm")
    owner.say("3")
    assert shown(owner.say("back to the results")) == shown(page)
    assert "eerie" in terms(owner.say("undo"))


def test_numbers_and_more_mean_the_palettes_on_screen(owner):
    owner.say("romantic")
    several = owner.say("/palette fresh green")
    assert owner.say("3").palettes == [several.palettes[2]]
    further = owner.say("more")
    assert not further.pictures and not set(further.palettes) & set(several.palettes)


BRIEF = """Book cover for a thriller, due on Friday. A girl goes missing from a happy little town.
We want
- ominous
- cold
No people, please."""


def test_a_brief_shows_what_was_used_and_what_was_left_aside(owner):
    reply = owner.say(BRIEF)
    read_as, aside, *_ = text_of(reply).splitlines()
    assert reply.intent == "search" and "ominous · cold" in read_as and "no people" in read_as
    assert "happy" not in read_as and aside.startswith("Left aside: “")
    assert any("Friday" in clause for clause in reply.query.ignored)
    assert reply.posts[0].figure.title.startswith("Ominous")
    shorter = owner.press(owner.press(reply, "Edit words"), "✕ cold")
    assert "cold" not in terms(shorter) and shorter.query.ignored == reply.query.ignored


def test_a_name_shows_its_hints_and_takes_them_along_when_it_goes(owner):
    reply = owner.say("quiet Monet")
    assert re.match(r"Read as: quiet · Monet \(\w+, \w+", text_of(reply))
    assert terms(owner.say("drop Monet")) == {"quiet": 1}


def test_a_word_that_is_not_known_is_named(seeing):
    assert "鑫淼" in text_of(seeing.say("宁静的鑫淼")).splitlines()[1]


def test_dropping_takes_a_filter_off_or_leaves_a_kind_out(seeing):
    assert seeing.say("calm, horizontal").filters
    assert not seeing.say("remove the horizontal filter").filters
    reply = seeing.say("drop the screenshots")
    assert terms(reply) == {"calm": 1} and [each.negated for each in reply.filters] == [True]


def test_a_picture_is_said_to_show_only_what_it_does(seeing):
    def said_to_show(text):
        pictures = seeing.say(f"/mood {text}").pictures
        return [p.path.name for p in pictures if any(r.kind == "subject" for r in p.reasons)]

    assert said_to_show("cats") == said_to_show("lonely lighthouse") == []
    assert "shows" not in text_of(seeing.say("1"))
    rainy = said_to_show("rain")
    assert rainy and all("rain" in name for name in rainy)


@pytest.mark.parametrize("text", ["cheerful rain", "快乐的雨"])
def test_pictures_of_the_subject_come_before_those_with_only_the_mood(seeing, text):
    assert all("rain" in picture.path.name for picture in seeing.say(text).pictures[:2])


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        (("serene", "colder"), {"serene": 1, "cold": 1.2}),
        (("cosy", "darker", "brighter"), {"cozy": 1, "bright": 1.2}),
        (("warm sunset", "cooler"), {"sunset": 1, "cold": 1.2}),
        (("calm", "in blue", "less blue"), {"calm": 1, "#2f6fd0": -0.5}),
    ],
)
def test_a_follow_up_changes_only_what_it_speaks_of(owner, steps, left):
    *_, reply = map(owner.say, steps)
    assert {term.match: round(term.weight, 1) for term in reply.query.terms} == left


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("I want to teach you what airy means", "/rate"),
        ("我想教你什么叫高级感", "/rate"),
        ("what have I taught you?", "/taught"),
        ("我之前都教过你什么", "/taught"),
    ],
)
def test_teaching_can_be_asked_for_in_words(owner, text, command):
    assert text_of(owner.say(text)) == text_of(owner.say(command))
