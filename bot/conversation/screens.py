"""What a person is looking at, and which of its pictures their words point to.

A screen is the buttons of a post: the one replied to, or else the last that showed something.
"""

from collections.abc import Sequence

from bot.conversation import actions
from bot.conversation.actions import Action, OnSearch
from bot.conversation.intents.arguments import Arguments
from bot.conversation.intents.labels import Screen
from bot.conversation.messages import Intent, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording

_SIGNS: tuple[tuple[type[Action], Screen], ...] = (
    # The button that gives each kind of post away. The first that a post has decides.
    (actions.Similar, Screen.PICTURE),
    (actions.ExportBoard, Screen.BOARD),
    (actions.Open, Screen.RESULTS),
    (actions.RemoveFilter, Screen.RESULTS),
    (actions.ShowClutter, Screen.RESULTS),
    (actions.Compare, Screen.CARD),
    (actions.ExportPalettes, Screen.PALETTE),
    (actions.ShowPalettes, Screen.PALETTE),
    (actions.Rate, Screen.NONE),
    (actions.Withdraw, Screen.NONE),
)
# A list lies over the screen until the person turns to something else. These buttons give it away.
_NUMBERED_LISTS = (actions.Unhide, actions.Release, actions.Withdraw)
_LISTS = (*_NUMBERED_LISTS, actions.ShowMember, actions.ShowLesson, actions.NewBoard)
_PAGES = (
    actions.ListHidden,
    actions.ListWithheld,
    actions.ListPeople,
    actions.ListLessons,
    actions.ListBoards,
    actions.ShowLesson,
    actions.ShowLiked,
)


def screen_of(turn: Turn) -> Screen:
    """The kind of screen that the message was written on."""
    kind = _kind(turn.on_screen) or Screen.NONE
    return Screen.RESULTS if kind is Screen.NONE and turn.last_search() else kind


def note(turn: Turn, reply: Reply) -> None:
    """Makes the reply the person's screen, if it shows something."""
    history, where = turn.services.history, (turn.person, turn.message.chat)
    if isinstance(turn.message.action, actions.Scroll):
        return
    if reply.intent is not Intent.HIDE:
        history.note_hidden(*where, ())
    if shown := next(filter(None, map(of_post, reply.posts)), None):
        history.note_screen(*where, [action.data for action in shown])
    if reply.posts or not isinstance(turn.message.action, _LISTS):
        buttons = [action for post in reply.posts for action in _actions(post)]
        is_list = reply.intent is not Intent.HIDE and _has(buttons, _LISTS)
        history.note_listing(*where, [action.data for action in buttons if is_list])


def listing(turn: Turn) -> Sequence[Action]:
    """The buttons of the list that the message was written on, such as /hidden; or none."""
    if replied := turn.message.replied:
        return replied if _has(replied, _LISTS) else ()
    stored = turn.services.history.listing(turn.person, turn.message.chat)
    return list(map(actions.parse, stored))


def next_page(turn: Turn) -> Action | None:
    """The button that turns the page of the list in view."""
    buttons = listing(turn) or turn.on_screen
    return next((each for each in buttons if isinstance(each, _PAGES) and each.start), None)


def of_post(post: Post) -> list[Action]:
    """The screen that a post makes, which is empty if it shows nothing."""
    buttons = _actions(post)
    return buttons if _kind(buttons) else []


def adopt(turn: Turn) -> None:
    """Takes the channel's word for what the person is looking at, if it gives one."""
    history, where = turn.services.history, (turn.person, turn.message.chat)
    if (screen := turn.message.screen) is None:
        return
    data = [action.data for action in screen]
    if set(data) != set(history.screen(*where)):
        history.note_screen(*where, data)
    history.return_to(*where, next((a.token for a in screen if isinstance(a, OnSearch)), ""))


def search_in_hand(turn: Turn) -> Search:
    """The search on screen, or a refusal."""
    if search := turn.current_search():
        return search
    raise turn.refusal("search.none_yet")


def chosen(turn: Turn, asked: Arguments) -> tuple[Search, tuple[str, ...]]:
    """The search on screen, and the hashes of at least one picture that the words point to."""
    search = search_in_hand(turn)
    if digests := pointed_at(turn, asked, search.page):
        return search, digests
    raise turn.refusal("result.which")


def pointed_at(turn: Turn, asked: Arguments, shown: Sequence[str]) -> tuple[str, ...]:
    """The pictures meant by number, by what they show, or as "this". It may be none."""
    if asked.places:
        if _has(listing(turn), _NUMBERED_LISTS):
            raise turn.refusal("search.numbers_of_list")
        places = asked.places.among(len(shown))
        if places is None:
            raise turn.refusal("search.no_such_number")
        return tuple(shown[place - 1] for place in places)
    opened = tuple(a.digest for a in turn.on_screen if isinstance(a, actions.Similar))
    query = turn.app.words.read(asked.described)
    if not (query.terms and shown):
        return opened or tuple(shown if len(shown) == 1 else ())
    if best := turn.app.searcher.best_among(query, shown, turn.view):
        return (best,)
    name = wording.shortened(asked.described, wording.MAX_TERM_LENGTH)
    raise turn.refusal("result.not_on_page", words=name)


def _actions(post: Post) -> list[Action]:
    return [b.action for row in (*post.choices, *post.buttons) for b in row if b.action]


def _has(buttons: Sequence[Action], kinds: tuple[type[Action], ...]) -> bool:
    return any(isinstance(each, kinds) for each in buttons)


def _kind(buttons: Sequence[Action]) -> Screen | None:
    kinds = (kind for sign, kind in _SIGNS if _has(buttons, (sign,)))
    return next(kinds, None)
