"""Searches and their follow-ups: each handler decides what the next search is."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.conversation import (
    actions,
    basics,
    boards,
    boards_finding,
    filtering,
    pages,
    palettes,
    screens,
)
from bot.conversation.intents.arguments import Arguments
from bot.conversation.messages import Button, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import say, wording
from core.ranking.page import PAGE_SIZE
from lexicon.parse.edits import edit_step, step
from lexicon.query import Query, Term
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of, length_of, normalise

MAX_STEPS = 20
MAX_TERMS_LISTED = 24
"""Each has three buttons, and Telegram allows a post 100."""


def search(turn: Turn, asked: Arguments) -> Reply:
    """Searches for the words, whatever came before."""
    new, words = filtering.applied(turn, Search(previous=turn.last_token()), asked.words)
    if understood(turn, words).terms:
        new = replace(new, steps=(step(words),))
    elif not new.filters:
        return suggest(turn, asked.words)
    return pages.show(turn, replace(new, size=asked.count or new.size))


def new_search(turn: Turn, text: str) -> Reply:
    """The same, for a command or a button."""
    return search(turn, Arguments(words=text))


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


def refine(turn: Turn, asked: Arguments) -> Reply:
    """Changes the search in hand."""
    current = turn.current_search()
    if current is None:
        return search(turn, asked)
    if asked.dropped:
        return _drop(turn, current, asked)
    if boards_finding.can_steer(turn, current):
        return boards_finding.steer(turn, current.board, asked.words, asked.part)
    filtered, words = filtering.applied(turn, current, asked.words)
    new = understood(turn, words)
    if not new.terms:
        if words == asked.words:
            raise turn.refusal("search.what_to_change")
        return pages.show(turn, refined(filtered))
    old = _replaced(turn, current, new, asked.replaced) if asked.replaces else []
    removals = (edit_step(term, "remove") for term in old)
    return pages.show(turn, refined(filtered, *removals, words))


def reverse(turn: Turn, _: Arguments) -> Reply:
    """Searches for the opposite of the mood in hand."""
    current, moods = _moods(turn)
    steps = []
    for term in moods:
        # Merely avoiding "calm" would not ask for "lively".
        opposite = [edit_step(term, "remove"), f"opposite of {term.match}"]
        steps += opposite if term.weight > 0 else [edit_step(term, "reverse")]
    return pages.show(turn, refined(current, *steps))


def strengthen(turn: Turn, _: Arguments) -> Reply:
    """Gives the mood in hand more weight."""
    current, moods = _moods(turn)
    return pages.show(turn, refined(current, *(edit_step(term, "strengthen") for term in moods)))


def nudge(turn: Turn, action: actions.Nudge) -> Reply:
    """Refines a search as if the button's label had been typed."""
    return pages.show(turn, refined(turn.search(action.token), turn.say(f"search.{action.tone}")))


def list_terms(turn: Turn, action: actions.ListTerms) -> Reply:
    """Offers to remove, strengthen or reverse each term of a search."""
    query, token = turn.app.searcher.read(turn.search(action.token)), action.token
    rows = tuple(
        (
            Button(f"✕ {name}", actions.EditTerm(token, place, "remove")),
            turn.button("search.strengthen", actions.EditTerm(token, place, "strengthen")),
            turn.button("search.reverse", actions.EditTerm(token, place, "reverse")),
        )
        for place, term in enumerate(query.terms[:MAX_TERMS_LISTED])
        for name in [wording.graded_name(term, turn.language)]
    )
    return Reply.of(Post(turn.say("search.edit_terms"), buttons=rows), query=query)


def edit_term(turn: Turn, action: actions.EditTerm) -> Reply:
    """Removes, strengthens or reverses one term of a search."""
    current = turn.search(action.token)
    terms = turn.app.searcher.read(current).terms
    if action.place >= len(terms):
        raise turn.refusal("chat.expired")
    return _show_edited(turn, refined(current, edit_step(terms[action.place], action.change)))


def remove_filter(turn: Turn, action: actions.RemoveFilter) -> Reply:
    """Lifts one of a search's filters."""
    current = turn.search(action.token)
    if action.place >= len(current.filters):
        raise turn.refusal("chat.expired")
    kept = current.filters[: action.place] + current.filters[action.place + 1 :]
    return pages.show(turn, refined(replace(current, filters=kept)))


