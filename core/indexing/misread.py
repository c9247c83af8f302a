"""Finds the pictures that release 0.1.0 misread, from their headers and previews."""

import threading
from pathlib import Path

from core.imaging.decoding import PictureError, Unreadable, needs_care
from core.imaging.surround import without_surround
from core.store.folders import Folder
from core.store.library import Library
from core.store.paths import File, as_path, below, relative

_BATCH = 256


def misread_files(
    library: Library, folder: Folder, under: Path, stop: threading.Event
) -> list[File]:
    """The files under a path to analyse again. The other pictures there are marked as checked."""
    database, files = library.database, []
    rows = database.execute(
        """SELECT picture, path, size, modified
        FROM unchecked CROSS JOIN files INDEXED BY files_by_picture USING (picture)
        WHERE folder = ? AND path BETWEEN ? AND ? GROUP BY picture""",
        folder.id,
        *below(relative(under, folder.path)),
    ).fetchall()
    for start in range(0, len(rows), _BATCH):
        sound = []
        for picture, *place in rows[start : start + _BATCH]:
            if stop.is_set():
                return []
            file = File(*place)
            try:
                if needs_care(folder.path / as_path(file.path)) or _has_surround(library, picture):
                    files.append(file)
                else:
                    sound.append((picture,))
            except PictureError as error:
                # A file that cannot be opened now keeps its picture until the next scan.
                if error.reason != Unreadable.CANNOT_OPEN:
                    files.append(file)
        database.execute_many("DELETE FROM unchecked WHERE picture = ?", sound)
    return files


def _has_surround(library: Library, picture: int) -> bool:
    try:
        preview = library.preview(picture)
        return without_surround(preview) is not preview
    except OSError:  # Analysing it again mends the preview.
        return True
