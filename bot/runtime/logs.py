"""Logs: one line each, on standard error, with no secret in them."""

import logging
import sys

from bot.redaction import Redactor
from bot.settings import Settings
from bot.texts.control_codes import escape_control_codes
from bot.texts.errors import explain_in_log

OWN_LOGGERS = ("bot", "core", "lexicon")


class _Formatter(logging.Formatter):
    def __init__(self, redact: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._redact = redact

    def formatMessage(self, record: logging.LogRecord) -> str:
        return escape_control_codes(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        # A traceback is indented, so that a line break in a name cannot pass for a new entry.
        lines = self._redact(super().format(record)).split("\n")
        return "\n  ".join(map(escape_control_codes, lines))


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(explain_in_log)
    handler.setFormatter(_Formatter(Redactor(settings)))
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Libraries stay quiet even when debugging: theirs are the lines with people's messages.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    for name in OWN_LOGGERS:
        logging.getLogger(name).setLevel(level)
    # It raises each failure that it logs, and even its critical lines quote people's messages.
    logging.getLogger("telegram").setLevel(logging.CRITICAL + 1)
    logging.captureWarnings(True)
    sys.excepthook = lambda *error: logging.critical("Stopped by an error", exc_info=error)
