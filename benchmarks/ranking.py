"""Ranking and profile quality: python -m benchmarks.ranking DATA_FOLDER [--ablate]

Each set is ranked through the real search, with one English and one Chinese word for each of eight
emotions; "synonyms" uses four other words for each. A picture is relevant at a vote share of 0.3.
`--ablate` leaves out one step of the ranking at a time.

OASIS gives the profile's correlation with human ratings, and literal queries such as "dog", alone
and after "happy" or "lonely". The share of those called weak is taken before and after the theme's
own pictures join a library; the larger libraries hold some themes anyway, such as lakes.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.libraries import enlarged, indexed
from benchmarks.rated import QUERIES, SETS, RatedSet, average_precision, search
from benchmarks.tables import print_table
from core.analysis.pictures import Pictures, Rows
from core.app import App
from core.index.features import View
from core.models import directions
from core.models.directions import GROUP_WEIGHTS, DirectionTable
from core.models.store import ModelStore
from core.ranking import query_signals as meaning
from core.ranking.page import PAGE_SIZE
from lexicon.mood import AROUSAL, PLEASURE
from lexicon.vocabulary.lexicon import Lexicon
from tools.directions import build, embed_prompts

SYNONYMS = {
    "amusement": ("fun", "好玩", "funny", "欢乐"),
    "anger": ("furious", "生气", "enraged", "恼怒"),
    "awe": ("majestic", "震撼", "magnificent", "壮丽"),
    "contentment": ("contented", "满足", "relaxed", "安逸"),
    "disgust": ("gross", "厌恶", "revolting", "反感"),
    "excitement": ("thrilling", "激动", "excited", "刺激"),
    "fear": ("frightening", "害怕", "terrifying", "恐怖"),
    "sadness": ("sorrowful", "难过", "unhappy", "伤心"),
}
MIN_THEME = 4
MOODS = ("happy", "lonely")

Ranker = Callable[[App, str], Rows]


def plain_search(app: App, text: str) -> Rows:
    view = app.index.view()
    cosines = view.pictures[view.rows].vectors @ app.text_encoder([text])[0]
    return view.rows[np.argsort(-cosines)]


def mean_precisions(sets: list[RatedSet], ranker: Ranker, queries: dict) -> np.ndarray:
    """Shaped (set, language)."""
    by_word = [
        np.mean(
            [
                [average_precision(ranker(rated.app, word), relevant) for word in queries[emotion]]
                for emotion, relevant in rated.emotions()
            ],
            axis=0,
        )
        for rated in sets
    ]
    return np.reshape(by_word, (len(sets), -1, 2)).mean(axis=1)


def ranking_row(name: str, sets: list[RatedSet], ranker: Ranker = search) -> list[object]:
    scores = mean_precisions(sets, ranker, QUERIES)
    synonyms = mean_precisions(sets, ranker, SYNONYMS).mean()
    return [name, *scores.mean(axis=1), *scores.mean(axis=0), scores.mean(), synonyms]


def ablations() -> Iterator[tuple[str, AbstractContextManager]]:
    yield "modality similarity", patch.object(meaning, "SIMILARITY_WEIGHT", 0)
    yield "the library's pull", patch.object(meaning, "LIBRARY_PULL", 0)
    yield "hub damping", patch.object(meaning, "HUB_DAMPING", 0)
    yield "synonym smoothing", patch.object(DirectionTable, "smoothed", lambda t, row: t.own[row])
    lexicon = Lexicon.built_in()
    means = embed_prompts(lexicon)
    for name, kept in (("visual cues", [0, 0, 1, 1]), ("English names", [1, 1, 0, 0])):
        table = build(lexicon, means, GROUP_WEIGHTS * kept)
        yield name, patch.object(directions, "shipped_table", lambda table=table: table)


def themes(oasis: RatedSet) -> dict[str, list[int]]:
    found = defaultdict(list)
    for picture, row in oasis.labels.items():
        found[row["theme"].strip().lower()].append(picture)
    return {theme: pictures for theme, pictures in found.items() if len(pictures) >= MIN_THEME}


def literal_precision(oasis: RatedSet, ranker: Ranker, mood: str = "") -> tuple[int, float]:
    """How well each theme's name finds its pictures, alone or with a mood word before it."""
    scores = [
        average_precision(ranker(oasis.app, f"{mood} {theme}".strip()), relevant)
        for theme, relevant in themes(oasis).items()
    ]
    return len(scores), float(np.mean(scores))


def weak_shares(oasis: RatedSet, others: Pictures) -> list[float]:
    """How often a theme is called weak among the others alone, and with its pictures added."""
    app, known = oasis.app, oasis.app.index.view().pictures
    verdicts = []
    for theme, relevant in themes(oasis).items():
        joined = Pictures.joined([others, known[relevant]])
        joined, query = replace(joined, ids=np.arange(len(joined))), app.words.read(theme)
        views = (
            View(joined, frozenset(), True, joined.ids < end, known[:0])
            for end in (len(others), len(joined))
        )
        verdicts.append([app.ranker.page(query, view, 0, PAGE_SIZE).weak for view in views])
    return np.mean(verdicts, axis=0).tolist()


def profile_agreement(oasis: RatedSet, app: App) -> list[float]:
    moods = app.index.view().pictures[list(oasis.labels)].moods
    return [
        float(np.corrcoef(moods[:, at], [float(row[name]) for row in oasis.labels.values()])[0, 1])
        for at, name in ((PLEASURE, "valence"), (AROUSAL, "arousal"))
    ]


def main(data: Path, ablate: bool) -> None:
    sets = [RatedSet.open(data / name) for name in SETS]
    by_colour = [RatedSet(App(rated.app.library, None), rated.labels) for rated in sets]
    rows = [
        ranking_row("Plain embedding search", sets, plain_search),
        ranking_row("moodlens", sets),
        ranking_row("`colour` engine", by_colour),
    ]
    for name, change in ablations() if ablate else ():
        with change:
            rows.append(ranking_row(f"Without {name}", sets))
    print_table(["mAP", *SETS, "English", "Chinese", "Mean", "Synonyms"], rows)
    print(f"moodlens / plain: {rows[1][-2] / rows[0][-2]:.2f}x")
    print(f"on synonyms: {rows[1][-1] / rows[0][-1]:.2f}x\n")

    oasis = RatedSet.open(data / "oasis")
    engines = {"full": oasis.app, "colour": App(oasis.app.library, None)}
    agreements = [[name, *profile_agreement(oasis, app)] for name, app in engines.items()]
    print_table(["Photo profile, r", "Pleasure", "Arousal"], agreements)
    rankers = {"Plain embedding search": plain_search, "moodlens": search}
    literal = [[name, *literal_precision(oasis, ranker)] for name, ranker in rankers.items()]
    for row, ranker in zip(literal, rankers.values(), strict=True):
        row.append(np.mean([literal_precision(oasis, ranker, mood)[1] for mood in MOODS]))
    print_table(["Literal queries", "Themes", "mAP", "After a mood word"], literal)

    gallery = indexed(data / "gallery").index.view()
    large = App.open(enlarged(data / "gallery", 50_000), ModelStore()).index.view()
    libraries = (
        gallery.pictures[gallery.sample(50)],
        gallery.pictures[gallery.rows],
        large.pictures[large.rows],
    )
    weak = [[f"{len(others):,}", *weak_shares(oasis, others)] for others in libraries]
    print_table(["Called weak, by library size", "Theme not added", "Theme added"], weak)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--ablate" in sys.argv)
