"""Inline queries: the conversation's offers, as far as Telegram already has their images."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from telegram import (
    Bot,
    ChosenInlineResult,
    InlineQuery,
    InlineQueryResultCachedPhoto,
    InlineQueryResultsButton,
)
from telegram.constants import InlineKeyboardMarkupLimit, ParseMode
from telegram.error import BadRequest

from bot.conversation.actions import Restart
from bot.conversation.inline import InlineAnswer, InlineResult, InlineSearch, query_for
from bot.conversation.messages import Button, Message, Post, Reply
from bot.conversation.router import Conversation
from bot.people.access import Sender
from bot.telegram.errors import BadRequestCause
from bot.telegram.markup import CAPTION_LIMIT, as_html, keyboard
from bot.telegram.members import Members
from bot.telegram.uploader import InlineUploader
from bot.texts import say

WAIT_SECONDS = 1.8
# A query that lasts this long is taken for the last prefix.
TYPING_SECONDS = 0.4
START_PARAMETER = "inline"


@dataclass
class _Typing:
    """One person's newest query, and the copying that it set off."""

    query: InlineQuery
    copying: asyncio.Task[None] | None = None


class InlineMode:
    """Answers inline queries, and counts a chosen result as a vote."""

    def __init__(
        self, conversation: Conversation, members: Members, uploader: InlineUploader
    ) -> None:
        self._search = InlineSearch(conversation)
        self._languages = conversation.services.languages
        self._members = members
        self._store = uploader.store
        self._uploader = uploader
        self._newest: WeakValueDictionary[int, _Typing] = WeakValueDictionary()

    async def on_query(self, query: InlineQuery) -> None:
        deadline, person = time.monotonic() + WAIT_SECONDS, query.from_user.id
        if (earlier := self._newest.get(person)) and earlier.copying:
            earlier.copying.cancel()
        typing = self._newest[person] = _Typing(query)
        # Lets the rest of a batch of updates arrive, so that a backlog costs one search.
        await asyncio.sleep(0)
        sender = await self._members.sender(query.from_user)
        if not self._is_newest(typing):
            return
        offset = int(query.offset) if query.offset.isdecimal() else 0
        found = await asyncio.to_thread(self._search.search, sender, query.query, offset)
        try:
            await self._answer(typing, sender, found, deadline)
        except BadRequest as error:
            if not BadRequestCause.BAD_FILE.matches(error):
                raise
            await self._forget_rejected(query.get_bot(), found.offers)
            await self._answer(typing, sender, found, deadline)

    async def on_choice(self, choice: ChosenInlineResult) -> None:
        sender = await self._members.sender(choice.from_user)
        await asyncio.to_thread(self._search.chosen, sender, choice.result_id)

    def _is_newest(self, typing: _Typing) -> bool:
        return self._newest.get(typing.query.from_user.id) is typing

    async def _answer(
        self, typing: _Typing, sender: Sender, found: InlineAnswer, deadline: float
    ) -> None:
        ids = self._file_ids(found.offers)
        if any(offer.key not in ids for offer in found.offers) and self._is_newest(typing):
            typing.copying = self._uploader.start_job(self._copy(typing, found.offers))
            await asyncio.wait([typing.copying], timeout=max(0, deadline - time.monotonic()))
            sender = await self._members.sender(typing.query.from_user)
            permitted = await asyncio.to_thread(self._search.permitted, sender, found.offers)
            found, ids = replace(found, offers=permitted), self._file_ids(permitted)
        results = [_result(offer, ids[offer.key]) for offer in found.offers if offer.key in ids]
        complete, hint = len(results) == len(found.offers), found.hint
        if not complete:
            hint = say(self._languages.of(sender, typing.query.query), "telegram.preparing")
        await typing.query.answer(
            results,
            # Telegram's cache would go on offering a picture after it was hidden or unshared.
            cache_time=0,
            is_personal=True,
            # The next page would cancel the copying of this one.
            next_offset=str(found.next_offset) if complete and found.next_offset else "",
            button=InlineQueryResultsButton(hint, start_parameter=START_PARAMETER)
            if hint
            else None,
        )

    async def _copy(self, typing: _Typing, offers: Sequence[InlineResult]) -> None:
        if not typing.query.offset:
            await asyncio.sleep(TYPING_SECONDS)
        await self._uploader.copy(offers)

    def _file_ids(self, offers: Sequence[InlineResult]) -> dict[str, str]:
        return self._store.file_ids(offer.key for offer in offers)

    async def _forget_rejected(self, bot: Bot, offers: Sequence[InlineResult]) -> None:
        """Finds and forgets bad file ids. One fails a whole answer, whose error names none."""
        ids = self._file_ids(offers)
        probes = await asyncio.gather(*map(bot.get_file, ids.values()), return_exceptions=True)
        bad = [key for key, probe in zip(ids, probes, strict=True) if isinstance(probe, BadRequest)]
        await asyncio.to_thread(self._store.forget, bad or ids)


def with_share_buttons(reply: Reply, message: Message, conversation: Conversation) -> Reply:
    """Adds to each page of results a button that hands its search to inline mode."""

    def shareable(post: Post) -> Post:
        buttons = [button for row in (*post.choices, *post.buttons) for button in row]
        # Only a search's page can be started over.
        token = next((b.action.token for b in buttons if isinstance(b.action, Restart)), "")
        if not token or len(buttons) >= InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER:
            return post
        search = conversation.services.history.get(token, message.chat)
        caller = conversation.caller(message.sender, message.group)
        if not (search and caller):
            return post
        share = Button(caller.say("telegram.share"), inline=query_for(caller, search))
        *rows, last = post.buttons
        return replace(post, buttons=(*rows, (*last, share)))

    return replace(reply, posts=tuple(map(shareable, reply.posts)))


def _result(offer: InlineResult, file_id: str) -> InlineQueryResultCachedPhoto:
    return InlineQueryResultCachedPhoto(
        offer.id,
        file_id,
        caption=as_html(offer.caption, CAPTION_LIMIT),
        parse_mode=ParseMode.HTML,
        reply_markup=keyboard([offer.buttons]),
    )
