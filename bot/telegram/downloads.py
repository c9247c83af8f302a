"""Fetches the pictures that people send, into memory."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from telegram import Bot, Document, PhotoSize
from telegram.error import InvalidToken, TelegramError

from bot.telegram.errors import NO_FILES, Refusal
from bot.telegram.retrying import retry

logger = logging.getLogger(__name__)

# Only a self-hosted server hands over more than 20 MB.
MAX_BYTES = 100 * 2**20
PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Downloads:
    pictures: tuple[bytes, ...]
    problems: tuple[str, ...]
    """For each of the others, the catalogue's key for what went wrong."""


async def download(bot: Bot, files: Sequence[PhotoSize | Document]) -> Downloads:
    results = await asyncio.gather(*(_fetched(bot, file) for file in files))
    return Downloads(
        tuple(result for result in results if isinstance(result, bytes)),
        tuple(result for result in results if isinstance(result, str)),
    )


async def _fetched(bot: Bot, sent: PhotoSize | Document) -> bytes | str:
    if (sent.file_size or 0) > MAX_BYTES:
        return "telegram.too_big"
    try:
        file = await bot.get_file(sent.file_id)
        # A server run with --local names a file on its own disk.
        if (path := Path(file.file_path or "")).is_absolute():
            return await asyncio.to_thread(path.read_bytes)
        return bytes(await retry(file.download_as_bytearray, PATIENCE_SECONDS, repeatable=True))
    # The library raises InvalidToken for any 404.
    except (InvalidToken, OSError):
        logger.warning(NO_FILES)
        return "telegram.no_files"
    except TelegramError as error:
        if Refusal.FILE_TOO_BIG.matches(error):
            return "telegram.too_big"
        logger.warning("Could not download a picture from Telegram: %s", error)
        return "telegram.download_failed"
