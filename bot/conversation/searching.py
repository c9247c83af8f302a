"""Typed words and their follow-ups: decides what the next search is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.conversation import actions, basics, pages, palettes, results, voting
from bot.conversation.followups import LAST, FollowUp, adjusts, follow_up
from bot.conversation.messages import Intent, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search, step
from bot.texts import wording
from lexicon.query import Query
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import length_of

MAX_STEPS = 20


def interpret(turn: Turn, text: str) -> tuple[Intent, Callable[[], Reply]]:
    """What typed words want, and the call that answers them."""
    if asked := follow_up(text, turn.app.words.read):
        return asked.intent, partial(_follow_up, turn, asked)
    query = understood(turn, text)
    continues = query.terms and (adjusts(query) or turn.replied_token is not None)
    if continues and (current := turn.current_search()):
        return Intent.REFINE, partial(pages.show, turn, _refined(current, text))
    return Intent.SEARCH, partial(_start, turn, text, query)


def new_search(turn: Turn, text: str) -> Reply:
    """Searches for the words, whatever came before."""
    return _start(turn, text, understood(turn, text))


def _start(turn: Turn, text: str, query: Query) -> Reply:
    if not query.terms:
        return suggest(turn, text)
    return pages.show(turn, Search(steps=(step(text),), previous=turn.last_token()))


def understood(turn: Turn, text: str) -> Query:
    query = turn.app.words.read(text)
    turn.app.annotations.note_missing(turn.person, query)
    return query


def suggest(turn: Turn, text: str) -> Reply:
    words = turn.app.words.reader.suggest(text, turn.language)
    key = "search.not_understood" if text.strip() else "search.empty"
    line = turn.say(key, words=wording.listed(words, turn.language))
    return Reply.of(Post(line, buttons=basics.word_buttons(words)))


def surprise(turn: Turn, _: str) -> Reply:
    """Searches for the mood of a random picture, which the library is sure to have."""
    word = turn.app.searcher.random_word(turn.view, turn.language)
    if word is None:
        raise pages.nothing_to_search(turn)
    return new_search(turn, word)


def more(turn: Turn, action: actions.More) -> Reply:
    """Shows the next page."""
    search = turn.search(action.token)
    return pages.show(turn, replace(search, seen=search.seen + search.page, previous=search.token))


def undo(turn: Turn, action: actions.Undo) -> Reply:
    """Shows the page before."""
    previous = turn.search(action.token).previous
    earlier = turn.services.history.get(previous, turn.message.chat) if previous else None
    if earlier is None:
        raise turn.refusal("search.nothing_to_undo")
    return pages.show(turn, earlier)


def restart(turn: Turn, _: actions.Restart) -> Reply:
    """Drops the current search."""
    turn.services.history.start_over(turn.person, turn.message.chat)
    return (turn.acknowledge if turn.in_group else turn.line)("search.started_over")


def nudge(turn: Turn, action: actions.Nudge) -> Reply:
    """Refines a search as if the button's label had been typed."""
    return pages.show(turn, _refined(turn.search(action.token), turn.say(f"search.{action.tone}")))


def compare(turn: Turn, action: actions.Compare) -> Reply:
    """Searches by the same examples in another aspect."""
    search = turn.search(action.token)
    # A photo's card has no page to go back to.
    previous = search.token if search.page else search.previous
    return pages.show(
        turn, replace(search, aspect=action.aspect or None, seen=(), previous=previous)
    )


def similar(turn: Turn, action: actions.Similar) -> Reply:
    """Searches for pictures like a result."""
    turn.picture(action.digest)
    return pages.show(
        turn, Search(liked=(action.digest,), previous=turn.search(action.token).token)
    )


def steered(turn: Turn, search: Search, asked: FollowUp) -> Search:
    """A look-alike search with the words that came with it, if they mean anything."""
    steps = (step(asked.rest),) if understood(turn, asked.rest).terms else ()
    return replace(search, steps=steps, aspect=asked.aspect, seen=())


def _follow_up(turn: Turn, asked: FollowUp) -> Reply:
    match asked.intent:
        case Intent.HELP:
            return basics.show_help(turn, "")
        case Intent.SMALLTALK:
            return Reply() if turn.in_group else turn.line("chat.welcome_back")
        case Intent.RESTART:
            return restart(turn, actions.Restart())
        case Intent.PALETTE:
            return palettes.for_text(turn, "")
    current = turn.current_search()
    if current is None:
        raise turn.refusal("search.none_yet")
    if asked.intent is Intent.MORE:
        return more(turn, actions.More(current.token))
    if asked.intent is Intent.UNDO:
        return undo(turn, actions.Undo(current.token))
    chosen = _pointed_at(turn, current, asked.numbers)
    if asked.intent is Intent.SIMILAR:
        return _look_alikes(turn, current, chosen, asked)
    if not chosen:
        raise turn.refusal("result.which_to_vote_on")
    if asked.intent is Intent.OPEN:
        return results.open_result(turn, actions.Open(current.token, chosen[0]))
    return voting.typed(turn, current, chosen, -1 if asked.dislikes else 1)


def _pointed_at(turn: Turn, search: Search, numbers: tuple[int, ...]) -> tuple[str, ...]:
    """The numbered pictures; given none, the opened one that is replied to or came last."""
    if not numbers and turn.replied_token is not None:
        return tuple(a.digest for a in turn.message.replied if isinstance(a, actions.Similar))
    if not numbers:
        return (search.opened,) if search.opened else ()
    places = [len(search.page) if number == LAST else number for number in numbers]
    if any(not 1 <= place <= len(search.page) for place in places):
        raise turn.refusal("search.no_such_number")
    return tuple(dict.fromkeys(search.page[place - 1] for place in places))


def _look_alikes(turn: Turn, current: Search, chosen: tuple[str, ...], asked: FollowUp) -> Reply:
    if chosen or current.has_examples:
        examples = Search(liked=chosen) if chosen else current
        return pages.show(turn, replace(steered(turn, examples, asked), previous=current.token))
    # With no picture to point to, "same but darker" is about the search.
    if turn.app.words.read(asked.rest).terms:
        return pages.show(turn, _refined(current, asked.rest))
    raise turn.refusal("search.which_one")


def _refined(search: Search, text: str) -> Search:
    """Adds a step. Past the limits, the oldest follow-ups go, and the first words last of all."""
    steps = (*search.steps, step(text))
    while len(steps) > MAX_STEPS or sum(map(length_of, steps)) > MAX_QUERY_LENGTH:
        steps = (steps[0], *steps[2:]) if len(steps) > 2 else steps[1:]
    return replace(search, steps=steps, seen=(), previous=search.token)
