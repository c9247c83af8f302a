"""The Telegram part of `moodlens doctor`. It only reads, so a running bot is not disturbed."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from telegram import Bot, User
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.conversation.services import Services
from bot.findings import Finding, State
from bot.redaction import Redactor
from bot.settings import TELEGRAM_CLOUD, Settings
from bot.telegram.client import make_bot
from bot.telegram.commands import channel_problem
from bot.telegram.errors import NO_FILES, REJECTED_TOKEN, UNREACHABLE_FIX, VERSION_FIX
from bot.telegram.receiving import check_ports
from bot.telegram.stores import FileIdStore
from bot.texts import say
from lexicon.errors import MoodlensError


def check_telegram(settings: Settings, services: Services) -> list[Finding]:
    async def collect() -> list[Finding]:
        return [finding async for finding in _findings(settings, services)]

    redact = Redactor(settings)
    return [replace(found, text=redact(found.text)) for found in asyncio.run(collect())]


async def _findings(settings: Settings, services: Services) -> AsyncIterator[Finding]:
    try:
        async with make_bot(settings) as bot:
            yield Finding("telegram", State.OK, f"The token is that of {bot.name}.")
            if settings.telegram_api_url.rstrip("/") != TELEGRAM_CLOUD:
                yield await _own_server(bot)
            yield _inline(bot.bot)
            yield _privacy(bot.bot)
            yield await _uploader(bot, services)
            yield await _webhook(bot, settings)
    except MoodlensError as error:
        yield Finding("telegram", State.PROBLEM, str(error))
    except InvalidToken:
        yield Finding("telegram", State.PROBLEM, REJECTED_TOKEN)
    except TelegramError as error:
        text = f"Cannot reach Telegram ({str(error)[:200]}). {UNREACHABLE_FIX}"
        yield Finding("telegram", State.PROBLEM, text)
    except (KeyError, TypeError):  # How the library meets an answer that lacks a field.
        yield Finding("telegram", State.PROBLEM, f"An answer could not be read. {VERSION_FIX}")


async def _own_server(bot: Bot) -> Finding:
    """Fetches a file as a photo would be fetched. Every bot may fetch the topic icons."""
    log_out = (
        "Before a bot first uses its own server, call logOut at api.telegram.org, or it may miss "
        "messages."
    )
    icons = await bot.get_forum_topic_icon_stickers()
    if not icons:
        return Finding("server", State.NOTE, f"It needs --local to hand over photos. {log_out}")
    file = await icons[0].get_file()
    try:
        await file.download_as_bytearray()
    except (InvalidToken, OSError):  # The library raises InvalidToken for any 404.
        return Finding("server", State.PROBLEM, f"{NO_FILES} {log_out}")
    return Finding("server", State.OK, f"It hands over files. {log_out}")


def _inline(me: User) -> Finding:
    if me.supports_inline_queries:
        text = "On. For chosen results to count as votes, send @BotFather /setinlinefeedback."
        return Finding("inline", State.OK, text)
    text = "Off. To search from any chat, send @BotFather /setinline, then /setinlinefeedback."
    return Finding("inline", State.NOTE, text)


def _privacy(me: User) -> Finding:
    if not me.can_join_groups:
        text = "The bot cannot be added to groups. To allow that, send @BotFather /setjoingroups."
        return Finding("groups", State.NOTE, text)
    if me.can_read_all_group_messages:
        text = (
            "Privacy mode is off: the bot gets every group message, and answers @mentions too. "
            "To turn it on, send @BotFather /setprivacy and add the bot to its groups again."
        )
        return Finding("groups", State.NOTE, text)
    return Finding("groups", State.OK, "Privacy mode is on: groups use commands and replies.")


async def _uploader(bot: Bot, services: Services) -> Finding:
    if not services.access.owners:
        text = "The bot has no owner yet. Open the link that `moodlens serve` prints."
        return Finding("storage", State.NOTE, text)
    if channel := FileIdStore(services.database, bot.id).channel():
        if problem := await channel_problem(bot, channel):
            return Finding("storage", State.PROBLEM, say("en", problem))
        return Finding("storage", State.OK, "Inline pictures are copied to a private channel.")
    try:
        await bot.get_chat(services.access.host)
    except BadRequest:
        text = f"Owner {services.access.host} has no chat with the bot. Press Start at {bot.link}."
        return Finding("storage", State.PROBLEM, text)
    text = "Inline pictures pass through the owner's chat. For a channel, send the bot /storage."
    return Finding("storage", State.NOTE, text)


async def _webhook(bot: Bot, settings: Settings) -> Finding:
    info, wanted = await bot.get_webhook_info(), settings.telegram_webhook_url
    if not wanted and not info.url:
        return Finding("webhook", State.OK, "None, so the bot polls.")
    if not wanted:
        text = "One is set, and `moodlens serve` removes it. To keep it, set TELEGRAM_WEBHOOK_URL."
        return Finding("webhook", State.NOTE, text)
    check_ports(settings)
    if info.url != wanted:
        text = "TELEGRAM_WEBHOOK_URL is not registered yet. `moodlens serve` does that."
        return Finding("webhook", State.NOTE, text)
    # Telegram goes on reporting its last error long after deliveries have resumed.
    if info.last_error_message and info.pending_update_count:
        cause, port = " ".join(info.last_error_message.split()), settings.telegram_webhook_port
        text = (
            f"Telegram cannot deliver to it: {cause}. Run `moodlens serve`, and forward "
            f"TELEGRAM_WEBHOOK_URL to port {port}."
        )
        return Finding("webhook", State.PROBLEM, text)
    return Finding("webhook", State.OK, "Registered, and deliveries are not failing.")
