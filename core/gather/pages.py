"""Candidates from web pages that the user names."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.encoding import html_to_unicode

from core.gather.candidate import Candidate, Evidence, Keywords, remote_credit
from core.gather.client import MAX_DOCUMENT_BYTES, Client, Fetched
from core.gather.markup import HtmlElement, parse, text_of, walk
from core.gather.request import FetchError, is_web_url

MAX_PICTURES_PER_PAGE = 2000
_PAGES_AT_ONCE = 8
_NEARBY_CHARACTERS = 80
_WANTED_WIDTH = 1280
_ICON_SIDE = 64
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PICTURE_FILE = re.compile(r"\.(jpe?g|png|webp|gif|avif)$", re.IGNORECASE)
_ARTWORK_FILE = re.compile(r"\.(svg|ico)$", re.IGNORECASE)


@dataclass(frozen=True)
class _ImageTag:
    url: str
    fallback_url: str
    labels: tuple[str, ...]
    caption: str
    heading: str
    position: int
    """Where it lies in the page's text."""


async def search_pages(
    client: Client, pages: Sequence[str], keywords: Keywords
) -> AsyncGenerator[Candidate]:
    waiting = iter(dict.fromkeys(pages))
    reading: list[asyncio.Task[list[Candidate]]] = []
    try:
        while True:
            for page in islice(waiting, _PAGES_AT_ONCE - len(reading)):
                reading.append(asyncio.create_task(_read(client, page, keywords)))
            if not reading:
                return
            await asyncio.wait(reading, return_when=asyncio.FIRST_COMPLETED)
            first = next(task for task in reading if task.done())
            reading.remove(first)
            for candidate in first.result():
                yield candidate
    finally:
        for task in reading:
            task.cancel()
        await asyncio.gather(*reading, return_exceptions=True)


async def _read(client: Client, page: str, keywords: Keywords) -> list[Candidate]:
    try:
        reply = await client.crawl(page, MAX_DOCUMENT_BYTES)
        if reply.content_type and "html" not in reply.content_type:
            raise FetchError("not_html")
        return await asyncio.to_thread(candidates_in, reply, keywords)
    except FetchError as error:
        client.record(remote_credit("", "", "", page).source, error)
        return []


def candidates_in(page: Fetched, keywords: Keywords) -> list[Candidate]:
    """Finds a page's matching pictures: strong evidence first, then in the page's order."""
    document = parse(html_to_unicode(page.content_type, page.body)[1])
    if re.search(r"\b(noimageindex|none)\b", _meta(document, "robots").lower()):
        raise FetchError("no_image_index")
    base = _absolute(page.url, _attribute(document.find(".//base[@href]"), "href")) or page.url
    title = text_of(document.find(".//title"))
    summary = [title, _meta(document, "description"), _meta(document, "keywords")]
    author = _of_the_page(_meta(document, "author"))
    terms = next(iter(document.xpath('//*[contains(@rel, "license")]')), None)
    licence = _of_the_page(text_of(terms) or _attribute(terms, "href"))
    tags, text = _walk(document, base)
    candidates = []
    for seen in tags:
        names = [_file_name(url) for url in (seen.url, seen.fallback_url)]
        start = max(0, seen.position - _NEARBY_CHARACTERS)
        nearby = text[start : seen.position + _NEARBY_CHARACTERS]
        around = [*summary, seen.heading, seen.caption, nearby]
        if evidence := keywords.weigh([*seen.labels, *names], around):
            label = next(filter(None, (*seen.labels, seen.caption, title)), names[0])
            credit = remote_credit(label, author, licence, page.url)
            candidates.append(Candidate(seen.url, credit, evidence, seen.fallback_url))
    return sorted(candidates, key=lambda candidate: candidate.evidence != Evidence.STRONG)


def _of_the_page(claim: str) -> str:
    """Marks an author or licence as the page's, which need not be that of its pictures."""
    return claim and f"page: {claim}"


def _walk(document: HtmlElement, base: str) -> tuple[list[_ImageTag], str]:
    tags: list[_ImageTag] = []
    pieces, position, heading = [], 0, ""
    for event, node in walk(document):
        if event == "start" and node.tag in _HEADINGS:
            heading = text_of(node)
        elif event == "start" and (seen := _image_tag(node, base, heading, position)):
            tags.append(seen)
            if len(tags) == MAX_PICTURES_PER_PAGE:
                break
        written = node.text if event == "start" else node.tail
        if piece := " ".join((written or "").split()):
            pieces.append(piece)
            position += len(piece) + 1
    return tags, " ".join(pieces)


def _image_tag(node: HtmlElement, base: str, heading: str, position: int) -> _ImageTag | None:
    if node.tag == "img":
        link, shown = _enclosing(node, "a"), _shown_url(node, base)
    elif node.tag == "a" and _first(node, "img") is None:
        link, shown = node, ""
    else:
        return None
    target = _absolute(base, _attribute(link, "href"))
    large = target if _PICTURE_FILE.search(urlsplit(target).path) else ""
    if not large and (not shown or _is_icon(node, shown)):
        return None
    labels = (_attribute(node, "alt"), _attribute(node, "title"), text_of(link))
    caption = text_of(_first(_enclosing(node, "figure"), "figcaption"))
    url, fallback = (large, shown) if large else (shown, "")
    return _ImageTag(url, fallback, labels, caption, heading, position)


def _shown_url(image: HtmlElement, base: str) -> str:
    """Picks an image's address. `src` comes last, as it may hold a placeholder."""
    choices = _attribute(image, "data-srcset", 10_000) or _attribute(image, "srcset", 10_000)
    widths = sorted(
        (int(width), url.lstrip(","))
        for url, width in re.findall(r"(?<!\S)(\S+)\s+(\d{1,5})w\b", choices.replace("w,", "w, "))
    )
    best = [url for width, url in widths if width >= _WANTED_WIDTH] or [u for _, u in widths[-1:]]
    names = ("data-src", "data-lazy-src", "data-original", "src")
    urls = (_absolute(base, url) for url in (*best, *(_attribute(image, n, 4000) for n in names)))
    return next(filter(None, urls), "")


def _is_icon(image: HtmlElement, url: str) -> bool:
    sides = [_attribute(image, name).removesuffix("px") for name in ("width", "height")]
    is_tiny = any(side.isdecimal() and int(side) <= _ICON_SIDE for side in sides)
    return is_tiny or _ARTWORK_FILE.search(urlsplit(url).path) is not None


def _enclosing(node: HtmlElement, tag: str) -> HtmlElement | None:
    return next((outer for outer in islice(node.iterancestors(), 4) if outer.tag == tag), None)


def _first(node: HtmlElement | None, tag: str) -> HtmlElement | None:
    within = () if node is None else islice(node.iter(), 20)
    return next((inner for inner in within if inner.tag == tag), None)


def _absolute(base: str, link: str) -> str:
    try:
        url = urljoin(base, link) if link else ""
    except ValueError:
        return ""
    return url if is_web_url(url) else ""


def _file_name(url: str) -> str:
    return _PICTURE_FILE.sub("", unquote(urlsplit(url).path.rpartition("/")[2]))


def _meta(document: HtmlElement, name: str) -> str:
    named = (tag for tag in document.iter("meta") if _attribute(tag, "name").lower() == name)
    return _attribute(next(named, None), "content")


def _attribute(node: HtmlElement | None, name: str, limit: int = 2100) -> str:
    return "" if node is None else str(node.get(name) or "").strip()[:limit]
