"""The file system's reports of changes under some directories."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path


def changed_paths(
    roots: Sequence[Path], tick: float, stop: threading.Event | None = None
) -> Iterator[list[str]]:
    """Yields the paths that have changed, about once a tick. It ends if it loses track.

    Raises OSError or RuntimeError if the system cannot watch them.
    """
    import watchfiles

    watch = partial(
        watchfiles.watch,
        watch_filter=None,
        stop_event=stop,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # A watch raises RuntimeError if the system has none to spare, and at an event for
    # a name that is not UTF-8. A watch on nothing tells the two apart.
    next(watch(rust_timeout=1, step=1), None)
    with suppress(RuntimeError):
        for events in watch(*roots, rust_timeout=round(tick * 1000)):
            yield [path for _, path in events]


def changed_paths_from_helper(
    roots: Sequence[Path], tick: float, stop: threading.Event
) -> Iterator[list[str]]:
    """The same from a helper process, which takes about 15 MB.

    Starting a watch visits every file while no other thread may run. For a million that takes
    two seconds if the system has them in its cache, and far longer if it has not.
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(tick), *roots],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C is for the parent. Once that has gone, the next report ends the helper.
        start_new_session=True,
    ) as helper:
        assert helper.stdout
        has_started = False
        try:
            while not stop.is_set() and helper.stdout.peek(1):  # type: ignore[attr-defined]
                if isinstance(report := pickle.load(helper.stdout), Exception):
                    raise report
                has_started = True
                yield report
            if not (has_started or stop.is_set()) and helper.wait():
                raise ChildProcessError(f"exit status {helper.returncode}")
        finally:
            helper.kill()


def _report(news: list[str] | Exception) -> None:
    sys.stdout.buffer.write(pickle.dumps(news))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        for paths in changed_paths(list(map(Path, sys.argv[2:])), float(sys.argv[1])):
            _report(paths)
    except (OSError, RuntimeError) as error:
        _report(error)
