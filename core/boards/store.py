"""Keeps each holder's boards, which of them is current, and the changes that can be undone."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from core.boards.board import Board, BoardEntry
from core.store.database import Database
from lexicon.errors import Problem

ID_BYTES = 6
"""Few enough to share a Telegram button with a picture's hash."""
MAX_NAME = 80
MAX_NOTE = 500
MAX_BRIEF, MAX_BRIEF_LINES = 8000, 60
"""Every showing of a board reads its brief again."""


@dataclass(frozen=True)
class BoardLimits:
    """How much one holder may store."""

    boards: int
    pictures: int
    """On each board."""
    undos: int


# Set by judgement. A visitor can store about 0.5 MB at most.
MEMBER_LIMITS = BoardLimits(boards=200, pictures=500, undos=30)
VISITOR_LIMITS = BoardLimits(boards=3, pictures=30, undos=5)


@dataclass(frozen=True)
class Boards:
    """The boards of one holder, a person or a group. No other's can be reached through it."""

    _database: Database
    holder: int
    limits: BoardLimits = MEMBER_LIMITS

    def all(self) -> list[Board]:
        """The current board first, then the others by when they were last used."""
        return [self.get(id) for id in self._ids()]

    def get(self, id: str = "") -> Board:
        """The board with this id or, given none, the current one, which may be yet to be stored."""
        if not id and not (id := next(iter(self._ids()), "")):
            return Board("")
        sql = """SELECT name, note, brief, section, palette, colours, rejected FROM boards
            WHERE id = ? AND holder = ?"""
        for *texts, palette, colours, rejected in self._database.execute(
            sql, id, self.holder
        ).fetchall():
            board = Board(id, *texts)
            board = replace(board, palette=palette, colours=colours).rejecting(rejected.split())
            sql = """SELECT hash, section, note, suggested FROM board_pictures
                WHERE board = ? ORDER BY position"""
            return board.with_entries(
                BoardEntry(digest, section, note, bool(suggested))
                for digest, section, note, suggested in self._database.execute(sql, id).fetchall()
            )
        raise Problem("board_gone")

    def find(self, id: str) -> Board | None:
        """The board with this id, unless it is gone or another holder's."""
        return self.get(id) if id in self._ids() else None

    def named(self, name: str) -> Board | None:
        """The board of that name, in any case."""
        sql = "SELECT id, name FROM boards WHERE holder = ? ORDER BY used DESC"
        rows, wanted = self._database.execute(sql, self.holder).fetchall(), _key(name)
        return next((self.get(id) for id, own in rows if wanted and _key(own) == wanted), None)

    def switch(self, id: str) -> None:
        """Makes a board the current one."""
        # A time, so that restored boards fall into place; and more, since a clock can go back.
        self._database.execute(
            """UPDATE boards
            SET used = max(?3, (SELECT max(used) + 1 FROM boards WHERE holder = ?2))
            WHERE id = ?1 AND holder = ?2""",
            id,
            self.holder,
            time.time_ns(),
        )

    def create(self, change: Callable[[Board], Board] = lambda board: board) -> Board:
        """Makes a new board, which becomes the current one."""
        with self._database.transaction():
            if len(self._ids()) >= self.limits.boards:
                raise Problem("too_many_boards", limit=self.limits.boards)
            blank = Board(secrets.token_urlsafe(ID_BYTES))
            board = self._checked(change(blank), blank)
            self._record(board.id, None)
            return self._write(board)

    def open(self, name: str) -> Board:
        """Switches to the board of that name, or creates it."""
        with self._database.transaction():
            if board := self.named(name):
                self.switch(board.id)
                return board
            return self.create(lambda blank: blank.renamed(name))

    def edit(self, id: str, change: Callable[[Board], Board]) -> Board:
        """Changes a board, as `get` finds it, and makes it the current one."""
        with self._database.transaction():
            earlier = self.get(id)
            if not earlier.id:
                return self.create(change)
            board = self._checked(change(earlier), earlier)
            if board != earlier:
                self._record(board.id, earlier)
            return self._write(board)

    def delete(self, id: str) -> None:
        with self._database.transaction():
            if (earlier := self.get(id)).id:
                self._record(earlier.id, earlier)
                self._erase(earlier.id)

    def undo(self) -> Board:
        """Takes back the last change to any of the boards, and returns the current one."""
        with self._database.transaction():
            last = self._database.execute(
                """SELECT sequence, board, earlier FROM board_changes WHERE holder = ?
                ORDER BY sequence DESC LIMIT 1""",
                self.holder,
            ).fetchall()
            if not last:
                raise Problem("no_board_change")
            sequence, id, earlier = last[0]
            self._database.execute("DELETE FROM board_changes WHERE sequence = ?", sequence)
            self._erase(id)
            if earlier is None:
                return self.get()
            fields = json.loads(earlier)
            entries = tuple(BoardEntry(**entry) for entry in fields.pop("entries"))
            rejected = tuple(fields.pop("rejected", ()))
            return self._write(Board(**fields, entries=entries, rejected=rejected))

    def free_name(self, name: str) -> str:
        """The name, shortened to fit, with a number after it if a board has it already."""
        candidates = (f"{name[: MAX_NAME - 5].strip()} {n}" for n in range(2, len(self._ids()) + 3))
        return next(each for each in (name[:MAX_NAME], *candidates) if not self.named(each))

    def _ids(self) -> list[str]:
        sql = "SELECT id FROM boards WHERE holder = ? ORDER BY used DESC"
        return self._database.column(sql, self.holder)

    def _checked(self, board: Board, earlier: Board) -> Board:
        # A board that is over the limit, as after a restore, can still be edited.
        if len(board.entries) > max(self.limits.pictures, len(earlier.entries)):
            raise Problem("board_full", limit=self.limits.pictures)
        names = board.name, board.section, *(entry.section for entry in board.entries)
        if max(map(len, names)) > MAX_NAME:
            raise Problem("board_name_too_long", limit=MAX_NAME)
        if max(map(len, (board.note, *(entry.note for entry in board.entries), ""))) > MAX_NOTE:
            raise Problem("board_note_too_long", limit=MAX_NOTE)
        is_long = len(board.brief) > MAX_BRIEF or board.brief.count("\n") >= MAX_BRIEF_LINES
        if is_long and len(board.brief) > len(earlier.brief):
            raise Problem("board_brief_too_long")
        if _key(board.name) != _key(earlier.name) and self.named(board.name):
            raise Problem("board_name_taken", name=board.name)
        return board

    def _record(self, id: str, earlier: Board | None) -> None:
        state = json.dumps(asdict(earlier), ensure_ascii=False) if earlier else None
        sql = "INSERT INTO board_changes VALUES (NULL, ?, ?, ?)"
        self._database.execute(sql, self.holder, id, state)
        self._database.execute(
            """DELETE FROM board_changes WHERE sequence IN (SELECT sequence FROM board_changes
            WHERE holder = ? ORDER BY sequence DESC LIMIT -1 OFFSET ?)""",
            self.holder,
            self.limits.undos,
        )

    def _erase(self, id: str) -> None:
        self._database.execute("DELETE FROM boards WHERE id = ? AND holder = ?", id, self.holder)

    def _write(self, board: Board) -> Board:
        self._erase(board.id)
        self._database.execute(
            "INSERT INTO boards VALUES (?, ?, ?, ?, ?, ?, 0, ?, ?, ?)",
            *(board.id, self.holder, board.name, board.note, board.brief, board.section),
            *(board.palette, board.colours, " ".join(board.rejected)),
        )
        self._database.execute_many(
            "INSERT INTO board_pictures VALUES (?, ?, ?, ?, ?, ?)",
            [
                (board.id, entry.hash, place, entry.section, entry.note, entry.suggested)
                for place, entry in enumerate(board.entries)
            ],
        )
        self.switch(board.id)
        return board


def _key(name: str) -> str:
    return " ".join(name.casefold().split())
