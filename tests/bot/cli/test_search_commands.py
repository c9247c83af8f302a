import json
import os
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from lexicon.mood import DIMENSIONS
from tests.core.store.small_home import NOT_UTF8, put, snapshot
from tests.family import photo


def check_mood(mood):
    assert list(mood) == list(DIMENSIONS) and all(-2 <= value <= 2 for value in mood.values())


def check_picture(record):
    check_mood(record["mood"])
    assert Path(record["path"]).is_file()
    shares = [swatch["share"] for swatch in record["palette"]]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=0.01)
    assert all(re.fullmatch("#[0-9a-f]{6}", swatch["hex"]) for swatch in record["palette"])


def paths(run):
    return [[result["path"] for result in record["results"]] for record in run.records]


def test_json_shapes(moodlens, services, gallery):
    (reading,) = moodlens("explain", "lonley", "blue", "浪漫", "--json").records
    check_mood(reading["mood"])
    assert {term["via"] for term in reading["terms"]} >= {"spelling", "lexicon"}
    assert all(term.keys() >= {"text", "match", "via", "weight"} for term in reading["terms"])
    (found,) = moodlens("search", "lonley blue 浪漫", "-n", 5, "--json").records
    assert found.items() >= reading.items() and len(found["results"]) == 5
    assert found["results"][0]["score"] == max(result["score"] for result in found["results"])
    profiles = moodlens("analyse", *sorted(gallery.iterdir())[:2], "--json").records
    assert [len(profile["words"]) for profile in profiles] == [3, 3]
    for record in (*found["results"], *profiles):
        check_picture(record)


def test_standard_input_gets_one_answer_a_line(moodlens, services):
    lines = ["温暖怀旧", "", "xqzzv", "a" * 5000, "溫暖懷舊", "lonely rainy night " * 110]
    typed = "\r\n".join(lines).encode("utf-8-sig") + b"\n\xb9\xc2\xb6\xc0\n"
    run = moodlens("search", "-", "--json", "--sheet", "out.png", stdin=typed)
    found = paths(run)
    assert [len(each) for each in found][:6] == [9, 0, 0, 0, 9, 9] and len(found) == 7
    assert found[0] == found[4] and run.records[2]["mood"] is None
    assert {path.name for path in Path().glob("out*")} >= {"out.png", "out-5.png", "out-6.png"}
    assert len(moodlens("explain", "-", "--json", stdin=typed).records) == 7


def test_queries_under_the_full_engine(moodlens, full_services, monkeypatch):
    monkeypatch.setenv("MOODLENS_ENGINE", "full")
    typed = "孤独的雨夜\nlonely rainy night\n雨\na giraffe".encode()
    run = moodlens("search", "-", "-n", 10, "--json", stdin=typed)
    chinese, english, rain, _ = paths(run)
    assert len(set(chinese) & set(english)) >= 7 and "rain" in " ".join(rain[:3])
    assert run.records[3]["weak"]


def test_a_switch_to_the_full_engine_embeds_before_it_searches(moodlens, photos, monkeypatch):
    monkeypatch.setenv("MOODLENS_ENGINE", "full")
    assert "3 analysed" in moodlens("search", "calm").err
    assert "3 unchanged" in moodlens("index").err


def test_samples_come_once_and_leave(moodlens, gallery, tmp_path):
    shutil.copytree(gallery, tmp_path / "home/samples")
    (tmp_path / "mine").mkdir()
    assert "no pictures" in moodlens("index", "mine").err
    first, second = moodlens("search", "浪漫", "--json"), moodlens("search", "浪漫", "--json")
    assert "80 analysed" in first.err and paths(first) == paths(second)
    assert second.err.count("\n") == 1 and "sample pictures" in second.err
    moodlens("index", put(tmp_path / "mine", "a.jpg"))
    own = moodlens("search", "浪漫", "--json")
    assert (paths(own), own.err) == ([[str(tmp_path / "mine/a.jpg")]], "")
    assert "samples" not in moodlens("folders").out.replace(str(tmp_path), "")
    assert moodlens("stats", "--json").records[0]["pictures"] == 1
    moodlens("folders", "remove", "mine")
    assert paths(moodlens("search", "浪漫", "--json")) == paths(first)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search"], "Give a mood"),
        (["search", " "], "Give a mood"),
        (["explain", ""], "Tell me a mood"),
        (["search", "xqzzv"], "no mood"),
        (["search", "\udcff\udcfe"], "no mood"),
        (["search", "calm " * 1000], "4,096"),
        (["palette", "calm " * 1000], "4,096"),
        (["palette", "?!"], "no word"),
        (["analyse", "notes.jpg"], "not a JPEG"),
        (["analyse", "missing.jpg"], "cannot be opened"),
        (["search", "--like", "notes.jpg"], "not a JPEG"),
        (["search", "calm", "--by", "colour"], "--like"),
        (["search", "calm", "--in", "missing"], "not one of the library's folders"),
        (["search", "calm", "--sheet", "out.pdf"], ".png or .jpg"),
        (["search", "calm", "--sheet", "missing/out.png"], "does not exist"),
        (["index", "missing"], "does not exist"),
        (["index"], "no folders yet"),
        (["gather", "sea", "--undo"], "Nothing was gathered"),
    ],
)
def test_a_mistake_gets_one_line(moodlens, arguments, cause):
    Path("notes.jpg").write_text("Not a picture")
    assert cause in moodlens(*arguments).error.replace("4096", "4,096")


