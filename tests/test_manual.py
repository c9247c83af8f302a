"""The manual's links lead somewhere, and its pictures are described."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def html(page):
    return MarkdownIt("commonmark").enable("table").render(page.read_text(encoding="utf-8"))


def anchors(page):
    """The headings' anchors, as GitHub makes them."""
    headings = re.findall(r"<h\d>(.*)</h\d>", html(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def relative_links(page):
    """Yields the file and the anchor of each."""
    for link in map(urlsplit, re.findall(r'(?:href|src)="(.*?)"', html(page))):
        if not link.scheme:
            file = (page.parent / unquote(link.path)).resolve() if link.path else page
            yield file, unquote(link.fragment)


@each_page
def test_every_link_and_anchor_resolves(page):
    broken = [
        (file, anchor)
        for file, anchor in relative_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


@each_page
def test_every_picture_has_alt_text(page):
    assert [
        tag for tag in re.findall("<img .*?>", html(page)) if not re.search('alt="[^"]', tag)
    ] == []


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in relative_links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}
