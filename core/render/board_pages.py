"""Lays a board out on landscape A4 pages: a cover, the pictures, the palette and credits."""

from collections.abc import Sequence
from math import inf, log

from core.imaging.colour import to_lab
from core.imaging.palette import Palette
from core.render.board import BoardDocument, BoardPicture, BoardSection
from core.render.board_layout import (
    DETAIL,
    GAP,
    HEADING,
    NOTE,
    Block,
    Fill,
    Text,
    balance_columns,
    colour_labels,
    credit_blocks,
    fill_columns,
    frame_block,
    heading_block,
    line_blocks,
    rows_block,
    section_heading,
    side_by_side,
    swatches_block,
    text_block,
    title_block,
)
from core.render.lettering import Colour
from core.render.page import INK, RULE
from core.render.rows import justify

PAGE_WIDTH, PAGE_HEIGHT = 842.0, 595.0

_MARGIN = 48.0
_WIDTH, _HEIGHT = PAGE_WIDTH - 2 * _MARGIN, PAGE_HEIGHT - 2 * _MARGIN - 6
_COVER_TEXT_WIDTH = 270.0
_GUTTER = 20.0
_CREDIT_COLUMNS = 4
_LARGE_BOARD = 40
_SHORT_SECTION = 4
_LIGHT = 60
"""CIELAB lightness."""
_OVERVIEW_ROWS = range(3, 7)
_OVERVIEW_TEXT_WIDTH = 170.0


def lay_out_pages(board: BoardDocument) -> list[Block]:
    """The cover and the pages of pictures."""
    usual = 5 if len(board.pictures) <= _LARGE_BOARD else 7
    pages = _opening_pages(board) + _overview(board)
    sections = board.numbered_sections()
    while sections:
        strips = [_strip(section, number) for number, section in sections[:2]]
        if len(strips) == 2 and strips[0] and strips[1]:
            strips[0].place(strips[1], 0, (_HEIGHT + _GUTTER) / 2)
            pages.append(_page(strips[0]))
            del sections[:2]
        else:
            number, section = sections.pop(0)
            pages += _section_pages(section, number, usual)
    return pages


def finish_pages(board: BoardDocument, pages: Sequence[Block]) -> list[Block]:
    """Makes one file of some pages: adds the palette, their pictures' credits and footers."""
    finished = []
    for number, page in enumerate([*pages, *_closing_pages(board, pages)], 1):
        finished.append(Block(list(page.marks)))
        if not _is_cover(page):
            top = PAGE_HEIGHT - 36
            finished[-1].place(text_block(board.title, DETAIL, _WIDTH * 0.7, 1), _MARGIN, top)
            left = PAGE_WIDTH - _MARGIN - DETAIL.width(str(number))
            finished[-1].marks.append(Text(left, top, str(number), DETAIL))
    return finished


def _is_cover(page: Block) -> bool:
    """Only the cover runs to the edge of the paper."""
    return page.height >= PAGE_HEIGHT


def _page(content: Block) -> Block:
    page = Block()
    page.place(content, _MARGIN, _MARGIN)
    return page


def _opening_pages(board: BoardDocument) -> list[Block]:
    """The cover, and pages for a note that is too long for it."""
    text = title_block(board, _COVER_TEXT_WIDTH, max_lines=7)
    palette = swatches_block(board.palette, _COVER_TEXT_WIDTH, 26)
    note = text_block(board.note, NOTE, _COVER_TEXT_WIDTH)
    room = PAGE_HEIGHT - 2 * _MARGIN - palette.height - 24
    note_fits = text.height + 18 + note.height <= room
    if note_fits:
        text.append(note, space=18)
    cover = _hero_panel(board)
    cover.place(text, _MARGIN, _MARGIN + (room - text.height) * 0.42)
    cover.place(palette, _MARGIN, PAGE_HEIGHT - _MARGIN - palette.height)
    if note_fits:
        return [cover]
    pitch = _WIDTH / 2 + _GUTTER
    width = pitch - 2 * _GUTTER
    paragraphs = [line_blocks(paragraph, NOTE, width) for paragraph in board.note.splitlines()]
    columns = fill_columns(paragraphs, _HEIGHT)
    spreads = [side_by_side(columns[n : n + 2], pitch) for n in range(0, len(columns), 2)]
    return [cover, *map(_page, spreads)]


