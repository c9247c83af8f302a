"""Opens the ports that the servers listen on."""

import socket
from contextlib import AbstractContextManager, nullcontext

import uvicorn

from bot.settings import Settings
from lexicon.errors import MoodlensError


class PortError(MoodlensError):
    """A port cannot be opened."""


class GuestServer(uvicorn.Server):
    """A uvicorn server that leaves signals to its caller."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Signals are ours to handle, since there is more to stop than one server."""
        return nullcontext()


def listen(settings: Settings) -> socket.socket:
    """The web chat's socket."""
    return open_port(settings.host, settings.port, "MOODLENS_HOST or MOODLENS_PORT")


def open_port(host: str, port: int, variables: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise PortError(
            f"Cannot listen on {host}, port {port}: {cause}. Unless "
            f"moodlens is already running, choose another with {variables}."
        ) from error
    # asyncio does this only for sockets of its own. Without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
