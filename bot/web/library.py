"""The first screen's view of the library, and the pictures themselves."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.conversation.basics import word_buttons
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.texts import wording
from bot.web.caller import host_of
from bot.web.posts import Json, button_json, tile_json
from core.gallery import PictureGone
from core.search import SearchRequest

MOODS = 18
"""Three rows on a wide screen."""


def routes(conversation: Conversation) -> list[Route]:
    app = conversation.services.app

    def picture(request: Request) -> Response:
        try:
            found = app.gallery.picture(request.path_params["hash"], app.gallery.view())
        except PictureGone:
            raise HTTPException(404) from None
        return Response(app.gallery.preview(found), media_type="image/jpeg")

    def overview(request: Request) -> Response:
        caller = host_of(conversation, request)
        notes = caller.say("search.samples") if app.gallery.shows_samples(caller.view) else ""
        if caller.view.is_empty and not caller.indexing():
            notes = caller.say("search.no_pictures")
        summary = caller.say("web.rich_in", count=app.gallery.count(caller.view))
        return JSONResponse({"summary": summary, "notes": notes, "moods": _moods(caller)})

    def indexing(request: Request) -> Response:
        caller, shown = host_of(conversation, request), None
        if progress := app.indexer.progress.of():
            line = wording.indexing(progress, caller.language)
            shown = {"line": line, "done": progress.done, "total": progress.total}
        return JSONResponse({"progress": shown, "pictures": caller.view.size})

    return [
        Route("/pictures/{hash}", picture),
        Route("/library/{language}", overview),
        Route("/indexing/{language}", indexing),
    ]


def _moods(caller: Caller) -> list[Json]:
    """The library's commonest moods, each with its best picture that no other has taken."""
    searcher, view = caller.app.searcher, caller.view
    moods, taken = [], list[str]()
    for row in word_buttons(caller.app.searcher.common_moods(view, caller.language, MOODS)):
        for button in row:
            request = SearchRequest((button.label,), seen=tuple(taken))
            for cover in searcher.search(request, view, caller.person, 1).pictures:
                taken.append(cover.hash)
                moods.append({"button": button_json(button), "cover": tile_json(caller, cover)})
    return moods
