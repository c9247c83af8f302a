"""Filters as a mask over a view, and the clutter that a search sets aside."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import reduce
from itertools import groupby

import numpy as np

from core.analysis.kinds import CLUTTER, Kind
from core.analysis.pictures import Mask
from core.index.facts import ViewFacts, look_up
from core.index.features import View
from core.store.facts import EPOCH
from lexicon.errors import Problem
from lexicon.mood import Floats
from lexicon.parse.filter_types import (
    WHEN,
    Annual,
    Facet,
    Filter,
    HasText,
    InFolder,
    InPlace,
    MinSize,
    OfKind,
    Period,
    Ratio,
    Recent,
    SameDay,
    Shape,
)
from lexicon.query import Query, Via

PRIVATE_FACETS = WHEN | {Facet.PLACE, Facet.FOLDER, Facet.TEXT}
"""What only the owner may filter by, unless a share allows it."""
_KINDS = {"photo": Kind.PHOTO, "painting": Kind.PAINTING, "screenshot": Kind.SCREENSHOT}
# Subjects that ask for what would otherwise be set aside.
_ASKS_FOR = {
    Kind.SCREENSHOT: re.compile(
        r"\b(?:screen|chat|conversation|message|document|receipt|invoice|bill|ticket|form|text"
        r"|page|paper|letter|note|menu|recipe|spreadsheet|table of|chart|code|app|ui|interface"
        r"|dashboard|web ?site|web ?page|tweet|e-?mail|map)s?\b|屏幕|聊天|对话|短信|文档|文件|文字"
        r"|收据|发票|小票|账单|菜单|表格|代码|界面|网页|网站|邮件|地图|二维码",
        re.IGNORECASE,
    ),
    Kind.BLANK: re.compile(r"\b(?:blank|swatch|solid|lens cap|(?:over|under)exposed)|空白|纯色|曝"),
}


class NoDay(Problem):
    """ "That day" was said with no picture to take it from."""

    code = "no_day"


@dataclass(frozen=True)
class Shortfall:
    """Why filters leave nothing."""

    filters: tuple[Filter, ...]
    """Those of the facet that took the last pictures away."""
    alone: bool
    """Whether they leave nothing even without the others."""
    lacking: int
    """How many of the view's pictures lack the fact that they test."""


@dataclass(frozen=True, eq=False)
class Selection:
    """The pictures of a view that one search may show."""

    passing: Mask
    clutter: Mask
    """Those of `passing` that are ranked only to be counted."""
    documents: Mask
    """Screenshots look alike whatever they say, so none is taken for another's duplicate."""
    area: Floats
    """In pixels, to choose between copies; 0 for `documents`."""
    shortfall: Shortfall | None = None

    @classmethod
    def of_all(cls, view: View) -> "Selection":
        none = np.broadcast_to(False, view.in_folders.shape)
        return cls(view.in_folders, none, none, np.broadcast_to(np.float32(0), none.shape))


def select(
    view: View, facts: ViewFacts, filters: Sequence[Filter], set_aside: Sequence[Kind]
) -> Selection:
    """Applies the filters: alternatives within a facet, and every facet."""
    passing, shortfall = view.in_folders.copy(), None
    for _, group in groupby(sorted(filters, key=lambda f: f.facet), lambda f: f.facet):
        own = tuple(group)
        mask, known = _facet(own, facts)
        passing &= mask
        is_first = shortfall is None or not shortfall.alone
        if is_first and not _shows_any(view, passing):
            alone = not _shows_any(view, mask)
            if alone or shortfall is None:
                lacking = view.in_folders & ~known
                lacking[view.hidden_with_copies()] = False
                shortfall = Shortfall(own, alone, int(lacking.sum()))
    earlier, later = facts.successions
    passing[earlier.compress(passing.take(later))] = False
    clutter = np.zeros_like(passing)
    for kind in set_aside:
        clutter |= facts.kind == kind.value
    clutter &= passing
    # Whoever names a file, or a folder of nothing else, has asked for it.
    named = any(f.facet in (Facet.FOLDER, Facet.TEXT) and not f.negated for f in filters)
    if named and np.array_equal(clutter, passing):
        clutter[:] = False
    return Selection(passing, clutter, facts.screenshots, facts.area, shortfall)


def unwanted_kinds(query: Query, filters: Sequence[Filter]) -> list[Kind]:
    """The kinds of clutter that a search has not asked for."""
    terms = [term for term in query.terms if term.weight > 0]
    subjects = " ".join(f"{t.text} {t.match}" for t in terms if t.via is Via.SUBJECT)
    wanted = {kind for kind, words in _ASKS_FOR.items() if words.search(subjects)}
    wanted |= {_KINDS[f.name] for f in filters if isinstance(f, OfKind) and not f.negated}
    if any(t.text.startswith("#") for t in terms) or (
        terms and all(t.via is Via.COLOUR for t in terms)
    ):
        wanted.add(Kind.BLANK)
    return [kind for kind in CLUTTER if kind not in wanted]


def _shows_any(view: View, mask: Mask) -> bool:
    """Hidden pictures do not count, or a guest could tell from the answer that one is there."""
    if not len(view.hidden):
        return bool((mask & view.in_folders).any())
    rows = np.flatnonzero(mask & view.in_folders)
    return any(len(view.showable(rows[at : at + 32])) for at in range(0, len(rows), 32))


def _facet(filters: Sequence[Filter], facts: ViewFacts) -> tuple[Mask, Mask]:
    """Which pictures pass the filters of one facet, and which have the fact at all."""
    tests = [(each.negated, *_test(each, facts)) for each in filters]
    known = reduce(np.logical_or, [has for _, _, has in tests])
    wanted = [fits for negated, fits, _ in tests if not negated]
    mask = reduce(np.logical_or, wanted) if wanted else known
    for negated, fits, _ in tests:
        if negated:
            mask = mask & ~fits
    return mask, known


def _test(found: Filter, facts: ViewFacts) -> tuple[Mask, Mask]:
    match found:
        case Period() | Recent() | Annual():
            return _on_days(found, facts) if facts.dated.any() else facts.dated, facts.dated
        case SameDay():
            raise NoDay
        case InPlace():
            # Pictures from before cameras had GPS are in a folder named after the place.
            filed = facts.in_folder(found.name) & ~facts.located
            return facts.at_place(found.name) | filed, facts.located | filed
        case InFolder():
            return facts.in_folder(found.name), facts.named
        case HasText():
            has = facts.named if found.negated else facts.having(found.field)
            return facts.with_words([found.field], found.text), has
        case Shape() | Ratio() | MinSize():
            return facts.of_size(found.fits), facts.sized
        case OfKind():
            # The colour engine knows a screenshot, though not what another picture is.
            has = facts.is_read if found.name == "screenshot" else facts.knows_kinds
            return facts.kind == _KINDS[found.name].value, has


def _on_days(found: Period | Recent | Annual, facts: ViewFacts) -> Mask:
    first, last, days = facts.days
    # The day before the first stands for having no date.
    origin, wanted = EPOCH.date() + timedelta(first - 1), np.zeros(last - first + 2, bool)
    newest = origin + timedelta(len(wanted) - 1)
    if isinstance(found, Annual):
        spans = found.spans(origin.year, newest.year)
    else:
        period = found.period(newest) if isinstance(found, Recent) else found
        spans = [(period.first or origin, period.last or newest)]
    for start, end in spans:
        wanted[max(1, (start - origin).days) : max(0, (end - origin).days + 1)] = True
    return look_up(wanted, days)
