"""Checks a set-up without changing it more than opening it does."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import psutil

from bot.conversation.services import Services
from bot.findings import Finding, State
from bot.listening import PortError, listen
from bot.settings import ENV_FILE, Settings, load_settings
from bot.texts import wording
from bot.texts.errors import explain
from bot.web.guard import check_exposure
from core.app import App
from core.models.encoders import Encoder, MeaningEncoder, PictureEncoder, TextEncoder
from core.models.store import MINILM, SIGLIP, ModelStore, prepared_folder
from core.store.migrations import VERSION
from core.store.paths import printable
from lexicon.errors import MoodlensError

GIGABYTE = 10**9
MIN_FREE_BYTES = GIGABYTE // 2
MODEL_BYTES = 3 * GIGABYTE
# The last kinds are how virtual machines and WSL reach their host's folders.
_NETWORK_FILE_SYSTEM = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|webdav|davfs|ceph|lustre"
    r"|fuse\.(sshfs|rclone|s3fs|gcsfuse|glusterfs|ceph-fuse|gvfsd-fuse)|9p|vboxsf|drvfs"
)


def examine() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except MoodlensError as error:
        yield Finding("settings", State.PROBLEM, explain(error))
        return
    yield Finding("settings", State.OK, f"Engine {settings.engine}, home {settings.home}.")
    if Path(f"{ENV_FILE}.txt").exists() and not ENV_FILE.exists():  # As Notepad names it.
        yield Finding("settings", State.PROBLEM, f"{ENV_FILE}.txt is not read. Name it {ENV_FILE}.")
    yield _disk(settings.home, MIN_FREE_BYTES)
    if _is_on_network_drive(settings.home):
        text = (
            f"{settings.home} is on a network drive, where the database can be damaged. Stop "
            "moodlens, move that folder to a local disk, and set MOODLENS_HOME to it."
        )
        yield Finding("disk", State.PROBLEM, text)
    yield _web(settings)
    try:
        services = Services.open(settings)
        yield _database(services.app)
    except (MoodlensError, sqlite3.Error) as error:
        yield Finding("database", State.PROBLEM, explain(error))
        return
    except OSError as error:
        fix = "Make MOODLENS_HOME a writable folder."
        yield Finding("database", State.PROBLEM, f"It cannot be opened: {error}. {fix}")
        return
    yield from _models(settings)
    yield _words(services.app)
    yield from _folders(settings, services.app)
    if settings.telegram_bot_token:
        from bot.telegram.checks import check_telegram

        yield from check_telegram(settings, services)
    else:
        fix = "For the bot, get one from @BotFather and set TELEGRAM_BOT_TOKEN."
        yield Finding("telegram", State.NOTE, f"No token, so only the web chat runs. {fix}")


def _disk(path: Path, needed: int) -> Finding:
    existing = next(place for place in (path, *path.parents) if os.path.lexists(place))
    free = shutil.disk_usage(existing).free
    if not os.access(existing, os.W_OK):
        return Finding("disk", State.PROBLEM, f"{existing} is read-only. Make it writable.")
    text = f"{free / GIGABYTE:.1f} GB free for {path}."
    if free < needed:
        return Finding("disk", State.PROBLEM, f"{text} Free at least {needed / GIGABYTE} GB.")
    return Finding("disk", State.OK, text)


def _is_on_network_drive(path: Path) -> bool:
    """Whether SQLite's write-ahead log would lack the shared memory and locks that it needs."""
    path = path.resolve()
    if path.drive.startswith("\\\\"):  # Windows resolves a mapped drive to its share.
        return True
    # Of two mounts at one place, the later is in force.
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((kinds[place] for place in (path, *path.parents) if place in kinds), "")
    return bool(_NETWORK_FILE_SYSTEM.fullmatch(kind))


def _web(settings: Settings) -> Finding:
    try:
        check_exposure(settings)
        listen(settings).close()
    except PortError as error:
        return Finding("web", State.NOTE, explain(error))
    except MoodlensError as error:
        return Finding("web", State.PROBLEM, explain(error))
    return Finding("web", State.OK, f"Port {settings.port} on {settings.host} is free.")


