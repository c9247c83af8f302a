import random
from itertools import product

import pytest

from bot.conversation.intents.arguments import MAX_FOLLOW_UP, Arguments, arguments
from bot.conversation.intents.labels import Label
from bot.conversation.intents.pointing import Places
from core.ranking.likeness.aspects import Aspect

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
DIGITS = "一二三四五六七八九"


def in_chinese(number):
    tens, units = divmod(number, 10)
    start = (DIGITS[tens - 1] if tens > 1 else "") + ("十" if tens else "")
    return start + (DIGITS[units - 1] if units else "")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("keep 1, 4 & 7", (1, 4, 7)),
        ("keep 2-4 and the last one", (2, 3, 4, 9)),
        ("keep the first two", (1, 2)),
        ("keep the last three", (7, 8, 9)),
        ("keep the second to last", (8,)),
        ("keep number three", (3,)),
        ("keep all but 4", (1, 2, 3, 5, 6, 7, 8, 9)),
        ("keep them all", tuple(range(1, 10))),
        ("keep this one", ()),
        ("keep 2 from last summer", (2,)),
        ("keep 12", None),
        ("keep 0", None),
        ("收藏第３張", (3,)),
        ("前两张", (1, 2)),
        ("最后两张", (8, 9)),
        ("倒数第二张", (8,)),
        ("第二到第四张", (2, 3, 4)),
        ("除了第一张都要", tuple(range(2, 10))),
        ("收藏一下这张", ()),
    ],
)
def test_places_on_a_page_of_nine(text, meant):
    assert arguments(text, Label.KEEP).places.among(9) == meant


def test_any_list_of_places_is_read_back():
    generator = random.Random(3)
    english = [str, "#{}".format, "number {}".format, lambda n: f"the {ORDINALS[n - 1]} one"]
    chinese = [str, "第{}张".format, "图{}".format, lambda n: f"第{in_chinese(n)}張"]
    languages = [
        (english, [", ", " and ", " & ", ", and "], ["like {}", "Could you save {} please?"]),
        (chinese, ["、", "和", "，", "跟"], ["像{}", "请把{}收藏一下"]),
    ]
    for _ in range(500):
        forms, joins, frames = generator.choice(languages)
        numbers = generator.sample(range(1, 10), generator.randint(1, 4))
        listed = generator.choice(joins).join(generator.choice(forms)(n) for n in numbers)
        text = generator.choice(frames).format(listed)
        assert arguments(text, Label.SIMILAR).places == Places(tuple(numbers)), text


def test_any_range_and_count_is_read_back():
    generator = random.Random(4)
    for _ in range(200):
        low, high = sorted(generator.sample(range(1, 100), 2))
        for text in (f"{low}-{high}", f"{low} to {high}", f"第{in_chinese(low)}到{high}张"):
            assert arguments(text, Label.KEEP).places.numbers == tuple(range(low, high + 1)), text
        for text in (f"show {high} instead of {low}", f"一次给我{in_chinese(high)}张"):
            assert arguments(text, Label.COUNT).count == high, text


def test_steering_words_survive_any_courtesy_and_comparison():
    generator = random.Random(6)
    english = ["darker", "a bit warmer", "more blue", "without people", "at night", "less busy"]
    chinese = ["更冷一点", "不要人", "再暗一些", "别那么乱", "绿色多一点"]
    frames = [
        (Label.REFINE, english, ["{}", "can you make it {} please", "OK, {}!", "same but {}"]),
        (Label.REFINE, chinese, ["{}", "能不能{}", "麻烦{}吧，谢谢", "一样的，但是{}"]),
        (Label.SIMILAR, english, ["like 3 but {}", "more like the last one, {}", "like this {}"]),
        (Label.SIMILAR, chinese, ["像第三张但{}", "像这张，{}", "找类似的，不过{}吧"]),
    ]
    for _ in range(400):
        label, steering, forms = generator.choice(frames)
        words = generator.choice(steering)
        text = generator.choice(forms).format(words)
        assert arguments(text, label).words == words, text


THIRD = Places((3,))


