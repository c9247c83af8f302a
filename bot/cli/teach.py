"""ratings and words: what people have taught this installation."""

from pathlib import Path

import click

from bot.cli.terminal import (
    PATH,
    index_with_progress,
    json_option,
    note,
    open_services,
    print_document,
    print_json,
    print_line,
)
from bot.texts.control_codes import escape_control_codes
from lexicon.errors import MoodlensError


@click.group()
def ratings() -> None:
    """Import, export and inspect ratings of pictures on adjective pairs."""


@ratings.command("import")
@click.argument("file", type=PATH)
@click.option(
    "--scale",
    default="1-5",
    show_default=True,
    metavar="LOW-HIGH",
    help="The file's scale. HIGH stands for a pair's first adjective, so 5-1 turns it round.",
)
@click.option(
    "--pair",
    "only",
    multiple=True,
    metavar="NAME",
    help="Take only this column or pair; repeat it for several.",
)
@click.option(
    "--rater",
    default="",
    metavar="NAME",
    help="Whose ratings these are, where the file does not say. By default, the file's name.",
)
@click.option("--skip-unknown", is_flag=True, help="Leave out pictures that the library lacks.")
@click.option(
    "--replace",
    is_flag=True,
    help="Its unnamed or numbered raters are the same people as those of an earlier file.",
)
def import_file(
    file: Path, scale: str, only: tuple[str, ...], rater: str, skip_unknown: bool, replace: bool
) -> None:
    """Add a CSV file's ratings to those that shape everyone's searches.

    FILE has a column named file, path or hash, and either pair and value columns, or a column for
    each pair, such as "airy / heavy". A rater column is optional.
    """
    from core.learning.emotion.exchange import Options, Scale, import_ratings

    options = Options(Scale.parse(scale), only, rater.strip(), skip_unknown, replace)
    app = open_services().app
    done = import_ratings(file, app.library, app.ratings, app.words.reader, options)
    click.echo(f"Imported {done.ratings:,} ratings of {done.pictures:,} pictures.")
    for pair in done.pairs:
        high, low = pair.poles("en")
        ends = f"{options.scale.high:g} = {high}, {options.scale.low:g} = {low or f'not {high}'}"
        print_line(f"  {ends}")
    # Fitting now saves the space, so that the next search need not.
    used = [line.pair for line in app.rating_models.report(None).pairs if line.state == "used"]
    click.echo(f"Pairs that searches use: {len(used)}. For the fit: moodlens ratings show")
    if done.replaced:
        note(f"Earlier ratings by the same raters that were replaced: {done.replaced:,}.")
    if done.renamed:
        names = ", ".join(done.renamed.values())
        note(f"Kept apart from another file's raters of the same name, as: {names}.")
    if done.ignored_columns:
        note(f"Columns left out: {', '.join(map(repr, done.ignored_columns))}.")
    if done.unknown_pictures:
        note(f"Pictures left out, as the library lacks them: {done.unknown_pictures:,}.")


@ratings.command("export")
def export_file() -> None:
    """Write everyone's ratings to standard output, as CSV."""
    from core.learning.emotion.exchange import export_ratings

    app = open_services().app
    print_document(export_ratings(app.library, app.ratings))


@ratings.command()
@click.option("--mine", is_flag=True, help="Your own ratings rather than everyone's.")
@json_option
def show(mine: bool, as_json: bool) -> None:
    """Show how well each pair is learned, and its weight on each factor."""
    from dataclasses import asdict

    from rich.console import Console
    from rich.table import Table

    from bot.texts import say

    services = open_services()
    app = services.app
    for folder in app.library.awaiting(app.analyser.model):
        index_with_progress(app, folder)
    report = app.rating_models.report(services.access.host if mine else None)
    if as_json:
        pairs = [asdict(line) | {"pair": line.pair.name} for line in report.pairs]
        print_json({"factors": report.factors, "explained": report.explained, "pairs": pairs})
        return
    if not report.pairs:
        note(
            "You have rated nothing yourself yet. Use /rate in the chat."
            if mine
            else "Nothing is rated yet. Use /rate in the chat, or: moodlens ratings import FILE"
        )
        return
    table = Table("Pair", box=None, pad_edge=False)
    for title in ("Pictures", "r", "In searches", *(f"F{n + 1}" for n in range(report.factors))):
        table.add_column(title, justify="right")
    for line in report.pairs:
        r = "" if line.r is None else f"{line.r:.2f}"
        loadings = (f"{loading:+.2f}" for loading in line.loadings)
        state = say("en", f"rate.{line.state}")
        label = escape_control_codes(line.pair.label("en"))
        table.add_row(label, str(line.pictures), r, state, *loadings)
    Console(width=1000, markup=False).print(table)
    click.echo(say("en", "rate.about_r"))
    if report.factors:
        click.echo(say("en", "rate.factors", count=report.factors, share=f"{report.explained:.0%}"))


@ratings.group(invoke_without_command=True)
@click.pass_context
def pairs(context: click.Context) -> None:
    """List the adjective pairs, or add or remove one of your own."""
    if context.invoked_subcommand is None:
        known = open_services().app.ratings
        counts = known.counts(None)
        for name, members in known.pairs.sets().items():
            click.echo(name.capitalize())
            for pair in members:
                print_line(f"{counts.get(pair.name, 0):>7,}  {pair.in_full}")


@pairs.command()
@click.argument("pair", nargs=-1, required=True)
def add(pair: tuple[str, ...]) -> None:
    """Add a PAIR, such as "airy / heavy", or with translations "airy, 通透 / heavy, 沉重"."""
    app = open_services().app
    known = app.ratings.pairs
    if len(pair) > 1 and not any("/" in word for word in pair):
        raise MoodlensError('Put a slash between the two adjectives, as in "airy / heavy".')
    added = known.add(known.read(" ".join(pair)), app.words.reader)
    note(f"Added {added.in_full}. Rate pictures on it with /rate.")


@pairs.command()
@click.argument("pair", nargs=-1, required=True)
@click.option("--with-ratings", is_flag=True, help="Delete everyone's ratings on it too.")
def remove(pair: tuple[str, ...], with_ratings: bool) -> None:
    """Remove a PAIR of your own, or clear a preset's ratings."""
    known = open_services().app.ratings
    found = known.pairs.find(known.pairs.read(" ".join(pair)))
    if found is None:
        raise MoodlensError("There is no such pair. `moodlens ratings pairs` lists them.")
    deleted = known.pairs.remove(found, with_ratings=with_ratings)
    note(f"{found.name} is not among your own pairs now. Ratings deleted: {deleted:,}.")


@click.group()
def words() -> None:
    """Export annotated words, and show how well annotators agree."""


@words.command("export")
def export_words() -> None:
    """Write the annotated words to standard output, in the words.csv format."""
    app = open_services().app
    print_document(app.annotations.export(app.words.lexicon))


@words.command()
@json_option
def agreement(as_json: bool) -> None:
    """Show, for each dimension, how well people agree on the words that they share."""
    from dataclasses import asdict

    count, dimensions = open_services().app.annotations.agreement()
    if as_json:
        print_json({"words": count} | {name: asdict(found) for name, found in dimensions.items()})
    elif not count:
        note("No word has been annotated by two people yet.")
    else:
        click.echo(f"{f'Words: {count:,}':14}{'Same':>6}{'Within 1':>10}{'Alpha':>7}")
        for name, found in dimensions.items():
            alpha = "" if found.alpha is None else f"{found.alpha:.2f}"
            click.echo(f"{name:14}{found.same:>6.0%}{found.within_one:>10.0%}{alpha:>7}")
