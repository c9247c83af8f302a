import logging

from bot.conversation.inline import PAGE_SIZE, PALETTE_ID, InlineSearch
from bot.people.access import Sender
from bot.telegram import inline, uploader
from bot.texts import say
from core.learning.votes import CHOICE
from tests.bot.telegram.hosting import complete_answer, until


def digests(answer):
    return [result.id.partition(":")[2] for result in answer.results if result.id != PALETTE_ID]


def test_a_fresh_install_answers_with_pictures_and_a_palette(server, bot, owner):
    answer = complete_answer(owner, "安静")
    assert len(digests(answer)) == PAGE_SIZE and answer.results[1].id == PALETTE_ID
    assert answer.is_personal and answer.cache_time == 0 and "安静" in answer.button["text"]
    assert answer.results[0].labels == ["👍", "👎"]
    until(lambda: all(copy.deleted for copy in owner.messages))
    assert all(copy.silent and not copy.text for copy in owner.messages)

    again = owner.inline("安静").wait()
    assert [r.file_id for r in again.results] == [r.file_id for r in answer.results]
    assert len(owner.messages) == PAGE_SIZE + 1
    second = complete_answer(owner, "安静", answer.next_offset)
    assert digests(second) and not set(digests(second)) & set(digests(answer))
    assert server.rejected == []


def test_odd_queries_are_answered(server, bot, owner):
    assert owner.inline("").wait().results
    assert owner.inline("qwzx").wait().button["text"].startswith("Try")
    assert owner.inline("calm", "nonsense").wait().results
    assert server.rejected == []


def test_the_empty_query_leaves_uploads_for_the_one_that_follows(bot, owner, monkeypatch):
    monkeypatch.setattr(uploader, "PRIVATE_PACE", uploader.Pace(13, 600))
    monkeypatch.setattr(inline, "WAIT_SECONDS", 3)
    examples = owner.inline("").wait()
    assert examples.results and examples.next_offset == ""
    assert len(owner.inline("lonely").wait().results) >= 10


def test_only_the_last_prefix_is_uploaded(server, bot, owner, monkeypatch):
    monkeypatch.setattr(inline, "TYPING_SECONDS", 1)
    owner.inline("joyful")
    until(lambda: bot.column("SELECT token FROM searches"))
    answers = [owner.inline("peaceful"[:length]) for length in range(1, 9)]
    shown = answers[-1].wait().results
    assert {copy.file_id for copy in owner.messages} == {result.file_id for result in shown}


def test_slow_uploads_finish_after_a_partial_answer(server, bot, owner, monkeypatch):
    monkeypatch.setattr(uploader, "PRIVATE_PACE", uploader.Pace(7, 2))
    monkeypatch.setattr(inline, "WAIT_SECONDS", 1)
    answer = owner.inline("calm").wait()
    assert len(answer.results) <= 7 and answer.next_offset == "" and answer.cache_time == 0
    assert answer.button["text"] == say("en", "telegram.preparing")
    owner.next_messages(PAGE_SIZE + 1)
    assert len(complete_answer(owner).results) == len(owner.messages) == PAGE_SIZE + 1


def test_a_rejected_id_alone_is_uploaded_again(server, bot, owner):
    first = complete_answer(owner)
    server.revoke_files(first.results[3].file_id)
    assert digests(owner.inline("calm").wait()) == digests(first)
    assert len(owner.messages) == PAGE_SIZE + 2


def test_a_new_bot_uses_none_of_the_old_ids(server, start, bot, owner):
    complete_answer(owner)
    bot.stop()
    server.bot_id += 1
    start()
    assert len(complete_answer(owner).results) == PAGE_SIZE + 1
    assert server.rejected == []


def test_a_vote_after_a_restart_counts_once(server, start, bot, owner):
    answer = complete_answer(owner)
    posted = owner.choose(answer, 0, chat=server.group(-5, [owner], bot=None))
    until(lambda: bot.column("SELECT value FROM votes") == [CHOICE])
    bot.stop()
    presses = [owner.press(posted, "👍") for _ in range(2)]
    start()
    assert [press.wait().text for press in presses] == [say("en", "result.liked"), ""]
    assert bot.column("SELECT value FROM votes") == [1]


def test_an_inline_message_takes_only_votes_and_none_from_strangers(server, bot, owner):
    stranger = server.user(9)
    posted = owner.choose(complete_answer(owner), 0, chat=server.group(-5, [owner], bot=None))
    assert "private" in stranger.press(posted, "👎").wait().text
    forged = f"hide:{posted.buttons[0]['callback_data'].rpartition(':')[2]}"
    assert owner.press(posted, data=forged).wait().text == say("en", "chat.expired")
    assert bot.services.app.library.hidden() == []
    assert bot.column("SELECT person FROM votes WHERE value < 0") == []

    refused = stranger.inline("calm").wait()
    assert refused.results == [] and not refused.cached
    assert refused.button["text"] == say("en", "inline.private")


def test_members_of_an_allowed_group_search_until_they_leave(server, bot, owner):
    ann, bob = server.user(2), server.user(3)
    club = server.group(-100, [owner, ann, bob])
    bot.share(club)
    posted = ann.choose(complete_answer(ann), 0, chat=club)
    assert ann.press(posted, "👍").wait().text == say("en", "result.liked")
    ann.leave(club)
    assert ann.inline("calm").wait().results == []
    asked = len(server.calls_to("getChatMember"))
    assert ann.inline("calmer").wait().results == []
    assert len(server.calls_to("getChatMember")) == asked

    assert bob.inline("calm").wait().results
    # A large group announces no departures.
    club.members[bob.id] = "left"
    assert bob.inline("calm").wait().results == []


def test_a_picture_hidden_during_the_wait_is_neither_offered_nor_copied(
    server, bot, owner, monkeypatch
):
    offers = InlineSearch(bot.conversation).search(Sender(owner.id), "calm").offers
    server.delay("sendPhoto", 0.7, times=uploader.AT_ONCE)
    answer = owner.inline("calm")
    owner.next_messages(uploader.AT_ONCE)
    for offer in (offers[0], offers[-1]):
        bot.services.app.library.hide(offer.key)
    assert digests(answer.wait()) and not {offers[0].key, offers[-1].key} & set(digests(answer))
    assert offers[-1].key not in bot.column("SELECT key FROM telegram_files")


def test_someone_removed_during_the_wait_gets_nothing(server, bot, owner):
    guest = server.user(2)
    bot.share(guest)
    server.delay("sendPhoto", 0.7)
    answer = guest.inline("calm")
    owner.next_message()
    bot.services.access.remove(guest.id)
    assert answer.wait().results == []


def test_with_nowhere_to_store_it_answers_and_warns_once(server, bot, owner, caplog):
    owner.block()
    for text in ("calm", "lonely"):
        assert owner.inline(text).wait().results == []
    assert len([record for record in caplog.records if record.levelno >= logging.WARNING]) == 1
