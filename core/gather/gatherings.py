"""Gatherings as part of the library: new pictures are the owner's, and each run can be undone."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.gather.filters import Encoders
from core.gather.folder import (
    clear_drafts,
    clear_records,
    first_folder,
    folders_of,
    holds_only_records,
    locked,
)
from core.gather.request import Endpoints, GatherError, Request, folder_name
from core.gather.runs import Run, Undone, read_runs, undo_run
from core.indexing.indexer import Indexer
from core.indexing.progress import Progress
from core.learning.words import Words
from core.store.folders import Folder
from core.store.library import Library
from lexicon.query import Term, Via
from lexicon.script import is_chinese
from lexicon.vocabulary.glossary import colour_name

if TYPE_CHECKING:
    from core.gather.report import Report


class Gatherings:
    """Gathers into folders of the library, and lists and undoes the runs."""

    def __init__(
        self,
        library: Library,
        indexer: Indexer,
        words: Words,
        encoders: Encoders | None,
        endpoints: Endpoints,
    ) -> None:
        self._folders = library.folders
        self._privacy = library.privacy
        self._indexer = indexer
        self._words = words
        self._encoders = encoders
        self._endpoints = endpoints

    def all(self) -> list[Folder]:
        return [f for f in self._folders.all() if f.path.parent == self._folders.gathered]

    def path_for(self, text: str) -> Path:
        return self._folders.gathered / folder_name(text)

    @property
    def has_contact(self) -> bool:
        return bool(self._endpoints.contact.strip())

    def gather(self, request: Request, progress: Progress, contact: str = "") -> "Report":
        """Gathers and indexes pictures. `contact` stands in for the configured one."""
        from core.gather.gatherer import gather

        request = replace(request, english=self._in_english(request.text))
        endpoints = replace(self._endpoints, contact=contact or self._endpoints.contact)
        # Shutting the server down stops a gathering too.
        path, stop = self.path_for(request.text), self._indexer.stop
        report = gather(request, path, endpoints, self._encoders, progress, stop, self._admit)
        if report.folder:
            self._indexer.index(self._folders.add(report.folder))
        return report

    def runs(self, text: str = "") -> list[tuple[Path, Run]]:
        """Lists the runs that can be undone, with their folders, newest first."""
        folders = folders_of(self.path_for(text)) if text else self._folders.gathered.glob("[!.]*/")
        runs = [(folder, run) for folder in folders for run in read_runs(folder)]
        return sorted(runs, key=lambda found: -found[1].time)

    def undo_run(self, id: str) -> Undone | None:
        """Undoes one run, or returns None if there is no such run."""
        for folder, run in self.runs():
            if run.id == id:
                return self._undo(folder, [run])
        return None

    def undo(self, text: str) -> Undone:
        """Undoes every run for the text."""
        folders = folders_of(self.path_for(text))
        if not folders and self.path_for(text) not in (folder.path for folder in self.all()):
            raise GatherError("never_gathered")
        folders = folders or [self.path_for(text)]
        return sum((self._undo(folder, read_runs(folder)) for folder in folders), Undone())

    def _admit(self, path: Path) -> bool:
        """Makes it a folder of the library, unless anyone but the owner would see it."""
        if self._privacy.audience(path):
            return False
        # Before it holds a picture, or a shared folder around it would take that in.
        path.mkdir(exist_ok=True)
        self._folders.add(path)
        return True

    def _undo(self, path: Path, runs: list[Run]) -> Undone:
        known = [folder for folder in self.all() if folder.path == path]
        with locked(first_folder(path)):
            undone = sum((undo_run(path, run) for run in runs), Undone())
            has_runs = bool(read_runs(path))
            if not has_runs:
                clear_drafts(path)
            if is_spent := not has_runs and holds_only_records(path):
                clear_records(path)
        for folder in known:
            # To a scan, a folder that has lost its last picture looks like an unmounted drive.
            if is_spent or self._indexer.index(folder).offline:
                self._folders.remove(folder)
        if is_spent:
            with suppress(OSError):  # Another run has begun.
                path.rmdir()
        return undone

    def _in_english(self, text: str) -> str:
        if not any(map(is_chinese, text)):
            return text
        terms = self._words.read(text).terms
        return " ".join(self._name(term) for term in terms if term.weight > 0).strip()

    def _name(self, term: Term) -> str:
        if term.senses:
            return self._words.lexicon.name(term.senses[0].word, "en")
        return colour_name(term.match) if term.via is Via.COLOUR else term.match
