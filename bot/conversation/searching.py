"""Typed words and their follow-ups: decides what the next search is."""

from dataclasses import replace

from bot.conversation import basics, pages, palettes, results, voting
from bot.conversation.followups import LAST, FollowUp, Move, adjusts, follow_up
from bot.conversation.messages import Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search, step
from bot.texts import wording
from core.ranking.likeness.aspects import CHOOSABLE, Aspect
from lexicon.query import Query
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import length_of

MAX_STEPS = 20


def on_text(turn: Turn, text: str) -> Reply:
    if move := follow_up(text, turn.app.words.read):
        return _on_move(turn, move)
    return new_search(turn, text, may_refine=True)


def new_search(turn: Turn, text: str, *, may_refine: bool = False) -> Reply:
    query = understood(turn, text)
    if not query.terms:
        return suggest(turn, text)
    continues = may_refine and (adjusts(query) or turn.replied_token is not None)
    if continues and (current := turn.search_in_hand()):
        return pages.show(turn, _refined(current, text))
    return pages.show(turn, Search(steps=(step(text),), previous=turn.last_token()))


def understood(turn: Turn, text: str) -> Query:
    query = turn.app.words.read(text)
    turn.app.annotations.note_missing(turn.person, query)
    return query


def suggest(turn: Turn, text: str) -> Reply:
    words = turn.app.words.reader.suggest(text, turn.language)
    key = "search.not_understood" if text.strip() else "search.empty"
    line = turn.say(key, words=wording.listed(words, turn.language))
    return Reply.of(Post(line, buttons=basics.word_buttons(turn, words)))


def surprise(turn: Turn, _: str) -> Reply:
    """Searches for the mood of a random picture, which the library is sure to have."""
    rows = turn.view.sample(5, seed=None)[:1]
    if not len(rows):
        raise pages.nothing_to_search(turn)
    return new_search(turn, turn.app.mood_words(turn.view.pictures[rows], turn.language)[0])


def more(turn: Turn, token: str) -> Reply:
    search = turn.search(token)
    return pages.show(turn, replace(search, seen=search.seen + search.page, previous=token))


def undo(turn: Turn, token: str) -> Reply:
    previous = turn.search(token).previous
    earlier = turn.services.history.get(previous, turn.message.chat) if previous else None
    if earlier is None:
        raise turn.refusal("search.nothing_to_undo")
    return pages.show(turn, earlier)


def start_over(turn: Turn, _: str = "") -> Reply:
    turn.services.history.start_over(turn.person, turn.message.chat)
    return (turn.acknowledge if turn.in_group else turn.line)("search.started_over")


def nudge(turn: Turn, token: str, name: str) -> Reply:
    if name not in pages.NUDGES:
        raise turn.refusal("chat.expired")
    return pages.show(turn, _refined(turn.search(token), turn.say(f"search.{name}")))


def alike(turn: Turn, token: str, aspect: str) -> Reply:
    """The search's examples again, in one aspect or, given none, in the one that fits them."""
    search = turn.search(token)
    chosen = Aspect(aspect) if aspect in CHOOSABLE else None
    # A photo's card has no page to go back to.
    previous = token if search.page else search.previous
    return pages.show(turn, replace(search, aspect=chosen, seen=(), previous=previous))


def more_like(turn: Turn, token: str, digest: str) -> Reply:
    turn.picture(digest)
    return pages.show(turn, Search(liked=(digest,), previous=turn.search(token).token))


def steered(turn: Turn, search: Search, move: FollowUp) -> Search:
    """A look-alike search with the words that came with it, if they mean anything."""
    steps = (step(move.rest),) if understood(turn, move.rest).terms else ()
    return replace(search, steps=steps, aspect=move.aspect, seen=())


def _on_move(turn: Turn, move: FollowUp) -> Reply:
    if move.move is Move.HELP:
        return basics.show_help(turn, "")
    if move.move is Move.THANKS:
        return Reply() if turn.in_group else turn.line("chat.welcome_back")
    if move.move is Move.START_OVER:
        return start_over(turn)
    if move.move is Move.PALETTE:
        return palettes.for_text(turn, "")
    current = turn.search_in_hand()
    if current is None:
        raise turn.refusal("search.none_yet")
    if move.move is Move.MORE:
        return more(turn, current.token)
    if move.move is Move.UNDO:
        return undo(turn, current.token)
    chosen = _pointed_at(turn, current, move.numbers)
    if move.move is Move.LIKE:
        return _look_alikes(turn, current, chosen, move)
    if not chosen:
        raise turn.refusal("result.which_to_vote_on")
    if move.move is Move.OPEN:
        return results.open_result(turn, current.token, chosen[0])
    return voting.typed(turn, current, chosen, 1 if move.move is Move.VOTE_UP else -1)


def _pointed_at(turn: Turn, search: Search, numbers: tuple[int, ...]) -> tuple[str, ...]:
    """Given no numbers, the opened picture that is replied to, or else the last one opened."""
    if not numbers and turn.replied_token is not None:
        return results.replied_picture(turn)
    if not numbers:
        return (search.opened,) if search.opened else ()
    places = [len(search.page) if number == LAST else number for number in numbers]
    if any(not 1 <= place <= len(search.page) for place in places):
        raise turn.refusal("search.no_such_number")
    return tuple(dict.fromkeys(search.page[place - 1] for place in places))


def _look_alikes(turn: Turn, current: Search, chosen: tuple[str, ...], move: FollowUp) -> Reply:
    if chosen or current.sent or current.liked:
        examples = Search(liked=chosen) if chosen else current
        return pages.show(turn, replace(steered(turn, examples, move), previous=current.token))
    # With no picture to point to, "same but darker" is about the search.
    if turn.app.words.read(move.rest).terms:
        return pages.show(turn, _refined(current, move.rest))
    raise turn.refusal("search.which_one")


def _refined(search: Search, text: str) -> Search:
    """Past the limits, the oldest follow-ups go, and the first words last of all."""
    steps = (*search.steps, step(text))
    while len(steps) > MAX_STEPS or sum(map(length_of, steps)) > MAX_QUERY_LENGTH:
        steps = (steps[0], *steps[2:]) if len(steps) > 2 else steps[1:]
    return replace(search, steps=steps, seen=(), previous=search.token)
