import json
from dataclasses import replace

import numpy as np
import pytest

from bot.conversation import actions
from bot.conversation.inline import InlineSearch
from bot.conversation.messages import PaletteCard
from bot.texts import say
from core.imaging.colour import to_lab
from core.palettes.adjust import distances
from core.palettes.compose import colours_of
from core.palettes.export import FORMATS
from core.palettes.names import colour_code, shades_of
from core.palettes.usage import text_pair
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, button, says, shown, text_of
from tests.core.gather.web import picture


def codes(reply, place=0):
    return [swatch.hex for swatch in reply.palettes[place]]


def lab(reply, place=0):
    return to_lab(colours_of(reply.palettes[place]))


def file_of(reply):
    return reply.posts[0].attachment


@pytest.fixture
def card(owner):
    owner.say("/palette autumn in green")
    return owner.say("1")


def test_numbers_and_more_mean_the_palettes_on_screen(owner):
    owner.say("romantic")
    five = owner.say("/palette fresh green")
    third = owner.say("3")
    assert third.palettes == five.palettes[2:3] and isinstance(third.posts[0].figure, PaletteCard)
    assert owner.say("undo").palettes == five.palettes
    more = owner.say("more")
    assert more.intent == "more" and not shown(more)
    assert len(more.palettes) == 5 and not set(more.palettes) & set(five.palettes)
    assert "1 to 5" in text_of(owner.say("7"))


@pytest.mark.parametrize(
    ("warmer", "six", "undo"), [("warmer", "six colours", "undo"), ("暖一点", "六种颜色", "撤销")]
)
def test_a_list_is_edited_whole_and_its_later_palettes_too(owner, warmer, six, undo):
    five = owner.say("/palette calm")
    warm = owner.say(warmer)
    assert warm.intent == "palette"
    assert all(lab(warm, n)[:, 1:].sum() > lab(five, n)[:, 1:].sum() for n in range(5))
    assert {len(palette) for palette in owner.say(six).palettes} == {6}
    assert {len(palette) for palette in owner.say("more").palettes} == {6}
    owner.say(undo)
    assert owner.say(undo).palettes == warm.palettes


def test_one_of_a_list_can_be_edited_by_name(owner):
    five = owner.say("/palette calm")
    darker = owner.say("make the second one darker")
    assert len(darker.palettes) == 1
    assert 0 < (lab(five, 1) - lab(darker))[:, 0].mean() < 15


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("I like palette 2, give me variations", "more"),
        ("pictures like the third one", "search"),
        ("barbie colours", "palette"),
        ("what about autumn?", "palette"),
        ("more playful", "palette"),
        ("no blue", "palette"),
    ],
)
def test_words_that_mean_something_else_beside_palettes(owner, text, intent):
    five = owner.say("/palette ocean")
    reply = owner.say(text)
    assert reply.intent == intent and reply.palettes not in ([], five.palettes)
    assert bool(shown(reply)) == (intent == "search")


def test_locking_a_named_colour_does_not_double_it(owner, card):
    owner.say("lock 1")
    for palette in owner.say("more").palettes:
        assert np.sort(distances(colours_of(palette), colours_of(palette)))[:, 1].min() > 9


def test_a_locked_colour_outlasts_edits_variations_and_a_restart(bot, owner, card):
    (green, *_) = locked = owner.say("keep the green").posts[0].figure.locked
    assert set(locked) < set(codes(card))
    bot.restart()
    muted = owner.say("more muted")
    assert green in codes(muted) and codes(muted) != codes(card)
    others = owner.say("more")
    assert all(green in codes(others, place) for place in range(5))


def test_a_swap_changes_one_colour_and_an_exclusion_stays(owner, card):
    swapped = owner.say("swap the third")
    assert [a != b for a, b in zip(codes(card), codes(swapped), strict=True)].count(True) == 1
    assert codes(swapped)[2] != codes(card)[2]
    for text in ("no green", "eight colours", "more"):
        for palette in owner.say(text).palettes or pytest.fail(text):
            assert not shades_of([colour_code("green")], colours_of(palette)).any()


