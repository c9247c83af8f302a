"""The one way in: every interface searches, and profiles photos, through a `Searcher`."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from core.analysis.adjectives import nearest_words, overuse
from core.analysis.looks import Trait, marked_looks
from core.analysis.pictures import Pictures
from core.facts import PictureFacts
from core.gallery import LARGE_SIZE, Gallery, Picture
from core.imaging.decoding import PictureError, decode, decode_untrusted
from core.imaging.palette import (
    DESIGN_COLOURS,
    Histogram,
    Palette,
    design_palette,
    jpeg_histogram,
    shared_palette,
    unpacked,
)
from core.index.features import FeatureIndex, View
from core.index.selection import Shortfall
from core.indexing.indexer import content_hash
from core.learning.feedback import joined_query
from core.learning.words import Words
from core.palettes.compose import check_size
from core.palettes.editing import Draft
from core.palettes.signal import palette_likeness
from core.palettes.suggest import board_palette, page_palette, restyled, suggest_palettes
from core.ranking.likeness.aspects import Aspect
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.matcher import Likeness, Matcher
from core.ranking.page import PAGE_SIZE
from core.ranking.ranker import Ranker
from core.render.collage import COLLAGE_HEIGHT, draw_collage
from lexicon.errors import Problem
from lexicon.mood import Floats, Mood
from lexicon.parse.edits import step
from lexicon.parse.filter_types import Filter
from lexicon.query import Language, Query, Term, Via
from lexicon.unknown.meanings import Encode

MOOD_WORDS = 3
USUAL_PICTURES = 200
"""A sample of this many says what a view's pictures have in common."""
MOOD_SAMPLE = 150
"""Pictures that stand for a library; enough to find its commonest moods, in well under a second."""
PLAUSIBLE = 0.5
"""Half the evidence that a reason needs, since the person has seen the picture; set by eye."""
THUMBNAIL_SIDE = 32
"""Enough for a picture's main colours, and a JPEG decodes to it many times faster."""
# Bounds the decoded albums in memory: one is analysed while the next is decoded.
_PROFILING = threading.Semaphore(2)


class NeedsModel(Problem):
    """The words name only subjects, which the colour engine cannot see."""

    code = "needs_model"


class FactsNotShared(Problem):
    """The search has nothing but filters that the view does not allow."""

    code = "facts_not_shared"


class ExamplesExpired(Problem):
    """The features of sent photos were made by another engine."""

    code = "examples_expired"


class NoReadablePhoto(Problem):
    """None of the photos can be decoded."""

    def __init__(self, problems: dict[int, PictureError]) -> None:
        first = next(iter(problems.values()))
        super().__init__(first.code, **first.values)
        self.problems = problems


@dataclass(frozen=True)
class SearchRequest:
    """What to search for. A follow-up or a button is an edit of it."""

    steps: tuple[str, ...] = ()
    """What was asked first, then each follow-up."""
    liked: tuple[str, ...] = ()
    """Hashes of the library's pictures that serve as examples."""
    sent: bytes | None = None
    """`Profile.features` of photos that serve as examples; never the photos."""
    aspect: str | None = None
    colours: str = ""
    """A packed palette that pictures should be in."""
    seen: tuple[str, ...] = ()
    """Hashes of the pictures on earlier pages."""
    filters: tuple[Filter, ...] = ()
    """Their words are not in `steps`, so a vote on "happy 2019" is one on "happy"."""
    with_clutter: bool = False

    @property
    def has_examples(self) -> bool:
        return bool(self.liked or self.sent)

    @property
    def examples_key(self) -> str:
        """A hash of the examples or palette, and the aspect; empty if there are none."""
        examples = repr((sorted(self.liked), self.sent, self.colours, self.aspect)).encode()
        return sha256(examples).hexdigest()[:16] if self.has_examples or self.colours else ""


Request = TypeVar("Request", bound=SearchRequest)


