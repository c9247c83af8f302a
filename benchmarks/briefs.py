"""Briefs against the keywords that they come to: python -m benchmarks.briefs DATA_FOLDER

Overlap is the share of a brief's top nine gallery pictures that are in the top eighteen for its
keywords.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.libraries import indexed
from benchmarks.tables import print_table
from core.app import App
from core.models.store import ModelStore
from lexicon.parse.outline import outline
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.spreadsheet import Row, read_rows

CASES = Path(__file__).with_name("cases") / "briefs.csv"
JOBS = CASES.with_name("jobs.json")
BRIEF_TOP, KEYWORDS_TOP = 9, 18
LONG_BRIEF = {"en": 300, "zh": 500}
"""In words, and in the characters that 300 words come to."""


def top(app: App, text: str, count: int) -> set[int]:
    page = app.ranker.page(app.words.read(text), app.index.view(), 0, count)
    return {result.id for result in page.results}


def overlap(app: App, case: Row | Mapping[str, str]) -> float:
    """Returns the share of the brief's top nine that are in the keywords' top eighteen."""
    shared = top(app, case["brief"], BRIEF_TOP) & top(app, case["keywords"], KEYWORDS_TOP)
    return len(shared) / BRIEF_TOP


def long_brief_ms(app: App, cases: Sequence[Row], language: str) -> float:
    """Times the first reading of briefs joined to 300 words, in CPU time over all threads."""
    text, briefs = "", cycle(case["brief"] for case in cases if case["language"] == language)
    while len(text.split() if language == "en" else text) < LONG_BRIEF[language]:
        text += f"{next(briefs)}\n"
    start = process_time()
    app.words.read(text[:MAX_QUERY_LENGTH])
    return (process_time() - start) * 1000


def main(data: Path, file: Path) -> None:
    cases = read_rows(file, ("language", "brief", "keywords"))
    languages = sorted({case["language"] for case in cases})
    jobs = json.loads(JOBS.read_text(encoding="utf-8"))
    library, rows = indexed(data / "gallery").library, []
    for name, app in {"full": App(library, ModelStore()), "colour": App(library, None)}.items():
        app.warm()
        times = [round(long_brief_ms(app, cases, language)) for language in languages]
        scores = np.array([overlap(app, case) for case in cases])
        means = [scores[[case["language"] == each for case in cases]].mean() for each in languages]
        on_jobs = np.mean([overlap(app, job) for job in jobs])
        rows.append([name, len(cases), scores.mean(), *means, on_jobs, *times])
    timed = (f"300 words, {language}: CPU ms" for language in languages)
    print_table(["Engine", "Briefs", "Overlap", *languages, "Jobs' overlap", *timed], rows)
    found = np.array([(len(outline(job["brief"]).parts), len(job["parts"])) for job in jobs])
    right, in_parts = found[:, 0] == found[:, 1], found[:, 1] > 0
    print_table(
        ["Jobs", "Right number of parts", "of those in parts", "of the others"],
        [[len(jobs), right.mean(), right[in_parts].mean(), right[~in_parts].mean()]],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", type=Path, default=CASES, help="language,brief,keywords")
    arguments = parser.parse_args()
    main(arguments.data, arguments.cases)
