"""Errors and notices as data, for an adapter to word in its user's language."""

from importlib import import_module


class MoodlensError(Exception):
    """Something that the user can fix. Unless it is a `Problem`, its message is already worded."""


class Notice:
    """Something to tell the user: a code for what happened, and the values that go with it."""

    def __init__(self, code: str, /, **values: object) -> None:
        self.code = code
        self.values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Notice) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{self.code} {self.values}"

    def __str__(self) -> str:
        return str(import_module("bot.texts.errors").explain(self))


class Problem(Notice, MoodlensError):
    """A notice that is raised."""
