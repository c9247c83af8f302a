"""Candidates from Wikimedia Commons: its featured and quality pictures, then the rest."""

import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError
from pyrate_limiter import Limiter

from core.gather import wikimedia
from core.gather.candidate import Candidate, Evidence, Keywords, remote_credit
from core.gather.client import Client, paced, retrying
from core.gather.markup import without_markup
from core.gather.request import Endpoints, FetchError

_TIERS = (" incategory:Featured_pictures_on_Wikimedia_Commons|Quality_images", "")
_MAX_WORDS_LENGTH = 200
_BATCH = 50
_MAX_BATCHES = 10_000 // _BATCH
_PARAMETERS = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "generator": "search",
    "gsrnamespace": "6",
    "gsrlimit": str(_BATCH),
    "prop": "imageinfo",
    "iiprop": "url|size|mime|extmetadata",
    "iiurlwidth": str(wikimedia.WIDTHS[0]),
    "iiextmetadatafilter": "ObjectName|Artist|Attribution|LicenseShortName|NonFree|DeletionReason",
}


class _TooBusyError(FetchError):
    pass


class _Info(BaseModel):
    thumburl: str
    width: int | None = None
    descriptionurl: str = ""
    # PHP writes an empty map as a list.
    extmetadata: Annotated[dict[str, dict[str, Any]], BeforeValidator(lambda v: v or {})] = {}

    def text(self, name: str) -> str:
        value = self.extmetadata.get(name, {}).get("value")
        return without_markup(value).strip() if isinstance(value, str) else ""


class _File(BaseModel):
    title: str
    index: int = 0
    imageinfo: list[_Info]


class _Answer(BaseModel, extra="allow"):
    query: dict[str, Any] = {}
    error: dict[str, Any] = {}


async def search_commons(
    client: Client, endpoints: Endpoints, text: str, keywords: Keywords
) -> AsyncGenerator[Candidate]:
    pace = paced(200 if endpoints.contact.strip() else 10, 60)
    # Punctuation would be read as search operators.
    words = " ".join(re.findall(r"\w+(?:'\w+)?", text.lower()))[:_MAX_WORDS_LENGTH]
    seen: set[str] = set()
    for tier in _TIERS:
        search = {**_PARAMETERS, "gsrsearch": f"{words} filetype:bitmap{tier}"}
        onward: dict[str, str] = {}
        for _ in range(_MAX_BATCHES):
            answer: _Answer = await retrying(_TooBusyError)(
                _ask, client, endpoints.commons_url, search | onward, pace
            )
            for file in _files(answer):
                if file.title not in seen and (candidate := _candidate(file, keywords)):
                    seen.add(file.title)
                    yield candidate
            previous, onward = onward, _continuation(answer)
            if not onward or onward == previous:
                break


async def _ask(client: Client, url: str, parameters: dict[str, str], pace: Limiter) -> _Answer:
    try:
        answer = _Answer.model_validate_json((await client.ask(url, parameters, pace)).body)
    except ValidationError as error:
        raise FetchError("not_the_api", service="Commons") from error
    code = str(answer.error.get("code", ""))
    if code in ("", "cirrussearch-offset-too-large"):
        return answer
    failure = _TooBusyError if code == "cirrussearch-too-busy-error" else FetchError
    raise failure("api_error", name=code[:60])


def _continuation(answer: _Answer) -> dict[str, str]:
    keys = getattr(answer, "continue", None)
    return {key: str(value) for key, value in keys.items()} if isinstance(keys, dict) else {}


def _files(answer: _Answer) -> list[_File]:
    pages = answer.query.get("pages")
    files = []
    for page in pages if isinstance(pages, list) else []:
        with suppress(ValidationError):  # Such as a file that has no thumbnail.
            files.append(_File.model_validate(page))
    return sorted((file for file in files if file.imageinfo), key=lambda file: file.index)


def _candidate(file: _File, keywords: Keywords) -> Candidate | None:
    info = file.imageinfo[0]
    licence = info.text("LicenseShortName")
    if not licence or info.text("DeletionReason") or info.text("NonFree").lower() == "true":
        return None
    name = file.title.removeprefix("File:").rsplit(".", 1)[0]
    title = info.text("ObjectName") or name
    author = info.text("Attribution") or info.text("Artist")
    # The search matched something, so a result is at least in group B.
    evidence = max(keywords.weigh([name, title]), Evidence.WEAK)
    credit = remote_credit(title, author, licence, info.descriptionurl)
    return Candidate(info.thumburl, credit, evidence, width=info.width)
