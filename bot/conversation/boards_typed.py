"""Typed requests about boards: labelled messages, `/board TEXT` and `/export`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.conversation import actions, boards, boards_export, boards_finding, screens
from bot.conversation.intents.arguments import Arguments, arguments
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.messages import Reply
from bot.conversation.turn import Refusal, Turn
from lexicon.script import normalise
from lexicon.vocabulary.allusions import find_allusions

_ALONE: dict[str, Label] = {
    **dict.fromkeys(("", "show", "查看"), Label.BOARD_SHOW),
    **dict.fromkeys(("list", "all", "列表"), Label.BOARD_LIST),
    **dict.fromkeys(("more", "更多"), Label.BOARD_MORE),
    **dict.fromkeys(("clear", "清空"), Label.BOARD_CLEAR),
    **dict.fromkeys(("undo", "撤销"), Label.UNDO),
    "liked": Label.LIKED,
}
"""What `/board` takes as its only word. "/board clear water" is a brief."""
_LEADING: dict[str, Label] = {
    **dict.fromkeys(("new", "switch", "新建", "切换"), Label.BOARD_SWITCH),
    **dict.fromkeys(("rename", "改名"), Label.BOARD_RENAME),
    **dict.fromkeys(("remove", "移除"), Label.BOARD_REMOVE),
    **dict.fromkeys(("move", "swap", "移动"), Label.BOARD_MOVE),
    **dict.fromkeys(("note", "备注"), Label.BOARD_NOTE),
    **dict.fromkeys(("section", "分区"), Label.BOARD_SECTION),
    **dict.fromkeys(("delete", "删除"), Label.BOARD_CLEAR),
    **dict.fromkeys(("keep", "add", "收藏"), Label.KEEP),
    **dict.fromkeys(("export", "导出"), Label.EXPORT),
}
"""What it takes as its first word."""
_NAMING = (Label.BOARD_SWITCH, Label.BOARD_RENAME, Label.BOARD_CLEAR)
_WORDED = re.compile(r"^(?:it|this|to|called|the (?:note|\w+ section))\b|^[为\"“]|\bboard\b|画板")
"""After a keyword, what shows that the rest is a sentence and not just a name."""


def keep(turn: Turn, asked: Arguments) -> Reply:
    return boards.keep(turn, _on_screen(turn, asked), name=_capitalised(asked.words))


def make(turn: Turn, asked: Arguments) -> Reply:
    return boards_finding.make(turn, asked.words, asked.count, each=asked.each, anew=asked.anew)


def add(turn: Turn, asked: Arguments) -> Reply:
    """Adds to the board on screen. "To act 2" names a section, and describes no picture."""
    on_screen = boards.in_progress(turn, turn.current_search())
    contents = on_screen or turn.contents(turn.boards.get(_board(turn)))
    heading = contents.heading_in(turn.message.text)
    is_heading = normalise(asked.words).removesuffix(" section") == normalise(heading)
    words = "" if is_heading else asked.words
    return boards_finding.add(turn, contents.board.id, asked.count, words, heading)


def show(turn: Turn, asked: Arguments) -> Reply:
    return boards.show(turn, boards.id_of(turn, asked.words))


def switch(turn: Turn, asked: Arguments) -> Reply:
    """Opens the board that is named, or starts it. With no name to go by, lists them."""
    if asked.anew and not turn.boards.named(asked.words):
        return boards.start(turn, asked.words)
    return boards.switch(turn, _capitalised(asked.words)) if asked.words else boards.list_all(turn)


def remove(turn: Turn, asked: Arguments) -> Reply:
    """Takes pictures off the board, or only their notes or their section."""
    chosen, board = _on_board(turn, asked), _board(turn)
    if asked.takes_away == "note":
        return boards.note(turn, chosen, "", board)
    if asked.takes_away == "section":
        entries = turn.contents(turn.boards.get(board)).entries
        named = [e.hash for e in entries if e.section.casefold() == asked.words.casefold() != ""]
        return boards.section(turn, chosen or named, "", board)
    return boards.remove(turn, chosen, board)


def clear(turn: Turn, asked: Arguments) -> Reply:
    return remove(turn, asked) if asked.takes_away else boards.offer_to_clear(turn, asked.words)


def move(turn: Turn, asked: Arguments) -> Reply:
    chosen = _on_board(turn, asked)
    if not chosen or asked.target is None:
        raise turn.refusal("board.where_to")
    return boards.move(turn, chosen[0], asked.target, _board(turn), swapping=asked.replaces)


def note(turn: Turn, asked: Arguments) -> Reply:
    if asked.takes_away:
        return remove(turn, asked)
    if not asked.words:
        raise turn.refusal("board.needs_note")
    return boards.note(turn, _on_board(turn, asked), asked.words, _board(turn))


def section(turn: Turn, asked: Arguments) -> Reply:
    if asked.takes_away:
        return remove(turn, asked)
    if not asked.words:
        raise turn.refusal("board.needs_heading")
    return boards.section(turn, _on_board(turn, asked), asked.words, _board(turn))


def export(turn: Turn, asked: Arguments) -> Reply:
    """Exports the board, or the results on screen if they are meant or nothing has been kept."""
    board, search = (
        turn.boards.get(boards.id_of(turn, asked.words) or _board(turn)),
        turn.current_search(),
    )
    if search and search.page and not search.board and not asked.words:
        # After "keep 1 and 3", "these" are those two.
        points = asked.places.numbers or (asked.places and not search.kept)
        if points or not turn.contents(board).hashes:
            chosen = _on_screen(turn, asked) if asked.places else search.page
            board = boards_export.of_page(turn, search, chosen)
    elif search and asked.places.numbers:
        board = board.removing(set(board.hashes) - set(_on_screen(turn, asked)))
    return boards_export.send(turn, board, asked.file_format)


HANDLERS: dict[Label, Callable[[Turn, Arguments], Reply]] = {
    Label.KEEP: keep,
    Label.BOARD_SHOW: show,
    Label.BOARD_LIST: lambda turn, _: boards.list_all(turn),
    Label.BOARD_MAKE: make,
    Label.BOARD_MORE: lambda turn, _: boards_finding.more(turn, _board(turn)),
    Label.BOARD_ADD: add,
    Label.BOARD_SWITCH: switch,
    Label.BOARD_RENAME: lambda turn, asked: boards.rename(turn, asked.words, _board(turn)),
    Label.BOARD_REMOVE: remove,
    Label.BOARD_CLEAR: clear,
    Label.BOARD_MOVE: move,
    Label.BOARD_NOTE: note,
    Label.BOARD_SECTION: section,
    Label.LIKED: lambda turn, _: boards_finding.liked(turn),
}
"""For each label that is about boards alone."""


def board_command(turn: Turn, text: str) -> Reply:
    """Takes a board's name, a keyword such as "rename", a request in any words, or a brief."""
    keyword, rest = [*text.split(maxsplit=1), "", ""][:2]
    if keyword == "new" and _opens_a_name(turn, text):
        keyword = ""
    label = _LEADING.get(keyword) or (None if rest else _ALONE.get(keyword.lower()))
    if named := turn.boards.named(text):
        return boards.show(turn, named.id)
    if label is None:
        intents = turn.services.intents
        reading = intents.read(text, Screen.BOARD)
        is_request = not reading.choices and reading.label in (*HANDLERS, Label.EXPORT)
        # No board need be on screen, so what would be a search anywhere else is a brief.
        if not (keyword and is_request) or intents.read(text, Screen.NONE).label is Label.SEARCH:
            asked = arguments(f"board {text}", Label.BOARD_MAKE)
            return boards_finding.make(turn, asked.words or text, asked.count)
        label = reading.label
    if label is Label.UNDO:
        return boards.undo(turn)
    if label is Label.BOARD_CLEAR and re.fullmatch(r"[\d ,]+", rest):
        label = Label.BOARD_REMOVE
    asked = arguments(text, label)
    is_bare = label in _NAMING and not _WORDED.search(rest)
    if keyword in _LEADING and (is_bare or (label is Label.BOARD_NOTE and asked == Arguments())):
        asked = replace(asked, words=rest)
    return HANDLERS.get(label, export)(turn, asked)


