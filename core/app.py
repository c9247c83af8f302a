"""Everything that one home folder holds, wired together."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PIL import Image

from core.analysis.analyser import Analyser
from core.analysis.mood import nearest_words
from core.analysis.pictures import Pictures
from core.imaging.decoding import PictureError, decode
from core.imaging.palette import Palette, design_palette
from core.index.features import FeatureIndex, View
from core.indexing.indexer import Indexer
from core.indexing.watcher import Watcher
from core.learning.annotations import Annotations
from core.learning.emotion.models import RatingModels
from core.learning.emotion.ratings import Ratings
from core.learning.feedback import Feedback
from core.learning.votes import Votes
from core.learning.words import Words
from core.models.directions import Directions
from core.models.encoders import MeaningEncoder, PictureEncoder, TextEncoder
from core.models.store import ModelStore
from core.palettes.suggest import suggest_palettes
from core.ranking.likeness.matcher import Matcher
from core.ranking.query_signals import QuerySignals
from core.ranking.ranker import Ranker
from core.ranking.signal import SignalSource
from core.store.credits import CREDITS_FILE, Credit, read_credits
from core.store.database import Database
from core.store.folders import Folder
from core.store.library import Library
from lexicon.errors import MoodlensError
from lexicon.query import Language, Query

logger = logging.getLogger(__name__)

LARGE_SIZE = 1280


class App:
    def __init__(self, library: Library, models: ModelStore | None) -> None:
        """With no `models`, this is the colour engine."""
        database = library.database
        self.library = library
        self.picture_encoder = PictureEncoder(models) if models else None
        self.text_encoder = TextEncoder(models) if models else None
        self.analyser = Analyser(self.picture_encoder)
        self.indexer = Indexer(library, self.analyser)
        self.index = FeatureIndex(library, self.analyser.model)
        self.annotations = Annotations(database)
        self._meaning_encoder = MeaningEncoder(models) if models else None
        self.words = Words(library.folders.home, self.annotations, self._meaning_encoder)
        self.votes = Votes(database)
        self.ratings = Ratings(library)
        self.rating_models = RatingModels(self.ratings, self.index, self.words)
        self.matcher = Matcher(library, self.analyser)
        self.watcher = Watcher(library, self.indexer, self.matcher.describe_missing)
        directions = Directions(self.text_encoder)
        feedback = Feedback(self.votes, self.index, self.words, directions)
        sources: list[SignalSource] = [
            QuerySignals(self.words, directions),
            feedback,
            self.rating_models,
        ]
        self.ranker = Ranker(library, sources, has_vision_model=models is not None)

    @classmethod
    def open(cls, home: Path, models: ModelStore | None, public: Collection[Path] = ()) -> "App":
        library = Library(Database.open(home), public)
        library.refresh_moods()
        return cls(library, models)

    def load_models(self) -> None:
        for encoder in (self.picture_encoder, self.text_encoder, self._meaning_encoder):
            if encoder:
                encoder.load()

    def warm(self) -> None:
        """Loads all that is lazy, so that the first query is as quick as any other."""
        reader = self.words.reader
        self.load_models()
        reader.warm()
        self.ranker.page(self.words.read("calm sea, no people"), self.index.view(), 0, 1)

    def add_samples(self) -> Folder:
        from core.render.samples import draw_samples

        draw_samples(self.library.folders.samples)
        return self.library.folders.add(self.library.folders.samples)

    def shows_samples(self, view: View) -> bool:
        folders = self.library.folders
        return any(f.id in view.folders for f in folders.all() if f.path == folders.samples)

    def unhide(self, digest: str) -> None:
        """Takes back the hiding of a picture, and of those that it is a copy of."""
        hidden, pictures = self.index.known(self.library.hidden())
        _, own = self.index.known([digest])
        _, originals = own.copies_of(pictures).nonzero()
        for each in (digest, *(hidden[row] for row in originals)):
            self.library.restore(each)

    def large(self, picture: int, view: View) -> Image.Image:
        """From the original if that can be read within the budget, else from the preview."""
        if path := self.library.original(picture, view.folders):
            with suppress(PictureError):
                return decode(path, LARGE_SIZE, within_budget=True)
        return self.library.preview(picture)

    def credit(self, picture: int, view: View) -> Credit | None:
        path = self.library.path(picture, view.folders)
        if path is None or not (file := path.with_name(CREDITS_FILE)).is_file():
            return None
        return _credits(path.parent, file.stat().st_mtime_ns).get(path.name)

    def palettes(self, query: Query, folders: Collection[int] | None, count: int) -> list[Palette]:
        """A bare subject has no mood to go by, so it takes its best pictures' colours."""
        if suggested := suggest_palettes(query, self.words.lexicon, count):
            return suggested
        if not (self.text_encoder and any(term.weight > 0 for term in query.terms)):
            return []
        page = self.ranker.page(query, self.index.view(folders), 0, count)
        results = () if page.weak else page.results
        return [design_palette(self.library.preview(result.id)) for result in results]

    def mood_words(self, pictures: Pictures, language: Language, count: int = 3) -> list[str]:
        """What the pictures feel like, taken together."""
        lexicon = self.words.lexicon
        return [lexicon.name(word, language) for word in nearest_words(pictures, lexicon, count)]


@lru_cache(256)
def _credits(folder: Path, _modified: int) -> dict[str, Credit]:
    try:
        return read_credits(folder)
    except MoodlensError as error:
        logger.warning("%s. Its credits are not shown.", error)
        return {}
