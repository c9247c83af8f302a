"""People are told how much is indexed, but only of the folders that they see."""

import pytest

from bot.conversation.inline import InlineSearch
from core.indexing.progress import IndexingProgress
from tests.bot.conversation.chatting import GROUP, OTHER, text_of
from tests.core.store.small_home import SmallHome, put
from tests.half_indexed import half_indexed

IN_FULL, IN_SHORT = "1,200 of 5,000 files, about 7 min left", "24%, about 7 min left"


def told(person):
    """What a page, an empty page, the library's description and a new board say."""
    texts = "/mood calm", "/mood calm, panorama", "how many pictures do you have?", "/board calm"
    lines = [text_of(person.say(text)) for text in texts]
    person.send_button("unboard")
    return lines


def hint(person, text="calm"):
    return InlineSearch(person.bot.conversation).search(person.sender, text).hint


def test_a_shared_folders_progress_reaches_everyone_who_sees_it(bot, owner, guest):
    bot.admit_group()
    with half_indexed(bot.app, bot.app.library.folders.find(bot.shared)):
        assert all(IN_FULL in text for text in told(owner))
        for text in (*told(guest), *told(bot.person(group=GROUP)), hint(guest), hint(owner, "")):
            assert IN_SHORT in text and "5,000" not in text
        assert "24%，大约还需 7 分钟" in hint(guest, "宁静")
    assert not any("indexing" in text for text in (*told(owner), hint(owner)))


def test_guests_learn_nothing_of_other_folders(bot, owner, guest, tmp_path):
    (tmp_path / "empty").mkdir()
    folders = bot.app.library.folders
    folders.add(tmp_path / "empty")
    bot.admit_group()
    people = guest, bot.guest(OTHER, "empty"), bot.person(group=GROUP)
    before = [*map(told, people), hint(guest)]
    with half_indexed(bot.app, folders.find(bot.shared.with_name("family"))):
        assert [*map(told, people), hint(guest)] == before


def test_a_subfolders_guest_is_told_of_that_subfolder_alone(bot, tmp_path):
    photos = put(tmp_path / "photos", "trip/a.jpg", "b.jpg", seed=100)
    bot.add_folder(photos, {})
    guest, folder = bot.guest(folders="trip"), bot.app.library.folders.find(photos)
    with half_indexed(bot.app, folder):
        bot.app.indexer.sweep(folder, put(photos, "c.jpg", "d.jpg", seed=110))
        assert "indexing" not in hint(guest)
        bot.app.indexer.sweep(folder, put(photos, "trip/e.jpg", seed=120))
        assert hint(guest).startswith("Still indexing: 50%. ")


def test_an_empty_library_says_how_long_it_will_be(bot, tmp_path):
    folder = bot.app.library.folders.add(put(tmp_path / "new", "a.jpg"))
    with half_indexed(bot.app, folder):
        guest = bot.guest(folders="new")
        assert IN_SHORT in text_of(guest.say("calm")) and IN_SHORT in hint(guest)


def test_waiting_folders_count_and_a_run_that_was_cut_short_is_counted_on(tmp_path, monkeypatch):
    monkeypatch.setattr("core.indexing.progress.WRITE_SECONDS", 0)
    monkeypatch.setattr("core.indexing.indexer.usable_cores", lambda: 1)
    home, seen = SmallHome(tmp_path / "home"), []
    first = home.folders.add(put(tmp_path / "first", "a.jpg", "b.jpg", "c.jpg"))
    second = home.folders.add(put(tmp_path / "second", "d.jpg", "e.jpg", seed=10))
    home.indexer.sweep(second, second.path)
    other = SmallHome(home.home).indexer.progress

    def look(*_):
        seen.append(other.of())
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        home.indexer.index(first, look)
    assert [(each.done, each.total, each.running) for each in seen] == [
        (n, 5, True) for n in range(3)
    ]
    assert other.of() == IndexingProgress(2, 5, running=False)
    home.indexer.index(first, look)
    assert (seen[3].done, seen[3].total) == (2, 5)
    home.folders.remove(second)
    assert other.of() is None
