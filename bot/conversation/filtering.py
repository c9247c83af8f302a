"""Filters in the conversation: which messages are about them, and what they do to a search."""

import re
from dataclasses import replace

from bot.conversation import actions, screens
from bot.conversation.intents.arguments import Arguments
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.intents.reader import Reading
from bot.conversation.messages import Button, ButtonRow, in_rows
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from bot.texts.filters import describe_filter
from core.search import SearchResult
from lexicon.parse.filter_phrases import PICTURES
from lexicon.parse.filter_types import Facet, Filter, Period, SameDay
from lexicon.script import normalise

MAX_BUTTONS = 6
_CHANGES = re.compile(
    r"\b(?:only|just|instead|but|also|too|now|same|about|ones|those|these|them|no|not|without"
    r"|except|exclude)\b|只|换|改|呢|不|也|再|其中|这些|去掉|除了"
)
_ASKS_ANEW = re.compile(
    rf"{PICTURES}|\b(?:show|find|browse|open|what did|this day)\b|看看|找|拍的|拍了|今[天日]"
)
_NARROWS = re.compile("in |from |with |tagged |在|带|有")
_LIFT = re.compile(
    r"(?:please )?(?:remove|drop|forget(?: about)?|clear|lose|ignore|never ?mind) (?:the )?(.+?)"
    r"(?: filter| part| bit)?|(?:去掉|取消|删掉|删除|去除|不限于?)(.+?)(?:的?(?:筛选|限制|条件))?"
    r"|把(.+?)(?:的?(?:筛选|限制|条件))?(?:去掉|取消|删掉)"
)
_WITH_CLUTTER = re.compile(
    r"(?:(?:also )?include|(?:show|bring) back|with) (?:the )?screenshots(?: too)?"
    r"|(?:show (?:me )?|and )?(?:the )?screenshots (?:too|as well)"
    r"|(?:包[括含]|[加带算]上)截[图屏]|截[图屏]也(?:要|可以|行|显示|算上)"
)
# What a date or a place is taken for by a reader that knows little of them.
_MISREADINGS = {"smalltalk", "library", "help", "more"}


def reread(turn: Turn, text: str, screen: Screen, reading: Reading) -> Reading:
    """Corrects the reading of a message that has filters, which the parser is surer of."""
    current, plain = turn.current_search(), normalise(text).strip(" .!。")
    if current and (_WITH_CLUTTER.fullmatch(plain) or _lifted(turn, current, plain)):
        return Reading(Label.REFINE, Arguments(words=text))
    found = turn.app.searcher.facts.extract(text, turn.view, current.filters if current else ())
    if not (found.filters or found.removed):
        return reading
    label, asked = reading.label, reading.arguments
    is_own = any(isinstance(each, SameDay) for each in found.filters)
    if found.rest and not (is_own and label.intent == "explain"):
        intents = turn.services.intents
        without = intents.read(found.rest, screen)
        if without.label is Label.BOARD_MAKE and not without.choices:
            return Reading(without.label, intents.arguments(text, without.label, screen))
        if reading.choices or label.intent in _MISREADINGS:
            label = without.label
        if label is Label.SEARCH and found.removed:
            label = Label.REFINE
        # A refinement's own words will do, if no filter went with its asides.
        kept = turn.app.searcher.facts.extract(asked.words, turn.view).filters == found.filters
        is_edit = label is reading.label and (asked.replaces or asked.part or kept)
        if label not in (Label.SEARCH, Label.REFINE) or is_edit:
            return reading
        return Reading(label, Arguments(words=text, count=asked.count))
    if screen in (Screen.BOARD, Screen.PALETTE) and label.intent in ("board", "export", "palette"):
        return reading
    names_one = any(each.facet in (Facet.FOLDER, Facet.TEXT) for each in found.filters)
    # A shape is nothing to browse by, even where its name says "picture", as 横图 does.
    browses = _ASKS_ANEW.search(plain) and any(f.facet is not Facet.SHAPE for f in found.filters)
    is_new = browses or (names_one and not _NARROWS.match(plain))
    changes = bool(found.removed or _CHANGES.search(plain) or not is_new)
    if screen is Screen.BOARD:
        changes = label is Label.REFINE and bool(_CHANGES.search(plain))
    follows = current and changes and not is_own
    return Reading(Label.REFINE if follows else Label.SEARCH, Arguments(words=text))


def applied(turn: Turn, search: Search, text: str) -> tuple[Search, str]:
    """The search with the text's filters, and the words that are left."""
    plain = normalise(text).strip(" .!。")
    if lifted := _lifted(turn, search, plain):
        return replace(search, filters=tuple(f for f in search.filters if f not in lifted)), ""
    if _WITH_CLUTTER.fullmatch(plain):
        kept = tuple(f for f in search.filters if f.facet is not Facet.KIND)
        return replace(search, filters=kept, with_clutter=True), ""
    found = turn.app.searcher.facts.extract(text, turn.view, search.filters)
    found = replace(found, filters=tuple(_resolved(turn, each) for each in found.filters))
    return replace(search, filters=found.applied_to(search.filters)), found.rest


def buttons(turn: Turn, token: str, found: SearchResult) -> tuple[ButtonRow, ...]:
    """A button to remove each filter, and one to bring back what was set aside."""
    row = [
        Button(
            f"✕ {wording.shortened(describe_filter(each, turn.language), wording.MAX_TERM_LENGTH)}",
            actions.RemoveFilter(token, place),
        )
        for place, each in enumerate(found.filters[:MAX_BUTTONS])
    ]
    if found.set_aside:
        row.append(turn.button("filter.show_clutter", actions.ShowClutter(token)))
    return in_rows(row, 2)


def _lifted(turn: Turn, search: Search, plain: str) -> list[Filter]:
    """The filters in force that "drop 2019" or 去掉三亚 names."""
    match = _LIFT.fullmatch(plain) if search.filters else None
    if not match or not match.lastindex:
        return []
    name = match[match.lastindex].strip()
    named = {_label(each) for each in turn.app.searcher.facts.extract(name, turn.view).filters}
    return [
        each
        for each in search.filters
        if not each.negated
        and (_label(each) in named or name in (_label(each), normalise(getattr(each, "name", ""))))
    ]


def _label(found: Filter) -> str:
    return normalise(describe_filter(found, "en"))


def _resolved(turn: Turn, found: Filter) -> Filter:
    """Turns "that day" into the day of the picture that is meant."""
    if not (isinstance(found, SameDay) and turn.view.with_facts):
        return found
    search = screens.search_in_hand(turn)
    if found.number is not None and not 0 < found.number <= len(search.page):
        raise turn.refusal("search.no_such_number")
    opened = tuple(a.digest for a in turn.on_screen if isinstance(a, actions.Similar))
    meant = search.page[found.number - 1 :][:1] if found.number else opened or search.page
    facts = (
        turn.app.searcher.facts.of(turn.picture(digest).id, turn.view)
        for digest in turn.app.gallery.shown(meant, turn.view)
    )
    days = {each.taken.date() if each and each.taken else None for each in facts}
    if len(days) != 1:
        raise turn.refusal("filter.no_day")
    if (day := days.pop()) is None:
        raise turn.refusal("filter.undated")
    return Period(day, day, phrase=found.phrase, negated=found.negated)
