import json
import os
import pty
import subprocess
import sys

import pytest

from tests.core.store.small_home import put


@pytest.fixture
def chat(moodlens, tmp_path):
    moodlens("index", put(tmp_path / "my photos", *(f"{n}.jpg" for n in range(24))))
    return lambda *lines: moodlens("chat", "--json", stdin="\n".join(lines).encode()).records


def paths(record):
    return [result["path"] for result in record["results"]]


def test_a_conversation_goes_on_across_lines_and_runs(chat, moodlens):
    first, more, warmer = chat("calm", "more", "warmer")
    undone, opened, blank, unknown = chat("undo", "3", "", "/nonesuch")
    intents = [each["intent"] for each in (first, more, warmer, undone, opened, unknown)]
    assert intents == ["search", "more", "refine", "undo", "open", "command"]
    (searched,) = moodlens("search", "calm", "--json").records
    assert (first["results"], first["terms"]) == (searched["results"], searched["terms"])
    assert first["palettes"] and paths(more) and not set(paths(first)) & set(paths(more))
    assert paths(opened) == paths(more)[2:3] and blank["text"] and not blank["results"]


def test_buttons_are_pressed_by_key_or_label(chat, tmp_path):
    *_, css, _, again = chat("/palette calm", "css", "/palette calm", ":g")
    (first,), (second,) = css["files"], again["files"]
    assert first.startswith(str(tmp_path / "calm-")) and second == first.replace(".css", "-2.css")
    asked, rated = chat("/rate romantic", "4")
    assert len(paths(asked)) == 1 and paths(rated) != paths(asked) and "2" in rated["text"]


@pytest.mark.parametrize("typed", ["'my photos/3.jpg'", "/analyse my\\ photos/3.jpg"])
def test_a_photo_has_one_profile_everywhere(chat, moodlens, typed):
    (card,) = chat(typed)
    (analysed,) = moodlens("analyse", "my photos/3.jpg", "--json").records
    found = moodlens("search", "calm", "-n", 99, "--json").records[0]["results"]
    (stored,) = (result for result in found if result["path"].endswith("/3.jpg"))
    assert card["palettes"] == [analysed["design_palette"]]
    assert ", ".join(analysed["words"]) in card["text"]
    assert (stored["mood"], stored["palette"]) == (analysed["mood"], analysed["palette"])


def started(*options, **streams):
    command = [sys.executable, "-c", "from bot.cli import main; main()", "chat", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams)


def test_each_answer_is_flushed_before_the_next_line_is_read(chat):
    with started("--json", stdin=subprocess.PIPE) as process:
        for line, intent in (("宁静", "search"), ("再来一些", "more")):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["intent"] == intent


def test_by_hand_it_prompts_and_lists_pictures_and_buttons(chat):
    keyboard, terminal = pty.openpty()
    with started(stdin=terminal) as process:
        os.write(keyboard, b"calm\n/quit\n")
        shown = process.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0 and shown.count("my photos/") == 9
    assert "› " in shown and ":a Warmer" in shown
