from dataclasses import dataclass
from enum import Enum, auto


class State(Enum):
    OK = auto()
    NOTE = auto()
    PROBLEM = auto()


@dataclass(frozen=True)
class Finding:
    topic: str
    state: State
    text: str
    """One line. For a problem, it ends with the fix."""
