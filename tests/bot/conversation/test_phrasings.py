"""The ways in which people phrase the common follow-ups, under both engines."""

import random

import pytest

from bot.conversation.intents.arguments import arguments
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.intents.reader import IntentReader
from core.models.encoders import MeaningEncoder
from core.models.store import ModelStore
from core.ranking.likeness.aspects import Aspect


@pytest.fixture(scope="module", params=["colour", "full"])
def reader(request):
    return IntentReader(MeaningEncoder(ModelStore()) if request.param == "full" else None)


def asked(label, numbers=(), aspect=None, words=""):
    return label, numbers, aspect, words


def misread(reader, texts, intent, screen=Screen.RESULTS):
    read = {text: reader.read(text, screen).name for text in phrases(texts)}
    return {text: name for text, name in read.items() if name != intent}


def phrases(text):
    return [phrase.strip() for phrase in text.split("|")]


PLAIN = {
    "more": """more | More, please! | a few more | any more? | show me more | more of the same
        | can I see more? | next page | one more | keep going | more like these
        | more!! 🙏 | ＭＯＲＥ | 还有没有 | 换一批
        | 再来一些 | 再来几张 | 再来一张 | 再來一些吧 | 请再来一些 | 还有别的吗？
        | 更多图片 | 下一页 | 多来点 | 再给我看看
        | something else | none of these | try again | 都不喜欢""",
    "undo": "undo | undo that | go back please | 撤销 | 撤销一下 | 回到上一步 | 撤回 | cancel",
    "palette": "palette | give me the palette | 配色 | 给我配色 | 提取配色",
    "restart": "start over | let's start again | reset | 重新开始吧 | 重来 | 从头再来",
    "help": "help | what can you do? | 怎么用",
    "smalltalk": """thanks! | thank you so much | ok | 👍 | haha nice | 谢谢啦 | 哈哈哈 | 好的
        | Hi! | 你好 | 在吗""",
}
ABOUT_RESULTS = {
    asked(Label.OPEN, (3,)): """3 | #3 | open 3 | show me the third one | 第三张 | 看看第3张
        | download 3 | 下载第三张""",
    asked(Label.PALETTE_FROM, (3,)): "the palette of 3 | 第三张的配色",
    asked(Label.SIMILAR, (3,)): """like 3 | more like 3 please | similar to number 3 | like the 3rd
        | something like the third one | 像第三张 | 像第３张那样的
        | 再来几张像第三张的 | 和图3类似""",
    asked(Label.SIMILAR, (1, 4, 7)): "like 1, 4 and 7 | like 1 4 7 | 像第一张、第四张和第七张",
    asked(Label.SIMILAR, (-1,)): "like the last one | 像最后一张",
    asked(Label.SIMILAR, (1, 4), Aspect.COLOUR): """like 1 and 4 in colour | like 1 & 4, same colors
        | same colours as 1 and 4 | 和第一张和第四张颜色相似 | 颜色像第一张和第四张""",
    asked(Label.SIMILAR, (3,), words="更冷一点"): "像第三张但更冷一点 | 像第三張，但更冷一點",
    asked(Label.SIMILAR, (3,), words="warmer"): "like 3 but warmer | 3, but warmer",
    asked(Label.SIMILAR, (3,), words="darker"): "like 3 darker",
    asked(Label.SIMILAR, (3,), words="at night"): "like the third one at night",
    asked(Label.SIMILAR, words="colder"): "like this but colder | same but colder",
    asked(Label.SIMILAR): """more like this | similar | match this photo
        | something that feels like this | 像这张 | 类似的 | 有没有差不多的""",
    asked(Label.SIMILAR, aspect=Aspect.MOOD): """match this feeling | pictures that feel alike
        | match the mood of this photo
        | find me something with the same feeling | 找一些同样感觉的图 | 帮我找感觉差不多的""",
    asked(Label.VOTE_UP, (3,)): "I like 3 | I love the third one | 我喜欢第三张 | 第三张不错",
    asked(Label.VOTE_DOWN, (3,)): "I don’t like 3 | not 3 | 不喜欢第三张 | 不要第三张",
}


