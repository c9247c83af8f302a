"""Readings, results and profiles, as lines for people or as JSON."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
from PIL import Image

from bot.cli.drawings import Drawings
from bot.cli.terminal import index_with_progress, note, print_json, print_line
from bot.texts import say, wording
from core.analysis.analyser import ANALYSIS_SIZE
from core.app import LARGE_SIZE, App
from core.imaging.decoding import PictureError, decode, flatten
from core.imaging.palette import Palette, design_palette
from core.index.features import View
from core.palettes.suggest import suggest_palettes
from core.ranking.likeness.matcher import Likeness
from core.ranking.page import Page
from core.render import draw_card
from core.render.results import sheet_of
from core.store.paths import printable
from lexicon.errors import MoodlensError
from lexicon.mood import Mood, named
from lexicon.query import Language, Query
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of, length_of


class Unanswerable(MoodlensError):
    """A text that gives nothing to go on."""

    def __init__(self, line: str, query: Query) -> None:
        super().__init__(line)
        self.query = query


@contextmanager
def line_of_many(arguments: Sequence[str], as_json: bool) -> Iterator[None]:
    """One bad line of standard input does not stop the rest, and JSON output stays in step."""
    try:
        yield
    except Unanswerable as error:
        if tuple(arguments) != ("-",) and not (
            as_json and length_of(error.query.text) <= MAX_QUERY_LENGTH
        ):
            raise
        note(str(error))
        if as_json:
            print_json(_reading_record(error.query) | {"results": []})


def read_text(app: App, text: str) -> Query:
    if length_of(text) > MAX_QUERY_LENGTH:
        line = say("en", "chat.too_long", limit=MAX_QUERY_LENGTH)
        raise Unanswerable(line, replace(app.words.read(""), text=text))
    return app.words.read(text)


def read_picture(path: Path) -> Image.Image:
    try:
        return decode(path, ANALYSIS_SIZE)
    except PictureError as error:
        raise MoodlensError(f"{printable(path)}: {error}") from error


def searchable_view(app: App, paths: Sequence[Path]) -> View:
    """First does any indexing without which the search would miss pictures."""
    folders = app.library.folders
    chosen = [folders.find(path).id for path in paths] or None
    if not folders.has_own_pictures():
        index_with_progress(app, app.add_samples(), quiet=True)
    awaiting = app.library.awaiting(app.analyser.model)
    for folder in folders.in_use():
        # Its drive has gone, or come back, since the last scan.
        has_turned = folder.offline == folder.is_present
        if (folder in awaiting or has_turned) and (not chosen or folder.id in chosen):
            if app.indexer.is_busy(folder):
                note(f"{printable(folder.path)} is being indexed, so pictures may be missing.")
            else:
                index_with_progress(app, folder, quiet=True)
    view = app.index.view(chosen, for_owner=True)
    if not len(view.rows):
        if offline := [f for f in folders.own() if f.offline and (not chosen or f.id in chosen)]:
            raise MoodlensError(f"{printable(offline[0].path)} is offline: nothing to search.")
        raise MoodlensError(say("en", "search.no_pictures"))
    if app.shows_samples(view):
        note(say("en", "search.samples"))
    return view


def require_understood(app: App, query: Query) -> None:
    if not query.terms:
        language = _language(query)
        words = wording.listed(app.words.reader.suggest(query.text, language), language)
        line = "search.not_understood" if query.text.strip() else "search.empty"
        raise Unanswerable(say(language, line, words=words), query)


def require_rankable(app: App, query: Query) -> None:
    require_understood(app, query)
    if not app.ranker.can_rank(query):
        raise Unanswerable(say(_language(query), "search.needs_model"), query)


def print_reading(query: Query, as_json: bool) -> None:
    if as_json:
        print_json(_reading_record(query))
        return
    for line in wording.reading(query, _language(query)).split("\n"):
        print_line(line)
    if query.mood is not None:
        _print_mood(query.mood, _language(query))


def print_page(
    app: App, query: Query, view: View, page: Page, likeness: Likeness | None, as_json: bool
) -> None:
    language = _language(query)
    records: list[dict[str, Any]] = [
        {
            "path": str(app.library.path(result.id, view.folders)),
            "score": round(result.score, 4),
            "mood": named(result.mood),
            "palette": _palette_record(result.palette),
            "why": wording.why(result.reasons, language),
            "credit": (credit := app.credit(result.id, view)) and asdict(credit),
        }
        for result in page.results
    ]
    if as_json:
        alike = {"alike_in": likeness.aspects} if likeness else {}
        print_json(_reading_record(query) | alike | {"weak": page.weak, "results": records})
        return
    for line in wording.about_page(query, page, likeness, language):
        print_line(line)
    for number, record in enumerate(records, 1):
        colours = " ".join(swatch["hex"] for swatch in record["palette"])
        path = printable(record["path"])
        print_line(f"{number:>2}  {record['score']:z5.2f}  {colours:23}  {path}")
        if credit := app.credit(page.results[number - 1].id, view):
            print_line(f"{'':36}{wording.credit_line(credit)}", dim=True)


def save_sheet(app: App, query: Query, page: Page, sheets: Drawings, number: int) -> None:
    language = _language(query)
    title = wording.headline(query, language) or say(language, "search.alike_title")
    subtitle = wording.tone(query, language)
    palette = next(iter(suggest_palettes(query, app.words.lexicon, 1)), ())
    sheets.save(sheet_of(app.library, page.results, title, subtitle, palette), number)


def print_profile(
    app: App,
    path: Path,
    image: Image.Image,
    language: Language,
    as_json: bool,
    cards: Drawings | None,
    number: int,
) -> None:
    picture, colours = app.analyser(image), design_palette(image)
    words, mood = app.mood_words(picture, language), picture.moods[0]
    if as_json:
        palettes = {
            "palette": _palette_record(picture.palette(0)),
            "design_palette": _palette_record(colours),
        }
        print_json({"path": str(path), "mood": named(mood), "words": words} | palettes)
    else:
        print_line(f"{printable(path)}: {wording.listed(words, language)}")
        click.echo("  " + "  ".join(f"{swatch.hex} {swatch.share:.0%}" for swatch in colours))
        _print_mood(mood, language)
    if cards:
        large = flatten(decode(path, LARGE_SIZE))
        card = draw_card(large, colours, mood, words=words, axes=wording.axes(language))
        cards.save(card, number)


def _language(query: Query) -> Language:
    return language_of(query.text) or "en"


def _print_mood(mood: Mood, language: Language) -> None:
    values = [round(value, 1) + 0.0 for value in mood.tolist()]  # Adding 0.0 turns -0.0 into 0.0.
    for (name, low, high), value in zip(wording.axes(language), values, strict=True):
        pole = (high if value > 0 else low) if value else ""
        click.echo(f"  {name:14}{value:+.1f}  {pole}".rstrip())


def _reading_record(query: Query) -> dict[str, Any]:
    return {
        "query": query.text,
        "mood": None if query.mood is None else named(query.mood),
        "terms": [
            {
                "text": term.text,
                "match": term.match,
                "via": term.via,
                "weight": round(term.weight, 2),
            }
            for term in query.terms
        ],
    }


def _palette_record(palette: Palette) -> list[dict[str, Any]]:
    return [{"hex": swatch.hex, "share": round(swatch.share, 4)} for swatch in palette]
