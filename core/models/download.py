"""Downloads the models' files into the Hugging Face cache, resuming where a run was stopped."""

import errno
import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get, repo_folder_name
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from core.models.store import MINILM, SIGLIP
from lexicon.errors import Problem

WEIGHTS = "model.safetensors"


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
    repository = repo_folder_name(repo_id=model, repo_type="model")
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
    repository = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=model, repo_type="model"))
    return repository / "blobs" / f"{PINS[model, name].sha256}.moodlens"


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
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    url = hf_hub_url(model, name, revision=COMMITS[model])
    try:
        # The download retries for a while; this fails at once if the hub is out of reach.
        get_hf_file_metadata(url)
        http_get(
            url,
            file,
            resume_size=file.tell(),
            headers=build_hf_headers(),
            expected_size=PINS[model, name].size,
            displayed_filename=name,
        )
    except Exception as error:  # The hub client lets its transport's own errors through.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # The disk's, not the network's.
        cause = " ".join(str(error.__cause__ or error).split()).rstrip(".")
        raise Problem("model_not_downloaded", model=model, cause=cause) from error
