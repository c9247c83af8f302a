"""Runs a search and makes its page: the pictures, their caption and their buttons."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import get_args

from bot.conversation import actions, filtering, palettes, voting
from bot.conversation.messages import Button, ButtonRow, Post, Reply, Sheet, in_rows
from bot.conversation.turn import Refusal, Turn
from bot.people.history import Search
from bot.texts import wording
from core.ranking.likeness.aspects import CHOOSABLE
from core.ranking.page import PAGE_SIZE
from core.search import SearchResult

MAX_SEEN = 50 * PAGE_SIZE
MAX_PAGE_SIZE = 60
"""Telegram allows a post 100 buttons, and a message the credits of about this many pictures."""
MAX_CAPTION_LENGTH = 1024
"""Telegram's limit. Credits that do not fit get a post of their own."""
BRIEF_TERMS = 4
"""A search of this many terms is probably for a job, so its page offers to make a board."""


def show(turn: Turn, search: Search, remark: str = "", staying: Sequence[str] = ()) -> Reply:
    """Answers with the search's next page, and makes it the current search.

    `staying` takes the place of the pinned pictures, for this page only.
    """
    if turn.view.is_empty:
        raise nothing_to_search(turn)
    if search.size > MAX_PAGE_SIZE:
        search = replace(search, size=MAX_PAGE_SIZE)
        remark = turn.say("search.page_limit", limit=MAX_PAGE_SIZE)
    found = _page(turn, search, staying or search.pinned)
    return present(turn, search, found, remark) if found.pictures else _nothing(turn, search, found)


def show_exactly(turn: Turn, search: Search, digests: Sequence[str], remark: str) -> Reply:
    """Answers with a page of these pictures."""
    searcher = turn.app.searcher
    pictures = tuple(turn.picture(digest) for digest in digests)
    found = SearchResult(searcher.read(search), pictures, False, False, False)
    return present(turn, search, found, remark)


def present(turn: Turn, search: Search, found: SearchResult, remark: str = "") -> Reply:
    """Answers with a page that has been found, and makes it the current search."""
    searcher = turn.app.searcher
    page = tuple(picture.hash for picture in found.pictures)
    beside = palettes.for_page(turn, found)
    # A group may post only 20 times a minute, so there the palette rides on the sheet.
    # So does that of a follow-up, unless it has changed.
    rides = turn.in_group or search.seen or search.has_examples or search.colours
    apart = not rides and (not search.token or palettes.is_new(turn, beside))
    search = replace(
        search,
        board="",
        palette_of="",
        kept=0,
        page=page,
        filters=found.filters,
        palettes=beside.dumps(),
        about_palettes=False,
        pinned=tuple(digest if digest in search.pinned else "" for digest in page),
        implied=searcher.example_word(search, turn.view, turn.language),
    )
    search = replace(search, token=turn.remember(search))
    on_sheet = () if apart else beside.palettes
    sheet = Sheet(
        title=wording.title(found, turn.app.words.lexicon, turn.language),
        subtitle=wording.tone(found.query, turn.language),
        pictures=found.pictures,
        palettes=on_sheet,
    )
    credits = _credits(turn, found)
    caption = _caption(turn, search, found, remark)
    in_caption = len(f"{caption}\n\n{credits}") <= MAX_CAPTION_LENGTH
    post = Post(
        f"{caption}\n\n{credits}" if credits and in_caption else caption,
        sheet,
        choices=voting.numbered_buttons(turn, search, search.page),
        buttons=_buttons(turn, search, found, offer_palettes=bool(on_sheet)),
    )
    others = [Post(credits)] if credits and not in_caption else []
    if apart:
        others.append(palettes.beside_page(turn, search))
    return Reply.of(post, *others, query=found.query, filters=found.filters)


def nothing_to_search(turn: Turn) -> Refusal:
    """Says why the person's view is empty."""
    if progress := turn.indexing():
        return turn.refusal("search.still_indexing", progress=progress)
    return turn.refusal("search.no_pictures" if turn.view.for_owner else "search.nothing_shared")


def aspect_buttons(turn: Turn, token: str) -> ButtonRow:
    """A button for each way in which results can resemble a search's examples."""
    return tuple(
        Button(turn.say(f"words.aspect_{aspect}").capitalize(), actions.Compare(token, aspect))
        for aspect in CHOOSABLE
    )


