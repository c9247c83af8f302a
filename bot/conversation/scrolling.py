"""Lets a page grow, for adapters that scroll: its numbers run on, and it stays one search."""

from dataclasses import replace

from bot.conversation import actions, voting
from bot.conversation.messages import Post, Reply, Sheet
from bot.conversation.pages import MAX_SEEN
from bot.conversation.turn import Turn
from core.ranking.page import PAGE_SIZE

STEP = 3 * PAGE_SIZE
"""About a wide screen of pictures."""


def scroll(turn: Turn, action: actions.Scroll) -> Reply:
    """Shows what may be seen of a page from one place on. Past its end, it first grows."""
    search, gallery, has_more = turn.search(action.token), turn.app.gallery, True
    if action.start >= len(search.page) > 0:
        seen = (*search.seen, *search.page)
        if len(seen) >= MAX_SEEN:
            return Reply()
        found = turn.app.searcher.search(replace(search, seen=seen), turn.view, turn.person, STEP)
        search = replace(search, page=(*search.page, *(each.hash for each in found.pictures)))
        turn.services.history.note_page(search.token, search.page)
        has_more = found.has_more
    shown = gallery.shown(search.page[action.start :], turn.view)
    more = turn.button("search.more", actions.Scroll(search.token, len(search.page)))
    post = Post(
        figure=Sheet(pictures=gallery.pictures(shown.values(), turn.view)),
        choices=voting.numbered_buttons(turn, search, list(shown)),
        buttons=((more,),) if has_more else (),
    )
    return Reply.of(post) if shown else Reply()
