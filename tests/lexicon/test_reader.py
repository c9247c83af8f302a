import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.texts.wording import graded_name
from lexicon.errors import MoodlensError
from lexicon.mood import AROUSAL, LIMIT, PLEASURE
from lexicon.parse.composition import MAX_CONSTRAINTS, MAX_TERMS, refine
from lexicon.parse.edits import edit_step, read_steps, step
from lexicon.parse.grammar import MARKERS
from lexicon.query import Via
from lexicon.reader import MAX_QUERY_LENGTH, Reader
from lexicon.script import language_of
from lexicon.vocabulary.entries import Entry
from lexicon.vocabulary.lexicon import Lexicon
from tests.wording import worded


def reading(query):
    return ", ".join(f"{'-' * (term.weight < 0)}{term.match}" for term in query.terms)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("孤独的雨夜", "孤独, rainy night"),
        ("lonely rainy night", "lonely, rainy night"),
        ("雨", "rain"),
        ("溫暖懷舊", "温暖, 怀旧"),
        ("开开心心", "开心"),
        ("暖暖的", "暖"),
        ("ＨＡＰＰＹ", "happy"),
        ("sooo happyyy", "happy"),
        ("colourful and cosy", "colorful, cozy"),
        ("glumly", "glum"),
        ("Awe inspiring", "awe-inspiring"),
        ("😢🌧️", "sad, rain"),
        ("帮我找几张安静的海边的图", "安静, seaside"),
        ("show me something calm, please", "calm"),
        ("有点emo的海报", "emo, poster"),
        ("melancholy blue interiors", "melancholy, #2f6fd0, interiors"),
        ("#FFB7C5 #0f0", "#ffb7c5, #00ff00"),
        ("dark blue", "#1a3d72"),
        ("深蓝色", "#1a3d72"),
        ("black and white", "#808080"),
        ("蓝鲸", "blue whale"),
        ("orange juice", "orange juice"),
        ("old man on a bench", "old man on a bench"),
        ("pretty flowers", "pretty, flowers"),
        ("pretty sad", "sad"),
        ("怀旧风", "怀旧"),
        ("温暖和平静", "温暖, 平静"),
        ("sad sad SAD", "sad"),
        ("不开心", "-开心"),
        ("不安全", "-安全"),
        ("不安 不错 无忧无虑 不禁", "不安, 不错, 无忧无虑, 不禁"),
        ("不是不开心", "开心"),
        ("不喜欢", "-喜欢"),
        ("我不喜欢热闹", "-热闹"),
        ("not only sad but also lonely", "sad, lonely"),
        ("cosy but not gloomy", "cozy, -gloomy"),
        ("not sad or angry", "-sad, -angry"),
        ("not scary forest", "-scary, forest"),
        ("nothing scary", "-scary"),
        ("I don’t want anything dark", "-dark"),
        ("nothing but flowers", "flowers"),
        ("no people and cars, calm", "-people, -cars, calm"),
        ("没有人的海边", "-people, seaside"),
        ("stress-free", "-stress"),
        ("not asdfgh happy", "happy"),
        ("mood board for a wedding invitation", "wedding"),
        ("a calm wallpaper for my phone", "calm"),
        ("something elegant for a tea brand", "elegant, tea"),
        ("looking for a phone", "phone"),
        ("a sad girl with her phone", "sad, girl, phone"),
        ("治愈的手机壁纸", "治愈"),
        ("用作网站封面，要宁静", "宁静"),
        ("今天心情不好", "-开心"),
        ("心情好差", "低落"),
        ("心情好压抑", "压抑"),
        ("I'm stressed, show me something relaxing", "relaxing"),
        ("心情不好，来点治愈的", "治愈"),
        ("I'm sad, show me rain", "sad, rain"),
        ("I want something sad, show me warm ones", "sad, warm"),
        ("a light interior", "bright, interior"),
        ("soft light", "soft, light"),
        ("light on water", "light on water"),
        ("莫兰迪色系的卧室", "莫兰迪色, bedroom"),
        ("dark academia", "dark academia"),
        ("shot", "shot"),
        ("a moody shot", "moody"),
        ("睡不着", "失眠"),
        ("哈哈哈哈哈", "大笑"),
        ("冷冷冷", "冷"),
        ("no people, cars or buildings", "-people, -cars, -buildings"),
        ("not sad, angry, or scary", "-sad, -angry, -scary"),
        ("no people, calm or quiet", "-people, calm, quiet"),
        ("no people, sunset", "-people, sunset"),
        ("no people, sea and sky", "-people, sea, sky"),
        ("without cats, dogs, and birds", "-cats, -dogs, -birds"),
        ("I'm building a mood board for a tea brand", "tea"),
        ("away from the city", "-city"),
        ("not too many people", "-people"),
        ("人不要太多", "-people"),
        ("人少一点的海边", "-people, seaside"),
        ("海边少一点人", "seaside, -people"),
        ("蓝色少一点", "-#2f6fd0"),
        ("太多愁善感", "多愁善感"),
        ("calm instead of exciting", "calm, -exciting"),
        ("sad rather than angry", "sad, -angry"),
        ("I hate gloomy pictures", "-gloomy"),
        ("lack of hope", "-hope"),
        ("not exactly cheerful", "-cheerful"),
        ("not remotely scary", "-scary"),
        ("must not contain people", "-people"),
        ("尽量不要有人", "-people"),
        ("不希望太压抑", "-压抑"),
        ("远离喧嚣，缓解焦虑", "-喧嚣, -焦虑"),
        ("红色以外的暖色", "-#d62828, 暖"),
        ("除了猫以外", "-cat"),
        ("安静，猫不要", "安静, -cat"),
        ("科技感十足", "科技感"),
        ("calm me down", "calm"),
        ("walking down the street", "walking down the street"),
        ("sad and down", "sad, down"),
        ("photos showing joy", "joy"),
        ("more wistful than sad", "wistful, -sad"),
        ("less sad than wistful", "-sad, wistful"),
        ("与其说悲伤不如说平静", "-悲伤, 平静"),
        ("温暖多于忧伤", "温暖, -忧伤"),
        ("the opposite of corporate", "casual, -corporate"),
        ("the opposite of eerie", "safe, -eerie"),
        ("the opposite of red", "-#d62828"),
        ("热闹的反面", "平静, -热闹"),
    ],
)
def test_readings(reader, text, expected):
    assert reading(reader.read(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["dog", "lake", "fire", "storm", "wedding", "garbage dump", "cemetery", "desert", "拖拉机"],
)
def test_things_stay_subjects(reader, text):
    assert [term.via for term in reader.read(text).terms] == [Via.SUBJECT]


@pytest.mark.parametrize(
    "text", ["", " ", "?!…", "asdfgh qwrtz", "12345", "show me something", "帮我找几张图", "not"]
)
def test_nothing_usable(reader, text):
    query = reader.read(text)
    assert (query.terms, query.mood, query.refines) == ((), None, False)


@pytest.mark.parametrize(
    "text", ["锟斤拷烫烫烫", "屯屯屯", "blorfle xqzt", "wallpaper for my phone"]
)
def test_gibberish_and_bare_purposes_give_nothing(reader, text):
    assert not reader.read(text).terms


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("不开心", "不开心"),
        ("一点也不吵", "一点也不吵"),
        ("没有安全感", "没有安全感"),
        ("不要悲伤和孤独", "不要悲伤 · 不要孤独"),
        ("忧伤但温暖", "忧伤 · 温暖"),
    ],
)
def test_a_negation_is_shown_as_it_was_meant(reader, text, shown):
    assert " · ".join(graded_name(term, "zh") for term in reader.read(text).terms) == shown


