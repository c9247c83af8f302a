"""Gatherings that can reach only the servers which a test starts."""

from core.gather.gatherer import gather
from core.gather.request import Endpoints, Filter, Request, Source
from tests.core.gather.web import Commons, picture


def harbours(count, start=0, make=picture):
    return [(f"harbour {seed}", make(seed)) for seed in range(start, start + count)]


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def from_pages(
    folder, *pages, text="harbour", count=50, filter=Filter.NONE, encoders=None, **options
):
    request = Request(text, options.pop("english", ""), count, pages=pages, filter=filter)
    progress = options.pop("progress", lambda done, total: None)
    return gather(request, folder, Endpoints(pages[0], pages[0]), encoders, progress, **options)


def from_api(folder, api, text="harbour", english="", count=50, contact="ada@example.org", **more):
    source = Source.COMMONS if isinstance(api, Commons) else Source.OPENVERSE
    request = Request(text, english, count, source, filter=Filter.NONE, **more)
    services = Endpoints(api.api_url, api.api_url, contact)
    return gather(request, folder, services, None, lambda done, total: None)
