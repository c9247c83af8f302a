"""Puts a file's facts into words."""

from bot.texts import say
from bot.texts.filters import describe_day
from bot.texts.wording import SEPARATOR, shortened
from core.store.facts import Facts
from core.store.paths import printable
from lexicon.query import Language

# With the longest credit, an opened picture's caption must stay within Telegram's 1,024.
_NAME, _PLACE, _CAPTION = 48, 48, 60


def describe_file(facts: Facts, language: Language, *, missing_too: bool) -> list[str]:
    """Lines with the date and place, the name, folder and size, and the caption."""
    when = where = ""
    if facts.taken:
        # Midnight is what a date without a time comes as.
        clock = f" {facts.taken:%H:%M}".removesuffix(" 00:00")
        when = say(language, "file.taken", when=describe_day(facts.taken, language) + clock)
    if facts.location:
        where = shortened(facts.location.name(language), _PLACE)
    if missing_too:
        when, where = when or say(language, "file.no_date"), where or say(language, "file.no_place")
    name, folder = shortened(printable(facts.path.name), _NAME), " ".join(facts.folder.split())
    folder = folder if len(folder) <= _NAME else "…" + folder[1 - _NAME :]
    pixels = f"{facts.width} × {facts.height}" if facts.width else ""
    size = f"{facts.size / 1e6:.1f} MB" if facts.size >= 1e6 else f"{-(-facts.size // 1000)} kB"
    parts = (when, where), (say(language, "file.name", name=name, folder=folder), pixels, size)
    lines = [SEPARATOR.join(filter(None, line)) for line in parts]
    return list(filter(None, [*lines, shortened(facts.caption, _CAPTION)]))
