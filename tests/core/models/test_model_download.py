"""Downloads from a mirror on loopback, which like the hub offers its files through Xet too."""

import hashlib
import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants, scan_cache_dir

from core.models import download
from core.models.download import COMMITS, PINS, WEIGHTS, Pin
from core.models.store import MINILM
from lexicon.errors import MoodlensError
from tests.wording import worded

CONTENT = bytes(range(256)) * 8000
PIN = Pin(len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
ADDRESS = f"/{MINILM}/resolve/{COMMITS[MINILM]}/{WEIGHTS}"


class Mirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.add(self.path)
        if self.path != ADDRESS:
            self.send_error(404)
            return b""
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        start, size = start if self.server.ranges else 0, len(self.server.content)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.send_header("Content-Length", str(size - start))
        self.send_header("ETag", f'"{PIN.sha256}"')
        self.send_header("X-Repo-Commit", COMMITS[MINILM])
        self.send_header("X-Xet-Hash", PIN.sha256)
        self.send_header("X-Xet-Refresh-Route", f"{self.server.url}/xet-read-token")
        self.end_headers()
        return self.server.content[start:]

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "busy":
            self.send_error(429)
        elif fault == "cut":
            self.wfile.write(self.do_HEAD()[:100_000])
        elif body := self.do_HEAD():
            self.server.sent.append(len(body))
            self.wfile.write(body[:-1])
            self.server.flowing.wait()
            self.wfile.write(body[-1:])

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "hub"


@pytest.fixture
def mirror(cache, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.content, server.paths, server.sent = CONTENT, set(), []
        server.faults, server.ranges = [], True
        monkeypatch.setattr(download, "_RETRY_SECONDS", 0)
        server.flowing = threading.Event()
        server.flowing.set()
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        settings = {
            "ENDPOINT": server.url,
            "HUB_CACHE": str(cache),
            "HUB_OFFLINE": False,
            "HUB_DISABLE_XET": False,
            "HUB_DISABLE_TELEMETRY": True,
            "HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"HF_{name}", str(value))
            monkeypatch.setattr(constants, name if name == "ENDPOINT" else f"HF_{name}", value)
        monkeypatch.setitem(PINS, (MINILM, WEIGHTS), PIN)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


def fetch():
    return download.download(MINILM, WEIGHTS)


def stored(cache):
    return sum(path.stat().st_size for path in cache.rglob("*") if path.is_file())


def put_blob(cache, name, content):
    path = cache / f"models--{MINILM.replace('/', '--')}" / "blobs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_a_mirror_is_enough_and_is_asked_once_for_the_pinned_commit(mirror, cache):
    assert fetch().read_bytes() == fetch().read_bytes() == CONTENT
    assert (mirror.paths, mirror.sent) == ({ADDRESS}, [len(CONTENT)])
    assert stored(cache) == len(CONTENT) and not scan_cache_dir(cache).warnings


def test_a_discarded_download_is_gone_and_can_be_fetched_again(mirror, cache):
    fetch()
    download.discard(MINILM)
    assert stored(cache) == 0
    assert fetch().read_bytes() == CONTENT


@pytest.mark.parametrize("place", [f"blobs/{PIN.sha256}", f"snapshots/{COMMITS[MINILM]}/{WEIGHTS}"])
def test_another_programs_download_is_used_and_never_discarded(mirror, cache, place):
    theirs = cache / f"models--{MINILM.replace('/', '--')}" / place
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(CONTENT)
    assert fetch() == theirs and not mirror.paths
    download.discard(MINILM)
    assert theirs.read_bytes() == CONTENT


@pytest.mark.skipif(os.name != "posix", reason="Sends SIGINT")
def test_ctrl_c_leaves_no_orphan_and_the_next_run_resumes(mirror, cache):
    code = f"""
from bot.runtime.signals import exit_at_once_on_signal
from core.models.download import *
exit_at_once_on_signal()
PINS[MINILM, WEIGHTS] = {PIN}
download(MINILM, WEIGHTS)
"""
    mirror.flowing.clear()
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        while process.poll() is None and not stored(cache):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    kept = stored(cache)
    mirror.flowing.set()
    assert fetch().read_bytes() == CONTENT
    assert kept and mirror.sent == [len(CONTENT), len(CONTENT) - kept]
    assert stored(cache) == len(CONTENT)


def test_a_download_that_keeps_breaking_off_goes_on_where_it_was(mirror):
    mirror.faults = ["busy", *["cut"] * 8, "busy"]
    assert fetch().read_bytes() == CONTENT
    assert mirror.sent == [len(CONTENT) - 800_000]


def test_a_mirror_that_ignores_ranges_will_do(mirror):
    mirror.faults, mirror.ranges = ["cut"], False
    assert fetch().read_bytes() == CONTENT
    assert mirror.sent == [len(CONTENT)]


@pytest.mark.parametrize("fault", ["busy", "cut"])
def test_a_download_that_gets_no_further_is_given_up(mirror, fault):
    mirror.faults, mirror.ranges = [fault] * 20, False
    with pytest.raises(MoodlensError, check=worded("Could not download")):
        fetch()
    assert mirror.faults


def test_offline_mode_asks_for_nothing(mirror, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MoodlensError, check=worded("offline mode")):
        fetch()
    assert not mirror.paths


@pytest.mark.parametrize("size", [20, len(CONTENT), len(CONTENT) + 1])
def test_a_spoilt_partial_file_is_fetched_afresh(mirror, cache, size):
    put_blob(cache, f"{PIN.sha256}.moodlens.incomplete", b"x" * size)
    others = put_blob(cache, f"{PIN.sha256}.0a1b2c3d.incomplete", b"another program's")
    assert fetch().read_bytes() == CONTENT
    assert stored(cache) == len(CONTENT) + others.stat().st_size


@pytest.mark.parametrize("wrong", [CONTENT[::-1], b"<html>Sign in</html>"], ids=["other", "page"])
def test_a_wrong_file_is_refused_and_does_not_spoil_the_next_try(mirror, wrong):
    mirror.content = wrong
    with pytest.raises(MoodlensError, check=worded("HF_ENDPOINT")):
        fetch()
    mirror.content = CONTENT
    assert fetch().read_bytes() == CONTENT


def test_a_cache_that_cannot_be_written_is_named_with_the_remedy(mirror, cache):
    cache.touch()
    with pytest.raises(MoodlensError, check=worded(r"Could not save.*HF_HUB_CACHE")):
        fetch()
