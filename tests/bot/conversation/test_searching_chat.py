import pytest

from bot.conversation.routes import COMMANDS
from bot.texts import say
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of
from tests.bot.conversation.chatting import (
    GROUP,
    GUEST,
    OTHER,
    Bot,
    button,
    image_of,
    labels,
    says,
    shown,
    text_of,
)


def reading(reply):
    return text_of(reply).splitlines()[0].partition(" — ")[0]


def test_a_search_gives_nine_results_and_a_palette(owner):
    reply = owner.say("quiet and a little lonely")
    assert len(set(shown(reply))) == 9 and image_of(reply).format == "JPEG"
    assert text_of(reply).startswith("Read as: quiet · a little lonely — calm\n")
    assert reply.posts[1].buttons[0][0].copy == reply.posts[1].text
    assert all(len(row) <= 4 for row in reply.posts[0].buttons)


@pytest.mark.parametrize(
    ("first", "typed", "pressed"),
    [
        ("lonely", "more please", "More"),
        ("孤独", "再来几张", "再来一些"),
        ("lonely", "warmer", "Warmer"),
        ("lonely", "colder", "Colder"),
        ("lonely", "brighter", "Brighter"),
        ("孤独", "更温暖", "更温暖"),
        ("孤独", "更暗", "更暗"),
    ],
)
def test_a_button_does_what_its_words_do(owner, first, typed, pressed):
    start = owner.say(first)
    by_words, by_button = owner.say(typed), owner.press(start, pressed)
    assert shown(by_words) == shown(by_button) != shown(start)
    assert text_of(by_words) == text_of(by_button)


@pytest.mark.parametrize(
    ("steps", "read_as", "undo", "language"),
    [
        (("calm", "warmer", "less dark"), "Read as: calm · warm · less dark", "undo", "en"),
        (("浪漫", "更温暖一点", "别那么暗"), "理解为：浪漫 · 温暖 · 不太暗", "撤销", "zh"),
    ],
)
def test_follow_ups_add_up_and_undo_takes_them_back(bot, owner, steps, read_as, undo, language):
    pages = [owner.say(step) for step in steps]
    assert reading(pages[2]) == read_as
    bot.restart()
    assert shown(owner.say(undo)) == shown(pages[1])
    assert shown(owner.say(undo)) == shown(pages[0])
    assert says(owner.say(undo), "search.nothing_to_undo", language)
    assert shown(owner.press(pages[2], "↩")) == shown(pages[1])


def test_more_repeats_nothing_and_ends(owner):
    found = owner.everything()
    assert len(found) == len(set(found)) == 36
    assert says(owner.say("more"), "search.no_more")


@pytest.mark.parametrize("text", ["more", "undo", "like 3", "3", "I like 3", "like this"])
def test_a_follow_up_needs_a_search(owner, text):
    assert says(owner.say(text), "search.none_yet")


def test_a_new_search_or_starting_over_drops_the_old_words(owner):
    first = owner.say("lonely")
    assert reading(owner.say("joyful")) == "Read as: joyful"
    assert says(owner.say("start over"), "search.started_over")
    assert reading(owner.say("warmer")) == "Read as: warm"
    assert says(owner.press(first, "Start over"), "search.started_over")
    assert says(owner.say("more"), "search.none_yet")


def test_a_reply_continues_the_search_that_it_answers(bot, owner):
    greeting, old = owner.say("/start"), owner.say("lonely")
    owner.say("joyful")
    bot.restart()
    assert reading(owner.say("quiet", to=old)) == "Read as: lonely · quiet"
    assert shown(old)[2] in button(owner.say("3", to=old), "More like this").data
    assert reading(owner.say("eerie", to=greeting)) == "Read as: eerie"


def test_a_reply_to_an_expired_result_is_not_applied_to_another(bot, owner):
    old = owner.say("lonely")
    owner.say("joyful")
    bot.services.history.prune(owner.sender.id, 1)
    assert says(owner.say("like 3", to=old), "chat.expired")
    assert says(owner.say("undo"), "search.nothing_to_undo")


def test_look_alikes_by_number(owner):
    page = owner.say("calm")
    alike = owner.say("like 1 and 4 in colour")
    assert "colour" in text_of(alike)
    assert len(shown(alike)) == 9 and not {shown(page)[0], shown(page)[3]} & set(shown(alike))
    assert shown(owner.press(alike, "Texture")) != shown(alike)
    assert "理解为：冷" in text_of(owner.say("像第三张但更冷一点", to=page))
    assert shown(owner.say("like the last one", to=page)) == shown(owner.say("like 9", to=page))
    for text in ("like 0", "like 14"):
        assert says(owner.say(text), "search.no_such_number")


def test_like_this_means_the_picture_last_opened_or_replied_to(owner):
    page = owner.say("calm")
    assert says(owner.say("like this"), "search.which_one")
    assert reading(owner.say("same but darker")).endswith("calm · dark")
    second, fifth = owner.press(page, "2"), owner.press(page, "5")
    assert shown(owner.say("like this")) == shown(owner.press(fifth, "More like this"))
    assert shown(owner.say("like this", to=second)) == shown(owner.say("like 2", to=page))


def test_the_colour_engine_says_that_it_sees_no_subjects(owner):
    assert says(owner.say("without people"), "search.needs_model")
    owner.say("calm")
    assert say("en", "search.subjects_ignored") in text_of(owner.say("without people"))


def test_the_full_engine_reads_subjects(make_settings, gallery):
    owner = Bot(make_settings("full"), gallery).person()
    chinese, english = owner.say("孤独的雨夜"), owner.say("lonely rainy night")
    assert len(set(shown(chinese)) & set(shown(english))) >= 6
    assert reading(owner.say("without people")).endswith("(subject) · no people")
    assert reading(owner.say("like 1950s posters")) == "Read as: 1950s posters (subject)"
    assert len(shown(owner.say("雨"))) == 9


