"""What a check of the installation found."""

from dataclasses import dataclass
from enum import Enum, auto


class State(Enum):
    """How a check turned out."""

    OK = auto()
    NOTE = auto()
    PROBLEM = auto()


@dataclass(frozen=True)
class Finding:
    """The result of one check."""

    topic: str
    state: State
    text: str
    """One line. For a problem, it ends with the fix."""
