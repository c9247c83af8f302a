from collections import Counter

import numpy as np
import pypdfium2
import pytest

from core.boards.choosing import Chooser
from core.imaging.colour import to_lab
from tests.bot.conversation.chatting import GROUP, GUEST, says, shown, text_of
from tests.conftest import OWNER

ACTS = "Act 1: bright, joyful. Act 2: dark, gloomy. Act 3: calm."


def lightness(bot, digests):
    library = bot.app.library
    previews = (library.preview(id) for id in library.ids(digests).values())
    return np.mean([to_lab(np.asarray(each))[..., 0].mean() for each in previews])


def pdf_text(reply):
    pages = pypdfium2.PdfDocument(reply.posts[0].attachment.data)
    return " ".join(page.get_textpage().get_text_range() for page in pages)


def codes(reply):
    return [swatch.hex for swatch in reply.palettes[0]]


def test_a_follow_up_changes_the_board_and_undo_takes_it_back(bot, owner):
    before = shown(owner.say("make me a board of 6 pictures for something calm and bright"))
    after = shown(owner.say("darker"))
    assert len(after) == 6 and lightness(bot, after) < lightness(bot, before) - 5
    bot.restart()
    assert shown(bot.person().say("/board")) == after
    assert shown(bot.person().say("undo")) == before


def test_too_much_of_the_briefs_own_tone_gives_less_of_it(bot, owner):
    before = shown(owner.say("make me a board of 6 pictures for something calm and bright"))
    assert lightness(bot, shown(owner.say("too bright"))) < lightness(bot, before)


def test_what_was_kept_or_noted_stays_and_what_was_removed_does_not_return(owner):
    before = shown(owner.say("make me a board of 6 pictures for something calm and bright"))
    owner.say("note on 1: for the cover")
    owner.say("keep 2")
    owner.say("/board remove 3")
    for words in ("darker", "brighter"):
        after = shown(owner.say(words))
        assert after[:2] == before[:2] and before[2] not in after


def test_a_board_filled_by_hand_is_not_changed_by_a_follow_up(owner):
    owner.say("calm")
    owner.say("keep 1, 2 and 3")
    before = shown(owner.say("/board"))
    assert not set(shown(owner.say("darker"))) & set(before)
    assert shown(owner.say("/board")) == before


def test_pinned_results_open_the_board_that_is_made_from_them(owner):
    page = shown(owner.say("calm"))
    owner.say("keep 2 and 5, replace the rest")
    board = shown(owner.say("make me a board"))
    assert board[:2] == [page[1], page[4]] and not set(board[2:]) & set(page)


def test_a_guest_steers_among_shared_pictures_only(bot, guest):
    guest.say("make me a board of 4 pictures for something calm")
    seen = {each for words in ("darker", "replace 1", "warmer") for each in shown(guest.say(words))}
    assert len(seen) > 4 and seen <= bot.pictures_in(bot.shared)


def test_each_part_keeps_to_its_own_words(bot, owner):
    before = shown(owner.say(ACTS))
    after = shown(owner.say("replace 1 and 5"))
    assert [n for n in range(12) if before[n] != after[n]] == [0, 4]
    assert lightness(bot, after[:4]) > lightness(bot, after[4:8]) + 10


def test_an_edited_palette_is_the_boards_and_goes_into_its_pdf(owner):
    own = codes(owner.say("make me a board for something calm"))
    assert codes(owner.say("palette")) == own
    edited = codes(owner.say("three colours"))
    text = pdf_text(owner.say("export as PDF"))
    assert len(edited) == 3 and all(code.upper() in text for code in edited)
    assert text.count("RGB") == 3
    assert len(codes(owner.say("/board"))) == 3
    assert codes(owner.say("undo")) == own


def test_undo_after_a_palette_edit_made_on_the_board_restores_its_colours(owner):
    own = codes(owner.say("make me a board for something calm"))
    assert len(codes(owner.say("/palette 7 colours"))) == 7
    assert codes(owner.say("undo")) == own


def test_one_pictures_palette_does_not_become_the_boards(owner):
    own = codes(owner.say("make me a board for something calm"))
    owner.say("palette from 3")
    owner.say("three colours")
    assert codes(owner.say("/board")) == own


