"""Rounds, votes and the card, through the conversation: python -m benchmarks.teaching DATA_FOLDER

Name parts after the folder to run only those: rounds, votes, card.

Rounds: a visual rule is measured on each gallery file's pixels and rated without error, by fifths,
on a preset pair drawn at random, so the word's usual meaning is no help. An OASIS rater gives the
human mean plus Gaussian noise, on its scale of 1 to 7, rounded to five steps. The r is Pearson's,
between the whole search's scores and the truth on the pictures not rated. Rounds that take no
effect count too. Halving the bar for taking effect gains five points on noisy arousal, and lets in
9% of 500 random rounds in place of 8%.

Votes: for each of 11 moods, a picture suits if it is in the top quarter of the search with no
votes, and in the wanted half of those. On OASIS, each category that fills 25-80% of a mood's first
27 results is unwanted in turn. The voter answers 18 pictures truthfully, over two pages or
searching again after nine. The measure is the share of the next nine unvoted pictures that suit.
"""

import csv
import sqlite3
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.libraries import file_names, indexed
from benchmarks.tables import print_table
from bot.conversation import actions
from bot.conversation.messages import Message, Reply
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.settings import Settings
from core.imaging.colour import to_lab
from core.learning.emotion.pairs import presets
from core.ranking.page import PAGE_SIZE
from core.search import NeedsModel, SearchRequest
from core.store.database import FILE_NAME

OWNERS = tuple(range(1, 101))
"""They take turns, since each person is asked about other pictures."""
ROUNDS, RANDOM_ROUNDS, NOISY_ROUNDS = 12, 100, 30
NOISES = (0.5, 1.0)
"""Standard deviations on OASIS's scale of 1 to 7."""
OASIS_PAIRS = (
    ("valence", "pleasant / unpleasant"),
    ("arousal", "exciting / calm"),
    # The lexicon gives no help with these.
    ("valence", "zorbly / murkish"),
    ("arousal", "zorbly / murkish"),
)
MOODS = "calm romantic lonely mysterious cheerful nostalgic dramatic cosy gloomy elegant fresh"
VOTES = 2 * PAGE_SIZE
IN_THE_MOOD = 0.25
"""The share of a library, from the top of a search with no votes, that has its mood."""

Values = dict[str, float]
"""By the picture's hash."""


class Teacher:
    """The owner of a library, who rates and votes with the chat's buttons."""

    def __init__(self, home: Path) -> None:
        self.services = Services.open(Settings(home=home, owners=OWNERS))
        self._people, self.person = cycle(OWNERS), OWNERS[0]
        self.app, self._conversation = self.services.app, Conversation(self.services)
        names = file_names(self.app).items()
        self.hashes = {name: self.app.library.hash_of(id) for name, id in names}

    def send(self, text: str = "", action: actions.Action | None = None) -> Reply:
        message = Message(Sender(self.person, language="en"), self.person, text, action=action)
        return self._conversation.respond(message)

    def scores(self, text: str) -> Values:
        """The whole library, best first."""
        view = self.app.gallery.view()
        found = self.app.searcher.search(SearchRequest((text,)), view, self.person, len(view.rows))
        return {picture.hash: picture.score for picture in found.pictures}

    def round(self, pair: str, ratings: Values, truth: Values) -> tuple[bool, float, float]:
        """Whether it took effect, the search's r on unrated pictures, and the r that is shown."""
        self.person = next(self._people)
        reply, rated = self.send(f"/rate {pair}"), set()
        while answers := {a.value: a for a in _actions(reply) if isinstance(a, actions.Rate)}:
            rated.add(digest := answers[1].digest)
            reply = self.send(action=answers[int(ratings[digest])])
        r = 0.0
        with suppress(NeedsModel):  # A word that means nothing, and was not taught.
            scores = self.scores(pair.partition(" / ")[0]).items()
            r = np.corrcoef(np.transpose([(s, truth[h]) for h, s in scores if h not in rated]))[
                0, 1
            ]
        (line,) = self.app.rating_models.report(self.person).pairs
        self.app.ratings.pairs.remove(line.pair, with_ratings=True)
        return line.state == "used", r, line.r

    def pages(self, text: str) -> Iterator[tuple[actions.Vote, actions.Vote]]:
        """Like and dislike for each result, page after page."""
        reply = self.send(f"/mood {text}")
        while True:
            yield from ((row[1].action, row[2].action) for row in reply.posts[0].choices)
            more = next(a for a in _actions(reply) if isinstance(a, actions.More))
            reply = self.send(action=more)

    def suiting(self, text: str, suits: set[str], *, again: bool) -> tuple[float, float]:
        """The share of the next nine unvoted pictures that suit, without the votes and with."""
        voted: set[str] = set()

        def unvoted(count: int) -> list[tuple[actions.Vote, actions.Vote]]:
            return list(islice((b for b in self.pages(text) if b[0].digest not in voted), count))

        before = unvoted(VOTES + PAGE_SIZE)[VOTES:]
        for count in (PAGE_SIZE, PAGE_SIZE) if again else (VOTES,):
            for like, dislike in unvoted(count):
                voted.add(like.digest)
                self.send(action=like if like.digest in suits else dislike)
        after = unvoted(PAGE_SIZE)
        self.services.database.execute("DELETE FROM votes")
        return tuple(np.mean([like.digest in suits for like, _ in p]) for p in (before, after))


