"""A board as plain data, ready to draw or export. The caller supplies all the wording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from core.imaging.palette import Palette
from core.store.credits import Credit


@dataclass(frozen=True)
class BoardPicture:
    """A picture that is loaded only while it is being drawn or packed."""

    aspect: float
    """Width over height, once upright."""
    load: Callable[[int], Image.Image]
    """Gives it upright, in RGB, with no side longer than asked, but for a preview."""
    file: Callable[[], tuple[str, bytes]]
    """Gives the name and content of the file to put in a ZIP."""
    note: str = ""
    credit: Credit | None = None


@dataclass(frozen=True)
class BoardSection:
    """The pictures under one heading of a board."""

    heading: str
    """Empty for pictures that are in no section."""
    pictures: Sequence[BoardPicture]
    palette: Palette = ()
    words: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class BoardDocument:
    """All that an export shows. Pictures are numbered from 1, straight through the sections."""

    title: str
    sections: Sequence[BoardSection]
    palette_heading: str
    credits_heading: str
    subtitle: str = ""
    """A short line above the title, such as "Mood board, 12 pictures"."""
    note: str = ""
    mood_words: Sequence[str] = ()
    palette: Palette = ()
    colour_names: Sequence[str] = ()
    """In the palette's order."""
    colour_roles: Sequence[str] = ()
    palette_note: str = ""
    """A small line under the colours' values."""

    @property
    def pictures(self) -> list[BoardPicture]:
        return [picture for section in self.sections for picture in section.pictures]

    def numbered_sections(self) -> list[tuple[int, BoardSection]]:
        """The sections that have pictures, each with the number of its first."""
        numbered, number = [], 1
        for section in self.sections:
            if section.pictures:
                numbered.append((number, section))
                number += len(section.pictures)
        return numbered
