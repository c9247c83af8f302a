"""Wikimedia's rules for its files, which hold whichever source links to them."""

import re
from urllib.parse import unquote, urlsplit

from core.gather.request import is_web_url

# Its robot policy: two downloads at a time, within 25 Mbit/s.
CONNECTIONS = 2
BYTES_PER_SECOND = 25_000_000 // 8
# Its standard thumbnail widths, from the one that we want downwards. It refuses any other.
WIDTHS = (1280, 960, 500, 330, 250, 120)

_FILE = re.compile(r"(/wikipedia/[\w-]+)(/thumb)?(/[0-9a-f]/[0-9a-f]{2})/([^/]+)(/[^/]+)?")
# What a thumbnail's name has before and after that of the file.
_AFFIXES = dict.fromkeys(("jpg", "jpeg", "png", "gif"), ("", "")) | {
    "webp": ("", ".png"),
    "tif": ("lossy-page1-", ".jpg"),
    "tiff": ("lossy-page1-", ".jpg"),
}
_MAX_NAME_BYTES = 160


def serves(url: str) -> bool:
    """Whether the address is Wikimedia's, or that of a mirror of its files."""
    parts = urlsplit(url)
    return (parts.hostname or "").endswith(".wikimedia.org") or bool(_FILE.fullmatch(parts.path))


def thumbnails(url: str, width: int | None) -> list[str]:
    """Lists what to fetch in place of an original, largest first; nothing for other addresses.

    A robot that asks for originals is shut out for ten minutes. A thumbnail must be narrower
    than its file, so without a `width` the first few may not exist.
    """
    found = _FILE.fullmatch(urlsplit(url).path) if is_web_url(url) else None
    if found is None or found[2] or found[5]:
        return []
    project, _, shard, name, _ = found.groups()
    extension = name.rpartition(".")[2].lower()
    if extension not in _AFFIXES:
        return []
    before, after = _AFFIXES[extension]
    is_long = len(unquote(name).encode()) > _MAX_NAME_BYTES
    short = f"thumbnail.{extension.replace('jpeg', 'jpg')}" if is_long else name
    server = urlsplit(url)._replace(path="", query="", fragment="").geturl()
    steps = [step for step in WIDTHS if not width or step < width] or WIDTHS[-1:]
    return [
        f"{server}{project}/thumb{shard}/{name}/{before}{step}px-{short}{after}" for step in steps
    ]
