"""Makes a board from a brief: its name, its sections and its pictures."""

from collections.abc import Sequence
from dataclasses import replace

from core.boards.board import Board, one_line
from core.boards.choosing import Chooser
from core.boards.store import Boards
from core.gallery import Picture
from core.index.features import View
from core.palettes.compose import MAX_SIZE, MIN_SIZE
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.errors import Problem
from lexicon.parse.filter_types import Filter, Ratio, Shape
from lexicon.parse.outline import outline

BOARD_SIZE = 12
MAX_CHOSEN = 60


def make_board(
    boards: Boards,
    chooser: Chooser,
    request: SearchRequest,
    name: str = "",
    count: int | None = None,
    *,
    held: Sequence[Picture] = (),
    start: Board | None = None,
) -> tuple[Board, list[SearchResult]]:
    """Stores a new board, and returns it with the search behind each of its sections.

    The brief gives the name and the count, if they are not given. The pictures `held` go first.
    `start` brings a note or a palette; if it is a stored board, that is filled instead.
    """
    searcher, (first, *later) = chooser.searcher, request.steps or ("",)
    plan, limit = outline(first), min(MAX_CHOSEN, boards.limits.pictures)
    if count is None:
        count = min(plan.pictures or BOARD_SIZE, limit)
    check_count(count, boards)
    request = _with_enough(searcher, request, chooser.view, chooser.person, count)
    parts = [p for p in plan.parts[:count] if searcher.can_rank(searcher.words.read(p.words))]
    board = (start or Board("")).told(plan.shared if parts else first)
    for heading, words in parts:
        board = board.told(words, one_line(heading))
    for line in (*later, *(each.phrase for each in request.filters)):
        board = board.told(line)
    if first and not (request.has_examples or request.colours):
        board = replace(board, brief=board.brief.removeprefix("\n"))
    if plan.colours and MIN_SIZE <= plan.colours <= MAX_SIZE:
        board = replace(board, colours=plan.colours)

    held = () if parts else held[:count]
    board, results = board.rejecting(request.seen).adding(each.hash for each in held), []
    for number, (heading, words) in enumerate(parts or [("", "")]):
        share = len(range(number, count, len(parts) or 1)) - len(held)
        steps = tuple(filter(None, (plan.shared, words, *later))) if parts else request.steps
        part = replace(request, steps=steps, seen=(*request.seen, *board.hashes))
        results.append(chooser.choose(part, max(share, 1), held))
        chosen = (picture.hash for picture in results[-1].pictures[:share])
        board = board.suggesting(chosen, one_line(heading))
    if not board.entries:
        raise Problem("nothing_for_board")

    def filled(blank: Board) -> Board:
        title = one_line(name or plan.title)
        own = title if title == blank.name else boards.free_name(title)
        # In a group, another member may have kept pictures while these were being chosen.
        chosen = board.without(blank.hashes).entries
        return replace(board, id=blank.id).with_entries([*blank.entries, *chosen]).renamed(own)

    return boards.edit(board.id, filled) if board.id else boards.create(filled), results


def check_count(count: int, boards: Boards) -> None:
    """Refuses to choose more pictures at once than is quick, or than a board holds."""
    if not 0 < count <= (limit := min(MAX_CHOSEN, boards.limits.pictures)):
        raise Problem("too_many_at_once", limit=limit)


def _with_enough(
    searcher: Searcher, request: SearchRequest, view: View, person: int, count: int
) -> SearchRequest:
    """Widens "3:4" to "vertical" if few pictures have that ratio. They can be cropped."""
    if not any(isinstance(each, Ratio) for each in request.filters):
        return request
    if searcher.search(replace(request, seen=()), view, person, 2 * count).has_more:
        return request

    def widened(each: Filter) -> Filter:
        if not isinstance(each, Ratio) or each.negated:
            return each
        shapes = (Shape(name=name, phrase=name) for name in ("vertical", "wide", "square"))
        return next(shape for shape in shapes if shape.fits(each.across, each.down))

    return replace(request, filters=tuple(map(widened, request.filters)))
