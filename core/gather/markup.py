"""Reading HTML that nobody vouches for.

libxml2 bounds how deep tags nest. Parsers that follow the HTML standard's tree repair can be
made to spend minutes and gigabytes on one page.
"""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement, HTMLParser, etree  # type: ignore[import-untyped]

__all__ = ["HtmlElement", "parse", "text_of", "walk", "without_markup"]

_MAX_TEXT_LENGTH = 500
_MAX_TEXT_PIECES = 40


def parse(html: str) -> HtmlElement:
    """The document without its scripts, styles and comments."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if root is None:
        return parser.makeelement("html")
    etree.strip_elements(root, "script", "style", with_tail=False)
    return root


def walk(root: HtmlElement) -> Iterator[tuple[str, HtmlElement]]:
    """Each element's "start" and "end", in the order of the document."""
    yield from etree.iterwalk(root, ("start", "end"))


def text_of(element: HtmlElement | None, separator: str = " ") -> str:
    """Only the start of it, since a tag left open holds the rest of the page."""
    pieces = () if element is None else islice(element.itertext(), _MAX_TEXT_PIECES)
    return separator.join(piece[:_MAX_TEXT_LENGTH] for piece in pieces).strip()[:_MAX_TEXT_LENGTH]


def without_markup(html: str) -> str:
    return text_of(parse(html), separator="")