@dataclass(frozen=True)
class SearchResult:
    """A page of pictures, and how it came about."""

    query: Query
    pictures: tuple[Picture, ...]
    has_more: bool
    weak: bool
    """The library has little like it."""
    subjects_ignored: bool
    aspects: tuple[Aspect, ...] = ()
    """How the pictures resemble the examples, if there are any."""
    inferred: bool = False
    """Whether `aspects` came from comparing the examples with each other."""
    colours: Palette = ()
    """The palette that was searched by."""
    filters: tuple[Filter, ...] = ()
    """Those that were applied."""
    filters_refused: bool = False
    """Others were left out, since the view may not know dates, places and names."""
    shortfall: Shortfall | None = None
    unread: int = 0
    """How many pictures the filters left out because their headers are yet to be read."""
    set_aside: int = 0
    newest_first: bool = False


@dataclass(frozen=True, eq=False)
class Profile:
    """What a photo, or several taken together, looks and feels like."""

    image: Image.Image
    mood: Mood
    words: list[str]
    looks: list[Trait]
    palette: Palette
    signature: Palette
    """The three colours that search goes by; the first photo's, if there are several."""
    features: bytes
    count: int
    problems: dict[int, PictureError]
    """The photos that were left out, by their place among those given."""


@dataclass(frozen=True)
class Searcher:
    """Searches the library, and profiles pictures."""

    words: Words
    gallery: Gallery
    facts: PictureFacts
    _index: FeatureIndex
    _ranker: Ranker
    _matcher: Matcher
    _model: str
    _encode: Encode | None
    _overuse: WeakKeyDictionary[View, Floats] = field(default_factory=WeakKeyDictionary)

    def worded(self, request: Request, text: str, view: View) -> Request:
        """Adds a text to a request: its filters as filters, and the rest as a step."""
        found = self.facts.extract(text, view, request.filters)
        is_filter = found.filters or found.removed
        adds = self.words.read(found.rest).terms if is_filter else text
        steps = (*request.steps, step(found.rest)) if adds else request.steps
        return replace(request, steps=steps, filters=found.applied_to(request.filters))

    def read(self, request: SearchRequest) -> Query:
        """What the request's words ask for."""
        return self.words.read_steps(request.steps)

    def can_rank(self, query: Query) -> bool:
        """Whether this engine can search by these words alone."""
        return self._ranker.can_rank(query)

    def search(
        self, request: SearchRequest, view: View, person: int, count: int = PAGE_SIZE
    ) -> SearchResult:
        """The best pictures in the view that have not been seen yet."""
        query, likeness = self.read(request), self._likeness(request, view)
        filters = self.facts.allowed(request.filters, view)
        browsing = not (likeness or query.terms)
        if not (likeness or browsing or self.can_rank(query)):
            raise NeedsModel
        if browsing and request.filters and not filters:
            raise FactsNotShared
        examples = likeness.examples.pictures if likeness and request.has_examples else None
        selection = self.facts.selection(
            view, filters, query, examples, with_clutter=request.with_clutter
        )
        seen = self._index.known(request.seen)[1].ids.tolist() if request.seen else []
        if browsing:
            page = self._ranker.browse(view, count, seen, selection, self.facts.ages(view))
        else:
            voted_on = _as_voted_on(query, request)
            page = self._ranker.page(voted_on, view, person, count, likeness, seen, selection)
        result = SearchResult(
            query,
            self.gallery.located(page.results, view),
            page.has_more,
            page.weak,
            page.subjects_ignored,
            filters=filters,
            filters_refused=filters != request.filters,
            shortfall=selection.shortfall,
            unread=self.facts.unread(view) if filters else 0,
            set_aside=page.set_aside,
            newest_first=browsing and bool(view.with_facts),
        )
        if request.colours:
            return replace(result, colours=unpacked(request.colours))
        if likeness:
            return replace(result, aspects=likeness.aspects, inferred=likeness.inferred)
        return result

    def explain(
        self, request: SearchRequest, view: View, person: int, digests: Sequence[str]
    ) -> list[Picture]:
        """Pictures that the view must show, each with the reasons that this search has for it."""
        ids = [self.gallery.id_of(digest, view) for digest in digests]
        if not ids:
            return []
        # A result outlives the examples that led to it.
        examples = replace(request, liked=tuple(self.gallery.shown(request.liked, view)))
        query, likeness = _as_voted_on(self.read(request), request), self._likeness(examples, view)
        reasons = self._ranker.reasons(query, view, person, ids, likeness)
        pictures = zip(self.gallery.pictures(ids, view), reasons, strict=True)
        return [replace(picture, reasons=own) for picture, own in pictures]

    def scores(self, query: Query, pictures: Sequence[Picture], view: View) -> Floats:
        """How well the words describe each of some pictures of the view."""
        features = view.pictures[[picture.id for picture in pictures]]
        return self._ranker.blend(query, view, 0).score(features)

    def presence(
        self, query: Query, things: Sequence[Term], pictures: Sequence[Picture], view: View
    ) -> Floats:
        """The evidence that each picture shows each of a query's things, where 1 is sure."""
        features = view.pictures[[picture.id for picture in pictures]]
        signals = self._ranker.blend(replace(query, text="", terms=tuple(things)), view, 0).signals
        shown = (s.evidence for s in signals if s.reason.kind == "subject" and not s.required)
        return np.array([each(features) for each in shown if each]).reshape(-1, len(features))

    def best_among(self, query: Query, digests: Sequence[str], view: View) -> str | None:
        """The picture that the words describe best, unless they plainly describe none of them."""
        shown = self.gallery.shown(digests, view)
        if not (shown and self.can_rank(query)):
            return None
        pictures, blend = view.pictures[list(shown.values())], self._ranker.blend(query, view, 0)
        best = int(blend.score(pictures).argmax())
        demands = [signal.required or signal.reason.kind == "colour" for signal in blend.signals]
        evidence = blend.evidence(pictures)[demands, best]
        return list(shown)[best] if evidence.min(initial=np.inf) > PLAUSIBLE else None

    def palettes(
        self, query: Query, count: int, size: int = DESIGN_COLOURS, skip: int = 0
    ) -> list[Palette]:
        """Different palettes for the words, best first, after the first `skip`."""
        lexicon = self.words.lexicon
        return suggest_palettes(query, lexicon, count, encode=self._encode, size=size, skip=skip)

    def restyled(self, draft: Draft, query: Query) -> Draft:
        """A palette in the mood of the words, as for "more playful"."""
        return restyled(draft, query, self.words.lexicon)

    def page_palette(self, found: SearchResult, view: View | None = None) -> Palette:
        """The palette that belongs beside a page of results.

        Given their view it is quicker for moods, but may shift a little as the library changes.
        """
        if found.colours:
            return found.colours
        seen, direction = self._histograms(found.pictures[:PAGE_SIZE], THUMBNAIL_SIDE), None
        if view and self._model and all(term.via is not Via.SUBJECT for term in found.query.terms):
            page = view.pictures[[picture.id for picture in found.pictures]]
            usual = view.pictures[view.sample(USUAL_PICTURES)]
            if 0 < len(page) < len(usual):
                direction = page.vectors.mean(axis=0) - usual.vectors.mean(axis=0)
        lexicon = self.words.lexicon
        return page_palette(found.query, lexicon, seen, encode=self._encode, direction=direction)

    def board_palette(self, query: Query, pictures: Sequence[Picture], size: int) -> Palette:
        """The colours of pictures that belong together, as any words would have them."""
        if not query.terms:
            return shared_palette(self._histograms(pictures, 2 * THUMBNAIL_SIDE), check_size(size))
        seen = self._histograms(pictures, THUMBNAIL_SIDE)
        return board_palette(query, self.words.lexicon, seen, size, self._encode)

    def palette_of(self, digests: Sequence[str], view: View, size: int = DESIGN_COLOURS) -> Palette:
        """The colours of some pictures, all of which the view must show."""
        pictures = [self.gallery.picture(digest, view) for digest in digests]
        # One picture must get the palette that it has when opened.
        if len(pictures) == 1:
            return design_palette(self.gallery.large(pictures[0], view), check_size(size))
        return shared_palette(self._histograms(pictures, 2 * THUMBNAIL_SIDE), check_size(size))

    def _histograms(self, pictures: Sequence[Picture], side: int) -> list[Histogram]:
        return [jpeg_histogram(self.gallery.preview(picture), side) for picture in pictures]

    def profile(
        self,
        photos: Sequence[bytes | Path],
        language: Language,
        view: View | None = None,
        *,
        trusted: bool = False,
    ) -> Profile:
        """Profiles photos, which do not join the library. Only the owner's files are `trusted`."""
        size = LARGE_SIZE if len(photos) <= 2 else COLLAGE_HEIGHT
        images, parts, problems = [], [], {}
        with _PROFILING:
            for place, photo in enumerate(photos):
                try:
                    images.append((decode if trusted else decode_untrusted)(photo, size))
                    parts.append(self._examples_of(content_hash(photo), images[-1]))
                except PictureError as error:
                    # With its traceback it would close a cycle that keeps all the files in memory.
                    problems[place] = PictureError(error.reason)
            if not parts:
                raise NoReadablePhoto(problems)
            image = images[0] if len(images) == 1 else draw_collage(images)
        return self._profile(Examples.joined(parts), image, language, view, problems)

    def profile_of(self, picture: Picture, view: View, language: Language) -> Profile:
        """Profiles a picture of the library."""
        examples = self._matcher.of_library(view.pictures[[picture.id]])
        return self._profile(examples, self.gallery.large(picture, view), language, view, {})

    def example_word(self, request: SearchRequest, view: View, language: Language) -> str:
        """What stands for a request's examples: their mood word, or a palette's codes."""
        if request.colours:
            return " ".join(swatch.hex for swatch in unpacked(request.colours))
        return next(iter(self.example_words(request, view, language)), "")

    def example_words(self, request: SearchRequest, view: View, language: Language) -> list[str]:
        """What a request's examples feel like, if it has any."""
        examples = self._examples(request, view)
        return self.mood_words(examples.pictures, language, view) if examples else []

    def random_word(self, view: View, language: Language) -> str | None:
        """The mood of a random picture, which the library is thus sure to have."""
        rows = view.sample(5, seed=None)[:1]
        return self.words_for(rows[0], view, language)[0] if len(rows) else None

    def common_moods(self, view: View, language: Language, count: int) -> list[str]:
        """The mood words that the view is richest in."""
        rows = view.sample(MOOD_SAMPLE).tolist()
        words = Counter(word for row in rows for word in self.words_for(row, view, language))
        return sorted(words, key=lambda word: (-words[word], word))[:count]

    def words_for(self, id: int, view: View, language: Language) -> list[str]:
        """What one picture that was taken from the view feels like."""
        return self.mood_words(view.pictures[[id]], language, view)

    def mood_words(self, pictures: Pictures, language: Language, view: View | None) -> list[str]:
        """What the pictures feel like together, avoiding words that fit much of the view."""
        if view and view not in self._overuse:
            self._overuse[view] = overuse(view.cross_section())
        lexicon, penalties = self.words.lexicon, self._overuse[view] if view else 0
        words = nearest_words(pictures, lexicon, MOOD_WORDS, penalties)
        return [lexicon.name(word, language) for word in words]

    def _profile(
        self,
        examples: Examples,
        image: Image.Image,
        language: Language,
        view: View | None,
        problems: dict[int, PictureError],
    ) -> Profile:
        pictures = examples.pictures
        return Profile(
            image,
            pictures.moods.mean(axis=0),
            self.mood_words(pictures, language, view),
            marked_looks(pictures),
            design_palette(image),
            pictures.palette(0),
            examples.to_bytes(self._model),
            len(pictures),
            problems,
        )

    def _examples_of(self, digest: str, image: Image.Image) -> Examples:
        """A photo that the library has keeps its stored features, so that it has one profile."""
        _, known = self._index.known([digest])
        if len(known) and (known.embeddings.any() or not self._model):
            return self._matcher.of_images([image], known)
        return self._matcher.of_images([image])

    def _examples(self, request: SearchRequest, view: View) -> Examples | None:
        if request.sent:
            if examples := Examples.from_bytes(request.sent, self._model):
                return examples
            raise ExamplesExpired
        ids = [self.gallery.id_of(digest, view) for digest in request.liked]
        return self._matcher.of_library(view.pictures[ids]) if ids else None

    def _likeness(self, request: SearchRequest, view: View) -> Likeness | None:
        if request.colours:
            return palette_likeness(unpacked(request.colours), view)
        examples = self._examples(request, view)
        aspect = Aspect(request.aspect) if request.aspect else None
        return self._matcher.match(examples, view, aspect) if examples else None


def _as_voted_on(query: Query, request: SearchRequest) -> Query:
    """Votes are found by a query's text, which for a look-alike search must name its examples."""
    if not request.examples_key:
        return query
    return replace(query, text=joined_query(request.examples_key, request.steps))
