"""This installation's lexicon: the built-in one, then words.csv, then what people annotated."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from core.learning.annotations import Annotations
from core.store.database import WORDS_FILE
from lexicon.errors import MoodlensError
from lexicon.parse.edits import read_steps
from lexicon.query import Query
from lexicon.reader import Reader
from lexicon.unknown.meanings import Encode
from lexicon.vocabulary.entries import Entry, read_entries
from lexicon.vocabulary.lexicon import Lexicon

logger = logging.getLogger(__name__)

STEP_SEPARATOR = "\n"
"""Between a search and each of its follow-ups, where they are stored as one text."""


class Words:
    """Reads texts with the current lexicon.

    A change to either source takes effect in the next reading.
    """

    def __init__(self, home: Path, annotations: Annotations, encode: Encode | None) -> None:
        self._file = home / WORDS_FILE
        self._annotations = annotations
        self.encode = encode
        self._lock = threading.Lock()
        self._own: tuple[Entry, ...] = ()
        self._current: tuple[object, Reader] | None = None

    @property
    def reader(self) -> Reader:
        status = self._file.stat() if self._file.exists() else None
        version = status and (status.st_mtime_ns, status.st_size), self._annotations.version()
        with self._lock:
            if self._current is None or self._current[0] != version:
                self._current = version, Reader(self._build(), self.encode)
            return self._current[1]

    @property
    def lexicon(self) -> Lexicon:
        return self.reader.lexicon

    def read(self, text: str) -> Query:
        return self.reader.read(text)

    def read_steps(self, steps: Sequence[str]) -> Query:
        return read_steps(self.reader.read, steps)

    def _build(self) -> Lexicon:
        try:
            self._own = read_entries(self._file) if self._file.exists() else ()
        except MoodlensError as error:
            if self._current is None:
                raise
            # A typo in an edit must not stop a running bot.
            logger.error("%s. The words from before this edit stay in use.", error)
        lexicon = Lexicon.built_in().overridden(self._own) if self._own else Lexicon.built_in()
        annotated = self._annotations.entries(lexicon)
        return lexicon.overridden(annotated, listed=False) if annotated else lexicon