def test_a_name_and_a_note_wait_for_the_pictures(owner):
    owner.say("calm")
    owner.say("/board rename Harbour")
    owner.say("/board note: first round")
    assert all(words in pdf_text(owner.say("/export")) for words in ("Harbour", "first round"))
    made = text_of(owner.say("make me a board"))
    assert "Harbour" in made and "first round" in made
    assert len(owner.say("/board list").posts[0].buttons) == 2


@pytest.mark.parametrize(
    ("brief", "pictures", "colours"),
    [("calm and soft, 九宫格", 9, 5), ("calm and soft, in max 3 inks", 12, 3)],
)
def test_a_brief_says_how_many_pictures_and_colours(owner, brief, pictures, colours):
    reply = owner.say(f"make me a board for {brief}")
    assert (len(shown(reply)), len(codes(reply))) == (pictures, colours)


def test_values_for_print_are_given_when_asked_for(owner):
    owner.say("/palette #ff8000 calm")
    values = owner.say("what are the CMYK values?").posts[1].text
    assert "RGB 255, 128, 0 · CMYK 0, 50, 100, 0" in values


def test_a_complaint_that_opens_with_a_heading_steers_that_section_alone(owner):
    before = shown(owner.say("Spring: bright, joyful. Autumn: calm. Winter: dark, gloomy."))
    after = shown(owner.say("winter looks like a cave. think white snow"))
    assert after[:8] == before[:8] and after[8:] != before[8:]
    assert shown(owner.say("/board")) == after
    owner.say("winter forest")
    assert shown(owner.say("/board")) == after


def test_a_line_saying_something_is_a_note(owner):
    owner.say("make me a board of 4 pictures for something calm")
    owner.say("put a line on it saying brass lamps and linen curtains")
    assert "brass lamps and linen curtains" in text_of(owner.say("/board"))


def test_a_board_is_not_explained_as_a_ranking_by_examples(owner):
    owner.say("make me a board of 4 pictures for something calm")
    answer = text_of(owner.say("why these?"))
    assert "suits the board" in answer
    assert "example" not in answer and "comes first" not in answer


def test_a_complaint_put_as_a_question_stays_with_the_board(owner):
    owner.say("make me a board of 4 pictures for something calm")
    after = shown(owner.say("怎么这么多蓝色的，我想看森林里的和小动物"))
    assert after == shown(owner.say("/board"))


SIX = "make me a board of 6 pictures for something calm and bright"


def stored(bot, holder=OWNER):
    return bot.app.boards(holder).all()


def sizes(board):
    return list(Counter(entry.section for entry in board.entries).values())


@pytest.mark.parametrize("text", ["keep 1 and 2, replace the rest", "swap 1 and 2"])
def test_what_was_singled_out_stays_through_later_changes(bot, owner, text):
    owner.say(SIX)
    own = shown(owner.say(text))[:2]
    assert [entry.hash for entry in stored(bot)[0].entries if not entry.is_open] == own
    assert shown(owner.say("darker"))[:2] == own


def test_unifying_replaces_what_clashes_but_not_what_was_kept(owner):
    owner.say(SIX)
    owner.say("replace 6 with something dark red")
    before = shown(owner.say("add two more"))
    owner.say("make it more consistent")
    assert shown(owner.say("/board"))[5] == before[5]


def test_unifying_a_board_filled_by_hand_replaces_the_odd_one_out(owner):
    owner.say("pale, bright")
    owner.say("keep 1, 2 and 3")
    odd = shown(owner.say("dark"))[0]
    owner.say("keep 1")
    owner.say("/board")
    after = shown(owner.say("make it more consistent"))
    assert len(after) == 4 and odd not in after


@pytest.mark.parametrize("text", ["make me a board of {} pictures", "cut it to {} pictures"])
def test_a_board_on_screen_is_resized(bot, owner, text):
    before = shown(owner.say(SIX))
    owner.say("keep 6")
    assert shown(owner.say(text.format(4))) == [*before[:3], before[5]]
    assert len(shown(owner.say("make me a board of 8 pictures"))) == 8
    (board,) = stored(bot)
    assert not board.palette and not board.rejected


