import logging
from urllib.parse import quote, quote_plus

import pytest

from bot.runtime.logs import configure_logging
from bot.settings import Settings

TOKEN = "7000001:AAH-a_token_like_the_real_ones_0123456"
PASSWORD = "open sesame/芝麻"
SETTINGS = Settings(
    telegram_bot_token=TOKEN,
    telegram_proxy="socks5://proxyuser:p%40ssw0rd@127.0.0.1:1080",
    web_password=PASSWORD,
    log_level="debug",
)

pytestmark = pytest.mark.usefixtures("logging_restored")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"https://api.example/bot{TOKEN}/getMe", "a_token"),
        (quote(TOKEN), "a_token"),
        (TOKEN.partition(":")[2], "a_token"),
        ("999999:some-other-bots-token-0123456789abc", "other-bots"),
        ("socks5://proxyuser:p%40ssw0rd@127.0.0.1:1080", "proxyuser"),
        ("password p@ssw0rd", "ssw0rd"),
        (PASSWORD, "sesame"),
        (quote(PASSWORD, safe="").lower(), "sesame"),
        (quote_plus(PASSWORD), "sesame"),
    ],
)
def test_secrets_are_redacted_in_messages_and_tracebacks(capsys, text, secret):
    configure_logging(SETTINGS)
    try:
        raise RuntimeError("outer") from ValueError(text)
    except RuntimeError:
        logging.getLogger("some.library").exception("Failed at %s", text)
    logs = capsys.readouterr().err
    assert secret not in logs and logs.count("[redacted]") == 2 and "Traceback" in logs


def test_one_line_each_and_quiet_libraries(capsys):
    configure_logging(SETTINGS)
    configure_logging(SETTINGS)
    logging.getLogger("httpx").info("a request")
    logging.getLogger("telegram.Bot").debug("someone's message")
    logging.getLogger("core.store").debug("a name\nwith a break")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith(r"DEBUG   a name\nwith a break")


def test_control_codes_are_escaped_in_messages_and_tracebacks(capsys):
    configure_logging(SETTINGS)
    name = "海\x1b[2J\x9b\u202e\r\n2030-01-01 forged"
    logging.getLogger("core.store").warning("Skipped %s", name, exc_info=ValueError(name))
    first, *rest = capsys.readouterr().err.rstrip().split("\n")
    assert first.endswith(r"Skipped 海\x1b[2J\x9b\u202e\r\n2030-01-01 forged")
    assert rest and all(line.isprintable() and line.startswith(" ") for line in rest)
