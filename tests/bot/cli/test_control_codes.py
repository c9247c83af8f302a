import json
import sys

from bot.cli import terminal
from tests.core.store.small_home import put

NAME = "trip\x1b]0;title\x07\x9b2J\u202e"
SHOWN = r"trip\x1b]0;title\x07\x9b2J\u202e"


def test_no_command_passes_on_the_control_codes_in_a_name(moodlens, tmp_path):
    folder = put(tmp_path / NAME, f"{NAME}.jpg")
    (folder / f"broken {NAME}.jpg").write_text("not a picture")
    for command in (
        ["index", folder],
        ["search", "calm"],
        ["folders"],
        ["doctor"],
        ["index", folder / "missing"],
        ["analyse", folder / "missing.jpg"],
        ["backup", folder / "backup.db"],
    ):
        run = moodlens(*command)
        shown = (run.out + run.err).replace("\n", "")
        assert SHOWN in shown and shown.isprintable(), command


def test_json_escapes_them_and_still_gives_the_name(moodlens, tmp_path):
    moodlens("index", put(tmp_path / "photos", f"{NAME}.jpg"))
    line = moodlens("search", "calm", "--json").out.strip()
    assert line.isprintable() and json.loads(line)["results"][0]["path"].endswith(f"{NAME}.jpg")


def test_an_export_is_exact_except_on_a_terminal(capsys, monkeypatch):
    text = f"{NAME}\x1b[1m,5\r\n"
    terminal.print_document(text)
    assert capsys.readouterr().out == text
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    terminal.print_document(text)
    assert capsys.readouterr().out == SHOWN + r"\x1b[1m,5" + "\n"
