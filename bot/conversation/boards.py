"""Showing, listing and editing boards. A `board` is an id, or empty for the current one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.conversation import actions, palettes
from bot.conversation.intents.pointing import whole
from bot.conversation.messages import BoardSheet, Button, ButtonRow, Post, Reply, in_rows
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from bot.texts.boards import heading, summary, title_of
from core.boards.board import Board
from core.boards.choosing import request_for
from core.boards.contents import Contents
from core.boards.store import MAX_NAME
from lexicon.errors import Problem

NUMBERED_BUTTONS = 24
"""A Telegram post takes 100 buttons. The other pictures are reached by typing their numbers."""
LISTED_AT_ONCE = 20
_NOTES_LENGTH = 500
"""What is left of a Telegram caption for the notes."""


def undo_is_for_board(turn: Turn) -> bool:
    """Whether a bare "undo" means a change to a board, rather than the page before."""
    search = turn.current_search()
    return bool(search.board or search.kept > 0) if search else bool(turn.boards.get().id)


def show(turn: Turn, board: str = "") -> Reply:
    """Shows a board, and makes it the current one."""
    shown = turn.boards.get(board)
    turn.boards.switch(shown.id)
    return present(turn, shown)


def present(turn: Turn, board: Board, opening: str = "", if_empty: str = "board.empty") -> Reply:
    """Puts a board on the screen, so that numbers mean its pictures."""
    contents, language = turn.contents(board), turn.language
    title, words = title_of(board, language), contents.mood_words(language)
    undo = (turn.button("board.undo", actions.UndoBoard()),) if opening else ()
    others = turn.button("board.all", actions.ListBoards())
    if not contents.hashes:
        # The results stay on the screen, since the next step is to keep some of them.
        if opening:
            turn.services.history.note_kept(turn.person, turn.message.chat, 1)
        line = turn.say(if_empty, name=title)
        return Reply.of(Post(_lines(opening, line), buttons=((*undo, others),)))
    last = _last_page(turn)
    search = Search(
        **vars(request_for(contents)),
        implied=words[0],
        page=contents.hashes,
        board=board.id,
        previous=last.token if last else None,
    )
    token = turn.remember(search)
    text = _lines(
        opening,
        heading(contents, language),
        palettes.hex_codes(contents.palette),
        _notes(contents),
    )
    figure = BoardSheet(
        contents, language, title=title, pictures=contents.pictures, palettes=(contents.palette,)
    )
    choices = tuple(
        (
            Button(str(number), actions.Open(token, digest)),
            Button("✕", actions.RemoveFromBoard(board.id, digest)),
        )
        for number, digest in enumerate(contents.hashes[:NUMBERED_BUTTONS], 1)
    )
    more = turn.button("board.more", actions.MoreForBoard(board.id))
    buttons = export_buttons(board), (*undo, others, more)
    replaces = isinstance(turn.message.action, actions.RemoveFromBoard | actions.MoveOnBoard)
    return Reply.of(Post(text, figure, choices=choices, buttons=buttons, replaces=replaces))


def export_buttons(board: Board) -> ButtonRow:
    return tuple(
        Button(format.upper(), actions.ExportBoard(board.id, format))
        for format in actions.BOARD_FORMATS
    )


def list_all(turn: Turn, start: int = 0) -> Reply:
    """Lists the boards, the current one first, each as a button."""
    boards = turn.boards.all()
    if not boards:
        return turn.line("board.none")
    buttons = [
        Button(_summary(turn, board), actions.ShowBoard(board.id))
        for board in boards[start : start + LISTED_AT_ONCE]
    ]
    last = [turn.button("board.new", actions.NewBoard())]
    if len(boards) > start + LISTED_AT_ONCE:
        last.append(turn.button("search.more", actions.ListBoards(start + LISTED_AT_ONCE)))
    text = turn.say("board.list", name=title_of(boards[0], turn.language))
    return Reply.of(Post(text, buttons=(*in_rows(buttons, 1), tuple(last))))


def _summary(turn: Turn, board: Board) -> str:
    return summary(turn.contents(board), turn.language)


def keep(turn: Turn, digests: Sequence[str], *, board: str = "", name: str = "") -> Reply:
    """Adds pictures to a board, or to the one of that name. The results stay on the screen."""
    if not digests:
        raise turn.refusal("board.which_to_keep")
    for digest in digests:
        turn.picture(digest)
    if name and not (board := id_of(turn, name)):
        earlier, now = Board(""), turn.boards.create(lambda b: b.renamed(name).adding(digests))
    else:
        earlier, now = turn.boards.get(board), turn.boards.edit(board, lambda b: b.adding(digests))
    if now != earlier:
        turn.services.history.note_kept(turn.person, turn.message.chat, 1)
    line = turn.say("board.kept" if now != earlier else "board.had", board=_summary(turn, now))
    if isinstance(turn.message.action, actions.Keep | actions.KeepAll):
        return Reply(toast=line)
    buttons = [turn.button("board.show", actions.ShowBoard(now.id))]
    if now != earlier:
        buttons.append(turn.button("board.undo", actions.UndoBoard()))
    return Reply.of(Post(line, buttons=(tuple(buttons),)))


def keep_all(turn: Turn, action: actions.KeepAll) -> Reply:
    return keep(turn, turn.search(action.token).page)


def switch(turn: Turn, name: str) -> Reply:
    """Opens the board of that name, or starts one."""
    if board := id_of(turn, name):
        return show(turn, board)
    return start(turn, name)


def waiting(turn: Turn) -> Board:
    """The current board if it is still empty, as its name and note are for what comes next."""
    board = turn.boards.get()
    return Board("") if board.entries else replace(board.emptied(), section=board.section)


def in_progress(turn: Turn, search: Search | None) -> Contents | None:
    """The board that a search shows, unless it has since been emptied or left for a new one."""
    board = turn.boards.find(search.board or search.palette_of) if search else None
    if board is None or (waiting(turn).id and not turn.replied_token):
        return None
    contents = turn.contents(board)
    return contents if contents.hashes else None


def start(turn: Turn, name: str = "") -> Reply:
    """Starts an empty board."""
    name = name or turn.boards.free_name(turn.say("board.new"))
    created = turn.boards.create(lambda board: board.renamed(name))
    return present(turn, created, turn.say("board.started"))


def rename(turn: Turn, name: str, board: str = "") -> Reply:
    if not name.strip():
        raise turn.refusal("board.needs_name")
    return edit(turn, board, lambda b: b.renamed(name), "board.renamed")


def remove(turn: Turn, digests: Sequence[str], board: str = "") -> Reply:
    _require(turn, digests, board)
    return edit(turn, board, lambda b: b.removing(digests), "board.removed")


def move(turn: Turn, digest: str, place: int, board: str = "", *, swapping: bool = False) -> Reply:
    """Moves a picture to a place among those shown: from 1, or from the end if negative."""
    shown = _require(turn, [digest], board)
    if not 1 <= abs(place) <= len(shown):
        raise turn.refusal("board.no_such_number")
    onto = shown[place - 1 if place > 0 else place]
    change = Board.swapping if swapping else Board.moving
    return edit(turn, board, lambda b: change(b, digest, onto), "board.moved")


def note(turn: Turn, digests: Sequence[str], text: str, board: str = "") -> Reply:
    """Sets the note of some pictures or, given none, of the board. No text removes it."""
    if digests:
        _require(turn, digests, board)
    key = "board.noted" if text else "board.note_removed"
    return edit(turn, board, lambda b: b.noting(digests, text), key)


def section(turn: Turn, digests: Sequence[str], name: str, board: str = "") -> Reply:
    """Puts pictures under a heading or, given none, the pictures that are kept from now on."""
    if digests:
        _require(turn, digests, board)
        return edit(turn, board, lambda b: b.grouping(digests, name), "board.grouped")
    if not name:
        raise turn.refusal("board.which")
    now = turn.boards.edit(board, lambda b: b.grouping((), name))
    turn.services.history.note_kept(turn.person, turn.message.chat, 1)
    return turn.line("board.section_started", heading=now.section)


def offer_to_clear(turn: Turn, name: str = "") -> Reply:
    """Asks whether to empty or delete the current board, or the one of that name."""
    if name and not id_of(turn, name):
        raise Problem("no_such_board", name=wording.shortened(name, MAX_NAME))
    board = turn.boards.get(id_of(turn, name))
    if not board.id:
        return turn.line("board.none")
    buttons = (
        turn.button("board.clear", actions.ClearBoard(board.id)),
        turn.button("board.delete", actions.DeleteBoard(board.id)),
    )
    question = turn.say("board.clear_question", board=_summary(turn, board))
    return Reply.of(Post(question, buttons=(buttons,)))


def clear(turn: Turn, board: str) -> Reply:
    return edit(turn, board, Board.emptied, "board.cleared")


def delete(turn: Turn, board: str) -> Reply:
    name = title_of(turn.boards.get(board), turn.language)
    turn.boards.delete(board)
    return present(turn, turn.boards.get(), turn.say("board.deleted", name=name))


def undo(turn: Turn) -> Reply:
    """Takes back the last change to a board. Results that are on the screen stay there."""
    board, search = turn.boards.undo(), turn.last_search()
    on_results = search and not (search.board or search.palette_of)
    if search and on_results and (search.kept or not turn.contents(board).hashes):
        turn.services.history.note_kept(turn.person, turn.message.chat, -min(search.kept, 1))
        line = _lines(turn.say("board.undone"), _summary(turn, board))
        button = turn.button("board.show", actions.ShowBoard(board.id))
        return Reply.of(Post(line, buttons=((button,),)))
    return present(turn, board, turn.say("board.undone"))


def edit(turn: Turn, board: str, change: Callable[[Board], Board], key: str) -> Reply:
    """Changes a board, and shows it under the text with that key."""
    now, search = turn.boards.edit(board, change), turn.current_search()
    is_early = key in ("board.renamed", "board.noted") and search and search.page
    return present(turn, now, turn.say(key), "board.for_results" if is_early else "board.empty")


def _require(turn: Turn, digests: Sequence[str], board: str) -> tuple[str, ...]:
    """The pictures that the board shows, which must include these."""
    shown = turn.contents(turn.boards.get(board)).hashes
    if not digests:
        raise turn.refusal("board.which")
    if not set(digests) <= set(shown):
        raise turn.refusal("board.not_on_it")
    return shown


def id_of(turn: Turn, name: str) -> str:
    """The board that a name means: exactly, or as the only one that has those words in it."""
    if exact := turn.boards.named(name):
        return exact.id
    part = re.compile(whole(re.escape(name.casefold().strip())))
    titles = {board.id: title_of(board, turn.language).casefold() for board in turn.boards.all()}
    found = [id for id, title in titles.items() if name.strip() and part.search(title)]
    return found[0] if len(found) == 1 else ""


def _last_page(turn: Turn) -> Search | None:
    """The search that was on the screen before any board."""
    last = turn.last_search()
    if last and last.board:
        return turn.services.history.get(last.previous or "", turn.message.chat)
    return last


def _notes(contents: Contents) -> str:
    notes = [f"{n}: {entry.note}" for n, entry in enumerate(contents.entries, 1) if entry.note]
    text = _lines(contents.board.note, *notes)
    return text if len(text) <= _NOTES_LENGTH else text[: _NOTES_LENGTH - 1] + "…"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
