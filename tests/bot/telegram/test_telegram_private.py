import io

import pytest
from PIL import Image

from bot.conversation.actions import More
from bot.conversation.messages import Attachment, Button, Post, Reply
from bot.telegram import chats, posting
from bot.texts import say
from tests.bot.telegram.hosting import picture, search, until
from tests.core.imaging import files

BIG = picture() + bytes(21 * 2**20)


def test_a_mood_gets_a_sheet_and_a_palette(server, bot, owner):
    owner.say("calm")
    sheet, palette = owner.next_messages(2)
    assert Image.open(io.BytesIO(sheet.photo)).width > 500
    assert [button["text"] for button in sheet.keyboard[0]] == list("1👍👎📌2👍👎📌")
    assert [button["text"] for button in sheet.keyboard[4]] == list("9👍👎📌")
    assert palette.html.startswith("<code>#")
    assert palette.buttons[0]["copy_text"]["text"] == palette.text
    assert sheet.reply_to is None
    assert server.rejected == []


def test_a_long_chinese_query_fits_the_buttons(server, bot, owner):
    assert search(owner, "安静又有点孤独，温馨但不沉闷，" * 3).photo
    assert server.rejected == []


@pytest.mark.parametrize(
    "send",
    [
        lambda person: person.send_photo(picture()),
        lambda person: person.send_photo(picture(), "/analyse@Moodlens_Test_Bot"),
        lambda person: person.send_document(picture(format="PNG"), "scan.png"),
        lambda person: person.send_document(picture(), "no-extension"),
    ],
)
def test_a_picture_gets_its_profile(server, bot, owner, send):
    send(owner)
    assert owner.next_message().text.startswith("This photo’s mood")
    assert not server.calls_to("getFile")[0].params["file_id"].endswith("thumbnail")


def test_an_album_gets_one_reply_that_uses_its_caption(server, bot, owner):
    owner.send_album([picture(name) for name in ("red", "blue", "green", "gold")], "gloomy")
    owner.say("/help")
    sheet, help = owner.next_messages(2)
    assert "gloomy" in sheet.text.lower() and "9" in sheet.labels
    assert "/mood" in help.text
    assert len(server.calls_to("download")) == 4


def test_an_album_says_what_it_left_out(bot, owner):
    owner.send_document(picture(), "a.jpg", media_group_id="7")
    owner.send_document(b"%PDF", "b.pdf", media_group_id="7")
    reply = owner.next_message()
    assert reply.photo and reply.text.startswith("I left out 1")


@pytest.mark.parametrize("text", ["/analyse", "what about this one?"])
def test_a_reply_to_a_photo_is_about_that_photo(server, bot, owner, text):
    photo = owner.send_photo(picture())
    owner.next_message()
    owner.say(text, reply_to=photo)
    assert owner.next_message().photo
    assert len(server.calls_to("download")) == 2


def test_a_reply_to_an_old_sheet_continues_its_search(server, bot, owner):
    old = search(owner, "lonely")
    search(owner, "joyful")
    owner.say("darker", reply_to=old)
    assert "lonely" in owner.next_message().text.lower()
    assert not server.calls_to("getFile")


def test_other_attachments_get_one_line_and_are_not_fetched(server, bot, owner):
    owner.send_document(b"%PDF", "paper.pdf")
    owner.say("", location={"latitude": 1.0, "longitude": 2.0})
    assert {reply.text for reply in owner.next_messages(2)} == {say("en", "telegram.unsupported")}
    assert not server.calls_to("getFile")


def test_a_still_sticker_gets_a_card(bot, owner):
    owner.send_sticker(files.saved(files.card(), "WEBP"))
    assert owner.next_message().photo
    owner.send_sticker(b"moving", is_animated=True)
    assert owner.next_message().text == say("en", "telegram.unsupported")


@pytest.mark.parametrize(("name", "make"), [("a.CR3", files.cr3), ("a.psd", files.psd)])
def test_raw_and_photoshop_files_get_a_card(bot, owner, name, make):
    owner.send_document(make(files.card()), name)
    assert owner.next_message().photo


def test_a_file_that_only_claims_to_be_a_picture(bot, owner):
    owner.send_document(b"words", "notes.jpg")
    assert owner.next_message().text == say("en", "photo.not_a_picture")


def test_only_a_local_server_hands_over_a_big_file(server, bot, owner, tmp_path):
    owner.send_document(BIG, "big.jpg")
    assert "20 MB" in owner.next_message().text
    server.local_folder = tmp_path
    owner.send_document(BIG, "big.jpg")
    assert owner.next_message().photo
    assert not server.calls_to("download")


def test_a_download_is_retried_and_its_failure_is_one_line(server, bot, owner):
    server.fail("download", 500)
    owner.send_photo(picture())
    assert owner.next_message().photo
    server.fail("download", 400)
    owner.send_photo(picture())
    assert owner.next_message().text == say("en", "telegram.download_failed")


def test_a_server_that_hands_over_no_files_is_named_as_the_cause(server, bot, owner, caplog):
    server.self_hosted = True
    owner.send_photo(picture())
    assert "moodlens doctor" in owner.next_message().text and "--local" in caplog.text


def test_edits_service_messages_and_own_inline_posts_are_ignored(bot, owner):
    first = owner.say("/help")
    owner.edit(first, "calm")
    owner.say("", write_access_allowed={"from_request": True})
    owner.send_photo(picture(), via_bot=True)
    owner.say("/lang")
    assert owner.next_messages(2)[1].text == say("en", "chat.language_question")


