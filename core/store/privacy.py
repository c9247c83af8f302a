"""Keeps a picture as private as it was, wherever its file goes.

Folders are shared by path, but files move. So the library remembers where each picture has been,
and withholds one that turns up where more people would see it: only the owner sees it there.
"""

import os
import time
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from core.store.database import Database
from core.store.folders import Folder, Folders
from core.store.paths import File, as_path, below, relative
from core.store.scopes import Scope, Subfolder, folder_of

EVERYONE = "everyone"
# Replies wait while the database is written, and this many rows take about 10 ms.
_NOTED_AT_ONCE = 2000
_SEPARATOR = ord(os.sep)
# A picture is withheld in a folder, or in a shared subfolder alone. CROSS makes SQLite start from
# the few withheld pictures, not from all the files.
WITHHELD_FILES = f"""withheld CROSS JOIN pictures USING (hash)
    CROSS JOIN files INDEXED BY files_by_picture ON picture = pictures.id
    JOIN folders ON folders.id = files.folder AND (folders.path = withheld.folder
        OR length(withheld.folder) > length(folders.path) AND 1 = instr(
            hex(folders.path) || '{_SEPARATOR:X}' || hex(files.path),
            hex(withheld.folder) || '{_SEPARATOR:X}'))"""

Place = tuple[bytes, bytes]
"""A folder's path, and a stored path in it."""