def test_buttons_edit_the_card_in_place(owner, card):
    locked = owner.press(card, "🔓2")
    assert locked.posts[0].replaces and locked.posts[0].figure.locked == (codes(card)[1],)
    darker = owner.press(locked, "Darker")
    assert codes(darker)[1] == codes(card)[1] and lab(darker)[:, 0].sum() < lab(card)[:, 0].sum()
    assert owner.press(darker, "🔒2").posts[0].figure.locked == ()
    assert len(codes(owner.press(darker, "One more"))) == 6
    assert codes(owner.press(darker, "↻4"))[3] != codes(darker)[3]
    assert codes(owner.press(darker, "Undo")) == codes(card)


def test_an_unreadable_palette_says_so_and_is_mended(owner):
    owner.say("/palette #f4c2c2 pastel, 3 colours")
    card = owner.say("1")
    assert not text_pair(card.palettes[0]).passes and "under the 4.5:1" in text_of(card)
    mended = owner.press(card, "Make readable")
    assert text_pair(mended.palettes[0]).passes and "#f4c2c2" in codes(mended)
    assert says(owner.say("make it readable"), "palette.readable_already")


def test_a_refused_edit_leaves_the_palette_on_screen(owner, card):
    assert "2 to 8" in text_of(owner.say("12 colours"))
    assert codes(owner.say("six colours"))[:5] == codes(card)


def test_every_format_is_exported_as_it_was_edited(owner, card):
    edited = owner.say("warmer")
    formats = owner.press(edited, "Export")
    files = [owner.send_button(b.data) for row in formats.posts[0].buttons for b in row]
    assert len({file_of(each).name for each in files}) == len(FORMATS)
    (colours,) = json.loads(file_of(owner.say("export as json")).data)["palettes"]
    assert [colour["hex"] for colour in colours] == codes(edited)
    assert {"background", "text"} < {colour["role"] for colour in colours}


def test_two_pictures_palettes_share_no_file_or_variable_name(owner):
    page = owner.say("calm")
    first, second = (file_of(owner.press(owner.press(page, n), "CSS")) for n in "12")
    names = [{w for w in file.data.split() if w.startswith(b"--")} for file in (first, second)]
    assert first.name != second.name and names[0] and not names[0] & names[1]


@pytest.mark.parametrize("text", ["palette from 1, 3 and 5", "/palette 1 3 5", "用第1、3、5张配色"])
def test_a_palette_from_numbered_pictures(bot, owner, text):
    page = shown(owner.say("calm"))
    expected = bot.app.searcher.palette_of(page[0:5:2], bot.app.gallery.view())
    assert owner.say(text).palettes == [expected]


def test_palette_after_a_photo_or_its_look_alikes_takes_the_photos_colours(owner):
    photo = picture(99, (200, 40, 120))
    own = codes(owner.say(photos=[photo]))
    assert codes(owner.say("palette")) == own
    assert shown(owner.say("find similar", photos=[photo]))
    assert codes(owner.say("palette")) == own
    assert len(codes(owner.say("give me 3 colours from this", photos=[photo]))) == 3
    opened = owner.say("/mood calm") and owner.say("2")
    assert codes(owner.say("palette")) == codes(owner.press(opened, "🎨")) == codes(opened)


def test_pictures_in_a_palettes_colours_and_back(owner):
    own = owner.press(owner.say("calm"), "4")
    card = owner.press(own, "🎨")
    found = owner.say("pictures in these colours")
    assert found.intent == "search" and own.pictures[0].hash in shown(found)[:2]
    gaps = [distances(colours_of(card.palettes[0]), colours_of(p.palette)) for p in found.pictures]
    assert np.mean(gaps[0].min(axis=1)) < np.mean(gaps[-1].min(axis=1))
    assert owner.vote(found, 1).vote == 1
    assert owner.say("undo").palettes == card.palettes


def test_a_pages_palette_is_not_sent_again_unchanged(owner):
    page = owner.say("calm")
    assert len(page.posts) == 2
    same = owner.say("show me 12 pictures")
    assert same.palettes == page.palettes and len(same.posts) == 1
    assert len(owner.say("make them red").posts) == 2
    edit = replace(page, posts=page.posts[1:])
    assert owner.press(edit, "Edit").palettes == page.palettes


