"""A strict Telegram Bot API server on loopback, with people to drive it.

    with BotApiServer(flood_window=2) as server:
        ...  # start the bot with server.token and server.url
        ann = server.user(1, "zh-hans")
        ann.say("安静")
        reply = ann.next_message()
        assert ann.press(reply, "👍").wait().text
        server.wait_for(lambda: reply.edits)

        club = server.group(-100, [ann], forum=True)
        ann.say(f"/mood@{server.username} calm", chat=club, topic=7)
        assert club.next_message().thread_id == 7

        posted = ann.choose(ann.inline("calm").wait(), 0, chat=club)
        ann.press(posted, "👍").wait()

        server.fail("sendPhoto", 429, retry_after=1)
        assert server.rejected == []

A `telegram.Bot` takes `base_url=f"{server.url}/bot"` and `base_file_url=f"{server.url}/file/bot"`.
The waiting calls block, so run the bot in another thread or process. Times are `time.monotonic()`.

Where Telegram would quietly drop part of a request (a ninth button in a row, an album's keyboard),
this server refuses it. Markdown, reply keyboards and files given by URL are not modelled.
"""

from .people import Group, User
from .records import Call, CallbackAnswer, Chat, InlineAnswer, Message
from .server import BotApiServer

__all__ = [
    "BotApiServer",
    "Call",
    "CallbackAnswer",
    "Chat",
    "Group",
    "InlineAnswer",
    "Message",
    "User",
]
