"""What Ctrl-C and SIGTERM do to the server."""

import os
import signal
from collections.abc import Callable

_SIGNALS = signal.SIGINT, signal.SIGTERM


def exit_at_once_on_signal() -> None:
    """Makes a signal end the process. Every write is atomic, so there is nothing to finish.

    An exception raised here instead could be swallowed by the import or download under way.
    """
    for number in _SIGNALS:
        signal.signal(number, lambda *_: os._exit(0))


def wind_down_on_signal(begin: Callable[[], object]) -> None:
    """Makes a signal call `begin`, and a second one end the process."""

    def handle(*_: object) -> None:
        exit_at_once_on_signal()
        begin()

    for number in _SIGNALS:
        signal.signal(number, handle)
