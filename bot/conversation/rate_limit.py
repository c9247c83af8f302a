import threading
import time
from collections import deque

WINDOW_SECONDS = 60


class RateLimit:
    """At most `limit` events a minute for each person."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._lock = threading.Lock()
        self._recent: deque[tuple[float, int]] = deque()
        self._counts: dict[int, int] = {}

    def allows(self, person: int, events: int = 1) -> bool:
        now = time.monotonic()
        with self._lock:
            while self._recent and self._recent[0][0] < now - WINDOW_SECONDS:
                _, earlier = self._recent.popleft()
                self._counts[earlier] -= 1
                if not self._counts[earlier]:
                    del self._counts[earlier]
            if self._counts.get(person, 0) + events > self._limit:
                return False
            self._recent.extend([(now, person)] * events)
            self._counts[person] = self._counts.get(person, 0) + events
            return True