def test_both_scripts_rank_alike(owner):
    assert shown(owner.say("溫暖懷舊")) == shown(owner.say("温暖怀旧"))


@pytest.mark.parametrize("text", ["", "  ", "qzxv", "/mood ?!", "/mood"])
def test_nothing_understood_gets_one_line_and_words_to_try(owner, text):
    reply = owner.say(text)
    assert len(reply.posts) == 1 and "\n" not in text_of(reply)
    assert shown(owner.press(reply, labels(reply)[0]))


def test_a_bare_question_mark_gets_the_help(owner):
    assert text_of(owner.say("?!")) == text_of(owner.say("/help"))


def test_pasted_text_gets_results_with_a_caption_that_fits(bot, guest):
    words = [entry.word for entry in bot.app.words.lexicon.entries]
    english = " and very ".join(bot.app.words.lexicon.name(word, "en") for word in words)
    texts = "，非常".join(words)[:2000], english[:2000], "calm \ud83d"
    for number, text in enumerate(texts, 1):
        reply = guest.say(text)
        assert len(shown(reply)) == 9 and "Ada" in text_of(reply)
        assert guest.vote(reply, number).vote == 1
        assert "https://example.org" in text_of(guest.press(reply, "1"))
    guest.say("calm")
    assert "Ada" in text_of(guest.say(english[:2000], photos=[b"", *[b"x"] * 2, photo(bot)]))
    assert says(guest.say("calm " * 900), "chat.too_long", limit=MAX_QUERY_LENGTH)


def photo(bot):
    return next(bot.shared.glob("*.jpg")).read_bytes()


def test_a_search_does_not_grow_without_end(bot, owner):
    reply = owner.say("lonely")
    for _ in range(4):
        reply = owner.say("warm " * 400, to=reply)
    search = bot.services.history.current(owner.sender.id, owner.sender.id)
    assert search.steps[0] == "lonely" and len(search.steps) == 3


def test_the_language_follows_the_writer_until_it_is_chosen(bot):
    owner = bot.person(language="zh")
    assert text_of(owner.say("/help")).startswith("描述")
    owner.say("calm")
    assert text_of(owner.say("/help")).startswith("Describe")
    assert says(owner.press(owner.say("/lang"), "中文"), "chat.language_set", "zh")
    bot.restart()
    assert text_of(owner.say("calm")).startswith("理解为")
    owner.say("/lang auto")
    assert text_of(owner.say("calm")).startswith("Read as")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_command_answers_in_the_language_of_the_app(bot, language):
    owner = bot.person(language=language)
    assert [*bot.conversation.menu(language, owner=True, telegram=True), "start"] == list(COMMANDS)
    for name in COMMANDS:
        first_line = reading(owner.say(f"/{name}"))
        # That one opens with the word to annotate, in whichever language it is.
        assert name == "annotate" or language_of(first_line) == language, name
    assert says(owner.say("/nonesuch"), "chat.unknown_command", language)


def test_palettes_for_words_or_for_the_search_in_hand(owner):
    assert says(owner.say("/palette"), "palette.needs_mood")
    page = owner.say("calm")
    assert says(owner.say("/palette ?!"), "palette.needs_mood")
    several = owner.say("/palette")
    assert text_of(several) == text_of(owner.say("/palette calm"))
    assert len(set(several.palettes)) == 5
    css = owner.press(several, "CSS").posts[0].attachment
    assert css.download and all(s.hex.encode() in css.data for p in several.palettes for s in p)
    assert owner.say("undo").palettes == several.palettes
    assert shown(owner.say("undo")) == shown(page)


def test_a_group_gets_one_post_and_each_member_a_conversation(bot):
    bot.admit_group()
    ann, bob = bot.person(GUEST, group=GROUP), bot.person(OTHER, group=GROUP)
    hers, his = ann.say("/mood calm"), bob.say("/mood eerie")
    assert len(hers.posts) == 1 and "Palettes" in labels(hers)
    assert reading(ann.say("warmer")) == "Read as: calm · warm"
    assert reading(bob.say("darker")) == "Read as: eerie · dark"
    assert reading(ann.say("brighter", to=his)).endswith("eerie · bright")


def test_chatter_under_a_result_gets_no_answer(bot):
    bot.admit_group()
    ann = bot.person(GUEST, group=GROUP)
    page = ann.say("/mood calm")
    for text in ("haha nice", "哈哈", "that cat", "I like 3", "hello", "ha " * 2000):
        assert not ann.say(text, to=page).posts, text
    assert not ann.say(photos=[photo(bot)], to=page).posts
    assert shown(ann.say("like this", photos=[photo(bot)], to=page))
    assert not bot.votes() and not bot.database.column("SELECT word FROM missing_words")


def test_any_words_answer_a_post_in_a_group_that_asked_for_some(bot):
    bot.admit_group()
    ann = bot.person(GUEST, group=GROUP)
    prompt = ann.say("/mood")
    assert shown(ann.say("cats", to=prompt))
    assert not ann.say("haha nice", to=prompt).posts
    assert not ann.say("cats", to=ann.say("/mood calm")).posts


@pytest.mark.parametrize("text", ["no people, cars or signs", "只要风景"])
def test_a_follow_up_about_subjects_keeps_the_mood_and_leaves_nothing_aside(owner, text):
    owner.say("lonely")
    query = owner.say(text).query
    assert query.terms[0].text == "lonely" and not query.ignored


def test_a_page_is_no_weaker_for_coming_back(owner):
    first = text_of(owner.say("calm"))
    owner.say("sad")
    assert text_of(owner.say("undo")).splitlines()[:2] == first.splitlines()[:2]