@pytest.mark.parametrize(
    ("text", "label", "meant"),
    [
        ("the one with the tree", Label.OPEN, Arguments(described="tree")),
        ("the boat one is great", Label.VOTE_UP, Arguments(described="boat")),
        ("打开有船的那张", Label.OPEN, Arguments(described="船")),
        ("like 3 in colour", Label.SIMILAR, Arguments(THIRD, aspect=Aspect.COLOUR)),
        ("like 3 in blue", Label.SIMILAR, Arguments(THIRD, words="in blue")),
        ("like 3 but brighter colours", Label.SIMILAR, Arguments(THIRD, words="brighter colours")),
        ("by texture", Label.SIMILAR, Arguments(aspect=Aspect.TEXTURE)),
        ("similar in colour", Label.SIMILAR, Arguments(aspect=Aspect.COLOUR)),
        ("按构图找相似", Label.SIMILAR, Arguments(aspect=Aspect.LAYOUT)),
        ("找一些同样感觉的图", Label.SIMILAR, Arguments(aspect=Aspect.MOOD)),
        ("find cats like this", Label.SIMILAR, Arguments(words="cats")),
        ("snowy mountains", Label.SIMILAR, Arguments(words="snowy mountains")),
        ("往第三张的方向找", Label.SIMILAR, Arguments(THIRD)),
        ("red instead", Label.REFINE, Arguments(words="red", replaces=True)),
        ("换成红色", Label.REFINE, Arguments(words="红色", replaces=True)),
        ("把猫换成狗", Label.REFINE, Arguments(words="狗", replaces=True, replaced="猫")),
        ("sea instead of sky", Label.REFINE, Arguments(words="sea", replaces=True, replaced="sky")),
        ("anything but yellow", Label.REFINE, Arguments(words="anything but yellow")),
        ("replace all but 3", Label.KEEP_REPLACE, Arguments(THIRD)),
        ("show twenty-five", Label.COUNT, Arguments(count=25)),
        ("20 pictures of Dogs", Label.SEARCH, Arguments(count=20, words="20 pictures of Dogs")),
        ("3 cats", Label.SEARCH, Arguments(words="3 cats")),
        ("give me the palette", Label.PALETTE, Arguments()),
        ("three colours for a logo", Label.PALETTE, Arguments(count=3, words="a logo")),
        ("what colours would suit a spa", Label.PALETTE, Arguments(words="a spa")),
        ("colours for work parties", Label.PALETTE, Arguments(words="work parties")),
        ("帮健身海报配个色", Label.PALETTE, Arguments(words="健身海报")),
        ("给我一套日出的色卡", Label.PALETTE, Arguments(words="日出")),
        ("和风配色", Label.PALETTE, Arguments(words="和风")),
        ("青花瓷配色", Label.PALETTE, Arguments(words="青花瓷")),
        ("six colours", Label.PALETTE_SIZE, Arguments(count=6)),
        ("少一个颜色", Label.PALETTE_SIZE, Arguments(count=-1, relative=True)),
        ("keep the green", Label.PALETTE_LOCK, Arguments(described="green")),
        ("swap the third", Label.PALETTE_SWAP, Arguments(THIRD)),
        ("change the blue to teal", Label.PALETTE_SWAP, Arguments(described="blue", words="teal")),
        ("make me a board for a spa", Label.BOARD_MAKE, Arguments(words="spa")),
        ("new board called Round 2", Label.BOARD_SWITCH, Arguments(words="Round 2", anew=True)),
        ("畫板改名叫婚禮", Label.BOARD_RENAME, Arguments(words="婚禮")),
        ("add 3 to my wedding board", Label.KEEP, Arguments(THIRD, words="wedding")),
        ("add 3 to the mood board", Label.KEEP, Arguments(THIRD)),
        ("note on 3: Crop to 4:5", Label.BOARD_NOTE, Arguments(THIRD, words="Crop to 4:5")),
        (
            "第三张备注：裁成４：５，留白",
            Label.BOARD_NOTE,
            Arguments(THIRD, words="裁成４：５，留白"),
        ),
        ("note: show 3 to Sam", Label.BOARD_NOTE, Arguments(words="show 3 to Sam")),
        ("add a section called Act 3", Label.BOARD_SECTION, Arguments(words="Act 3")),
        ("从画板移除第三张", Label.BOARD_REMOVE, Arguments(THIRD)),
        ("delete the note on 3", Label.BOARD_REMOVE, Arguments(THIRD, takes_away="note")),
        ("call it “Spring launch”, please", Label.BOARD_RENAME, Arguments(words="Spring launch")),
        ("来一个新中式茶室的灵感板", Label.BOARD_MAKE, Arguments(words="新中式茶室")),
        ("a board for a Surfboard shop", Label.BOARD_MAKE, Arguments(words="Surfboard shop")),
        ("turn this search into a board", Label.BOARD_MAKE, Arguments()),
        ("move 3 to the front", Label.BOARD_MOVE, Arguments(THIRD, target=1)),
        ("put 3 after 6", Label.BOARD_MOVE, Arguments(THIRD, target=6)),
        ("把3放到1后面", Label.BOARD_MOVE, Arguments(THIRD, target=2)),
        ("导出成PDF", Label.EXPORT, Arguments(file_format="pdf")),
    ],
)
def test_arguments(text, label, meant):
    assert arguments(text, label) == meant


