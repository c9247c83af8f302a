import os
import signal
from pathlib import Path

import pytest

from tests.bot.processes import INTERRUPTIBLY, Process
from tests.bot.telegram.hosting import until
from tests.core.gather.runs import harbours
from tests.core.gather.web import Answer, Commons, Site, photo, picture


@pytest.fixture(autouse=True)
def commons(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Commons() as server:
        for title, data in harbours(3, start=10, make=photo):
            server.add_work(title, data, tags="rain")
        monkeypatch.setenv("MOODLENS_COMMONS_URL", server.api_url)
        monkeypatch.setenv("MOODLENS_OPENVERSE_URL", server.api_url)
        monkeypatch.setenv("MOODLENS_CONTACT", "ada@example.org")
        yield server


def pictures(moodlens):
    return moodlens("stats", "--json").records[0]["pictures"]


def test_a_gathering_is_searchable_with_credits_until_it_is_undone(moodlens, photos, commons):
    for _ in range(2):
        run = moodlens("gather", "harbour", "--filter", "none")
        assert (run.status, pictures(moodlens), commons.refusals) == (0, 6, [])
    named = dict(line.split(": ") for line in run.out.splitlines()[1:3])
    assert Path(named["Sheet"]).is_file()
    (found,) = moodlens("search", "calm", "--in", named["Folder"], "--json").records
    assert {result["credit"]["author"] for result in found["results"]} == {"Ada"}
    assert moodlens("gather", "Harbour!", "--undo").status == 0
    assert pictures(moodlens) == 3 and not Path(named["Folder"]).exists()
    assert "gathered" not in moodlens("folders").out


def test_chinese_is_asked_for_in_english(moodlens, commons):
    assert moodlens("gather", "雨", "--filter", "none").status == 0
    assert "rain" in commons.searches()[0].query["gsrsearch"]


def test_a_chinese_colour_is_asked_for_too(moodlens, commons):
    moodlens("gather", "白色的猫", "--filter", "none")
    assert "white cat" in commons.searches()[0].query["gsrsearch"]


def test_a_list_of_pages_saved_on_windows(moodlens, commons):
    with Site() as site:
        page = site.add_gallery("/harbours", harbours(2))
        Path("pages.txt").write_text(f"# Mine\r\n{page} \r\n\r\n", encoding="utf-8-sig")
        run = moodlens("gather", "harbour", "--pages", "pages.txt", "--filter", "none")
    assert (run.status, pictures(moodlens), commons.visits) == (0, 2, [])


def test_a_gathering_that_keeps_nothing_fails_and_adds_no_folder(moodlens):
    assert moodlens("gather", "volcano").status == 1
    assert moodlens("folders").out == ""


def test_its_sheet_spares_originals(moodlens, photos, commons):
    assert "in the library" in moodlens("gather", "harbour", "--sheet", photos / "a.jpg").error
    assert commons.visits == []


def test_ctrl_c_says_how_to_go_on_and_loses_no_download(moodlens, tmp_path):
    with Site() as site:
        arguments = "gather", "harbour", "--page", site.add_gallery("/a", harbours(4))
        site.add("/a/3.jpg", Answer(picture(3), drip_seconds=0.05))
        with Process(*arguments, first=INTERRUPTIBLY) as process:
            until(lambda: len(list(tmp_path.rglob("*.draft"))) == 3, 60)
            assert process.end(signal.SIGINT) == 130 and "again to go on" in process.output
        site.add("/a/3.jpg", picture(3))
        site.visits.clear()
        assert moodlens(*arguments, "--filter", "none").status == 0
    assert pictures(moodlens) == 4
    assert [path for path in site.paths() if path.endswith(".jpg")] == ["/a/3.jpg"]


def test_one_run_or_all_are_undone_later_and_own_files_stay(moodlens, commons):
    runs = [moodlens("gather", "harbour", "-n", count, "--filter", "none") for count in (1, 2, 3)]
    ids = [run.out.split()[-1] for run in runs]
    folder = Path(runs[0].out.splitlines()[1].removeprefix("Folder: "))
    (folder / "notes.txt").write_text("mine")
    assert [line.split()[0] for line in moodlens("gather", "--runs").out.splitlines()] == ids[::-1]
    assert "deleted: 1" in moodlens("gather", "--undo-run", ids[1]).err and pictures(moodlens) == 2
    assert "no such run" in moodlens("gather", "--undo-run", ids[1]).error
    assert moodlens("gather", "--undo").status == moodlens("gather", "--runs", "--undo").status == 2
    assert "deleted: 2" in moodlens("gather", "harbour", "--undo").err and pictures(moodlens) == 0
    assert (folder / "notes.txt").exists() and not moodlens("gather", "--runs").out


def test_a_terminal_is_asked_for_the_contact(moodlens, commons, monkeypatch):
    monkeypatch.delenv("MOODLENS_CONTACT")
    assert "MOODLENS_CONTACT" in moodlens("gather", "harbour", "-n", "1", "--filter", "none").err
    monkeypatch.setattr("bot.cli.gather._has_terminal", lambda: True)
    moodlens("gather", "harbour", "--filter", "none", stdin=b"lin@example.org\n")
    assert "(lin@example.org)" in commons.searches()[-1].headers["User-Agent"]
