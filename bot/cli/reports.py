"""Readings, results and profiles, as lines for people or as JSON."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.cli.terminal import (
    index_with_progress,
    note,
    note_indexing,
    print_json,
    print_line,
    progress_bar,
)
from bot.texts import say, traits, wording
from bot.texts.control_codes import escape_control_codes
from bot.texts.errors import explain
from bot.texts.filters import about_filters, describe_filter, describe_filters
from core.analysis.mood import NEUTRAL
from core.app import App
from core.boards.contents import Contents
from core.gallery import Picture
from core.imaging.palette import Palette
from core.index.features import View
from core.palettes.export import describe
from core.render.page import ink_on
from core.search import NoReadablePhoto, Profile, SearchRequest, SearchResult
from core.store.paths import printable
from core.store.scopes import folder_of
from lexicon.errors import MoodlensError
from lexicon.mood import Mood, named
from lexicon.parse.filter_types import Filter, SameDay, to_json
from lexicon.query import Language, Query
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import language_of, length_of

if TYPE_CHECKING:
    from bot.conversation.messages import Sheet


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
    _require_length(app, text)
    return app.words.read(text)


def _require_length(app: App, text: str) -> None:
    if length_of(text) > MAX_QUERY_LENGTH:
        line = say("en", "chat.too_long", limit=MAX_QUERY_LENGTH)
        raise Unanswerable(line, replace(app.words.read(""), text=text))


def request_for(
    app: App, text: str, view: View, start: SearchRequest | None = None, *, to_rank: bool = True
) -> SearchRequest:
    """The search that a text asks for. Raises Unanswerable if it gives nothing to go on."""
    _require_length(app, text)
    request = app.searcher.worded(start or SearchRequest(), text, view)
    query = replace(app.searcher.read(request), text=text)
    if any(isinstance(each, SameDay) for each in request.filters) and to_rank:
        raise Unanswerable(say(_language(query), "filter.day_needs_chat"), query)
    if not request.has_examples and (query.terms or not request.filters):
        (require_rankable if to_rank else require_understood)(app, query)
    return request


def profile(app: App, paths: Sequence[Path], language: Language = "en") -> Profile:
    """Profiles the pictures, all of which must be readable."""
    try:
        found = app.searcher.profile(paths, language, app.gallery.view(), trusted=True)
        problems = found.problems
    except NoReadablePhoto as error:
        problems = error.problems
    for place, problem in problems.items():
        raise MoodlensError(f"{printable(paths[place])}: {explain(problem)}")
    return found


def catch_up(app: App, chosen: Collection[int] = ()) -> None:
    """Does any indexing without which a search of these folders, or of all, misses pictures."""
    folders = app.library.folders
    if not folders.has_own_pictures():
        index_with_progress(app, app.add_samples(), quiet=True)
    awaiting = app.library.awaiting(app.analyser.model)
    for folder in folders.in_use():
        # Its drive has gone, or come back, since the last scan.
        has_turned = folder.offline == folder.is_present
        is_due = (folder in awaiting or has_turned) and (not chosen or folder.id in chosen)
        if is_due and not app.indexer.progress.is_busy(folder):
            index_with_progress(app, folder, quiet=True)
    for folder in folders.searchable():
        unread = app.indexer.facts.unread(folder) if not chosen or folder.id in chosen else []
        if unread and not app.indexer.progress.is_busy(folder):
            with progress_bar(folder.name) as progress:
                app.indexer.facts.read(folder, unread, progress)


def searchable_view(app: App, paths: Sequence[Path]) -> View:
    """The owner's view of these folders or subfolders, or of all, which must hold a picture."""
    folders = app.library.folders
    scopes = [folders.find_part(path).scope for path in paths]
    chosen = list(map(folder_of, scopes))
    catch_up(app, chosen)
    note_indexing(app)
    view = app.gallery.view(scopes or None, for_owner=True)
    if view.is_empty:
        if offline := [f for f in folders.own() if f.offline and (not chosen or f.id in chosen)]:
            raise MoodlensError(f"{printable(offline[0].path)} is offline: nothing to search.")
        raise MoodlensError(say("en", "search.no_pictures"))
    if app.gallery.shows_samples(view):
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
    if not app.searcher.can_rank(query):
        raise Unanswerable(say(_language(query), "search.needs_model"), query)


def print_reading(query: Query, filters: Sequence[Filter], as_json: bool) -> None:
    if as_json:
        print_json(_reading_record(query, filters))
        return
    language = _language(query)
    for line in wording.reading(query, language).split("\n") if query.terms else ():
        print_line(line)
    for line in wording.left_aside(query, language):
        print_line(line)
    if filters:
        print_line(say(language, "filter.reading", filters=describe_filters(filters, language)))
    if query.mood is not None:
        print_mood(query.mood, _language(query))


