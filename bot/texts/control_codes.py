"""Keeps names that other people chose from steering a terminal or forging a line in the log."""

import re

# C0 and C1 controls, line separators, and the codes that reorder text.
CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_control_codes(text: str) -> str:
    """Writes each control code, line breaks included, as a visible escape."""
    return CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), text)
