"""/taught: all that one person has taught, and withdrawing any of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256

from bot.conversation import actions, rating
from bot.conversation.messages import Button, Post, Reply, Sheet, in_rows
from bot.conversation.turn import Caller, Turn
from bot.texts import wording
from core.learning.emotion.ratings import HIGHEST
from core.learning.feedback import split_query
from core.ranking.page import PAGE_SIZE

LESSONS_A_PAGE = 12
_TITLE_LENGTH, _LABEL_LENGTH = 80, 24
_VERDICTS = {1.0: "taught.liked", -1.0: "taught.disliked"}


@dataclass(frozen=True)
class Lesson:
    """A person's ratings on one pair, their votes on one search, a word, or an added pair."""

    kind: actions.LessonKind
    key: str
    title: str
    detail: str
    withdraw: Callable[..., object]
    """Given a picture's hash, it withdraws only the mark on that picture."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """The rating or vote on each picture, by hash. Some may no longer be shown."""


def lessons(caller: Caller) -> list[Lesson]:
    """All that the person has taught, and the added pairs that they may remove."""
    return [lesson for find in _FINDERS.values() for lesson in find(caller)]


def lesson(caller: Caller, kind: actions.LessonKind, key: str) -> Lesson:
    """One of the person's lessons, or a refusal."""
    if found := next((each for each in _FINDERS[kind](caller) if each.key == key), None):
        return found
    raise caller.refusal("taught.gone")


def list_all(turn: Turn, start: int = 0) -> Reply:
    """Lists the person's lessons, each with a button that opens it."""
    everything = lessons(turn)
    start = start if start < len(everything) else 0
    page, following = everything[start : start + LESSONS_A_PAGE], start + LESSONS_A_PAGE
    lines = [turn.say("taught.choose" if page else "taught.nothing")]
    for kind in dict.fromkeys(each.kind for each in page):
        lines += ["", turn.say(f"taught.{kind}")]
        lines += [f"• {each.title} — {each.detail}" for each in page if each.kind == kind]
    buttons = [
        Button(
            turn.say(f"taught.open_{each.kind}", name=wording.shortened(each.title, _LABEL_LENGTH)),
            actions.ShowLesson(each.kind, each.key),
        )
        for each in page
    ]
    if following < len(everything):
        buttons.append(turn.button("search.more", actions.ListLessons(following)))
    return Reply.of(Post("\n".join(lines), buttons=in_rows(buttons, 2)))


def show(turn: Turn, action: actions.ShowLesson) -> Reply:
    """Shows one lesson with its pictures, and offers to withdraw each or all."""
    found, gallery = lesson(turn, action.kind, action.key), turn.app.gallery
    ids = list(gallery.shown(list(found.marks), turn.view).values())
    start = action.start if action.start < len(ids) else 0
    pictures = gallery.pictures(ids[start : start + PAGE_SIZE], turn.view)
    withdraw = partial(actions.Withdraw, found.kind, found.key)
    marks, singly = [], []
    for number, picture in enumerate(pictures, 1):
        marks.append(f"({number}) {found.marks[picture.hash]}")
        singly.append(turn.button("taught.withdraw_one", withdraw(picture.hash), number=number))
    moves = [
        turn.button(f"taught.withdraw_{found.kind}", withdraw()),
        turn.button("taught.back", actions.ListLessons()),
    ]
    if start + PAGE_SIZE < len(ids):
        moves.append(turn.button("search.more", replace(action, start=start + PAGE_SIZE)))
    text = "\n".join(filter(None, (found.title, found.detail, "   ".join(marks))))
    sheet = Sheet(title=found.title, pictures=pictures) if pictures else None
    return Reply.of(Post(text, sheet, buttons=(*in_rows(singly, 3), tuple(moves))))


def withdraw(turn: Turn, action: actions.Withdraw) -> Reply:
    """Withdraws a lesson, or its mark on one picture."""
    found = lesson(turn, action.kind, action.key)
    withdraw_from(turn, found, action.digest)
    if action.digest:
        return turn.acknowledge("taught.withdrawn_one")
    back = (turn.button("taught.back", actions.ListLessons()),)
    text = turn.say("taught.withdrawn", name=found.title)
    return Reply.of(Post(text, buttons=(back,), replaces=True))


def withdraw_from(caller: Caller, found: Lesson, digest: str) -> None:
    """Withdraws the mark on one picture or, given none, the whole lesson."""
    if not digest:
        found.withdraw()
    elif digest in found.marks:
        found.withdraw(digest)
    else:
        raise caller.refusal("taught.gone")


def _ratings(caller: Caller) -> Iterator[Lesson]:
    ratings = caller.app.ratings
    counts = ratings.counts(caller.person)
    for name, pair in rating.known_pairs(caller).by_name().items():
        if name in counts:
            marks = {
                h: f"{value:g}/{HIGHEST}" for h, value in ratings.given(caller.person, pair).items()
            }
            learned = rating.learned(caller, rating.OrientedPair(pair)) or caller.say(
                "taught.not_in_use"
            )
            detail = f"{caller.say('taught.rating_count', count=len(marks))} {learned}"
            title, undo = (
                pair.label(caller.language),
                partial(ratings.withdraw, caller.person, pair),
            )
            yield Lesson("ratings", pair.key, title, detail, undo, marks)


def _words(caller: Caller) -> Iterator[Lesson]:
    annotations = caller.app.annotations
    for word, mood in annotations.given(caller.person).items():
        undo = partial(annotations.withdraw, caller.person, word)
        yield Lesson("word", _key(word), word, " ".join(map(str, mood)), undo)


def _pairs(caller: Caller) -> Iterator[Lesson]:
    ratings = caller.app.ratings
    for pair in filter(partial(rating.may_remove, caller), ratings.pairs.own()):
        own = len(ratings.given(caller.person, pair))
        others = ratings.count_of_others(caller.person, pair)
        detail = caller.say("taught.pair_count", own=own, others=others)
        undo = partial(ratings.pairs.remove, pair, with_ratings=True)
        yield Lesson("pair", pair.key, pair.label(caller.language), detail, undo)


def _votes(caller: Caller) -> Iterator[Lesson]:
    votes = caller.app.votes
    for query, values in votes.given(caller.person).items():
        examples, steps = split_query(query)
        parts = [caller.say("search.alike_title") if examples else "", *steps]
        title = wording.shortened(wording.SEPARATOR.join(filter(None, parts)), _TITLE_LENGTH)
        marks = {h: caller.say(_VERDICTS.get(value, "taught.sent")) for h, value in values.items()}
        likes = sum(value > 0 for value in values.values())
        detail = caller.say("taught.vote_count", likes=likes, dislikes=len(values) - likes)
        undo = partial(votes.withdraw, caller.person, [query])
        yield Lesson("votes", _key(query), title or "…", detail, undo, marks)


def _key(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


_FINDERS: dict[actions.LessonKind, Callable[[Caller], Iterator[Lesson]]] = {
    "ratings": _ratings,
    "word": _words,
    "pair": _pairs,
    "votes": _votes,
}
