"""search, chat, analyse and explain."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.terminal import PATH, json_option, note, open_services, texts
from lexicon.errors import MoodlensError

if TYPE_CHECKING:
    from lexicon.query import Language

MAX_RESULTS = 10_000


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--like",
    "examples",
    type=PATH,
    multiple=True,
    metavar="IMAGE",
    help="An example picture; repeat it for several.",
)
@click.option(
    "--by",
    "aspect",
    type=click.Choice(["mood", "colour", "layout", "texture"]),
    help="How results should resemble the examples.",
)
@click.option(
    "--in",
    "folders",
    type=PATH,
    multiple=True,
    metavar="FOLDER",
    help="Search only this folder or subfolder of the library; repeat it for several.",
)
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, MAX_RESULTS),
    default=9,
    show_default=True,
    help="How many results.",
)
@click.option("--sheet", type=PATH, metavar="OUT.png", help="Also draw the results.")
@json_option
def search(
    text: tuple[str, ...],
    examples: tuple[Path, ...],
    aspect: str | None,
    folders: tuple[Path, ...],
    count: int,
    sheet: Path | None,
    as_json: bool,
) -> None:
    """Rank the library by TEXT. With "-", read one query a line from standard input."""
    if not "".join(text).strip() and not examples:
        raise MoodlensError('Give a mood to search for, as in: moodlens search "quiet and lonely"')
    if aspect and not examples:
        raise MoodlensError("--by needs an example picture: add --like IMAGE.")
    services = open_services()
    from bot.cli import reports
    from bot.cli.drawings import Drawings
    from core.search import SearchRequest

    app, view = services.app, None
    sheets = Drawings(sheet, app.library, examples) if sheet else None
    sent = reports.profile(app, examples).features if examples else None
    for number, line in enumerate(texts(text), 1):
        with reports.line_of_many(text, as_json):
            start = SearchRequest(sent=sent, aspect=aspect)
            if view is None:
                # Gibberish is not worth indexing for.
                reports.request_for(app, line, app.gallery.view(), start)
                view = reports.searchable_view(app, folders)
            request = reports.request_for(app, line, view, start)
            found = app.searcher.search(request, view, services.access.host, count)
            found = replace(found, query=replace(found.query, text=line))
            reports.print_page(found, as_json)
            if sheets and found.pictures:
                from bot.conversation.drawing import draw

                sheets.save(draw(reports.sheet_of(app, found), app.gallery), number)


@click.command()
@json_option
def chat(as_json: bool) -> None:
    """Talk to moodlens as its owner, one message a line."""
    services = open_services()
    from bot.cli import reports
    from bot.cli.chat import TerminalChat

    reports.catch_up(services.app)
    TerminalChat(services, as_json).run()


@click.command()
@click.argument("images", nargs=-1, required=True, type=PATH, metavar="IMAGE...")
@click.option("--card", type=PATH, metavar="OUT.png", help="Also draw the profile.")
@click.option(
    "--lang",
    "language",
    type=click.Choice(["en", "zh"]),
    default="en",
    show_default=True,
    help="The language of the mood words.",
)
@json_option
def analyse(
    images: tuple[Path, ...], card: Path | None, language: "Language", as_json: bool
) -> None:
    """Show each picture's mood profile. It does not join the library."""
    app = open_services().app
    from bot.cli import reports
    from bot.cli.drawings import Drawings
    from bot.texts import errors

    cards = Drawings(card, app.library, images) if card else None
    failed = False
    for number, path in enumerate(images, 1):
        try:
            found = reports.profile(app, [path], language)
        except MoodlensError as error:
            note(f"Error: {errors.explain(error)}")
            failed = True
        else:
            reports.print_profile(path, found, language, as_json)
            if cards:
                from bot.conversation.drawing import draw
                from bot.conversation.messages import Card

                figure = Card(found, language, palettes=(found.palette,))
                cards.save(draw(figure, app.gallery), number)
    sys.exit(failed)


@click.command()
@click.argument("text", nargs=-1, required=True)
@json_option
def explain(text: tuple[str, ...], as_json: bool) -> None:
    """Show how TEXT is understood. With "-", read one text a line from standard input."""
    from bot.cli import reports

    app = open_services().app
    for line in texts(text):
        with reports.line_of_many(text, as_json):
            request = reports.request_for(app, line, app.gallery.view(), to_rank=False)
            query = replace(app.searcher.read(request), text=line)
            reports.print_reading(query, request.filters, as_json)
