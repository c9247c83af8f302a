"""Ties words to given pictures: the one that a phrase means, and the moods of a whole view."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.app import App
from core.index.features import View
from lexicon.query import Language, Query

PLAUSIBLE = 0.5
"""Half the evidence that a reason needs, since the person has seen the picture; set by eye."""
MOOD_SAMPLE = 150
"""Pictures that stand for a library; enough to find its commonest moods, in well under a second."""


def best_among(app: App, query: Query, digests: Sequence[str], view: View) -> str | None:
    """The picture that the words describe best, unless they plainly describe none of them."""
    shown = app.gallery.shown(digests, view)
    if not (shown and app.ranker.can_rank(query)):
        return None
    pictures, blend = view.pictures[list(shown.values())], app.ranker.blend(query, view, 0)
    best = int(blend.score(pictures).argmax())
    demands = [signal.required or signal.reason.kind == "colour" for signal in blend.signals]
    evidence = blend.evidence(pictures)[demands, best]
    return list(shown)[best] if evidence.min(initial=np.inf) > PLAUSIBLE else None


def common_moods(app: App, view: View, language: Language, count: int) -> list[str]:
    """The mood words that the view is richest in."""
    sample = (view.pictures[[row]] for row in view.sample(MOOD_SAMPLE).tolist())
    words = Counter(word for each in sample for word in app.searcher.mood_words(each, language))
    return [word for word, _ in words.most_common(count)]
