"""A gathering's folders: kept pictures and their credits in view, drafts out of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from core.gather.request import GatherError
from core.gather.runs import GATHERED_FILE, RUNS_FILE, Run, read_runs, record_run
from core.store.credits import CREDITS_FILE, Credit, read_credits, write_credits
from core.store.paths import write_whole

DRAFTS_FOLDER = ".gathering"
_LOCK_FILE = "lock"

Admit = Callable[[Path], bool]
"""Asked just before new pictures go into a folder. If it refuses, the next folder is tried."""


def folders_of(first: Path) -> list[Path]:
    """Lists a text's existing folders, which are NAME, NAME-2, NAME-3 and so on."""
    name = re.compile(rf"{re.escape(first.name)}(-\d{{1,5}})?")
    beside = first.parent.iterdir() if first.parent.is_dir() else ()
    return sorted(path for path in beside if name.fullmatch(path.name) and path.is_dir())


def first_folder(folder: Path) -> Path:
    return folder.with_name(re.sub(r"(?<=-[0-9a-f]{6})-\d{1,5}$", "", folder.name))


def holds_only_records(folder: Path) -> bool:
    return {path.name for path in folder.iterdir()} <= {CREDITS_FILE, RUNS_FILE, DRAFTS_FOLDER}


class GatheringFolder:
    """Stores one text's drafts and kept pictures.

    credits.csv records all that was ever kept, so a picture that the user deleted stays out.
    """

    def __init__(self, first: Path, admit: Admit) -> None:
        self._first = first
        self._admit = admit
        self._drafts = first / DRAFTS_FOLDER
        self._credits: dict[Path, Credit] = {}
        self._keys: set[str] = set()
        for folder in folders_of(first):
            read_runs(folder)  # If that fails, it had better do so before the downloads.
            self._credits |= {
                folder / file: credit
                for file, credit in read_credits(folder).items()
                if GATHERED_FILE.fullmatch(file)
            }
            self._keys |= {path.stem for path in folder.iterdir()}
        # One that is still a draft is from a run that ended in mid-`keep`.
        self._keys |= {path.stem for path in self._credits if not self.draft(path.stem).is_file()}

    def kept(self) -> dict[Path, Credit]:
        return {path: credit for path, credit in self._credits.items() if path.is_file()}

    def has_kept(self, key: str) -> bool:
        return key in self._keys

    def draft(self, key: str) -> Path:
        return self._drafts / f"{key}.draft"

    def save_draft(self, key: str, data: bytes) -> None:
        write_whole(self.draft(key), data)

    def keep(self, text: str, credits: Mapping[str, Credit]) -> tuple[Path, Run]:
        """Brings drafts into view, each under its key and a suffix, and none before its credit."""
        first = self._first
        names = (f"{first.name}-{number}" if number > 1 else first.name for number in count(1))
        folder = next(filter(self._admit, map(first.with_name, names)))
        folder.mkdir(exist_ok=True)
        drafts = {file: self.draft(Path(file).stem) for file in credits}
        run = record_run(folder, text, drafts)
        write_credits(folder, credits)
        for file, draft in drafts.items():
            draft.replace(folder / file)
        return folder, run


def clear_records(folder: Path) -> None:
    for name in (CREDITS_FILE, RUNS_FILE):
        (folder / name).unlink(missing_ok=True)


def clear_drafts(folder: Path) -> None:
    for pattern in ("*.draft", "*.partial"):
        for path in (folder / DRAFTS_FOLDER).glob(pattern):
            path.unlink()


@contextmanager
def locked(first: Path) -> Iterator[None]:
    """Locks all of a text's folders, and removes what it created if nothing was put there."""
    drafts = first / DRAFTS_FOLDER
    created = [folder for folder in drafts.parents if not folder.exists()]
    lock = drafts / _LOCK_FILE
    try:
        drafts.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):
                    if set(drafts.iterdir()) == {lock}:
                        lock.unlink()
    except Timeout as error:
        raise GatherError("gathering_already") from error
    except OSError as error:
        raise GatherError("gather_unwritable", path=first, cause=error.strerror) from error
    finally:
        with suppress(OSError):
            for folder in (drafts, *created):
                folder.rmdir()
