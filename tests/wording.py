import re

from bot.texts.errors import explain


def worded(pattern):
    """A `check` for `pytest.raises`: what the user would read matches the pattern."""
    return lambda error: bool(re.search(pattern, explain(error)))
