"""A word that an editor added is understood, but no near miss gives it away."""

import pytest

from lexicon.reader import Reader
from lexicon.vocabulary.entries import Entry
from lexicon.vocabulary.lexicon import Lexicon


@pytest.mark.parametrize(("word", "slip"), [("zorbly", "zorbli"), ("雾港旧梦", "雾港旧萌")])
def test_a_slip_is_not_corrected_to_an_unlisted_word(word, slip):
    def matches(text, listed):
        lexicon = Lexicon.built_in().overridden([Entry(word, "", (1,) * 7)], listed=listed)
        return [term.match for term in Reader(lexicon, None).read(text).terms]

    assert matches(word, listed=False) == matches(slip, listed=True) == [word]
    assert word not in matches(slip, listed=False)
