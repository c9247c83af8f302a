import asyncio
import io
import json
import logging
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import telegram
from PIL import Image
from telegram import InlineKeyboardButton as Button
from telegram import InlineKeyboardMarkup, InlineQueryResultCachedPhoto, InputMediaPhoto, error

from tests.bot_api import BotApiServer

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def server():
    with BotApiServer() as server:
        yield server


@pytest.fixture
async def bot(server):
    async with telegram.Bot(server.token, f"{server.url}/bot", f"{server.url}/file/bot") as bot:
        yield bot


def png(width=200, height=100):
    file = io.BytesIO()
    Image.new("L", (width, height)).save(file, "PNG")
    return file.getvalue()


def keys(label="👍", **action):
    return InlineKeyboardMarkup.from_button(Button(label, **action))


async def drain(bot):
    updates = await bot.get_updates()
    if updates:
        await bot.get_updates(updates[-1].update_id + 1)
    return updates


async def test_a_conversation(server, bot):
    ann = server.user(1, "zh-hans")
    poll = asyncio.create_task(bot.get_updates(timeout=5))
    await asyncio.to_thread(server.wait_for, lambda: server.calls_to("getUpdates"))
    ann.send_photo(png(), "😀 /mood calm")
    message = (await poll)[0].message
    assert list(message.parse_caption_entities().values()) == ["/mood"]
    assert await (await message.photo[-1].get_file()).download_as_bytearray() == png()
    await message.reply_photo(
        png(), "<b>a &lt; b</b>", parse_mode="HTML", reply_markup=keys(callback_data="1")
    )
    reply = ann.next_message()
    assert (reply.text, reply.photo, reply.labels) == ("a < b", png(), ["👍"])
    answer = ann.press(reply, "👍")
    query = (await drain(bot))[-1].callback_query
    await query.answer("42")
    await query.edit_message_media(InputMediaPhoto(png(50, 50), "new"))
    assert (answer.wait().text, reply.photo, reply.labels) == ("42", png(50, 50), [])
    await bot.send_document(1, b"x", filename="a.css", disable_notification=True)
    await bot.delete_messages(1, [reply.id])
    document = ann.next_message()
    assert (document.file_name, document.silent, reply.deleted) == ("a.css", True, True)
    assert (await bot.get_chat(1)).type == "private"
    assert server.rejected == ann.unread(0) == []


async def test_refusals_are_recorded(server, bot):
    ann = server.user(1)
    gone = ann.say("hi")
    gone.deleted = True
    big = ann.send_document(bytes(20 * 2**20 + 1), "big.jpg")
    await bot.send_message(1, f"<b>{'&amp;' * 4096}</b>", "HTML")
    refused = {
        "too long": bot.send_message(1, "字" * 4097),
        "caption is too long": bot.send_photo(1, png(), "x" * 1025),
        "unsupported start tag": bot.send_message(1, "<br>", "HTML"),
        "find end tag": bot.send_message(1, "<b>x", "HTML"),
        "invalid_dimensions": bot.send_photo(1, png(9000, 300)),
        "as an album": bot.send_media_group(1, [InputMediaPhoto(png())] * 11),
        "data_invalid": bot.send_message(1, "x", reply_markup=keys(callback_data="字" * 22)),
        "text buttons": bot.send_message(1, "x", reply_markup=keys()),
        "thread not found": bot.send_message(1, "x", message_thread_id=1),
        "replied not found": bot.send_message(1, "x", reply_to_message_id=gone.id),
        "chat not found": bot.send_message(2, "x"),
        "type document as photo": bot.send_photo(1, big.file_id),
        "file is too big": bot.get_file(big.file_id),
        "command_invalid": bot.set_my_commands([("心情", "mood")]),
        "too old": bot.answer_callback_query("0"),
    }
    for problem, call in refused.items():
        with pytest.raises(error.BadRequest, match=f"(?i){problem}"):
            await call
    assert len(server.rejected) == len(refused)
    ann.block()
    with pytest.raises(error.Forbidden, match="blocked"):
        await bot.send_message(1, "x")
    server.bot_id += 1
    with pytest.raises(error.InvalidToken):
        await bot.get_me()


