"""Everything that one home folder holds, wired together."""

from collections.abc import Collection
from pathlib import Path

from core.analysis.analyser import Analyser
from core.boards.store import MEMBER_LIMITS, BoardLimits, Boards
from core.facts import PictureFacts
from core.gallery import Gallery
from core.gather.filters import Encoders
from core.gather.gatherings import Gatherings
from core.gather.request import Endpoints
from core.index.facts import FactIndex
from core.index.features import FeatureIndex
from core.indexing.indexer import Indexer
from core.indexing.watcher import Watcher
from core.learning.annotations import Annotations
from core.learning.emotion.models import RatingModels
from core.learning.emotion.ratings import Ratings
from core.learning.emotion.rounds import Rounds
from core.learning.feedback import Feedback
from core.learning.votes import Votes
from core.learning.words import Words
from core.models.directions import Directions
from core.models.encoders import MeaningEncoder, PictureEncoder, TextEncoder
from core.models.store import ModelStore
from core.ranking.captions import WithCaptions
from core.ranking.likeness.matcher import Matcher
from core.ranking.query_signals import QuerySignals
from core.ranking.ranker import Ranker
from core.ranking.signal import SignalSource
from core.search import Searcher, SearchRequest
from core.store.database import Database
from core.store.folders import Folder
from core.store.library import Library
from core.store.records import is_large
from lexicon.vocabulary import dictionaries


class App:
    """Builds the parts of `core` for one home, and holds them."""

    def __init__(self, library: Library, models: ModelStore | None) -> None:
        """With no `models`, this is the colour engine."""
        database = library.database
        self.library = library
        self.picture_encoder = PictureEncoder(models) if models else None
        self.text_encoder = TextEncoder(models) if models else None
        self.analyser = Analyser(self.picture_encoder)
        self.indexer = Indexer(library, self.analyser)
        self.index = FeatureIndex(library, self.analyser.model)
        self.annotations = Annotations(database, lambda pair: self.rating_models.in_use(pair, None))
        self._meaning_encoder = MeaningEncoder(models) if models else None
        self.words = Words(library.folders.home, self.annotations, self._meaning_encoder)
        self.votes = Votes(database)
        self.ratings = Ratings(library)
        self.rounds = Rounds(library, self.ratings)
        self.rating_models: RatingModels = RatingModels(self.ratings, self.index, self.words)
        self.matcher = Matcher(library, self.analyser)
        self.watcher = Watcher(library, self.indexer, self.matcher.describe_missing, self.catch_up)
        directions = Directions(self.text_encoder)
        self.feedback = Feedback(self.votes, self.index, self.words, directions)
        self._facts = facts = FactIndex(library)
        sources: list[SignalSource] = [
            WithCaptions(QuerySignals(self.words, directions), facts),
            self.feedback,
            self.rating_models,
        ]
        self.ranker = Ranker(library, sources, has_vision_model=models is not None)
        self.gallery = Gallery(library, self.index)
        self.searcher = Searcher(
            self.words,
            self.gallery,
            PictureFacts(library, facts, self.words),
            self.index,
            self.ranker,
            self.matcher,
            self.analyser.model,
            self.text_encoder,
        )

    @classmethod
    def open(cls, home: Path, models: ModelStore | None, public: Collection[Path] = ()) -> "App":
        return cls.on(Database.open(home), models, public)

    @classmethod
    def on(
        cls, database: Database, models: ModelStore | None, public: Collection[Path] = ()
    ) -> "App":
        """For a caller that keeps stores of its own in the database."""
        library = Library(database, public)
        library.refresh_moods()
        return cls(library, models)

    def boards(self, holder: int, limits: BoardLimits = MEMBER_LIMITS) -> Boards:
        """The boards of a person or a group."""
        return Boards(self.library.database, holder, limits)

    def gatherings(self, endpoints: Endpoints) -> Gatherings:
        picture, text = self.picture_encoder, self.text_encoder
        encoders = Encoders(picture, text) if picture and text else None
        return Gatherings(self.library, self.indexer, self.words, encoders, endpoints)

    def load_models(self) -> None:
        for encoder in (self.picture_encoder, self.text_encoder, self._meaning_encoder):
            if encoder:
                encoder.load()

    def warm(self) -> None:
        """Loads all that is lazy, so that the first query is as quick as any other."""
        reader = self.words.reader
        # Building these takes far more memory than using them, so they go before the models.
        dictionaries.load()
        if self._meaning_encoder:
            self._meaning_encoder(["calm"])
        self.load_models()
        reader.warm()
        view = self.gallery.view()
        self.searcher.facts.extract("Sanya, May 2019", view)
        found = self.searcher.search(SearchRequest(("calm sea, no people",)), view, 0, 1)
        self.searcher.page_palette(found, view)
        for picture in found.pictures:
            self.searcher.facts.versions(picture.id, view, 1)

    def catch_up(self) -> None:
        """Brings a large library's files up to date, which the next search would have to do."""
        self._facts.catch_up()
        if is_large(self.library.database):
            view = self.gallery.view()
            view.hidden_with_copies()
            self.searcher.facts.catch_up(view)
            self.matcher.catch_up()

    def add_samples(self) -> Folder:
        from core.render.samples import draw_samples

        draw_samples(self.library.folders.samples)
        return self.library.folders.add(self.library.folders.samples)
