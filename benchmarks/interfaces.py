"""Every command, button and page, timed: python -m benchmarks.interfaces DATA_FOLDER"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.libraries import enlarged, home_of, indexed
from benchmarks.serving import Served, command_seconds, served
from benchmarks.speed import seconds
from benchmarks.tables import print_table

LARGE = 100_000
MOODS = ("calm", "eerie", "festive")
SUBJECTS = ("lonely harbour", "warm kitchen", "misty forest")
TEXTS = (
    "/help",
    "/random",
    "/palette elegant",
    "/invite",
    "/people",
    "/hidden",
    "/rate",
    "/rate romantic",
    "/rate fit",
    "/annotate",
    "/lang",
    "/forget",
)
PAGES = ("/", "/rate", "/annotate", "/health")


def buttons_in(reply: dict) -> dict[str, str]:
    """The data of the first button of each kind."""
    tiles = (tile for post in reply["posts"] for tile in (post["figure"] or {}).get("tiles", ()))
    rows = [tile["buttons"] for tile in tiles]
    rows += (row for post in reply["posts"] for row in post["buttons"])
    found = [button["data"] for row in rows for button in row if button["data"]]
    return {data.partition(":")[0]: data for data in reversed(found)}


def in_chat(server: Served, photos: list[Path]) -> Iterator[tuple[str, float]]:
    for mood, subject, photo in zip(MOODS, SUBJECTS, photos, strict=False):
        typed = {
            "A mood": mood,
            "A mood and a subject": subject,
            "warmer": "warmer",
            "like 3": "like 3",
        }
        for name, text in (typed | {text: text for text in TEXTS}).items():
            yield name, seconds(partial(server.send, text=text))
        for text in TEXTS:
            for name, data in buttons_in(server.send(text=text)).items():
                yield f"Button: {name}", seconds(partial(server.send, button=data))
        yield "A photo", seconds(partial(server.send, photo))
        page, card = buttons_in(server.send(text=mood)), buttons_in(server.send(photo))
        buttons = page | buttons_in(server.send(button=page["open"]))
        buttons |= {"alike": card["alike"], "alike by texture": f"{card['alike']}texture"}
        for name in sorted(buttons, key=lambda name: name == "hide"):
            yield f"Button: {name}", seconds(partial(server.send, button=buttons[name]))
        for path in PAGES:
            yield (
                f"Page: {path}",
                seconds(lambda path=path: server.client.get(path).raise_for_status()),
            )


def in_terminal(home: Path, photo: Path) -> Iterator[tuple[str, float]]:
    commands = {
        "--help": ["--help"],
        "explain": ["explain", "浪漫"],
        "search MOOD": ["search", "浪漫"],
        "search SUBJECT": ["search", "quiet harbour"],
        "search --like": ["search", "--like", photo],
        "analyse": ["analyse", photo],
        "palette": ["palette", "calm"],
        **{name: [name] for name in ("index", "folders", "stats", "doctor")},
        **{name: name.split() for name in ("ratings show", "ratings export", "words export")},
    }
    for name, arguments in commands.items():
        yield f"moodlens {name}", min(command_seconds(home, *arguments) for _ in range(2))


def main(gallery: Path) -> None:
    indexed(gallery).library.database.connection.close()
    homes = {"The gallery": home_of(gallery), f"{LARGE:,} pictures": enlarged(gallery, LARGE)}
    photos = sorted(gallery.resolve().glob("*.webp"))[::100]
    times = defaultdict(lambda: defaultdict(list))
    for size, home in homes.items():
        with served(home) as server:
            measured = list(in_chat(server, photos))
        for name, taken in (*measured, *in_terminal(home, photos[0])):
            times[name][size].append(taken)
    rows = (
        [name, *(round(median(by[size]) * 1000) for size in homes)] for name, by in times.items()
    )
    print_table(["ms", *homes], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1], "gallery"))