def print_page(found: SearchResult, as_json: bool) -> None:
    language = _language(found.query)
    if as_json:
        results = [picture_record(picture, language) for picture in found.pictures]
        alike = {"alike_in": found.aspects} if found.aspects else {}
        record = _reading_record(found.query, found.filters) | alike
        print_json(record | {"weak": found.weak, "set_aside": found.set_aside, "results": results})
        for line in about_filters(found, language) if found.shortfall else ():
            note(line)
        return
    for line in wording.about_page(found, language):
        print_line(line)
    print_pictures(found.pictures)


def print_pictures(pictures: Sequence[Picture], *, credits: bool = True) -> None:
    """Prints each picture's number, score, colours and path."""
    for number, picture in enumerate(pictures, 1):
        colours = " ".join(swatch.hex for swatch in picture.palette)
        path = printable(picture.path or "")
        print_with_swatches(f"{number:>2}  {picture.score:z5.2f}  {colours:23}  {path}")
        if credits and picture.credit:
            print_line(f"{'':36}{wording.credit_line(picture.credit)}", dim=True)


def print_board(contents: Contents, *, notes: bool = True) -> None:
    """Prints each picture's number, colours and path, under its section's heading."""
    section = ""
    for number, (picture, entry) in enumerate(
        zip(contents.pictures, contents.entries, strict=True), 1
    ):
        if entry.section != section:
            print_line(section := entry.section)
        colours = " ".join(swatch.hex for swatch in picture.palette)
        print_with_swatches(f"{number:>2}  {colours:23}  {printable(picture.path or '')}")
        if notes and entry.note:
            print_line(f"{'':29}{entry.note}", dim=True)


def print_with_swatches(line: str) -> None:
    """Prints a line. On a terminal, each hex code in it is set on its own colour."""

    def painted(code: re.Match[str]) -> str:
        red, green, blue = bytes.fromhex(code[1])
        return click.style(code[0], fg=ink_on((red, green, blue)), bg=(red, green, blue))

    click.echo(re.sub(r"#([0-9a-f]{6})\b", painted, escape_control_codes(line)))


def sheet_of(app: App, found: SearchResult) -> "Sheet":
    from bot.conversation.messages import Sheet

    language = _language(found.query)
    return Sheet(
        title=wording.title(found, app.words.lexicon, language),
        subtitle=wording.tone(found.query, language),
        pictures=found.pictures,
        palettes=(app.searcher.page_palette(found, app.gallery.view()),),
    )


def print_profile(path: Path, found: Profile, language: Language, as_json: bool) -> None:
    if as_json:
        palettes = {
            "palette": palette_record(found.signature),
            "design_palette": describe(found.palette, language),
        }
        record = {"path": str(path), "mood": named(found.mood), "words": found.words}
        print_json(record | {"sentence": traits.sentence(found, language)} | palettes)
        return
    print_line(f"{printable(path)}: {wording.listed(found.words, language)}")
    print_line(f"  {traits.sentence(found, language)}")
    print_with_swatches("".join(f"  {swatch.hex} {swatch.share:.0%}" for swatch in found.palette))
    print_mood(found.mood, language)


def _language(query: Query) -> Language:
    return language_of(query.text) or "en"


def print_mood(mood: Mood, language: Language) -> None:
    values = [round(value, 1) + 0.0 for value in mood.tolist()]  # Adding 0.0 turns -0.0 into 0.0.
    for (name, low, high), value in zip(wording.axes(language), values, strict=True):
        pole = (low, say(language, "traits.neutral"), high)[wording.sign(value, NEUTRAL) + 1]
        click.echo(f"  {name:14}{value:+.1f}  {pole}")


def _reading_record(query: Query, filters: Sequence[Filter] = ()) -> dict[str, Any]:
    return {
        "query": query.text,
        "mood": None if query.mood is None else named(query.mood),
        "terms": terms_record(query),
        "ignored": list(query.ignored),
        "filters": filters_record(filters, _language(query)),
    }


def filters_record(filters: Sequence[Filter], language: Language) -> list[dict[str, Any]]:
    return [
        {"label": describe_filter(each, language)} | fields
        for each, fields in zip(filters, to_json(filters), strict=True)
    ]


def terms_record(query: Query) -> list[dict[str, Any]]:
    return [
        {"text": term.text, "match": term.match, "via": term.via, "weight": round(term.weight, 2)}
        for term in query.terms
    ]


def picture_record(picture: Picture, language: Language) -> dict[str, Any]:
    return {
        "path": str(picture.path),
        "score": round(picture.score, 4),
        "mood": named(picture.mood),
        "palette": palette_record(picture.palette),
        "why": wording.why(picture.reasons, language),
        "credit": picture.credit and asdict(picture.credit),
    }


def palette_record(palette: Palette) -> list[dict[str, Any]]:
    return [{"hex": swatch.hex, "share": round(swatch.share, 4)} for swatch in palette]
