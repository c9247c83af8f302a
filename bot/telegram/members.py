"""Which allowed groups someone is in now. Inline queries come with no chat to go by."""

import asyncio
from dataclasses import replace
from itertools import compress

from cachetools import TTLCache
from telegram import Bot, Chat, ChatMember, ChatMemberRestricted, User
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.people.access import Access, Sender
from bot.telegram.incoming import sender_of

REMEMBER_SECONDS = 30
REMEMBERED_GROUPS = 1000
_PRESENT = (ChatMember.OWNER, ChatMember.ADMINISTRATOR, ChatMember.MEMBER)


class Members:
    """Asks Telegram who is in the allowed groups."""

    def __init__(self, bot: Bot, access: Access) -> None:
        self._bot = bot
        self._access = access
        # Only absence is remembered: a large group does not announce that someone left.
        self._absent: TTLCache[int, set[int]] = TTLCache(REMEMBERED_GROUPS, REMEMBER_SECONDS)

    async def sender(self, user: User) -> Sender:
        """Returns the user as a sender, with the allowed groups that they are in."""
        groups = [] if user.id in self._access.owners else self._access.groups()
        present = await asyncio.gather(*(self._is_in(group, user.id) for group in groups))
        return replace(sender_of(user), groups=tuple(compress(groups, present)))

    async def on_change(self, group: Chat) -> None:
        """Forgets who is absent from a group, since someone may have joined."""
        self._absent.pop(group.id, None)

    async def _is_in(self, group: int, person: int) -> bool:
        absent = self._absent.setdefault(group, set())
        if person in absent:
            return False
        try:
            if _is_present(await self._bot.get_chat_member(group, person)):
                return True
        except (BadRequest, Forbidden):
            pass
        except TelegramError:
            return False
        absent.add(person)
        return False


def _is_present(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status in _PRESENT
