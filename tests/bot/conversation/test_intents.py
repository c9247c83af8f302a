import random
from collections import Counter

import numpy as np
import pytest

from bot.conversation.intents.classifier import MODEL, Classifier, shipped, unpack
from bot.conversation.intents.features import excerpt
from bot.conversation.intents.labels import Label, Screen, label_of
from bot.conversation.intents.reader import DISCARDING, IntentReader
from core.models.encoders import MeaningEncoder
from core.models.store import ModelStore
from lexicon.script import is_chinese
from tools import intents as tool

KINDS = shipped(with_encoder=False).kinds


@pytest.fixture(scope="module", params=["colour", "full"])
def reader(request):
    return IntentReader(MeaningEncoder(ModelStore()) if request.param == "full" else None)


def phrases(text):
    return [phrase.strip() for phrase in text.split("|")]


def test_the_model_is_up_to_date():
    with np.load(MODEL, allow_pickle=False) as model:
        assert unpack(model["digest"]) == [tool.sources_digest(tool.read_messages())], (
            "run python -m tools.intents"
        )


def test_messages_are_distinct_and_every_kind_has_both_languages():
    messages = tool.read_messages()
    assert [text for text, n in Counter(excerpt(m) for _, m in messages).items() if n > 1] == []
    languages = Counter((kind, is_chinese(text)) for kind, text in messages)
    assert min(languages[kind, zh] for kind in KINDS for zh in (True, False)) >= 8


def test_every_label_can_be_reached_and_has_a_documented_intent():
    assert {label_of(kind, screen) for kind in KINDS for screen in Screen} == set(Label)
    assert {label.intent for label in Label} == set(
        phrases("""search | refine | more | undo | restart | open | similar | vote | hide | keep
        | explain | board | export | palette | library | help | smalltalk | chatter | command""")
    )


def test_a_refit_learns_new_messages(monkeypatch):
    monkeypatch.setattr(tool, "vocabulary", lambda: {"mood": ["calm"]})
    messages = [("more", "encore"), ("undo", "rewind"), ("search", "misty hills")]
    encode = MeaningEncoder(ModelStore())
    classifier = Classifier(tool.build(messages, encode))
    for engine in (None, encode):
        reader = IntentReader(engine, classifier)
        assert [reader.read(text, Screen.RESULTS).label for _, text in messages] == [
            kind for kind, _ in messages
        ]


MANUAL = {
    Label.MORE: "more | More, please! | ＭＯＲＥ | something else | 再来几张 | 再來一些吧",
    Label.REJECT: "none of these work | 这几张都不行",
    Label.COUNT: "show 20 | 给我18张",
    Label.REFINE: """warmer | less dark | too busy | without people | with cats | only landscapes
        | in blue | 更温暖一点 | 别那么暗 | 不要人 | 只要风景 | 加点蓝色 | 换成红色""",
    Label.OPEN: "3 | 8 | open the last one | 第三张 | the one with the tree",
    Label.SIMILAR: "like 3 | like 5 but colder | like this | 像第三张但更冷一点 | 像这张",
    Label.VOTE_UP: "I like 3 | 喜欢第七张",
    Label.VOTE_DOWN: "not 3 | I don’t like 3 | 不要第三张",
    Label.HIDE: "hide 3",
    Label.KEEP: "save 3 | keep 1 and 3 | 收藏第一张",
    Label.KEEP_REPLACE: "keep 1 and 3, replace the rest",
    Label.PALETTE: "palette | 配色",
    Label.PALETTE_FROM: "palette from 1, 3 and 5",
    Label.UNDO: "undo | 撤销",
    Label.RESTART: "start over | 重新开始",
    Label.LIBRARY: "what's in my library?",
    Label.THANKS: "Thanks, perfect | 👍",
    Label.SEARCH: """cosy but not gloomy | 孤独的雨夜 | like 1950s posters | like the first snow
        | a dusty reading room | my childhood library | thank-you card | more blue than green
        | back alley | I like cats | not sad | 像第一次约会 | 继续前行的勇气""",
}


@pytest.mark.parametrize("label", MANUAL)
def test_what_the_manual_shows(reader, label):
    read = {text: reader.read(text, Screen.RESULTS) for text in phrases(MANUAL[label])}
    assert {text: i.choices or i.label for text, i in read.items()} == dict.fromkeys(read, label)


