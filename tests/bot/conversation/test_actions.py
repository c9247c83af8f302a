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


@pytest.mark.parametrize("data", POSTED_BY_FORMAT_1)
def test_posted_buttons_keep_their_wire_form(data):
    assert type(parse(data)) in ROUTES and parse(data).data == data


def test_every_kind_of_action_has_a_route():
    assert set(actions._KINDS.values()) - {actions.Meant} == ROUTES.keys() - COMMANDS


@settings(derandomize=True, max_examples=300)
@given(
    st.sampled_from(sorted(actions._KINDS)), st.lists(st.text("0-1a: ²\\", max_size=4), max_size=4)
)
def test_any_data_parses_to_an_action_that_survives_a_round_trip(wire, values):
    action = parse(":".join([wire, *values]))
    assert action == Action() or (action.wire == wire and parse(action.data) == action)
