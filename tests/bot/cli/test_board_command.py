import zipfile
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture
def board(moodlens, make_settings):
    make_settings()
    return lambda *arguments: moodlens("board", *arguments)


def paths(board):
    return [picture["path"] for picture in board("show", "--json").records[0]["pictures"]]


def test_boards_are_made_edited_and_listed(board, moodlens, gallery):
    assert "no boards" in board().err
    board("make", "calm, blue", "-n", 4)
    first, second, third, fourth = paths(board)
    board("move", 4, 1)
    board("remove", 3)
    board("note", "for the cover", 1)
    shown = board("section", "Details", 2).out
    assert paths(board) == [fourth, third, first] and second not in shown
    assert shown.index("for the cover") < shown.index("Details") < shown.index(first)
    assert moodlens("chat", "--json", stdin=b"/help\n").records[0]["board"] == paths(board)

    board("open", "婚礼")
    board("add", second)
    assert board().out == "* 婚礼 · 1 picture\n  Calm, blue · 3 pictures\n"
    board("delete", "calm, blue")
    assert [each["name"] for each in board("--json").records] == ["婚礼"]
    board("undo")
    assert paths(board) == [fourth, third, first]


def test_the_board_is_exported_by_the_ending_of_the_name(board, tmp_path):
    board("make", "calm", "-n", 2)
    for name in ("b.pdf", "b.PNG", "b.zip"):
        assert board("export", name).status == 0
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")
    assert Image.open(tmp_path / "b.PNG").width > 2000
    names = zipfile.ZipFile(tmp_path / "b.zip").namelist()
    assert Path(names[0]).stem == f"01-{Path(paths(board)[0]).stem}"
    assert {"credits.csv", "palette.ase", "palette.css"} <= set(names)


def test_mistakes_get_one_line_and_lose_nothing(board, gallery, tmp_path):
    assert "no pictures" in board("export", "b.pdf").error
    board("make", "calm", "-n", 2)
    Image.new("RGB", (64, 64)).save(stranger := tmp_path / "stranger.png")
    assert "not in the library" in board("add", stranger).error
    assert "missing.png" in board("add", "missing.png").error
    assert "no picture 3" in board("remove", 1, 3).error
    assert "no board called" in board("delete", "other").error
    assert ".pdf, .png or .zip" in board("export", "b.docx").error
    assert "not a folder" in board("export", "nowhere/b.pdf").error
    assert "1 to 60" in board("make", "calm", "-n", 61).error
    (original := tmp_path / "copy.png").write_bytes(Path(paths(board)[0]).read_bytes())
    assert "picture in the library" in board("export", original).error
    assert len(paths(board)) == 2
