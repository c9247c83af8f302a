"""The server as a test holds it: its life cycle, its people and its faults."""

import asyncio
import socket
import threading
from http import HTTPStatus

import uvicorn

from .limits import ApiError, too_many_requests
from .people import Group, User
from .transport import Transport
from .world import World

FIRST_SUPERGROUP_ID = -(10**12)


class BotApiServer(World):
    """Takes the settings of `World` as keywords."""

    def __enter__(self):
        self._transport, self._port, self._thread = Transport(self), 0, None
        self.come_back()
        return self

    def __exit__(self, *_):
        self.go_down()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}"

    def user(self, id, language_code="en", started=True):
        """The bot cannot write first to a person who has not `started` it."""
        return self.chats.get(id) or User(self, id, language_code, started)

    def group(self, id, members=(), forum=False, bot="member"):
        """The first member is the creator. `bot` is its status; None leaves it to `add_bot`."""
        kind = "supergroup" if forum or id <= FIRST_SUPERGROUP_ID else "group"
        group = Group(self, id, kind, bot)
        group.forum = forum
        group.members = {user.id: "member" if n else "creator" for n, user in enumerate(members)}
        return group

    def channel(self, id, members=(), bot="administrator"):
        channel = self.group(id, members, bot=bot)
        channel.type = "channel"
        return channel

    def fail(self, method, code=502, description=None, times=1, **parameters):
        """Refuse the next calls of a method; "download" stands for fetching a file."""
        error = ApiError(code, description or HTTPStatus(code).phrase, **parameters)
        if code == 429 and not description:
            error = too_many_requests(parameters.get("retry_after", 1))
        self._transport.failures[method.lower()].extend([error] * times)

    def delay(self, method, seconds, times=1):
        """Carry out the next calls of a method at once, but answer late."""
        self._transport.delays[method.lower()].extend([seconds] * times)

    def go_down(self):
        """Cut every connection and refuse new ones. Updates queue up meanwhile."""
        if self._thread:
            with self.changed:
                self.on_update = lambda: None
            self._stop()
            self._thread.join()
            self._thread = None

    def come_back(self):
        listener = socket.create_server(("127.0.0.1", self._port), backlog=1024)
        # Inherited by each connection; without it a small answer can wait 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port, ready = listener.getsockname()[1], threading.Event()
        serving = self._serve(listener, ready)
        self._thread = threading.Thread(target=asyncio.run, args=[serving], daemon=True)
        self._thread.start()
        assert ready.wait(30), "The Bot API server did not start"

    async def _serve(self, listener, ready):
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        self._stop = lambda: loop.call_soon_threadsafe(stopping.set)
        self._transport.bind(loop)
        # No access log: its lines would put the token among the logs that tests inspect.
        options = {"log_config": None, "access_log": False, "timeout_keep_alive": 600}
        config = uvicorn.Config(self._transport.app, lifespan="off", ws="none", **options)
        server = uvicorn.Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        webhooks = asyncio.create_task(self._transport.deliver_webhooks())
        while not (server.started or serving.done()):
            await asyncio.sleep(0.002)
        ready.set()
        await stopping.wait()
        server.servers[0].close()
        await asyncio.sleep(0.01)  # lets connections just accepted register, to be cut too
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)
        for task in (serving, webhooks, *server.server_state.tasks):
            task.cancel()