def test_an_excluder_that_is_also_a_feeling_counts_as_one_when_alone(reader):
    assert reader.read("拒绝").mood[PLEASURE] < 0 < reader.read("拒绝焦虑").mood[PLEASURE]


def test_a_users_own_word_is_never_grammar():
    own = Lexicon.built_in().overridden([Entry("远离", "verb", (0, 1, -2, 0, 0, 0, 0))])
    assert reading(Reader(own, None).read("远离 大海")) == "远离, sea"


def test_suggestions_can_be_searched(reader):
    for language in ("zh", "en"):
        words = reader.suggest("asdfgh", language)
        assert len(words) > 3
        assert all(language_of(word) == language and reader.read(word).terms for word in words)


@pytest.mark.parametrize(
    "rising",
    [
        ["太不开心", "不开心", "不太开心", "有点愉快", "满意"],
        ["extremely uneasy", "very uneasy", "uneasy", "slightly uneasy", "not uneasy"],
        ["not at all happy", "not happy", "not very happy", "slightly happy", "happy"],
        ["担心死了", "担心", "不担心", "一点也不担心"],
    ],
)
def test_degree_and_negation_order_pleasure(reader, rising):
    pleasures = [reader.read(text).mood[PLEASURE] for text in rising]
    assert np.all(np.diff(pleasures) > 0)


def test_negation_is_weaker_than_the_opposite(reader):
    assert 0 < reader.read("不悲伤").mood[PLEASURE] < -reader.read("悲伤").mood[PLEASURE] / 2


def test_toning_a_mood_down_keeps_the_search_pleasant(reader):
    assert reader.read("安静，不要太热闹").mood[PLEASURE] > 0.8


