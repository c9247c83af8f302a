import numpy as np
import pypdfium2
import pytest

from core.imaging.colour import to_lab
from tests.bot.conversation.chatting import shown, text_of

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
