"""Logs: one line each, on standard error, with no secret in them."""

import logging
import re
import sys
from collections.abc import Iterator
from urllib.parse import quote, quote_plus, unquote

from bot.settings import Settings
from bot.texts.control_codes import escape_control_codes
from bot.texts.errors import explain_in_log

OWN_LOGGERS = ("bot", "core", "lexicon")
REDACTED = "[redacted]"
_ANY_TOKEN = r"\d{5,}(?::|%3A)[\w-]{30,}"
_USER_INFO = re.compile(r"(?<=://)[^/\s]+(?=@)")


class Redactor:
    def __init__(self, settings: Settings) -> None:
        forms = {form for secret in _secrets(settings) if secret for form in _forms(secret)}
        longest_first = map(re.escape, sorted(forms, key=len, reverse=True))
        patterns = [_USER_INFO.pattern, _ANY_TOKEN, *longest_first]
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(REDACTED, text)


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


def _secrets(settings: Settings) -> Iterator[str]:
    for secret in (settings.web_password, settings.telegram_webhook_secret):
        if secret:
            yield secret.get_secret_value()
    if settings.telegram_bot_token:
        token = settings.telegram_bot_token.get_secret_value()
        yield from (token, token.partition(":")[2])
    proxy = settings.telegram_proxy.get_secret_value() if settings.telegram_proxy else ""
    for user_info in _USER_INFO.findall(f"{proxy} {settings.telegram_api_url}"):
        yield from (user_info, user_info.partition(":")[2])


def _forms(secret: str) -> Iterator[str]:
    for plain in (secret, unquote(secret)):
        yield from (
            plain,
            quote(plain),
            quote(plain, safe=""),
            quote_plus(plain),
            repr(plain)[1:-1],
        )