def test_silence_does_not_dilute(reader):
    assert reader.read("浪漫").mood[AROUSAL] == 0
    assert reader.read("浪漫又宁静").mood[AROUSAL] == reader.read("宁静").mood[AROUSAL]


def test_a_contrast_asks_for_both(reader):
    query = reader.read("sad but hopeful")
    assert all(term.weight > 0.7 for term in query.terms)
    assert query.emphasis[PLEASURE] < 0.5 < abs(query.mood[PLEASURE])


def test_subjects_give_a_mood_only_when_no_mood_word_does(reader):
    assert reader.read("cemetery").mood[PLEASURE] < 0
    assert reader.read("without cemetery").mood is None
    for text in ("happy cemetery", "happy without flowers"):
        assert np.array_equal(reader.read(text).mood, reader.read("happy").mood)


@pytest.mark.parametrize(
    "text",
    [
        "warmer",
        "a bit more cheerful",
        "less dark",
        "without people",
        "like this but colder",
        "not so dark",
        "too dark",
        "bluer",
        "make it warm",
        "更温暖一点",
        "再暗一些",
        "不要人",
        "别那么热闹",
        "太暗了",
    ],
)
def test_follow_ups(reader, text):
    assert reader.read(text).refines


@pytest.mark.parametrize(
    "text",
    [
        "not happy",
        "sad but hopeful",
        "warmer beach at night",
        "winter",
        "flower",
        "player",
        "happiest",
        "more wistful than sad",
        "the opposite of sad",
        "不太开心",
        "太美了",
        "没有安全感",
        "没有人的海边",
    ],
)
def test_new_searches(reader, text):
    assert not reader.read(text).refines


def test_a_short_word_is_the_stem_only_of_forms_that_double_its_last_letter(reader):
    assert "din" not in [term.match for term in reader.read("dining").terms]


def follow(reader, first, *steps):
    query = reader.read(first)
    for text in steps:
        query = refine(query, reader.read(text))
    return query


def test_refining_the_same_word(reader):
    weights = [
        follow(reader, "dark", *steps).terms[0].weight
        for steps in (["less dark"] * 2, ["too dark"], [], ["darker"], ["darker"] * 2)
    ]
    assert weights[0] < 0 < weights[1]
    assert np.all(np.diff(weights) > 0)


def test_refining_with_other_words(reader):
    assert reading(follow(reader, "cold beach", "warmer", "不要人")) == "beach, warm, -people"
    assert reading(follow(reader, "calm people", "不要人")) == "calm, -people"
    warmed = follow(reader, "lonely", "warmer")
    assert reading(warmed) == "lonely, warm"
    assert np.array_equal(warmed.mood, reader.read("lonely").mood)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["warm sunset", "cooler"], "sunset, cold"),
        (["温暖的日落", "凉一点"], "sunset, 冷"),
        (["lonely", "brighter", "darker"], "lonely, dark"),
        (["sad beach", "happier"], "beach, happy"),
        (["melancholy", "more hopeful"], "melancholy, hopeful"),
        (["sad beach", "cheerful instead"], "beach, cheerful"),
        (["calm", "in blue", "换成红色"], "calm, #d62828"),
        (["calm", "in blue", "red instead"], "calm, #d62828"),
        (["calm", "in blue", "make it red"], "calm, #d62828"),
        (["calm", "in blue", "add some red"], "calm, #2f6fd0, #d62828"),
        (["calm", "in blue", "less blue"], "calm, -#2f6fd0"),
        (["blue sea", "把蓝色换成红色"], "sea, -#2f6fd0, #d62828"),
        (["calm dogs", "cats instead"], "calm, cats"),
        (["calm dogs", "swap dogs for cats"], "calm, -dogs, cats"),
        (["cat on a sofa", "no sofa"], "cat, -sofa"),
    ],
)
def test_a_follow_up_changes_what_it_says_and_no_more(reader, steps, expected):
    assert reading(follow(reader, *steps)) == expected


@pytest.mark.parametrize("step", ["Colder", "Warmer", "Darker", "Brighter", "更暗", "more muted"])
def test_a_tone_takes_nothing_from_any_mood(reader, lexicon, step):
    for entry in lexicon.entries[::7]:
        before = reader.read(entry.word)
        tone = reader.read(step).terms[0]
        if len(before.terms) != 1 or not before.terms[0].senses or before.terms[0].pole:
            continue
        after = refine(before, reader.read(step))
        assert [(t.match, t.weight) for t in after.terms[:1]] == [
            (t.match, t.weight) for t in before.terms
        ]
        assert after.terms[-1].match == tone.match
        assert np.array_equal(after.mood, before.mood)


