"""Turns a posted form into a Message, and streams the progress and the Reply back as JSON lines."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from bot.conversation.actions import Erase, parse
from bot.conversation.messages import MAX_PICTURES, Message, Notify
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.conversation.uploads import room_for
from bot.web.caller import host_of, language_in
from bot.web.downloads import Downloads
from bot.web.posts import Json, posts_json
from bot.web.transcript import Transcript
from lexicon.reader import MAX_QUERY_LENGTH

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


@dataclass(frozen=True)
class _Sent:
    """A message, and what the page says of its place in the conversation."""

    message: Message
    said: str
    """What stands for it there. Empty for what the page asks by itself, as on scrolling."""
    post: str
    """The id of the post whose button was pressed."""


def routes(conversation: Conversation) -> list[Route]:
    downloads = Downloads()

    def setup(request: Request) -> Response:
        menu = conversation.menu(language_in(request), owner=True)
        return JSONResponse(
            {"menu": menu, "maxPhotos": MAX_PICTURES, "maxMegabytes": MAX_UPLOAD_MEGABYTES}
        )

    def transcript(request: Request) -> Response:
        return JSONResponse(Transcript(host_of(conversation, request), WEB_CHAT).entries())

    async def receive(request: Request) -> Response:
        host = await run_in_threadpool(host_of, conversation, request)
        length = min(
            int(request.headers.get("content-length", MAX_REQUEST_BYTES)), MAX_REQUEST_BYTES
        )
        async with AsyncExitStack() as room:
            if length > _LONGEST_WITHOUT_PHOTOS:
                await room.enter_async_context(room_for(length))
            sent = await _sent(request, host)
            events = _answering(
                partial(_answer, conversation, downloads, host, sent), room.pop_all()
            )
        return StreamingResponse(
            events,
            media_type="application/x-ndjson",
            # Or nginx holds the progress back until the end.
            headers={"X-Accel-Buffering": "no"},
        )

    return [
        Route("/chat/{language}", setup),
        Route("/chat/{language}", receive, methods=["POST"]),
        Route("/transcript/{language}", transcript),
        Route("/files/{key}", downloads.serve),
    ]


def _answer(
    conversation: Conversation, downloads: Downloads, host: Caller, sent: _Sent, notify: Notify
) -> Json:
    before = host.view
    reply = conversation.respond(sent.message, notify)
    # Afterwards, since the message may have changed the language, and what may be seen.
    caller = replace(host, language=host.services.languages.of(host.sender))
    posts = posts_json(caller, reply)
    erased = isinstance(sent.message.action, Erase) and bool(posts)
    outdates = len(caller.view.hidden) != len(before.hidden) or caller.view.size < before.size
    if erased or outdates:
        downloads.clear()
    if sent.said and not any(post.attachment for post in reply.posts):
        Transcript(caller, WEB_CHAT).add(sent.said, reply.intent, posts, sent.post)
    return {
        "posts": [
            data | {"file": post.attachment and downloads.offer(post.attachment)}
            for post, data in posts
        ],
        "toast": reply.toast,
        "vote": reply.vote,
        "intent": reply.intent,
        "erased": erased,
        "outdates": outdates,
    }


async def _sent(request: Request, host: Caller) -> _Sent:
    form, pictures, names = await _form(request), [], []
    for part in form.getlist("photo"):
        if isinstance(part, UploadFile):
            pictures.append(await part.read())
            names.append(part.filename or "")
            await part.close()
    await form.close()
    text, pressed, label, post = (
        "".join(_strings(form, name)) for name in ("text", "button", "said", "post")
    )
    screen = "".join(_strings(form, "screen")).split("\n")[:MAX_FIELDS]
    message = Message(
        host.sender,
        WEB_CHAT,
        text=text,
        pictures=tuple(pictures),
        picture_names=tuple(names),
        action=parse(pressed) if pressed else None,
        replied=tuple(map(parse, _strings(form, "replied"))),
        screen=tuple(parse(data.strip()) for data in screen if data) if "screen" in form else None,
    )
    photos = host.say("web.photos_sent", count=len(pictures)) if pictures else ""
    said = "\n".join(filter(None, (photos, text, label)))[:MAX_QUERY_LENGTH]
    return _Sent(message, said, post)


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


def _answering(answer_with: Callable[[Notify], Json], room: AsyncExitStack) -> AsyncIterator[str]:
    """Starts the work, which frees `room` as it ends, whether or not anyone is still listening."""
    loop = asyncio.get_running_loop()
    progress: asyncio.Queue[str | None] = asyncio.Queue()

    def notify(line: str) -> None:
        # The work may outlast the server's loop.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(progress.put_nowait, line)

    async def work() -> str:
        async with room:
            return await run_in_threadpool(
                lambda: json.dumps({"reply": answer_with(notify)}) + "\n"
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
