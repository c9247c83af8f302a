"""Every address that the web server answers."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from bot.conversation.router import Conversation
from bot.settings import Settings
from bot.texts import catalogue
from bot.web import board, chat, library, studio
from bot.web.caller import language_in
from bot.web.guard import HEALTH_PATH, Guard

STATIC = Path(__file__).parent / "static"


def create_app(
    settings: Settings, conversation: Conversation, health: Callable[[], dict[str, object]]
) -> Starlette:
    # Windows may have scripts registered as plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")

    def texts(request: Request) -> Response:
        language = language_in(request)
        return JSONResponse({key: versions[language] for key, versions in catalogue().items()})

    routes = [
        Route("/", lambda _: FileResponse(STATIC / "chat.html")),
        Route("/rate", lambda _: FileResponse(STATIC / "rate.html")),
        Route("/annotate", lambda _: FileResponse(STATIC / "annotate.html")),
        Route("/taught", lambda _: FileResponse(STATIC / "taught.html")),
        Route(HEALTH_PATH, lambda _: _health_response(health())),
        Route("/texts/{language}", texts),
        *chat.routes(conversation),
        *board.routes(conversation),
        *library.routes(conversation),
        *studio.routes(conversation),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, settings=settings)],
        max_body_size=chat.MAX_REQUEST_BYTES,
    )


def _health_response(report: dict[str, object]) -> JSONResponse:
    return JSONResponse(report, 200 if report["status"] == "ok" else 503)
