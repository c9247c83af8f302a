"""What is erased beyond a person's own rows: a removed group's data, and exported files."""

from pathlib import Path

import pytest

from bot.mcp.tools import Tools
from core.store.backup import back_up, restore
from tests.bot.conversation.chatting import GROUP, GUEST, says, text_of


@pytest.fixture
def removal(bot, owner, guest):
    bot.admit_group()
    for person in (bot.person(GUEST, group=GROUP), guest):
        person.say("/mood calm")
        person.say("keep 1")
    back_up(bot.app.library, bot.settings.home.with_name("backup.db"))
    return owner.send_button(f"remove:{GROUP}")


def holders(bot):
    sql = """SELECT holder FROM boards UNION SELECT holder FROM board_changes
        UNION SELECT chat FROM searches UNION SELECT chat FROM screens WHERE person = ?"""
    return set(bot.database.column(sql, GUEST))


def a_month_later(bot):
    bot.database.execute("UPDATE removals SET time = time - 31")
    bot.database.execute("UPDATE searches SET time = time - 31 * 86400")
    bot.database.execute("UPDATE boards SET used = used - 31 * 86400 * 1000000000")
    bot.restart()


def test_the_owner_erases_a_removed_group_for_good(bot, owner, removal):
    assert says(owner.press(removal, "Erase"), "sharing.group_erased")
    restore(bot.app.library, bot.settings.home.with_name("backup.db"))
    assert (
        holders(bot) == {GUEST} and bot.database.value("SELECT count(*) FROM board_pictures") == 1
    )


@pytest.mark.parametrize("id", [GROUP, -100500])
def test_a_removed_group_is_erased_after_a_month(bot, owner, removal, id):
    if id != GROUP:
        bot.services.personal_data.move_chat(GROUP, id)
    bot.restart()
    owner.say("/help")
    assert holders(bot) == {GUEST, id}
    a_month_later(bot)
    owner.say("/help")
    assert holders(bot) == {GUEST}


def test_a_group_that_is_invited_again_keeps_its_boards(bot, owner, removal):
    bot.admit_group()
    a_month_later(bot)
    assert says(owner.press(removal, "Erase"), "chat.expired")
    assert bot.app.boards(GROUP).get().hashes


def test_forget_deletes_only_untouched_exports_in_the_home(bot, owner, guest, tmp_path):
    folder = bot.settings.home / "exports"
    tools = Tools(bot.services, folder)
    tools.make_board("calm", count=2)
    ours, edited = (Path(tools.export_board(format="png").path) for _ in range(2))
    elsewhere = Path(Tools(bot.services, tmp_path / "clients").export_board().path)
    edited.write_bytes(b"retouched")
    (folder / "notes.txt").touch()
    guest.press(guest.say("/forget"), "Erase")
    question = owner.say("/forget")
    assert ours.exists() and "go too: 1." in text_of(question)
    owner.press(question, "Erase")
    assert set(folder.iterdir()) == {edited, folder / "notes.txt"} and elsewhere.exists()
