"""The parts that a board's pages and poster are composed of, in points.

Sizes and spacings here and in the modules that use it were set by eye, on A4 pages.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import TypeAlias

from core.imaging.palette import Palette
from core.render.board import BoardDocument, BoardPicture, BoardSection
from core.render.lettering import BODY, HEADLINE, Colour
from core.render.page import INK, MUTED, RULE
from core.render.paragraphs import TextStyle, wrap
from core.render.rows import PictureRow, contain

GAP = 10.0

_SERIF, _SANS = HEADLINE.path, BODY.path
HEADING = TextStyle(_SERIF, 17, 24, INK)
MOOD = TextStyle(_SERIF, 13, 21, MUTED)
NOTE = TextStyle(_SANS, 10, 17, INK)
LABEL = TextStyle(_SANS, 9, 14, INK)
CAPTION = TextStyle(_SANS, 7.5, 11, INK)
DETAIL = replace(CAPTION, colour=MUTED)

_TITLE_SIZES = (44, 36, 29, 23)
_WIDE_TITLE = 1000
"""Past this width, the title grows with it."""
_NOTE_LINES = 3
_NARROWEST_NOTE = 40
_CREDIT_INDENT = 18
_CREDIT_LINES = 8
_SECTION_STRIP = 0.3


@dataclass(frozen=True)
class Text:
    """One line; `top` is that of its leading."""

    left: float
    top: float
    line: str
    style: TextStyle

    @property
    def baseline(self) -> float:
        return self.top + self.style.leading / 2 + self.style.size * 0.36


@dataclass(frozen=True)
class Fill:
    """A rectangle of one colour."""

    left: float
    top: float
    width: float
    height: float
    colour: Colour


@dataclass(frozen=True)
class Frame:
    """Where the picture with this number goes, at its own aspect ratio."""

    left: float
    top: float
    width: float
    height: float
    number: int
    has_note: bool = False
    """Whether the whole of its note stands under it."""


Mark: TypeAlias = Text | Fill | Frame


@dataclass
class Block:
    """Marks placed from a top left corner, and the height that they take."""

    marks: list[Mark] = field(default_factory=list)
    height: float = 0.0

    @property
    def frames(self) -> list[Frame]:
        return [mark for mark in self.marks if isinstance(mark, Frame)]

    def place(self, block: "Block", left: float, top: float) -> None:
        self.marks += [replace(m, left=m.left + left, top=m.top + top) for m in block.marks]
        self.height = max(self.height, top + block.height)

    def append(self, block: "Block", space: float = 0, left: float = 0) -> None:
        """Puts a block below the rest. An empty one takes no room."""
        if block.marks:
            self.place(block, left, self.height + (space if self.marks else 0))


def text_block(text: str, style: TextStyle, width: float, max_lines: int | None = None) -> Block:
    lines = wrap(text, style, width, max_lines)
    marks: list[Mark] = [Text(0, n * style.leading, line, style) for n, line in enumerate(lines)]
    return Block(marks, len(lines) * style.leading)


def line_blocks(text: str, style: TextStyle, width: float) -> list[Block]:
    """A block for each line, so that a long text can run on into another column."""
    return [Block([Text(0, 0, line, style)], style.leading) for line in wrap(text, style, width)]


def heading_block(heading: str, width: float) -> Block:
    return ruled(text_block(heading, HEADING, width, max_lines=2), width)


def ruled(text: Block, width: float) -> Block:
    """A heading under a hairline, or nothing for an empty one."""
    block = Block([Fill(0, 0, width, 0.6, RULE)] if text.marks else [])
    block.append(text, space=10)
    return block


def title_block(board: BoardDocument, width: float, max_lines: int) -> Block:
    """Subtitle, title and mood words. The title is as large as fits in half of `max_lines`."""
    for size in (size * max(1, width / _WIDE_TITLE) for size in _TITLE_SIZES):
        style = TextStyle(_SERIF, size, size * 1.28, INK)
        lines = wrap(board.title, style, width)
        # A last line of a character or two looks like an accident.
        stranded = len(lines) > 1 and style.width(lines[-1]) < 2.5 * size
        if len(lines) <= max_lines // 2 and not stranded:
            break
    block = text_block(board.subtitle, replace(LABEL, colour=MUTED), width, max_lines=2)
    block.append(text_block(board.title, style, width, max_lines), space=8)
    block.append(text_block(" / ".join(board.mood_words), MOOD, width, max_lines=3), space=8)
    return block


def swatches_block(
    palette: Palette, width: float, height: float, *, by_share: bool = False
) -> Block:
    """Swatches side by side, of equal widths unless `by_share`."""
    if not palette:
        return Block()
    # The hairline keeps a colour close to the paper's from reading as a hole.
    block = Block([Fill(-0.4, -0.4, width + 0.8, height + 0.8, RULE)], height)
    left = 0.0
    for swatch in palette:
        own = width * (swatch.share if by_share else 1 / len(palette))
        # Each runs a little under the next, or a viewer's smoothing would show a seam.
        block.marks.append(Fill(left, 0, min(own + 1, width - left), height, swatch.rgb))
        left += own
    return block


def colour_labels(board: BoardDocument, width: float) -> Block:
    """What goes under the palette: each colour's name, role and values."""
    block, pitch = Block(), width / max(1, len(board.palette))
    names, roles = (chain(each, repeat("")) for each in (board.colour_names, board.colour_roles))
    for index, (swatch, name, role) in enumerate(zip(board.palette, names, roles, strict=False)):
        label = text_block(name, LABEL, pitch - 6, max_lines=2)
        for line in (role, swatch.hex.upper(), *swatch.values):
            label.append(text_block(line, DETAIL, pitch - 4, max_lines=2))
        block.place(label, index * pitch, 0)
    block.append(text_block(board.palette_note, DETAIL, width), space=6)
    return block


