"""Shares a fixed amount of memory among threads and tasks."""

import asyncio
import ctypes
import platform
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager, contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BLOCK = 4 * 2**20  # Above what a search or a tower allocates, and below Pillow's 16 MB.


class Budget:
    """Grants bytes in order of arrival. Whoever needs more than the whole has it alone."""

    def __init__(self, total: int) -> None:
        self.total = total
        self._lock = threading.Lock()
        self._claims: dict[Future[None], int] = {}

    @contextmanager
    def reserved(self, amount: int, patience: float | None = None) -> Iterator[None]:
        """Waits for the bytes, or goes ahead without them after `patience` seconds."""
        with self._claim(amount) as granted:
            wait([granted], patience)
            yield

    @asynccontextmanager
    async def awaited(self, amount: int) -> AsyncIterator[None]:
        with self._claim(amount) as granted:
            await asyncio.wrap_future(granted)
            yield

    @contextmanager
    def _claim(self, amount: int) -> Iterator[Future[None]]:
        claim: Future[None] = Future()
        claim.set_running_or_notify_cancel()  # So that a cancelled task cannot cancel it.
        try:
            with self._lock:
                self._claims[claim] = min(amount, self.total)
                self._grant()
            yield claim
        finally:
            with self._lock:
                del self._claims[claim]
                self._grant()

    def _grant(self) -> None:
        left = self.total
        for claim, amount in self._claims.items():
            if (left := left - amount) < 0:
                return
            if not claim.done():
                claim.set_result(None)


def return_freed_memory() -> None:
    """Makes glibc return large freed blocks, which by default each thread keeps for itself."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)
