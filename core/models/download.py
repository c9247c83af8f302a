"""Downloads the models' files into the Hugging Face cache, resuming where a run was stopped."""

import errno
import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock
from huggingface_hub import constants, get_session, get_token, hf_hub_url, hf_raise_for_status
from huggingface_hub.errors import HfHubHTTPError
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from core.models.store import MINILM, SIGLIP
from lexicon.errors import Problem

WEIGHTS = "model.safetensors"
_RETRIES, _RETRY_SECONDS = 5, 1  # About as patient as the hub's own client.
_BUSY = HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS


@dataclass(frozen=True)
class Pin:
    """The size and hash that a model's file must have."""

    size: int
    sha256: str


COMMITS = {
    SIGLIP: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
PINS = {
    (SIGLIP, WEIGHTS): Pin(
        1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
    ),
    (SIGLIP, "tokenizer.model"): Pin(
        4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
    ),
    (MINILM, WEIGHTS): Pin(
        470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
    ),
    (MINILM, "sentencepiece.bpe.model"): Pin(
        5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
    ),
}


def download(model: str, name: str) -> Path:
    """Fetches a pinned file, unless any program has put it in the cache.

    Not `hf_hub_download`: a killed process leaves its partial file behind for good, and its Xet
    client goes to the hub's own storage even when HF_ENDPOINT names a mirror.
    """
    pin, cache = PINS[model, name], Path(constants.HF_HUB_CACHE)
    repository = _repository(model)
    snapshot, path = cache / repository / "snapshots" / COMMITS[model] / name, _own(model, name)
    # The hub's client names a blob by its hash, whichever commit it was fetched for.
    blob = path.with_name(pin.sha256)
    partial = blob.with_suffix(".moodlens.incomplete")
    lock = cache / ".locks" / repository / f"{pin.sha256}.lock"
    try:
        for found in (blob, snapshot, path):
            if found.is_file():
                return found
        # The hub's client takes a repository without snapshots for a damaged one.
        for folder in (cache / repository / "snapshots", path.parent, lock.parent):
            folder.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            if not path.is_file():
                _complete(partial, model, name)
                partial.replace(path)
    except OSError as error:
        raise Problem("model_not_saved", model=model, path=cache, cause=error) from error
    return path


def discard(model: str) -> None:
    """Deletes what `download` fetched of a model, and nothing that it found in the cache."""
    for name in (name for owner, name in PINS if owner == model):
        with suppress(OSError):
            _own(model, name).unlink()


def _own(model: str, name: str) -> Path:
    """A name that no other program writes or reads, so that the file is ours to delete."""
    blobs = Path(constants.HF_HUB_CACHE, _repository(model), "blobs")
    return blobs / f"{PINS[model, name].sha256}.moodlens"


def _repository(model: str) -> str:
    return f"models--{model.replace('/', '--')}"


def _complete(partial: Path, model: str, name: str) -> None:
    """Fetches what `partial` lacks. If what it held proves wrong, fetches the whole file."""
    pin = PINS[model, name]
    with partial.open("a+b") as file:
        for start in (file.tell(), 0) if 0 < file.tell() <= pin.size else (0,):
            file.truncate(start)
            file.seek(start)
            _append(file, model, name)
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() == pin.sha256:
                return
    partial.unlink()
    raise Problem("model_wrong", hub=constants.ENDPOINT, name=name, model=model)


def _append(file: BinaryIO, model: str, name: str) -> None:
    """Fetches the rest, and resumes if it breaks off. A hub that is out of reach fails at once."""
    url, size = hf_hub_url(model, name, revision=COMMITS[model]), PINS[model, name].size
    start, furthest, failures = file.tell(), file.tell(), 0
    while file.tell() < size:
        try:
            _stream(url, file, size, name)
            return
        except Exception as error:  # The hub client lets its transport's own errors through.
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise  # The disk's, not the network's.
            failures = 0 if file.tell() > furthest else failures + 1
            furthest = max(furthest, file.tell())
            is_busy = isinstance(error, HfHubHTTPError) and error.response.status_code in _BUSY
            if failures > _RETRIES or not (furthest > start or is_busy):
                cause = " ".join(str(error.__cause__ or error).split()).rstrip(".")
                raise Problem("model_not_downloaded", model=model, cause=cause) from error
            time.sleep(_RETRY_SECONDS * failures)


def _stream(url: str, file: BinaryIO, size: int, name: str) -> None:
    headers = {"Accept-Encoding": "identity", "Range": f"bytes={file.tell()}-"}
    if not constants.HF_HUB_DISABLE_IMPLICIT_TOKEN and (token := get_token()):
        headers["Authorization"] = f"Bearer {token}"
    timeout, console = constants.HF_HUB_DOWNLOAD_TIMEOUT, Console(stderr=True)
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        hf_raise_for_status(response)
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:  # It sends the whole file.
            file.seek(file.truncate(0))
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=console) as bar:
            task = bar.add_task(name, total=size, completed=file.tell())
            for chunk in response.iter_bytes():
                bar.advance(task, file.write(chunk))
                if file.tell() > size:
                    return
