"""The library's pictures, as one person may see them."""

import logging
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from core.imaging.decoding import PictureError, clean_copy, decode
from core.index.features import FeatureIndex, View
from core.ranking.page import Result
from core.store.credits import CREDITS_FILE, Credit, read_credits
from core.store.library import Library
from core.store.scopes import Scope
from lexicon.errors import Problem

logger = logging.getLogger(__name__)

LARGE_SIZE = 1280
"""The longer side of an opened picture, which is the most that Telegram shows."""


class PictureGone(Problem):
    """A picture does not exist, or may not be shown to the one who asks."""

    code = "picture_gone"


@dataclass(frozen=True, eq=False)
class Picture(Result):
    """A picture of the library, with all that an answer says of it."""

    path: Path | None
    """For the owner's eyes only."""
    credit: Credit | None


class Gallery:
    """Hands out pictures, and only those that a view shows."""

    def __init__(self, library: Library, index: FeatureIndex) -> None:
        self._library = library
        self._index = index

    def view(
        self,
        folders: Collection[Scope] | None = None,
        *,
        for_owner: bool = False,
        with_facts: Collection[Scope] = (),
    ) -> View:
        """What someone with these folders may see now; with none given, all that the owner may."""
        return self._index.view(folders, for_owner=for_owner, with_facts=with_facts)

    def id_of(self, digest: str, view: View) -> int:
        """The id of a picture that the view shows. Raises PictureGone for any other."""
        id = self._library.ids([digest]).get(digest)
        if id is None or not view.shows(id):
            raise PictureGone
        return id

    def shown(self, digests: Sequence[str], view: View) -> dict[str, int]:
        """Those of the hashes that the view shows, in order, each with its picture's id."""
        ids = self._library.ids(digests)
        visible = set(view.showable(np.array(list(ids.values()), np.intp)).tolist())
        return {digest: ids[digest] for digest in digests if ids.get(digest) in visible}

    def picture(self, digest: str, view: View) -> Picture:
        """The picture with this hash. Raises PictureGone unless the view shows it."""
        return self.pictures([self.id_of(digest, view)], view)[0]

    def pictures(self, ids: Iterable[int], view: View) -> tuple[Picture, ...]:
        """Describes pictures that were taken from the view."""
        features = view.pictures[list(ids)]
        results = (
            Result(
                id, self._library.hash_of(id), 0.0, features.moods[row], features.palette(row), ()
            )
            for row, id in enumerate(features.ids.tolist())
        )
        return self.located(results, view)

    def located(self, results: Iterable[Result], view: View) -> tuple[Picture, ...]:
        """Adds its path and credit to each result."""
        paths = ((result, self._library.path(result.id, view.folders)) for result in results)
        return tuple(Picture(**vars(r), path=path, credit=_credit(path)) for r, path in paths)

    def count(self, view: View) -> int:
        """How many pictures the view shows."""
        return view.size - len(view.hidden_with_copies())

    def hashes(self, view: View) -> list[str]:
        """Every picture that the view shows."""
        return self._library.hashes(np.setdiff1d(view.rows, view.hidden_with_copies(), True))

    def preview(self, picture: Result) -> bytes:
        """The stored 512 px JPEG."""
        return self._library.preview_jpeg(picture.id)

    def large(self, picture: Result, view: View, size: int = LARGE_SIZE) -> Image.Image:
        """The original at that size if it can be read within the budget, else the preview."""
        if path := self._library.original(picture.id, view.folders):
            with suppress(PictureError):
                return decode(path, size, within_budget=True)
        return self._library.preview(picture.id)

    def full_size(self, picture: Result, view: View) -> tuple[bytes, str]:
        """The data and suffix of a copy with no metadata."""
        if path := self._library.original(picture.id, view.folders):
            with suppress(PictureError):
                return clean_copy(path)
        raise PictureGone

    def shows_samples(self, view: View) -> bool:
        """Whether the drawn samples stand in for a library."""
        folders = self._library.folders
        return any(f.id in view.folders for f in folders.all() if f.path == folders.samples)

    def hide(self, digest: str, view: View) -> None:
        """Hides a picture of the view, and with it its copies, from everyone."""
        if digest not in self._library.hidden():
            self.id_of(digest, view)
            self._library.hide(digest)

    def hidden(self) -> list[str]:
        """The hashes of the hidden pictures and their copies, the latest hidden first."""
        return list(map(self._library.hash_of, self.view().hidden_with_copies()))

    def for_review(self, digests: Collection[str]) -> tuple[Picture, ...]:
        """Describes hidden or withheld pictures for the owner."""
        ids = self._library.ids(digests)
        return self.pictures([ids[digest] for digest in digests], self.view())

    def unhide(self, digest: str) -> None:
        """Takes back the hiding of a picture, and of those that it is a copy of."""
        hidden, pictures = self._index.known(self._library.hidden())
        _, own = self._index.known([digest])
        _, originals = own.copies_of(pictures).nonzero()
        for each in (digest, *(hidden[row] for row in originals)):
            self._library.unhide(each)


def _credit(path: Path | None) -> Credit | None:
    if path is None or not (file := path.with_name(CREDITS_FILE)).is_file():
        return None
    return _credits(path.parent, file.stat().st_mtime_ns).get(path.name)


@lru_cache(256)
def _credits(folder: Path, _modified: int) -> dict[str, Credit]:
    try:
        return read_credits(folder)
    except Problem as error:
        logger.warning("%s. Its credits are not shown.", error)
        return {}
