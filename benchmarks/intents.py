"""The intent reader on messages that were written without sight of its training data.

`python -m benchmarks.intents [CASES.csv] [JOBS.json]`. Asking what was meant counts as wrong.

The single messages measure the choice of intent; the jobs also measure the numbers and words that
are then taken from a message. The same model wrote the cases and the training data, so some
coincide; one row leaves those out. Look only at the totals, so that the cases stay blind.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median, quantiles
from time import process_time

from benchmarks import jobs
from benchmarks.tables import print_table
from bot.conversation.intents.features import excerpt
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.intents.reader import IntentReader
from core.models.encoders import MeaningEncoder
from core.models.store import ModelStore
from lexicon.script import is_chinese
from lexicon.spreadsheet import read_rows
from tools.intents import read_messages

CASES = Path(__file__).with_name("cases") / "intents.csv"
ENGINES = ("full", "colour")


@dataclass(frozen=True)
class Case:
    screen: Screen
    message: str
    intent: str


def read_cases(path: Path) -> list[Case]:
    rows = read_rows(path, ("screen", "message", "intent"))
    return [Case(Screen(row["screen"]), row["message"], row["intent"]) for row in rows]


def answers(reader: IntentReader, cases: Sequence[Case]) -> tuple[list[str], list[float]]:
    """The intent of each case, and the milliseconds of processor time that it took."""
    reader.read("预热 warm up", Screen.NONE)
    intents, times = [], []
    for case in cases:
        start = process_time()
        intents.append(reader.read(case.message, case.screen).name)
        times.append(1000 * (process_time() - start))
    return intents, times


def print_jobs(path: Path, searches: Sequence[str]) -> None:
    """Follow-ups within jobs, and new searches and briefs that are typed under a board."""
    follow_ups, briefs = list(jobs.read_jobs(path)), jobs.read_briefs(path)
    cases = [(each.screen, each.text) for each in follow_ups]
    cases += [(Screen.BOARD, text) for text in (*searches, *briefs)]
    columns = []
    for engine in ENGINES:
        read = jobs.readings(engine, cases)
        pairs = list(zip(follow_ups, read, strict=False))
        anew = read[len(pairs) :]
        column = {
            "Action and arguments": [jobs.is_right(*pair) for pair in pairs],
            "Action": [jobs.has_action(*pair) for pair in pairs],
            "New searches under a board": [each.name == "search" for each in anew[: len(searches)]],
            # A brief in parts becomes a board at once.
            "Briefs under a board": [
                each.label in (Label.SEARCH, Label.BOARD_MAKE) and bool(each.arguments.words)
                for each in anew[len(searches) :]
            ],
        }
        for case, reading in pairs:
            column.setdefault(f"`{case.action}`", []).append(jobs.is_right(case, reading))
        columns.append(column)
    print_table(
        ["Right in jobs", "Messages", *ENGINES],
        ([name, len(got), *(fmean(c[name]) for c in columns)] for name, got in columns[0].items()),
    )


def main() -> None:
    paths = {path.suffix: path for path in (CASES, jobs.JOBS, *map(Path, sys.argv[1:]))}
    cases = read_cases(paths[".csv"])
    trained = {excerpt(text) for _, text in read_messages()}
    parts = {
        "All": cases,
        # Short messages such as "undo" are bound to be written twice.
        "Not also in the training data": [c for c in cases if excerpt(c.message) not in trained],
        "New searches": [c for c in cases if c.intent == "search"],
        "Chinese": [c for c in cases if is_chinese(c.message)],
        "English": [c for c in cases if not is_chinese(c.message)],
    }
    for intent in sorted({case.intent for case in cases} - {"search"}):
        parts[f"`{intent}`"] = [case for case in cases if case.intent == intent]

    engines = {"full": MeaningEncoder(ModelStore()), "colour": None}
    results = {name: answers(IntentReader(encode), cases) for name, encode in engines.items()}
    read = [dict(zip(cases, intents, strict=True)) for intents, _ in results.values()]
    print_table(
        ["Right", "Messages", *engines],
        (
            [name, len(part), *(fmean(got[case] == case.intent for case in part) for got in read)]
            for name, part in parts.items()
            if part
        ),
    )
    print_table(
        ["Engine", "Asked", "Median ms", "95th percentile ms"],
        (
            [name, intents.count("ask") / len(cases), median(times), quantiles(times, n=20)[-1]]
            for name, (intents, times) in results.items()
        ),
    )
    print_jobs(paths[".json"], [c.message for c in parts["New searches"]])


if __name__ == "__main__":
    main()
