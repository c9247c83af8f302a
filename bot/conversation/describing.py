"""Ties words to given pictures: the one that a phrase means, and the moods of a whole view."""

from collections import Counter
from collections.abc import Sequence

from core.app import App
from core.index.features import View
from lexicon.query import Language, Query

MOOD_SAMPLE = 150
"""Pictures that stand for a library; enough to find its commonest moods, in well under a second."""


def best_among(app: App, query: Query, digests: Sequence[str], view: View) -> str | None:
    """The picture that the words describe best, unless they plainly describe none of them."""
    shown = app.gallery.shown(digests, view)
    if not (shown and app.ranker.can_rank(query)):
        return None
    scores = app.ranker.blend(query, view, 0).score(view.pictures[list(shown.values())])
    return list(shown)[scores.argmax()] if scores.max() > 0 else None


def common_moods(app: App, view: View, language: Language, count: int) -> list[str]:
    """The mood words that the view is richest in."""
    sample = (view.pictures[[row]] for row in view.sample(MOOD_SAMPLE).tolist())
    words = Counter(word for each in sample for word in app.searcher.mood_words(each, language))
    return [word for word, _ in words.most_common(count)]
