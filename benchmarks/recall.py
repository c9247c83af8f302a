"""How much of the exact top a shortlist keeps: python -m benchmarks.recall DATA_FOLDER"""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.libraries import enlarged, indexed
from benchmarks.rated import SETS
from benchmarks.tables import print_table
from core.analysis.pictures import Mask, Pictures, Rows
from core.app import App
from core.imaging.colour import parse_hex
from core.imaging.palette import Swatch
from core.index import codes
from core.index.features import View
from core.models.store import PICTURE_MODEL, ModelStore
from core.palettes.signal import palette_signal
from core.ranking import shortlist
from core.ranking.ranker import Blend, rank
from core.store.database import FILE_NAME
from core.store.paths import File
from lexicon.mood import Floats

SEARCHED = 1_000_000
TOP = 12
TUNED_ON = {
    "moods": (
        *("gloomy", "热闹", "mysterious", "清新", "nostalgic", "紧张", "majestic", "disgusting"),
        *("cute", "荒凉", "peaceful but lonely", "joyful and wild", "不热闹", "tender, not sad"),
    ),
    "subjects": (
        *(
            "a dog",
            "fireworks",
            "snake",
            "wedding",
            "soldiers",
            "roller coaster",
            "墓地",
            "dessert",
        ),
        *("angry face", "happy children", "lonely road", "宁静的湖", "scary forest", "old car"),
    ),
    "exclusions": (
        *("joyful, no people", "beach without people", "dramatic, no sky", "city, no cars"),
        *("cute, no animals", "romantic, no flowers", "宁静，不要水", "sad, not dark"),
    ),
    "colours and tones": (
        *("warm", "dark and mysterious", "bright and playful", "muted", "green", "#ffb7c5"),
        *(
            "black and white portrait",
            "red flowers",
            "calm, not blue",
            "金色的秋天",
            "Wes Anderson",
        ),
    ),
    "after votes": ("gloomy", "cute", "lonely road", "warm"),
    "by palette": (
        "#264653 #2a9d8f #e9c46a #f4a261 #e76f51",
        "#f6f1e7 #d9c5a0 #8a6f4d",
        "#0b132b #3a506b #5bc0be",
        "#ffcad4 #b0d0d3 #c08497 #f7af9d",
    ),
}
HELD_OUT = {
    "moods": (
        *("solemn", "孤独", "whimsical", "压抑"),
        *("luxurious", "天真", "fierce but graceful", "dreamy and sad"),
        *("不温柔", "I just lost my job and it is raining"),
    ),
    "subjects": (
        *("a horse", "birthday cake", "lightning", "警察"),
        *("skull", "swimming pool", "crying woman", "tired worker"),
        *("雪山", "broken window", "monkey", "car crash"),
    ),
    "exclusions": (
        *("forest, no animals", "happy, no children", "street without people", "night, no lights"),
        *("food, not disgusting", "山，不要雪"),
    ),
    "colours and tones": (
        *("cold and lonely", "vivid", "pink", "#123456"),
        *("yellow car", "orange sunset, no sea", "dim interior", "black and white street"),
        *("莫兰迪", "深绿色的森林"),
    ),
    "after votes": ("solemn", "a horse", "pink", "孤独"),
    "by palette": (
        "#582f0e #936639 #a4ac86 #414833",
        "#ff006e #8338ec #3a86ff",
        "#e0e1dd #778da9 #1b263b #ffb703 #d62828",
        "#fefae0 #ccd5ae",
    ),
}
"""Set no constant by these."""
Searches = Mapping[str, Sequence[str]]
# Among the real pictures alone: about 20 and 3 for each one sought. A million get 400 and 9.
SMALL_LONGLIST, SMALL_SHORTLIST = 240, 36
_VOTER = 7
_BLOCK = 2048


