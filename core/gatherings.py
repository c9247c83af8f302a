"""Gatherings as part of the library: each is a folder of its own, and can be undone."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.gather.request import GatherError, Request, Services, folder_name
from core.lens import Lens
from core.library.folders import Folder
from core.library.indexing import Progress
from lexicon.glossary import colour_name
from lexicon.query import Term, Via
from lexicon.script import is_chinese

if TYPE_CHECKING:
    from core.gather.report import Report


class Gatherings:
    def __init__(self, lens: Lens, services: Services) -> None:
        self._lens = lens
        self._folders = lens.library.folders
        self._services = services

    def all(self) -> list[Folder]:
        return [f for f in self._folders.all() if f.path.parent == self._folders.gathered]

    def path_for(self, text: str) -> Path:
        return self._folders.gathered / folder_name(text)

    def gather(self, request: Request, progress: Progress) -> "tuple[Report, Folder | None]":
        """There is no folder if nothing was kept."""
        from core.gather.filters import Encoders
        from core.gather.gatherer import gather

        lens, path = self._lens, self.path_for(request.text)
        encoders = None
        if lens.picture_encoder and lens.text_encoder:
            encoders = Encoders(lens.picture_encoder, lens.text_encoder)
        request = replace(request, english=self._in_english(request.text))
        # Shutting the server down stops a gathering too.
        report = gather(request, path, self._services, encoders, progress, lens.watcher.stop)
        if not report.kept:
            return report, None
        folder = self._folders.add(path)
        lens.indexer.index(folder)
        return report, folder

    def undo(self, path: Path) -> None:
        folders = [folder for folder in self.all() if folder.path == path]
        if not folders and not path.is_dir():
            raise GatherError(
                "Nothing was gathered for that text; `moodlens folders` lists what was."
            )
        for folder in folders:
            self._folders.remove(folder)
        if path.is_dir():
            shutil.rmtree(path)

    def _in_english(self, text: str) -> str:
        if not any(map(is_chinese, text)):
            return text
        terms = self._lens.words.read(text).terms
        return " ".join(self._name(term) for term in terms if term.weight > 0).strip()

    def _name(self, term: Term) -> str:
        if term.senses:
            return self._lens.words.lexicon.name(term.senses[0].word, "en")
        return colour_name(term.match) if term.via is Via.COLOUR else term.match