def _actions(reply: Reply) -> list[actions.Action | None]:
    return [button.action for row in reply.posts[0].buttons for button in row]


@contextmanager
def teacher_of(folder: Path) -> Iterator[Teacher]:
    """In a copy of the folder's home."""
    with tempfile.TemporaryDirectory() as home:
        with closing(sqlite3.connect(Path(home, FILE_NAME))) as copy:
            indexed(folder).library.database.connection.conn.backup(copy)
        yield Teacher(Path(home))


def visual_rules(folder: Path, teacher: Teacher) -> dict[str, Values]:
    """Measures each file's own pixels, where the product has only its stored features."""
    rules: dict[str, Values] = {}
    for name, digest in teacher.hashes.items():
        image = Image.open(folder / name).convert("RGB")
        image.thumbnail((256, 256))
        red, green, blue = np.asarray(image, float).transpose(2, 0, 1)
        hue, saturation, value = np.asarray(image.convert("HSV"), float).transpose(2, 0, 1)
        light, rg, yb = to_lab(np.asarray(image))[..., 0], red - green, (red + green) / 2 - blue
        measures = {
            "light": light.mean(),
            "colourful": np.hypot(rg.std(), yb.std()) + 0.3 * np.hypot(rg.mean(), yb.mean()),
            "saturated": saturation.mean(),
            "warm": (red - blue).mean(),
            "green": (2 * green - red - blue).mean(),
            "green area": ((abs(hue - 82) < 38) & (saturation > 50) & (value > 40)).mean(),
            "contrasty": light.std(),
            "busy": np.hypot(*np.gradient(light)).mean(),
        }
        for rule, measure in measures.items():
            rules.setdefault(rule, {})[digest] = float(measure)
    return rules


def oasis_labels(data: Path, teacher: Teacher) -> dict[str, dict[str, str]]:
    with (data / "oasis" / "labels.csv").open(encoding="utf-8") as file:
        return {teacher.hashes[row["file"]]: row for row in csv.DictReader(file)}


