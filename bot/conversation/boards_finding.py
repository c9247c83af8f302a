"""Finds pictures for boards: from a brief, in place of others, and those that the person liked."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from bot.conversation import actions, boards, pages, palettes, screens, voting
from bot.conversation.messages import Post, Reply, Sheet
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from bot.texts.boards import counted, is_unnamed, title_of
from core.boards import briefs, choosing
from core.boards.board import Board
from core.boards.contents import MAX_EXAMPLES, Contents
from core.boards.revising import Reviser, unifying
from lexicon.parse.outline import outline

LIKED_AT_ONCE = 20
"""With four buttons each, they fit one Telegram post."""
ADDED_AT_ONCE = 3
"""For "add a few"."""


def make(
    turn: Turn,
    brief: str = "",
    count: int | None = None,
    token: str = "",
    *,
    each: bool = False,
    anew: bool = False,
) -> Reply:
    """Makes a board from a brief or, given none, from a search: by default, that in hand.

    With `each`, the count is for every part. A board in hand is resized, unless `anew`.
    """
    searcher = turn.app.searcher
    if brief:
        search: Search | None = searcher.worded(Search(), brief, turn.view)
    else:
        search = turn.search(token) if token else turn.current_search()
    if not anew and (contents := boards.in_progress(turn, search)):
        return _resize(turn, contents, count, each=each)
    if search is None or not (search.examples_key or search.filters or searcher.read(search).terms):
        raise turn.refusal("board.needs_brief")
    if turn.view.is_empty:
        raise pages.nothing_to_search(turn)
    turn.count_job()
    plan, start = outline(search.opening), boards.waiting(turn)
    if count and each:
        count *= len(plan.parts) or 1
    pinned = turn.app.gallery.shown(list(filter(None, search.pinned)), turn.view)
    board, results = briefs.make_board(
        turn.boards,
        _chooser(turn),
        replace(search, seen=tuple(seen for seen in search.seen if seen not in search.page)),
        (plan.title or turn.say("board.new")) if is_unnamed(start) else start.name,
        count,
        held=turn.app.gallery.pictures(pinned.values(), turn.view),
        start=replace(start, palette=palettes.settled(search) or search.colours),
    )
    # A search in hand was explained with its page.
    lines = wording.about_page(results[0], turn.language) if brief and len(results) == 1 else []
    opening = "\n".join(filter(None, [*lines, turn.indexing(), turn.say("board.made")]))
    return replace(boards.present(turn, board, opening), query=searcher.read(search))


def more(turn: Turn, board: str = "") -> Reply:
    """Shows a page of pictures that suit a board and add variety."""
    contents = turn.contents(turn.boards.get(board))
    turn.boards.switch(contents.board.id)
    if not contents.hashes:
        return boards.present(turn, contents.board)
    found = choosing.for_board(contents, turn.person)
    if not found.pictures:
        raise turn.refusal("search.no_more")
    remark = turn.say("board.keep_some", name=title_of(contents.board, turn.language))
    request = replace(choosing.request_for(contents), seen=contents.hashes)
    return pages.present(turn, Search(**vars(request), previous=turn.last_token()), found, remark)


def add(turn: Turn, board: str, count: int | None, words: str = "", heading: str = "") -> Reply:
    """Puts further pictures straight on a board, or in its section with that heading."""
    briefs.check_count(count := count or ADDED_AT_ONCE, turn.boards)
    found = _reviser(turn, turn.boards.get(board)).additions(count, words, heading)
    if not (added := sum(map(len, found.values()))):
        raise turn.refusal("search.no_more")

    def change(edited: Board) -> Board:
        for section, digests in found.items():
            edited = edited.suggesting(digests, section)
            # What was asked for by name stays when the board is steered.
            edited = edited.adding(digests) if words else edited
        return edited

    line = turn.say("board.added", pictures=counted(added, turn.language))
    return boards.present(turn, turn.boards.edit(board, change), line)


def replace_some(
    turn: Turn,
    board: str,
    gone: Collection[str],
    words: str = "",
    like: Sequence[str] = (),
    kept: Collection[str] = (),
) -> Reply:
    """Puts other pictures in the places of some of a board's. Words or examples say which."""
    successors = _reviser(turn, turn.boards.get(board)).successors(gone, words, like)
    if not successors:
        raise turn.refusal("search.no_more")

    def change(edited: Board) -> Board:
        edited = edited.adding(each for each in edited.hashes if each in kept)
        return edited.replacing(successors, suggested=not (words or like)).rejecting(successors)

    return _show_changes(turn, turn.boards.edit(board, change), successors)


def can_steer(turn: Turn, search: Search) -> bool:
    """Whether a search shows a board with suggested pictures, which new words may replace."""
    contents = boards.in_progress(turn, search) if search.board else None
    return contents is not None and any(entry.is_open for entry in contents.entries)


