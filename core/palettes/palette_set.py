"""The palettes that someone is looking at, as a value that can be edited and stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter

from core.imaging.palette import Palette
from core.palettes.editing import Draft, Edit, edited
from lexicon.errors import Problem

MAX_EDITS = 30


@dataclass(frozen=True)
class PaletteSet:
    """One palette to work on, or several to choose from. To undo, keep the one before."""

    drafts: tuple[Draft, ...]
    name: str = ""
    """The words that they are for. Palettes from pictures have none."""
    earlier: int = 0
    """How many of a list were shown before these."""
    edits: tuple[Edit, ...] = ()
    """Those made to a whole list, which its later palettes get too."""
    like: Draft | None = None
    """What a list varies. With none, it is for the words of a search."""
    pictures: tuple[str, ...] = ()
    """Hashes of the pictures that an unedited palette was taken from."""

    @property
    def palettes(self) -> tuple[Palette, ...]:
        return tuple(draft.palette for draft in self.drafts)

    @property
    def size(self) -> int:
        """How many colours the first palette has."""
        return len(self.drafts[0].palette)

    def dumps(self) -> str:
        return _adapter().dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def loads(text: str) -> "PaletteSet":
        return _adapter().validate_json(text)

    def chosen(self, place: int) -> "PaletteSet":
        """The palette at a place, from 1, by itself."""
        if not 1 <= place <= len(self.drafts):
            raise Problem("palette_no_such_number", count=len(self.drafts))
        return self if len(self.drafts) == 1 else PaletteSet((self.drafts[place - 1],), self.name)

    def resized(self, size: int | None) -> "PaletteSet":
        return self if size in (None, self.size) else self.edited([Edit("size", size or 0)])

    def edited(self, edits: Sequence[Edit]) -> "PaletteSet":
        """Edits every palette that can take it. A lock narrows a list to the first that can."""
        drafts, done, problems = list(self.drafts), [], []
        for place, draft in enumerate(self.drafts):
            try:
                drafts[place] = edited(draft, edits)
                done.append(drafts[place])
            except Problem as problem:
                problems.append(problem)
        if not done:
            raise problems[0]
        if len(drafts) == 1 or any(edit.kind == "keep" for edit in edits):
            return PaletteSet((done[0],), self.name)
        return replace(self, drafts=tuple(drafts), edits=(*self.edits, *edits)[-MAX_EDITS:])


@cache
def _adapter() -> TypeAdapter[PaletteSet]:
    return TypeAdapter(PaletteSet)
