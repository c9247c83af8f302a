"""Runs a search and makes its page: the sheet, its caption and its buttons."""

from dataclasses import replace

from bot.conversation import palettes, voting
from bot.conversation.messages import Attachment, ButtonRow, Post, Reply
from bot.conversation.turn import Refusal, Turn
from bot.people.history import Search
from bot.texts import wording
from core.ranking.likeness.aspects import CHOOSABLE, Aspect
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.matcher import Likeness
from core.ranking.page import PAGE_SIZE, Page
from core.render import encode_jpeg
from core.render.results import sheet_of
from lexicon.query import Query

NUDGES = ("warmer", "cooler", "brighter", "darker")
MAX_SEEN = 50 * PAGE_SIZE


def show(turn: Turn, search: Search) -> Reply:
    app = turn.app
    if not len(turn.view.rows):
        raise nothing_to_search(turn)
    query = app.words.read_steps(search.steps)
    likeness = likeness_of(turn, search)
    if not likeness and not app.ranker.can_rank(query):
        raise turn.refusal("search.needs_model")
    seen = app.library.ids(search.seen).values()
    page = app.ranker.page(query, turn.view, turn.person, PAGE_SIZE, likeness, seen)
    if not page.results or len(search.seen) >= MAX_SEEN:
        raise turn.refusal("search.no_more" if search.seen else "search.no_match")

    search = replace(search, page=tuple(result.hash for result in page.results), opened="")
    if likeness:
        implied = app.mood_words(likeness.examples.pictures, turn.language)[0]
        search = replace(search, implied=implied)
    search = replace(
        search, token=turn.services.history.add(search, turn.person, turn.message.chat)
    )
    suggested = palettes.suggested(turn, query, 1)
    # A group may post only 20 times a minute, so there the palette rides on the sheet.
    with_palette = bool(suggested) and not (turn.in_group or search.seen or likeness)
    sheet = sheet_of(
        app.library,
        page.results,
        _title(turn, query, likeness),
        wording.tone(query, turn.language),
        suggested[0] if suggested and not with_palette else (),
    )
    post = Post(
        _caption(turn, query, page, likeness),
        Attachment(encode_jpeg(sheet), "moodlens.jpg"),
        voting.numbered_buttons(turn, search, search.page),
        _buttons(turn, search, page, offer_palettes=bool(suggested) and not with_palette),
    )
    if with_palette:
        return Reply.of(post, palettes.post(turn, search.token, query, suggested))
    return Reply.of(post)


def likeness_of(turn: Turn, search: Search) -> Likeness | None:
    matcher = turn.app.matcher
    if search.sent:
        examples = Examples.from_bytes(search.sent, turn.app.analyser.model)
        if examples is None:
            raise turn.refusal("chat.expired")
    elif search.liked:
        examples = matcher.of_library(turn.view.pictures[list(map(turn.picture, search.liked))])
    else:
        return None
    return matcher.match(examples, turn.view, Aspect(search.aspect) if search.aspect else None)


def nothing_to_search(turn: Turn) -> Refusal:
    if turn.app.watcher.progress:
        return turn.refusal("search.still_indexing")
    sees_all = turn.rights.folders is None
    return turn.refusal("search.no_pictures" if sees_all else "search.nothing_shared")


def _title(turn: Turn, query: Query, likeness: Likeness | None) -> str:
    parts = [turn.say("search.alike_title")] if likeness else []
    return wording.SEPARATOR.join(filter(None, [*parts, wording.headline(query, turn.language)]))


def _caption(turn: Turn, query: Query, page: Page, likeness: Likeness | None) -> str:
    app, lines = turn.app, wording.about_page(query, page, likeness, turn.language)
    if app.shows_samples(turn.view):
        lines.append(turn.say("search.samples"))
    elif turn.rights.owner and not turn.in_group and (progress := app.watcher.progress):
        lines.append(turn.say("search.indexing", done=progress[0], total=progress[1]))
    if turn.view.for_owner and (withheld := app.library.privacy.withheld(new=True)):
        lines.append(turn.say("sharing.withheld_notice", count=len(withheld)))
    credits = [
        f"{number} {wording.shortened(credit.author, 22)}, {wording.shortened(credit.licence, 14)}"
        for number, result in enumerate(page.results, 1)
        if (credit := app.credit(result.id, turn.view)) and (credit.author or credit.licence)
    ]
    if credits:
        lines.append("\n" + turn.say("search.credits", credits=wording.SEPARATOR.join(credits)))
    return "\n".join(lines)


def _buttons(turn: Turn, search: Search, page: Page, offer_palettes: bool) -> tuple[ButtonRow, ...]:
    token = search.token
    if search.sent or search.liked:
        steering = aspect_buttons(turn, token)
    else:
        steering = tuple(
            turn.button(turn.say(f"search.{name}"), "nudge", token, name) for name in NUDGES
        )
    offered = {
        "undo": search.previous,
        "palettes": offer_palettes,
        "reset": True,
        "more": page.has_more,
    }
    moves = (
        turn.button(turn.say(f"search.{name}"), name, token) for name in offered if offered[name]
    )
    return steering, tuple(moves)


def aspect_buttons(turn: Turn, token: str) -> ButtonRow:
    return tuple(
        turn.button(turn.say(f"words.aspect_{aspect}").capitalize(), "alike", token, aspect)
        for aspect in CHOOSABLE
    )
