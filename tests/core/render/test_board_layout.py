import random
from itertools import combinations

import pytest

from core.imaging.palette import Swatch
from core.render.board import BoardDocument, BoardPicture, BoardSection
from core.render.board_layout import NOTE, Fill, Text
from core.render.board_pages import PAGE_HEIGHT, PAGE_WIDTH, finish_pages, lay_out_pages
from core.render.paragraphs import wrap
from core.render.rows import justify
from core.store.credits import Credit

WORDS = ["calm", "harbour", "宁静的海", "，", "🌙", "Привет", "“so”", "W" * 40, "\n", "서울"]


def aspects(rng, count):
    shapes = [1.5, 1.5, 1.33, 1.78, 1, 0.67, 0.75]
    return [rng.choice([*shapes, 10 ** rng.uniform(-3, 3)]) for _ in range(count)]


def text(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice([0, 0, 1, 3, 10, 150])))


@pytest.mark.parametrize("seed", range(40))
def test_rows_keep_order_and_shape_and_fill_the_width(seed):
    rng = random.Random(seed)
    shapes, width, gap = aspects(rng, rng.randrange(60)), rng.uniform(400, 2000), 10
    height = width / rng.uniform(2, 10)
    rows = justify(shapes, width, height, gap, max_height=2 * height)
    assert [cell.index for row in rows for cell in row.cells] == list(range(len(shapes)))
    for row in rows:
        assert 0 < row.height <= 2 * height
        assert row.width == pytest.approx(width) or (row.height == 2 * height and row.width < width)
        left = 0
        for cell in row.cells:
            assert cell.left == pytest.approx(left)
            left += cell.width + gap
            if 0.5 < shapes[cell.index] < 10:
                assert cell.width / row.height == pytest.approx(shapes[cell.index])


def test_a_panorama_does_not_shrink_its_neighbours():
    rows = justify([1.5, 1.5, 1.5, 10, 1.5, 1.5, 1.5], 1000, 220, 10)
    assert [len(row.cells) for row in rows] == [3, 1, 3]


def bounds(mark):
    if isinstance(mark, Text):
        size = (mark.style.width(mark.line), mark.style.leading)
    else:
        size = (mark.width, mark.height)
    return mark.left, mark.top, mark.left + size[0] - 0.01, mark.top + size[1] - 0.01


@pytest.mark.parametrize("seed", range(25))
def test_pages_show_every_picture_whole_and_nothing_overlaps(seed):
    rng = random.Random(seed)

    def picture(aspect):
        credit = rng.choice([None, Credit(*(text(rng) for _ in range(4)))])
        return BoardPicture(aspect, None, None, text(rng), credit)

    board = BoardDocument(
        title=text(rng),
        subtitle=text(rng),
        note=text(rng),
        mood_words=text(rng).split(),
        sections=[
            BoardSection(
                text(rng) or rng.choice(["", "Act"]),
                [picture(a) for a in aspects(rng, rng.randrange(10))],
                (Swatch((9, 9, 9), 0.2),) * rng.choice([0, 5]),
                text(rng).split(),
            )
            for _ in range(rng.randint(1, 6))
        ],
        palette=(Swatch((9, 9, 9), 0.1),) * rng.randrange(9),
        colour_names=[text(rng) for _ in range(4)],
        colour_roles=["Background"] * 8,
        palette_note="A starting point.",
        palette_heading="Palette",
        credits_heading="Credits",
    )
    pages = finish_pages(board, lay_out_pages(board))
    # The cover and an overview come first, and show some of them again.
    frames = [frame for page in pages for frame in page.frames]
    frames = frames[len(frames) - len(board.pictures) :]
    assert [frame.number for frame in frames] == list(range(1, len(board.pictures) + 1))
    for frame, shown in zip(frames, board.pictures, strict=True):
        assert frame.width / frame.height == pytest.approx(shown.aspect)
    for page in pages:
        boxes = [bounds(mark) for mark in page.marks if not isinstance(mark, Fill)]
        for left, top, right, bottom in boxes:
            assert min(left, top, PAGE_WIDTH - right, PAGE_HEIGHT - bottom) > 20
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize(
    ("written", "ems", "lines"),
    [
        ("山间茶室 品牌情绪板", 7, ["山间茶室", "品牌情绪板"]),
        ("一二三四五六七八，九十", 8, ["一二三四五六七", "八，九十"]),
        ("quiet harbour light", 7, ["quiet harbour", "light"]),
        ("one\r\ntwo 🌙\ufe0f \x00three", 40, ["one", "two three"]),
        ("Łukasz Dvořák", 40, ["Lukasz Dvorák"]),
    ],
)
def test_lines_break_where_a_reader_expects(written, ems, lines):
    assert wrap(written, NOTE, ems * NOTE.size) == lines


def test_sections_get_an_overview_and_short_ones_share_a_page():
    picture = BoardPicture(1.5, None, None)
    sections = [BoardSection(f"Act {number}", [picture] * 3) for number in range(4)]
    board = BoardDocument(title="Film", sections=sections, palette_heading="", credits_heading="")
    _, *pages = lay_out_pages(board)
    rows = [(len(page.frames), len({f.top for f in page.frames})) for page in pages]
    assert rows == [(12, 4), (6, 2), (6, 2)]