def section_heading(section: BoardSection, width: float, max_lines: int = 2) -> Block:
    """A section's heading, with its colours at the far end."""
    strip = swatches_block(
        section.palette, _SECTION_STRIP * width, HEADING.size * 0.8, by_share=True
    )
    room = width * (1 - _SECTION_STRIP - 0.03) if strip.marks else width
    block = text_block(section.heading, HEADING, room, max_lines)
    block.place(strip, width * (1 - _SECTION_STRIP), (HEADING.leading - strip.height) / 2)
    return block if block.marks else Block()


def frame_block(
    picture: BoardPicture, number: int, width: float, height: float, *, has_note: bool = False
) -> Block:
    """A picture shown whole, in the middle of that room."""
    across, down = contain(picture.aspect, width, height)
    frame = Frame((width - across) / 2, (height - down) / 2, across, down, number, has_note)
    return Block([frame], height)


def rows_block(
    rows: Iterable[PictureRow],
    pictures: Sequence[BoardPicture],
    first_number: int,
    number_style: TextStyle = DETAIL,
) -> Block:
    """Rows of pictures, each over its number and the start of its note."""
    block = Block()
    for row in rows:
        top = block.height + (GAP if block.marks else 0)
        for cell in row.cells:
            picture, number = pictures[cell.index], first_number + cell.index
            caption = Block([Text(0, 0, str(number), number_style)], number_style.leading)
            indent = number_style.width(str(number)) + 6
            room, has_note = cell.width - indent - 4, False
            if picture.note and room >= _NARROWEST_NOTE:
                caption.place(text_block(picture.note, CAPTION, room, _NOTE_LINES), indent, 0)
                has_note = len(wrap(picture.note, CAPTION, room)) <= _NOTE_LINES
            frame = frame_block(picture, number, cell.width, row.height, has_note=has_note)
            frame.append(caption, space=3)
            block.place(frame, cell.left, top)
    return block


def credit_blocks(board: BoardDocument, shown: Sequence[Block], width: float) -> list[list[Block]]:
    """For each picture shown, its credit and any note that its caption had no room for."""
    pictures, entries = board.pictures, []
    frames = [frame for block in shown for frame in block.frames]
    noted = {frame.number for frame in frames if frame.has_note}
    room = width - _CREDIT_INDENT
    for number in sorted({frame.number for frame in frames}):
        picture, parts = pictures[number - 1], []
        if credit := picture.credit:
            maker = ", ".join(filter(None, [credit.author, credit.licence]))
            texts = [(credit.title, CAPTION), (maker, DETAIL), (credit.source, DETAIL)]
            parts = [text_block(text, style, room, _CREDIT_LINES) for text, style in texts]
        if number not in noted:
            parts += line_blocks(picture.note, CAPTION, room)
        lines = []
        for part in filter(lambda part: part.marks, parts):
            lines.append(Block())
            lines[-1].place(part, _CREDIT_INDENT, 0)
        if lines:
            lines[0].marks.insert(0, Text(0, 0, str(number), DETAIL))
            entries.append(lines)
    return entries


def fill_columns(entries: Iterable[Sequence[Block]], height: float) -> list[Block]:
    """Stacks entries in columns, dividing only an entry that is taller than a column."""
    columns = [Block()]
    for entry in entries:
        whole = sum(part.height for part in entry)
        for index, part in enumerate(entry):
            space = 0 if index else 7
            needed = whole if index == 0 and whole <= height else part.height
            if columns[-1].marks and columns[-1].height + space + needed > height:
                columns.append(Block())
            columns[-1].append(part, space)
    return [column for column in columns if column.marks]


def balance_columns(entries: Sequence[Sequence[Block]], count: int) -> list[Block]:
    """Stacks entries in up to `count` columns of about the same height."""
    heights = [sum(part.height for part in entry) for entry in entries]
    height = max([sum(heights) / count, *heights])
    while len(columns := fill_columns(entries, height)) > count:
        height *= 1.04
    return columns


def side_by_side(columns: Sequence[Block], pitch: float) -> Block:
    block = Block()
    for index, column in enumerate(columns):
        block.place(column, index * pitch, 0)
    return block
