"""How many cores to use, and at what priority."""

import os
import sys

MAX_CORES = 8
"""Each busy core holds a decoded picture and an encoder's working memory."""


def usable_cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MAX_CORES)
    return min(os.cpu_count() or 1, MAX_CORES)


def give_way() -> None:
    """Lets other threads go first, before this one and those that it starts."""
    if sys.platform == "linux":  # Elsewhere niceness belongs to the whole process.
        os.nice(15)
