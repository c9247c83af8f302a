import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.script import is_chinese
from lexicon.unknown.translation import MAX_LENGTH, translate


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("刺猬", "hedgehog"),
        ("杏", "apricot"),
        ("小米", "millet"),
        ("花儿", "flowers"),
        ("土豆", "potato"),
        ("柳", "willow"),
        ("枫", "maple"),
    ],
)
def test_a_word_gets_its_everyday_sense(chinese, english):
    assert translate(chinese) == english


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("红枫", "red maple"),
        ("苹果树", "apple tree"),
        ("教堂的穹顶", "church dome"),
        ("一群羊驼", "alpaca"),
        ("led灯泡", "led light bulb"),
    ],
)
def test_a_compound_is_translated_by_its_parts(chinese, english):
    assert translate(chinese) == english


@pytest.mark.parametrize("text", ["张伟强", "泽连卡", "犇猋骉", "的", "", "猫" * (MAX_LENGTH + 1)])
def test_names_nonsense_and_long_texts_are_unknown(text):
    assert translate(text) is None


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(st.characters(min_codepoint=0x4E00, max_codepoint=0x9FA5), max_size=3))
def test_no_dictionary_markup_gets_through(text):
    english = translate(text)
    assert english is None or (
        english and not is_chinese(english) and not set("[]|/") & set(english)
    )
