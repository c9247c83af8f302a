import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.script import is_chinese, normalise
from lexicon.vocabulary import glossary
from lexicon.vocabulary.allusions import find_allusions, name_key, references
from lexicon.vocabulary.lexicon import Lexicon


def named(text):
    return [found.reference.english for found in find_allusions(normalise(text))]


def test_references_are_many_and_complete():
    assert len({reference.english for reference in references()}) == len(references()) >= 1500
    for reference in references():
        assert reference.english and not is_chinese(reference.english)
        assert is_chinese(reference.chinese), reference
        assert reference.cues and reference.cues.isascii(), reference
        assert len(reference.colours) in (0, 3, 4, 5), reference
        assert all(re.fullmatch("#[0-9a-f]{6}", code) for code in reference.colours), reference


def test_moods_are_lexicon_words():
    for reference in references():
        assert 2 <= len(set(reference.moods)) <= 3, reference
        assert all(mood in Lexicon.built_in() for mood in reference.moods), reference


def test_every_name_finds_its_own_reference():
    for reference in references():
        for name in reference.aliases:
            assert named(name) == [reference.english], name


def test_no_name_hides_a_mood_word_a_colour_or_a_saying():
    taken = set(
        map(name_key, [*Lexicon.built_in().words, *glossary.colours(), *glossary.sayings()])
    )
    assert not [name for each in references() for name in each.aliases if name_key(name) in taken]


def test_every_kind_is_well_stocked():
    assert min(Counter(reference.kind for reference in references()).values()) >= 50


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("like Wes Anderson, but Monet's colours", ["Wes Anderson", "Claude Monet"]),
        ("Blade Runner 2049", ["Blade Runner 2049"]),
        ("cezanne or CÉZANNE", ["Paul Cézanne"] * 2),
        ("wong kar wai", ["Wong Kar-wai"]),
        ("韋斯·安德森的配色", ["Wes Anderson"]),
        ("想要莫奈那种感觉，加点青花瓷", ["Claude Monet", "Blue-and-white porcelain"]),
        ("Crouching Tiger, Hidden Dragon", ["Crouching Tiger Hidden Dragon"]),
        ("apple style, the film Her", ["Apple", "the film Her"]),
        ("《沙丘》和苹果风的海报", ["Dune", "Apple"]),
        ("ins风", ["Instagram style"]),
    ],
)
def test_names_are_found_as_people_write_them(text, expected):
    assert named(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "an apple on her table, close up",
        "a frozen dune in moonlight with friends",
        "gothic",
        "the shining sea below a silent hill",
        "women in their 70s",
        "a sharp blade, runner on a track",
        "monetary policy",
        "到达利物浦",
        "苹果风味的汽水",
        "一只狼在沙丘上",
        "更高更快",
        "",
    ],
)
def test_ordinary_text_names_nothing(text):
    assert named(text) == []


def test_a_verses_lines_make_one_span():
    text = normalise("要孤舟蓑笠翁，独钓寒江雪的意境")
    (found,) = find_allusions(text)
    assert text[found.start : found.end] == "孤舟蓑笠翁,独钓寒江雪"
    assert found.reference.name("en") == "River Snow poem"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["monet", "van", "gogh", "莫奈", "梵", "高", " ", ",", "《", "é"])))
def test_spans_are_in_order_and_name_their_reference(pieces):
    text, end = "".join(pieces), 0
    for found in find_allusions(text):
        assert end <= found.start < found.end <= len(text)
        assert named(text[found.start : found.end]) == [found.reference.english]
        end = found.end
