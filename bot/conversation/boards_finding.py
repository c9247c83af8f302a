"""Finds pictures for boards: from a brief, more for a board, and those that the person liked."""

import re
from dataclasses import replace

from bot.conversation import actions, boards, pages, voting
from bot.conversation.messages import Post, Reply, Sheet
from bot.conversation.turn import Turn
from bot.people.history import Search, step
from bot.texts import wording
from core.boards import choosing
from core.boards.board import Board, one_line
from core.boards.contents import MAX_EXAMPLES

MAX_FROM_BRIEF = 60
LIKED_AT_ONCE = 20
"""With four buttons each, they fit one Telegram post."""
_TITLE_LENGTH = 60
_FIRST_CLAUSE = re.compile(r".+?(?=[.,;:!?](?:\s|$)|[。，；：！？\n]|$)")


def make(turn: Turn, brief: str = "", count: int | None = None, token: str = "") -> Reply:
    """Makes a new board from a brief or, given none, from a search: by default, that in hand."""
    if brief:
        search: Search | None = Search(steps=(step(brief),))
    else:
        search = turn.search(token) if token else turn.current_search()
    if search is None or not (search.has_examples or turn.app.searcher.read(search).terms):
        raise turn.refusal("board.needs_brief")
    if turn.view.is_empty:
        raise pages.nothing_to_search(turn)
    limit = min(MAX_FROM_BRIEF, turn.boards.limits.pictures)
    if not 0 < (count := count or choosing.BOARD_SIZE) <= limit:
        raise turn.refusal("board.too_many_at_once", limit=limit)
    request = replace(search, seen=())
    found = choosing.for_brief(turn.app.searcher, request, turn.view, turn.person, count)
    if not found.pictures:
        raise turn.refusal("search.no_match")
    name = turn.boards.free_name(name_for(search.text) or turn.say("board.new"))

    def filled(board: Board) -> Board:
        named = replace(board.renamed(name), brief="\n".join(search.steps))
        return named.adding(picture.hash for picture in found.pictures)

    opening = "\n".join(wording.about_page(found, turn.language))
    return replace(boards.present(turn, turn.boards.create(filled), opening), query=found.query)


def name_for(brief: str) -> str:
    """A brief's first clause, which usually says what the job is."""
    clause = _FIRST_CLAUSE.match(brief.strip())
    name = wording.shortened(one_line(clause[0]) if clause else "", _TITLE_LENGTH)
    return name[:1].upper() + name[1:]


def more(turn: Turn, board: str = "") -> Reply:
    """Shows a page of pictures that suit a board and add variety."""
    contents = turn.contents(turn.boards.get(board))
    turn.boards.switch(contents.board.id)
    if not contents.hashes:
        return boards.present(turn, contents.board)
    found = choosing.for_board(contents, turn.person)
    if not found.pictures:
        raise turn.refusal("search.no_more")
    request = replace(choosing.request_for(contents), seen=contents.hashes)
    return pages.present(turn, Search(**vars(request), previous=turn.last_token()), found)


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
