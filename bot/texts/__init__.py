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
        for name, versions in _texts(path.stem).items()
    }


def say(language: "Language", key: str, /, **values: object) -> str:
    file, _, name = key.partition(".")
    return _texts(file)[name][language].format(**values)


@cache
def _texts(file: str) -> "dict[str, dict[Language, str]]":
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text(encoding="utf-8"))
