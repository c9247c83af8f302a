"""Makes a board from a brief: its name, its sections and its pictures."""

from dataclasses import replace

from core.boards.board import Board, BoardEntry, one_line
from core.boards.choosing import for_brief
from core.boards.store import Boards
from core.index.features import View
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.errors import Problem
from lexicon.parse.filter_types import Filter, Ratio, Shape
from lexicon.parse.outline import outline

BOARD_SIZE = 12
MAX_CHOSEN = 60


def make_board(
    boards: Boards,
    searcher: Searcher,
    request: SearchRequest,
    view: View,
    person: int,
    name: str,
    count: int = BOARD_SIZE,
) -> tuple[Board, list[SearchResult]]:
    """Stores a new board, and returns it with the search behind each of its sections."""
    if not 0 < count <= (limit := min(MAX_CHOSEN, boards.limits.pictures)):
        raise Problem("too_many_at_once", limit=limit)
    request = _with_enough(searcher, request, view, person, count)
    first, *later = request.steps or ("",)
    parts = [
        (heading, replace(request, steps=(words, *later)))
        for heading, words in outline(first).parts[:count]
        if searcher.can_rank(searcher.words.read(words))
    ]
    entries: list[BoardEntry] = []
    results = []
    for number, (heading, part) in enumerate(parts or [("", request)]):
        share = len(range(number, count, len(parts) or 1))
        unseen = replace(part, seen=tuple(entry.hash for entry in entries))
        results.append(for_brief(searcher, unseen, view, person, share))
        entries += (BoardEntry(picture.hash, heading) for picture in results[-1].pictures)
    if not entries:
        raise Problem("nothing_for_board")

    def filled(blank: Board) -> Board:
        named = blank.renamed(boards.free_name(one_line(name)))
        # A brief in parts describes no single picture, so later searches go by the pictures.
        lines = *request.steps, *(each.phrase for each in request.filters)
        return replace(named, brief="" if parts else "\n".join(lines)).with_entries(entries)

    return boards.create(filled), results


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
