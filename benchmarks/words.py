"""Words against human ratings, the lexicon's own statistics, and parse times.

A text that gets no mood counts as 0. The fallback is trained on model-labelled words beyond the
lexicon, 700 of the rated words among them, so the row without those is the better guide to a rare
word. For relabelled.csv, a separate run of the model labelled a random 100 entries from the rubric,
without sight of the first values. The paper's figures are table III of Wang et al. (2011).
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

from benchmarks.tables import print_table
from core.models.encoders import MeaningEncoder
from core.models.store import ModelStore
from lexicon.mood import AROUSAL, DIMENSIONS, PLEASURE
from lexicon.reader import MAX_QUERY_LENGTH, Reader
from lexicon.spreadsheet import read_rows
from lexicon.unknown.meanings import Table
from lexicon.vocabulary.entries import read_entries
from lexicon.vocabulary.lexicon import Lexicon

PAPER_FREQUENCIES = (59.57, 76.25, 88.32, 70.26, 41.51, 66.44, 32.48)
RELABELLED = Path(__file__).with_name("relabelled.csv")
SENTENCES = (
    "帮我找几张安静又有点孤独的海边的图，不要太热闹",
    "show me something cosy but not too gloomy, a rainy night without people",
)


@dataclass(frozen=True)
class Rating:
    text: str
    valence: float
    arousal: float


def read_ratings(path: Path, column: str) -> list[Rating]:
    rows = read_rows(path, (column, "valence", "arousal"))
    return [Rating(row[column], row.number("valence"), row.number("arousal")) for row in rows]


def agreement(reader: Reader, ratings: Sequence[Rating]) -> tuple[float, float]:
    """Pearson's r for pleasure and arousal. A text that gets no mood counts as 0."""
    read = (reader.read(rating.text).mood for rating in ratings)
    moods = np.array([np.zeros(len(DIMENSIONS)) if mood is None else mood for mood in read])
    return (
        _r(moods[:, PLEASURE], [rating.valence for rating in ratings]),
        _r(moods[:, AROUSAL], [rating.arousal for rating in ratings]),
    )


def print_ratings(data: Path, full: Reader, colour: Reader) -> None:
    lexicon, rated = full.lexicon, Table.load().rated
    chinese = read_ratings(data / "words/chinese-words.csv", "simplified")
    phrases = read_ratings(data / "words/chinese-phrases.csv", "simplified")
    english = read_ratings(data / "words/english-words.csv", "word")
    outside = [rating for rating in chinese if not lexicon.senses(rating.text)]
    sets = {
        "Chinese words in the lexicon": [r for r in chinese if lexicon.senses(r.text)],
        "Chinese words outside it": outside,
        "... and outside the fallback's own labels": [r for r in outside if r.text not in rated],
        "Chinese phrases with modifiers": phrases,
        "English words in the lexicon": [r for r in english if lexicon.senses(r.text)],
        "English words outside it": [r for r in english if not lexicon.senses(r.text)],
    }
    print_table(
        ["Pearson's r", "n", "full: pleasure", "arousal", "colour: pleasure", "arousal"],
        (
            [name, len(ratings), *agreement(full, ratings), *agreement(colour, ratings)]
            for name, ratings in sets.items()
        ),
    )


def print_labels(lexicon: Lexicon) -> None:
    again = read_entries(RELABELLED)
    first = lexicon.moods[[lexicon.row(entry.word) for entry in again]]
    second = np.array([entry.mood for entry in again])
    gaps = np.abs(first - second)
    rows = (
        [
            name,
            f"{np.mean(lexicon.moods[:, at] != 0):.1%}",
            f"{PAPER_FREQUENCIES[at]}%",
            f"{np.mean(gaps[:, at] == 0):.0%}",
            f"{np.mean(gaps[:, at] <= 1):.0%}",
            _r(first[:, at], second[:, at]),
        ]
        for at, name in enumerate(DIMENSIONS)
    )
    same = f"{len(again)} labelled again: same"
    print_table(["Dimension", "Not 0", "In the paper", same, "within 1", "r"], rows)


def print_times(reader: Reader) -> None:
    rows = []
    for language, sentence in zip(("Chinese", "English"), SENTENCES, strict=True):
        for length in (len(sentence), MAX_QUERY_LENGTH // 4, MAX_QUERY_LENGTH):
            text = (f"{sentence}. " * MAX_QUERY_LENGTH)[:length]
            rows.append([language, length, median(_ms(reader, text) for _ in range(25))])
    print_table(["Text", "Characters", "CPU ms"], rows)


def _ms(reader: Reader, text: str) -> float:
    start = process_time()
    reader.read(text)
    return (process_time() - start) * 1000


def _r(ours: Sequence[float] | np.ndarray, theirs: Sequence[float] | np.ndarray) -> float:
    return float(np.corrcoef(ours, theirs)[0, 1])


def main(data: Path) -> None:
    lexicon = Lexicon.built_in()
    full = Reader(lexicon, MeaningEncoder(ModelStore()))
    print_ratings(data, full, Reader(lexicon, None))
    print_labels(lexicon)
    print_times(full)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
