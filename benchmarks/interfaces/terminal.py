"""Every command of the command line, from a cold start."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from benchmarks.interfaces.home import OWNER, TOPIC, Home
from benchmarks.serving import children_seconds, command_seconds, served
from bot.cli import cli


def run(home: Home) -> list[str]:
    """Returns the names of all that there is to time."""
    settings, photos, inner = home.settings, home.photos, home.folder / "private" / "inner"
    variables = {
        "MOODLENS_OWNERS": str(OWNER),
        "MOODLENS_CONTACT": settings.contact,
        "MOODLENS_COMMONS_URL": settings.commons_url,
        "MOODLENS_OPENVERSE_URL": settings.openverse_url,
    }

    @contextmanager
    def timed(command: str) -> Iterator[None]:
        start = children_seconds()
        yield
        home.note(f"moodlens {command}", children_seconds() - start)

    def call(command: str, *arguments: object, typed: str = "") -> None:
        with timed(command):
            command_seconds(settings.home, *command.split(), *arguments, typed=typed, **variables)

    def file(name: str) -> str:
        return os.fspath(home.folder / name)

    with timed("serve"), served(settings.home):
        pass
    call("search", home.brief(), "-n", home.inputs.page, "--sheet", file("sheet.png"))
    call("explain", home.brief("zh"))
    call("analyse", *photos)
    call("palette", home.brief(), "--format", "css")
    call("chat", typed="hazy\nwarmer\n")
    call("index", photos[0].parent)
    call("board make", home.brief(), "--name", "Launch")
    call("board add", home.withhold())
    call("board export", file("launch.pdf"))
    call("board open", "Job 0")
    for command, *arguments in (
        ("board move", 3, 1),
        ("board remove", 2),
        ("board note", "Too dark?", 1),
        ("board section", "Outside", 1, 2),
        ("board rename", "Second job"),
        ("board delete", "Launch"),
        ("ratings pairs add", "stark/lush"),
        ("ratings pairs remove", "stark/lush"),
        ("ratings import", file("ratings.csv"), "--scale", "1-5"),
        ("folders exclude", inner),
        ("folders include", inner),
        ("folders remove", photos[0].parent),
        ("backup", file("backup.db")),
        ("restore", file("backup.db")),
    ):
        call(command, *arguments)
    for command in (
        *("board undo", "board", "board list", "board show", "ratings pairs", "ratings show"),
        *("ratings export", "words export", "words agreement", "folders", "stats", "doctor", "mcp"),
    ):
        call(command)
    call("folders release", home.folder / "shared")
    call("gather", TOPIC, "-n", home.inputs.lists)
    call("gather", TOPIC, "--undo")
    return list(_commands(cli, "moodlens"))


def _commands(command: click.Command, name: str) -> Iterator[str]:
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield name
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")
