"""What a gathering kept and dropped, and its contact sheet."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from PIL import Image

from core.gather.runs import Run
from core.imaging.palette import signature
from core.render import Tile, draw_sheet
from core.store.credits import Credit
from lexicon.errors import Notice

MAX_TILES = 120
COLUMNS = 10


class DropReason(StrEnum):
    """Why a download was dropped."""

    UNLIKE = "unlike"
    """The filter found that it does not fit."""
    DUPLICATE = "duplicate"
    ICON = "icon"
    BANNER = "banner"


@dataclass(frozen=True)
class Kept:
    """A picture that is in the gathering's folder."""

    thumbnail: Image.Image
    credit: Credit
    file: str


@dataclass(frozen=True)
class Dropped:
    """A download that was not kept."""

    thumbnail: Image.Image
    credit: Credit
    reason: DropReason


@dataclass(frozen=True)
class Failure:
    """How often fetching from one place failed for one cause."""

    place: str | Notice
    """A page's address, or the host of an API or of pictures."""
    cause: Notice
    count: int = 1


@dataclass(frozen=True)
class Report:
    """The outcome of one run of a gathering."""

    kept: tuple[Kept, ...]
    """Every picture of the gathering, those of earlier runs first."""
    dropped: tuple[Dropped, ...]
    failures: tuple[Failure, ...]
    notice: Notice | None = None
    """What the source's terms require to be shown with the result."""
    folder: Path | None = None
    """Where the newest of the kept pictures are."""
    run: Run | None = None
    """None if it added nothing."""


def draw_report(report: Report, title: str, subtitle: str = "") -> Image.Image:
    """Draws the kept pictures, then the dropped ones dimmed. A full sheet has room for both."""
    dropped = report.dropped[: max(MAX_TILES - len(report.kept), MAX_TILES // 4)]
    kept = report.kept[::-1][: MAX_TILES - len(dropped)][::-1]  # The newest, if not all fit.
    items: list[Kept | Dropped] = [*kept, *dropped]
    tiles = [
        Tile(item.thumbnail, signature(item.thumbnail), dimmed=isinstance(item, Dropped))
        for item in items
    ]
    return draw_sheet(title, tiles, subtitle=subtitle, columns=COLUMNS)
