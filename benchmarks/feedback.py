"""What ten votes gain: python -m benchmarks.feedback DATA_FOLDER

It votes on a query's top ten as the labels say, then measures mAP on the pictures that got no vote,
searching again by the same word and by the other language's.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.ranking import SYNONYMS
from benchmarks.rated import QUERIES, SETS, RatedSet, average_precision, search
from benchmarks.tables import print_table
from core.analysis.pictures import Rows

VOTES = 10
VOTER = 1


def before_and_after(
    rated: RatedSet, voted_on: str, asked: str, relevant: list[int]
) -> list[float]:
    """Average precision on the pictures that got no vote."""
    app = rated.app
    top = search(app, voted_on, VOTER)[:VOTES].tolist()
    rest = [picture for picture in relevant if picture not in top]

    def precision(ranked: Rows) -> float:
        return average_precision(ranked[~np.isin(ranked, top)], rest) if rest else np.nan

    before = precision(search(app, asked, VOTER))
    try:
        for place, picture in enumerate(top, 1):
            value = 1 if picture in relevant else -1
            app.votes.toggle(VOTER, app.library.hash_of(picture), voted_on, value, place)
        return [before, precision(search(app, asked, VOTER))]
    finally:
        app.library.database.execute("DELETE FROM votes")


def gain(rated: RatedSet, pairs: dict[str, list[tuple[str, str]]]) -> tuple[float, float]:
    scores = [
        before_and_after(rated, *pair, relevant)
        for emotion, relevant in rated.emotions()
        for pair in pairs[emotion]
    ]
    before, after = np.nanmean(scores, axis=0)
    return float(before), float(after)


TRIALS = {
    "The same word": {name: [(word, word) for word in words] for name, words in QUERIES.items()},
    "The same, with synonyms": {
        name: [(word, word) for word in words] for name, words in SYNONYMS.items()
    },
    "The other language": {name: [words, words[::-1]] for name, words in QUERIES.items()},
}


def main(data: Path) -> None:
    rows = []
    for name in SETS:
        rated = RatedSet.open(data / name)
        for trial, pairs in TRIALS.items():
            before, after = gain(rated, pairs)
            rows.append([name, trial, before, after, f"{after / before - 1:+.0%}"])
    print_table(["Set", "Searched again by", "mAP before", "After", "Gain"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
