"""Adds the words to a board's pictures, for the chat, the command line and assistants alike."""

from pathlib import Path

from bot.texts import say
from core.boards.board import Board
from core.boards.contents import Contents
from core.boards.documents import Detail, sections
from core.palettes.export import FORMATS, SUFFIXES, export
from core.render.board import BoardDocument
from core.render.board_export import Progress, export_board
from lexicon.query import Language


def title_of(board: Board, language: Language) -> str:
    return board.name or say(language, "board.untitled")


def counted(pictures: int, language: Language) -> str:
    return say(language, "board.one_picture" if pictures == 1 else "board.pictures", count=pictures)


def document(contents: Contents, language: Language, detail: Detail) -> BoardDocument:
    """All that a drawing or an export of the board shows."""
    return BoardDocument(
        title=title_of(contents.board, language),
        sections=sections(contents, detail),
        palette_heading=say(language, "board.palette_heading"),
        credits_heading=say(language, "board.credits_heading"),
        subtitle=say(language, "board.subtitle", pictures=counted(len(contents.hashes), language)),
        note=contents.board.note,
        mood_words=contents.mood_words(language),
        palette=contents.palette,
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
    board = document(contents, language, detail)
    palettes = {f"palette{SUFFIXES[f]}": export([board.palette], f, board.title) for f in FORMATS}
    return export_board(board, path, palette_files=palettes, max_bytes=max_bytes, progress=progress)