def _panel_colour(palette: Palette) -> Colour:
    """A tint of the main colour for a light palette, and else a deep shade of the darkest."""
    if not palette:
        return RULE
    is_light = sum(to_lab(swatch.rgb)[0] * swatch.share for swatch in palette) > _LIGHT
    own, towards = (
        (palette[0].rgb, RULE) if is_light else (min((s.rgb for s in palette), key=sum), INK)
    )
    red, green, blue = ((2 * one + other) // 3 for one, other in zip(own, towards, strict=True))
    return red, green, blue


def _hero_panel(board: BoardDocument) -> Block:
    """The first picture of an ordinary shape, on one of the board's colours."""
    left = _COVER_TEXT_WIDTH + 2 * _MARGIN - 8
    width, inset = PAGE_WIDTH - left, 36
    panel = Block([Fill(left, 0, width, PAGE_HEIGHT, _panel_colour(board.palette))], PAGE_HEIGHT)
    if numbered := list(enumerate(board.pictures, 1)):
        number, hero = next((p for p in numbered if 0.5 <= p[1].aspect <= 2), numbered[0])
        frame = frame_block(hero, number, width - 2 * inset, PAGE_HEIGHT - 2 * _MARGIN)
        panel.place(frame, left + inset, _MARGIN)
    return panel


def _overview(board: BoardDocument) -> list[Block]:
    """One page with a row for each of a few sections, so that their sequence can be seen."""
    sections = board.numbered_sections()
    if len(sections) not in _OVERVIEW_ROWS or not all(each.heading for _, each in sections):
        return []
    page, pitch = Block(), (_HEIGHT + GAP) / len(sections)
    start = _OVERVIEW_TEXT_WIDTH + _GUTTER
    shown = [section.pictures[:_SHORT_SECTION] for _, section in sections]
    fitting = ((_WIDTH - start - GAP * len(row)) / sum(p.aspect for p in row) for row in shown)
    height = max(min(pitch - GAP, *fitting), pitch / 2)
    for row, (first, section) in enumerate(sections):
        label = text_block(section.heading, HEADING, _OVERVIEW_TEXT_WIDTH, max_lines=1)
        label.append(text_block(" / ".join(section.words), DETAIL, _OVERVIEW_TEXT_WIDTH, 1))
        label.append(swatches_block(section.palette, _OVERVIEW_TEXT_WIDTH, 18, by_share=True), 6)
        page.place(label, 0, row * pitch)
        left = start
        for number, picture in enumerate(section.pictures, first):
            width = min(picture.aspect * height, _WIDTH - start)
            if left + width > _WIDTH:
                break
            page.place(frame_block(picture, number, width, height), left, row * pitch)
            left += width + GAP
    return [_page(page)]


def _strip(section: BoardSection, first_number: int) -> Block | None:
    """A short section in half a page, if it fits. Two of them share one."""
    if len(section.pictures) > _SHORT_SECTION or any(each.note for each in section.pictures):
        return None
    strip = section_heading(section, _WIDTH, max_lines=1)
    room = (_HEIGHT - _GUTTER) / 2 - strip.height - 8
    flaw, _, rows = _arrange(section.pictures, first_number, room)
    strip.append(rows, space=8)
    return strip if flaw < inf else None


def _section_pages(section: BoardSection, first_number: int, usual: int) -> list[Block]:
    """Chooses all page breaks together, for full pages of about `usual` pictures."""
    heading = section_heading(section, _WIDTH)
    pictures = section.pictures
    best: list[tuple[float, list[Block]]] = [(0.0, [])]
    best += [(inf, []) for _ in pictures]
    for start in range(len(pictures)):
        top = heading.height + 12 if heading.marks and start == 0 else 0
        for end in range(start + 1, min(start + 2 * usual - 2, len(pictures)) + 1):
            run = pictures[start:end]
            flaw, width, block = _arrange(run, first_number + start, _HEIGHT - top)
            cost = best[start][0] + flaw + 0.08 * log(len(run) / usual) ** 2
            if cost < best[end][0]:
                content = Block(list(heading.marks) if top else [])
                # Pictures hang from a heading, and are centred on a page without one.
                centred = ((_WIDTH - width) / 2, (_HEIGHT - block.height) / 2)
                content.place(block, *((0, top) if top else centred))
                best[end] = (cost, [*best[start][1], content])
    return [_page(content) for content in best[-1][1]]


def _arrange(
    pictures: Sequence[BoardPicture], number: int, height: float
) -> tuple[float, float, Block]:
    """The rows that fill a page best: how far they fall short, their width, and the rows."""
    aspects = [picture.aspect for picture in pictures]
    best = (inf, 0.0, Block())
    for row_count in (1, 1.5, 2, 2.5, 3, 4):
        # Rows that are too tall together are narrowed together, so that they stay justified.
        width, row_height = _WIDTH, _WIDTH * row_count / sum(aspects)
        while width > _WIDTH / 8:
            rows = justify(aspects, width, row_height * width / _WIDTH, GAP)
            heights = [row.height for row in rows]
            if sum(heights) > height:
                width *= (height - 1) / sum(heights)
                continue
            block = rows_block(rows, pictures, number)
            if block.height > height:
                width *= max(0.5, 1 - (block.height - height + 1) / sum(heights))
                continue
            filled = width * sum(heights) / (_WIDTH * height)
            areas = [frame.width * frame.height for frame in block.frames]
            uneven = log(max(areas) / min(areas))
            flaw = (1 - filled) ** 2 + 0.5 * (1 - width / _WIDTH) + 0.02 * min(uneven, 3) ** 2
            if flaw < best[0]:
                best = (flaw, width, block)
            break
    return best


def _closing_pages(board: BoardDocument, shown: Sequence[Block]) -> list[Block]:
    pitch = (_WIDTH + _GUTTER) / _CREDIT_COLUMNS
    entries = credit_blocks(board, shown, pitch - _GUTTER)
    credits = Block()
    if entries:
        credits = heading_block(board.credits_heading, _WIDTH)
    room = _HEIGHT - credits.height - 12
    heading = Block(list(credits.marks), credits.height)
    credits.append(side_by_side(balance_columns(entries, _CREDIT_COLUMNS), pitch), space=12)

    pages = []
    labels = colour_labels(board, _WIDTH)
    shares_page = credits.height + labels.height <= _HEIGHT - 170
    if board.palette:
        page = text_block(board.palette_heading, HEADING, _WIDTH, max_lines=1)
        spare = _HEIGHT - 72 - labels.height - (credits.height if shares_page else 0)
        page.append(swatches_block(board.palette, _WIDTH, spare), space=12)
        page.append(labels, space=6)
        if shares_page:
            page.append(credits, space=24)
            return [_page(page)]
        pages.append(page)
    columns = fill_columns(entries, room)
    if entries and credits.height <= _HEIGHT:
        pages.append(credits)
    else:
        for start in range(0, len(columns), _CREDIT_COLUMNS):
            pages.append(Block(list(heading.marks), heading.height))
            pages[-1].append(side_by_side(columns[start : start + _CREDIT_COLUMNS], pitch), 12)
    return [_page(page) for page in pages]
