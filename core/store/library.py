"""Pictures, known by their content, and the files in which they lie."""

import io
import json
import os
import time
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from core.analysis.mood import fill_in_moods, profiler
from core.analysis.pictures import FEATURES, Pictures, Rows
from core.imaging.decoding import PictureError, Unreadable
from core.store.database import Database
from core.store.facts import FactStore
from core.store.folders import Folder, Folders
from core.store.moves import Moves
from core.store.paths import File, as_path, below
from core.store.privacy import Privacy
from core.store.records import AMONG, erase_deleted, listed
from core.store.schema import TABLES
from core.store.scopes import Scope, Subfolder, holds
from lexicon.errors import Notice, Problem

# How long a picture with no file is kept in case it was only moved: a choice, not measured.
ORPHAN_DAYS = 30
_PROFILED_AT_ONCE = 2048


class Library:
    """Reads and writes the stored pictures. `public` names the folders that anyone may search."""

    def __init__(self, database: Database, public: Collection[Path] = ()) -> None:
        self.database = database
        self.folders = Folders(database)
        self.privacy = Privacy(database, self.folders, public)
        self.facts = FactStore(database)
        self.moves = Moves(database, self.folders)

    def stored_bytes(self) -> int:
        return self.database.path.stat().st_size

    def verify(self) -> None:
        """Raises a Problem if the database is damaged or cannot be written."""
        if self.database.value("PRAGMA quick_check(1)") != "ok":
            raise Problem("database_damaged", path=self.database.path)
        if not os.access(self.database.path, os.W_OK):
            raise Problem("database_read_only", path=self.database.path)

    def knows(self, digest: str, model: str) -> bool:
        """Whether a picture is stored with this model's embedding; an empty `model` needs none."""
        # A hidden picture comes back from a backup without its preview.
        sql = """SELECT model FROM pictures JOIN previews ON picture = id
            WHERE hash = ? AND id NOT IN (SELECT picture FROM unchecked)"""
        stored = self.database.value(sql, digest)
        return stored is not None and model in ("", stored)

    def store(self, digest: str, picture: Pictures, model: str, preview: bytes) -> None:
        with self.database.transaction():
            self.database.execute(
                # Without its id, an update would use one up, and leave a gap in every table by id.
                """INSERT INTO pictures (id, hash, model, profiler, features, embedding)
                VALUES ((SELECT id FROM pictures WHERE hash = ?1), ?1, ?2, ?3, ?4, ?5)
                ON CONFLICT (hash)
                DO UPDATE SET model = ?2, profiler = ?3, features = ?4, embedding = ?5""",
                digest,
                model,
                profiler(),
                picture.features.tobytes(),
                picture.embeddings.tobytes(),
            )
            self.database.execute(
                "INSERT OR REPLACE INTO previews SELECT id, ? FROM pictures WHERE hash = ?",
                preview,
                digest,
            )
            for table in "unchecked", "descriptors":
                mine = "picture = (SELECT id FROM pictures WHERE hash = ?)"
                self.database.execute(f"DELETE FROM {table} WHERE {mine}", digest)

    def place(
        self, folder: Folder, file: File, digest: str, problem: Unreadable | None = None
    ) -> None:
        """Records which picture a file holds, or why it holds none."""
        key = folder.id, file.path
        with self.database.transaction():
            self.database.execute("DELETE FROM files WHERE folder = ? AND path = ?", *key)
            self.database.execute(
                "INSERT INTO files "
                "VALUES (?, ?, ?, ?, (SELECT id FROM pictures WHERE hash = ?), ?)",
                *key,
                file.size,
                file.modified,
                digest,
                problem,
            )

    def picture_at(self, folder: Folder, path: bytes) -> str | None:
        """The hash of the picture that a file held when it was last read."""
        sql = "SELECT hash FROM files JOIN pictures ON id = picture WHERE folder = ? AND path = ?"
        return cast(str | None, self.database.value(sql, folder.id, path))

    def problems(self, folder: Folder) -> dict[bytes, Notice]:
        """Maps each of a folder's skipped files to the reason."""
        rows = self.database.execute(
            "SELECT path, problem FROM files INDEXED BY files_by_picture "
            "WHERE picture IS NULL AND folder = ?",
            folder.id,
        )
        return {path: PictureError(Unreadable(problem)) for path, problem in rows}

    def passed_over(self, folder: Folder) -> Counter[str]:
        """Counts by kind the folder's videos, and its pictures of formats that are not read."""
        sql = "SELECT kind, count FROM passed_over WHERE folder = ?"
        return Counter(dict(self.database.execute(sql, folder.id)))

    def note_passed_over(self, folder: Folder, counts: Counter[str]) -> None:
        if counts != self.passed_over(folder):
            with self.database.transaction():
                self.database.execute("DELETE FROM passed_over WHERE folder = ?", folder.id)
                self.database.execute_many(
                    "INSERT INTO passed_over SELECT id, ?, ? FROM folders WHERE id = ?",
                    [(kind, count, folder.id) for kind, count in counts.items()],
                )

    def ids(self, digests: Iterable[str]) -> dict[str, int]:
        """Maps each hash that the library knows to its picture's id."""
        sql = "SELECT hash, id FROM pictures WHERE hash IN (SELECT value FROM json_each(?))"
        return dict(self.database.execute(sql, json.dumps(list(digests))))

    def subfolders_named(self, name: str) -> list[Subfolder]:
        """The subfolders with pictures whose paths end in this name or path, in any case."""
        wanted = [part.casefold() for part in Path(name.replace("\\", "/")).parts]
        found = []
        for folder in self.folders.own() if wanted else ():
            direct = map(as_path, self._directories(folder))
            for inner in {way for path in direct for way in (path, *path.parents) if way.parts}:
                path = folder.path / inner
                if [part.casefold() for part in path.parts[-len(wanted) :]] == wanted:
                    found.append(Subfolder(folder.id, path, os.fsencode(inner)))
        return found

    def _directories(self, folder: Folder) -> set[bytes]:
        """Those that hold a file. SQLite passes over each one's other files."""
        sql = """SELECT path FROM files WHERE folder = ?1 AND path > ?2
            AND (substr(path, 1, length(?3)) != ?3 OR instr(substr(path, length(?3) + 1), ?4))
            ORDER BY path LIMIT 1"""
        found, path, separator = {b""}, b"", os.fsencode(os.sep)
        while path := self.database.value(
            sql, folder.id, path, path[: path.rfind(separator) + 1], separator
        ):
            found.add(os.path.split(path)[0])
        return found

    def ids_under(self, subfolder: Subfolder) -> list[int]:
        sql = """SELECT picture FROM files
            WHERE folder = ? AND path BETWEEN ? AND ? AND +picture NOT NULL"""
        return self.database.column(sql, subfolder.folder, *below(subfolder.within))

    def hash_of(self, picture: int) -> str:
        return str(self.database.value("SELECT hash FROM pictures WHERE id = ?", int(picture)))

    def hashes(self, pictures: Rows) -> list[str]:
        """In the order of their ids."""
        sql = f"SELECT hash FROM pictures WHERE id {AMONG} ORDER BY id"
        return self.database.column(sql, listed(pictures))

    def path(self, picture: int, folders: Collection[Scope] | None = None) -> Path | None:
        """Finds where the picture lies, in one of these folders if they are given."""
        return self.original(picture, folders) or next(iter(self._files(picture, folders)), None)

    def original(self, picture: int, folders: Collection[Scope] | None = None) -> Path | None:
        """A file that still holds the picture. Another one may have taken its name since."""
        files = self._files(picture, folders).items()
        return next((path for path, file in files if file.is_at(path)), None)

    def _files(self, picture: int, folders: Collection[Scope] | None) -> dict[Path, File]:
        rows = self.database.execute(
            """SELECT folders.id, folders.path, files.path, size, modified FROM files
            JOIN folders ON folders.id = folder WHERE picture = ? ORDER BY offline""",
            int(picture),
        ).fetchall()
        return {
            as_path(root, name): File(name, size, modified)
            for folder, root, name, size, modified in rows
            if folders is None or holds(folders, folder, name)
        }

    def preview_jpeg(self, picture: int) -> bytes:
        sql = "SELECT jpeg FROM previews WHERE picture = ?"
        return bytes(self.database.value(sql, int(picture)))

    def preview(self, picture: int) -> Image.Image:
        return Image.open(io.BytesIO(self.preview_jpeg(picture)), formats=["JPEG"])

    def hidden(self) -> list[str]:
        """Lists the hashes of the hidden pictures, newest first."""
        return self.database.column("SELECT hash FROM hidden ORDER BY time DESC")

    def hide(self, digest: str) -> None:
        self.database.execute("INSERT OR IGNORE INTO hidden VALUES (?, ?)", digest, time.time())

    def unhide(self, digest: str) -> None:
        self.database.execute("DELETE FROM hidden WHERE hash = ?", digest)

    def awaiting(self, model: str) -> list[Folder]:
        """The folders with pictures that no revision of this model has embedded."""
        if not model:
            return []
        ids = self.database.column(
            """SELECT DISTINCT folder FROM files INDEXED BY files_by_picture
            WHERE picture IN (SELECT id FROM pictures WHERE model < ? OR model > ?)""",
            *any_revision(model),
        )
        return [folder for folder in self.folders.searchable() if folder.id in ids]

    def refresh_moods(self) -> None:
        """Predicts again the moods that an older predictor gave. Needs no file and no model."""
        sql = """SELECT id, features, embedding FROM pictures
            WHERE profiler < ?1 OR profiler > ?1 LIMIT ?2"""
        while rows := self.database.execute(sql, profiler(), _PROFILED_AT_ONCE).fetchall():
            for width in {len(row[2]) for row in rows}:
                pictures = unpack([row for row in rows if len(row[2]) == width])
                fill_in_moods(pictures)
                self.database.execute_many(
                    "UPDATE pictures SET features = ?, profiler = ? WHERE id = ?",
                    [
                        (features.tobytes(), profiler(), int(id))
                        for features, id in zip(pictures.features, pictures.ids, strict=True)
                    ],
                )

    def forget_old_orphans(self) -> None:
        """Deletes the pictures that have long had no file, unless people's data names them."""
        kept = " UNION ".join(f"SELECT hash FROM {t.name}" for t in TABLES if t.keeps_picture)
        self.database.execute(
            f"""DELETE FROM pictures WHERE id IN (SELECT picture FROM orphans WHERE since < ?)
            AND hash NOT IN ({kept})""",
            time.time() - ORPHAN_DAYS * 86_400,
        )
        erase_deleted(self.database)


def any_revision(model: str) -> tuple[str, str]:
    """The range in which a model's revisions sort. Their embeddings can be searched together."""
    name = model.partition("@")[0]
    return name, f"{name}@~"


def unpack(rows: list[tuple[int, bytes, bytes]]) -> Pictures:
    """Builds `Pictures` from rows of id, features and embedding."""
    ids, features, embeddings = zip(*rows, strict=True)
    return Pictures(
        np.array(ids, dtype=np.intp),
        np.frombuffer(bytearray().join(features), FEATURES),
        np.frombuffer(b"".join(embeddings), np.int8).reshape(len(ids), len(embeddings[0])),
    )