def test_a_search_may_name_more_colours_than_a_palette_holds(owner):
    assert shown(owner.say("/mood " + " ".join(f"#{level}0a0b0" for level in range(9))))


def test_a_guests_palette_never_comes_from_a_picture_that_was_hidden(bot, guest):
    page = shown(guest.say("calm"))
    guest.say("palette from 1 and 2")
    bot.app.gallery.hide(page[0], bot.app.gallery.view())
    only_second = bot.app.searcher.palette_of(page[1:2], bot.app.gallery.view(), 2)
    assert guest.say("two colours").palettes == [only_second]
    assert not guest.say("palette from 1").palettes


def test_a_palette_belongs_to_its_chat(bot, owner, card, guest):
    assert says(guest.send_button(button(card, "Warmer").data), "chat.expired")
    bot.admit_group()
    ann, bob = bot.person(GUEST, group=GROUP), bot.person(OTHER, group=GROUP)
    five = ann.say("/palette calm")
    assert len(bob.say("six colours", to=five).palettes[0]) == 6


def test_buttons_from_before_palettes_were_stored_still_work(bot, owner):
    token = actions.parse(button(owner.say("calm"), "More").data).token
    with bot.database.transaction():
        bot.database.execute("UPDATE searches SET state = json_remove(state, '$.palettes')")
    assert len(owner.send_button(f"palettes:{token}").palettes) == 5
    assert len(file_of(owner.send_button(f"export:{token}:hex")).data.splitlines()) == 5
    assert file_of(owner.send_button("swatches:ff00008000ff007f:hex")).data == b"#ff0000 #00ff00\n"


@pytest.mark.parametrize(
    "text", ["palette wedding, 3 colours", "3 colour wedding palette", "三色婚礼配色"]
)
def test_an_inline_query_for_palettes(bot, owner, text):
    offers = InlineSearch(bot.conversation).search(owner.sender, text).offers
    assert len({offer.id for offer in offers}) == len({offer.key for offer in offers}) == 5
    assert all(len(offer.figure().palettes[0]) == 3 for offer in offers)


def test_a_palette_needs_words_or_something_on_screen(owner):
    assert text_of(owner.say("/palette ?!")) == say("en", "palette.needs_mood")
    assert says(owner.say("palette from 1, 3 and 5"), "palette.needs_pictures")


@pytest.mark.parametrize(
    "text",
    [
        *("what colours would go with this", "what colours do you recommend", "any colour ideas?"),
        *("配个色吧", "这种感觉用什么颜色合适", "有没有对应的配色"),
    ],
)
def test_a_request_that_names_no_topic_is_for_the_search_in_hand(owner, text):
    expected = owner.say("/palette calm").palettes
    owner.say("calm")
    assert owner.say(text).palettes == expected


def test_a_request_that_only_steers_keeps_the_search_in_hand(owner):
    owner.say("romantic")
    reply = owner.say("a palette for this but no pink")
    assert [term.weight > 0 for term in reply.query.terms] == [True, False]


def test_a_code_in_unclear_words_joins_the_palette(owner, card):
    assert "#1f3a5f" in codes(owner.say("make it work with #1F3A5F"))


def test_no_yellow_rules_out_amber():
    amber = np.array([[0xF9, 0xB4, 0x46]], dtype=np.uint8)
    assert shades_of([colour_code("yellow")], amber).all()


@pytest.mark.parametrize("text", ["looks a bit dull", "有点闷", "a touch more colour"])
def test_a_complaint_of_dullness_makes_a_palette_more_vivid(owner, card, text):
    before, after = (np.hypot(*lab(reply)[:, 1:].T).mean() for reply in (card, owner.say(text)))
    assert after > before


@pytest.mark.parametrize("text", ["绿色不好看", "the green is ugly"])
def test_a_colour_that_is_criticised_goes(owner, card, text):
    assert not shades_of([colour_code("green")], colours_of(owner.say(text).palettes[0])).any()


@pytest.mark.parametrize("text", ["ok back to the pictures", "回到图片"])
def test_the_pictures_come_back_after_any_number_of_edits(owner, text):
    page = shown(owner.say("calm"))
    for message in ("palette", "2", "warmer"):
        owner.say(message)
    assert shown(owner.say(text)) == page
