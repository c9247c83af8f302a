"""Reading HTML that nobody vouches for.

libxml2 bounds how deep tags nest. Parsers that follow the HTML standard's tree repair can be
made to spend minutes and gigabytes on one page.
"""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement, HTMLParser, defs, etree  # type: ignore[import-untyped]

__all__ = ["HtmlElement", "parse", "text_of", "walk", "without_markup"]

_MAX_TEXT_LENGTH = 500
_MAX_TEXT_TAGS = 400
"""Opening and closing ones. A painting's title on Commons hides a label for each language."""
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_BREAKS = defs.block_tags | {"br"}


def parse(html: str) -> HtmlElement:
    """The document without its scripts, styles and comments."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if root is None:
        return parser.makeelement("html")
    etree.strip_elements(root, "script", "style", with_tail=False)
    return root


def walk(root: HtmlElement) -> Iterator[tuple[str, HtmlElement]]:
    """Yields each element's "start" and "end", in the order of the document."""
    yield from etree.iterwalk(root, ("start", "end"))


def text_of(element: HtmlElement | None, separator: str = " ") -> str:
    """The text that it shows. Only the start, since a tag left open holds the rest of the page."""
    if element is None:
        return ""
    text, walker = "", etree.iterwalk(element, ("start", "end"))
    for event, node in islice(walker, _MAX_TEXT_TAGS):
        is_hidden = node is not element and _is_hidden(node)
        if event == "start" and is_hidden:
            walker.skip_subtree()
            continue
        if node.tag in _BREAKS and not is_hidden:
            text += " "
        piece = node.text if event == "start" else None if node is element else node.tail
        if piece:
            text = (text + separator + piece[:_MAX_TEXT_LENGTH]).lstrip()
        if len(text) >= _MAX_TEXT_LENGTH:
            break
    return text.strip()[:_MAX_TEXT_LENGTH]


def _is_hidden(node: HtmlElement) -> bool:
    style = node.get("style", "")[:_MAX_TEXT_LENGTH]
    return node.get("hidden") is not None or bool(_HIDING_STYLE.search(style))


def without_markup(html: str) -> str:
    return text_of(parse(html), separator="")
