"""Typed words under a list, such as /hidden, are about that list."""

import pytest

from tests.bot.conversation.chatting import button, buttons, says, shown, text_of


@pytest.fixture
def hidden(bot, owner):
    for digest in sorted(bot.pictures_in(bot.shared)):
        bot.app.library.hide(digest)
    page = owner.say("calm")
    return page, owner.say("/hidden")


@pytest.mark.parametrize("more", ["more", "再来几张"])
def test_more_turns_the_lists_page(owner, hidden, more):
    owner.say("/lang en")
    first = owner.say("/hidden")
    owner.press(first, "1")
    typed = owner.say(more)
    assert says(owner.say(more), "search.end_of_list")
    pressed = owner.press(first, "More")
    assert buttons(typed) == buttons(pressed) and typed.intent == pressed.intent


def test_a_number_does_not_reach_the_search_under_the_list(bot, owner, hidden):
    page, listing = hidden
    before = bot.app.library.hidden()
    assert says(owner.say("hide 3"), "search.numbers_of_list")
    assert bot.app.library.hidden() == before
    assert owner.say("3", to=page).pictures[0].hash == shown(page)[2]
    assert buttons(owner.say("more", to=listing)) == buttons(owner.press(listing, "More"))


def test_anything_else_returns_to_the_search(owner, hidden):
    owner.say("warmer")
    assert shown(owner.say("more"))
    owner.say("hide 1")
    assert shown(owner.say("more"))


def test_more_pages_through_boards_and_is_checked_like_its_button(bot, owner, guest, hidden):
    for number in range(40):
        bot.app.boards(owner.sender.id).open(f"Board {number}")
    first = owner.say("list my boards")
    assert buttons(owner.say("more")) == buttons(owner.send_button(button(first, "More").data))
    assert "owner" in text_of(guest.say("more", to=hidden[1]))
