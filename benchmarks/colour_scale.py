"""Tables IV and V of Wang et al. (2011) on our scale and Kobayashi's, and the choice of predictor.

As in the paper, the three classes are the signs of the five-class predictions.

The five folds are split by unordered triple. Kobayashi's combinations take their keyword's mood
from our lexicon, which covers 472 of them.
"""

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from skimage.color import lab2lch, rgb2hsv
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.tables import print_table
from core.imaging.colour import parse_hex, to_lab, to_rgb
from core.imaging.decoding import decode
from core.imaging.palette import signature
from lexicon.mood import DIMENSIONS, Floats, Mood
from lexicon.vocabulary.lexicon import Lexicon
from tools.colour_model import TrainingSet, fit, scale_examples, triples

Method = Callable[[TrainingSet, Floats, Floats], Mood]
"""Learns from the examples, then gives the moods of CIELAB triples with their shares."""

FOLDS = 5
SHIPPED = "Shipped ridge"
SPACES = {
    "CIELAB": lambda lab: lab,
    "HSV": lambda lab: rgb2hsv(to_rgb(lab)),
    "RGB": to_rgb,
    "LCH": lab2lch,
}
CLASSIFIERS = {
    "Tree": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=15, random_state=0),
    "SVM": SVC(),
    "Naive Bayes": GaussianNB(),
}
REGRESSORS = {
    "Regression tree": DecisionTreeRegressor(min_samples_leaf=15, random_state=0),
    "Linear ridge": Ridge(),
    "20 neighbours": KNeighborsRegressor(20),
    "Extra trees": ExtraTreesRegressor(60, min_samples_leaf=4, max_features=0.4, random_state=0),
}


def paper_features(colours: Floats) -> Floats:
    """The 21 features of Wang et al. for (n, 3, 3) colours in any space.

    The colours, here sorted, then each channel's mean, variance, maximum and minimum.
    """
    order = np.lexsort(colours.transpose(2, 0, 1)[::-1])
    colours = np.take_along_axis(colours, order[..., None], axis=1)
    summary = np.stack([colours.mean(1), colours.var(1), colours.max(1), colours.min(1)], axis=-1)
    return np.hstack([colours.reshape(-1, 9), summary.reshape(-1, 12)])


def by_triple(examples: TrainingSet) -> NDArray[np.intp]:
    """The same number for every ordering of the same three colours."""
    codes = np.sort(to_rgb(examples.lab).astype(int) @ (1, 1 << 8, 1 << 16))
    return np.unique(codes, axis=0, return_inverse=True)[1]


def held_out(method: Method, examples: TrainingSet, groups: NDArray[np.intp]) -> Mood:
    moods = np.zeros_like(examples.moods)
    for train, test in GroupKFold(FOLDS, shuffle=True, random_state=0).split(moods, groups=groups):
        moods[test] = method(examples[train], examples.lab[test], examples.shares[test])
    return moods


def kobayashi(path: Path) -> TrainingSet:
    lexicon = Lexicon.built_in()
    rows = _rows(path)
    known = [row for row in rows if lexicon.senses(row["keyword"])]
    keywords, words = np.unique([row["keyword"] for row in known], return_inverse=True)
    print(
        f"The lexicon knows {len(keywords)} of Kobayashi's {len({row['keyword'] for row in rows})}"
        f" keywords, which cover {len(known)} of {len(rows)} combinations."
    )
    lab = to_lab([[parse_hex(row[f"hex{place}"]) for place in "123"] for row in known])
    moods = np.rint([lexicon.mood(lexicon.senses(row["keyword"])) for row in known])
    return TrainingSet(lab, np.ones(lab.shape[:2], dtype=np.float32), moods, words)


def print_accuracies(title: str, predict: Callable[[Method], Mood], truth: Mood) -> None:
    methods: dict[str, Method] = {
        f"{name}, {space}": partial(_estimate, MultiOutputClassifier(classifier), space)
        for name, classifier in CLASSIFIERS.items()
        for space in SPACES
    } | {SHIPPED: _shipped}
    predictions = {name: np.rint(predict(method)) for name, method in methods.items()}
    for classes, merge in (("five", np.asarray), ("three", np.sign)):
        rows = []
        majority = predict(partial(_majority, merge))
        for name, moods in ({"Majority class": majority} | predictions).items():
            right = 100 * (merge(moods) == merge(truth)).mean(axis=0)
            rows.append([name, *(f"{share:.1f}" for share in (*right, right.mean()))])
        _print_section(
            f"{title}: {classes} classes, % right", ["Method", *DIMENSIONS, "mean"], rows
        )


def print_regressors(ours: TrainingSet, his: TrainingSet, oasis: Path) -> None:
    photos = _rows(oasis / "labels.csv")
    colours = triples([signature(decode(oasis / "images" / row["file"], 224)) for row in photos])
    ratings = np.array([[float(row["valence"]), float(row["arousal"])] for row in photos])
    rated = [DIMENSIONS.index("pleasure"), DIMENSIONS.index("arousal")]
    methods: dict[str, Method] = {
        f"{name}, CIELAB": partial(_estimate, MultiOutputClassifier(classifier), "CIELAB")
        for name, classifier in CLASSIFIERS.items()
    }
    methods |= {name: partial(_estimate, model, "CIELAB") for name, model in REGRESSORS.items()}
    rows = []
    for name, method in (methods | {SHIPPED: _shipped}).items():
        moods = held_out(method, ours, ours.words)
        figures = (
            _correlations(moods, ours.moods).mean(),
            np.sqrt(np.square(moods - ours.moods).mean()),
            _correlations(method(ours, his.lab, his.shares), his.moods).mean(),
            *_correlations(method(ours, *colours)[:, rated], ratings),
        )
        rows.append([name, *(f"{figure:.2f}" for figure in figures)])
    header = ["Method", "Unseen words, r", "RMSE", "Kobayashi, r", "OASIS pleasure, r", "arousal"]
    _print_section("Predictors fitted to our scale", header, rows)


def _estimate(
    estimator: BaseEstimator, space: str, train: TrainingSet, lab: Floats, shares: Floats
) -> Mood:
    known, asked = (paper_features(SPACES[space](colours)) for colours in (train.lab, lab))
    return make_pipeline(StandardScaler(), estimator).fit(known, train.moods).predict(asked)


def _majority(
    merge: Callable[[Mood], Mood], train: TrainingSet, lab: Floats, shares: Floats
) -> Mood:
    return DummyClassifier().fit(train.lab, merge(train.moods)).predict(lab)


def _shipped(train: TrainingSet, lab: Floats, shares: Floats) -> Mood:
    return fit(train).moods(lab, shares)


def _correlations(first: Floats, second: Floats) -> Floats:
    return np.array([np.corrcoef(*pair)[0, 1] for pair in zip(first.T, second.T, strict=True)])


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _print_section(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n")
    print_table(header, rows)


def main(data: Path) -> None:
    ours, his = scale_examples(), kobayashi(data / "colours" / "kobayashi.csv")
    for title, examples in (("Our scale", ours), ("Kobayashi's scale", his)):
        predict = partial(held_out, examples=examples, groups=by_triple(examples))
        print_accuracies(title, predict, examples.moods)
    print_accuracies("Ours to his", lambda method: method(ours, his.lab, his.shares), his.moods)
    print_regressors(ours, his, data / "oasis")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m benchmarks.colour_scale DATA_FOLDER")
    main(Path(sys.argv[1]))
