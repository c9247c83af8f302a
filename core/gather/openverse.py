"""Candidates from Openverse, within what it allows without a key."""

import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from core.gather.candidate import Candidate, Evidence, Keywords, remote_credit
from core.gather.client import Client, paced
from core.gather.markup import without_markup
from core.gather.request import Endpoints, FetchError

_PAGE_SIZE = 20
_MAX_PAGES = 240 // _PAGE_SIZE
_MAX_QUERY_LENGTH = 200
_REUSABLE = ("cc0", "pdm", "by", "by-sa")
_SVG = re.compile(r"[^?#]*\.svgz?($|[?#])", re.IGNORECASE)
_LICENCE_NAMES = {"cc0": "CC0", "pdm": "Public Domain Mark"}


class _Work(BaseModel):
    url: str
    license: str
    license_version: str | None = None
    title: str | None = None
    creator: str | None = None
    foreign_landing_url: str | None = None
    mature: bool | None = None
    filetype: str | None = None
    width: int | None = None


class _Answer(BaseModel):
    page_count: int
    results: list[Any]


async def search_openverse(
    client: Client, endpoints: Endpoints, text: str, keywords: Keywords, *, any_licence: bool
) -> AsyncGenerator[Candidate]:
    pace = paced(20, 60)
    for page in range(1, _MAX_PAGES + 1):
        # `mature` is left out on purpose: the service may read any value of it as true.
        search = {"q": text[:_MAX_QUERY_LENGTH], "page": str(page), "page_size": str(_PAGE_SIZE)}
        if not any_licence:
            search["license_type"] = "commercial,modification"
        reply = await client.ask(endpoints.openverse_url, search, pace)
        try:
            answer = _Answer.model_validate_json(reply.body)
        except ValidationError as error:
            raise FetchError("not_the_api", service="Openverse") from error
        works = []
        for result in answer.results:
            with suppress(ValidationError):  # Such as a work that has no address.
                works.append(_Work.model_validate(result))
        for work in works:
            is_svg = work.filetype == "svg" or _SVG.match(work.url)
            if not (work.mature or is_svg) and (any_licence or work.license in _REUSABLE):
                yield _candidate(work, keywords)
        if page >= answer.page_count:
            return


def _candidate(work: _Work, keywords: Keywords) -> Candidate:
    title = without_markup(work.title or "")
    licence = _LICENCE_NAMES.get(work.license, f"CC {work.license.upper()}")
    credit = remote_credit(
        title,
        without_markup(work.creator or ""),
        f"{licence} {work.license_version or ''}",
        work.foreign_landing_url or work.url,
    )
    # The search matched the tags or description if not the title, which is group B.
    evidence = max(keywords.weigh([title]), Evidence.WEAK)
    return Candidate(work.url, credit, evidence, width=work.width)
