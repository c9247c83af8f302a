"""Whole sentences against human labels: python -m benchmarks.sentences DATA_FOLDER

The sentence model's features and a few constants were chosen on these labels.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.ranking import Ranker, plain_search
from benchmarks.rated import RatedSet, average_precision, search
from benchmarks.tables import print_table
from benchmarks.words import Rating, agreement, read_ratings
from core.app import App
from lexicon.spreadsheet import read_rows


def situations_precision(path: Path, photos: RatedSet, ranker: Ranker = search) -> float:
    """Searches with each situation, and averages the precision for its emotion."""
    relevant = dict(photos.emotions())
    scores = [
        average_precision(ranker(photos.app, row["text"]), relevant[row["emotion"]])
        for row in read_rows(path, ("text", "emotion"))
    ]
    return float(np.mean(scores))


def read_couplets(path: Path) -> list[Rating]:
    """Reads ratings that have no arousal."""
    rows = read_rows(path, ("text", "valence"))
    return [Rating(row["text"], row.number("valence"), np.nan) for row in rows]


def main(data: Path) -> None:
    situations = data / "sentences/situations.csv"
    sentences = read_ratings(data / "sentences/chinese-sentences.csv", "text")
    couplets = read_couplets(data / "sentences/couplets.csv")
    full = RatedSet.open(data / "fi")
    engines = {"full": full, "colour": RatedSet(App(full.app.library, None), full.labels)}
    rows = [
        [
            name,
            situations_precision(situations, photos),
            *agreement(photos.app.words.reader, sentences),
            agreement(photos.app.words.reader, couplets)[0],
        ]
        for name, photos in engines.items()
    ]
    rows.append(["Plain search", situations_precision(situations, full, plain_search), "", "", ""])
    header = ["Engine", "Situations, mAP", "Chinese sentences: pleasure, r", "arousal", "Couplets"]
    print_table(header, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
