"""What Telegram's errors mean, and how they are reported."""

import logging
from enum import Enum

from telegram.error import Forbidden, NetworkError, TelegramError
from telegram.ext import ContextTypes

from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

MALFORMED_TOKEN = (
    "TELEGRAM_BOT_TOKEN is not a bot token. Copy the whole of it from @BotFather: digits, a colon, "
    "then about 35 characters."
)
REJECTED_TOKEN = (
    "Telegram rejected TELEGRAM_BOT_TOKEN. Copy the current one from @BotFather (/mybots, API "
    "Token), and check TELEGRAM_API_URL if you set it."
)
VERSION_FIX = "Update the Bot API server if you host it, or else moodlens."
NO_FILES = (
    "The Bot API server at TELEGRAM_API_URL hands over no files, so photos cannot be read. Run it "
    "with --local, and let moodlens read its data folder at the same path."
)
UNREACHABLE_FIX = "Check the network, TELEGRAM_PROXY and TELEGRAM_API_URL."


class Unavailable(NetworkError):
    """A gateway answered 502 or 503, so the call had no effect."""


class BadRequestCause(Enum):
    """Causes that Telegram tells apart only by their description, as all have status 400."""

    BAD_FILE = ("file", "photo_", "media_", "document_")
    EXPIRED_QUERY = ("query is too old",)
    FILE_TOO_BIG = ("file is too big",)
    NO_ACCESS = ("chat not found", "rights")
    NO_MEDIA_RIGHTS = ("rights to send photos", "rights to send documents")
    NOT_MODIFIED = ("not modified",)

    def matches(self, error: TelegramError) -> bool:
        """Whether the error has this cause. The library changes the case of descriptions."""
        return any(phrase in error.message.lower() for phrase in self.value)


async def on_error(_: object, context: ContextTypes.DEFAULT_TYPE) -> None:
    """Logs the failure of a handler or task."""
    log_error(context.error)


def log_error(error: BaseException | None) -> None:
    """Logs an expected failure in one line, and any other with its traceback."""
    if isinstance(error, Forbidden):
        logger.info("Telegram did not deliver a reply: %s", error)
    elif isinstance(error, TelegramError):
        level = logging.DEBUG if BadRequestCause.EXPIRED_QUERY.matches(error) else logging.WARNING
        logger.log(level, "A call to Telegram failed: %s", error)
    elif isinstance(error, MoodlensError):
        logger.warning("%s", error)
    elif error:
        logger.error("Could not handle an update", exc_info=error)
