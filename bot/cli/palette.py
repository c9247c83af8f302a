"""palette: palettes for words, or of a picture."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli.terminal import PATH, joined, json_option, note, open_services, print_json, texts
from lexicon.errors import MoodlensError

if TYPE_CHECKING:
    from core.app import App
    from core.imaging.palette import Palette
    from core.palettes.editing import Draft
    from lexicon.query import Language

FORMATS = ("hex", "css", "json", "ase", "tokens", "gpl", "swatches")
"""Those of `core.palettes.export`, which is too slow to import for `--help`."""


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--of",
    "image",
    type=PATH,
    metavar="IMAGE",
    help="A picture's five colours and its three-colour signature.",
)
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, 6),
    default=5,
    show_default=True,
    help="How many palettes for TEXT.",
)
@click.option(
    "--colours",
    "--colors",
    "size",
    type=click.IntRange(2, 8),
    help="How many colours in each. The default is what TEXT asks for, or 5.",
)
@click.option("--readable", is_flag=True, help="Adjust each until its text pair passes WCAG AA.")
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    default="hex",
    show_default=True,
    help="What to write to standard output.",
)
@click.option(
    "--lang",
    "language",
    type=click.Choice(["en", "zh"]),
    help="The language of the colours' names. The default is that of TEXT.",
)
@click.option("--sheet", type=PATH, metavar="OUT.png", help="Also draw the palettes.")
@click.option("--card", type=PATH, metavar="OUT.png", help="Also draw the first palette in use.")
@json_option
def palette(
    text: tuple[str, ...],
    image: Path | None,
    count: int,
    size: int | None,
    readable: bool,
    format: str,
    language: "Language | None",
    sheet: Path | None,
    card: Path | None,
    as_json: bool,
) -> None:
    """Write palettes for TEXT, or those of a picture. With "-", read one text a line."""
    from bot.cli.drawings import Drawings
    from bot.conversation.drawing import draw
    from bot.conversation.messages import PaletteCard, Swatches
    from bot.texts.errors import explain
    from core.palettes.editing import Draft, Edit, edited
    from core.palettes.export import BINARY_FORMATS, describe, export
    from lexicon.script import language_of

    many = text == ("-",)
    if bool(text) == bool(image):
        raise MoodlensError("Give either a mood or --of IMAGE.")
    if as_json and format != "hex":
        raise MoodlensError("Give either --json or --format.")
    if many and format not in ("hex", "css"):
        raise MoodlensError(
            f"--format {format} writes one file, for one TEXT. For many, use --json."
        )
    if format in BINARY_FORMATS and sys.stdout.isatty():
        raise MoodlensError(
            f"{format.upper()} is not text. Send it to a file by adding: > palette.{format}"
        )
    app, inputs = open_services().app, [image] if image else []
    sheets, cards = (Drawings(out, app.library, inputs) if out else None for out in (sheet, card))
    for number, name in enumerate([joined([image.stem])] if image else texts(text), 1):
        spoken = language or language_of(name) or "en"
        try:
            drafts = (
                [Draft(each) for each in _of_picture(app, image, size)]
                if image
                else _for_text(app, name, count, size)
            )
            edits = [Edit("readable")] if readable else []
            palettes = tuple(edited(draft, edits).palette for draft in drafts)
        except MoodlensError as error:
            # One bad line does not stop the rest, and JSON output stays in step.
            if not many:
                raise
            note(explain(error))
            palettes = ()
        if as_json:
            print_json({"query": name, "palettes": [describe(each, spoken) for each in palettes]})
        elif palettes:
            click.echo(export(palettes, format, name, spoken), nl=False)
        if sheets and palettes:
            sheets.save(draw(Swatches(title=name, palettes=palettes), app.gallery), number)
        if cards and palettes:
            figure = PaletteCard(spoken, title=name, palettes=palettes[:1])
            cards.save(draw(figure, app.gallery), number)


def _for_text(app: "App", text: str, count: int, size: int | None) -> "list[Draft]":
    from bot.cli import reports
    from core.imaging.palette import DESIGN_COLOURS
    from core.palettes.editing import Draft
    from core.palettes.phrases import read_size

    asked, words = read_size(text)
    query = reports.read_text(app, words)
    size = size or (DESIGN_COLOURS if asked is None else asked)
    if palettes := app.searcher.palettes(query, count, size):
        return [Draft.of(each, query) for each in palettes]
    raise MoodlensError('That has no word or colour. Try: moodlens palette "calm and elegant"')


def _of_picture(app: "App", path: Path, size: int | None) -> "list[Palette]":
    """A picture's palette and its three-colour signature, for which no model is needed."""
    from bot.cli import reports
    from core.app import App
    from core.imaging.palette import design_palette

    found = reports.profile(App(app.library, None), [path])
    return [design_palette(found.image, size) if size else found.palette, found.signature]
