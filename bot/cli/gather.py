"""The gather command."""

import sys
from pathlib import Path

import click

from bot.cli.terminal import PATH, joined, note, open_services, print_line, progress_bar, resumable
from core.gather.request import DEFAULT_COUNT, Filter, Request, Source, read_page_list
from lexicon.errors import MoodlensError

_KEEP_CONTACT = "To be asked no more, set MOODLENS_CONTACT to that address."


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "-n",
    "count",
    type=int,
    default=DEFAULT_COUNT,
    show_default=True,
    help="How many pictures to keep.",
)
@click.option(
    "--source",
    type=click.Choice([source.value for source in Source]),
    default=Source.COMMONS.value,
    show_default=True,
    help="Where to look.",
)
@click.option(
    "--page",
    "pages",
    multiple=True,
    metavar="URL",
    help="Look on this web page instead; repeat it for several.",
)
@click.option(
    "--pages", "page_list", type=PATH, metavar="FILE", help="A file of pages, one a line."
)
@click.option(
    "--filter",
    "method",
    type=click.Choice([method.value for method in Filter]),
    help="How to tell what fits. By default, the best available.",
)
@click.option(
    "--sheet",
    type=PATH,
    metavar="OUT.png",
    help="Where to draw what was kept and dropped. By default, in the home folder.",
)
@click.option(
    "--any-licence",
    is_flag=True,
    help="Take Openverse's non-commercial and no-derivatives works too.",
)
@click.option("--runs", is_flag=True, help="List the runs that can be undone, or those for TEXT.")
@click.option("--undo-run", metavar="ID", help="Delete what one run added.")
@click.option("--undo", is_flag=True, help="Delete what every run for TEXT added.")
def gather(
    text: tuple[str, ...],
    count: int,
    source: str,
    pages: tuple[str, ...],
    page_list: Path | None,
    method: str | None,
    sheet: Path | None,
    any_licence: bool,
    runs: bool,
    undo_run: str | None,
    undo: bool,
) -> None:
    """Collect pictures of TEXT from the web into a folder of their own."""
    from bot.cli.drawings import Drawings
    from bot.conversation.gathering import undone_text
    from bot.texts import say
    from bot.texts.errors import explain
    from core.gather.report import draw_report

    if runs + undo + (undo_run is not None) > 1:
        raise click.UsageError("Give only one of --runs, --undo-run and --undo.")
    if runs:
        _list_runs(joined(text))
        return
    if undo_run is not None:
        undone = open_services().gatherings.undo_run(undo_run.strip().lower())
        if undone is None:
            raise MoodlensError("There is no such run; `moodlens gather --runs` lists them.")
        note(undone_text(undone, "en"))
        return
    if not text:
        raise click.UsageError("Missing argument 'TEXT...'.")
    pages += read_page_list(page_list) if page_list else ()
    request = Request(
        joined(text),
        "",
        count,
        Source(source),
        pages,
        Filter(method) if method else None,
        any_licence,
    )
    services = open_services()
    if undo:
        note(undone_text(services.gatherings.undo(request.text), "en"))
        return
    library = services.app.library
    sheet = sheet or library.folders.home / "last-gathering.png"
    sheets = Drawings(sheet, library)
    lacks_contact = not (pages or services.gatherings.has_contact)
    contact = _ask_for_contact() if lacks_contact and _has_terminal() else ""
    services.app.analyser.prepare()
    with resumable(), progress_bar("Gathering") as progress:
        report = services.gatherings.gather(request, progress, contact)
    if lacks_contact:
        note(_KEEP_CONTACT if contact else say("en", "gather.contact"))
    for failure in report.failures:
        place, cause = explain(failure.place), explain(failure.cause)
        note(f"Could not fetch {failure.count} from {place}: {cause}")
    counts = say("en", "gather.counts", kept=len(report.kept), dropped=len(report.dropped))
    sheets.save(draw_report(report, request.text, counts))
    lines = [
        counts,
        f"Folder: {report.folder}" if report.folder else "",
        f"Sheet: {sheet}",
        f"To undo: moodlens gather --undo-run {report.run.id}" if report.run else "",
        explain(report.notice) if report.notice else "",
    ]
    for line in filter(None, lines):
        print_line(line)
    sys.exit(not report.kept)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask_for_contact() -> str:
    question = "Wikimedia asks for your e-mail address or URL, which is sent with each request"
    return str(
        click.prompt(f"{question} (Enter for none)", "", show_default=False, err=True)
    ).strip()


def _list_runs(text: str) -> None:
    runs = open_services().gatherings.runs(text)
    for _, run in runs:
        print_line(f"{run.id}  {run.when}  {len(run.files):>4}  {run.text}")
    if not runs:
        note("There is no run to undo.")