def _page(turn: Turn, search: Search, staying: Sequence[str]) -> SearchResult:
    """The search's best pictures, around those that stay in their places."""
    searcher, shown = turn.app.searcher, list(turn.app.gallery.shown(staying, turn.view))
    explained = {
        each.hash: each for each in searcher.explain(search, turn.view, turn.person, shown)
    }
    kept = {place: explained[digest] for place, digest in enumerate(staying) if digest in explained}
    request = replace(search, seen=(*search.seen, *(picture.hash for picture in kept.values())))
    # A page that has grown by scrolling may have pictures that stay beyond its size.
    free = max(search.size, max(kept, default=0) + 1) - len(kept)
    found = searcher.search(request, turn.view, turn.person, max(free, 1))
    pictures = list(found.pictures[:free])
    if not (pictures or kept or search.seen) and (found.shortfall or found.set_aside):
        return found
    if len(search.seen) >= MAX_SEEN or not (pictures or (kept and "" not in staying)):
        raise turn.refusal("search.no_more" if search.seen else "search.no_match")
    for place, picture in kept.items():
        pictures.insert(place, picture)
    # The search saw only what is left after those that stay, which are often its best.
    return replace(found, pictures=tuple(pictures), weak=found.weak and not kept)


def _nothing(turn: Turn, search: Search, found: SearchResult) -> Reply:
    """Says what left nothing. The search becomes the current one, so that it can be widened."""
    token = turn.remember(replace(search, page=(), board="", filters=found.filters))
    buttons = filtering.buttons(turn, token, found)
    if search.previous:
        buttons += ((turn.button("search.undo", actions.Undo(token)),),)
    lines = *wording.about_page(found, turn.language), turn.indexing()
    post = Post("\n".join(filter(None, lines)), buttons=buttons)
    return Reply.of(post, query=found.query, filters=found.filters)


def _caption(turn: Turn, search: Search, found: SearchResult, remark: str) -> str:
    app, lines = turn.app, wording.about_page(found, turn.language)
    if pinned := [str(place) for place, digest in enumerate(search.pinned, 1) if digest]:
        lines.append(turn.say("search.pinned", numbers=wording.listed(pinned, turn.language)))
    if remark:
        lines.append(remark)
    if app.gallery.shows_samples(turn.view):
        lines.append(turn.say("search.samples"))
    if progress := turn.indexing():
        lines.append(progress)
    if turn.view.for_owner and (withheld := app.library.privacy.withheld(new=True)):
        lines.append(turn.say("sharing.withheld_notice", count=len(withheld)))
    return "\n".join(lines)


def _credits(turn: Turn, found: SearchResult) -> str:
    credits = [
        f"{number} {wording.shortened(credit.author, 22)}, {wording.shortened(credit.licence, 14)}"
        for number, picture in enumerate(found.pictures, 1)
        if (credit := picture.credit) and (credit.author or credit.licence)
    ]
    return turn.say("search.credits", credits=wording.SEPARATOR.join(credits)) if credits else ""


def _buttons(
    turn: Turn, search: Search, found: SearchResult, offer_palettes: bool
) -> tuple[ButtonRow, ...]:
    token = search.token
    nudges = tuple(
        turn.button(f"search.{tone}", actions.Nudge(token, tone)) for tone in get_args(actions.Tone)
    )
    edits = (
        (found.query.terms, turn.button("search.edit", actions.ListTerms(token))),
        (
            sum(not term.optional for term in found.query.terms) >= BRIEF_TERMS,
            turn.button("board.make", actions.MakeBoard(token)),
        ),
        (any(search.pinned), turn.button("search.unpin", actions.Unpin(token))),
        (offer_palettes, turn.button("search.palettes", actions.ShowPalettes(token))),
    )
    moves = (
        (search.previous, turn.button("search.undo", actions.Undo(token))),
        (True, turn.button("search.reset", actions.Restart(token))),
        (found.has_more, turn.button("search.more", actions.More(token))),
    )
    steering = aspect_buttons(turn, token) if search.has_examples else nudges
    offered = [button for wanted, button in (*edits, *moves) if wanted]
    rows = 1 if len(offered) <= len(steering) else 2
    return (
        steering,
        *filtering.buttons(turn, token, found),
        *in_rows(offered, ceil(len(offered) / rows)),
    )
