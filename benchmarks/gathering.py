"""Precision and recall of each filter, and the time to gather 100 pictures.

Pages on loopback mix pictures of one OASIS theme or category, or of one FI emotion, with wrongly
captioned others. DATA_FOLDER holds oasis/ and fi/, each with images/ and labels.csv.
"""

import argparse
import hashlib
import random
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from PIL import Image

from benchmarks.tables import print_table
from core.gather.gatherer import Encoders, gather
from core.gather.request import MAX_COUNT, Endpoints, Filter, Request
from core.models.encoders import PictureEncoder, TextEncoder
from core.models.store import ModelStore
from lexicon.mood import Floats
from lexicon.spreadsheet import read_rows
from tests.core.gather.web import Site

LATENCY = 0.1
START = 0.45
MIN_THEME = 8
MAX_RIGHT = 100
PER_PAGE = 10
# In the paper's table, group A is about a quarter of all and about 85% right.
IN_GROUP_A = {True: 0.5, False: 0.08}
TUNED_MOODS = {
    "amusement": "amusing",
    "awe": "awe-inspiring",
    "disgust": "disgusting",
    "fear": "scary",
}
OTHER_MOODS = {
    "anger": "angry",
    "contentment": "content",
    "excitement": "exciting",
    "sadness": "sad",
}


@dataclass(frozen=True)
class Topic:
    text: str
    right: list[Path]
    wrong: list[Path]


@dataclass(frozen=True)
class Outcome:
    precision: float | None
    recall: float
    kept: int
    seconds: float


def topics(folder: Path, column: str, texts: dict[str, str]) -> list[Topic]:
    """`texts` maps a value of the column to the text that asks for it."""
    rows = read_rows(folder / "labels.csv", ["file", column])
    return [
        Topic(
            text,
            [folder / "images" / row["file"] for row in rows if row[column] == value],
            [folder / "images" / row["file"] for row in rows if row[column] != value],
        )
        for value, text in texts.items()
    ]


def run(
    topic: Topic,
    share: float,
    choice: Filter,
    encoders: Encoders,
    count: int = MAX_COUNT,
    latency: float = 0,
    most_right: int = MAX_RIGHT,
) -> Outcome:
    chance = random.Random(topic.text)
    right = chance.sample(topic.right, min(most_right, len(topic.right)))
    mixed = right + chance.sample(topic.wrong, round(len(right) * (1 - share) / share))
    chance.shuffle(mixed)
    shown = [
        (topic.text if chance.random() < IN_GROUP_A[path in right] else "", path.read_bytes())
        for path in mixed
    ]
    wanted = {path.read_bytes() for path in right}
    with Site(latency=latency) as site, tempfile.TemporaryDirectory() as scratch:
        pages = tuple(
            site.add_gallery(f"/{start}", shown[start : start + PER_PAGE], title=topic.text)
            for start in range(0, len(shown), PER_PAGE)
        )
        request = Request(topic.text, topic.text, count, pages=pages, filter=choice)
        folder, services, start = Path(scratch), Endpoints(site.url, site.url), time.perf_counter()
        report = gather(request, folder, services, encoders, lambda done, total: None)
        seconds = time.perf_counter() - start
        hits = [(folder / item.file).read_bytes() in wanted for item in report.kept]
    return Outcome(mean(hits) if hits else None, sum(hits) / len(right), len(hits), seconds)


def fresh_encoders() -> Encoders:
    return Encoders(PictureEncoder(ModelStore()), TextEncoder(ModelStore()))


def remembering(encoders: Encoders) -> Encoders:
    known: dict[bytes, Floats] = {}

    def picture(image: Image.Image) -> Floats:
        key = hashlib.sha256(image.tobytes()).digest()
        if key not in known:
            known[key] = encoders.picture(image)
        return known[key]

    return Encoders(picture, encoders.text)


def summary(outcomes: Sequence[Outcome]) -> str:
    precision = mean([o.precision for o in outcomes if o.precision is not None] or [0])
    return f"{precision:.0%} / {mean(outcome.recall for outcome in outcomes):.0%}"


def print_quality(data: Path, encoders: Encoders, filters: Sequence[Filter]) -> None:
    sizes = Counter(row["theme"] for row in read_rows(data / "oasis/labels.csv", ["theme"]))
    large = sorted(theme for theme, size in sizes.items() if size >= MIN_THEME)
    themes = topics(data / "oasis", "theme", {theme: theme.lower() for theme in large})
    names = ("Animal", "Person", "Scenery", "Object")
    categories = topics(data / "oasis", "category", {name: name.lower() for name in names})
    tuned, other = (
        [topics(data / "fi", column, {"1": text})[0] for column, text in moods.items()]
        for moods in (TUNED_MOODS, OTHER_MOODS)
    )
    groups = [
        ("Themes that set the constants", themes[::2], START),
        ("Other themes", themes[1::2], START),
        *((f"Category: {topic.text}", [topic], START) for topic in categories),
        ("Moods that set the constants", tuned, START),
        ("Other moods", other, START),
        ("Other themes, nearly all right", themes[1::2], 0.9),
        ("Categories, nearly all right", categories, 0.9),
        ("Other moods, nearly all right", other, 0.9),
        ("Other themes, mostly wrong", themes[1::2], 0.2),
    ]
    rows = (
        [name, len(group)]
        + [summary([run(topic, share, choice, encoders) for topic in group]) for choice in filters]
        for name, group, share in groups
    )
    print_table(["Precision / recall", "Texts", *filters], rows)


def print_times(data: Path) -> None:
    (topic,) = topics(data / "oasis", "category", {"Person": "person"})
    rows = []
    for choice in Filter:
        outcome = run(topic, START, choice, fresh_encoders(), 100, LATENCY, len(topic.right))
        rows.append([choice, outcome.kept, f"{outcome.precision:.0%}", f"{outcome.seconds:.1f}"])
    title = f"100 pictures, {LATENCY * 1000:.0f} ms a request"
    print_table([title, "Kept", "Precision", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    data = parser.parse_args().data
    print_quality(data, remembering(fresh_encoders()), list(Filter))
    print_times(data)


if __name__ == "__main__":
    main()
