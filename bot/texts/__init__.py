"""The catalogue: every text that a chat or a page shows, in English and Chinese."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # It brings in numpy, and --help must be instant.
    from lexicon.query import Language

LANGUAGES: "tuple[Language, ...]" = ("en", "zh")


@cache
def catalogue() -> "dict[str, dict[Language, str]]":
    """Every text, by "file.name", such as "search.weak"."""
    return {
        f"{path.stem}.{name}": versions
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, versions in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def say(language: "Language", key: str, /, **values: object) -> str:
    return catalogue()[key][language].format(**values)
