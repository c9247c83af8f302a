"""Names for a file that is replaced while it may be mapped, which Windows does not allow.

There `name.suffix` is followed by `name.1.suffix` and so on, and is removed once it is unused.
"""

from contextlib import suppress
from pathlib import Path


def generations(path: Path) -> list[Path]:
    """Those that exist, the latest last."""
    numbered = path.parent.glob(f"{path.stem}.[0-9]*{path.suffix}")
    return [*([path] if path.exists() else []), *sorted(filter(_number, numbered), key=_number)]


def latest(path: Path) -> Path:
    return [path, *generations(path)][-1]


def vacate(path: Path) -> Path:
    """Removes each generation that can be removed, and names the next."""
    remove(generations(path))
    left = generations(path)
    return path.with_suffix(f".{_number(left[-1]) + 1}{path.suffix}") if left else path


def remove(paths: list[Path]) -> None:
    """Passes over those that are in use. Elsewhere, whoever has one mapped can read on."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _number(path: Path) -> int:
    number = path.stem.partition(".")[2]
    return int(number) if number.isdecimal() else 0
