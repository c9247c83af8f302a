import numpy as np
import pytest

from lexicon.mood import PLEASURE
from lexicon.parse.briefs import MAX_EMBEDDED, MAX_STUDIED
from lexicon.parse.sentence_model import MAX_WINDOWS
from lexicon.query import Via
from lexicon.reader import Reader
from lexicon.unknown.meanings import TABLE
from lexicon.vocabulary.entries import Entry
from tools.meanings import sources_digest


def test_the_generated_table_is_current():
    with np.load(TABLE) as file:
        assert file["digest"].tobytes().decode() == sources_digest(), "python -m tools.meanings"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lonley", "lonely"),
        ("romatic", "romantic"),
        ("peacful", "peaceful"),
        ("wierd", "weird"),
        ("兴高彩烈", "兴高采烈"),
    ],
)
def test_typos(reader, typed, meant):
    (term,) = reader.read(typed).terms
    assert (term.text, term.match, term.via) == (typed, meant, Via.SPELLING)


@pytest.mark.parametrize("word", ["lovely", "desert", "clam", "marry", "angel", "bridge", "kyoto"])
def test_real_words_are_not_corrected(either, word):
    assert [term.match for term in either.read(word).terms] == [word]


@pytest.mark.parametrize(
    ("word", "sign"), [("寂寥", -1), ("清幽", 1), ("欢愉", 1), ("颓靡", -1), ("uncheerful", -1)]
)
def test_unknown_moods_find_entries_that_agree(either, lexicon, word, sign):
    (term,) = either.read(word).terms
    assert term.via is Via.SIMILAR
    assert term.match in lexicon
    assert term.mood[PLEASURE] * sign > 0
    assert lexicon.mood(term.senses)[PLEASURE] * sign > 0


@pytest.mark.parametrize("word", ["游艇", "沙尘暴", "冷饮", "黄山", "ambulance", "tractor"])
def test_unknown_things_are_subjects(either, word):
    assert [(term.text, term.via) for term in either.read(word).terms] == [(word, Via.SUBJECT)]


@pytest.mark.parametrize("word", ["crepuscular", "perspicuous", "拉德", "tromso"])
def test_a_word_that_the_model_cannot_place_gets_no_substitute(either, word):
    assert [(term.text, term.senses) for term in either.read(word).terms] == [(word, ())]


def test_a_word_that_the_model_misreads_keeps_its_mood_without_a_substitute(lexicon, encode):
    (term,) = Reader(lexicon, encode).read("lugubrious").terms
    assert not term.senses and term.mood[PLEASURE] < 0


def test_a_word_that_the_dictionary_mistags_keeps_its_mood(either):
    assert either.read("不体面").mood[PLEASURE] < 0


def test_a_users_entry_can_be_the_nearest(lexicon, encode):
    mine = lexicon.overridden([Entry("萧索冷落", "adj", (0, -1, 0, 0, 0, -1, -1))])
    (term,) = Reader(mine, encode).read("萧索").terms
    assert "萧索冷落" in [sense.word for sense in term.senses]


def test_model_calls_are_few(lexicon, encode):
    asked = set()

    def counting(texts):
        asked.update(texts)
        return encode(texts)

    reader = Reader(lexicon, counting)
    reader.read("孤独的雨夜, a quiet lake")
    assert not asked
    reader.read("，".join(chr(code) * 2 for code in range(0x5000, 0x5400)))
    assert 0 < len(asked) <= MAX_EMBEDDED + MAX_STUDIED + MAX_WINDOWS


@pytest.mark.parametrize(
    ("text", "moods"),
    [("快乐的小动物", ["快乐"]), ("送给朋友的温暖照片", ["温暖"]), ("ukiyo-e", [])],
)
def test_no_mood_is_invented_beside_other_words(either, text, moods):
    terms = either.read(text).terms
    assert terms
    assert [term.match for term in terms if term.senses and not term.optional] == moods
