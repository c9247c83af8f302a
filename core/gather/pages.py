"""Candidates from web pages that the user names."""

import asyncio
import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.gather.candidate import Candidate, remote_credit
from core.gather.client import MAX_DOCUMENT_BYTES, Client, FetchError, Reply
from core.gather.evidence import Evidence, Keywords
from core.gather.request import is_web_url

MAX_PICTURES_PER_PAGE = 2000
_PAGES_AT_ONCE = 8
_NEARBY_CHARACTERS = 80
_MAX_FIELD_LENGTH = 500
_WANTED_WIDTH = 1280
_ICON_SIDE = 64
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PICTURE_FILE = re.compile(r"\.(jpe?g|png|webp|gif|avif)$", re.IGNORECASE)
_ARTWORK_FILE = re.compile(r"\.(svg|ico)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Sighting:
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
            raise FetchError("it is not an HTML page")
        return await asyncio.to_thread(candidates_in, reply, keywords)
    except FetchError as error:
        client.record(remote_credit("", "", "", page).source, error)
        return []


def candidates_in(page: Reply, keywords: Keywords) -> list[Candidate]:
    """Group A, then group B, each in the order of the page."""
    # The parser takes the first declaration, and the server's outranks the page's own.
    declared = f'<meta charset="{page.charset}">'.encode() if page.charset else b""
    document = LexborHTMLParser(declared + page.body, encoding=True)
    if re.search(r"\b(noimageindex|none)\b", _meta(document, "robots").lower()):
        raise FetchError("it asks robots to leave its pictures")
    document.strip_tags(["script", "style"])
    base = _absolute(page.url, _attribute(document.css_first("base[href]"), "href")) or page.url
    title = _text(document.css_first("title"))
    summary = [title, _meta(document, "description"), _meta(document, "keywords")]
    author = _meta(document, "author")
    terms = document.css_first('[rel~="license"]')
    licence = _text(terms) or _attribute(terms, "href")
    sightings, text = _walk(document, base)
    candidates = []
    for seen in sightings:
        names = [_file_name(url) for url in (seen.url, seen.fallback_url)]
        start = max(0, seen.position - _NEARBY_CHARACTERS)
        nearby = text[start : seen.position + _NEARBY_CHARACTERS]
        around = [*summary, seen.heading, seen.caption, nearby]
        if evidence := keywords.weigh([*seen.labels, *names], around):
            label = next(filter(None, (*seen.labels, seen.caption, title)), names[0])
            credit = remote_credit(label, author, licence, page.url)
            candidates.append(Candidate(seen.url, credit, evidence, seen.fallback_url))
    return sorted(candidates, key=lambda candidate: candidate.evidence != Evidence.STRONG)


def _walk(document: LexborHTMLParser, base: str) -> tuple[list[_Sighting], str]:
    sightings: list[_Sighting] = []
    pieces, position, heading = [], 0, ""
    for node in document.body.traverse(include_text=True) if document.body else ():
        if node.is_text_node and (piece := " ".join((node.text_content or "").split())):
            pieces.append(piece)
            position += len(piece) + 1
        elif node.tag in _HEADINGS:
            heading = _text(node)
        elif node.tag == "img" or (node.tag == "a" and not node.css_first("img")):
            link = node if node.tag == "a" else _enclosing(node, "a")
            target = _absolute(base, _attribute(link, "href"))
            large = target if _PICTURE_FILE.search(urlsplit(target).path) else ""
            shown = _shown_url(node, base) if node.tag == "img" else ""
            if large or (shown and not _is_icon(node, shown)):
                labels = (_attribute(node, "alt"), _attribute(node, "title"), _text(link))
                figure = _enclosing(node, "figure")
                caption = _text(figure.css_first("figcaption")) if figure else ""
                url, fallback = (large, shown) if large else (shown, "")
                sightings.append(_Sighting(url, fallback, labels, caption, heading, position))
                if len(sightings) == MAX_PICTURES_PER_PAGE:
                    break
    return sightings, " ".join(pieces)


def _shown_url(image: LexborNode, base: str) -> str:
    """Pages that load pictures late keep a placeholder in `src`, so that comes last."""
    choices = _attribute(image, "data-srcset", 10_000) or _attribute(image, "srcset", 10_000)
    widths = sorted(
        (int(width), url.lstrip(","))
        for url, width in re.findall(r"(?<!\S)(\S+)\s+(\d{1,5})w\b", choices.replace("w,", "w, "))
    )
    best = [url for width, url in widths if width >= _WANTED_WIDTH] or [u for _, u in widths[-1:]]
    names = ("data-src", "data-lazy-src", "data-original", "src")
    urls = (_absolute(base, url) for url in (*best, *(_attribute(image, n, 4000) for n in names)))
    return next(filter(None, urls), "")


def _is_icon(image: LexborNode, url: str) -> bool:
    sides = [_attribute(image, name).removesuffix("px") for name in ("width", "height")]
    is_tiny = any(side.isdecimal() and int(side) <= _ICON_SIDE for side in sides)
    return is_tiny or _ARTWORK_FILE.search(urlsplit(url).path) is not None


def _enclosing(node: LexborNode, tag: str) -> LexborNode | None:
    parent = node.parent
    for _ in range(3):
        if parent is None or parent.tag == tag:
            return parent
        parent = parent.parent
    return None


def _absolute(base: str, link: str) -> str:
    try:
        url = urljoin(base, link) if link else ""
    except ValueError:
        return ""
    return url if is_web_url(url) else ""


def _file_name(url: str) -> str:
    return _PICTURE_FILE.sub("", unquote(urlsplit(url).path.rpartition("/")[2]))


def _meta(document: LexborHTMLParser, name: str) -> str:
    return _attribute(document.css_first(f'meta[name="{name}" i]'), "content")


def _attribute(node: LexborNode | None, name: str, limit: int = 2100) -> str:
    return (node.attributes.get(name) or "").strip()[:limit] if node else ""


def _text(node: LexborNode | None) -> str:
    return node.text(separator=" ").strip()[:_MAX_FIELD_LENGTH] if node else ""