def export_command(turn: Turn, text: str) -> Reply:
    """Exports in the format that the text names, or else as a PDF."""
    asked = arguments(text, Label.EXPORT)
    if text and asked == Arguments():
        asked = Arguments(file_format=text.lower().lstrip("."))
    return export(turn, asked)


def _opens_a_name(turn: Turn, text: str) -> bool:
    """Whether the first word belongs to a place or a reference, as in "new york at night"."""
    plain = normalise(text)
    pair = " ".join(re.findall(r"\w+", plain)[:2])
    is_place = " " in pair and turn.app.searcher.facts.is_place(pair)
    return is_place or any(allusion.start == 0 for allusion in find_allusions(plain))


def _capitalised(name: str) -> str:
    """In "the wedding board", the small letter is the sentence's and not the name's."""
    return name.capitalize() if name.islower() else name


def _board(turn: Turn) -> str:
    """The board of the post replied to. Empty stands for the current one."""
    return next((a.board for a in turn.message.replied if isinstance(a, actions.OnBoard)), "")


def _on_screen(turn: Turn, asked: Arguments) -> tuple[str, ...]:
    return screens.pointed_at(turn, asked, screens.search_in_hand(turn).page)


def _on_board(turn: Turn, asked: Arguments) -> tuple[str, ...]:
    """Numbers mean what is on screen. If that is not on the board, they mean the board's own."""
    held, search = turn.contents(turn.boards.get(_board(turn))).hashes, turn.current_search()
    if not (asked.places or asked.described or screens.screen_of(turn) is Screen.PICTURE):
        return ()
    if search and search.board:
        return _on_screen(turn, asked)
    with suppress(Refusal):
        if not asked.described and set(seen := _on_screen(turn, asked)) <= set(held):
            return seen
    if chosen := screens.pointed_at(turn, asked, held):
        return chosen
    raise turn.refusal("board.not_on_it")
