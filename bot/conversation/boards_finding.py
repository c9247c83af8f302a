"""Finds pictures for boards: from a brief, more for a board, and those that the person liked."""

from collections.abc import Collection
from dataclasses import replace

from bot.conversation import actions, boards, pages, voting
from bot.conversation.messages import Post, Reply, Sheet
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from bot.texts.boards import title_of
from core.boards import briefs, choosing
from core.boards.contents import MAX_EXAMPLES
from lexicon.parse.edits import step
from lexicon.parse.outline import outline

LIKED_AT_ONCE = 20
"""With four buttons each, they fit one Telegram post."""


def make(turn: Turn, brief: str = "", count: int | None = None, token: str = "") -> Reply:
    """Makes a new board from a brief or, given none, from a search: by default, that in hand."""
    if brief:
        search: Search | None = turn.app.searcher.worded(Search(), brief, turn.view)
    else:
        search = turn.search(token) if token else turn.current_search()
    if search is None or not (
        search.has_examples or search.filters or turn.app.searcher.read(search).terms
    ):
        raise turn.refusal("board.needs_brief")
    if turn.view.is_empty:
        raise pages.nothing_to_search(turn)
    turn.count_job()
    name = outline(step(brief) or search.opening).title or turn.say("board.new")
    searcher, size = turn.app.searcher, count or briefs.BOARD_SIZE
    board, results = briefs.make_board(
        turn.boards, searcher, search, turn.view, turn.person, name, size
    )
    lines = wording.about_page(results[0], turn.language) if len(results) == 1 else []
    opening = "\n".join(lines) or turn.say("board.started")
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


def replace_some(turn: Turn, board: str, gone: Collection[str]) -> Reply:
    """Puts other pictures in the places of some of a board's."""
    successors = choosing.successors(turn.contents(turn.boards.get(board)), gone, turn.person)
    if not successors:
        raise turn.refusal("search.no_more")
    return boards.edit(turn, board, lambda b: b.replacing(successors), "board.replaced")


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
