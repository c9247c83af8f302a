"""Keeping the library: index, folders, stats, backup and restore."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from bot.cli.terminal import (
    PATH,
    index_with_progress,
    json_option,
    note,
    note_indexing,
    open_services,
    print_json,
    print_line,
    resumable,
)
from lexicon.errors import MoodlensError

WORST_QUERIES = 10


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[FOLDER]...")
def index(paths: tuple[Path, ...]) -> None:
    """Add folders to the library, or rescan those that it has."""
    app = open_services().app
    chosen = app.library.folders.add_all(paths) or app.library.folders.own()
    if not chosen:
        raise MoodlensError("The library has no folders yet. Add one: moodlens index FOLDER")
    with resumable():
        # So that the time left takes in the new folders that wait.
        for folder in chosen[1:]:
            if not app.library.folders.picture_count(folder):
                app.indexer.sweep(folder, folder.path)
        for folder in chosen:
            index_with_progress(app, folder)
        app.catch_up()


@click.group(invoke_without_command=True)
@click.pass_context
def folders(context: click.Context) -> None:
    """List the library's folders, or remove or exclude one."""
    from core.store.paths import printable

    if context.invoked_subcommand is None:
        app = open_services().app
        library, known = app.library, app.library.folders
        note_indexing(app)
        for folder in known.in_use():
            state = "  (offline)" if folder.offline else ""
            if withheld := library.privacy.withheld([folder.path]):
                state += f"  ({len(withheld):,} withheld)"
            print_line(f"{known.picture_count(folder):>9,}  {printable(folder.path)}{state}")
        for path in known.exclusions():
            print_line(f"{'excluded':>9}  {printable(path)}")
        if not known.all():
            note("The library has no folders yet. Add one: moodlens index FOLDER")


@folders.command()
@click.argument("folder", type=PATH)
def remove(folder: Path) -> None:
    """Take FOLDER out of the library. Its files and all votes stay."""
    known = open_services().app.library.folders
    known.remove(known.find(folder))
    note("Removed from the library. No file was deleted.")


@folders.command()
@click.argument("path", type=PATH)
def exclude(path: Path) -> None:
    """Leave a subfolder or file out of the library."""
    open_services().app.library.folders.exclude(path)
    note("Excluded. `moodlens folders include` takes it back.")


@folders.command()
@click.argument("path", type=PATH)
def include(path: Path) -> None:
    """Take an exclusion back."""
    app = open_services().app
    if folder := app.library.folders.include(path):
        index_with_progress(app, folder)


@folders.command()
@click.argument("path", type=PATH)
def release(path: Path) -> None:
    """Share the withheld pictures at or under PATH with those who see their folder."""
    from core.store.folders import as_scanned
    from core.store.paths import printable

    count = open_services().app.library.privacy.release_under(as_scanned(path))
    if not count:
        raise MoodlensError(f"Nothing is withheld in {printable(path)}.")
    note(f"Released {count:,}.")


@click.command()
@json_option
def stats(as_json: bool) -> None:
    """Show the library's size, and how well searches are received."""
    app = open_services().app
    known = app.library.folders
    everything, top = app.votes.tally(), app.votes.tally(top_only=True)
    worst = app.votes.worst_served(WORST_QUERIES)
    in_use = known.in_use()
    figures = {
        "pictures": known.picture_count(*in_use),
        "folders": len(in_use),
        "skipped_files": sum(len(app.library.problems(folder)) for folder in in_use),
        "hidden": len(app.library.hidden()),
        "database_bytes": app.library.stored_bytes(),
        "votes": everything.yes + everything.no,
        "top_three_votes": top.yes + top.no,
    }
    passed_over = sum(map(app.library.passed_over, in_use), Counter[str]())
    if as_json:
        progress = app.indexer.progress.of()
        queries = [{"query": query, "yes": t.yes, "no": t.no} for query, t in worst.items()]
        more = {"top_three_yes_share": top.share, "worst_queries": queries}
        print_json(
            figures
            | more
            | {"not_indexed": dict(passed_over), "indexing": progress and asdict(progress)}
        )
        return
    note_indexing(app)
    for name, figure in figures.items():
        click.echo(f"{name.replace('_', ' ').capitalize():18}{figure:>14,}")
    share = "no votes yet" if top.share is None else f"{top.share:.1%}"
    click.echo(f"{'Yes on top three':18}{share:>14}")
    if passed_over:
        click.echo("\nNot indexed")
    for kind, count in passed_over.most_common():
        click.echo(f"{kind:18}{count:>14,}")
    if worst:
        click.echo("\nWorst-served queries")
    for query, tally in worst.items():
        shown = query.replace("\n", " → ")[:60]
        print_line(f"{tally.yes:>5} yes {tally.no:>4} no  {shown}")


@click.command()
@click.argument("file", type=PATH)
def backup(file: Path) -> None:
    """Copy votes, ratings, access lists and your words to a new FILE."""
    from core.store.backup import back_up

    back_up(open_services().app.library, file)
    note(f"Backed up to {file}.")


@click.command()
@click.argument("file", type=PATH)
def restore(file: Path) -> None:
    """Replace votes, ratings and your words with a backup's. Removals and erasures stay."""
    from bot.texts.errors import explain
    from core.store import backup as backups

    library = open_services().app.library
    restored = backups.restore(library, file)
    # Opening hands the host what was stored before the bot was claimed.
    open_services()
    note(f"Restored. What it replaced is in {restored.replaced}.")
    for move in restored.moves:
        note(explain(move.notice))
    if restored.admitted:
        names = ", ".join(restored.admitted)
        note(f"These have access again: {names}. /people removes anyone who should not.")
    if withheld := library.privacy.withheld():
        note(f"{len(withheld):,} pictures are withheld from them. /withheld shows which.")
    if not all(map(library.folders.picture_count, library.folders.own())):
        note("`moodlens index` or `moodlens serve` now reads the pictures.")
