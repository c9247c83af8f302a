import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.imaging.colour import to_lab
from core.palettes.adjust import distances, from_hex
from core.palettes.compose import with_shares
from core.palettes.concepts import concepts
from core.palettes.editing import Draft, Edit, edited
from core.palettes.names import colour_code, shades_of
from core.palettes.palette_set import PaletteSet
from core.palettes.phrases import read_edits, read_size
from core.palettes.usage import text_pair
from lexicon.errors import Problem

CODES = ["#4f8a5c", "#eea0ae", "#c4622d", "#f1e8d6", "#27405f"]
DRAFT = Draft(with_shares(from_hex(CODES)))
GREEN, PINK = colour_code("green"), colour_code("pink")


def say(text, draft=DRAFT):
    return edited(draft, read_edits(text))


def codes(draft):
    return [swatch.hex for swatch in draft.palette]


@pytest.mark.parametrize(
    ("texts", "edits"),
    [
        ("warmer|not warm enough|too cold|再暖一点|太冷了", [Edit("warmth")]),
        ("a bit darker|稍微暗一点", [Edit("lightness", -0.6)]),
        ("more muted|less saturated|tone it down|饱和度低一点|不要那么艳", [Edit("vividness", -1)]),
        ("softer contrast|降低对比度", [Edit("contrast", -1)]),
        ("six colours|just 6|too few, make it six|給我六個顏色|改成6色", [Edit("size", 6)]),
        ("one more colour|再加一个颜色", [Edit("grow")]),
        ("keep the green|don't touch the green|绿色别动", [Edit("keep", target=GREEN)]),
        ("swap the third|change 3|换掉第三个", [Edit("swap", target="3")]),
        ("swap the green for gold|gold instead of green", [Edit("swap", 1, GREEN, "gold")]),
        ("add some gold|more gold|gold", [Edit("add", colour="gold")]),
        ("no pink|I don't like the pink|不要粉色", [Edit("remove", target=PINK)]),
        ("make it pass WCAG AA|文字看不清", [Edit("readable")]),
        ("make the last one lighter|最后一个浅一点", [Edit("lightness", 1, "-1")]),
        ("make the green more blue", [Edit("tint", 1, GREEN, "blue")]),
        ("change the rest but keep 1|第一个留着其他换", [Edit("keep", target="1"), Edit("swap")]),
        ("drop 2 and 4|第二个和第四个不要", [Edit("remove", 1, "4"), Edit("remove", 1, "2")]),
        ("thanks|more|谢谢|", []),
    ],
)
def test_edits_are_read_in_both_languages(texts, edits):
    for text in texts.split("|"):
        assert read_edits(text) == edits, text


def test_a_size_is_taken_out_of_a_request():
    assert read_size("Three colours for autumn") == (3, "for autumn")
    assert read_size("秋天 十二色") == (12, "秋天")
    assert read_size("五颜六色") == (None, "五颜六色")


@pytest.mark.parametrize(
    ("more", "less", "measure"),
    [
        ("warmer", "cooler", lambda lab: lab[:, 2].mean()),
        ("lighter", "darker", lambda lab: lab[:, 0].mean()),
        ("more vivid", "more muted", lambda lab: np.hypot(lab[:, 1], lab[:, 2]).mean()),
        ("more contrast", "less contrast", lambda lab: np.ptp(lab[:, 0])),
    ],
)
def test_tones_move_visibly_and_spare_what_is_kept(more, less, measure):
    high, start, low = (measure(to_lab(d.colours)) for d in (say(more), DRAFT, say(less)))
    assert high - 3 > start > low + 3
    assert codes(say(f"{more}, but keep the green"))[0] == CODES[0]


def test_swapping_changes_one_colour_and_does_not_go_back():
    drafts = [DRAFT]
    for _ in range(4):
        drafts.append(say("swap the third", drafts[-1]))
    assert {tuple(codes(d)[:2] + codes(d)[3:]) for d in drafts} == {tuple(CODES[:2] + CODES[3:])}
    assert len({codes(d)[2] for d in drafts}) == 5


def test_colours_are_added_and_removed():
    assert codes(say("add #FA0")) == [*CODES, "#ffaa00"]
    assert distances(say("add some gold").colours, from_hex(["#d9ab35"])).min() < 12
    assert to_lab(say("add a dark colour").colours)[-1, 0] < 25
    assert codes(say("drop the last one")) == CODES[:4]
    assert codes(say("seven colours"))[:5] == CODES
    assert CODES[1] in codes(say("keep the pink, two colours"))


def test_a_removed_colour_stays_away():
    draft = say("no pink")
    for text in ("eight colours", "warmer", "lighter", "swap everything", "more vivid"):
        assert not shades_of([PINK], (draft := say(text, draft)).colours).any()


def test_any_palette_can_be_made_readable():
    chance = np.random.default_rng(0)
    for size in chance.integers(1, 9, 60):
        draft = Draft(with_shares(chance.integers(90, 200, (size, 3), dtype=np.uint8)))
        assert text_pair(say("readable", draft).palette).passes
    assert say("readable") == DRAFT


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("swap the seventh", "no_such_colour"),
        ("keep the yellow", "no_such_colour"),
        ("12 colours", "size"),
        ("keep everything, warmer", "all_locked"),
    ],
)
def test_an_impossible_edit_says_why(text, reason):
    with pytest.raises(Problem) as error:
        say(text)
    assert error.value.code == f"palette_{reason}"


def test_any_run_of_edits_leaves_a_whole_palette_that_can_be_stored():
    chance = random.Random(0)
    texts = [
        "much warmer",
        "much cooler",
        "much darker",
        "much lighter",
        "duller",
        "less contrast",
        "8 colours",
        "2 colours",
        "keep 1",
        "unlock",
        "swap the rest",
        "swap 2",
        "add red",
        "add #123456",
        "add an accent",
        "no blue",
        "no green",
        "no white",
        "no grey",
        "drop the last",
        "readable",
        "make 1 more blue",
        "swap the text for black",
    ]
    for _ in range(40):
        draft = Draft(with_shares(chance.choice(concepts().colours)))
        for edit in (edit for text in chance.sample(texts, 8) for edit in read_edits(text)):
            with suppress(Problem):
                draft = edited(draft, [edit])
            assert 2 <= len(draft.palette) == len(set(codes(draft))) <= 8, edit
            assert sum(swatch.share for swatch in draft.palette) == pytest.approx(1)
            assert PaletteSet.loads(PaletteSet((draft,)).dumps()).drafts == (draft,)


PIECES = "keep|swap|no|add|more|the|for|and|,|0|3|99|two|colours|first|red|#abc"
PIECES += "|第|三|个|色|换成|不要|太|暖"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3)), st.sampled_from(["", " "])
)
def test_any_message_is_applied_or_refused(pieces, space):
    with suppress(Problem):
        assert 2 <= len(say(space.join(pieces)).palette) <= 8
