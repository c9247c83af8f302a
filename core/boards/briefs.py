"""Makes a board from a brief: its name, its sections and its pictures."""

import re
from dataclasses import replace

from core.boards.board import Board, BoardEntry, one_line
from core.boards.choosing import for_brief
from core.boards.store import Boards
from core.index.features import View
from core.search import Searcher, SearchRequest, SearchResult
from lexicon.errors import Problem
from lexicon.parse.filter_types import Filter, Ratio, Shape

BOARD_SIZE = 12
MAX_CHOSEN = 60
_LONGEST_NAME = 64
"""What fits on two lines of a PDF's first page."""
_SHORT_SENTENCE = 32
"""Bytes: about five words in either language."""
_LEAD_IN = re.compile(
    r"^(?:(?:hi|hello|hey)[,!] )?(?:(?:(?:the|my|our) )?(?:client|project|brief|job)(?: is|:) "
    r"|(?:i|we)(?: need| want|'m doing|'re doing) |this is for |it's for )(?:an? )?"
    r"|^(?:客户|项目)[是：]|^请?(?:帮我|给我|我想|我要)(?:做|找|设计)(?:一?[个篇套份组些])?",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$|[^\x00-\x7f])|[。，；：！？\n]")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？\n]")
_HEADING = re.compile(
    r"(?:^|(?<=[.;:!?] )|(?<=[。；：！？\n])|(?<=[^ -~][;:!?]))"
    r"(\w{1,12}(?: \w{1,12})?)(?:: |：|(?<![ -~]):)"
)
_NUMBERED = re.compile(r"\d$|^第|\b[IV]+$")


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
        for heading, words in parts_of(first)[:count]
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


def name_for(brief: str) -> str:
    """A brief's first sentence if that is short, or else its first clause."""
    line = _SENTENCE_END.split(_LEAD_IN.sub("", brief.strip()), maxsplit=1)[0]
    is_short = len(line.encode()) <= _SHORT_SENTENCE
    clause = one_line(line if is_short else _CLAUSE_END.split(line, maxsplit=1)[0])
    if len(clause) > _LONGEST_NAME:
        clause = re.sub(r" \S*$", "", clause[:_LONGEST_NAME])
    return clause[:1].upper() + clause[1:]


def parts_of(brief: str) -> list[tuple[str, str]]:
    """The headings and words of a brief that numbers its parts: "Act 1: … Act 2: … Ending: …".

    Headings without numbers, such as "Client:" and "Audience:", describe one thing and make none.
    """
    pieces = _HEADING.split(brief)
    parts = list(zip(pieces[1::2], pieces[2::2], strict=True))
    numbered = [place for place, (heading, _) in enumerate(parts) if _NUMBERED.search(heading)]
    if len(numbered) < 2:
        return []
    # One more may close the series. What follows its first sentence is about the whole again.
    *earlier, (heading, words) = parts[numbered[0] : numbered[-1] + 2]
    last = heading, _SENTENCE_END.split(words, maxsplit=1)[0]
    return [(heading, words.strip()) for heading, words in (*earlier, last)]
