"""Precision and recall of search by three examples: python -m benchmarks.likeness DATA_FOLDER

Each search has three examples from a group, and looks for the rest of it. Constants were chosen on
half of the groups, and the figures come from the other half. OASIS themes have five photos or more.
The colour and texture tasks share 256 pictures, each given one of 16 colour schemes and overlaid
with one of 16 drawn textures.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.libraries import HOMES, file_names, indexed
from benchmarks.tables import print_table
from core.analysis.pictures import Rows
from core.app import App
from core.imaging.colour import to_lab, to_rgb
from core.imaging.decoding import EXTENSIONS, decode, flatten
from core.ranking.likeness.aspects import Aspect
from core.ranking.likeness.matcher import Likeness
from core.ranking.likeness.metrics import METRICS
from lexicon.mood import Floats

EXAMPLES = 3
DRAWS = 6
SMALLEST_THEME = 5
RECALL_DEPTH = 20

GROUPS = 16
SIZE = (384, 288)
PATTERNS = ("stripes", "checks", "dots", "waves", "grain", "streaks", "bricks", "rings")
PERIODS = (12, 30)


@dataclass(frozen=True)
class Task:
    """Groups of pictures in one library, each of which is to be found from a few members."""

    name: str
    aspect: Aspect
    app: App
    groups: list[Rows]

    def queries(self, held_out: bool) -> Iterator[tuple[Rows, Rows]]:
        """Examples and what they should find. Constants are chosen on the other half."""
        for number, group in enumerate(self.groups):
            if number % 2 == held_out:
                random = np.random.default_rng(number)
                for _ in range(DRAWS):
                    shuffled = random.permutation(group)
                    yield shuffled[:EXAMPLES], shuffled[EXAMPLES:]


def pattern(kind: str, period: float, angle: float, random: np.random.Generator) -> Floats:
    """With mean 0 and deviation 1. No two have the same scale, slant or phase."""
    period *= random.uniform(0.8, 1.25)
    angle += random.uniform(-0.25, 0.25)
    down, across = (np.indices(SIZE[::-1]) - random.uniform(0, SIZE[1], (2, 1, 1))) / period
    u = across * np.cos(angle) + down * np.sin(angle)
    v = down * np.cos(angle) - across * np.sin(angle)
    noise = random.standard_normal((256, 256))
    values = {
        "stripes": u % 1 < 0.5,
        "checks": (u % 1 < 0.5) ^ (v % 1 < 0.5),
        "dots": np.hypot(u % 1 - 0.5, v % 1 - 0.5) < 0.3,
        "waves": np.sin(2 * np.pi * u + 2 * np.sin(3 * v)),
        "grain": noise[(3 * u // 1).astype(int), (3 * v // 1).astype(int)],
        "streaks": noise[(3 * u // 1).astype(int), (v // 3).astype(int)],
        "bricks": (v % 1 > 0.2) & ((u + v // 1) % 2 > 0.2),
        "rings": np.sin(2 * np.pi * np.hypot(u, v)),
    }[kind].astype(np.float32)
    return (values - values.mean()) / values.std()


def draw_crossed_set(gallery: Path, folder: Path) -> None:
    """Gives each of GROUPS x GROUPS different pictures one colour scheme and one texture.

    Two of them then share a scheme or a texture or nothing. A scheme is the mean and deviation
    in CIELAB of a further picture (Reinhard's colour transfer), varied a little each time.
    """
    random = np.random.default_rng(0)
    paths = sorted(path for path in gallery.iterdir() if path.suffix in EXTENSIONS)
    sources = (
        to_lab(ImageOps.fit(flatten(decode(paths[index], 512)), SIZE))
        for index in random.permutation(len(paths))
    )
    schemes = [next(sources) for _ in range(GROUPS)]
    # In this order, each half of the groups has every pattern, some fine and some coarse.
    textures = [
        (kind, PERIODS[(number + half) % 2], random.uniform(0, np.pi))
        for number, kind in enumerate(PATTERNS)
        for half in range(2)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for scheme, texture in product(range(GROUPS), repeat=2):
        lab, donor = next(sources), schemes[scheme]
        lab = (lab - lab.mean(axis=(0, 1))) / (lab.std(axis=(0, 1)) + 1)
        lab = lab * donor.std(axis=(0, 1)) + donor.mean(axis=(0, 1)) + random.normal(0, (3, 2, 2))
        lab[..., 0] += random.uniform(4, 9) * pattern(*textures[texture], random)
        Image.fromarray(to_rgb(lab)).save(folder / f"{scheme:02}-{texture:02}.jpg", quality=92)


def tasks(data: Path) -> list[Task]:
    crossed = HOMES / "crossed-set"
    if not crossed.exists():
        draw_crossed_set(data / "gallery", crossed.with_suffix(".partial"))
        crossed.with_suffix(".partial").rename(crossed)
    names = sorted(path.name for path in crossed.iterdir())
    with (data / "oasis" / "labels.csv").open(encoding="utf-8") as file:
        themes = {row["file"]: row["theme"] for row in csv.DictReader(file)}
    oasis, drawn = indexed(data / "oasis" / "images"), indexed(crossed)
    return [
        _task("OASIS themes", Aspect.CONTENT, oasis, themes),
        _task("Colour only", Aspect.COLOUR, drawn, {name: name[:2] for name in names}),
        _task("Texture only", Aspect.TEXTURE, drawn, {name: name[3:5] for name in names}),
    ]


def _task(name: str, aspect: Aspect, app: App, labels: dict[str, str]) -> Task:
    groups = defaultdict(list)
    for file, picture in sorted(file_names(app).items()):
        groups[labels[file]].append(picture)
    large = [np.array(rows) for _, rows in sorted(groups.items()) if len(rows) >= SMALLEST_THEME]
    return Task(name, aspect, app, large)


def methods(task: Task, chosen: Rows) -> dict[str, Likeness]:
    matcher, view = task.app.matcher, task.app.index.view()
    examples = matcher.of_library(view.pictures[chosen])
    alone = {metric.name.replace("_", " ").capitalize(): {metric: 1.0} for metric in METRICS}
    fixed = alone | {"Equal weights": dict.fromkeys(METRICS, 1.0)}
    return {name: matcher.weighted(examples, view, weights) for name, weights in fixed.items()} | {
        "Adaptive weights": matcher.match(examples, view, None),
        "Told the aspect": matcher.match(examples, view, task.aspect),
    }


def quality(ranked: Rows, wanted: Rows) -> tuple[float, float, float]:
    """Average precision, precision at as many results as are wanted, and recall."""
    places = np.flatnonzero(np.isin(ranked, wanted)) + 1
    average = (np.arange(1, len(places) + 1) / places).sum()
    found = average, (places <= len(wanted)).sum(), (places <= RECALL_DEPTH).sum()
    return found[0] / len(wanted), found[1] / len(wanted), found[2] / len(wanted)


def measure(task: Task, held_out: bool) -> tuple[dict[str, Floats], list[bool]]:
    """Each method's quality, and for each query whether the reply names the right aspect."""
    view = task.app.index.view()
    task.app.matcher.of_library(view.pictures[view.rows])
    figures, named = defaultdict(list), []
    for chosen, wanted in task.queries(held_out):
        likenesses = methods(task, chosen)
        named.append(task.aspect in likenesses["Adaptive weights"].aspects)
        for name, likeness in likenesses.items():
            among = likeness.among(view.in_folders) if likeness.among else view.rows
            rows = np.setdiff1d(among, chosen)
            ranked = rows[np.argsort(-likeness.signal.score(view.pictures[rows]))]
            figures[name].append(quality(ranked, wanted))
    return {name: np.mean(values, axis=0) for name, values in figures.items()}, named


def main(data: Path) -> None:
    results = {task.name: measure(task, held_out=True) for task in tasks(data)}
    print(f"Mean average precision / R-precision / recall at {RECALL_DEPTH}\n")
    rows = []
    for method in next(iter(results.values()))[0]:
        row = [figures[method] for figures, _ in results.values()]
        cells = (" / ".join(f"{x:.2f}" for x in cell) for cell in [*row, np.mean(row, axis=0)])
        rows.append([method, *cells])
    shares = (f"{np.mean(named):.0%} of {len(named)}" for _, named in results.values())
    rows.append(["Names the right aspect", *shares, ""])
    print_table(["Ranked by", *results, "Mean"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
