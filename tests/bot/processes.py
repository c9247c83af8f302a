"""moodlens in a process of its own, with the colour engine, in the test's folder and home."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.bot.telegram.hosting import until

# Keeps a scan going for long enough to be interrupted.
SLOWLY = """
import time, core.indexing.indexer as indexing
decode = indexing.decode
indexing.decode = lambda *arguments: time.sleep(0.3) or decode(*arguments)
"""
# A job that a shell starts in the background inherits an ignored SIGINT.
INTERRUPTIBLY = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
# Without these two capabilities, root obeys file permissions as anyone does.
AS_A_USER = ("setpriv", "--bounding-set=-dac_override,-dac_read_search") * (os.geteuid() == 0)


class Process:
    """Use in `with`. `first` is Python to run before the command."""

    def __init__(self, *arguments, first="", prefix=(), **variables):
        code = f"{first}\nfrom bot.cli import main\nmain()"
        inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        self._file = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.child = subprocess.Popen(
            [*prefix, sys.executable, "-c", code, *arguments],
            env=inherited | {"MOODLENS_ENGINE": "colour", "MOODLENS_PORT": "0"} | variables,
            stdout=self._file,
            stderr=self._file,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        self.child.wait()
        self._file.close()

    @property
    def output(self):
        return Path(self._file.name).read_text(encoding="utf-8")

    def await_output(self, pattern):
        until(lambda: re.search(pattern, self.output) or self.child.poll() is not None, 60)
        match = re.search(pattern, self.output)
        assert match, self.output
        return match[0]

    def client(self):
        url = self.await_output(r"http://127\.0\.0\.1:\d+(?=\n)")
        return httpx.Client(base_url=url, trust_env=False, timeout=30)

    def end(self, signal=None):
        """The exit status."""
        if signal:
            self.child.send_signal(signal)
        status = self.child.wait(60)
        assert "Traceback" not in self.output, self.output
        return status


def failure(*arguments, **options):
    """The one line of error with which a command ends."""
    with Process(*arguments, **options) as process:
        assert process.end() == 1, process.output
        lines = process.output.splitlines()
    assert [line for line in lines if line.startswith("Error: ")] == lines[-1:], lines
    return lines[-1]
