"""A real `moodlens serve` over a copy of a home, driven through its web chat. Needs Linux."""

import compileall
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from bot.settings import VARIABLES
from tests.bot_api import BotApiServer

PROGRAM = Path(sys.executable).with_name("moodlens")


def environment(home: Path, **settings: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    return inherited | {"MOODLENS_HOME": str(home), "MOODLENS_PORT": "0"} | settings


def compile_source() -> None:
    """As installing does. A checkout that may not save bytecode is compiled at every start."""
    for package in ("bot", "core", "lexicon"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)


def command_seconds(home: Path, *arguments: object, typed: str = "", **settings: str) -> float:
    start = time.perf_counter()
    command, variables = [PROGRAM, *map(str, arguments)], environment(home, **settings)
    done = subprocess.run(
        command, input=typed, env=variables, cwd=home, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"moodlens {arguments[0]} failed: {done.stderr or done.stdout}")
    return time.perf_counter() - start


def children_seconds() -> float:
    """The CPU time of all the processes that this one has waited for."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@dataclass(frozen=True)
class Served:
    home: Path
    process: subprocess.Popen
    client: httpx.Client
    start_up: float
    telegram: BotApiServer

    def send(self, *photos: Path, **fields: str) -> dict:
        parts = [(name, (None, value)) for name, value in fields.items()]
        parts += [("photo", (photo.name, photo.read_bytes())) for photo in photos]
        lines = self.client.post("/chat/en", files=parts).raise_for_status().text.splitlines()
        return json.loads(lines[-1])["reply"]

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 10**6)


@contextmanager
def served(original: Path) -> Iterator[Served]:
    """With the Telegram bot running too, against the local Bot API server."""
    with tempfile.TemporaryDirectory() as scratch, BotApiServer() as telegram:
        home = shutil.copytree(original, Path(scratch, "home"))
        os.sync()  # Or writing the copy out would be timed too.
        bot = {"TELEGRAM_BOT_TOKEN": telegram.token, "TELEGRAM_API_URL": telegram.url}
        start = time.perf_counter()
        process = subprocess.Popen(
            [PROGRAM, "serve"],
            env=environment(home, **bot),
            cwd=home,
            stderr=subprocess.PIPE,
            text=True,
        )
        try:
            addresses = (re.search(r"chat is at (\S+)", line) for line in process.stderr)
            with httpx.Client(base_url=next(filter(None, addresses))[1], timeout=120) as client:
                client.get("/health").raise_for_status()
                yield Served(home, process, client, time.perf_counter() - start, telegram)
        finally:
            process.terminate()
            process.communicate()