def test_a_stranger_gets_one_line_and_nothing_is_downloaded(server, bot, owner):
    sheet, stranger = search(owner), server.user(9, "zh-hans")
    stranger.send_photo(picture())
    stranger.send_document(b"%PDF", "paper.pdf")
    assert stranger.next_message().text == say("zh", "chat.private", id=9)
    forged = stranger.press(stranger.messages[0], data=sheet.buttons[0]["callback_data"])
    assert "私人" in forged.wait().text
    assert stranger.unread() == []
    assert not server.calls_to("getFile")


def test_text_stays_text_and_within_the_limits(server, bot, owner):
    words = "<b>a & b</b> #12ab9f " + "😀" * 5000
    image = Attachment(picture(), "a.jpg", download=False)
    bot.conversation.respond = lambda *_: Reply(
        (Post(words), Post(words, None, image)), toast=words
    )
    owner.say("x")
    for message in owner.next_messages(2):
        assert message.text.startswith("<b>a & b</b> #12ab9f 😀") and message.text.endswith("😀…")
        assert "<code>#12ab9f</code>" in message.html
    assert owner.press(message, data="x").wait().text.startswith("<b>")
    assert server.rejected == []


def test_an_invitation_has_no_link_preview_and_lets_its_user_in(server, bot, owner):
    owner.say("/invite all")
    code = owner.next_message().text.split(f"https://t.me/{server.username}?start=")[1].split()[0]
    assert server.calls_to("sendMessage")[0].params["link_preview_options"]["is_disabled"]
    guest = server.user(2)
    guest.say(f"/start {code}")
    assert guest.next_message().text.startswith("Welcome")
    assert search(guest).photo


def test_an_opened_result_gives_a_full_copy_as_a_file(bot, owner):
    owner.press(search(owner), "1")
    owner.press(owner.next_message(), say("en", "result.original"))
    copy = owner.next_message()
    assert copy.document and copy.file_name.startswith("picture-")


def test_a_post_replaces_the_one_that_was_pressed(server, bot, owner):
    def press(message, post):
        bot.conversation.respond = lambda *_: Reply.of(post)
        owner.press(message, data="next").wait()

    owner.say("/help")
    message, buttons = owner.next_message(), ((Button("Next", More("token")),),)
    press(message, Post("words", buttons=buttons, replaces=True))
    until(lambda: message.text == "words" and message.labels == ["Next"])
    press(message, Post("words", buttons=buttons, replaces=True))
    press(
        message,
        Post("red", attachment=Attachment(picture("red"), "a.jpg", download=False), replaces=True),
    )
    until(lambda: message.photo == picture("red"))
    assert len(owner.messages) == 1
    press(message, Post("words again", replaces=True))
    assert owner.next_message().text == "words again"
    until(lambda: message.deleted)


def test_an_identical_image_goes_by_its_id_until_that_is_rejected(server, bot, owner):
    first = search(owner)
    assert search(owner).file_id == first.file_id
    server.revoke_files()
    assert search(owner).photo == first.photo


def test_a_vote_is_acknowledged_and_ticked_during_slow_work(server, bot, owner):
    sheet = search(owner)
    begun, release = bot.hold("lonely")
    owner.say("lonely")
    assert begun.wait(10)
    assert owner.press(sheet, "👍").wait().text == say("en", "result.liked")
    server.wait_for(lambda: "👍✓" in sheet.labels)
    assert owner.press(sheet, "👍✓").wait().text == say("en", "result.vote_withdrawn")
    server.wait_for(lambda: "👍✓" not in sheet.labels)
    release.set()


def test_a_slow_press_stops_spinning_and_its_late_toast_is_a_message(bot, owner, monkeypatch):
    monkeypatch.setattr(chats, "SPIN_SECONDS", 0.05)
    owner.say("/help")
    message, (_, release) = owner.next_message(), bot.hold("more:")
    assert owner.press(message, data="more:gone").wait().text == ""
    assert owner.press(message, data="more:gone").wait().text == ""
    release.set()
    assert owner.next_message().text == say("en", "chat.expired")
    assert owner.unread() == []


def test_a_press_on_a_deleted_message_still_works(bot, owner):
    sheet = search(owner)
    sheet.deleted = True
    owner.press(sheet, "2")
    assert owner.next_message().photo


def test_progress_is_one_message_and_lets_later_messages_pass(server, bot, owner, monkeypatch):
    monkeypatch.setattr(posting, "EDIT_SECONDS", 0.3)
    _, release = bot.hold("/lang", progress=[f"step {number}" for number in range(100)])
    owner.say("/lang")
    status = owner.next_message()
    until(lambda: status.text == "step 99")
    assert status.silent and len(status.edits) < 20
    owner.say("/help")
    assert "/mood" in owner.next_message().text
    release.set()
    assert owner.next_message().text == say("en", "chat.language_question")
    assert status.deleted


def test_a_chat_stays_in_order_and_holds_up_no_other(server, bot, owner):
    guest = server.user(2)
    bot.share(guest)
    _, release = bot.hold("/lang")
    owner.say("/lang")
    owner.say("/help")
    assert search(guest).photo
    server.wait_for(lambda: server.calls_to("sendChatAction"))
    assert owner.messages == []
    release.set()
    assert [bool(reply.buttons) for reply in owner.next_messages(2)] == [True, False]


def test_a_round_is_answered_with_bare_numbers_and_can_be_withdrawn(server, bot, owner):
    owner.say("/rate romantic")
    assert "Picture 1 of" in owner.next_message().text
    owner.say("4")
    assert "Picture 2 of" in owner.next_message().text
    owner.say("/taught")
    owner.press(owner.next_message(), "Ratings: romantic")
    lesson = owner.next_message()
    assert lesson.photo and "(1) 4/5" in lesson.text
    owner.press(lesson, "Withdraw all")
    assert "Withdrawn" in owner.next_message().text
    assert server.rejected == []
