"""A small library whose analyser counts its work, and what people may have put into one."""

import os
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from core.analysis.analyser import Analyser
from core.index.features import FeatureIndex
from core.indexing.indexer import Indexer
from core.models.encoders import WIDTH
from core.store.database import Database
from core.store.library import Library
from tests.core.gather.web import picture

NOT_UTF8 = os.fsdecode(b"caf\xe9")


def put(folder, *names, seed=0):
    """Writes a different picture under each name."""
    for number, name in enumerate(names, seed):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture(number, size=(96, 72)))
    return folder


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in (folder, *folder.rglob("*"))
    }


@contextmanager
def as_on_windows():
    """A file that this process has open, or mapped, can be neither removed nor replaced."""

    def refusing(act):
        def guarded(*paths, **options):
            if str(paths[-1]) in {file.path for file in psutil.Process().open_files()}:
                raise PermissionError(paths[-1])
            return act(*paths, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        for name in "unlink", "rename", "replace":
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield


class CountingAnalyser(Analyser):
    """Model number n puts every picture on axis n, which shows whose vector is whose."""

    def __init__(self, model):
        super().__init__(model and (lambda _: np.eye(1, WIDTH, model, np.float32)[0] / 2))
        self.model = f"model-{model}" if model else ""
        self.seen = []
        self.before = lambda: None

    def __call__(self, image):
        self.before()
        self.seen.append(image.size)
        return super().__call__(image)


class SmallHome:
    def __init__(self, home, model=None):
        self.home = Path(home)
        self.database = Database.open(self.home)
        self.library = Library(self.database)
        self.folders = self.library.folders
        self.analyser = CountingAnalyser(model)
        self.indexer = Indexer(self.library, self.analyser)
        self.feature_index = FeatureIndex(self.library, self.analyser.model)

    @property
    def analysed(self):
        return len(self.analyser.seen)

    def index(self, path):
        return self.indexer.index(self.folders.add(path))

    @contextmanager
    def going_back(self):
        """Afterwards, puts the database back as it was, under whoever has it open."""
        with closing(sqlite3.connect(":memory:")) as earlier:
            self.database.connection.conn.backup(earlier)
            yield
            earlier.backup(self.database.connection.conn)

    def ids(self, *folders):
        """Of the pictures that a search can find, by file name."""
        view = self.feature_index.view([self.folders.find(path).id for path in folders] or None)
        paths = {int(row): self.library.path(row, view.folders) for row in view.rows}
        return {path.name: row for row, path in paths.items() if path}

    def names(self, *folders):
        return sorted(self.ids(*folders))

    def features(self, name):
        return self.feature_index.view().pictures[[self.ids()[name]]]

    def user_data(self):
        sql = "SELECT * FROM {} ORDER BY 1, 2"
        tables = ["hidden", "votes", "adjective_pairs", "ratings", "annotations", "missing_words"]
        tables += ["members", "shares", "preferences", "telegram_storage"]
        return {table: self.database.execute(sql.format(table)).fetchall() for table in tables}

    def add_user_data(self, voted, rated, hidden):
        """A row in each table of what people did."""
        voted, rated, hidden = (self.library.hash_of(self.ids()[n]) for n in (voted, rated, hidden))
        rows = {
            "votes": (7, voted, "calm", 1, 1, 0),
            "ratings": ("7", rated, "airy/leaden", 0.5, 1),
            "hidden": (hidden, 0),
            "adjective_pairs": ("airy/leaden", "airy", "leaden", ""),
            "annotations": (7, "zorbly", None, 1),
            "missing_words": (7, "murkish", 2),
            "members": (7, "安", 0, 1, 0, 0),
            "shares": (7, os.fsencode(self.folders.own()[0].path)),
            "preferences": (7, "zh", "zh"),
            "telegram_storage": (1, -100),
            "telegram_files": (1, voted, "file-id"),
        }
        for table, row in rows.items():
            self.database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", *row)
        assert all(self.user_data().values())
        return self.user_data()