def test_a_long_brief_is_passed_on_whole():
    brief = "Calm and warm, please. " * 30 + "No pink."
    assert arguments(brief, Label.BOARD_MAKE).words == brief


def test_any_text_gives_arguments_for_any_label():
    pieces = "like the one with but all first last 3 12 0 to and instead of board called twenty"
    pieces = [*pieces.split(), *"像第张和的那换成十两前后,:#- \n\0²٣(", "\ud83d"]
    generator = random.Random(5)
    for _ in range(4000):
        text = generator.choice(["", " "]).join(
            generator.choices(pieces, k=generator.randint(0, 7))
        )
        found = arguments(text, generator.choice(list(Label)))
        assert all(1 <= place <= 9 for place in found.places.among(9) or ()), text


@pytest.mark.parametrize(
    "repeat",
    ["1 ", "1, ", "第一张", "please ", "the ", "more ", "再来", "多", "not too ", "note 写"],
)
def test_long_repeats_do_not_backtrack(repeat):
    """Exponential matching would not finish at this length."""
    text = (repeat * MAX_FOLLOW_UP)[: MAX_FOLLOW_UP - 3] + " zq"
    for label in Label:
        assert len(arguments(text, label).words) <= len(text)


@pytest.mark.parametrize(
    "text",
    [
        *("keep 1 and 3, replace the rest", "留下1和3其他换掉", "1 and 3 are good, the others not"),
        *("drop 2 and 4 and keep the rest", "第2张和第4张不要，其他留着", "换掉2和4，其他不动"),
        "除了1和3其他都换掉",
    ],
)
def test_keeping_and_replacing_agree_on_what_stays(text):
    assert arguments(text, Label.KEEP_REPLACE).places.among(4) == (1, 3)
    assert arguments(text, Label.REPLACE).places.among(4) == (2, 4)


@pytest.mark.parametrize(
    ("text", "first", "contrary"),
    [
        ("I like 2 and 4 but not 5", (2, 4), (5,)),
        ("love 4, hate 9", (4,), (9,)),
        ("喜欢2，不喜欢6", (2,), (6,)),
        ("I like 1, 3, 5", (1, 3, 5), ()),
        ("I don't like 1, 3 and 5", (1, 3, 5), ()),
        ("not 1, 3 or 5", (1, 3, 5), ()),
        ("不要第一张，第三张", (1, 3), ()),
        ("1, 3 and 5 are not good", (1, 3, 5), ()),
    ],
)
def test_one_message_may_vote_both_ways(text, first, contrary):
    found = arguments(text, Label.VOTE_UP)
    assert (found.places.numbers, found.contrary.numbers) == (first, contrary)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("these are a bit cold", "less cold"),
        ("they feel gloomy", "less gloomy"),
        ("these feel cold, I want warmth", "less cold, warmth"),
        ("they look too much like stock photos", "no stock photos"),
        ("太像广告了，要更多街道", "不要广告, 要更多街道"),
        ("有点暗", "别那么暗"),
        ("这些偏冷了", "别那么冷"),
        ("way too sweet for a gym", "less sweet"),
        ("too many boats, not enough sky", "less boats, more sky"),
        ("it isn't wild enough", "more wild"),
        ("turn the saturation down", "less saturation"),
        ("树太少了，怎么全是山", "多点树, 少点山"),
        ("车太多太吵", "少点车, 别那么吵"),
        ("not too dark", "not too dark"),
        ("不要太亮", "不要太亮"),
        ("it should feel like autumn", "like autumn"),
        ("it should be a bit cold", "a bit cold"),
        ("there's a lot of green. more stone", "less green, more stone"),
        ("为什么这么多花", "少点花"),
        ("they came out a bit dull", "less dull"),
        ("it's too dark, but keep the blue", "less dark, keep the blue"),
        ("warmer but still calm", "warmer but calm"),
        ("nudge it towards green if you have any", "green"),
        ("think harbour", "harbour"),
        ("往绿色那边靠一点", "绿色"),
    ],
)
def test_a_complaint_asks_for_less(text, words):
    assert arguments(text, Label.REFINE).words == words


