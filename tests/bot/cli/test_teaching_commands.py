import json
import os
import re
import subprocess
import sys

import pytest

from tests.studio import EDITOR, OWNER, Studio


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def run(studio, *arguments, status=0, flags=()):
    settings = {"HOME": studio.settings.home, "ENGINE": "colour", "OWNERS": OWNER}
    done = subprocess.run(
        [sys.executable, *flags, "-c", "from bot.cli import main; main()", *arguments],
        env=os.environ | {f"MOODLENS_{name}": str(value) for name, value in settings.items()},
        cwd=studio.root,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_ratings_go_in_are_shown_and_come_out(studio):
    rows = (f"{name},{1 + 6 * value:.2f}" for name, value in studio.lightness.items())
    (studio.root / "panel.csv").write_text("\n".join(["file,zorbly/murkish", *rows]))
    assert "column zorbly/murkish" in run(studio, "ratings", "import", "panel.csv", status=1)
    assert "7 = zorbly, 1 = murkish" in run(
        studio, "ratings", "import", "panel.csv", "--scale", "1-7"
    )
    (line,) = json.loads(run(studio, "ratings", "show", "--json"))["pairs"]
    assert line["state"] == "used" and line["r"] > 0.85
    assert "nothing yourself" in run(studio, "ratings", "show", "--mine")
    assert run(studio, "ratings", "export").count("\npanel,") == len(studio.lightness)
    assert "--with-ratings" in run(studio, "ratings", "pairs", "remove", "zorbly", status=1)
    found = run(studio, "search", "zorbly", "-n", "1", flags=("-X", "importtime"))
    assert studio.lightness[re.search(r"p\d+\.png", found)[0]] > 0.7
    assert "sklearn" not in found


def test_a_search_for_another_word_fits_nothing(studio):
    studio.teach(OWNER, studio.pair("zorbly"))
    assert "sklearn" not in run(studio, "search", "romantic", flags=("-X", "importtime"))


def test_pairs_are_added_and_listed(studio):
    run(studio, "ratings", "pairs", "add", "airy,", "通透", "/", "leaden")
    assert "airy, 通透 / leaden" in run(studio, "ratings", "pairs")


def test_words_are_exported_with_their_agreement(studio):
    for person in (OWNER, EDITOR):
        studio.say(person, "/annotate zorbly 1 1 1 1 1 1 -1")
    assert "\nzorbly,,1,1,1,1,1,1,-1," in run(studio, "words", "export")
    assert "100%" in run(studio, "words", "agreement")
