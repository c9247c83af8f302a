import threading

import httpx

from bot.conversation import uploads
from core.imaging.budget import Budget
from tests.bot.telegram.hosting import picture, search, until
from tests.bot.web.serving import Site


def test_files_are_fetched_only_when_there_is_room_and_words_never_wait(
    server, bot, owner, monkeypatch
):
    monkeypatch.setattr(uploads, "TRANSIT", Budget(1))
    guest = server.user(2002)
    bot.share(guest)
    begun, release = bot.hold("first")
    guest.send_photo(picture(), "first")
    assert begun.wait(20)
    owner.send_photo(picture("red"))
    until(lambda: len(server.calls_to("getFile")) == 2)
    with Site(bot.conversation) as site, httpx.Client(base_url=site.url, trust_env=False) as web:
        photo = {"photo": ("photo.bmp", picture(format="BMP"))}
        upload = threading.Thread(target=lambda: web.post("/chat/en", files=photo, timeout=30))
        upload.start()
        assert '"reply"' in web.post("/chat/en", files={"text": (None, "/help")}).text
        upload.join(0.5)
        assert upload.is_alive() and len(server.calls_to("download")) == 1
        release.set()
        upload.join(20)
        assert not upload.is_alive()
    assert guest.next_message().photo and owner.next_message().photo


def test_a_full_size_copy_waits_for_room_too(server, bot, owner, monkeypatch):
    monkeypatch.setattr(uploads, "TRANSIT", Budget(1))
    owner.press(search(owner), "1")
    opened = owner.next_message()
    data = [button.get("callback_data", "") for button in opened.buttons]
    with uploads.TRANSIT.reserved(1):
        owner.press(opened, data=next(each for each in data if each.startswith("original:")))
        assert not owner.unread()
    assert owner.next_message() and server.calls_to("sendDocument")
