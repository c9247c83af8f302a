import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.conversation import actions
from bot.conversation.actions import Action, parse
from bot.conversation.routes import COMMANDS, ROUTES

DIGEST = "0123456789abcdef" * 2
POSTED_BY_FORMAT_1 = f"""word:宁静 more:t undo:t reset:t nudge:t:cooler alike:t: alike:t:texture
    like:t:{DIGEST} open:t:{DIGEST} up:t:{DIGEST} down:t:{DIGEST} original:t:{DIGEST} palettes:t
    export:t:css swatches:336699ff:ase lang:auto erase:7 rateset:paper ratepair:k
    rated:k:{DIGEST}:0:19 rateend:k ratefit wordskip:k agreement hide:{DIGEST} hidden:9
    restore:{DIGEST} invite:2 uninvite people:30 member:-100 grant:7:editor:1 remove:7 ungather:3
    storage:-1001234 upload:start upload:stop""".split()
POSTED_BY_FORMAT_2 = f"""scroll:t:18 reset: terms:t term:t:0:remove term:t:1:strengthen
    term:t:2:reverse unfilter:t:0 clutter:t unpin:t file:t:{DIGEST} versions:t:{DIGEST}
    morepalettes:t palette:t:1 incolours:t:2 export:t: editswatches:336699ff keep:{DIGEST} keepall:t
    makeboard:t liked:9 boards:0 newboard unboard board:b board: boardmore:b boardclear:b
    boarddelete:b unkeep:b:{DIGEST} move:b:{DIGEST}:-1 boardfile:b:pdf taught:0 lesson:ratings:k:0
    lesson:word:k:0 lesson:pair:k:0 untaught:votes:k: untaught:votes:k:{DIGEST} withheld:
    withheld:{DIGEST} hidden:{DIGEST} release:{DIGEST} grant:7:facts:0 grant:7:originals:1 unrun:r
    storage:0 upload:offer recolour:t:warmer:0 recolour:t:cooler:0 recolour:t:lighter:0
    recolour:t:darker:0 recolour:t:muted:0 recolour:t:vivid:0 recolour:t:fewer:0 recolour:t:extra:0
    recolour:t:readable:0 recolour:t:lock:1 recolour:t:unlock:1 recolour:t:swap:2""".split()
MEANT_BY_FORMAT_2 = """search refine reverse strengthen more reject count replace undo close restart
    open open_next open_previous similar vote_up vote_down hide keep keep_replace why credit origin
    profile board_show board_list board_make board_more board_switch board_rename board_remove
    board_clear board_move board_note board_section liked export palette palette_from palette_choose
    palette_adjust palette_lock palette_unlock palette_swap palette_size palette_contrast
    palette_show palette_pictures palette_more palette_export library teach taught help thanks
    greeting remark chatter"""


@pytest.mark.parametrize("data", POSTED_BY_FORMAT_1 + POSTED_BY_FORMAT_2)
def test_posted_buttons_keep_their_wire_form(data):
    assert type(parse(data)) in ROUTES and parse(data).data == data


def test_posted_questions_keep_their_answers():
    labels = MEANT_BY_FORMAT_2.split()
    assert [parse(f"meant:7:{label}").label for label in labels] == labels


def test_every_kind_of_action_has_a_route():
    assert set(actions._KINDS.values()) - {actions.Meant} == ROUTES.keys() - COMMANDS


@settings(derandomize=True, max_examples=300)
@given(
    st.sampled_from(sorted(actions._KINDS)), st.lists(st.text("0-1a: ²\\", max_size=4), max_size=4)
)
def test_any_data_parses_to_an_action_that_survives_a_round_trip(wire, values):
    action = parse(":".join([wire, *values]))
    assert action == Action() or (action.wire == wire and parse(action.data) == action)
