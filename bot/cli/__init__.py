"""The command line. Commands import what they need when they run, so that --help is instant."""

import gc
import io
import os
import sqlite3
import sys

import click

from bot.cli import board, gather, library, palette, search, serve, teach
from bot.texts.control_codes import escape_control_codes
from lexicon.errors import MoodlensError

_COLLECT_AFTER = 20_000
"""New objects. Python's own 700 cost a search a tenth of its time."""


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="moodlens")
def cli() -> None:
    """Find pictures by mood, in Chinese or English."""


for _command in (
    serve.serve,
    serve.doctor,
    search.search,
    search.chat,
    search.analyse,
    search.explain,
    palette.palette,
    board.board,
    board.mcp,
    gather.gather,
    library.index,
    library.folders,
    library.stats,
    library.backup,
    library.restore,
    teach.ratings,
    teach.words,
):
    cli.add_command(_command)


def main() -> None:
    # Our matrices are small and our own threads fill the cores, so BLAS threads only hinder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting makes lasting objects, which the collector would go through again and again.
    gc.set_threshold(_COLLECT_AFTER)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            # A file name that is not UTF-8 comes out as a JSON escape that Python can read back.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        cli()
    except (MoodlensError, sqlite3.DatabaseError) as error:
        from bot.texts.errors import explain

        _fail(explain(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}.")


def _fail(cause: str) -> None:
    sys.exit(f"Error: {escape_control_codes(cause)}")
