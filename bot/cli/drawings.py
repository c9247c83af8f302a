"""Where --sheet and --card go: anywhere but over somebody's picture."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import Image

from core.imaging.decoding import PictureError
from core.indexing.indexer import content_hash
from core.store.library import Library
from core.store.paths import has_picture_suffix
from lexicon.errors import MoodlensError


class Drawings:
    """Saves the sheets or cards of one run, never over somebody's picture."""

    def __init__(self, path: Path, library: Library, inputs: Sequence[Path] = ()) -> None:
        """Refuses a bad `path` at once, so that no work is wasted."""
        if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise MoodlensError(f"{path} must end in .png or .jpg.")
        if not path.parent.is_dir():
            raise MoodlensError(f"{path.parent} does not exist.")
        self._path = path
        self._library = library
        self._inputs = inputs
        self._protect(path)

    def save(self, image: Image.Image, number: int = 1) -> None:
        """The second and later images of one run get their number in their name."""
        from core.render import encode_jpeg, encode_png

        path = self._path if number == 1 else self._path.with_stem(f"{self._path.stem}-{number}")
        self._protect(path)
        data = encode_png(image) if path.suffix.lower() == ".png" else encode_jpeg(image)
        try:
            path.write_bytes(data)
        except OSError as error:
            raise MoodlensError(f"Cannot write {path}: {error.strerror}.") from error

    def _protect(self, path: Path) -> None:
        if not path.exists():
            return
        if any(other.exists() and path.samefile(other) for other in self._inputs):
            raise MoodlensError(f"{path} is one of the pictures given. Choose another name.")
        require_replaceable(path, self._library)


def require_replaceable(path: Path, library: Library) -> None:
    """Refuses the name of one of the library's pictures."""
    if path.is_file() and has_picture_suffix(bytes(path)) and _is_original(path.resolve(), library):
        raise MoodlensError(f"{path} is a picture in the library. Choose another name.")


def _is_original(path: Path, library: Library) -> bool:
    if library.folders.holding(path) and path.parent != library.folders.home:
        return True
    # The library may reach it through a link.
    with suppress(PictureError):
        return bool(library.ids([content_hash(path)]))
    return False
