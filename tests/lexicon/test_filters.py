import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.texts.filters import describe_filter
from lexicon.parse.calendar import FESTIVALS, SEASONS
from lexicon.parse.filter_types import Annual, MinSize, Period, Ratio, Shape, from_json, to_json
from lexicon.parse.filters import Names, extract_filters
from lexicon.script import is_chinese

TODAY = date(2026, 10, 15)
PLACES = {"paris", "norway", "nice", "三亚", "中国"}
LIBRARY = Names(
    has_place=lambda name: name.lower() in PLACES,
    has_folder=lambda name: name.lower() in {"wedding", "happy", "毕业旅行"},
    is_place=lambda name: name.lower() in {*PLACES, "berlin"},
    is_mood=lambda name: name.lower() == "happy",
)
seeded = settings(derandomize=True, deadline=None, max_examples=200)
days = st.dates(date(1991, 1, 1), TODAY)


def read(text, today=TODAY, current=()):
    return extract_filters(text, today, LIBRARY, current)


def words(filters, language="en"):
    return "; ".join(describe_filter(found, language) for found in filters)


@pytest.mark.parametrize(
    ("text", "filters", "rest"),
    [
        ("happy photos from 2019", "2019", "happy photos"),
        ("ＨＡＰＰＹ ２０１９", "2019", "HAPPY"),
        ("last summer", "June 2026 to August 2026", ""),
        ("去年春節", "28 January 2025 to 12 February 2025", ""),
        ("Christmas 2020", "24 December 2020 to 26 December 2020", ""),
        ("from November to February 2021", "November 2020 to February 2021", ""),
        ("2019年3月到5月的花", "March 2019 to May 2019", "花"),
        ("calm, nothing older than 2020", "since 2020", "calm"),
        ("2020年之前", "before 2020", ""),
        ("on this day", "15 October, any year", ""),
        ("taken in winter", "winter, any year", ""),
        ("photos from the 90s", "1990 to 1999", ""),
        ("most recent photos", "recent", ""),
        ("show the rest of that day", "the same day", ""),
        ("Paris at night", "in Paris", "at night"),
        ("Norway 2024", "in Norway; 2024", ""),
        ("taken in Berlin", "in Berlin", ""),
        ("sunsets not in Paris", "not in Paris", "sunsets"),
        ("去年在三亚拍的海", "2025; in 三亚", "海"),
        ("in the Japan 2019 folder", "in the folder “Japan 2019”", ""),
        ("毕业旅行里开心的", "in the folder “毕业旅行”", "开心的"),
        ("named IMG_2041", "named “IMG_2041”", ""),
        ("happy, tagged grandma", "tagged “grandma”", "happy"),
        ("where's DSC04412", "named “DSC04412”", ""),
        ("photos not paintings", "photos; not paintings", ""),
        ("latest photos from 2019", "2019", ""),
        ("3:4竖图", "3:4", ""),
        ("calm, large enough to print", "large enough to print", "calm"),
        ("at least 3000px wide", "at least 3000 px wide", ""),
        ("no screenshots or paintings", "not screenshots; not paintings", ""),
        ("oil paintings of the sea", "paintings", "oil paintings of the sea"),
        (
            "Tea brand, deadline 3 March 2026, vertical",
            "vertical",
            "Tea brand, deadline 3 March 2026",
        ),
    ],
)
def test_filters_are_taken_out(text, filters, rest):
    found = read(text)
    assert (words(found.filters), found.rest) == (filters, rest)


@pytest.mark.parametrize(
    "text",
    [
        *("Summer", "1950s poster", "happy photos", "Berlin at night", "nice sunset", "中国红"),
        *("Paris style", "calm landscape", "town square", "vertical stripes", "album cover"),
        *("I need these by March 3rd", "the last summer of childhood", "sad today", "#201900"),
        *("my dog died last year", "今天好累", "30 February 2020", "3/4/2019", "Cyberpunk 2077"),
        "甲方是三亚的酒店，2026年9月开业",
    ],
)
def test_subjects_stories_and_deadlines_stay(text):
    found = read(text)
    assert (found.filters, found.rest) == ((), text)


@pytest.mark.parametrize(
    ("follow_up", "expected"),
    [
        ("2020 instead", "in Paris; vertical; 2020"),
        ("any year", "in Paris; vertical"),
        ("不限时间", "in Paris; vertical"),
        ("in July", "2019; in Paris; vertical; July, any year"),
        ("the year before", "in Paris; vertical; 2018"),
        ("not vertical", "2019; in Paris; not vertical"),
        ("anywhere", "2019; vertical"),
        ("clear filters", ""),
    ],
)
def test_follow_ups(follow_up, expected):
    current = read("2019 in Paris, vertical").filters
    found = read(follow_up, current=current)
    assert (words(found.applied_to(current)), found.rest) == (expected, "")


def test_last_winter_is_not_the_one_under_way():
    for text in "last winter", "去年冬天":
        assert words(read(text, date(2027, 1, 2)).filters) == "December 2025 to February 2026"


def test_shapes_and_sizes_test_arrays():
    width, height = np.array([[3000, 4000], [1366, 768], [500, 510], [0, 0]]).T
    tests = Shape("vertical"), Ratio(16, 9), Shape("square"), MinSize(1600, 2400)
    assert [np.flatnonzero(t.fits(width, height)).tolist() for t in tests] == [[0], [1], [2], [0]]


@pytest.mark.parametrize("part", [*SEASONS, *FESTIVALS])
def test_every_season_and_festival_has_words_that_are_read_back(part):
    name = describe_filter(Annual(part, part), "zh").removeprefix("历年")
    (found,) = read(f"{name}拍的").filters
    assert replace(found, phrase="") == Annual(part, part)
    assert len(found.spans(2000, 2020)) == 23


@seeded
@given(days, days, st.sampled_from(["en", "zh"]))
def test_a_periods_words_are_read_back(first, last, language):
    period = Period(*sorted((first, last)))
    text = describe_filter(period, language)
    assert read(text).filters == (replace(period, phrase=text),)


@seeded
@given(days, st.sampled_from([*SEASONS, "christmas", "easter", "march", "week", "month", "friday"]))
def test_last_anything_is_over_and_at_most_a_year_or_so_ago(today, name):
    (period,) = read(f"last {name}", today).filters
    assert 0 < (today - period.last).days < 400


PIECES = (  # noqa: SIM905
    "2019|1826|0000|9999|last |summer|from |to |before |not |no |in |the |Paris"
    '| folder|named |"|29 feb '
    "|999 years ago|3:4|vertical|photos |去年|春节|十|月|日|在|三亚|拍的|不要|以后|, |-| |İ"
    "|٣|🙂|any year|days"
).split("|")


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join), days)
def test_any_text_gives_filters_that_can_be_stored_and_told(text, today):
    found = read(text, today)
    assert from_json(json.loads(json.dumps(to_json(found.filters)))) == found.filters
    assert found.filters or found.removed or found.rest == text
    for one in found.filters:
        assert one.phrase
        assert describe_filter(one, "en")
        assert is_chinese(describe_filter(one, "zh")) or isinstance(one, Ratio)
