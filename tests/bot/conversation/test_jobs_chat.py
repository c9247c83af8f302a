"""A job from brief to PDF, in people's own words, with reasons and asides attached."""

import pytest

from tests.bot.conversation.chatting import shown
from tests.conftest import OWNER


def board(bot):
    return bot.app.boards(OWNER).get()


@pytest.mark.parametrize(
    "texts",
    [
        (
            "right, knock a board together, 7 or so",
            "lose 2 and 6, she'll never go for them",
            "could you squeeze in another three",
            "what are the four main colours, it's for the printer",
            "let's call it Less Dark, More Blue",
            "note for the client: warmer, and no people",
            "that'll do, pdf please",
        ),
        (
            "先拼一版七张的，我看看",
            "2和6删掉吧，客户不会喜欢",
            "再补三张",
            "帮我提四个颜色",
            "名字就叫 Less Dark, More Blue 吧",
            "备注写一下：warmer, and no people",
            "可以了，导出PDF",
        ),
    ],
)
def test_a_job_ends_in_a_pdf(bot, owner, texts):
    make, remove, add, palette, rename, note, export = texts
    owner.say("calm")
    made = shown(owner.say(make))
    assert len(made) == 7 and board(bot).brief == "calm"
    assert shown(owner.say(remove)) == [made[place] for place in (0, 2, 3, 4, 6)]
    assert len(shown(owner.say(add))) == 8
    assert [len(each) for each in owner.say(palette).palettes] == [4]
    owner.say(rename)
    owner.say(note)
    assert (board(bot).name, board(bot).note) == ("Less Dark, More Blue", "warmer, and no people")
    assert owner.say(export).posts[0].attachment.name.endswith(".pdf")


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("these are way too dark, my boss will hate that", "less dark"),
        ("整体不够温暖，明天就要提案了", "更温暖"),
    ],
)
def test_only_the_wish_joins_a_boards_brief(bot, owner, text, wish):
    owner.say("/board calm")
    assert owner.say(text).intent == "refine"
    assert board(bot).brief.splitlines() == ["calm", wish]


@pytest.mark.parametrize(
    "text",
    ["a lonely lighthouse", "雨夜的小巷", "a cafe called Tide, breezy", "header image, snowy"],
)
def test_a_new_search_under_a_board_leaves_it_alone(bot, owner, text):
    owner.say("/board calm")
    before = board(bot)
    assert owner.say(text).intent == "search" and board(bot) == before


@pytest.mark.parametrize("text", ["swap 3 for something red", "replace 3 with one like 5"])
def test_what_replaces_a_result_leaves_the_search_alone(owner, text):
    page = owner.say("calm")
    plain = shown(owner.say("replace 3"))
    owner.say("undo")
    reply = owner.say(text)
    assert [n for n, each in enumerate(shown(reply), 1) if each not in shown(page)] == [3]
    assert shown(reply) != plain and reply.query.text == page.query.text


def test_a_boards_pictures_can_be_edited_from_its_palette(bot, owner):
    before = shown(owner.say("/board calm"))
    owner.say("palette")
    owner.say("replace picture 3")
    assert [n for n, each in enumerate(board(bot).hashes, 1) if each not in before] == [3]


@pytest.mark.parametrize("text", ["could they look more like one set?", "色调再统一一点"])
def test_asking_for_one_look_adds_no_words(bot, owner, text):
    owner.say("/board calm")
    assert owner.say(text).intent == "refine" and board(bot).brief == "calm"


@pytest.mark.parametrize("text", ["remove 2", "lose 2"])
def test_with_nothing_kept_a_result_goes_from_the_page(owner, text):
    page = shown(owner.say("calm"))
    assert set(page) - set(shown(owner.say(text))) == {page[1]}
