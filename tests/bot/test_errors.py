import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from bot.texts import LANGUAGES, catalogue
from bot.texts.errors import explain, suits_chat
from core.imaging.decoding import PictureError, Unreadable
from lexicon.errors import Notice, Problem
from lexicon.vocabulary.entries import read_entries

ROOT = Path(__file__).parents[2]
NOTICES = {"Notice", "Problem", "GatherError", "FetchError", "AmbiguousPair", "TooManyPairs"}


def calls(*packages):
    for path in (path for package in packages for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def test_every_notice_has_a_text_and_gives_the_values_that_it_needs():
    checked = 0
    for place, call in calls("bot", "core", "lexicon"):
        if call.func.id not in NOTICES:
            continue
        given = {keyword.arg for keyword in call.keywords} | {"to_recover", "to_get_models"}
        first = call.args[0]
        for code in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
            if isinstance(code, ast.Constant):
                text = catalogue()[f"errors.{code.value}"]["en"]
                assert {name for _, name, _, _ in Formatter().parse(text) if name} <= given, place
                checked += 1
    assert checked > 80


def test_the_lower_layers_word_no_error_and_name_no_flag_or_setting():
    lower = "core", "lexicon"
    assert [place for place, call in calls(*lower) if call.func.id == "MoodlensError"] == []
    interface = re.compile(r"MOODLENS_|HF_HUB_CACHE to|`moodlens |[\"' ]--[a-z]")
    paths = [path for package in lower for path in (ROOT / package).rglob("*.py")]
    assert [path for path in paths if interface.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_unreadable_picture_has_its_own_line(language):
    lines = {explain(PictureError(reason), language) for reason in Unreadable}
    assert len(lines) == len(Unreadable)


def test_a_problem_within_a_problem_is_in_the_same_language(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word,word\n")
    with pytest.raises(Problem) as caught:
        read_entries(path)
    assert explain(caught.value, "en").startswith(f"{path}, line 1")
    assert explain(caught.value, "zh").startswith(f"{path} 第 1 行")
    counts = [Notice("count_analysed", count=1200), Notice("count_skipped", count=1)]
    summary = Notice("indexed", path=Path("caf\udce9{x}"), counts=counts)
    assert explain(summary, "en") == "caf\ufffd{x}: 1,200 analysed, 1 skipped."
    assert explain(summary, "zh") == "文件夹 caf\ufffd{x}：1,200 张已分析、1 张已跳过。"


def test_only_errors_that_name_nothing_of_the_host_suit_a_chat():
    assert suits_chat(PictureError(Unreadable.EMPTY))
    assert not suits_chat(Problem("no_such_path", path=Path("/home/me")))
    assert not suits_chat(Problem("model_not_downloaded", model="m", cause="https://me:pw@hub"))
    assert not suits_chat(FileNotFoundError("/home/me"))
