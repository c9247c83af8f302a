"""What the commands share: the opened library, progress bars and output."""

import json
import logging
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.texts.control_codes import CONTROL_CODE, escape_control_codes
from lexicon.errors import MoodlensError, Notice

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from bot.conversation.services import Services
    from core.app import App
    from core.indexing.indexer import Summary
    from core.indexing.progress import Progress
    from core.store.folders import Folder

INTERRUPTED = 130
LOG_SECONDS = 30


class _GivenPath(click.Path):
    """pathlib would take an empty argument for the working directory."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            raise MoodlensError(
                "A path is empty. If it came from a shell variable, set that first."
            )
        return super().convert(value, param, ctx)


PATH = _GivenPath(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def open_services() -> "Services":
    from bot.settings import load_settings

    settings = load_settings()
    from bot.conversation.services import Services
    from bot.texts.errors import explain_in_log

    if logging.lastResort:
        logging.lastResort.addFilter(explain_in_log)
    return Services.open(settings)


def note(line: str) -> None:
    """Prints one line on standard error, with its control codes escaped."""
    click.echo(escape_control_codes(line), err=True)


def print_line(line: str, *, dim: bool = False) -> None:
    """Prints one line on standard output, with its control codes escaped."""
    text = escape_control_codes(line)
    click.echo(click.style(text, dim=True) if dim else text)


def print_document(text: str) -> None:
    """Prints an export: exactly to a file or pipe, with control codes escaped on a terminal."""
    if sys.stdout.isatty():
        for line in re.split(r"\r?\n", text.rstrip("\r\n")):
            print_line(line)
    else:
        sys.stdout.write(text)


def print_json(record: object) -> None:
    """Prints one line of JSON, with the control codes that JSON allows escaped too."""
    line = json.dumps(record, ensure_ascii=False)
    click.echo(CONTROL_CODE.sub(lambda code: f"\\u{ord(code[0]):04x}", line))


def joined(words: Sequence[str]) -> str:
    """As valid text, even from a terminal that does not send UTF-8."""
    return os.fsencode(" ".join(words)).decode(errors="replace")


def texts(words: Sequence[str]) -> Iterator[str]:
    """The words as one text or, for "-", each line of standard input."""
    if tuple(words) == ("-",):
        yield from (line.removeprefix("\ufeff").strip() for line in sys.stdin)
    else:
        yield joined(words)


@contextmanager
def resumable() -> Iterator[None]:
    """Around long work that loses nothing to Ctrl-C."""
    try:
        yield
    except KeyboardInterrupt:
        note("Stopped. What was done is kept; run the same command again to go on.")
        sys.exit(INTERRUPTED)


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """Appears with the first report, so that work with nothing to do prints nothing."""
    bars: list[Bar] = []

    def report(done: int, total: int) -> None:
        if not bars:
            bars.append(_started_bar(title))
        (task,) = bars[0].tasks
        bars[0].update(task.id, completed=done, total=total, rate=task.speed or 0.0)

    try:
        yield report
    finally:
        for bar in bars:
            bar.stop()


def _started_bar(title: str) -> "Bar":
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TextColumn("{task.fields[rate]:.1f}/s"),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
    )
    bar.add_task(escape_control_codes(title), total=None, rate=0.0)
    bar.start()
    return bar


def note_indexing(app: "App") -> None:
    """Says how much is indexed, in any process, unless all of it is."""
    if progress := app.indexer.progress.of():
        from bot.texts.wording import indexing

        note(indexing(progress, "en"))


def index_with_progress(app: "App", folder: "Folder", *, quiet: bool = False) -> "Summary":
    """If `quiet`, a scan that finds nothing new prints nothing."""
    from bot.texts.errors import explain
    from core.store.paths import printable

    app.analyser.prepare()
    if app.indexer.progress.is_busy(folder):
        note(f"Waiting for another moodlens, which is indexing {printable(folder.path)}.")
        note_indexing(app)
    logged = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal logged
        bar(done, total)
        # A log file gets the bar only once it is full.
        if not sys.stderr.isatty() and time.monotonic() - logged > LOG_SECONDS:
            logged = time.monotonic()
            note_indexing(app)

    with progress_bar(folder.name) as bar:
        summary = app.indexer.index(folder, report)
    if not quiet or summary.has_news or summary.offline != folder.offline:
        skipped = (
            Notice("skipped", path=path, reason=why) for path, why in summary.skipped.items()
        )
        for notice in (*skipped, *summary.notices, summary.headline):
            note(explain(notice))
    return summary
