"""The command menu, in each language."""

import logging

from telegram import Bot, BotCommandScope, BotCommandScopeChat, BotCommandScopeDefault
from telegram.error import BadRequest, Forbidden

from bot.conversation.router import Conversation
from bot.telegram import storage_desk
from bot.texts import LANGUAGES, say

logger = logging.getLogger(__name__)


async def publish_menus(bot: Bot, conversation: Conversation) -> None:
    await _publish(bot, conversation, BotCommandScopeDefault(), owner=False)
    for owner in conversation.services.access.owners:
        await publish_owner_menu(bot, conversation, owner)


async def publish_owner_menu(bot: Bot, conversation: Conversation, owner: int) -> None:
    try:
        await _publish(bot, conversation, BotCommandScopeChat(owner), owner=True)
    except (BadRequest, Forbidden):
        logger.info("Owner %d has yet to open the bot in Telegram and press Start", owner)


async def _publish(
    bot: Bot, conversation: Conversation, scope: BotCommandScope, *, owner: bool
) -> None:
    for language in LANGUAGES:
        menu = conversation.menu(language, owner=owner)
        if owner:
            menu |= {name: say(language, f"telegram.menu_{name}") for name in storage_desk.COMMANDS}
        # English also serves every language that has no menu of its own.
        code = None if language == "en" else language
        await bot.set_my_commands(list(menu.items()), scope, code)
