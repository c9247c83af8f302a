"""Adds the words to a board's pictures, for the chat, the command line and assistants alike."""

import re
import textwrap
from pathlib import Path

from bot.texts import LANGUAGES, say, wording
from core.boards.board import Board
from core.boards.contents import Contents
from core.boards.documents import Detail, sections
from core.boards.store import MAX_NAME, Boards
from core.palettes.export import FORMATS, SUFFIXES, export
from core.palettes.names import colour_names
from core.palettes.usage import roles
from core.render.board import BoardDocument
from core.render.board_export import Progress, export_board
from lexicon.errors import Problem
from lexicon.query import Language
from lexicon.script import language_of

_LONGEST_STEM = 60
"""Characters, which at up to four bytes each stay within any file system's limit."""


def title_of(board: Board, language: Language) -> str:
    return board.name or say(language, "board.untitled")


def is_unnamed(board: Board) -> bool:
    """Whether it has no name, or only the one that a new board is given."""
    return board.name.rstrip("0123456789 ") in ("", *(say(each, "board.new") for each in LANGUAGES))


def counted(pictures: int, language: Language) -> str:
    return say(language, "board.one_picture" if pictures == 1 else "board.pictures", count=pictures)


def summary(contents: Contents, language: Language) -> str:
    size = counted(len(contents.hashes), language)
    return wording.SEPARATOR.join([title_of(contents.board, language), size])


def heading(contents: Contents, language: Language) -> str:
    """The summary, and the board's mood words."""
    words = wording.listed(contents.mood_words(language), language)
    return wording.SEPARATOR.join(filter(None, [summary(contents, language), words]))


def board_named(boards: Boards, name: str) -> Board:
    """The board that is shown under this title or, given none, the current one."""
    if not name.strip():
        return boards.get()
    untitled = name.strip().casefold() in {
        say(each, "board.untitled").casefold() for each in LANGUAGES
    }
    found = boards.named(name) or next((b for b in boards.all() if untitled and not b.name), None)
    if found is None:
        raise Problem("no_such_board", name=wording.shortened(name, MAX_NAME))
    return found


def file_stem(title: str) -> str:
    """A title as a file name that any system takes."""
    lines = textwrap.wrap(" ".join(re.findall(r"\w+", title)), _LONGEST_STEM)
    return lines[0].replace(" ", "-") if lines else "board"


def document(contents: Contents, language: Language, detail: Detail) -> BoardDocument:
    """All that a drawing or an export of the board shows."""
    return BoardDocument(
        title=title_of(contents.board, language),
        sections=sections(contents, detail, language),
        palette_heading=say(language, "board.palette_heading"),
        credits_heading=say(language, "board.credits_heading"),
        subtitle=say(language, "board.subtitle", pictures=counted(len(contents.hashes), language)),
        note=contents.board.note,
        mood_words=contents.mood_words(language),
        palette=contents.palette,
        colour_names=colour_names(contents.palette, language),
        colour_roles=[say(language, f"palette.card_{role}") for role in roles(contents.palette)],
        palette_note=say(language, "palette.cmyk_note"),
    )


def write_board(
    contents: Contents,
    language: Language,
    path: Path,
    detail: Detail,
    max_bytes: int | None = None,
    progress: Progress | None = None,
) -> list[Path]:
    """Exports the board in the format that `path` ends in, and returns the files."""
    # It is for a client, whose language the board's name tells better than the last message does.
    language = language_of(contents.board.name) or language
    board = document(contents, language, detail)
    palettes = {
        f"palette{SUFFIXES[f]}": export([board.palette], f, board.title, language) for f in FORMATS
    }
    return export_board(board, path, palette_files=palettes, max_bytes=max_bytes, progress=progress)
