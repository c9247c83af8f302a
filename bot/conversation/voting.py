"""Likes and dislikes: casting them, and showing those that stand."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import actions
from bot.conversation.messages import Button, ButtonRow, Post, Reply
from bot.conversation.turn import Caller, Turn
from bot.people.history import INLINE_CHAT, Search

VOTES_FOR_THE_PUBLIC = 300
_TOASTS = {1: "result.liked", -1: "result.disliked", 0: "result.vote_withdrawn"}


def blank_buttons(token: str, digest: str) -> ButtonRow:
    """Like and dislike for a post that many people see, which so shows nobody's vote."""
    return Button("👍", actions.VoteUp(token, digest)), Button(
        "👎", actions.VoteDown(token, digest)
    )


def buttons(turn: Turn, search: Search, digests: Sequence[str]) -> list[ButtonRow]:
    """Like and dislike for each picture. A group shares its posts, so there none is pressed."""
    standing = {} if turn.in_group else _standing(turn, search)
    terms = sorted((term.match, term.weight > 0) for term in turn.app.searcher.read(search).terms)
    query = zlib.crc32(repr((search.examples_key, terms)).encode())
    return [
        tuple(
            replace(button, pressed=standing.get(digest) == value, ballot=f"{digest}:{query}")
            for button, value in zip(blank_buttons(search.token, digest), (1, -1), strict=True)
        )
        for digest in digests
    ]


def numbered_buttons(turn: Turn, search: Search, digests: Sequence[str]) -> tuple[ButtonRow, ...]:
    """The same and keep, after a button that opens the picture if it is on the search's page."""
    openers = {
        digest: (Button(str(number), actions.Open(search.token, digest)),)
        for number, digest in enumerate(search.page, 1)
    }
    pairs = zip(digests, buttons(turn, search, digests), strict=True)
    return tuple(
        (*openers.get(digest, ()), *pair, Button("📌", actions.Keep(digest)))
        for digest, pair in pairs
    )


def pressed(turn: Turn, vote: actions.Vote) -> Reply:
    """Casts a button's vote, or takes it back if it stands."""
    search = turn.services.history.get(vote.token, INLINE_CHAT) or turn.search(vote.token)
    standing = _toggle(turn, search, vote.digest, vote.value)
    return Reply(toast=turn.say(_TOASTS[standing]), vote=standing)


def typed(turn: Turn, search: Search, digests: Sequence[str], value: int) -> Reply:
    """Casts votes that were typed. Saying "I like 3" twice does not take it back."""
    standing = _standing(turn, search)
    for digest in digests:
        if standing.get(digest) != value:
            _toggle(turn, search, digest, value)
    text = turn.say("result.noted_like" if value > 0 else "result.noted_dislike")
    rows = numbered_buttons(turn, search, digests)
    if value > 0 and len(digests) == 1:
        rows += ((turn.button("result.more_like", actions.Similar(search.token, digests[0])),),)
    return Reply.of(Post(text, buttons=rows))


def _standing(turn: Turn, search: Search) -> dict[str, float]:
    return turn.app.votes.standing(turn.person, _alike(turn, search))


def _alike(turn: Turn, search: Search) -> list[str]:
    return turn.app.feedback.alike(turn.person, search.text)


def _toggle(turn: Turn, search: Search, digest: str, value: int) -> int:
    if turn.sender.anonymous:
        raise turn.refusal("result.anonymous")
    turn.picture(digest)
    if not has_room(turn) and digest not in _standing(turn, search):
        raise turn.refusal("result.too_many_votes")
    shown = (*search.seen, *search.page)
    place = shown.index(digest) + 1 if digest in shown else None
    alike = _alike(turn, search)
    return turn.app.votes.toggle(turn.person, digest, search.text, value, place, alike)


def has_room(caller: Caller) -> bool:
    """Whether the person may add another vote."""
    return caller.rights.invited or caller.app.votes.count(caller.person) < VOTES_FOR_THE_PUBLIC
