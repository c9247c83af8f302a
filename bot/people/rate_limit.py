"""Rate limits that count each person, chat or address apart."""

import asyncio
import threading
from collections.abc import Hashable

from cachetools import TTLCache
from pyrate_limiter import InMemoryBucket, MonotonicClock, Rate, RateItem

# Far more than one machine can answer in a minute. It only bounds the memory.
MAX_KEYS = 100_000
_CLOCK = MonotonicClock()


class RateLimit:
    """Allows each key at most `limit` events in any `seconds`.

    The library's `Limiter` would keep a bucket for every key it ever saw, so they are cached here.
    """

    def __init__(self, limit: int, seconds: float = 60) -> None:
        self._rate = Rate(limit, round(1000 * seconds))
        self._buckets: TTLCache[Hashable, InMemoryBucket] = TTLCache(MAX_KEYS, seconds)
        self._lock = threading.Lock()

    def allows(self, key: Hashable, events: int = 1) -> bool:
        """Counts the events if there is room for all of them."""
        bucket = self._bucket(key)
        return bucket.put(RateItem("", _CLOCK.now(), events))

    def is_used_up(self, key: Hashable) -> bool:
        """Whether the next event would be refused. It counts nothing."""
        return self._bucket(key).count() >= self._rate.limit

    async def wait(self, key: Hashable) -> None:
        """Counts one event, as soon as there is room for it."""
        while not self.allows(key):
            bucket = self._bucket(key)
            milliseconds = bucket.waiting(RateItem("", _CLOCK.now()))
            assert isinstance(milliseconds, int)
            await asyncio.sleep(milliseconds / 1000)

    def _bucket(self, key: Hashable) -> InMemoryBucket:
        with self._lock:
            # Stored again, so that it expires only after a whole window without use.
            bucket = self._buckets[key] = self._buckets.get(key) or InMemoryBucket([self._rate])
        bucket.leak(_CLOCK.now())
        return bucket
