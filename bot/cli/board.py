"""board and mcp: the owner's boards, and the server for assistants."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.terminal import (
    PATH,
    joined,
    json_option,
    note,
    open_services,
    print_json,
    print_line,
    progress_bar,
)
from lexicon.errors import MoodlensError

if TYPE_CHECKING:
    from core.boards.board import Board
    from core.boards.contents import Contents


class _OwnBoards:
    """The owner's boards in an opened home."""

    def __init__(self) -> None:
        from bot.people.access import Sender

        services = open_services()
        self.app, self.owner = services.app, services.access.host
        self.boards = self.app.boards(self.owner)
        self.language = services.languages.of(Sender(self.owner))

    def contents(self, board: "Board | None" = None) -> "Contents":
        from core.boards.contents import Contents

        return Contents(board or self.boards.get(), self.app.gallery.view(), self.app.searcher)

    def at(self, numbers: Sequence[int]) -> list[str]:
        """The hashes of the current board's pictures with these numbers."""
        shown = self.contents().hashes
        for number in numbers:
            if not 1 <= number <= len(shown):
                raise MoodlensError(f"There is no picture {number}: the board has {len(shown)}.")
        return [shown[number - 1] for number in numbers]

    def edit(self, change: "Callable[[Board], Board]") -> None:
        self.show(self.boards.edit("", change))

    def show(self, board: "Board", as_json: bool = False) -> None:
        from bot.cli import reports
        from bot.texts.boards import heading, title_of

        contents = self.contents(board)
        if not as_json:
            print_line(heading(contents, self.language))
            if codes := " ".join(swatch.hex for swatch in contents.palette):
                reports.print_with_swatches(codes)
            if board.note:
                print_line(board.note)
            reports.print_board(contents)
            return
        pairs = zip(contents.pictures, contents.entries, strict=True)
        record = {
            "name": title_of(board, self.language),
            "note": board.note,
            "words": contents.mood_words(self.language),
            "palette": reports.palette_record(contents.palette),
            "pictures": [
                {"path": str(picture.path), "section": entry.section, "note": entry.note}
                for picture, entry in pairs
            ],
        }
        print_json(record)