async def test_privacy_mode_topics_and_flood(server, bot):
    ann = server.user(1)
    club = server.group(-5, [ann], forum=True)
    for text in ("chatter", "/mood", "/mood@other_bot", f"/mood@{server.username}"):
        ann.say(text, chat=club, topic=7)
    [update] = await drain(bot)
    await update.message.reply_text("calm")
    ann.say("warmer", reply_to=club.next_message(), anonymous=True)
    [update] = await drain(bot)
    assert (update.message.message_thread_id, update.message.sender_chat.id) == (7, -5)
    await bot.send_media_group(-5, [InputMediaPhoto(png())] * 10)
    with pytest.raises(error.RetryAfter):
        await bot.send_media_group(-5, [InputMediaPhoto(png())] * 10)
    assert len(club.unread(0)) == 10


async def test_membership_and_migration(server, bot):
    ann, bob = server.user(1), server.user(2)
    club = server.group(-5, [ann, bob], bot=None)
    club.add_bot(ann, admin=True)
    bob.leave(club)
    club.migrate(-1005)
    ann.forward_from(server.channel(-6))
    updates = await drain(bot)
    assert updates[0].my_chat_member.new_chat_member.status == "administrator"
    assert updates[-2].message.migrate_from_chat_id == -5
    assert updates[-1].message.forward_origin.chat.id == -6
    assert (await bot.get_chat_member(-1005, 2)).status == "left"
    with pytest.raises(error.ChatMigrated, match="-1005"):
        await bot.send_message(-5, "x")
    await bot.leave_chat(-1005)
    with pytest.raises(error.Forbidden):
        await bot.send_message(-1005, "x")


@pytest.mark.parametrize("personal", [True, False])
async def test_inline_answers_are_shared_unless_personal(server, bot, personal):
    ann, bob = server.user(1), server.user(2)
    file_id = (await bot.send_photo(1, png())).photo[-1].file_id
    result = InlineQueryResultCachedPhoto("a", file_id, reply_markup=keys(callback_data="1"))
    answer = ann.inline("calm")
    with pytest.raises(error.BadRequest, match="duplicate"):
        await bot.answer_inline_query(answer.id, [result, result])
    await bot.answer_inline_query(answer.id, [result], is_personal=personal)
    assert bob.inline("calm").cached is not personal
    posted = ann.choose(answer.wait())
    bob.press(posted, "👍")
    *_, chosen, pressed = await drain(bot)
    await pressed.callback_query.edit_message_caption("liked")
    assert (chosen.chosen_inline_result.result_id, posted.text) == ("a", "liked")
    server.revoke_files()
    with pytest.raises(error.BadRequest, match="file identifier"):
        await bot.answer_inline_query(ann.inline("sad").id, [result])


async def test_faults(server, bot, caplog):
    caplog.set_level(logging.DEBUG, "uvicorn")
    ann = server.user(1)
    server.fail("sendMessage", 429, retry_after=3)
    with pytest.raises(error.RetryAfter, match="3"):
        await bot.send_message(1, "lost")
    server.delay("sendMessage", 60)
    with pytest.raises(error.TimedOut):
        await bot.send_message(1, "late", read_timeout=0.2)
    assert ann.next_message().text == "late"
    server.go_down()
    ann.say("waiting")
    with pytest.raises(error.NetworkError):
        await bot.get_me()
    server.come_back()
    assert (await drain(bot))[0].message.text == "waiting"
    assert server.rejected == []
    assert server.token not in caplog.text
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_a_second_poller_ends_the_first(server, bot):
    first = asyncio.create_task(bot.get_updates(timeout=30))
    await asyncio.to_thread(server.wait_for, lambda: server.calls_to("getUpdates"))
    await telegram.Bot(server.token, f"{server.url}/bot").get_updates()
    with pytest.raises(error.Conflict, match="other getUpdates"):
        await first


async def test_webhook(server, bot):
    received = queue.Queue()

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            update = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            received.put(
                (self.headers["X-Telegram-Bot-Api-Secret-Token"], update["message"]["text"])
            )
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as hook:
        threading.Thread(target=hook.handle_request, daemon=True).start()
        await bot.set_webhook(f"http://127.0.0.1:{hook.server_port}/", secret_token="123")
        server.user(1).say("hi")
        assert received.get(timeout=10) == ("123", "hi")
        server.wait_for(lambda: not server.updates)
    with pytest.raises(error.Conflict, match="webhook is active"):
        await bot.get_updates()
