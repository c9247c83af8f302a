"""A real `moodlens serve` over a copy of a home, driven through its web chat. Needs Linux."""

import json
import os
import re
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


def command_seconds(home: Path, *arguments: object) -> float:
    start = time.perf_counter()
    command = [PROGRAM, *map(str, arguments)]
    subprocess.run(command, env=environment(home), cwd=home, check=True, capture_output=True)
    return time.perf_counter() - start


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
