"""Holds the files that replies carry until the browser fetches them."""

import io
import secrets
import threading
from collections.abc import Iterator
from urllib.parse import quote

from cachetools import FIFOCache
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from bot.conversation.messages import Attachment

MAX_FILES = 8
KEPT_SECONDS = 600
_CHUNK_BYTES = 1 << 20


class Downloads:
    """The latest few files, each under an address that cannot be guessed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: FIFOCache[str, Attachment] = FIFOCache(MAX_FILES)

    def offer(self, file: Attachment) -> dict[str, object]:
        """Holds a file, and returns its name, its address and how long that lasts."""
        key = secrets.token_urlsafe()
        with self._lock:
            self._files[key] = file
        # An export may take gigabytes of disk, so it must go even if nothing else is asked for.
        timer = threading.Timer(KEPT_SECONDS, self._drop, [key])
        timer.daemon = True
        timer.start()
        return {"name": file.name, "url": f"/files/{key}", "seconds": KEPT_SECONDS}

    def _drop(self, key: str) -> None:
        with self._lock:
            self._files.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._files.clear()

    def serve(self, request: Request) -> Response:
        with self._lock:
            if (file := self._files.get(request.path_params["key"])) is None:
                raise HTTPException(404)
            size = file.open().seek(0, io.SEEK_END)
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}",
            "Content-Length": str(size),
        }
        return StreamingResponse(self._chunks(file, size), 200, headers, "application/octet-stream")

    def _chunks(self, file: Attachment, size: int) -> Iterator[bytes]:
        for start in range(0, size, _CHUNK_BYTES):
            # Two downloads of one file share its stream.
            with self._lock:
                stream = file.open()
                stream.seek(start)
                chunk = stream.read(_CHUNK_BYTES)
            yield chunk
