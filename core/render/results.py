from collections.abc import Sequence

from PIL import Image

from core.imaging.palette import Palette
from core.ranking.page import Result
from core.render import Tile, draw_sheet
from core.store.library import Library

MAX_TILES = 120


def sheet_of(
    library: Library, results: Sequence[Result], title: str, subtitle: str, mood_palette: Palette
) -> Image.Image:
    """Search results, numbered, each over its own palette."""
    tiles = [
        Tile(library.preview(result.id), result.palette, str(number))
        for number, result in enumerate(results[:MAX_TILES], 1)
    ]
    columns = min(10, max(3, round(len(tiles) ** 0.5)))
    return draw_sheet(title, tiles, subtitle=subtitle, mood_palette=mood_palette, columns=columns)
