"""Strict imitations, on loopback, of an ordinary web site, Wikimedia Commons and Openverse."""

import io
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image


def picture(seed, colour=(60, 110, 190), size=(240, 180), format="JPEG"):
    """Blotches around one colour. Each seed gives a different picture."""
    blotches = np.random.default_rng(seed).normal(colour, 22, (6, 8, 3)).clip(0, 255)
    image = Image.fromarray(blotches.astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
    buffer = io.BytesIO()
    image.save(buffer, format)
    return buffer.getvalue()


def photo(seed):
    """Large enough that its thumbnail at Wikimedia is no icon."""
    return picture(seed, size=(300, 225))


@dataclass(frozen=True)
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    drip_seconds: float = 0
    """A pause after each byte."""
    states_length: bool = True


def as_json(value, status=200):
    return Answer(json.dumps(value).encode(), status, {"Content-Type": "application/json"})


def redirect(location):
    return Answer(status=302, headers={"Location": location})


@dataclass(frozen=True)
class Visit:
    path: str
    query: dict
    headers: dict
    time: float


class Site:
    """Serves `routes`: by path, an Answer or a function from a Visit to one. Use in `with`."""

    def __init__(self, host="127.0.0.1", latency=0.0):
        self.routes = {}
        self.visits = []
        self.most_at_once = 0
        self._latency = latency
        self._at_once = 0
        self._lock = threading.Lock()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        self.url = f"http://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, path, answer):
        self.routes[path] = Answer(answer) if isinstance(answer, bytes) else answer
        return self.url + path

    def add_page(self, path, body, title=""):
        html = f"<!doctype html><title>{escape(title)}</title>{body}".encode()
        return self.add(path, Answer(html, headers={"Content-Type": "text/html; charset=utf-8"}))

    def add_gallery(self, path, pictures, title=""):
        """A page of (alt text, picture data) pairs."""
        tags = [
            f'<p><img src="{self.add(f"{path}/{number}.jpg", data)}" alt="{escape(alt)}"></p>'
            for number, (alt, data) in enumerate(pictures)
        ]
        return self.add_page(path, "".join(tags), title)

    def paths(self):
        return [visit.path for visit in self.visits]

    def route(self, visit):
        route = self.routes.get(visit.path, Answer(status=404))
        return route(visit) if callable(route) else route

    def answer(self, visit):
        with self._lock:
            self.visits.append(visit)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(self._latency)
        answer = self.route(visit)
        with self._lock:
            self._at_once -= 1
        return answer


class Uploads(Site):
    """Wikimedia's file server: thumbnails in standard widths, two at a time, and no originals."""

    WIDTHS = (20, 40, 60, 120, 250, 330, 500, 960, 1280, 1920, 3840)

    def __init__(self, refusals, latency):
        super().__init__(latency=latency)
        self._refusals = refusals
        self._files = {}

    def add_file(self, name, data):
        self._files[name] = data
        return f"{self.url}/wikipedia/commons/a/ab/{name}"

    def scaled(self, original, width):
        name = original.split("/")[-1]
        return f"{self.url}/wikipedia/commons/thumb/a/ab/{name}/{width}px-{name}"

    def route(self, visit):
        found = re.fullmatch(r"/wikipedia/commons/thumb/a/ab/(.+)/(\d+)px-\1", visit.path)
        if self.most_at_once > 2:
            self._refusals.append("more than two downloads at a time")
        if not found and visit.path.split("/")[-1] in self._files:
            self._refusals.append("an original")
            return Answer(status=429, headers={"Retry-After": 600})
        if not found:
            return Answer(status=404)
        image, width = Image.open(io.BytesIO(self._files[found[1]])), int(found[2])
        if width not in self.WIDTHS:
            self._refusals.append("a width that is not standard")
        if width not in self.WIDTHS or width >= image.width:
            return Answer(status=400)
        buffer = io.BytesIO()
        image.resize((width, width * image.height // image.width)).save(buffer, "JPEG")
        return Answer(buffer.getvalue())


@dataclass(frozen=True)
class Work:
    title: str
    url: str
    width: int | None = None
    author: str = "Ada"
    tags: str = ""
    quality: bool = False
    licence: str = "by"
    filetype: str | None = None
    metadata: dict = field(default_factory=dict)
    """Commons' fields, as HTML."""


class _Catalogue(Site):
    api_path = ""

    def __init__(self, host="127.0.0.1", latency=0.0):
        super().__init__(host, latency)
        self.works = []
        self.refusals = []
        """Every request that broke the service's rules. A correct client leaves it empty."""
        self.interruptions = []
        """Answers to give, in turn, before the real ones."""
        self.uploads = Uploads(self.refusals, latency)
        self.api_url = self.add(self.api_path, self._api)
        self.add("/robots.txt", f"User-agent: *\nDisallow: {self.api_path}\n".encode())

    def __enter__(self):
        self.uploads.__enter__()
        return super().__enter__()

    def __exit__(self, *_):
        self.uploads.__exit__()
        super().__exit__()

    def add_work(self, title, data=None, *, url=None, **details):
        """Its file is at Wikimedia, unless it has a `url`."""
        if url is None:
            url = self.uploads.add_file(f"{len(self.works)}.jpg", data)
            details.setdefault("width", Image.open(io.BytesIO(data)).width)
        self.works.append(Work(title, url, **details))

    def searches(self):
        return [visit for visit in self.visits if visit.path == self.api_path]

    def _api(self, visit):
        return self.interruptions.pop(0) if self.interruptions else self._search(visit)

    def _matching(self, words):
        return [
            (number, work)
            for number, work in enumerate(self.works)
            if all(word.lower() in f"{work.title} {work.tags}".lower() for word in words)
        ]

    def _refuse(self, why, answer):
        self.refusals.append(why)
        return answer


class Commons(_Catalogue):
    api_path = "/w/api.php"

    def _search(self, visit):
        query = visit.query
        if not re.fullmatch(r"\S+/\S+ \(.+\) \S+/\S+", visit.headers.get("User-Agent", "")):
            return self._refuse("User-Agent", Answer(b"<html>Too many requests</html>", 429))
        has_contact = re.search(r"\(.*(@|://).*\)", visit.headers["User-Agent"])
        if sum(visit.time - v.time < 60 for v in self.searches()) > (200 if has_contact else 10):
            return self._refuse("rate", Answer(status=429, headers={"Retry-After": 60}))
        fixed = {"action": "query", "format": "json", "formatversion": "2", "generator": "search"}
        fixed |= {"gsrnamespace": "6", "prop": "imageinfo"}
        limit, offset = int(query.get("gsrlimit", 10)), int(query.get("gsroffset", 0))
        terms = query.get("gsrsearch", "").split()
        rules = {
            "parameters": fixed.items() <= query.items(),
            "iiprop": {"url", "size", "extmetadata"} <= set(query.get("iiprop", "").split("|")),
            "iiurlwidth": query.get("iiurlwidth") in ("250", "330", "500", "960", "1280", "1920"),
            "gsrlimit": limit <= 50,
            "gsrsearch": "filetype:bitmap" in terms and len(query["gsrsearch"]) <= 300,
            "continue": not offset or query.get("continue") == "gsroffset||",
        }
        for rule, is_met in rules.items():
            if not is_met:
                return self._refuse(rule, as_json({"error": {"code": "badvalue", "info": rule}}))
        found = self._matching([term for term in terms if ":" not in term])
        if any(term.startswith("incategory:") for term in terms):
            found = [(number, work) for number, work in found if work.quality]
        batch = list(enumerate(found, 1))[offset : offset + limit]
        reply = {"batchcomplete": True}
        if offset + limit < len(found):
            reply["continue"] = {"gsroffset": offset + limit, "continue": "gsroffset||"}
        if batch:  # The service does not list pages in the order of the results.
            width = int(query["iiurlwidth"])
            reply["query"] = {"pages": [self._page(i, *hit, width) for i, hit in batch[::-1]]}
        return as_json(reply)

    def _page(self, index, number, work, width):
        metadata = {
            "Artist": f'<a href="//commons.example/wiki/User:A">{escape(work.author)}</a>',
            "LicenseShortName": "CC BY-SA 4.0",
        } | work.metadata
        # A file that needs no scaling is given as its own thumbnail.
        thumbnail = self.uploads.scaled(work.url, width) if (work.width or 0) > width else work.url
        info = {
            "thumburl": f"{thumbnail}?utm_campaign=imageinfo&utm_content={len(self.visits)}",
            "url": work.url,
            "width": work.width,
            "thumbwidth": width,
            "descriptionurl": f"{self.url}/wiki/File:{number}.jpg",
            "mime": "image/jpeg",
            "extmetadata": {name: {"value": value} for name, value in metadata.items()},
        }
        title = f"File:{work.title}.jpg"
        return {"pageid": number + 1, "ns": 6, "title": title, "index": index, "imageinfo": [info]}


class Openverse(_Catalogue):
    api_path = "/v1/images/"

    def _search(self, visit):
        query = visit.query
        page, size = int(query.get("page", 1)), int(query.get("page_size", 20))
        if size > 20 or page * size > 240:
            return self._refuse("depth", as_json({"detail": "pagination depth exceeded"}, 401))
        if "mature" in query or not query.get("q"):
            return self._refuse("parameters", as_json({"detail": {"q": ["invalid"]}}, 400))
        barred = {"commercial": "nc", "modification": "nd", "all": "?"}
        kinds = query.get("license_type", "all").split(",")
        if not barred.keys() >= set(kinds):
            return self._refuse("licence", as_json({"detail": {"license_type": ["invalid"]}}, 400))
        found = [
            (number, work)
            for number, work in self._matching(query["q"].split())
            if not any(barred[kind] in work.licence for kind in kinds)
        ][:240]
        page_count = math.ceil(len(found) / size)
        if page > max(1, page_count):
            return self._refuse("page", as_json({"detail": "no such page"}, 400))
        results = [
            {
                "title": work.title or None,
                "url": work.url,
                "creator": work.author or None,
                "foreign_landing_url": f"{self.url}/photos/{number}",
                "license": work.licence,
                "filetype": work.filetype,
                "license_version": "4.0",
                "tags": [{"name": tag, "accuracy": None} for tag in work.tags.split()],
                "mature": False,
                "width": work.width,
                "height": None,
            }
            for number, work in found[(page - 1) * size : page * size]
        ]
        counts = {"result_count": len(found), "page_count": page_count, "page_size": size}
        return as_json({**counts, "page": page, "results": results})


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self):  # HTTPServer's own would look the address up in DNS.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # Clients hang up on what is too large or too slow.
            self.close_connection = True

    def do_GET(self):
        target = urlsplit(self.path)
        path = self.path.partition("?")[0]  # A whole URL or host:port when used as a proxy.
        visit = Visit(path, dict(parse_qsl(target.query)), dict(self.headers), time.monotonic())
        answer = self.server.site.answer(visit)
        self.send_response(answer.status)
        length = {"Content-Length": len(answer.body)}
        framing = length if answer.states_length else {"Connection": "close"}
        for name, value in (framing | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        step = 1 if answer.drip_seconds else max(1, len(answer.body))
        for start in range(0, len(answer.body), step):
            self.wfile.write(answer.body[start : start + step])
            time.sleep(answer.drip_seconds)

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass
