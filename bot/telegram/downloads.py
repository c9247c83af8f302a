"""Fetches the pictures that people send, into memory."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from telegram import Bot, Document, File, PhotoSize, Sticker
from telegram.error import InvalidToken, TelegramError

from bot.conversation.uploads import room_for
from bot.telegram.errors import NO_FILES, BadRequestCause
from bot.telegram.retrying import retry
from core.imaging.budget import Budget

T = TypeVar("T")
logger = logging.getLogger(__name__)

# Only a self-hosted server hands over more than 20 MB.
MAX_BYTES = 100 * 2**20
PATIENCE_SECONDS = 20
BYTES_IN_TRANSIT = 20 * 2**20
"""Of one album at a time, because the library makes copies of a file as it arrives."""
COPIES_IN_TRANSIT = 2
WORTH_COLLECTING = 2 * 2**20


@dataclass(frozen=True)
class Downloaded:
    """The pictures that were fetched for a message, and why any others were not."""

    pictures: tuple[bytes | Path, ...]
    problems: tuple[str, ...]
    """For each of the others, the catalogue's key for what went wrong."""


@asynccontextmanager
async def download(
    bot: Bot, files: Sequence[PhotoSize | Document | Sticker]
) -> AsyncIterator[Downloaded]:
    """Waits until there is room for the files, and keeps that room until the block ends."""
    found = await asyncio.gather(*(_or_problem(_located(bot, file)) for file in files))
    length = sum(_length(file) for file in found if isinstance(file, File))
    async with room_for(length + COPIES_IN_TRANSIT * min(length, BYTES_IN_TRANSIT)):
        transit = Budget(BYTES_IN_TRANSIT)
        results = await asyncio.gather(*(_or_problem(_fetched(file, transit)) for file in found))
        yield Downloaded(
            tuple(result for result in results if not isinstance(result, str)),
            tuple(result for result in results if isinstance(result, str)),
        )


async def _located(bot: Bot, sent: PhotoSize | Document | Sticker) -> File | Path | str:
    if (sent.file_size or 0) > MAX_BYTES:
        return "telegram.too_big"
    file = await bot.get_file(sent.file_id)
    # A server run with --local names a file on its own disk, which is read only to be decoded.
    if (path := Path(file.file_path or "")).is_absolute():
        await asyncio.to_thread(lambda: path.open("rb").close())
        return path
    return file


async def _fetched(file: File | Path | str, transit: Budget) -> bytes | Path | str:
    if not isinstance(file, File):
        return file
    async with transit.awaited(_length(file)):
        data = bytes(await retry(file.download_as_bytearray, PATIENCE_SECONDS, repeatable=True))
        if len(data) > WORTH_COLLECTING:
            gc.collect()  # An httpx response is in a reference cycle, with its copy of the file.
        return data


def _length(file: File) -> int:
    return file.file_size or BYTES_IN_TRANSIT


async def _or_problem(work: Awaitable[T]) -> T | str:
    try:
        return await work
    # The library raises InvalidToken for any 404.
    except (InvalidToken, OSError):
        logger.warning(NO_FILES)
        return "telegram.no_files"
    except TelegramError as error:
        if BadRequestCause.FILE_TOO_BIG.matches(error):
            return "telegram.too_big"
        logger.warning("Could not download a picture from Telegram: %s", error)
        return "telegram.download_failed"