def steer(turn: Turn, board: str, words: str, part: str = "") -> Reply:
    """Adds words to a board's brief, or to that of the section named, and chooses again."""
    searcher, earlier = turn.app.searcher, turn.boards.get(board)
    asked = searcher.worded(Search(), words, turn.view)
    query = searcher.read(asked)
    if not (asked.filters or query.terms):
        raise turn.refusal("search.what_to_change")
    section = Reviser(turn.contents(earlier), turn.person).section_named(part) if part else ""
    successors = _reviser(turn, earlier.told(words, section)).steered(section)
    now = turn.boards.edit(board, lambda b: b.told(words, section).replacing(successors))
    reading = wording.reading(query, turn.language) if query.terms else ""
    return replace(_show_changes(turn, now, successors, reading), query=query)


def unify(turn: Turn) -> Reply:
    """Replaces the pictures that clash most with the rest of the board or page on screen."""
    current = screens.search_in_hand(turn)
    if board := current.board or current.palette_of:
        successors = _reviser(turn, turn.boards.get(board)).unified()
        if not successors:
            raise turn.refusal("board.as_unified")
        now = turn.boards.edit(board, lambda b: b.replacing(successors).rejecting(successors))
        return _show_changes(turn, now, successors)
    turn.count_job()
    shown = turn.app.gallery.shown(current.page, turn.view)
    pictures = turn.app.gallery.pictures(shown.values(), turn.view)
    request = replace(current, seen=tuple(dict.fromkeys(current.seen + current.page)))
    if not (successors := unifying(_chooser(turn), request, pictures, current.pinned)):
        raise turn.refusal("board.as_unified")
    staying = [successors.get(digest, digest) for digest in shown]
    following = replace(request, size=len(staying), previous=current.token)
    return pages.show(turn, following, _changed(turn, staying, successors), staying)


def _resize(turn: Turn, contents: Contents, count: int | None, *, each: bool) -> Reply:
    """Answers a request for a board, with one on screen already."""
    board, sections = contents.board.id, contents.sections()
    wanted = (count or len(contents.hashes)) * (len(sections) if count and each else 1)
    if wanted > len(contents.hashes):
        return add(turn, board, wanted - len(contents.hashes))
    if wanted < (own := sum(not entry.is_open for entry in contents.entries)):
        raise turn.refusal("board.own_choice", pictures=counted(own, turn.language))
    # Sections give up their last suggestions in turn.
    ranked = sorted(
        (
            (entry.is_open, place, entry.hash)
            for s in sections
            for place, entry in enumerate(s.entries)
        )
    )
    gone = [digest for *_, digest in ranked[wanted:]]
    if not gone:
        return boards.show(turn, board)
    return boards.edit(turn, board, lambda b: b.without(gone), "board.trimmed")


def _chooser(turn: Turn) -> choosing.Chooser:
    return choosing.Chooser(turn.app.searcher, turn.view, turn.person)


def _reviser(turn: Turn, board: Board) -> Reviser:
    turn.count_job()
    return Reviser(turn.contents(board).required(), turn.person)


def _show_changes(
    turn: Turn, board: Board, successors: Mapping[str, str], reading: str = ""
) -> Reply:
    line = _changed(turn, turn.contents(board).hashes, successors)
    return boards.present(turn, board, f"{reading}\n{line}".strip())


def _changed(turn: Turn, shown: Sequence[str], successors: Mapping[str, str]) -> str:
    numbers = [str(n) for n, digest in enumerate(shown, 1) if digest in successors.values()]
    if not numbers:
        return turn.say("board.unchanged")
    return turn.say("board.replaced", numbers=wording.listed(numbers, turn.language))


def liked(turn: Turn, start: int = 0) -> Reply:
    """Shows the pictures that the person liked, the latest first."""
    gallery, view = turn.app.gallery, turn.view
    ids = list(gallery.shown(turn.app.votes.liked(turn.person), view).values())
    pictures = gallery.pictures(ids[start : start + LIKED_AT_ONCE], view)
    if not pictures:
        raise turn.refusal("board.none_liked")
    page = tuple(picture.hash for picture in pictures)
    search = Search(liked=page[:MAX_EXAMPLES], page=page, previous=turn.last_token())
    search = replace(search, implied=turn.app.searcher.example_word(search, view, turn.language))
    search = replace(search, token=turn.remember(search))
    buttons = [turn.button("board.keep_all", actions.KeepAll(search.token))]
    if len(ids) > start + LIKED_AT_ONCE:
        buttons.append(turn.button("search.more", actions.ShowLiked(start + LIKED_AT_ONCE)))
    title = turn.say("board.liked")
    choices = voting.numbered_buttons(turn, search, page)
    figure = Sheet(title=title, pictures=pictures)
    return Reply.of(Post(title, figure, choices=choices, buttons=(tuple(buttons),)))
