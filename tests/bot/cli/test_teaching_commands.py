import json
import os
import re
import subprocess
import sys

import pytest

from tests.rated_home import EDITOR, OWNER, RatedHome


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


def run(rated_home, *arguments, status=0):
    settings = {"HOME": rated_home.settings.home, "ENGINE": "colour", "OWNERS": OWNER}
    done = subprocess.run(
        [sys.executable, "-c", "from bot.cli import main; main()", *arguments],
        env=os.environ | {f"MOODLENS_{name}": str(value) for name, value in settings.items()},
        cwd=rated_home.root,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_ratings_go_in_are_shown_and_come_out(rated_home):
    rows = (f"{name},{1 + 6 * value:.2f}" for name, value in rated_home.lightness.items())
    (rated_home.root / "panel.csv").write_text("\n".join(["file,zorbly/murkish", *rows]))
    assert "column zorbly/murkish" in run(rated_home, "ratings", "import", "panel.csv", status=1)
    assert "7 = zorbly, 1 = murkish" in run(
        rated_home, "ratings", "import", "panel.csv", "--scale", "1-7"
    )
    (line,) = json.loads(run(rated_home, "ratings", "show", "--json"))["pairs"]
    assert line["state"] == "used" and line["r"] > 0.85
    assert "nothing yourself" in run(rated_home, "ratings", "show", "--mine")
    assert run(rated_home, "ratings", "export").count("\npanel,") == len(rated_home.lightness)
    assert "--with-ratings" in run(rated_home, "ratings", "pairs", "remove", "zorbly", status=1)
    found = run(rated_home, "search", "zorbly", "-n", "1")
    assert rated_home.lightness[re.search(r"p\d+\.png", found)[0]] > 0.7


def test_a_search_for_another_word_fits_nothing(rated_home):
    rated_home.teach(OWNER, rated_home.pair("zorbly"))
    run(rated_home, "search", "romantic")
    assert not list(rated_home.app.ratings.home.glob("emotion-space*"))


def test_pairs_are_added_and_listed(rated_home):
    run(rated_home, "ratings", "pairs", "add", "airy,", "通透", "/", "leaden")
    assert "airy, 通透 / leaden" in run(rated_home, "ratings", "pairs")


def test_words_are_exported_with_their_agreement(rated_home):
    for person in (OWNER, EDITOR):
        rated_home.say(person, "/annotate zorbly 1 1 1 1 1 1 -1")
    assert "\nzorbly,,1,1,1,1,1,1,-1," in run(rated_home, "words", "export")
    assert "100%" in run(rated_home, "words", "agreement")
