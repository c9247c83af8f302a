"""Justified rows: uncropped pictures in order, each row of one height and filling the width."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log

# Set by eye. A narrower picture would leave no room for its number, and a wider one would
# flatten its row, so each gets a cell of this shape and is shown whole inside it.
_NARROWEST, _WIDEST = 0.42, 16.0
_TALL_ROW_WEIGHT = 3
"""Set by eye, so that one picture is not blown up to spare the other rows."""


@dataclass(frozen=True)
class Cell:
    """The place in a row of the picture at `index`."""

    index: int
    left: float
    width: float


@dataclass(frozen=True)
class PictureRow:
    """Pictures side by side at one height."""

    height: float
    cells: tuple[Cell, ...]

    @property
    def width(self) -> float:
        return self.cells[-1].left + self.cells[-1].width


def justify(
    aspects: Sequence[float],
    width: float,
    height: float,
    gap: float,
    *,
    max_height: float = inf,
    first_height: float | None = None,
) -> list[PictureRow]:
    """Breaks pictures (width over height) into the rows that come closest to `height`.

    All breaks are chosen together, so the last row is full too. Only a row that would be taller
    than `max_height` stops short of the width.
    """
    shapes = [min(max(aspect, _NARROWEST), _WIDEST) for aspect in aspects]
    costs = [0.0] + [inf] * len(shapes)
    last_rows = [(0, 0.0)] * (len(shapes) + 1)
    for start in range(len(shapes)):
        target = first_height if first_height and start == 0 else height
        total = 0.0
        for end in range(start + 1, len(shapes) + 1):
            total += shapes[end - 1]
            natural = (width - gap * (end - start - 1)) / total
            if end > start + 1 and natural < target / 3:
                break
            # A low row shrinks each of its pictures, so a panorama is given a row of its own.
            weight = end - start if natural < target else max(end - start, _TALL_ROW_WEIGHT)
            cost = costs[start] + weight * log(natural / target) ** 2
            if cost < costs[end]:
                costs[end], last_rows[end] = cost, (start, min(natural, max_height))

    rows, end = [], len(shapes)
    while end:
        start, row_height = last_rows[end]
        cells, left = [], 0.0
        for index in range(start, end):
            cells.append(Cell(index, left, shapes[index] * row_height))
            left += cells[-1].width + gap
        rows.append(PictureRow(row_height, tuple(cells)))
        end = start
    return rows[::-1]


def contain(aspect: float, width: float, height: float) -> tuple[float, float]:
    """The largest size of that aspect ratio within `width` and `height`."""
    return min(width, height * aspect), min(height, width / aspect)
