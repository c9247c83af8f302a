import time

import pytest

from bot.texts import say
from tests.bot.telegram.hosting import picture, search, until

MOOD = "/mood@moodlens_test_bot"
SUPERGROUP = -1_000_000_000_123


@pytest.fixture
def members(server):
    return [server.user(id) for id in range(11, 16)]


@pytest.fixture
def ann(members):
    return members[0]


@pytest.fixture
def club(server, bot, owner, members):
    group = server.group(-100, [owner, *members])
    bot.share(group)
    return group


def test_the_owner_lets_a_group_in(server, bot, owner, ann):
    group = server.group(-200, [owner, ann])
    ann.send_photo(picture(), f"{MOOD} calm", chat=group)
    ann.say(f"{MOOD} calm", chat=group)
    assert "private" in group.next_message().text
    code = bot.services.access.invite(bot.services.app.library.folders.all())
    owner.say(f"/start@{server.username} {code}", chat=group)
    assert group.next_message().text.startswith("Welcome")


def test_privacy_mode_works_through_commands_and_replies(server, club, ann, members):
    request = ann.say(f"{MOOD} lonely", chat=club)
    sheet = club.next_message()
    assert sheet.photo and sheet.reply_to is request
    for text in ("warmer", "mysterious"):
        members[1].say(text, reply_to=sheet)
        assert "lonely" in club.next_message().text.lower()
    ann.say(f"/analyse@{server.username}", reply_to=members[1].send_photo(picture(), chat=club))
    assert club.next_message().text.startswith("This photo’s mood")
    assert ann.press(sheet, "👍").wait().text
    assert club.unread() == [] and server.rejected == []


@pytest.mark.parametrize(
    "text", ["/mood calm", "@Moodlens_Test_Bot calm", "找@moodlens_test_bot安静"]
)
def test_bare_commands_and_mentions_without_privacy_mode(server, club, ann, text):
    server.can_read_all_group_messages = True
    ann.say(text, chat=club)
    assert club.next_message().photo


def test_silence_on_everything_else(server, club, ann):
    server.can_read_all_group_messages = True
    ann.say("/mood calm", chat=club)
    sheet = club.next_message()
    for text in ("so calm today", "/mood@other_bot calm", "/weather", "@moodlens_test_bot2 calm"):
        ann.say(text, chat=club)
    for text in ("haha nice", "qwzx", "thanks", "/ban", "哈哈哈", "😂", "see you at the beach"):
        ann.say(text, reply_to=sheet)
    ann.say("", reply_to=sheet, dice={"emoji": "🎲", "value": 3})
    ann.send_album([picture(), picture("red")], "calm", chat=club)
    ann.say("calm", reply_to=ann.send_photo(picture(), "/mood calm", chat=club, via_bot=True))
    ann.say("/mood calm", chat=club, **{"from": {"id": 5, "is_bot": True, "first_name": "B"}})
    ann.forward_from(server.channel(-300), "/mood calm", chat=club)
    last = ann.say(f"/weather@{server.username}", chat=club)
    reply = club.next_message()
    assert (reply.reply_to.text, reply.text) == (last.text, say("en", "chat.unknown_command"))
    assert not server.calls_to("getFile")


def test_answers_land_in_the_right_topic(server, bot, ann):
    forum = server.group(SUPERGROUP, [ann], forum=True)
    bot.share(forum)
    ann.say(f"{MOOD} calm", chat=forum, topic=7)
    sheet = forum.next_message()
    ann.press(sheet, "1")
    assert (sheet.thread_id, forum.next_message().thread_id) == (7, 7)
    ann.say(f"{MOOD} calm", chat=forum)
    assert forum.next_message().thread_id is None


def test_a_reply_chain_is_no_topic(server, bot, ann):
    group = server.group(SUPERGROUP, [ann])
    bot.share(group)
    ann.say(f"{MOOD} calm", reply_to=ann.say("hello", chat=group))
    assert group.next_message().photo and server.rejected == []


def test_an_anonymous_sender_is_the_group_and_never_the_owner(bot, club, owner):
    owner.say(f"{MOOD} calm", chat=club, anonymous=True)
    assert club.next_message().photo
    assert bot.column("SELECT person FROM searches") == [club.id]
    owner.say("/upload@moodlens_test_bot", chat=club, anonymous=True)
    assert club.next_message().text == say("en", "chat.owner_only")


def test_a_deleted_request_is_still_answered(bot, club, ann):
    _, release = bot.hold("/mood")
    ann.say(f"{MOOD} calm", chat=club).deleted = True
    release.set()
    assert club.next_message().photo


def test_a_group_that_forbids_photos_is_told(server, club, ann):
    server.fail("sendPhoto", 400, "Bad Request: not enough rights to send photos to the chat")
    ann.say(f"{MOOD} calm", chat=club)
    assert club.next_message().text == say("en", "telegram.needs_rights")


@pytest.mark.parametrize("announced", [True, False])
def test_access_history_and_votes_follow_a_group_that_becomes_a_supergroup(
    server, bot, club, ann, announced
):
    ann.say(f"{MOOD} lonely", chat=club)
    sheet = club.next_message()
    ann.press(sheet, "👍").wait()
    if announced:
        club.migrate(SUPERGROUP)
    else:
        server.fail("sendPhoto", 429, retry_after=1)
        ann.say(f"{MOOD} calm", chat=club)
        server.wait_for(lambda: len(server.calls_to("sendPhoto")) == 2)
        club.service = lambda *_, **__: None
        club.migrate(SUPERGROUP)
        assert club.next_message().photo
    ann.say("more", reply_to=server.post(club, sheet))
    assert "lonely" in club.next_message().text.lower()
    assert bot.services.access.groups() == [SUPERGROUP]
    assert bot.column("SELECT person FROM votes") == [ann.id]


def test_a_busy_group_is_answered_in_full_and_delays_nobody_else(server, club, members, owner):
    server.group_limit, server.flood_window = 3, 2
    requests = [member.say(f"{MOOD} calm", chat=club) for member in members]
    until(lambda: server.rejected)
    assert search(owner).photo
    answers = club.next_messages(5)
    assert {answer.reply_to for answer in answers} == set(requests)
    assert club.unread() == []


def test_five_members_stay_under_the_real_limit(server, club, members):
    for member in members:
        member.say(f"{MOOD} calm", chat=club)
    for member, sheet in zip(members, club.next_messages(5), strict=True):
        member.press(sheet, "👍").wait()
        member.press(sheet, "1")
    assert all(opened.photo for opened in club.next_messages(5))
    assert club.unread() == [] and server.rejected == []


def test_a_request_that_waited_through_a_stop_is_answered(server, bot, owner):
    club = server.group(-100, [owner])
    bot.share(club)
    owner.say(f"/mood@{server.username} calm", chat=club, date=int(time.time()) - 3600)
    assert club.next_message().photo
