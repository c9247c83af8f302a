"""Ratings learned from 200 OASIS pictures: python -m benchmarks.emotion_space DATA_FOLDER

It imports the human ratings of 20, 50 or 200 pictures, and measures Pearson's r on a third of the
themes, none of which was rated, over 10 splits. "Whole search" adds the pair's own rule and the
lexicon's idea of the word. The space's own estimate is its cross-validated r, which is a little
hopeful, as its held-out pictures may share a theme with rated ones.
"""

import csv
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.libraries import file_names, indexed
from benchmarks.tables import print_table
from core.app import App
from core.learning.emotion.exchange import Options, Scale, import_ratings
from core.learning.emotion.models import SPACE_FILE
from core.learning.emotion.space import features_of
from lexicon.spreadsheet import format_rows

PAIRS = ("valence", "arousal")
SIZES = (20, 50, 200)
SPLITS = 10
UNSEEN_THEMES = 1 / 3
MEASURES = (
    "Learned space",
    "With the paper's plain cosine",
    "Whole search",
    "The space's own estimate",
)

Label = dict[str, str]


def split(labels: list[Label], size: int, seed: int) -> tuple[list[Label], list[Label]]:
    """Pictures to rate, and all pictures of the themes that were set aside."""
    random = np.random.default_rng(seed)
    themes = random.permutation(sorted({label["theme"] for label in labels})).tolist()
    unseen = set(themes[: round(len(themes) * UNSEEN_THEMES)])
    others = [label for label in labels if label["theme"] not in unseen]
    rated = [others[row] for row in random.permutation(len(others))[:size]]
    return rated, [label for label in labels if label["theme"] in unseen]


def measure(app: App, rated: list[Label], unseen: list[Label]) -> dict[tuple[str, str], float]:
    with tempfile.TemporaryDirectory() as folder:
        file, columns = Path(folder, "ratings.csv"), ("file", *PAIRS)
        file.write_text(
            format_rows(columns, ([row[name] for name in columns] for row in rated)), "utf-8"
        )
        import_ratings(file, app.library, app.ratings, app.words.reader, Options(Scale(1, 7)))
    try:
        space = app.rating_models.space(None)
        assert space is not None
        ids = file_names(app)
        pictures = app.index.view().pictures[[ids[label["file"]] for label in unseen]]
        cosines = space.mapping.cosines(features_of(pictures), neutral=0)
        figures = {}
        for column, (pair, fit) in enumerate(space.fits.items()):
            truth = [float(label[pair]) for label in unseen]
            search = app.ranker.blend(app.words.read(pair), app.index.view(), 0)
            predictions = space.scores(pictures, pair), cosines[:, column], search.score(pictures)
            values = *(np.corrcoef(truth, predicted)[0, 1] for predicted in predictions), fit.r
            figures |= {(name, pair): float(r) for name, r in zip(MEASURES, values, strict=True)}
        return figures
    finally:
        for added in app.ratings.pairs.own():
            app.ratings.pairs.remove(added, with_ratings=True)
        (app.ratings.home / SPACE_FILE).unlink(missing_ok=True)


def main(data: Path) -> None:
    with (data / "oasis" / "labels.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    app = indexed(data / "oasis" / "images")
    print(f"Pearson r on unseen themes: mean (lowest) of {SPLITS} splits.\n")
    rows = []
    for size in SIZES:
        started, results = time.process_time(), defaultdict(list)
        for seed in range(SPLITS):
            for key, r in measure(app, *split(labels, size, seed)).items():
                results[key].append(r)
        for name in MEASURES:
            cells = (
                f"{np.mean(results[name, p]):.2f} ({min(results[name, p]):.2f})" for p in PAIRS
            )
            rows.append([size, name, *cells])
    seconds = (time.process_time() - started) / SPLITS
    print_table(["Rated", "Measure", "Valence", "Arousal"], rows)
    print(f"Import, fit and search with {SIZES[-1]} pictures: {seconds:.2f} s of CPU time.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
