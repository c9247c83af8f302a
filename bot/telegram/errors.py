"""What Telegram's errors mean, and how they are reported."""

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
