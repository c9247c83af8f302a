"""Takes secrets out of texts that are logged or shown."""

import re
from collections.abc import Iterator
from urllib.parse import quote, quote_plus, unquote

from bot.settings import Settings

REDACTED = "[redacted]"
_ANY_TOKEN = r"\d{5,}(?::|%3A)[\w-]{30,}"
_USER_INFO = re.compile(r"(?<=://)[^/\s]+(?=@)")


class Redactor:
    """Replaces the settings' secrets, in any of their encodings, in a text."""

    def __init__(self, settings: Settings) -> None:
        forms = {form for secret in _secrets(settings) if secret for form in _forms(secret)}
        longest_first = map(re.escape, sorted(forms, key=len, reverse=True))
        patterns = [_USER_INFO.pattern, _ANY_TOKEN, *longest_first]
        self._pattern = re.compile("|".join(patterns), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(REDACTED, text)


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
