"""serve and doctor."""

import sys
from pathlib import Path

import click

from bot.cli.terminal import PATH
from bot.runtime.signals import exit_at_once_on_signal
from bot.texts.control_codes import escape_control_codes


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[FOLDER]...")
def serve(paths: tuple[Path, ...]) -> None:
    """Watch the folders, and run the web chat and, given a token, the Telegram bot."""
    exit_at_once_on_signal()
    from bot.settings import load_settings

    settings = load_settings()
    from bot.runtime.server import serve

    serve(settings, paths)


@click.command()
def doctor() -> None:
    """Check the set-up, and say how to fix each problem."""
    from bot.findings import State
    from bot.runtime.doctor import examine

    marks = {
        State.OK: ("ok", "green"),
        State.NOTE: ("note", "yellow"),
        State.PROBLEM: ("FIX", "red"),
    }
    failed = False
    for finding in examine():
        mark, colour = marks[finding.state]
        text = escape_control_codes(finding.text)
        click.echo(f"{click.style(mark.ljust(5), fg=colour)}{finding.topic:10}{text}")
        failed |= finding.state is State.PROBLEM
    sys.exit(failed)