def test_one_bad_picture_does_not_stop_the_others(moodlens, photos):
    run = moodlens("analyse", "missing.jpg", photos / "a.jpg", "--json")
    assert run.status == 1 and "missing.jpg" in run.err and json.loads(run.out)["words"]


def test_names_that_are_not_utf8_come_out_usable(moodlens, tmp_path):
    path = put(tmp_path / "old", f"{NOT_UTF8}.jpg") / f"{NOT_UTF8}.jpg"
    moodlens("index", "old")
    assert paths(moodlens("search", "calm", "--json")) == [[str(path)]]
    assert "caf\ufffd.jpg" in moodlens("search", "calm").out
    assert moodlens("palette", "--of", path, "--format", "css", "--sheet", "x.png").status == 0


def test_a_search_notices_a_drive_going_and_returning(moodlens, photos, tmp_path):
    moodlens("index", put(tmp_path / "more", "d.jpg", seed=3))
    photos.rename("away")
    gone = moodlens("search", "calm", "--json")
    assert paths(gone) == [[str(tmp_path / "more/d.jpg")]] and "Nothing was deleted" in gone.err
    assert moodlens("search", "calm").err == ""
    assert "offline" in moodlens("search", "calm", "--in", photos).error
    Path("away").rename(photos)
    assert paths(moodlens("search", "calm", "--json", "--in", photos))[0]


def test_sheets_and_cards_are_drawn_and_redrawn(moodlens, photos):
    for command in (
        ["search", "--like", photos / "a.jpg", "--by", "colour", "--sheet", "out.png"],
        ["palette", "calm", "--sheet", "out.png"],
        ["analyse", photos / "a.jpg", photos / "b.jpg", "--lang", "zh", "--card", "out.JPG"],
    ):
        assert moodlens(*command).status == 0
    for name, format in {"out.png": "PNG", "out.JPG": "JPEG", "out-2.JPG": "JPEG"}.items():
        with Image.open(name) as image:
            assert image.format == format and image.width > 500


def test_no_drawing_overwrites_a_picture(moodlens, photos, tmp_path):
    loose = put(tmp_path / "loose", "in.jpg", "card-2.jpg", "linked.jpg", seed=3)
    (photos / "link.jpg").symlink_to(loose / "linked.jpg")
    moodlens("index")
    put(photos, "unscanned.jpg", seed=6)
    Path("soft.jpg").symlink_to(photos / "a.jpg")
    os.link(photos / "b.jpg", "hard.jpg")
    before = snapshot(photos), snapshot(loose)
    for name in (
        "photos/a.jpg",
        "photos/unscanned.jpg",
        "soft.jpg",
        "hard.jpg",
        "loose/linked.jpg",
    ):
        assert "in the library" in moodlens("search", "calm", "--sheet", name).error
    for command in (["analyse"], ["search", "--like"], ["palette", "--of"]):
        option = "--card" if command == ["analyse"] else "--sheet"
        assert "given" in moodlens(*command, "loose/in.jpg", option, loose / "in.jpg").error
    run = moodlens("analyse", "loose/in.jpg", "loose/card-2.jpg", "--card", "loose/card.jpg")
    assert run.status == 1 and "card-2.jpg is one of the pictures given" in run.err
    assert snapshot(photos) == before[0]
    assert all(snapshot(loose)[path] == before[1][path] for path in before[1] if path != loose)


def test_credits_beside_the_pictures_are_shown(moodlens, photos):
    (photos / "trip/credits.csv").write_text("file,author,licence\nc.jpg,\x1b]0;Ada,CC0\n")
    moodlens("folders", "exclude", photos / "a.jpg")
    moodlens("folders", "exclude", photos / "b.jpg")
    shown = moodlens("search", "calm").out
    assert "Ada" in shown and "\x1b" not in shown


def test_analyse_keeps_a_file_names_control_codes_off_the_terminal(moodlens, tmp_path):
    Image.new("RGB", (8, 8), "red").save(path := tmp_path / "a\x1b[2Jb.png")
    run = moodlens("analyse", path)
    assert r"a\x1b[2Jb.png" in run.out and "\x1b" not in run.out


def test_ase_is_not_written_to_a_terminal(moodlens, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "> palette.ase" in moodlens("palette", "calm", "--format", "ase").error


def test_filters_and_subfolders(moodlens, tmp_path):
    dated = photo(tmp_path / "album/2019/a.jpg", 11, "2019-07-12 09:00")
    other = photo(tmp_path / "album/b.jpg", 12)
    moodlens("index", other.parent)
    found = moodlens("search", "calm, July 2019", "--json")
    assert paths(found) == [[str(dated)]] and found.records[0]["query"] == "calm, July 2019"
    (period,) = moodlens("explain", "July 2019", "--json").records[0]["filters"]
    assert (period["label"], period["last"]) == ("July 2019", "2019-07-31")
    assert paths(moodlens("search", "calm", "--in", dated.parent, "--json")) == [[str(dated)]]
    assert "no date taken" in moodlens("search", "1999").out