_numbers = click.argument("numbers", nargs=-1, type=int, metavar="[NUMBER]...")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def board(context: click.Context, as_json: bool) -> None:
    """List and manage your boards. Alone, it lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_boards, as_json=as_json)


@board.command("list")
@json_option
def list_boards(as_json: bool) -> None:
    """List the boards, the current one first."""
    own = _OwnBoards()
    from bot.texts.boards import summary

    boards = own.boards.all()
    for place, each in enumerate(boards):
        if as_json:
            own.show(each, as_json)
        else:
            print_line(f"{' ' if place else '*'} {summary(own.contents(each), own.language)}")
    if not boards:
        note('There are no boards yet. Try: moodlens board make "a quiet seaside hotel"')


@board.command()
@click.argument("name", nargs=-1)
@json_option
def show(name: tuple[str, ...], as_json: bool) -> None:
    """Show the current board, or the one called NAME."""
    own = _OwnBoards()
    from bot.texts.boards import board_named

    own.show(board_named(own.boards, joined(name)), as_json)


@board.command("open")
@click.argument("name", nargs=-1, required=True)
def open_board(name: tuple[str, ...]) -> None:
    """Switch to the board called NAME, or start it."""
    own = _OwnBoards()
    own.show(own.boards.open(joined(name)))


@board.command()
@click.argument("brief", nargs=-1, required=True)
@click.option("--name", default="", help="By default, taken from the brief.")
@click.option(
    "-n", "count", type=int, help="How many pictures. By default, as the brief says, or 12."
)
def make(brief: tuple[str, ...], name: str, count: int | None) -> None:
    """Make a new board from BRIEF."""
    own, text = _OwnBoards(), joined(brief)
    from bot.cli import reports
    from core.boards.briefs import make_board
    from core.boards.choosing import Chooser

    view = reports.searchable_view(own.app, ())
    request = reports.request_for(own.app, text, view)
    chooser = Chooser(own.app.searcher, view, own.owner)
    made, _ = make_board(own.boards, chooser, request, joined([name]), count)
    own.show(made)


@board.command()
@click.argument("images", nargs=-1, required=True, type=PATH, metavar="IMAGE...")
def add(images: tuple[Path, ...]) -> None:
    """Add pictures of the library to the current board."""
    own = _OwnBoards()
    from bot.texts.errors import explain
    from core.imaging.decoding import PictureError
    from core.indexing.indexer import content_hash
    from core.store.paths import printable

    gallery, digests = own.app.gallery, []
    for path in images:
        try:
            digests.append(content_hash(path))
        except PictureError as error:
            raise MoodlensError(f"{printable(path)}: {explain(error)}") from error
        if not gallery.shown(digests[-1:], gallery.view()):
            raise MoodlensError(f"{printable(path)} is not in the library, or is hidden.")
    own.edit(lambda each: each.adding(digests))


@board.command()
@click.argument("numbers", nargs=-1, required=True, type=int, metavar="NUMBER...")
def remove(numbers: tuple[int, ...]) -> None:
    """Take pictures off the current board."""
    own = _OwnBoards()
    own.edit(lambda each: each.removing(own.at(numbers)))


@board.command()
@click.argument("number", type=int)
@click.argument("place", type=int)
def move(number: int, place: int) -> None:
    """Move picture NUMBER to PLACE."""
    own = _OwnBoards()
    own.edit(lambda each: each.moving(*own.at([number, place])))


@board.command()
@click.argument("name", nargs=-1, required=True)
def rename(name: tuple[str, ...]) -> None:
    """Rename the current board."""
    _OwnBoards().edit(lambda each: each.renamed(joined(name)))


@board.command("note")
@click.argument("text")
@_numbers
def add_note(text: str, numbers: tuple[int, ...]) -> None:
    """Put a note on pictures or, given none, on the board. An empty TEXT removes it."""
    own = _OwnBoards()
    own.edit(lambda each: each.noting(own.at(numbers), joined([text])))


@board.command()
@click.argument("heading")
@_numbers
def section(heading: str, numbers: tuple[int, ...]) -> None:
    """Put pictures under HEADING or, given none, those that are added from now on."""
    own = _OwnBoards()
    own.edit(lambda each: each.grouping(own.at(numbers), joined([heading])))


@board.command()
@click.argument("name", nargs=-1, required=True)
def delete(name: tuple[str, ...]) -> None:
    """Delete the board called NAME. Its pictures stay in the library."""
    own = _OwnBoards()
    from bot.texts.boards import board_named

    own.boards.delete(board_named(own.boards, joined(name)).id)
    note("Deleted. `moodlens board undo` brings it back.")


@board.command()
def undo() -> None:
    """Take back the last change to any board."""
    own = _OwnBoards()
    own.show(own.boards.undo())


@board.command()
@click.argument("file", type=PATH)
def export(file: Path) -> None:
    """Write the current board to FILE, which ends in .pdf, .png or .zip."""
    own = _OwnBoards()
    from bot.cli.drawings import require_replaceable
    from bot.texts.boards import write_board
    from core.boards.documents import Detail

    contents = own.contents().required()
    require_replaceable(file, own.app.library)
    with progress_bar(file.name) as progress:
        write_board(contents, own.language, file, Detail.NAMED, progress=progress)


@click.command()
@click.option(
    "--exports",
    type=PATH,
    metavar="FOLDER",
    help="Where exported boards go. By default, exports/ in the home.",
)
def mcp(exports: Path | None) -> None:
    """Serve the library to an assistant, by the Model Context Protocol on standard input."""
    services = open_services()
    from bot.cli import reports
    from bot.mcp.server import build_server
    from bot.people.erasure import EXPORTS

    reports.catch_up(services.app)
    folder = exports or services.app.library.folders.home / EXPORTS
    build_server(services, folder.expanduser().absolute()).run()
