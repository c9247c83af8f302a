"""Chinese names of subjects against their English ones: python -m benchmarks.names DATA_FOLDER"""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.libraries import indexed
from benchmarks.ranking import Ranker, plain_search
from benchmarks.rated import search
from benchmarks.tables import print_table
from core.analysis.pictures import Rows
from core.app import App
from lexicon.script import normalise
from lexicon.spreadsheet import Row, read_rows
from lexicon.unknown.translation import translate

CASES = Path(__file__).with_name("cases") / "names.csv"
TOP = 3


def translated_search(app: App, text: str) -> Rows:
    """The dictionary alone, without the reader's own treatment of Chinese."""
    return search(app, translate(normalise(text)) or text)


def agreement(app: App, ranker: Ranker, cases: Sequence[Row]) -> float:
    """The share of Chinese names whose first results hold the English name's best picture."""
    hits = 0
    for case in cases:
        best = ranker(app, case["english"])[:1]
        hits += bool(set(best) & set(ranker(app, case["chinese"])[:TOP]))
    return hits / len(cases)


def main(data: Path) -> None:
    app, cases = indexed(data / "gallery"), read_rows(CASES, ("english", "chinese"))
    rankers = {
        "Plain embedding search": plain_search,
        "moodlens": search,
        "Translated whole, then searched": translated_search,
    }
    print_table(
        ["Chinese names", "n", f"Top {TOP} hold the English name's best"],
        ([name, len(cases), agreement(app, ranker, cases)] for name, ranker in rankers.items()),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