def show_clutter(turn: Turn, action: actions.ShowClutter) -> Reply:
    """Searches again, with the screenshots and blank frames."""
    return pages.show(turn, refined(replace(turn.search(action.token), with_clutter=True)))


def more(turn: Turn, action: actions.More) -> Reply:
    """Shows the next page."""
    return pages.show(turn, _next_page(turn.search(action.token)))


def reject(turn: Turn, _: Arguments) -> Reply:
    """Shows the next page to someone whom this one did not please, and asks what is wrong."""
    return pages.show(turn, _next_page(screens.search_in_hand(turn)), turn.say("search.rejected"))


def show_count(turn: Turn, asked: Arguments) -> Reply:
    """Shows the page at another size or, for "five more", the next one."""
    current = screens.search_in_hand(turn)
    following = asked.relative or asked.count is None
    wanted = _next_page(current) if following else replace(current, previous=current.token)
    return pages.show(turn, replace(wanted, size=asked.count or current.size))


def keep_and_replace(turn: Turn, asked: Arguments) -> Reply:
    """Pins pictures to their places, and fills the other places anew."""
    current, kept = screens.chosen(turn, asked)
    if board := current.board or current.palette_of:
        return boards_finding.replace_some(turn, board, set(current.page) - set(kept), kept=kept)
    return pages.show(turn, _pinning(current, kept))


def replace_some(turn: Turn, asked: Arguments) -> Reply:
    """Fills some places anew. The other pictures stay, for this page only."""
    current, gone = screens.chosen(turn, asked)
    like = screens.pointed_at(turn, Arguments(asked.like), current.page) if asked.like else ()
    if board := current.board or current.palette_of:
        return boards_finding.replace_some(turn, board, gone, asked.words, like)
    pinned = tuple("" if digest in gone else digest for digest in current.pinned)
    following = replace(_next_page(current), pinned=pinned)
    coming = _successors(turn, following, gone, asked.words, like) if asked.words or like else {}
    staying = [coming.get(digest, "") if digest in gone else digest for digest in current.page]
    return pages.show(turn, following, staying=staying)


def _successors(
    turn: Turn, search: Search, gone: Sequence[str], words: str, like: tuple[str, ...]
) -> dict[str, str]:
    """For each picture that goes, one that has what is asked for in its place."""
    wanted = Search(liked=like, filters=search.filters) if like else search
    wanted = replace(steered(turn, wanted, Arguments(words=words)), seen=search.seen)
    found = turn.app.searcher.search(wanted, turn.view, turn.person, len(gone))
    return dict(zip(gone, (picture.hash for picture in found.pictures), strict=False))


def unpin(turn: Turn, action: actions.Unpin) -> Reply:
    """Lets the pinned pictures go, and shows the next page."""
    return pages.show(turn, replace(_next_page(turn.search(action.token)), pinned=()))


def undo(turn: Turn, action: actions.Undo) -> Reply:
    """Shows the page, or the palettes, before."""
    current = turn.search(action.token)
    if current.palette_of and current.kept and current == turn.last_search():
        return boards.undo(turn)
    previous = current.previous
    earlier = turn.services.history.get(previous, turn.message.chat) if previous else None
    if earlier is None:
        raise turn.refusal("search.nothing_to_undo")
    if earlier.board:
        return boards.show(turn, earlier.board)
    if earlier.about_palettes:
        return palettes.present(turn, earlier)
    return pages.show(turn, earlier, staying=earlier.page)


def show_again(turn: Turn, _: Arguments) -> Reply:
    """Goes back from an opened picture, or from palettes, to their page."""
    current = screens.search_in_hand(turn)
    if current.board:
        return boards.show(turn, current.board)
    return pages.show(turn, current, staying=current.page)


def restart(turn: Turn, _: object) -> Reply:
    """Drops the current search."""
    turn.services.history.start_over(turn.person, turn.message.chat)
    return (turn.acknowledge if turn.in_group else turn.line)("search.started_over")


def compare(turn: Turn, action: actions.Compare) -> Reply:
    """Searches by the same examples in another aspect."""
    current = turn.search(action.token)
    # A photo's card has no page to go back to.
    previous = current.token if current.page else current.previous
    return pages.show(
        turn, replace(current, aspect=action.aspect or None, seen=(), previous=previous)
    )


