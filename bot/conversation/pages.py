"""Runs a search and makes its page: the pictures, their caption and their buttons."""

from dataclasses import replace
from typing import get_args

from bot.conversation import actions, palettes, voting
from bot.conversation.messages import Button, ButtonRow, Post, Reply, Sheet
from bot.conversation.turn import Refusal, Turn
from bot.people.history import Search
from bot.texts import wording
from core.ranking.likeness.aspects import CHOOSABLE
from core.ranking.page import PAGE_SIZE
from core.search import SearchResult

MAX_SEEN = 50 * PAGE_SIZE


def show(turn: Turn, search: Search) -> Reply:
    """Answers with the search's next page, and makes it the current search."""
    if turn.view.is_empty:
        raise nothing_to_search(turn)
    found = turn.app.searcher.search(search, turn.view, turn.person)
    if not found.pictures or len(search.seen) >= MAX_SEEN:
        raise turn.refusal("search.no_more" if search.seen else "search.no_match")
    return present(turn, search, found)


def present(turn: Turn, search: Search, found: SearchResult) -> Reply:
    """Answers with a page that has been found, and makes it the current search."""
    searcher = turn.app.searcher
    search = replace(
        search,
        board="",
        kept=0,
        page=tuple(picture.hash for picture in found.pictures),
        opened="",
        implied=searcher.example_word(search, turn.view, turn.language),
    )
    search = replace(search, token=turn.remember(search))
    suggested = searcher.palettes(found.query, 1)
    # A group may post only 20 times a minute, so there the palette rides on the sheet.
    apart = bool(suggested) and not (turn.in_group or search.seen or search.has_examples)
    on_sheet = () if apart else tuple(suggested)
    sheet = Sheet(
        title=wording.title(found, turn.language),
        subtitle=wording.tone(found.query, turn.language),
        pictures=found.pictures,
        palettes=on_sheet,
    )
    page = Post(
        _caption(turn, found),
        sheet,
        choices=voting.numbered_buttons(turn, search, search.page),
        buttons=_buttons(turn, search, found, offer_palettes=bool(on_sheet)),
    )
    palette = [palettes.post(turn, search.token, found.query, suggested)] if apart else []
    return Reply.of(page, *palette, query=found.query)


def nothing_to_search(turn: Turn) -> Refusal:
    """Says why the person's view is empty."""
    if turn.app.watcher.progress:
        return turn.refusal("search.still_indexing")
    return turn.refusal("search.no_pictures" if turn.view.for_owner else "search.nothing_shared")


def aspect_buttons(turn: Turn, token: str) -> ButtonRow:
    """A button for each way in which results can resemble a search's examples."""
    return tuple(
        Button(turn.say(f"words.aspect_{aspect}").capitalize(), actions.Compare(token, aspect))
        for aspect in CHOOSABLE
    )


def _caption(turn: Turn, found: SearchResult) -> str:
    app, lines = turn.app, wording.about_page(found, turn.language)
    if app.gallery.shows_samples(turn.view):
        lines.append(turn.say("search.samples"))
    elif turn.view.for_owner and (progress := app.watcher.progress):
        lines.append(turn.say("search.indexing", done=progress[0], total=progress[1]))
    if turn.view.for_owner and (withheld := app.library.privacy.withheld(new=True)):
        lines.append(turn.say("sharing.withheld_notice", count=len(withheld)))
    credits = [
        f"{number} {wording.shortened(credit.author, 22)}, {wording.shortened(credit.licence, 14)}"
        for number, picture in enumerate(found.pictures, 1)
        if (credit := picture.credit) and (credit.author or credit.licence)
    ]
    if credits:
        lines.append("\n" + turn.say("search.credits", credits=wording.SEPARATOR.join(credits)))
    return "\n".join(lines)


def _buttons(
    turn: Turn, search: Search, found: SearchResult, offer_palettes: bool
) -> tuple[ButtonRow, ...]:
    token = search.token
    nudges = tuple(
        turn.button(f"search.{tone}", actions.Nudge(token, tone)) for tone in get_args(actions.Tone)
    )
    moves = (
        (search.previous, turn.button("search.undo", actions.Undo(token))),
        (offer_palettes, turn.button("search.palettes", actions.ShowPalettes(token))),
        (True, turn.button("search.reset", actions.Restart(token))),
        (found.has_more, turn.button("search.more", actions.More(token))),
    )
    steering = aspect_buttons(turn, token) if search.has_examples else nudges
    return steering, tuple(button for offered, button in moves if offered)
