"""Decodes other people's files in a helper process, whose memory and time are capped.

A header can understate what a file takes: a TIFF's tags, for one, may all name the same megabytes.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from PIL import AvifImagePlugin, Image

from core.imaging.decoding import limits
from core.imaging.decoding.limits import PictureError, Unreadable
from core.imaging.decoding.pixels import decode_here
from lexicon.errors import Problem

MAX_SECONDS = 30
"""The slowest honest files take a few."""
IDLE_SECONDS = 300
"""Waiting takes 45 MB and starting 0.2 s, so it waits about as long as a conversation pauses."""
_OWN_BYTES = 110_000_000
"""Address space for Python, the libraries and their threads' stacks, most of it never touched."""
_CODEC_THREADS = 2
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class _Helper:
    """The decoding process. It starts when needed, and again after a file or a pause ended it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None

    def decode(self, source: Path | bytes, size: int) -> Image.Image | Unreadable:
        with self._lock, limits.MEMORY.reserved(limits.MAX_DECODING_BYTES):
            if self._idle:
                self._idle.cancel()
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = _started()
            process = self._process
            assert process.stdin and process.stdout
            timer = _after(MAX_SECONDS, process.kill)
            try:
                pickle.dump((source, size), process.stdin)
                process.stdin.flush()
                return cast(Image.Image | Unreadable, pickle.load(process.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                self.stop()
                return Unreadable.TOO_COSTLY
            except BaseException:  # Or the next file would get this one's answer.
                self.stop()
                raise
            finally:
                timer.cancel()
                self._idle = _after(IDLE_SECONDS, self._rest)

    def _rest(self) -> None:
        with self._lock:
            self.stop()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


_HELPER = _Helper()
atexit.register(_HELPER.stop)


def decode_untrusted(source: Path | bytes, size: int) -> Image.Image:
    """As `decode`, but refuses a file that takes over MAX_DECODING_BYTES or MAX_SECONDS."""
    # The helper keeps the working directory that it started in.
    answer = _HELPER.decode(source.absolute() if isinstance(source, Path) else source, size)
    if isinstance(answer, Unreadable):
        raise PictureError(answer)
    return answer


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _started() -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import answer_requests; answer_requests()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | _ONE_THREAD,
        start_new_session=True,  # Ctrl-C is for the parent, whose end closes the pipe.
    )
    if not (process.stdout and process.stdout.read(1)):
        process.communicate()
        raise Problem("no_decoder")
    return process


def answer_requests() -> None:
    """Runs in the helper process: caps its memory, then decodes files until the pipe closes."""
    if sys.platform == "linux":
        import resource

        _, allowed = resource.getrlimit(resource.RLIMIT_DATA)
        cap = limits.MAX_DECODING_BYTES + _OWN_BYTES
        if allowed == resource.RLIM_INFINITY or cap < allowed:
            resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must not put a photo on disk.
    AvifImagePlugin.DEFAULT_MAX_THREADS = _CODEC_THREADS
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        answers.write(b"\n")
        while True:
            answers.flush()
            pickle.dump(_answer(*pickle.load(requests)), answers)


def _answer(source: Path | bytes, size: int) -> Image.Image | Unreadable:
    try:
        return decode_here(source, size, within_budget=True)
    except PictureError as error:
        return error.reason