@pytest.mark.parametrize("intent", PLAIN)
def test_plain_follow_ups(reader, intent):
    assert misread(reader, PLAIN[intent], intent) == {}


@pytest.mark.parametrize(("meant", "texts"), ABOUT_RESULTS.items(), ids=range(len(ABOUT_RESULTS)))
def test_follow_ups_about_results(reader, meant, texts):
    def read(text):
        reading = reader.read(text, Screen.RESULTS if meant[1] else Screen.PICTURE)
        found = reading.arguments
        return reading.choices or reading.label, found.places.numbers, found.aspect, found.words

    assert {text: read(text) for text in phrases(texts) if read(text) != meant} == {}


def test_new_searches_that_look_like_follow_ups(reader):
    texts = """like 1950s posters | like 80s anime | like 3 cats in a box | like the first snow
        | like it's raining | like that feeling when you come home | I like cats | 1984 | first love
        | back alley | next to the sea | same old town | in love | house number | show me calm
        | not sad | only love | match the sunset | save the whales
        | 像一个梦 | 像那年夏天 | 像3月的雨 | 像第一次约会 | 继续前行的勇气 | 我喜欢下雨"""
    assert misread(reader, texts, "search") == {}


def test_words_that_adjust_a_search(reader):
    texts = """warmer | a bit warmer please | can you make it warmer? | less dark | too dark
        | not so dark | without people | no people | with cats | in blue | more blue
        | 更温暖一点 | 再暖一点 | 别那么暗 | 太暗了 | 不要人 | 加点蓝色
        | not paintings | not blue | only landscapes | 只要风景 | 绿色多一点 | 要有山"""
    assert misread(reader, texts, "refine") == {}


def test_chatter_is_told_from_steering(reader):
    def chatter(texts):
        return [t for t in phrases(texts) if reader.read(t, Screen.GROUP).label is Label.CHATTER]

    remarks = """haha nice | wow | 😂 | ok | hi | thanks | I like 3 | that cat | so sad | too cute
        | that's creepy | no idea | see you later | my dog is bigger | looks cosy | is that Paris?
        | only kidding | not bad | not again | never mind | same | 差不多吧
        | 哈哈 | 好孤独啊 | 太可爱了 | 这只猫 | 没问题 | 第三张不错 | 我也觉得很温馨"""
    assert set(phrases(remarks)) - set(chatter(remarks)) == set()
    steering = """warmer | cosy | more | like 3 | undo | too dark | no people | lonely rainy night
        | show me cats | can you make it warmer? | more beautiful
        | 再来几张 | 温馨 | 太暗了 | 不要人"""
    assert chatter(steering) == []


def test_any_mixture_of_phrases_gives_arguments():
    pieces = sorted({word for text in ABOUT_RESULTS.values() for word in text.split()})
    pieces += [*"像第张和的,# \n\0²٣(", "99", "0", "\ud83d"]
    generator = random.Random(5)
    for _ in range(1500):
        text = generator.choice(["", " "]).join(
            generator.choices(pieces, k=generator.randint(1, 6))
        )
        found = arguments(text, generator.choice(list(Label)))
        assert all(1 <= place <= 9 for place in found.places.among(9) or ()), text


@pytest.mark.parametrize("start", ["", "like ", "像", "i like "])
def test_long_repeats_that_fail_at_the_end_do_not_backtrack(start):
    """Exponential matching would not finish at this length."""
    repeats = [
        "1 ",
        "1, ",
        "1 and ",
        "11",
        "第一张",
        "1 one ",
        "please ",
        "再来",
        "一点",
        "ha",
        "! ",
    ]
    for repeat in repeats:
        text = (start + repeat * 200)[:195] + " zq"
        assert all(arguments(text, label).file_format == "" for label in Label)
