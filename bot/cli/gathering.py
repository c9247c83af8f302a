import sys
from pathlib import Path

import click

from bot.cli.terminal import PATH, joined, note, open_services, print_line, progress_bar, resumable
from core.gather.request import DEFAULT_COUNT, Filter, Request, Source, read_page_list


@click.command()
@click.argument("text", nargs=-1, required=True)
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
    "sieve",
    type=click.Choice([sieve.value for sieve in Filter]),
    help="How to tell what fits. By default, the best available.",
)
@click.option(
    "--sheet",
    type=PATH,
    metavar="OUT.png",
    help="Where to draw what was kept and dropped. By default, in the home folder.",
)
@click.option("--undo", is_flag=True, help="Delete what was gathered for TEXT.")
def gather(
    text: tuple[str, ...],
    count: int,
    source: str,
    pages: tuple[str, ...],
    page_list: Path | None,
    sieve: str | None,
    sheet: Path | None,
    undo: bool,
) -> None:
    """Collect pictures of TEXT from the web into a folder of their own."""
    from bot.cli.drawings import Drawings
    from bot.texts import say
    from core.gather.report import draw_report

    pages += read_page_list(page_list) if page_list else ()
    request = Request(
        joined(text), "", count, Source(source), pages, Filter(sieve) if sieve else None
    )
    services = open_services()
    if undo:
        services.gatherings.undo(services.gatherings.path_for(request.text))
        note(say("en", "gather.undone"))
        return
    library = services.lens.library
    sheet = sheet or library.folders.home / "last-gathering.png"
    sheets = Drawings(sheet, library)
    services.lens.analyser.prepare()
    with resumable(), progress_bar("Gathering") as progress:
        report, folder = services.gatherings.gather(request, progress)
    for failure in report.failures:
        note(f"Could not fetch {failure.count} from {failure.place}: {failure.cause}")
    counts = say("en", "gather.counts", kept=len(report.kept), dropped=len(report.dropped))
    sheets.save(draw_report(report, request.text, counts))
    lines = [counts, f"Folder: {folder.path}" if folder else "", f"Sheet: {sheet}", report.notice]
    for line in filter(None, lines):
        print_line(line)
    sys.exit(folder is None)
