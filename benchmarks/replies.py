"""The CPU time of replies and of cold commands: python -m benchmarks.replies DATA_FOLDER

Unlike elapsed time, it hardly changes when the machine is busy. Needs Linux.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.libraries import enlarged, home_of, indexed
from benchmarks.serving import children_seconds, command_seconds, compile_source
from benchmarks.tables import print_table
from bot.conversation import drawing
from bot.conversation.inline import InlineSearch
from bot.conversation.messages import Message, Reply
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.settings import Settings

LARGE = 100_000
SUBJECTS = {
    "calm": "lonely harbour",
    "eerie": "warm kitchen",
    "festive": "misty forest",
    "romantic": "quiet library",
    "gloomy": "happy dog",
    "cheerful": "sad violin",
    "elegant": "cozy cabin",
}
"""A mood, and the search with a new subject that follows it."""
COMMANDS = (("--help",), ("search", "浪漫"), ("search", "quiet harbour"), ("index",))


def replies(home: Path, photos: list[Path]) -> Iterator[tuple[str, float]]:
    services, owner = Services.open(Settings(home=home, owners=frozenset({1}))), Sender(1)
    services.warm()
    drawing.warm(services.app)
    conversation, times = Conversation(services), defaultdict(list)

    def timed(name: str, work: Callable[[], Reply]) -> Reply:
        start = time.process_time()
        reply = work()
        times[name].append(time.process_time() - start)
        return reply

    def send(name: str, **content: object) -> Reply:
        message, gallery = Message(owner, owner.id, **content), services.app.gallery
        return timed(name, lambda: drawing.illustrated(conversation.respond(message), gallery))

    for (mood, subject), photo in zip(SUBJECTS.items(), photos, strict=False):
        page = send("A mood", text=mood).posts[0]
        send("A follow-up", text="warmer")
        send("Opening a result", action=page.choices[0][0].action)
        send("A mood and a new subject", text=subject)
        send("A photo", pictures=(photo.read_bytes(),))
        timed("An inline query", partial(InlineSearch(conversation).search, owner, mood))
    return ((name, median(each)) for name, each in times.items())


def command_cpu(home: Path, *arguments: str) -> float:
    before = children_seconds()
    command_seconds(home, *arguments)
    return children_seconds() - before


def main(data: Path) -> None:
    compile_source()
    gallery, photos = data / "gallery", sorted((data / "oasis" / "images").iterdir())[::50]
    indexed(gallery).library.database.connection.close()
    homes = {"The gallery": home_of(gallery), f"{LARGE:,} pictures": enlarged(gallery, LARGE)}
    rows = defaultdict(list)
    for home in homes.values():
        for name, taken in replies(home, photos):
            rows[name].append(round(1000 * taken))
        for command in COMMANDS:
            taken = min(command_cpu(home, *command) for _ in range(2))
            rows[f"moodlens {' '.join(command)}"].append(round(1000 * taken))
    print_table(["CPU ms", *homes], ([name, *cells] for name, cells in rows.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