@pytest.mark.parametrize(
    "text",
    ["calm blue sea, no people", "#ffb7c5 温暖的雨夜", "Monet garden", "My old dog has died."],
)
def test_any_term_can_be_removed(reader, text):
    query = reader.read(text)
    for term in query.terms:
        left = [t.match for t in query.terms if term.match not in (t.match, t.origin)]
        assert [
            t.match for t in read_steps(reader.read, [text, edit_step(term, "remove")]).terms
        ] == left


@pytest.mark.parametrize(
    ("text", "language"),
    [("有点emo", "zh"), ("a calm 雨 scene", "en"), ("😢", None), ("#ffb7c5", None)],
)
def test_language(text, language):
    assert language_of(text) == language


def test_long_texts(reader, lexicon):
    words = [entry.word for entry in lexicon.entries[:40]]
    query = reader.read(f"{' '.join(words)} #123456，不要人")
    assert len(query.terms) == MAX_TERMS + 2
    assert reading(query).endswith("#123456, -people")
    assert {*query.ignored, *(term.text for term in query.terms)} >= set(words)
    text = "，".join(entry.sentence for entry in lexicon.entries)
    assert reader.read(text[:MAX_QUERY_LENGTH]).terms
    with pytest.raises(MoodlensError, check=worded("4,096")):
        reader.read(text[: MAX_QUERY_LENGTH + 1])


PIECES = st.sampled_from([*MARKERS, "开心", "暗", "sad", "warmer", "雨", "red", "dog", "😢", ","])
TEXTS = st.lists(st.one_of(PIECES, st.just(" "), st.text(max_size=3)), max_size=14).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS)
def test_any_text_gives_a_sound_query(reader, first, second):
    for query in (reader.read(first), follow(reader, first, second)):
        assert len(query.terms) <= 3 * MAX_TERMS + MAX_CONSTRAINTS
        assert np.all((query.emphasis >= 0) & (query.emphasis <= 1))
        assert query.mood is None or np.all(np.abs(query.mood) <= LIMIT)
        for term in query.terms:
            assert term.text and term.match and term.weight
            assert not term.senses or sum(s.share for s in term.senses) == pytest.approx(1)


def test_known_words_load_no_dictionary():
    code = (
        "import sys; from lexicon.reader import Reader;"
        "from lexicon.vocabulary.lexicon import Lexicon;"
        "Reader(Lexicon.built_in(), None).read('帮我找几张不太热闹的雨夜的图 cosy but not gloomy');"
        "assert not {'jieba', 'spellchecker', 'rapidfuzz'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("Dental clinic, May\nMood:\n- calm\n- fresh\nAvoid\n- red\n- people", [1, 1, -1, -1]),
        (
            "项目：茶叶包装，下周交\n想要：\n1. 安静\n2. 温暖\n不要：\n1. 红色\n2. 人物",
            [1, 1, -1, -1],
        ),
    ],
)
def test_the_lists_of_a_brief_survive_being_stored(reader, text, weights):
    assert "\n" not in step(text)
    for form in (text, step(text)):
        assert [term.weight for term in reader.read(form).terms][-4:] == weights


@pytest.mark.parametrize(
    ("asked", "situation"),
    [
        ("有没有那种下雨天窝在家里的感觉", "下雨天窝在家里"),
        ("do you have anything that feels like the last day of school", "the last day of school"),
    ],
)
def test_asking_for_a_situations_feeling_adds_no_mood_of_its_own(full, asked, situation):
    whole = full.read(asked).terms[0]
    assert whole.text == f"“{situation}”"
    assert whole.match == full.read(situation).terms[0].match


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("雨天窝在家里", "rainy day home"),
        ("女孩站在桥上", "girl bridge"),
        ("鸟窝", "bird's nest"),
        ("王家卫电影的感觉", "Wong Kar-wai"),
        ("moody, for a jazz bar poster", "jazz bar"),
    ],
)
def test_a_subject_holds_only_what_is_to_be_seen(either, text, subject):
    assert [term.match for term in either.read(text).terms if term.via is Via.SUBJECT] == [subject]


@pytest.mark.parametrize("text", ["有建筑的都不要", "带猫的不要", "有车的就不要了", "狗也不要"])
def test_a_refusal_at_the_end_reaches_back_over_small_words(reader, text):
    assert [term.weight for term in reader.read(text).terms] == [-1]


@pytest.mark.parametrize(
    ("text", "wanted"), [("a touch more colour", True), ("less color", False), ("多点颜色", True)]
)
def test_more_colour_asks_for_colourful_pictures(reader, text, wanted):
    (term,) = reader.read(text).terms
    assert term.pole.scale == "saturation" and (term.weight > 0) is wanted


def test_a_refusal_at_the_end_covers_its_list_and_no_more(reader):
    assert [term.weight for term in reader.read("海边，猫和狗都不要").terms] == [1, -1, -1]
