"""Turns a posted form into a Message, and streams the progress and the Reply back as JSON lines."""

import asyncio
import base64
import json
import mimetypes
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, suppress

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from bot.conversation.actions import Vote, parse
from bot.conversation.drawing import illustrated
from bot.conversation.messages import MAX_PICTURES, Button, Message, Post, Reply
from bot.conversation.router import Conversation
from bot.conversation.uploads import room_for
from bot.people.access import Sender
from bot.texts import LANGUAGES
from lexicon.query import Language

WEB_CHAT = 1 << 60
"""Telegram's chat ids have at most 52 bits."""
MAX_UPLOAD_MEGABYTES = 100
MAX_REQUEST_BYTES = (MAX_UPLOAD_MEGABYTES + 1) * 10**6
MAX_FIELDS = 200
STALL_SECONDS = 30
_LONGEST_WITHOUT_PHOTOS = 64_000
"""Bytes. Words and buttons never wait behind uploads."""


class _MemoryParser(MultiPartParser):
    # Photos are not kept, so none may spill into a temporary file.
    spool_max_size = MAX_REQUEST_BYTES


def routes(conversation: Conversation) -> list[Route]:
    def setup(request: Request) -> Response:
        menu = conversation.menu(language_in(request), owner=True)
        return JSONResponse(
            {"menu": menu, "maxPhotos": MAX_PICTURES, "maxMegabytes": MAX_UPLOAD_MEGABYTES}
        )

    async def receive(request: Request) -> Response:
        language = language_in(request)
        host = await run_in_threadpool(lambda: conversation.services.access.host)
        length = min(
            int(request.headers.get("content-length", MAX_REQUEST_BYTES)), MAX_REQUEST_BYTES
        )
        async with AsyncExitStack() as room:
            if length > _LONGEST_WITHOUT_PHOTOS:
                await room.enter_async_context(room_for(length))
            message = await _message(request, Sender(host, language=language))
            events = _answering(conversation, message, room.pop_all())
        return StreamingResponse(
            events,
            media_type="application/x-ndjson",
            # Or nginx holds the progress back until the end.
            headers={"X-Accel-Buffering": "no"},
        )

    return [Route("/chat/{language}", setup), Route("/chat/{language}", receive, methods=["POST"])]


def language_in(request: Request) -> Language:
    for language in LANGUAGES:
        if language == request.path_params["language"]:
            return language
    raise HTTPException(404)


async def _message(request: Request, sender: Sender) -> Message:
    form, pictures = await _form(request), []
    for part in form.getlist("photo"):
        if isinstance(part, UploadFile):
            pictures.append(await part.read())
            await part.close()
    await form.close()
    pressed = "".join(_strings(form, "button"))
    return Message(
        sender,
        WEB_CHAT,
        text="".join(_strings(form, "text")),
        pictures=tuple(pictures),
        action=parse(pressed) if pressed else None,
        replied=tuple(map(parse, _strings(form, "replied"))),
    )


async def _body(request: Request) -> AsyncGenerator[bytes, None]:
    """An upload that stalls must not keep its room from others."""
    chunks = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), STALL_SECONDS):
            yield chunk
    except TimeoutError:
        raise HTTPException(408, "The upload stalled. Send it again.") from None


async def _form(request: Request) -> FormData:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise HTTPException(415, "Send the message as multipart/form-data.")
    parser = _MemoryParser(
        request.headers, _body(request), max_files=MAX_PICTURES, max_fields=MAX_FIELDS
    )
    try:
        return await parser.parse()
    except MultiPartException as error:
        raise HTTPException(400, error.message) from None


def _strings(form: FormData, name: str) -> tuple[str, ...]:
    return tuple(value for value in form.getlist(name) if isinstance(value, str))


def _answering(
    conversation: Conversation, message: Message, room: AsyncExitStack
) -> AsyncIterator[str]:
    """Starts the work, which frees `room` as it ends, whether or not anyone is still listening."""
    loop, gallery = asyncio.get_running_loop(), conversation.services.app.gallery
    progress: asyncio.Queue[str | None] = asyncio.Queue()

    def notify(line: str) -> None:
        # The work may outlast the server's loop.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(progress.put_nowait, line)

    async def work() -> str:
        async with room:
            return await run_in_threadpool(
                lambda: _reply_line(illustrated(conversation.respond(message, notify), gallery))
            )

    answer = asyncio.create_task(work())
    answer.add_done_callback(lambda _: progress.put_nowait(None))
    return _events(progress, answer)


async def _events(
    progress: asyncio.Queue[str | None], answer: asyncio.Task[str]
) -> AsyncIterator[str]:
    """Any number of {"progress": line}, then one {"reply": reply}."""
    while (line := await progress.get()) is not None:
        yield json.dumps({"progress": line}) + "\n"
    yield await answer


def _reply_line(reply: Reply) -> str:
    fields = {"posts": list(map(_post, reply.posts)), "toast": reply.toast, "vote": reply.vote}
    return json.dumps({"reply": fields}) + "\n"


def _post(post: Post) -> dict[str, object]:
    file = post.attachment
    attachment = file and {
        "name": file.name,
        "download": file.download,
        "data": base64.b64encode(file.data).decode(),
        "type": mimetypes.guess_type(file.name)[0],
    }
    return {
        "text": post.text,
        "attachment": attachment,
        "choices": [list(map(_button, row)) for row in post.choices],
        "buttons": [list(map(_button, row)) for row in post.buttons],
        "replaces": post.replaces,
    }


def _button(button: Button) -> dict[str, object]:
    vote = button.action.value if isinstance(button.action, Vote) else 0
    fields = {name: value for name, value in vars(button).items() if name != "action"}
    return fields | {"data": button.data, "vote": vote}
