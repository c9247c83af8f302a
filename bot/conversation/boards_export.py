"""Exports boards as files, one export at a time."""

import shutil
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from bot.conversation import boards, palettes
from bot.conversation.actions import BOARD_FORMATS
from bot.conversation.messages import Attachment, Post, Reply
from bot.conversation.turn import Turn
from bot.people.erasure import EXPORT_SCRATCH
from bot.people.history import Search
from bot.people.rate_limit import RateLimit
from bot.texts.boards import file_stem, is_unnamed, summary, title_of, write_board
from core.boards.board import Board
from core.boards.documents import Detail
from core.palettes.export import FORMATS
from lexicon.errors import Problem
from lexicon.parse.outline import outline

EXPORTING = threading.Lock()
"""Exports lie outside the decoding budget, and a large one takes about 200 MB."""
_MAX_WAITING = 2
"""So that exports leave threads for searches."""
_QUEUE = threading.BoundedSemaphore(1 + _MAX_WAITING)
_ABANDONED_AFTER_SECONDS = 86_400


def export(turn: Turn, format: str, board: str) -> Reply:
    """Sends a stored board."""
    return send(turn, turn.boards.get(board), format)


def in_hand(turn: Turn, search: Search | None, id: str = "") -> Board:
    """The board with that id or the current one; while that is empty, the page on screen."""
    board = turn.boards.get(id)
    if search and search.page and not (search.board or turn.contents(board).hashes):
        return of_page(turn, search, search.page)
    return board


def of_page(turn: Turn, search: Search, digests: Sequence[str]) -> Board:
    """Some results as a board that is not stored, with any name and note that wait for them."""
    waiting = boards.waiting(turn)
    name = outline(search.opening).title if is_unnamed(waiting) else waiting.name
    board = Board("", note=waiting.note, brief="\n".join(search.steps))
    return board.renamed(name).adding(digests)


def send(turn: Turn, board: Board, format: str) -> Reply:
    """Sends a board as a PDF, a PNG or a ZIP, or its palette in one of the palette formats."""
    contents, format = turn.contents(board), format or "pdf"
    if format not in (*BOARD_FORMATS, *FORMATS):
        raise turn.refusal("board.which_format")
    if not contents.hashes:
        return boards.present(turn, contents.board)
    title = title_of(contents.board, turn.language)
    if format not in BOARD_FORMATS:
        return palettes.exported(turn, [contents.palette], format, title)
    # A page of results can be longer than any board that the person may store.
    if not board.id and len(contents.hashes) > (most := turn.boards.limits.pictures):
        raise Problem("board_full", limit=most)

    pace = RateLimit(1, seconds=1)

    def progress(done: int, total: int) -> None:
        if done < total and pace.allows(None):
            turn.notify(turn.say("board.exporting", done=done, total=total - 1))

    home = turn.app.library.folders.home
    with _turn_to_export(turn), _scratch_in(home, turn.person) as scratch:
        path, limit = Path(scratch, f"{file_stem(title)}.{format}"), turn.message.max_file_bytes
        parts = write_board(contents, turn.language, path, _detail(turn), limit, progress)
        files = [_attached(part, home) for part in parts]
    _require_still_shown(turn, contents.hashes)
    captions = [
        turn.say("board.part", name=title, number=number, count=len(files))
        for number in range(1, len(files) + 1)
    ]
    if len(files) == 1:
        captions = [summary(contents, turn.language)]
    return Reply.of(*(Post(text, attachment=f) for text, f in zip(captions, files, strict=True)))


def _detail(turn: Turn) -> Detail:
    if not turn.rights.originals:
        return Detail.LARGE
    # File names never go to Telegram, which is the channel that limits files.
    is_local = turn.rights.folders is None and turn.message.max_file_bytes is None
    return Detail.NAMED if is_local else Detail.FULL


@contextmanager
def _turn_to_export(turn: Turn) -> Iterator[None]:
    """Members wait their turn. A visitor gets one only when nobody else is exporting."""
    if (not turn.rights.invited and EXPORTING.locked()) or not _QUEUE.acquire(blocking=False):
        raise turn.refusal("board.export_busy")
    try:
        turn.count_job()
        if EXPORTING.locked():
            turn.notify(turn.say("board.export_waiting"))
        with EXPORTING:
            yield
    finally:
        _QUEUE.release()


def _scratch_in(home: Path, person: int) -> TemporaryDirectory[str]:
    """In the home, since the system's temporary folder may be in memory."""
    for left in home.glob(EXPORT_SCRATCH.format(person="*") + "*"):
        with suppress(FileNotFoundError):
            if left.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(left)
    return TemporaryDirectory(dir=home, prefix=EXPORT_SCRATCH.format(person=person))


def _require_still_shown(turn: Turn, digests: Sequence[str]) -> None:
    """An export takes long enough for a picture to be hidden, or a share to be withdrawn."""
    rights = turn.services.access.rights(turn.sender, turn.message.group)
    view = replace(turn).view  # A copy, since a turn keeps its first view.
    if rights != turn.rights or len(turn.app.gallery.shown(digests, view)) < len(digests):
        raise turn.refusal("board.changed_meanwhile")


def _attached(path: Path, folder: Path) -> Attachment:
    """Moves a file into a nameless one, which lasts as long as the attachment."""
    held = TemporaryFile(dir=folder)  # noqa: SIM115
    attachment = Attachment(held, path.name)
    weakref.finalize(attachment, held.close)
    with path.open("rb") as source:
        shutil.copyfileobj(source, held)
    path.unlink()
    return attachment