def rounds(data: Path) -> None:
    dice, rows = np.random.default_rng(0), []
    pairs = [pair.label("en") for members in presets().values() for pair in members]

    def add_row(name: str, results: list[tuple[bool, float, float]]) -> None:
        used, r, shown = np.transpose(results)
        rows.append([name, len(used), f"{used.mean():.0%}", r.mean(), r.min(), shown.mean()])

    with teacher_of(data / "gallery") as teacher:
        for rule, truth in visual_rules(data / "gallery", teacher).items():
            steps = np.quantile(list(truth.values()), [0.2, 0.4, 0.6, 0.8])
            ratings = {h: 1 + np.searchsorted(steps, value) for h, value in truth.items()}
            chosen = dice.choice(pairs, ROUNDS, replace=False).tolist()
            add_row(rule, [teacher.round(pair, ratings, truth) for pair in chosen])
        guesses = ({h: dice.integers(1, 6) for h in truth} for _ in range(RANDOM_ROUNDS))
        add_row("at random", [teacher.round(str(dice.choice(pairs)), g, g) for g in guesses])

    with teacher_of(data / "oasis" / "images") as teacher:
        labels = oasis_labels(data, teacher)
        for (column, pair), noise in product(OASIS_PAIRS, NOISES):
            truth, results = {h: float(row[column]) for h, row in labels.items()}, []
            for _ in range(NOISY_ROUNDS):
                felt = np.array(list(truth.values())) + dice.normal(0, noise, len(truth))
                ratings = np.rint(1 + (felt - 1) * 4 / 6).clip(1, 5)
                results.append(teacher.round(pair, dict(zip(truth, ratings, strict=True)), truth))
            add_row(f"{column} as {pair}, noise {noise}", results)
    print_table(["Rated by", "Rounds", "Took effect", "r of the search", "Lowest", "r shown"], rows)


def votes(data: Path) -> None:
    rows = []

    def add_row(name: str, teacher: Teacher, wishes: Callable[[list[str]], list[set[str]]]) -> None:
        """`wishes` takes the pictures that have a mood, and gives each wanted part of them."""
        trials = []
        for mood in MOODS.split():
            ranked = list(teacher.scores(mood))
            trials += [(mood, suits) for suits in wishes(ranked[: int(IN_THE_MOOD * len(ranked))])]
        at_once, again = (
            np.mean([teacher.suiting(*trial, again=again) for trial in trials], axis=0)
            for again in (False, True)
        )
        rows.append([name, len(trials), *map(float, at_once), float(again[1])])

    with teacher_of(data / "gallery") as teacher:
        rules = visual_rules(data / "gallery", teacher)
        for name, rule, high in (
            ("dark", "light", 0),
            ("muted", "colourful", 0),
            ("warm", "warm", 1),
        ):

            def half(moody: list[str], rule: str = rule, high: int = high) -> list[set[str]]:
                ordered = sorted(moody, key=rules[rule].__getitem__, reverse=bool(high))
                return [set(ordered[: len(ordered) // 2])]

            add_row(f"The {name} half", teacher, half)

    with teacher_of(data / "oasis" / "images") as teacher:
        kinds = {h: row["category"] for h, row in oasis_labels(data, teacher).items()}

        def without(moody: list[str]) -> list[set[str]]:
            shown = Counter(kinds[h] for h in moody[: VOTES + PAGE_SIZE])
            mixed = [kind for kind, count in shown.items() if 0.25 < count / shown.total() < 0.8]
            return [{h for h in moody if kinds[h] != kind} for kind in mixed]

        add_row("No people, animals, objects or scenes", teacher, without)
    print_table(["Wanted", "Searches", "No votes", "18 at once", "9, search, 9"], rows)


def card(data: Path) -> None:
    app, rows = indexed(data / "gallery"), []
    view = app.gallery.view()
    for (name, library), language in product((("The gallery", view), ("None", None)), ("en", "zh")):
        each = (app.searcher.mood_words(view.pictures[[r]], language, library) for r in view.rows)
        counts = Counter(word for words in each for word in words)
        word, count = counts.most_common(1)[0]
        rows.append([name, language, len(counts), f"{word}, {count / len(view.rows):.1%}"])
    print_table(["Library", "Language", "Words used", "Most used"], rows)


if __name__ == "__main__":
    for part in (rounds, votes, card):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
