"""Shares a fixed amount of memory among threads and tasks."""

import asyncio
import ctypes
import platform
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BLOCK = 4 * 2**20  # Above what a search or a tower allocates, and below Pillow's 16 MB.


@dataclass(eq=False)
class _Claim:
    amount: int
    outgoing: bool = False
    granted: Future[None] = field(default_factory=Future)


class Budget:
    """Grants bytes in order of arrival. Whoever needs more than the whole has it alone."""

    def __init__(self, total: int) -> None:
        self.total = total
        self._lock = threading.Lock()
        self._lending = threading.Lock()
        self._claims: list[_Claim] = []
        self._loans: list[_Claim] = []

    @contextmanager
    def reserved(self, amount: int) -> Iterator[None]:
        with self._queued(_Claim(amount), self._claims) as granted:
            granted.result()
            yield

    @asynccontextmanager
    async def awaited(self, amount: int, *, outgoing: bool = False) -> AsyncIterator[None]:
        """`outgoing` bytes are for an answer, whose making may need a loan."""
        with self._queued(_Claim(amount, outgoing), self._claims) as granted:
            await asyncio.wrap_future(granted)
            yield

    @contextmanager
    def lent(self, amount: int, patience: float) -> Iterator[None]:
        """Takes bytes ahead of the queue, or goes on without them after `patience` seconds.

        It does not wait for outgoing bytes, which may be the borrower's own. The queue moves
        between one loan and the next.
        """
        with self._lending, self._queued(_Claim(amount), self._loans) as granted:
            wait([granted], patience)
            yield

    @contextmanager
    def _queued(self, claim: _Claim, queue: list[_Claim]) -> Iterator[Future[None]]:
        claim.amount = min(claim.amount, self.total)
        claim.granted.set_running_or_notify_cancel()  # So that a cancelled task cannot cancel it.
        try:
            with self._lock:
                queue.append(claim)
                self._grant()
            yield claim.granted
        finally:
            with self._lock:
                queue.remove(claim)
                self._grant()

    def _grant(self) -> None:
        left = self.total - sum(loan.amount for loan in self._loans)
        if left >= sum(c.amount for c in self._claims if c.granted.done() and not c.outgoing):
            for loan in self._loans:
                if not loan.granted.done():
                    loan.granted.set_result(None)
        for claim in self._claims:
            if (left := left - claim.amount) < 0:
                return
            if not claim.granted.done():
                claim.granted.set_result(None)


def return_freed_memory() -> None:
    """Makes glibc return large freed blocks, which by default each thread keeps for itself."""
    if libc := _glibc():
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)
        libc.mallopt(_M_ARENA_MAX, 1)  # Threads then reuse each other's gaps.


def trim_heap() -> None:
    """Makes glibc return the gaps between the blocks that are still in use."""
    if libc := _glibc():
        libc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
