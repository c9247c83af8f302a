"""What a share or a search covers: whole folders of the library, and subfolders."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from core.store.paths import below, printable


@dataclass(frozen=True)
class Subfolder:
    """A directory inside a library folder. Its files stay that folder's."""

    folder: int
    path: Path
    within: bytes
    """Its stored path in the folder."""

    @property
    def name(self) -> str:
        """The last part of its path, which is all that a chat may see."""
        return printable(self.path.name)

    @property
    def scope(self) -> "Subfolder":
        return self


Scope: TypeAlias = int | Subfolder
"""A folder's id, or a subfolder."""


def folder_of(scope: Scope) -> int:
    return scope if isinstance(scope, int) else scope.folder


def prefix_of(scope: Scope) -> bytes:
    """What the stored paths of its files start with."""
    return b"" if isinstance(scope, int) else below(scope.within)[0]


def holds(scopes: Collection[Scope], folder: int, path: bytes) -> bool:
    """Whether any of the scopes covers this stored path."""
    return any(folder_of(each) == folder and path.startswith(prefix_of(each)) for each in scopes)