def similar(turn: Turn, action: actions.Similar) -> Reply:
    """Searches for pictures like a result."""
    turn.picture(action.digest)
    return pages.show(
        turn, Search(liked=(action.digest,), previous=turn.search(action.token).token)
    )


def look_alikes(turn: Turn, asked: Arguments) -> Reply:
    """Searches for pictures like those that the words point to."""
    current = screens.search_in_hand(turn)
    liked = screens.pointed_at(turn, asked, current.page)
    if liked or current.has_examples:
        examples = Search(liked=liked) if liked else current
        return pages.show(turn, replace(steered(turn, examples, asked), previous=current.token))
    # With no picture to point to, "same but darker" is about the search.
    if turn.app.words.read(asked.words).terms:
        return refine(turn, asked)
    raise turn.refusal("search.which_one")


def steered(turn: Turn, examples: Search, asked: Arguments) -> Search:
    """A look-alike search with the words that came with it, if they mean anything."""
    examples, words = filtering.applied(turn, examples, asked.words)
    if understood(turn, words).terms:
        examples = replace(refined(examples, words), previous=examples.previous)
    return replace(examples, aspect=asked.aspect or examples.aspect, seen=())


def _moods(turn: Turn) -> tuple[Search, list[Term]]:
    """The search in hand, and the moods that it wants or, failing those, avoids."""
    current = screens.search_in_hand(turn)
    moods = [term for term in turn.app.searcher.read(current).terms if term.senses]
    if not (wanted := [term for term in moods if term.weight > 0] or moods):
        raise turn.refusal("search.what_to_change")
    return current, wanted


def _drop(turn: Turn, current: Search, asked: Arguments) -> Reply:
    """Takes out the terms or filters that are named. Anything else is left out of the pictures."""
    if named := _named(turn, current, asked.dropped):
        return _show_edited(turn, refined(current, *(edit_step(term, "remove") for term in named)))
    lifted, _ = filtering.applied(turn, current, asked.words)
    if set(lifted.filters) < set(current.filters):
        return _show_edited(turn, refined(lifted))
    denial = say(language_of(asked.dropped) or "en", "words.without", word=asked.dropped)
    return refine(turn, Arguments(words=denial))


def _show_edited(turn: Turn, edited: Search) -> Reply:
    if not (
        edited.has_examples
        or edited.colours
        or edited.filters
        or turn.app.searcher.read(edited).terms
    ):
        raise turn.refusal("search.last_term")
    return pages.show(turn, edited)


def _named(turn: Turn, current: Search, words: str) -> list[Term]:
    """The wanted terms of a search that some words name, in either language."""

    def names(term: Term) -> set[str]:
        senses = (sense.word for sense in term.senses[:1])
        return {normalise(term.text), term.match.removesuffix("s"), *senses}

    said = {normalise(words)}.union(*map(names, turn.app.words.read(words).terms))
    return [t for t in turn.app.searcher.read(current).terms if t.weight > 0 and names(t) & said]


def _replaced(turn: Turn, current: Search, new: Query, named: str) -> list[Term]:
    """The terms that "dogs instead of cats" names, or for "red instead" those of the same sort."""
    if named:
        return _named(turn, current, named)
    wanted = [term for term in turn.app.searcher.read(current).terms if term.weight > 0]
    sorts = {bool(term.senses) or term.via for term in new.terms if term.weight > 0}
    return [term for term in wanted if not term.senses and term.via in sorts]


def _next_page(current: Search) -> Search:
    seen = tuple(dict.fromkeys(current.seen + current.page))
    return replace(current, seen=seen, previous=current.token)


def _pinning(current: Search, kept: Collection[str]) -> Search:
    pinned = tuple(digest if digest in kept else "" for digest in current.page)
    return replace(_next_page(current), pinned=pinned)


def refined(current: Search, *texts: str) -> Search:
    """Adds steps. Past the limits, the oldest follow-ups go, and the first words last of all."""
    steps = (*current.steps, *map(step, texts))
    while len(steps) > MAX_STEPS or sum(map(length_of, steps)) > MAX_QUERY_LENGTH:
        steps = (steps[0], *steps[2:]) if len(steps) > 2 else steps[1:]
    # "Three more" was meant for one page.
    size = max(current.size, PAGE_SIZE) if current.seen else current.size
    return replace(current, steps=steps, seen=(), size=size, previous=current.token)
