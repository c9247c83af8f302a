"""Briefs, sentences and references. None of these texts is among the training examples."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.mood import LIMIT, PLEASURE
from lexicon.parse.composition import refine
from lexicon.parse.linear import MODELS_FILE, FeatureNames
from lexicon.parse.titles import title
from lexicon.query import Form, Via
from lexicon.reader import Reader
from lexicon.vocabulary.entries import Entry
from tools.prose import sources_digest

TEA = (
    "Hi! We're a small tea company and our customers are stressed office workers. "
    "Last year's boxes were loud and orange. Now we want a tranquil, misty feel, ideally a forest. "
    "Please no people. The deadline is Friday."
)
THRILLER = (
    "在给一本悬疑小说做封面，故事发生在一个幸福的小区，邻居们都很热情。"
    "编辑想要阴森、压抑的感觉，最好有雾。不要红色。下周一交稿。"
)


def wanted(query):
    return [term.match for term in query.terms if term.weight > 0 and not term.optional]


def avoided(query):
    return [term.match for term in query.terms if term.weight < 0]


def test_the_generated_models_are_current():
    with np.load(MODELS_FILE) as file:
        assert file["digest"].tobytes().decode() == sources_digest(), "python -m tools.prose"


@pytest.mark.parametrize(
    ("text", "wishes", "dislikes", "aside"),
    [
        (
            TEA,
            ["tranquil", "misty", "forest"],
            ["people"],
            "Last year's boxes were loud and orange",
        ),
        (THRILLER, ["阴森", "压抑", "fog"], ["#d62828"], "故事发生在一个幸福的小区"),
    ],
)
def test_a_brief_gives_its_wishes_and_leaves_its_background(either, text, wishes, dislikes, aside):
    query = either.read(text)
    assert (query.form, wanted(query), avoided(query)) == (Form.BRIEF, wishes, dislikes)
    assert aside in query.ignored
    assert not query.refines


def test_a_dislike_needs_no_negator(either):
    query = either.read(
        "We are opening a bakery in May. It should feel cosy. My wife hates purple."
    )
    assert (wanted(query), avoided(query)) == (["cozy"], ["#7d45b0"])


def test_a_liking_and_a_dislike_are_not_one_list(full):
    query = full.read("This is for my parents' kitchen. Mum loves sunflowers, dad hates purple.")
    assert "sunflowers" in wanted(query) and "#7d45b0" in avoided(query)


def test_a_heading_covers_its_list(either):
    text = (
        "Client: a bank\nWant:\n- majestic\n- mountains\nAvoid:\n- gold\n- big crowds\nDue in May"
    )
    query = either.read(text)
    assert wanted(query) == ["majestic", "mountains"]
    assert avoided(query)[0] == "#d9ab35" and "crowds" in avoided(query)[-1]


def test_nothing_is_cut_by_position(either):
    padding = " ".join(f"We met the board on day {day} to discuss the budget." for day in range(60))
    query = either.read(f"{padding} We want it to feel eerie. Our old logo was #12ab34. No cars.")
    assert (wanted(query), avoided(query)) == (["eerie", "#12ab34"], ["cars"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("一个人在异乡过年", {"想家", "乡愁"}),
        ("the silence before the battle", {"tense", "nervous"}),
        ("Somebody smashed my windscreen and drove away.", {"angry", "annoyed"}),
        ("There was mould all over the sandwich I had just bitten.", {"disgusting"}),
        ("I just found out that I got into law school!", {"excited", "thrilled"}),
    ],
)
def test_a_sentence_is_read_as_a_whole(full, text, words):
    query = full.read(text)
    assert query.form is Form.SENTENCE
    assert wanted(query)[0] in words


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("孤城寒雨夜，白发泪沾衣", -1),
        ("春暖花开莺燕舞，满堂欢笑庆丰年", 1),
        ("My grandfather died and I cannot stop crying.", -1),
    ],
)
def test_both_engines_find_a_sentences_pleasure(either, text, sign):
    assert either.read(text).mood[PLEASURE] * sign > 0.5


def test_a_sentences_things_are_only_hints_and_its_mood_survives_a_follow_up(full):
    query = full.read("We had to say goodbye to our dog at the vet yesterday.")
    assert [term.optional for term in query.terms if term.via is Via.SUBJECT] == [True]
    assert wanted(refine(query, full.read("brighter"))) == [*wanted(query), "bright"]


@pytest.mark.parametrize(
    "text",
    [
        "my happy dog",
        "a woman walking her dog in the rain",
        "brutalist concrete staircase",
        "foggy pine forest, muted greens, no people",
        "kelp, high rises, scree, potted ferns, lichen, no tractors",
        "穿汉服的女孩在桃花树下",
        "高级感 极简 建筑 黑白",
    ],
)
def test_descriptions_stay_keywords(either, text):
    assert either.read(text).form is Form.KEYWORDS


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (TEA, "en", "Tranquil, misty forest"),
        (THRILLER, "zh", "阴森、压抑的雾"),
        ("lonley and darker, in blue, no cars", "en", "Lonely and dark in blue"),
        ("莫奈的花园", "zh", "莫奈风格的花园"),
        ("一个人在异乡过年", "zh", "一个人在异乡过年"),
        ("no people", "en", ""),
    ],
)
def test_titles(full, text, language, expected):
    assert title(full.read(text), full.lexicon, language) == expected


@pytest.mark.parametrize("text", ["Monet garden", "莫奈的花园"])
def test_a_reference_gives_moods_cues_and_colours(reader, text):
    query = reader.read(text)
    look, *hints, garden = query.terms
    assert (look.match, garden.match) == ("Claude Monet", "garden")
    assert look.reference.cues and look.reference.colours
    assert hints and all(t.senses and t.optional and t.origin == look.match for t in hints)
    assert query.mood[PLEASURE] > 0
    assert [t.match for t in refine(query, reader.read("no Monet")).terms] == ["garden", look.match]


@pytest.mark.parametrize(
    ("text", "word"), [("the calm before the storm", "tense"), ("不想上班", "")]
)
def test_a_saying_is_one_wanted_mood_whatever_its_words(reader, text, word):
    (term,) = reader.read(text).terms
    assert term.senses and term.weight == 1 and term.mood[PLEASURE] < 0
    assert term.match == (word or term.senses[0].word)


def test_a_users_word_comes_before_a_reference(lexicon):
    own = lexicon.overridden([Entry("莫奈", "adj", (0, -2, 0, 0, 0, 0, 0))])
    assert Reader(own, None).read("莫奈").mood[PLEASURE] == -2


def test_chinese_subjects_reach_the_model_in_english_or_not_at_all(reader):
    assert wanted(reader.read("拖拉机")) == ["tractor"]
    query = reader.read("孤独的蔡徐坤")
    assert (wanted(query), query.ignored) == (["孤独"], ("蔡徐坤",))


PIECES = [*TEA.split(), *THRILLER.split("，"), "\n- ", ":", "which", "不要", "Monet", "#abc", "("]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=2)), max_size=25).map(" ".join))
def test_any_prose_gives_a_sound_query(reader, text):
    query = reader.read(text)
    assert query.mood is None or np.all(np.abs(query.mood) <= LIMIT)
    assert all(term.text and term.match and term.weight for term in query.terms)
    assert all(query.ignored)
    assert "#aabbcc" in [term.match for term in query.terms] or "#abc " not in text
    for language in ("en", "zh"):
        assert len(title(query, reader.lexicon, language)) < 200


def test_two_letters_are_not_taken_for_a_chinese_character():
    places, known = FeatureNames(["be", "敢", "no"]).find(["敢", "be", "潮"])
    assert places.tolist() == [1, 0] and known.tolist() == [True, True, False]
