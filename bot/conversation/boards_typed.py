"""Typed requests about boards: `/board TEXT`, `/export`, and labelled messages."""

import re

from bot.conversation import boards, boards_export, boards_finding
from bot.conversation.intents.arguments import Arguments, arguments
from bot.conversation.intents.labels import Label
from bot.conversation.messages import Reply
from bot.conversation.turn import Turn

LABELS = frozenset(label for label in Label if label.intent in ("board", "keep", "export")) - {
    Label.KEEP_REPLACE
}
"""Those that `answer` takes."""


def answer(turn: Turn, text: str, label: Label) -> Reply:
    """Does what a message asks of a board."""
    asked, board = arguments(text, label), boards.on_screen(turn)
    match label:
        case Label.KEEP:
            return boards.keep(turn, _pointed_at(turn, asked, _page(turn)), name=asked.words)
        case Label.EXPORT:
            return boards_export.export(turn, asked.file_format, board)
        case Label.BOARD_LIST:
            return boards.list_all(turn)
        case Label.BOARD_MAKE:
            return boards_finding.make(turn, asked.words, asked.count)
        case Label.BOARD_MORE:
            return boards_finding.more(turn, board)
        case Label.LIKED:
            return boards_finding.liked(turn)
        case Label.BOARD_SWITCH:
            return boards.switch(turn, asked.words)
        case Label.BOARD_RENAME:
            return boards.rename(turn, asked.words, board)
        case Label.BOARD_CLEAR:
            return boards.offer_to_clear(turn, asked.words)
        case Label.BOARD_SHOW:
            return boards.show(turn)
    chosen = _pointed_at(turn, asked, _page(turn))
    match label:
        case Label.BOARD_REMOVE:
            return boards.remove(turn, chosen, board)
        case Label.BOARD_MOVE:
            if not chosen or asked.target is None:
                raise turn.refusal("board.which")
            return boards.move(turn, chosen[0], asked.target, board)
        case Label.BOARD_NOTE:
            return boards.note(turn, chosen, asked.words, board)
    return boards.section(turn, chosen, asked.words, board)


def board_command(turn: Turn, text: str) -> Reply:
    """Shows the board, or makes one."""
    return boards_finding.make(turn, text) if re.search(r"\w", text) else boards.show(turn)


def export_command(turn: Turn, text: str) -> Reply:
    """Exports the current board."""
    return boards_export.export(turn, arguments(text, Label.EXPORT).file_format or text.lower())


def _page(turn: Turn) -> tuple[str, ...]:
    search = turn.current_search()
    return search.page if search else ()


def _pointed_at(turn: Turn, asked: Arguments, page: tuple[str, ...]) -> list[str]:
    places = asked.places.among(len(page))
    if places is None:
        raise turn.refusal("board.no_such_number")
    return [page[place - 1] for place in places]
