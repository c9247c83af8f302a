"""Typed words and their follow-ups: decides what the next search is."""

from dataclasses import replace

from bot import wording
from bot.conversation import basics, pages, results
from bot.conversation.followups import FollowUp, Move, follow_up, is_remark
from bot.conversation.history import Search
from bot.conversation.turn import Turn
from bot.messages import Post, Reply
from core.likeness.aspects import CHOOSABLE, Aspect
from lexicon.query import Query

MAX_STEPS = 20
SUGGESTIONS = 6


def on_text(turn: Turn, text: str) -> Reply:
    if move := follow_up(text):
        return _on_move(turn, move)
    if turn.message.overheard and is_remark(turn.lens.words.read(text)):
        return Reply()
    return new_search(turn, text, may_refine=True)


def new_search(turn: Turn, text: str, *, may_refine: bool = False) -> Reply:
    query = understood(turn, text)
    if not query.terms:
        return suggest(turn, text)
    current = turn.search_in_hand()
    if may_refine and current and (query.refines or turn.message.replied_buttons):
        return pages.show(turn, _refined(current, text))
    return pages.show(
        turn, Search(steps=(_step(text),), previous=current.token if current else None)
    )


def understood(turn: Turn, text: str) -> Query:
    query = turn.lens.words.read(text)
    turn.lens.annotations.note_missing(turn.person, query)
    return query


def suggest(turn: Turn, text: str) -> Reply:
    words = turn.lens.words.reader.suggest(text, turn.language)[:SUGGESTIONS]
    key = "search.not_understood" if text.strip() else "search.empty"
    line = turn.say(key, words=wording.listed(words, turn.language))
    return Reply.of(Post(line, buttons=basics.word_buttons(turn, words)))


def surprise(turn: Turn, _: str) -> Reply:
    """Searches for the mood of a random picture, which the library is sure to have."""
    rows = turn.view.sample(5, seed=None)[:1]
    if not len(rows):
        raise pages.nothing_to_search(turn)
    return new_search(turn, turn.lens.mood_words(turn.view.pictures[rows], turn.language)[0])


def more(turn: Turn, token: str) -> Reply:
    search = turn.search(token)
    return pages.show(turn, replace(search, seen=search.seen + search.page, previous=token))


def undo(turn: Turn, token: str) -> Reply:
    previous = turn.search(token).previous
    if previous is None:
        raise turn.refusal("search.nothing_to_undo")
    return pages.show(turn, turn.search(previous))


def start_over(turn: Turn, _: str = "") -> Reply:
    turn.services.history.start_over(turn.person, turn.message.chat)
    return turn.line("search.started_over")


def nudge(turn: Turn, token: str, name: str) -> Reply:
    if name not in pages.NUDGES:
        raise turn.refusal("chat.expired")
    return pages.show(turn, _refined(turn.search(token), turn.say(f"search.{name}")))


def alike(turn: Turn, token: str, aspect: str) -> Reply:
    """The search's examples again, in one aspect or, given none, in the one that fits them."""
    search = turn.search(token)
    chosen = Aspect(aspect) if aspect in CHOOSABLE else None
    return pages.show(turn, replace(search, aspect=chosen, seen=(), previous=token))


def more_like(turn: Turn, token: str, digest: str) -> Reply:
    turn.picture(digest)
    return pages.show(turn, Search(liked=(digest,), previous=turn.search(token).token))


def steered(turn: Turn, search: Search, move: FollowUp) -> Search:
    """A look-alike search with the words that came with it, if they mean anything."""
    steps = (_step(move.rest),) if understood(turn, move.rest).terms else ()
    return replace(search, steps=steps, aspect=move.aspect, seen=())


def _on_move(turn: Turn, move: FollowUp) -> Reply:
    if move.move is Move.HELP:
        return basics.show_help(turn, "")
    if move.move is Move.THANKS:
        return Reply() if turn.in_group else turn.line("chat.welcome_back")
    if move.move is Move.START_OVER:
        return start_over(turn)
    current = turn.search_in_hand()
    if current is None:
        raise turn.refusal("search.none_yet")
    if move.move is Move.MORE:
        return more(turn, current.token)
    if move.move is Move.UNDO:
        return undo(turn, current.token)
    if any(not 1 <= number <= len(current.page) for number in move.numbers):
        raise turn.refusal("search.no_such_number")
    chosen = tuple(current.page[number - 1] for number in move.numbers)
    if move.move is Move.OPEN:
        return results.open_result(turn, current.token, chosen[0])
    liked = chosen or results.replied_picture(turn)
    if not (liked or current.sent or current.liked):
        raise turn.refusal("search.which_one")
    examples = Search(liked=liked) if liked else current
    return pages.show(turn, replace(steered(turn, examples, move), previous=current.token))


def _refined(search: Search, text: str) -> Search:
    steps = (*search.steps, _step(text))
    if len(steps) > MAX_STEPS:
        steps = (steps[0], *steps[2:])
    return replace(search, steps=steps, seen=(), previous=search.token)


def _step(text: str) -> str:
    return " ".join(text.split())