def test_resizing_never_cuts_what_the_person_chose(bot, owner):
    owner.say("calm")
    owner.say("keep 1, 2, 3 and 4")
    owner.say("/board")
    reply = owner.say("make me a board of 2 pictures")
    assert says(reply, "board.own_choice", pictures="4 pictures")
    assert sizes(stored(bot)[0]) == [4]


@pytest.mark.parametrize(
    "texts",
    [
        ["make me another board with 4 pictures"],
        ["make a new board of 4 pictures"],
        ["再做一个4张的画板"],
        ["new board called Kitchen", "make me a board of 4 pictures"],
    ],
)
def test_another_board_leaves_the_one_on_screen_alone(bot, owner, texts):
    owner.say(SIX)
    (before,) = stored(bot)
    for text in texts:
        owner.say(text)
    new, old = stored(bot)
    assert old == before and sizes(new) == [4]


@pytest.mark.parametrize("text", ["darker", "make me a board"])
@pytest.mark.parametrize("label", ["Empty", "Delete"])
def test_the_talk_goes_on_after_the_board_on_screen_has_gone(owner, label, text):
    owner.say(SIX)
    owner.press(owner.say("clear the board"), label)
    assert shown(owner.say(text))


def test_a_board_emptied_one_by_one_forgets_its_brief(bot, owner):
    owner.say("make me a board of 2 pictures for something gloomy")
    owner.say("/board remove 1 2")
    owner.say("/board joyful")
    assert stored(bot)[0].brief == "joyful"


def test_a_board_of_look_alikes_still_follows_its_pictures_when_steered(bot, owner, monkeypatch):
    owner.say("calm")
    owner.say("more like 2")
    before = shown(owner.say("make me a board of 4 pictures"))
    asked, choose = [], Chooser.choose
    monkeypatch.setattr(Chooser, "choose", lambda *a: asked.append(a[1]) or choose(*a))
    owner.say("darker")
    assert [(each.steps, each.liked) for each in asked] == [(("darker",), tuple(before))]


def test_a_search_by_a_palette_becomes_a_board_with_that_palette(owner):
    card = owner.press(owner.say("/palette calm"), "🎨 1")
    owner.press(card, "ictures")
    board = owner.say("make me a board")
    assert len(shown(board)) == 12 and codes(board) == codes(card)


def test_one_section_is_steered_or_added_to_alone(bot, owner):
    before = shown(owner.say(ACTS))
    after = shown(owner.say("make act 1 darker"))
    assert after[4:] == before[4:] and lightness(bot, after[:4]) < lightness(bot, before[:4])
    owner.say("add two more with blue to act 2")
    assert sizes(stored(bot)[0]) == [4, 6, 4]
    owner.say("add four more")
    assert sizes(stored(bot)[0]) == [6, 6, 6]


def test_words_for_a_section_made_by_hand_leave_the_boards_palette(owner):
    owner.say(SIX)
    before = owner.say("put 1 and 2 in a section called Hall")
    assert codes(owner.say("the Hall section should be warmer")) == codes(before)


def test_a_palette_follows_the_pictures_again_once_its_edit_is_undone(bot, owner):
    for text in (SIX, "palette", "three colours", "undo"):
        owner.say(text)
    assert not stored(bot)[0].palette


def test_in_a_group_each_member_adds_to_the_board_that_they_see(bot):
    bot.admit_group()
    one, other = bot.person(group=GROUP), bot.person(GUEST, group=GROUP)
    one.say("make me a board of 3 pictures for something calm")
    other.say("make me a board of 6 pictures for something gloomy")
    one.say("add two more")
    assert [sizes(each) for each in stored(bot, GROUP)] == [[5], [6]]


def test_what_is_kept_while_a_board_is_being_made_is_not_lost(bot, owner, monkeypatch):
    digest, choose = shown(owner.say("gloomy"))[0], Chooser.choose
    owner.say("new board called Kitchen")

    def interrupted(*arguments):
        bot.app.boards(OWNER).edit("", lambda board: board.adding([digest]))
        return choose(*arguments)

    monkeypatch.setattr(Chooser, "choose", interrupted)
    assert digest in shown(owner.say(SIX))
