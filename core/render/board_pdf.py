"""Writes laid-out pages as a PDF with real text and subset fonts."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from fpdf import FPDF
from fpdf.fonts import TTFFont

from core.render.board_layout import Block, Fill, Frame, Text
from core.render.board_pages import PAGE_HEIGHT, PAGE_WIDTH
from core.render.page import PAPER


def write_pdf(path: Path, title: str, pages: Sequence[Block], jpegs: Mapping[Frame, Path]) -> None:
    """Each frame's JPEG is embedded as it is."""
    # It would otherwise report every table that it subsets.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    pdf = FPDF(unit="pt", format=(PAGE_WIDTH, PAGE_HEIGHT))
    pdf.set_title(title)
    pdf.set_creator("moodlens")
    pdf.set_display_mode("fullpage")
    for font in {m.style.font for page in pages for m in page.marks if isinstance(m, Text)}:
        pdf.add_font(font.stem, fname=font)
    for added in pdf.fonts.values():
        if isinstance(added, TTFFont):
            _use_proportional_quotes(added)
    for page in pages:
        pdf.add_page()
        for mark in [Fill(0, 0, PAGE_WIDTH, PAGE_HEIGHT, PAPER), *page.marks]:
            if isinstance(mark, Text):
                _write_line(pdf, mark)
            elif isinstance(mark, Fill):
                pdf.set_fill_color(*mark.colour)
                pdf.rect(mark.left, mark.top, mark.width, mark.height, style="F")
            else:
                pdf.image(jpegs[mark], mark.left, mark.top, mark.width, mark.height)
    pdf.output(path)


def _write_line(pdf: FPDF, text: Text) -> None:
    style, left = text.style, text.left
    pdf.set_font(style.font.stem, size=style.size)
    pdf.set_text_color(*style.colour)
    for run in filter(None, re.split("(·)", text.line)):
        advance = pdf.get_string_width(run)
        # A middle dot has no narrow form, so it is centred on the room that the layout gave it.
        width = style.width(run) if run == "·" else advance
        pdf.text(left + (width - advance) / 2, text.baseline, run)
        left += width


def _use_proportional_quotes(font: TTFFont) -> None:
    """Swaps in the font's "pwid" forms: by default a quotation mark takes a whole square."""
    table = font.ttfont["GSUB"].table
    feature = next(r.Feature for r in table.FeatureList.FeatureRecord if r.FeatureTag == "pwid")
    [substitution] = table.LookupList.Lookup[feature.LookupListIndex[0]].SubTable
    forms = getattr(substitution, "ExtSubTable", substitution).mapping
    for code in map(ord, "‘’“”"):
        font.cmap[code] = name = forms[font.cmap[code]]
        font.glyph_ids[code] = font.ttfont.getGlyphID(name)
        font.cw[code] = round(font.ttfont["hmtx"][name][0] * font.scale)
