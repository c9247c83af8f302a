import socket
import threading

import uvicorn

from bot.settings import Settings
from bot.web.app import create_app


class Site:
    """The web app under uvicorn, on a free loopback port."""

    def __init__(self, conversation, **settings):
        self._app = create_app(Settings(**settings), conversation, lambda: {"status": "ok"})
        self.port = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        """After a stop, on the same port."""
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            self._app, log_config=None, proxy_headers=False, timeout_graceful_shutdown=2
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
