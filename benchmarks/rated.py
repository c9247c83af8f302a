"""The emotion-labelled picture sets, and average precision over them."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.libraries import file_names, indexed
from core.analysis.pictures import Rows
from core.app import App

SETS = ("fi", "flickr", "abstract")
RELEVANT = 0.3
MIN_RELEVANT = 8
QUERIES = {
    "amusement": ("amusing", "有趣"),
    "anger": ("angry", "愤怒"),
    "awe": ("awe-inspiring", "壮观"),
    "contentment": ("content", "惬意"),
    "disgust": ("disgusting", "恶心"),
    "excitement": ("exciting", "兴奋"),
    "fear": ("scary", "恐惧"),
    "sadness": ("sad", "悲伤"),
}


@dataclass(frozen=True)
class RatedSet:
    app: App
    labels: dict[int, dict[str, str]]
    """By picture."""

    @classmethod
    def open(cls, folder: Path) -> "RatedSet":
        app = indexed(folder / "images")
        ids = file_names(app)
        with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
            return cls(app, {ids[row["file"]]: row for row in csv.DictReader(file)})

    def where(self, holds: Callable[[dict[str, str]], bool]) -> list[int]:
        return [picture for picture, row in self.labels.items() if holds(row)]

    def emotions(self) -> Iterator[tuple[str, list[int]]]:
        """Each with its relevant pictures."""
        for emotion in QUERIES:
            relevant = self.where(lambda row, emotion=emotion: float(row[emotion]) >= RELEVANT)
            if len(relevant) >= MIN_RELEVANT:
                yield emotion, relevant


def average_precision(ranked: Rows, relevant: list[int]) -> float:
    """A relevant picture that was not returned counts as a miss."""
    places = np.flatnonzero(np.isin(ranked, relevant)) + 1
    return float((np.arange(1, len(places) + 1) / places).sum() / len(relevant))


def search(app: App, text: str, person: int = 0) -> Rows:
    """The whole library, through the product's own search."""
    view = app.index.view()
    page = app.ranker.page(app.words.read(text), view, person, len(view.rows))
    return np.array([result.id for result in page.results], dtype=np.intp)
