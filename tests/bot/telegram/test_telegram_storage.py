import pytest

from bot.telegram import uploader
from bot.texts import say
from tests.bot.telegram.hosting import complete_answer, until

CHANNEL = -1_000_000_000_777


@pytest.fixture
def channel(server, owner):
    return server.channel(CHANNEL, [owner], bot=None)


def confirm(owner, channel):
    channel.add_bot(owner)
    question = owner.next_message()
    owner.press(question, "Use this channel")
    until(lambda: question.edits)
    return question


def test_claiming_the_bot_brings_the_owners_menu_and_the_request_for_a_channel(
    server, start, capsys
):
    start(owners=())
    link = capsys.readouterr().err.split()[-1]
    assert link.startswith(f"https://t.me/{server.username}?start=")
    ann, late = server.user(5, "zh-hans"), server.user(6)
    ann.say(f"/start {link.partition('=')[2]}")
    greeting, request = ann.next_messages(2)
    assert greeting.text.startswith(say("zh", "sharing.claimed"))
    assert say("zh", "telegram.what_is_copied") in request.text
    assert "startchannel" in request.buttons[0]["url"]
    assert "upload" in server.wait_for(lambda: server.commands.get(("chat", "zh")))
    late.say(f"/start {link.partition('=')[2]}")
    assert "private" in late.next_message().text


def test_a_channel_is_used_only_once_the_owner_confirms(server, bot, owner, channel):
    server.group_limit = None
    owner.say("/storage")
    assert say("en", "telegram.needs_channel") in owner.next_message().text
    channel.add_bot(owner)
    question = owner.next_message()
    assert bot.column("SELECT chat FROM telegram_storage") == []
    owner.press(question, "Use this channel")
    until(lambda: question.text == say("en", "telegram.channel_set"))

    answer = complete_answer(owner)
    assert len(channel.messages) == len(answer.results) and owner.unread(0) == []
    assert all(copy.silent and not copy.text and not copy.deleted for copy in channel.messages)


def test_nobody_else_can_choose_the_storage(server, bot, owner):
    guest = server.user(2)
    bot.share(guest)
    theirs = server.channel(CHANNEL, [guest], bot=None)
    theirs.add_bot(guest)
    guest.say("/storage")
    refusal = guest.next_message()
    assert refusal.text == say("en", "chat.owner_only")
    assert guest.press(refusal, data=f"storage:{CHANNEL}").wait().text == refusal.text
    assert guest.press(refusal, data="upload:start").wait().text == refusal.text
    assert owner.unread() == [] and bot.column("SELECT chat FROM telegram_storage") == []


def test_a_public_channel_is_refused(bot, owner, channel):
    channel.username = "everyone"
    assert confirm(owner, channel).text == say("en", "telegram.not_private")
    assert bot.column("SELECT chat FROM telegram_storage") == []


@pytest.mark.parametrize("announced", [True, False])
def test_a_lost_channel_gives_way_to_the_owners_chat(bot, owner, channel, announced):
    confirm(owner, channel)
    if announced:
        channel.remove_bot(owner)
    else:
        channel.bot_status = "kicked"
    assert complete_answer(owner).results
    assert bot.column("SELECT chat FROM telegram_storage") == []


def test_uploads_keep_under_the_channels_flood_limit(server, bot, owner, channel, monkeypatch):
    server.group_limit, server.flood_window = 7, 1
    monkeypatch.setattr(uploader, "CHANNEL_PACE", uploader.Pace(7, 2.5))
    confirm(owner, channel)
    owner.inline("calm")
    channel.next_messages(13)
    assert server.rejected == []


def test_the_whole_library_is_copied_after_a_confirmation(server, bot, owner, channel, monkeypatch):
    server.group_limit, library = None, bot.services.app.library
    confirm(owner, channel)
    everything = bot.column("SELECT hash FROM pictures")
    for digest in everything[8:]:
        library.hide(digest)
    view = bot.services.app.index.view()
    count = len(view.showable(view.rows))

    monkeypatch.setattr(uploader, "CHANNEL_PACE", uploader.Pace(1, 600))
    owner.say("/upload")
    question = owner.next_message()
    assert f"Copy {count} pictures" in question.text and " min" in question.text
    assert channel.messages == []
    owner.press(question, "Copy them")
    channel.next_message()
    owner.say("/upload")
    progress = owner.next_message()
    assert f"of {count}" in progress.text
    owner.press(progress, "Stop")
    until(lambda: progress.text == say("en", "telegram.upload_stopped"))
    until(lambda: bot.column("SELECT key FROM telegram_files"))

    monkeypatch.setattr(uploader, "CHANNEL_PACE", uploader.Pace(1000, 1))
    server.fail("sendPhoto", 400, "Bad Request: IMAGE_PROCESS_FAILED")
    for outcome in (f"I could copy only {count - 2} of {count - 1};", "Done: 1 "):
        owner.say("/upload")
        owner.press(owner.next_message(), "Copy them")
        assert owner.next_message().text.startswith(outcome)
    assert len(channel.messages) == count
    assert set(bot.column("SELECT key FROM telegram_files")) <= set(everything[:8])
    owner.say("/upload")
    assert owner.next_message().text == say("en", "telegram.nothing_to_upload")