@pytest.mark.parametrize(
    ("text", "count", "each"),
    [
        ("ok pull a board together, 8 or so", 8, False),
        ("put all four flavours on one page", None, False),
        ("a 3x4 grid", 12, False),
        ("two for each room", 2, True),
        ("每段三张，一共九张", 9, False),
        ("三个空间拼一版，十二张", 12, False),
    ],
)
def test_a_board_of_what_is_on_screen_has_a_size_and_no_brief(text, count, each):
    assert arguments(text, Label.BOARD_MAKE, has_topic=False) == Arguments(count=count, each=each)


@pytest.mark.parametrize(
    ("text", "label", "meant"),
    [
        ("a board of 9 for flat 12", Label.BOARD_MAKE, Arguments(count=9, words="flat 12")),
        ("3 is dull, got a boat instead?", Label.REPLACE, Arguments(THIRD, words="boat")),
        ("3 does nothing for me", Label.REPLACE, Arguments(THIRD)),
        ("1 and 3 look alike, swap 3", Label.REPLACE, Arguments(THIRD)),
        ("1 and 3 look alike, swap one of them", Label.REPLACE, Arguments(THIRD)),
        ("1, 4, 6 match, swap two of them", Label.REPLACE, Arguments(Places((4, 6)))),
        ("1和3重复了，其中一张换掉", Label.REPLACE, Arguments(THIRD)),
        ("第三张太晴了，要阴天的", Label.REPLACE, Arguments(THIRD, words="阴天")),
        ("swap 3 for one like 2", Label.REPLACE, Arguments(THIRD, like=Places((2,)))),
        ("3 repeats 1, and the last is better", Label.BOARD_REMOVE, Arguments(THIRD)),
        ("fit in two more with snow", Label.BOARD_ADD, Arguments(count=2, words="snow")),
        ("竹子的再加两张", Label.BOARD_ADD, Arguments(count=2, words="竹子")),
        ("room for a few more", Label.BOARD_ADD, Arguments()),
        ("lead with 3", Label.BOARD_MOVE, Arguments(THIRD, target=1)),
        ("the sea ones are too blue", Label.REFINE, Arguments(words="less blue", part="sea")),
        ("第二幕不够暗", Label.REFINE, Arguments(words="更暗", part="第二幕")),
        ("only the dark ones", Label.REFINE, Arguments(words="only the dark ones")),
        ("I need the pdf by 5", Label.EXPORT, Arguments(file_format="pdf")),
        ("export 3 as a pdf", Label.EXPORT, Arguments(THIRD, file_format="pdf")),
    ],
)
def test_arguments_of_work_on_a_board(text, label, meant):
    assert arguments(text, label) == meant


def test_any_name_or_note_is_kept_as_typed():
    names = ["Salt & Peat", "Wait, Agnes", "the 3 bears", "山中清早", "Bare 素", "舊城 v2"]
    frames = ["let's call it {}", "Title: {}", "use {} as the title", "名字就叫{}吧", "起名“{}”"]
    for name, frame in product(names, frames):
        assert arguments(frame.format(name), Label.BOARD_RENAME).words == name, frame
    notes = ["Warmer, and no people!", "裁成方的，留白", "keep 1 and 2 close"]
    frames = ["note for 3: {}", "under the third write {}", "第三张备注一下{}", "3 加个 note：{}"]
    for note, frame in product(notes, frames):
        found = arguments(frame.format(note), Label.BOARD_NOTE)
        assert found == Arguments(THIRD, words=note), frame


@pytest.mark.parametrize(
    "text", ["rename my board", "change the title", "重命名画板", "改个名字吧"]
)
def test_a_request_to_rename_is_not_itself_the_name(text):
    assert not arguments(text, Label.BOARD_RENAME).words


def test_a_row_is_not_a_place():
    assert not arguments("keep the first row", Label.KEEP).places
    assert not arguments("收藏第一排", Label.KEEP).places
