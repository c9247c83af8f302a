"""Which files each run of a gathering added to its folder, so that one run can be undone."""

import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from core.gather.request import GatherError
from core.store.credits import CREDITS_FILE, Credit, read_credits, write_credits
from core.store.paths import write_whole

RUNS_FILE = ".runs.json"
SET_ASIDE_FOLDER = ".undone"
GATHERED_FILE = re.compile(r"[0-9a-f]{16}\.(jpg|png|webp|gif|avif)")
_ID_DIGITS = 8


@dataclass(frozen=True)
class Run:
    """The files that one run of a gathering added."""

    id: str
    text: str
    time: float
    files: dict[str, str | None]
    """The SHA-256 of each as it was downloaded, or None where that was not recorded."""

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.time))

    @property
    def is_recorded(self) -> bool:
        return None not in self.files.values()


@dataclass(frozen=True)
class Undone:
    """How many files an undo deleted, left and set aside."""

    deleted: int = 0
    changed: int = 0
    """Left in place."""
    set_aside: int = 0
    """Moved out of the library, since there was no telling whether they had been changed."""

    def __add__(self, other: "Undone") -> "Undone":
        return Undone(
            self.deleted + other.deleted,
            self.changed + other.changed,
            self.set_aside + other.set_aside,
        )


_RUNS = TypeAdapter(list[Run])


def read_runs(folder: Path) -> list[Run]:
    """Reads a folder's runs, oldest first. With no record, all that was gathered is one run."""
    path = folder / RUNS_FILE
    if path.is_file():
        try:
            return _RUNS.validate_json(path.read_bytes())
        except ValidationError as error:
            raise GatherError("runs_damaged", path=path) from error
    files: dict[str, str | None] = dict.fromkeys(
        filter(GATHERED_FILE.fullmatch, read_credits(folder))
    )
    if not files:
        return []
    id = sha256(folder.name.encode(errors="replace")).hexdigest()[:_ID_DIGITS]
    text = folder.name.rpartition("-")[0].replace("-", " ") or folder.name
    return [Run(id, text, (folder / CREDITS_FILE).stat().st_mtime, files)]


def record_run(folder: Path, text: str, sources: Mapping[str, Path]) -> Run:
    """Records a new run. `sources` maps each file's name to where its content lies for now."""
    digests: dict[str, str | None] = {file: _digest(path) for file, path in sources.items()}
    run = Run(secrets.token_hex(_ID_DIGITS // 2), text, time.time(), digests)
    # A run that was cut short may have claimed some of them.
    earlier = [
        replace(old, files={file: old.files[file] for file in old.files if file not in digests})
        for old in read_runs(folder)
    ]
    _write_runs(folder, [*earlier, run])
    return run


def undo_run(folder: Path, run: Run) -> Undone:
    """Removes its files and their credits, except for files that were changed since."""
    runs, credits = read_runs(folder), read_credits(folder)  # If either fails, nothing has gone.
    present = [file for file in run.files if _is_plain_file(folder, file)]
    changed = {file for file in present if _is_changed(folder / file, run)}
    removed = [file for file in present if file not in changed]
    _write_runs(folder, runs)  # An unrecorded run is dated by the credits, which are to change.
    if run.is_recorded:
        for file in removed:
            (folder / file).unlink()
    elif removed:
        _set_aside(folder, removed, credits)
    write_credits(folder, {}, without=removed)
    _write_runs(folder, [other for other in runs if other.id != run.id])
    if run.is_recorded:
        return Undone(deleted=len(removed), changed=len(changed))
    return Undone(set_aside=len(removed), changed=len(changed))


def _set_aside(folder: Path, files: list[str], credits: Mapping[str, Credit]) -> None:
    aside = folder.parent / SET_ASIDE_FOLDER / f"{folder.name}-{secrets.token_hex(2)}"
    aside.mkdir(parents=True)
    write_credits(aside, {file: credits[file] for file in files if file in credits})
    for file in files:
        (folder / file).replace(aside / file)


def _is_plain_file(folder: Path, file: str) -> bool:
    return bool(GATHERED_FILE.fullmatch(file)) and (folder / file).is_file()


def _is_changed(path: Path, run: Run) -> bool:
    if run.is_recorded:
        return _digest(path) != run.files[path.name]
    return path.stat().st_mtime > run.time


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _write_runs(folder: Path, runs: list[Run]) -> None:
    write_whole(folder / RUNS_FILE, _RUNS.dump_json([run for run in runs if run.files], indent=1))
