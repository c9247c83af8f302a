"""Errors and notices as data, for an adapter to word in its user's language."""


class MoodlensError(Exception):
    """Something that the user can fix. Unless it is a `Problem`, its message is already worded."""


class Notice:
    """Something to tell the user: a code for what happened, and the values that go with it."""

    code = ""

    def __init__(self, code: str = "", /, **values: object) -> None:
        self.code = code or self.code
        self.values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Notice) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{self.code} {self.values}"

    __str__ = __repr__


class Problem(Notice, MoodlensError):
    """A notice that is raised."""
