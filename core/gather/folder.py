"""A gathering's folder: kept pictures and their credits in view, drafts out of it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.credits import Credit, read_credits, write_credits
from core.gather.request import GatherError

DRAFTS_FOLDER = ".gathering"


class GatheringFolder:
    """credits.csv records all that was ever kept, so a picture that the user deleted stays out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._drafts = path / DRAFTS_FOLDER
        self._credits = read_credits(path)
        self._files = {Path(file).stem: file for file in self._credits if Path(file).name == file}
        for key, file in self._files.items():  # An earlier run may have ended in mid-`keep`.
            if self.draft(key).is_file():
                self.draft(key).replace(path / file)

    def kept(self) -> dict[str, Credit]:
        files = (file for file in self._files.values() if (self.path / file).is_file())
        return {file: self._credits[file] for file in files}

    def has_kept(self, key: str) -> bool:
        return key in self._files

    def draft(self, key: str) -> Path:
        return self._drafts / f"{key}.draft"

    def save_draft(self, key: str, data: bytes) -> None:
        partial = self.draft(key).with_suffix(".partial")
        partial.write_bytes(data)
        partial.replace(self.draft(key))

    def keep(self, credits: Mapping[str, Credit]) -> None:
        """Brings drafts into view, each under its key and a suffix, and none before its credit."""
        if credits:
            self._credits |= credits
            write_credits(self.path, self._credits)
        for file in credits:
            self.draft(Path(file).stem).replace(self.path / file)


@contextmanager
def opened(path: Path) -> Iterator[GatheringFolder]:
    """Locks the folder, and removes what it created if nothing was put there."""
    drafts = path / DRAFTS_FOLDER
    created = [folder for folder in (drafts, *drafts.parents) if not folder.exists()]
    lock = drafts / "lock"
    try:
        drafts.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=0):
            try:
                yield GatheringFolder(path)
            finally:
                if created and set(drafts.iterdir()) == {lock}:
                    with suppress(OSError):
                        lock.unlink()
    except Timeout as error:
        raise GatherError("These pictures are being gathered already.") from error
    except OSError as error:
        raise GatherError(f"Cannot write to {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            for folder in created:
                folder.rmdir()