def exact_scores(blends: Sequence[Blend], view: View) -> Floats:
    """Shaped (blend, picture)."""
    scores = np.full((len(blends), len(view.pictures)), -np.inf, np.float32)
    for rows in np.array_split(view.rows, view.size // _BLOCK + 1):
        pictures = view.pictures[rows]
        scores[:, rows] = [blend.score(pictures) for blend in blends]
    return scores


def compared(
    blend: Blend, view: View, exact: Floats, passing: Mask, depth: int | None = None
) -> tuple[Rows, Mask]:
    """The exact top, and which of them a search finds. One that ties with them is as good."""
    rows = np.flatnonzero(passing)
    best = rows[np.argpartition(exact[rows], -TOP)[-TOP:]]
    best = best[np.argsort(-exact[best])]
    found = rank(blend, view, depth=depth, passing=passing).rows[:TOP]
    kept, last = np.isin(best, found), exact[best[-1]]
    ties = np.count_nonzero(exact[np.setdiff1d(found, best)] >= last - 1e-6)
    kept[np.flatnonzero(~kept)[::-1][:ties]] = True
    return best, kept


def real_pictures(data: Path, names: Sequence[str]) -> Pictures:
    views = (indexed(data / name).index.view() for name in names)
    return Pictures.joined([view.pictures[view.rows] for view in views])


def add(app: App, pictures: Pictures, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    library, added = app.library, app.library.folders.add(folder)
    with library.database.transaction():
        for row in range(len(pictures)):
            digest = pictures.embeddings[row, :16].tobytes().hex()
            library.store(digest, pictures[row : row + 1], PICTURE_MODEL, b"")
            library.place(added, File(digest.encode(), 0, 0), digest)


def planted(data: Path, real: Pictures) -> App:
    """The made-up million, and real pictures of other sets that came after its codebook."""
    source = enlarged(data / "gallery", SEARCHED)
    home = source.with_name(f"{source.name}-planted")
    if not home.is_dir():
        draft = Path(tempfile.mkdtemp(dir=home.parent))
        shutil.copy(source / FILE_NAME, draft)
        app = App.open(draft, ModelStore())
        app.index.view()
        add(app, real, home.with_name(f"{home.name}-files"))
        app.library.database.connection.close()
        draft.rename(home)
    return App.open(home, ModelStore())


def blends_of(app: App, view: View, searches: Searches) -> list[list[Blend]]:
    """A list for each kind of search."""

    def by_words(text: str, person: int = 0) -> Blend:
        return app.ranker.blend(app.words.read(text), view, person)

    def after_votes(text: str) -> Blend:
        """The voter likes the lighter half of the first page, and dislikes the rest."""
        page = view.pictures[rank(by_words(text), view).rows[:TOP]]
        lightness = (page.lab[..., 0] * page.shares).sum(axis=1)
        for id, liked in zip(page.ids, lightness > np.median(lightness), strict=True):
            vote = _VOTER, app.library.hash_of(id), text, 1 if liked else -1
            app.library.database.execute("INSERT INTO votes VALUES (?, ?, ?, ?, 1, 0)", *vote)
        blend = by_words(text, _VOTER)
        app.library.database.execute("DELETE FROM votes")
        return blend

    def by_palette(text: str) -> Blend:
        colours = [parse_hex(code) for code in text.split()]
        return Blend([palette_signal(tuple(Swatch(rgb, 1 / len(colours)) for rgb in colours))])

    app.library.database.execute("DELETE FROM votes")
    makers = {"after votes": after_votes, "by palette": by_palette}
    return [list(map(makers.get(kind, by_words), texts)) for kind, texts in searches.items()]


def in_a_million(app: App, searches: Searches) -> Iterator[list[object]]:
    view = app.index.view()
    ids, random = view.pictures.ids, np.random.default_rng(0).random(len(view.pictures))
    masks = {
        "A million made-up pictures": ids <= SEARCHED,
        "With the real ones planted": ids > 0,
        "A folder of a fifth": ids > 0.8 * SEARCHED,
        "A filter that 2% pass": random < 0.02,
        "A filter that 0.5% pass": random < 0.005,
    }
    kinds = [(own, exact_scores(own, view)) for own in blends_of(app, view, searches)]
    for name, mask in masks.items():
        results = [
            [compared(b, view, e, mask & view.in_folders) for b, e in zip(*kind, strict=True)]
            for kind in kinds
        ]
        yield _row(name, [np.concatenate([kept for _, kept in kind]) for kind in results])
        if "planted" in name:
            real = [np.concatenate([k[best > SEARCHED] for best, k in kind]) for kind in results]
            yield _row(f"Of those, the {sum(map(len, real))} real ones in an exact top", real)


def among_real(real: Pictures, searches: Searches) -> Iterator[list[object]]:
    """Real pictures alone. The codebook is fitted to two thirds, and the rest come later."""
    real = real[np.random.default_rng(0).permutation(len(real))]
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(codes, "CODED_FROM", 0),
        patch.multiple(
            shortlist, LONGLIST=SMALL_LONGLIST, MOST_ESTIMATED=SMALL_LONGLIST, MOST_IN_DOUBT=1
        ),
    ):
        app, first = App.open(Path(scratch, "home"), ModelStore()), int(0.7 * len(real))
        for part in real[:first], real[first:]:
            add(app, part, Path(scratch, "files"))
            view = app.index.view()
        kinds = [
            [
                compared(blend, view, exact, view.in_folders, SMALL_SHORTLIST)[1]
                for blend, exact in zip(blends, exact_scores(blends, view), strict=True)
            ]
            for blends in blends_of(app, view, searches)
        ]
    name = f"{view.size:,} real ones alone, cut to {SMALL_LONGLIST} and {SMALL_SHORTLIST}"
    yield _row(name, list(map(np.concatenate, kinds)))


def _row(name: str, kinds: list[Mask]) -> list[object]:
    shares = (f"{kept.mean():.3f}" if len(kept) else "" for kept in (*kinds, np.concatenate(kinds)))
    return [name, *shares]


def main(data: Path) -> None:
    others = real_pictures(data, [f"{name}/images" for name in (*SETS, "oasis")])
    everything = Pictures.joined([others, real_pictures(data, ["gallery"])])
    million = planted(data, others)
    for name, searches in ("tuned on", TUNED_ON), ("held out", HELD_OUT):
        rows = [*in_a_million(million, searches), *among_real(everything, searches)]
        print_table([f"Recall@{TOP}, {name}", *searches, "all"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
