import os
import shutil

import pytest

from bot.conversation.drawing import illustrated
from bot.conversation.messages import Message
from core.gather.runs import RUNS_FILE
from core.store.credits import CREDITS_FILE, read_credits
from tests.bot.conversation.chatting import image_of, labels, says, text_of
from tests.core.gather.conftest import no_proxy  # noqa: F401
from tests.core.gather.web import Answer, Commons, photo


@pytest.fixture
def commons(bot):
    with Commons() as server:
        for seed in range(400, 408):
            server.add_work(f"misty harbour {seed}", photo(seed), author="Grace")
        bot.restart(commons_url=server.api_url, openverse_url=server.api_url)
        yield server


def test_a_gathering_is_the_owners_alone_and_can_be_undone(bot, owner, commons):
    guest, progress = bot.guest(folders="all"), []
    message = Message(owner.sender, owner.sender.id, "/gather misty harbour -n 5")
    report = illustrated(bot.conversation.respond(message, progress.append), bot.app.gallery)
    assert text_of(report).startswith("Kept 5") and image_of(report) and not commons.refusals
    assert progress[-1] == "Gathering: 5 of 5…"
    (folder,) = bot.services.gatherings.all()
    gathered = bot.pictures_in(folder.path)
    assert gathered & set(owner.everything()) and not gathered & set(guest.everything())
    invited = bot.guest(4004, str(folder.id))
    assert "Grace" in text_of(invited.say("calm"))

    assert (
        says(owner.press(report, "Remove these"), "gather.deleted", count=5)
        and not folder.path.exists()
    )
    assert not gathered & set(owner.everything())
    assert says(invited.say("calm"), "search.nothing_shared")
    assert says(owner.press(report, "Remove these"), "chat.expired")


def test_a_gathering_that_finds_nothing_leaves_nothing(bot, owner, commons, caplog):
    for text, language in (("", "en"), ("harbour -n 0", "en"), ("港" * 101, "zh")):
        assert says(owner.say(f"/gather {text}"), "gather.what", language, length=100, count=500)
    assert not commons.visits
    assert owner.say("/gather 独角兽").posts[0].text == "没有找到 '独角兽' 的图片。"
    commons.add(commons.api_path, Answer(status=404))
    assert "it answered 404" in owner.say("/gather harbour").posts[0].text
    assert "它返回了 404" in owner.say("/gather 港口").posts[0].text
    assert not bot.services.gatherings.all()


def gathered(bot, owner, count):
    """The reply, and the files that the run added."""
    root = bot.app.library.folders.gathered
    before = set(root.glob("*/*.jpg"))
    reply = owner.say(f"/gather harbour -n {count}")
    return reply, sorted(set(root.glob("*/*.jpg")) - before)


@pytest.mark.parametrize("opening", ["share", "invitation", "public"])
def test_a_later_run_stays_out_of_a_folder_that_others_see(bot, owner, commons, opening):
    _, first = gathered(bot, owner, 2)
    (folder,) = bot.services.gatherings.all()
    guest, code = bot.person(4004), bot.invitation(str(folder.id))
    if opening == "public":
        bot.services.access.cancel_invitations()
        bot.restart(public=(folder.path,))
    if opening == "share":
        guest.say(f"/start {code}")
    reply, second = gathered(bot, owner, 5)
    if opening == "invitation":
        guest.say(f"/start {code}")
    assert len(second) == 3 and "only you see" in text_of(reply)
    assert len(guest.everything()) == 2
    assert bot.pictures_in(second[0].parent) <= set(owner.everything())
    again, third = gathered(bot, owner, 5)
    assert not third and not labels(again) and "only you see" not in text_of(again)
    owner.press(reply, "Remove these")
    assert bot.services.gatherings.all() == [folder] and not second[0].parent.exists()
    assert all(path.exists() for path in first) and len(guest.everything()) == 2


def test_a_folder_that_is_shared_during_a_run_gets_none_of_it(bot, owner, commons):
    gathered(bot, owner, 2)
    (folder,) = bot.services.gatherings.all()
    message = Message(owner.sender, owner.sender.id, "/gather harbour -n 5")
    bot.conversation.respond(message, lambda _: bot.guest(4004, str(folder.id)))
    assert len(bot.person(4004).everything()) == 2 and len(bot.services.gatherings.all()) == 2


def test_undo_takes_its_own_run_and_nothing_of_the_users(bot, owner, commons):
    _, first = gathered(bot, owner, 2)
    folder = first[0].parent
    (folder / "mine.jpg").write_bytes(photo(1))
    header, *rows = (folder / CREDITS_FILE).read_text("utf-8").splitlines()
    lines = [f"{header},note", *rows, "mine.jpg,Mine,Me,,,for the cover"]
    (folder / CREDITS_FILE).write_text("\n".join(lines), "utf-8")
    reply, (edited, *others) = gathered(bot, owner, 5)
    edited.write_bytes(photo(2))
    answer = text_of(owner.press(reply, "Remove these"))
    assert "deleted: 2" in answer and "changed them: 1" in answer
    left = {*first, edited, folder / "mine.jpg"}
    assert set(folder.glob("*.jpg")) == left and len(bot.pictures_in(folder)) == 4
    assert set(read_credits(folder)) == {path.name for path in left}

    bot.restart()
    offer = owner.say("/gather --undo")
    assert len(labels(offer)) == 1 and says(owner.say("/gather fog —undo"), "gather.no_runs")
    assert says(owner.press(offer, "harbour · pictures: 2"), "gather.deleted", count=2)
    assert set(folder.glob("*.jpg")) == {edited, folder / "mine.jpg"}
    assert "for the cover" in (folder / CREDITS_FILE).read_text("utf-8")
    assert {*first, *others} < set(gathered(bot, owner, 8)[1]) and edited.read_bytes() == photo(2)


def test_a_button_that_names_only_a_folder_asks_and_loses_nothing(bot, owner, commons):
    _, (edited, *old) = gathered(bot, owner, 3)
    (folder,) = bot.services.gatherings.all()
    (folder.path / RUNS_FILE).unlink()  # As version 0.1.0 left it.
    shutil.copy(edited, folder.path / "mine.jpg")
    edited.write_bytes(photo(1))
    os.utime(edited, (edited.stat().st_mtime + 5,) * 2)
    _, new = gathered(bot, owner, 5)
    question = owner.send_button(f"ungather:{folder.id}")
    assert len(labels(question)) == 1 and all(path.exists() for path in old)
    assert "out of the library: 2" in text_of(owner.press(question, "harbour · pictures: 3"))
    assert set(folder.path.glob("*.jpg")) == {edited, folder.path / "mine.jpg", *new}
    (aside,) = (folder.path.parent / ".undone").iterdir()
    assert {path.name for path in aside.glob("*.jpg")} == set(read_credits(aside))
    assert set(read_credits(aside)) == {path.name for path in old}
    assert says(owner.send_button(f"ungather:{folder.id}"), "gather.no_runs")


def test_the_contact_is_asked_for_until_it_is_set(bot, owner, commons):
    assert "MOODLENS_CONTACT" in text_of(gathered(bot, owner, 1)[0])
    bot.restart(contact="ada@example.org")
    assert "MOODLENS_CONTACT" not in text_of(gathered(bot, owner, 2)[0])
