"""What to gather, and from where."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

from lexicon.errors import Problem

DEFAULT_COUNT = 30
MAX_COUNT = 500
MAX_TEXT_LENGTH = 100
MAX_PAGES = 1000
MAX_PAGE_LIST_BYTES = 1_000_000
MAX_URL_LENGTH = 2000
COMMONS_URL = "https://commons.wikimedia.org/w/api.php"
OPENVERSE_URL = "https://api.openverse.org/v1/images/"


class GatherError(Problem):
    """A gathering cannot be done or undone."""


class FetchError(Problem):
    """Why one place gave nothing. Its wording follows the name of that place."""


class Source(StrEnum):
    """A service that can be searched for pictures."""

    COMMONS = "commons"
    OPENVERSE = "openverse"


class Filter(StrEnum):
    """A way to tell which downloads fit the text."""

    NONE = "none"
    COLLECTOR = "collector"
    REGIONS = "regions"
    MODEL = "model"


@dataclass(frozen=True)
class Request:
    """What to gather. It refuses values that are out of bounds."""

    text: str
    english: str = ""
    """The text in English, which the APIs are asked for. Empty means the text itself."""
    count: int = DEFAULT_COUNT
    source: Source = Source.COMMONS
    pages: tuple[str, ...] = ()
    """When given, these replace the source."""
    filter: Filter | None = None
    """None means the best that is available."""
    any_licence: bool = False
    """Takes Openverse's non-commercial and no-derivatives works too."""

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT_LENGTH:
            raise GatherError("gather_text_too_long", limit=MAX_TEXT_LENGTH)
        if not any(character.isalnum() for character in self.text):
            raise GatherError("gather_no_text")
        if not 1 <= self.count <= MAX_COUNT:
            raise GatherError("gather_count", limit=MAX_COUNT)
        if len(self.pages) > MAX_PAGES:
            raise GatherError("too_many_pages", limit=MAX_PAGES)
        for page in self.pages:
            _check_url(page, "bad_page")

    @property
    def search_text(self) -> str:
        return self.english.strip() or self.text.strip()


@dataclass(frozen=True)
class Endpoints:
    """The sources' addresses, and how their operators can reach ours."""

    commons_url: str = COMMONS_URL
    openverse_url: str = OPENVERSE_URL
    contact: str = ""
    """The operator's e-mail address or URL, which is sent in the User-Agent."""

    def __post_init__(self) -> None:
        _check_url(self.commons_url, "bad_commons_url")
        _check_url(self.openverse_url, "bad_openverse_url")


def is_web_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_server = bool(parts.hostname) and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        return False
    is_plain = len(url) <= MAX_URL_LENGTH and url.isprintable() and url == url.strip()
    return has_server and is_plain and parts.scheme in ("http", "https")


def read_page_list(path: Path) -> tuple[str, ...]:
    """Reads one URL a line, leaving out blank lines, repeats and lines that start with #."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_PAGE_LIST_BYTES + 1)
        if len(data) > MAX_PAGE_LIST_BYTES:
            raise GatherError(
                "page_list_too_large", path=path, megabytes=MAX_PAGE_LIST_BYTES // 10**6
            )
        lines = [line.strip() for line in data.decode("utf-8-sig").splitlines()]
    except OSError as error:
        raise GatherError("page_list_unreadable", path=path, cause=error.strerror) from error
    except UnicodeDecodeError as error:
        raise GatherError("page_list_not_utf8", path=path) from error
    pages = []
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#"):
            _check_url(line, "bad_listed_page", path=path, line=number)
            pages.append(line)
    if not pages:
        raise GatherError("page_list_empty", path=path)
    return tuple(dict.fromkeys(pages))


def folder_name(text: str) -> str:
    """Names a text's folder, ignoring its case, spacing and punctuation."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
    # The digest tells long texts apart, and keeps clear of names that Windows reserves.
    digest = hashlib.sha256(words.encode()).hexdigest()[:6]
    return f"{words[:40].rstrip('-') or 'pictures'}-{digest}"


def _check_url(url: str, code: str, **values: object) -> None:
    if not is_web_url(url):
        raise GatherError(code, url=url[:80], **values)