@pytest.mark.parametrize(
    ("text", "screen", "label"),
    [
        ("warmer", Screen.NONE, Label.SEARCH),
        ("warmer", Screen.PALETTE, Label.PALETTE_ADJUST),
        ("warmer", Screen.CAPTION, Label.SIMILAR),
        ("warmer", Screen.GROUP, Label.REFINE),
        ("3", Screen.PALETTE, Label.PALETTE_CHOOSE),
        ("more", Screen.PALETTE, Label.PALETTE_MORE),
        ("keep the green", Screen.PALETTE, Label.PALETTE_LOCK),
        ("swap the third", Screen.PALETTE, Label.PALETTE_SWAP),
        ("swap the third", Screen.RESULTS, Label.REPLACE),
        ("six colours", Screen.PALETTE, Label.PALETTE_SIZE),
        ("pictures in these colours", Screen.PALETTE, Label.PALETTE_PICTURES),
        ("same but darker", Screen.RESULTS, Label.REFINE),
        ("same but darker", Screen.PICTURE, Label.SIMILAR),
        ("love it", Screen.PICTURE, Label.VOTE_UP),
        ("remove 2", Screen.BOARD, Label.BOARD_REMOVE),
        ("", Screen.CAPTION, Label.PROFILE),
        ("this is my happy dog", Screen.CAPTION, Label.PROFILE),
        ("what mood is this?", Screen.CAPTION, Label.PROFILE),
        ("按构图找相似", Screen.CAPTION, Label.SIMILAR),
        ("palette", Screen.CAPTION, Label.PALETTE_FROM),
    ],
)
def test_the_screen_decides(reader, text, screen, label):
    intent = reader.read(text, screen)
    assert (intent.label, intent.choices) == (label, ())


def test_a_group_is_answered_only_when_it_steers(reader):
    def silent(texts):
        return [text for text in texts if reader.read(text, Screen.GROUP).label is Label.CHATTER]

    remarks = phrases("""haha nice | wow | 😂 | ok | hi | thanks | I like 3 | that cat | so sad
        | too cute | no idea | looks cosy | is that Paris? | not bad | never mind | hello
        | 哈哈 | 好孤独啊 | 太可爱了 | 这只猫 | 第三张不错 | """)
    remarks.append("ha " * 2000)
    assert set(silent(remarks)) == set(remarks)
    assert not silent(
        phrases("""warmer | cosy | more | like 3 | undo | too dark | no people | show me cats
        | lonely rainy night | more beautiful | 再来几张 | 温馨 | 太暗了 | 不要人""")
    )


def test_mood_words_and_subjects_are_searches(reader):
    generator = random.Random(1)
    words = [word for slot in tool.vocabulary().values() for word in generator.sample(slot, 150)]
    assert sum(reader.read(word, Screen.RESULTS).name != "search" for word in words) <= 6


def test_any_mood_can_be_turned_up_or_down(reader):
    frames = {False: ["more {}", "less {}", "too {}"], True: ["更{}一点", "别那么{}", "太{}了"]}
    generator = random.Random(2)
    words = generator.sample(tool.vocabulary()["mood"], 200)
    texts = [generator.choice(frames[is_chinese(word)]).format(word) for word in words]
    assert sum(reader.read(text, Screen.RESULTS).name != "refine" for text in texts) <= 6


def test_doubt_is_put_as_a_question_but_never_in_a_group():
    def classifier(text, encode):
        return {"hide": 0.5, "vote_down": 0.3, "why": 0.15, "help": 0.05}

    reader = IntentReader(None, classifier)
    intent = reader.read("3 ugh", Screen.RESULTS)
    assert (intent.name, intent.choices) == ("ask", (Label.HIDE, Label.VOTE_DOWN, Label.WHY))
    assert reader.read("3 ugh", Screen.GROUP).label is Label.CHATTER


def test_any_text_is_read_on_any_screen():
    pieces = [text for _, text in tool.read_messages()[::40]] + [*"第张和的,# \n\0²٣(", "\ud83d"]
    generator, reader = random.Random(5), IntentReader(None)
    for _ in range(600):
        text = generator.choice(["", " "]).join(
            generator.choices(pieces, k=generator.randint(0, 4))
        )
        screen = generator.choice(list(Screen))
        intent, likelihoods = reader.read(text, screen), reader.likelihoods(text, screen)
        assert sum(likelihoods.values()) == pytest.approx(1)
        assert len(set(intent.choices)) in (0, 2, 3)
        assert intent.label not in DISCARDING or intent.choices or likelihoods[intent.label] > 0.5