def _database(app: App) -> Finding:
    try:
        app.library.verify()
    except MoodlensError as error:
        return Finding("database", State.PROBLEM, explain(error))
    return Finding("database", State.OK, f"Format {VERSION}, intact.")


def _models(settings: Settings) -> Iterator[Finding]:
    if settings.engine == "colour":
        yield Finding("model", State.OK, "The colour engine needs none.")
    elif missing := [model for model in (SIGLIP, MINILM) if not prepared_folder(model).is_dir()]:
        text = f"Not prepared yet: {', '.join(missing)}. `moodlens serve` does that."
        yield Finding("model", State.NOTE, text)
        for model in missing if settings.model_folder else ():
            if not (source := Path(settings.model_folder or "", Path(model).name)).is_dir():
                fix = f"Put the files of {model} there, or unset MOODLENS_MODEL_FOLDER."
                yield Finding("model", State.PROBLEM, f"{source} is missing. {fix}")
        yield _disk(prepared_folder(SIGLIP).parent, MODEL_BYTES)
    else:
        yield Finding("model", State.OK, f"Prepared in {prepared_folder(SIGLIP).parent}.")
        for encoder in (PictureEncoder, TextEncoder, MeaningEncoder):
            yield _encoder(encoder(ModelStore()))


def _encoder(encoder: Encoder) -> Finding:
    from core.models.session import MIN_COSINE

    try:
        session = encoder.load()
        cosine = session.agreement()
    except MoodlensError as error:
        return Finding("model", State.PROBLEM, explain(error))
    name = f"{Path(encoder.model).name}, {Path(encoder.graph).stem} tower"
    text = f"{name}: {session.precision}, cosine {cosine:.4f} to float32 on this processor."
    if cosine >= MIN_COSINE:
        return Finding("model", State.OK, text)
    fix = f"Delete {encoder.folder()}, and it will be prepared again."
    return Finding("model", State.PROBLEM, f"{text} That is too low. {fix}")


def _words(app: App) -> Finding:
    try:
        return Finding("words", State.OK, f"{len(app.words.lexicon.entries):,} entries.")
    except MoodlensError as error:
        return Finding("words", State.PROBLEM, f"{explain(error)}. Correct that cell.")


def _folders(settings: Settings, app: App) -> Iterator[Finding]:
    folders = app.library.folders
    if not folders.own():
        yield Finding("folders", State.NOTE, "None yet. Add one: moodlens index FOLDER")
    for folder in folders.own():
        path, count = printable(folder.path), folders.picture_count(folder)
        if not os.access(folder.path, os.R_OK | os.X_OK) or (count and not folder.is_present):
            fix = "Mount it or make it readable, or drop it with `moodlens folders remove`."
            yield Finding("folders", State.PROBLEM, f"{path} is gone, empty or unreadable. {fix}")
        elif progress := app.indexer.progress.of([folder.id]):
            yield Finding("folders", State.NOTE, f"{path}: {wording.indexing(progress, 'en')}")
        elif not count and not app.library.problems(folder):
            yield Finding("folders", State.NOTE, f"{path}: no pictures yet. Run `moodlens index`.")
        elif skipped := len(app.library.problems(folder)):
            text = f"{path}: {count:,} pictures, {skipped:,} skipped. `moodlens index` says why."
            yield Finding("folders", State.NOTE, text)
        else:
            yield Finding("folders", State.OK, f"{path}: {count:,} pictures.")
    if withheld := app.library.privacy.withheld():
        text = f"{len(withheld):,} pictures in shared folders are withheld. /withheld shows them."
        yield Finding("folders", State.NOTE, text)
    try:
        for public in map(folders.find, settings.public):
            yield Finding("folders", State.NOTE, f"{printable(public.path)} is open to everyone.")
    except MoodlensError as error:
        yield Finding("folders", State.PROBLEM, f"MOODLENS_PUBLIC: {explain(error)}")