class Privacy:
    """Decides who may see a picture that arrives in a folder."""

    def __init__(self, database: Database, folders: Folders, public: Collection[Path]) -> None:
        self._database = database
        self._folders = folders
        self._public = {*public, folders.samples}

    def publish(self) -> None:
        """Stores which folders are public, for the commands that run without that setting."""
        with self._database.transaction():
            self._database.execute("DELETE FROM public_folders")
            rows = [(os.fsencode(path),) for path in self._public]
            self._database.execute_many("INSERT INTO public_folders VALUES (?)", rows)

    def audience(self, folder: Path) -> set[int | str]:
        """Finds who besides the owner sees a folder: members' ids, invitations, or EVERYONE."""
        sql = "SELECT 1 FROM public_folders WHERE path = ?"
        if folder in self._public or self._database.value(sql, os.fsencode(folder)):
            return {EVERYONE}
        sql = """SELECT member FROM shares WHERE folder = ?1
            UNION SELECT code FROM invitations WHERE folder = ?1 AND expires > ?2"""
        return set(self._database.column(sql, os.fsencode(folder), time.time()))

    def is_shared(self, folder: Path) -> bool:
        """Whether anyone besides the owner sees a folder, or a part of it."""
        return any(map(self.audience, (folder, *self._folders.shared_subfolders(folder))))

    def expect(self, folder: Path, files: Sequence[File]) -> None:
        """Notes the files that a scan found, since they may move or be shared before their turn."""
        here = os.fsencode(folder)
        is_first = self._database.value("SELECT NOT scanned FROM boundaries WHERE path = ?", here)
        if not (files or is_first):
            return
        # Whoever names a new folder as public means what is in it.
        audience = self.audience(folder)
        early = not audience or bool(is_first and EVERYONE in audience)
        for start in range(0, len(files), _NOTED_AT_ONCE):
            some = files[start : start + _NOTED_AT_ONCE]
            self._database.execute_many(
                "INSERT OR IGNORE INTO arrivals VALUES (?, ?, ?, ?, ?)",
                [(file.size, file.modified, here, file.path, early) for file in some],
            )
        self._database.execute("UPDATE boundaries SET scanned = 1 WHERE path = ?", here)

    def admit(self, folder: Path, file: File, digest: str, *, doubtful: bool = False) -> bool:
        """Notes a picture's arrival, and withholds it if need be. False if it is excluded.

        Call it in a transaction. If `doubtful`, even a picture never seen before is withheld.
        """
        path, here = folder / as_path(file.path), os.fsencode(folder)
        arrival = "FROM arrivals WHERE size = ? AND modified = ? AND folder = ? AND path = ?"
        key = file.size, file.modified, here, file.path
        early = self._database.value(f"SELECT early {arrival}", *key)
        self._database.execute(f"DELETE {arrival}", *key)
        sql = "SELECT folder, path FROM placements WHERE hash = ?"
        places = self._database.execute(sql, digest).fetchall()
        origins = self._folders.excluded_files.origins(path, file.size)
        # A picture that went into an exclusion is not vouched for by the folders that it left.
        vouching = [(source, name) for source, name in places if name or not origins]
        sources = {source for source, _ in vouching}
        if origins and here not in sources and not any(map(os.path.lexists, origins)):
            self._folders.exclude(path)
            return False
        if not places:
            self._inherit(here, file.path, digest)
        if here not in sources and folder != self._folders.samples:
            audience = set() if early else self.audience(folder)
            if sources:
                passes = any(self._may_pass(digest, source, audience) for source in sources)
            else:
                passes = not (doubtful or origins) and all(
                    self._may_pass(digest, source, audience)
                    for source, _ in self._awaited_at(file)
                    if source != here
                )
            if not passes:
                self._withhold(digest, here, doubtful=doubtful and not sources)
        for subfolder in self._folders.shared_subfolders(folder):
            if subfolder in path.parents:
                may_enter = partial(self._may_enter, digest, here, subfolder)
                if places:
                    passes = any(map(may_enter, vouching))
                else:
                    passes = all(map(may_enter, self._awaited_at(file)))
                if not passes:
                    self._withhold(digest, os.fsencode(subfolder))
        # Having once been in a shared folder is no licence to return to it.
        self._database.execute_many(
            "DELETE FROM placements WHERE folder = ? AND path = ? AND hash = ?",
            [(*place, digest) for place in places if not os.path.lexists(as_path(*place))],
        )
        # An empty path keeps the folder of the picture that this one overwrote.
        self._database.execute(
            "UPDATE OR REPLACE placements SET path = x'' "
            "WHERE folder = ? AND path = ? AND hash != ?",
            here,
            file.path,
            digest,
        )
        sql = "INSERT OR IGNORE INTO placements VALUES (?, ?, ?, ?)"
        self._database.execute(sql, here, file.path, digest, file.size)
        return True

    def doubted(self, folder: Path) -> tuple[bytes, ...]:
        """The prefixes of the directories that may be a lost private path, until their release."""
        sql = f"SELECT files.path FROM {WITHHELD_FILES} WHERE doubtful AND withheld.folder = ?"
        paths = self._database.column(sql, os.fsencode(folder))
        return tuple(below(name)[0] for name in set(map(os.path.dirname, paths)) if name)

    def note_departures(self, folder: Folder) -> None:
        """After a whole scan, ends the right to return of the pictures that were put away."""
        here = os.fsencode(folder.path)
        # Found first, since comparing the tables would hold up every writer meanwhile.
        paths = self._database.column(
            """SELECT path FROM placements WHERE folder = ?
            EXCEPT SELECT path FROM files WHERE folder = ? ORDER BY path""",
            here,
            folder.id,
        )
        left = """folder = ?1 AND path = ?3 AND NOT EXISTS
            (SELECT 1 FROM files WHERE files.folder = ?2 AND files.path = placements.path)"""
        for sql in (
            f"""DELETE FROM placements WHERE {left} AND EXISTS (SELECT 1 FROM pictures
                CROSS JOIN files INDEXED BY files_by_picture ON picture = id
                WHERE pictures.hash = placements.hash)""",
            f"""UPDATE OR REPLACE placements SET path = x''
                WHERE path != x'' AND {left}
                AND EXISTS (SELECT 1 FROM excluded_files WHERE size = placements.size)""",
        ):
            self._database.execute_many(sql, [(here, folder.id, path) for path in paths])
        sql = "UPDATE arrivals SET early = 0 WHERE folder = ? AND early"
        self._database.execute(sql, here)

    def note_return(self, folder: Folder) -> None:
        """Places a folder's pictures again. While it was offline, a copy looked like a move."""
        self._database.execute(
            """INSERT OR IGNORE INTO placements SELECT ?, path, hash, size
            FROM files JOIN pictures ON id = picture WHERE folder = ?""",
            os.fsencode(folder.path),
            folder.id,
        )

    def withheld(self, folders: Collection[Path] | None = None, *, new: bool = False) -> list[str]:
        """The hashes of the pictures withheld in these folders or subfolders, or from anyone.

        If `new`, only those that the owner has yet to look at.
        """
        sql = f"""SELECT DISTINCT hash, withheld.folder, folders.path, files.path
            FROM {WITHHELD_FILES} WHERE NOT (? AND seen) ORDER BY hash"""
        rows = self._database.execute(sql, new).fetchall()
        chosen: dict[bytes, list[bytes]] = {}
        for root in {row[2] for row in rows}:
            whole = as_path(root)
            shared = list(filter(self.audience, (whole, *self._folders.shared_subfolders(whole))))
            if folders is not None:
                shared = [whole, *shared] if whole in folders else list(folders)
            chosen[root] = [os.fsencode(path) for path in shared if path.is_relative_to(whole)]
        return list(
            dict.fromkeys(
                digest
                for digest, where, root, name in rows
                for part in chosen[root]
                if where in (root, part) and (below(root)[0] + name).startswith(below(part)[0])
            )
        )

    def withheld_ids(self, scope: Scope) -> list[int]:
        """The pictures that sharing a folder or subfolder does not show."""
        return self._database.column(
            """SELECT id FROM withheld CROSS JOIN pictures USING (hash)
            WHERE folder IN (?, (SELECT path FROM folders WHERE id = ?))""",
            os.fsencode(scope.path) if isinstance(scope, Subfolder) else None,
            folder_of(scope),
        )

    def mark_seen(self, digests: Collection[str]) -> None:
        """Notes that the owner has been shown these withheld pictures."""
        sql = "UPDATE withheld SET seen = 1 WHERE hash = ?"
        self._database.execute_many(sql, [(digest,) for digest in digests])

    def release(self, digests: Collection[str]) -> None:
        """Lets withheld pictures be seen by those who share the folders that they are in now."""
        self._database.execute_many(
            f"""DELETE FROM withheld WHERE (hash, folder) IN
            (SELECT hash, withheld.folder FROM {WITHHELD_FILES} WHERE hash = ?)""",
            [(digest,) for digest in digests],
        )

    def release_under(self, path: Path) -> int:
        """Releases the pictures withheld at or under a path, and returns their number."""
        folder = self._folders.holding(path)
        if folder is None:
            return 0
        name = relative(path, folder.path)
        return self._database.execute(
            f"""DELETE FROM withheld WHERE (hash, folder) IN (
                SELECT hash, withheld.folder FROM {WITHHELD_FILES}
                WHERE folders.id = ? AND (files.path = ? OR files.path BETWEEN ? AND ?))""",
            folder.id,
            name,
            *below(name),
        ).rowcount

    def _awaited_at(self, file: File) -> set[Place]:
        """The places at which a scan found this file, going by its size, time and name."""
        sql = "SELECT folder, path FROM arrivals WHERE size = ? AND modified = ?"
        return {
            (folder, path)
            for folder, path in self._database.execute(sql, file.size, file.modified)
            if as_path(path).name == as_path(file.path).name
            or not os.path.lexists(as_path(folder, path))
        }

    def _may_pass(self, digest: str, source: bytes, audience: set[int | str]) -> bool:
        """Whether all of an audience could see the picture in the folder `source`."""
        sql = "SELECT 1 FROM withheld WHERE hash = ? AND folder = ?"
        if self._database.value(sql, digest, source):
            return False
        if audience:
            before = self.audience(as_path(source))
            return EVERYONE in before or audience <= before
        # Sharing the new place later is the owner's own choice, but was never meant to cover what
        # they had set apart.
        return not self._database.value("SELECT nested FROM boundaries WHERE path = ?", source)

    def _may_enter(self, digest: str, folder: bytes, subfolder: Path, place: Place) -> bool:
        """Whether all who share a subfolder of `folder` could see the picture at a place."""
        source, path = place[0], as_path(*place)
        if source == folder and subfolder in path.parents:
            return True
        audience = self.audience(subfolder)
        sql = "SELECT folder FROM withheld WHERE hash = ?"
        barred = set(map(as_path, self._database.column(sql, digest)))
        for shared in self._folders.shared_subfolders(as_path(source)):
            if shared in path.parents and barred.isdisjoint((shared, as_path(source))):
                audience -= self.audience(shared)
        return not audience or self._may_pass(digest, source, audience)

    def _inherit(self, folder: bytes, path: bytes, digest: str) -> None:
        """Hides or withholds an edited file, if its earlier version was."""
        earlier = "hash IN (SELECT hash FROM placements WHERE folder = ?2 AND path = ?3)"
        here = f"instr(hex(folder) || '{_SEPARATOR:X}', hex(?2) || '{_SEPARATOR:X}') = 1"
        for sql in (
            f"INTO hidden SELECT ?1, time FROM hidden WHERE {earlier}",
            f"""INTO withheld SELECT ?1, folder, seen, doubtful FROM withheld
                WHERE {here} AND {earlier}""",
        ):
            self._database.execute(f"INSERT OR IGNORE {sql}", digest, folder, path)

    def _withhold(self, digest: str, folder: bytes, *, doubtful: bool = False) -> None:
        sql = "INSERT OR IGNORE INTO withheld VALUES (?, ?, 0, ?)"
        self._database.execute(sql, digest, folder, doubtful)
