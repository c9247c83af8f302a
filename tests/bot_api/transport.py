"""HTTP: decoding calls, long polling, webhook delivery and injected faults."""

import asyncio
import contextlib
import json
import re
import time
from collections import defaultdict, deque

import httpx
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from .limits import ApiError
from .methods import Methods
from .records import Call, Upload

# Forms carry every value as a string; all but these hold JSON.
STRINGS = {"text", "caption", "url", "secret_token", "next_offset", "file_id", "photo", "document"}
STRINGS |= {"callback_query_id", "inline_query_id", "inline_message_id"}
SECOND_POLLER = (
    "Conflict: terminated by other getUpdates request; "
    "make sure that only one bot instance is running"
)
WEBHOOK_ACTIVE = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


async def read_params(request):
    if request.headers.get("content-type", "").startswith("application/json"):
        return await request.json()
    params = {}
    async with request.form() as form:
        for key, value in [*request.query_params.items(), *form.items()]:
            if not isinstance(value, str):
                value = Upload(await value.read(), value.filename)
            elif key not in STRINGS:
                with contextlib.suppress(ValueError):
                    value = json.loads(value)
            params[key] = value
    return params


def refusal(error):
    body = {"ok": False, "error_code": error.code, "description": error.description}
    parameters = {"parameters": error.parameters} if error.parameters else {}
    return JSONResponse(body | parameters, error.code)


class Transport:
    def __init__(self, world):
        self.failures, self.delays = defaultdict(deque), defaultdict(deque)
        self._world, self._poller, methods = world, None, Methods(world)
        names = [name for name in dir(methods) if not name.startswith("_")]
        self._methods = {name.replace("_", ""): getattr(methods, name) for name in names}
        self.app = Starlette(
            routes=[
                Route("/bot{token}/{method}", self._call, methods=["GET", "POST"]),
                Route("/file/bot{token}/files/{file_id}", self._call),
            ]
        )

    def bind(self, loop):
        self._news = asyncio.Event()
        self._world.on_update = lambda: loop.call_soon_threadsafe(self._wake)

    def _wake(self):
        self._news.set()
        self._news = asyncio.Event()

    async def _call(self, request):
        try:
            call = Call(request.path_params.get("method", "download"), await read_params(request))
        except (ClientDisconnect, asyncio.CancelledError):
            return Response()
        name, world = call.method.lower(), self._world
        with world.changed:
            world.calls.append(call)
            if name == "getupdates":  # it may be long in ending
                world.changed.notify_all()
        try:
            if (token := request.path_params["token"]) != world.token:
                well_formed = re.fullmatch(r"\d+:[\w-]+", token)
                raise ApiError(401, "Unauthorized") if well_formed else ApiError(404, "Not Found")
            if self.failures[name]:
                call.injected = True
                raise self.failures[name].popleft()
            response = await self._respond(name, call.params, request)
        except ApiError as error:
            call.error, response = error.description, refusal(error)
        except asyncio.CancelledError:  # the server is going down
            return Response(status_code=502)
        with world.changed:
            world.changed.notify_all()
        if self.delays[name] and not call.error:
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.sleep(self.delays[name].popleft())
        return response

    async def _respond(self, name, params, request):
        if name == "download":
            if self._world.self_hosted or self._world.local_folder:
                raise ApiError(404, "Not Found")
            return Response(self._world.download(request.path_params["file_id"]))
        if name == "getupdates":
            return JSONResponse({"ok": True, "result": await self._poll(params, request)})
        if name not in self._methods:
            raise ApiError(404, "Not Found")
        try:
            with self._world.changed:
                result = self._methods[name](params)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise ApiError(400, f"Bad Request: missing or malformed parameter: {error!r}") from None
        return JSONResponse({"ok": True, "result": True if result is None else result})

    async def _poll(self, params, request):
        world, deadline = self._world, time.monotonic() + params.get("timeout", 0)
        if world.webhook:
            raise ApiError(409, WEBHOOK_ACTIVE)
        self._poller = request
        self._wake()
        with world.changed:
            world.allowed_updates = params.get("allowed_updates", world.allowed_updates)
            offset = params.get("offset", 0)
            unconfirmed = [update for update in world.updates if update["update_id"] >= offset]
            world.updates = unconfirmed[min(offset, 0) :]
        while self._poller is request and not world.webhook:
            if world.updates or time.monotonic() >= deadline:
                return world.updates[: params.get("limit", 100)]
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(deadline - time.monotonic()):
                    await self._news.wait()
        # A bot that stops abandons its poll and makes one more, which is no conflict.
        await asyncio.sleep(0.05)
        if await request.is_disconnected():
            return []
        raise ApiError(409, WEBHOOK_ACTIVE if world.webhook else SECOND_POLLER)

    async def deliver_webhooks(self):
        world = self._world
        while not world.webhook:  # a client is slow to build, and most tests need none
            await self._news.wait()
        async with httpx.AsyncClient(trust_env=False) as client:
            while True:
                if not (world.webhook and world.updates):
                    await self._news.wait()
                    continue
                hook, update = world.webhook, world.updates[0]
                secret = hook.get("secret_token")
                headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
                try:
                    response = await client.post(hook["url"], json=update, headers=headers)
                    response.raise_for_status()
                except httpx.HTTPError as error:
                    hook["last_error_message"] = str(error)
                    await asyncio.sleep(0.1)
                    continue
                with world.changed:
                    world.updates = [other for other in world.updates if other is not update]
                    world.changed.notify_all()
