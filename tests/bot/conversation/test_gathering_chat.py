import pytest

from bot.messages import Message
from tests.bot.conversation.chatting import image_of, says, text_of
from tests.core.gather.conftest import no_proxy  # noqa: F401
from tests.core.gather.web import Answer, Commons, picture


@pytest.fixture
def commons(bot):
    with Commons() as server:
        for seed in range(400, 408):
            server.add_work(f"misty harbour {seed}", picture(seed), author="Grace")
        bot.restart(commons_url=server.api_url, openverse_url=server.api_url)
        yield server


def test_a_gathering_is_the_owners_alone_and_can_be_undone(bot, owner, commons):
    guest, progress = bot.guest(folders="all"), []
    message = Message(owner.sender, owner.sender.id, "/gather misty harbour -n 5")
    report = bot.conversation.respond(message, progress.append)
    assert text_of(report).startswith("Kept 5") and image_of(report) and not commons.refusals
    assert progress[-1] == "Gathering: 5 of 5…"
    (folder,) = bot.services.gatherings.all()
    gathered = bot.pictures_in(folder.path)
    assert gathered & set(owner.everything()) and not gathered & set(guest.everything())
    invited = bot.guest(4004, str(folder.id))
    assert "Grace" in text_of(invited.say("calm"))

    assert says(owner.press(report, "Undo"), "gather.undone") and not folder.path.exists()
    assert not gathered & set(owner.everything())
    assert says(invited.say("calm"), "search.nothing_shared")
    assert says(owner.press(report, "Undo"), "chat.expired")


def test_a_gathering_that_finds_nothing_leaves_nothing(bot, owner, commons, caplog):
    for text, language in (("", "en"), ("harbour -n 0", "en"), ("港" * 101, "zh")):
        assert says(owner.say(f"/gather {text}"), "gather.what", language, length=100, count=500)
    assert not commons.visits
    assert says(owner.say("/gather 独角兽"), "gather.nothing", "zh")
    commons.add(commons.api_path, Answer(status=404))
    assert says(owner.say("/gather harbour"), "gather.nothing") and "404" in caplog.text
    assert not bot.services.gatherings.all()
