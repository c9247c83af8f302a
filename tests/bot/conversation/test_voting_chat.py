import shutil

import pytest

from bot.conversation import voting
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, button, buttons, says, shown
from tests.conftest import OWNER
from tests.core.gather.web import picture


def pressed(reply):
    return [(b.label, b.data.rpartition(":")[2]) for b in buttons(reply) if b.pressed]


def test_one_vote_each_which_can_be_changed_and_taken_back(bot, owner):
    page = owner.say("calm")
    assert owner.vote(page, 2).vote == 1
    assert owner.vote(page, 2, -1).vote == -1
    assert bot.votes() == [(OWNER, shown(page)[1], "calm", -1)]
    bot.restart()
    withdrawn = owner.vote(page, 2, -1)
    assert withdrawn.vote == 0 and says(withdrawn, "result.vote_withdrawn") and not bot.votes()


def test_later_posts_show_the_votes_that_stand(bot, guest):
    page = guest.say("calm")
    liked = shown(page)[1]
    assert not pressed(page)
    guest.vote(page, 2)
    again, opened = guest.say("Calm"), guest.press(page, "2")
    assert pressed(again) == pressed(opened) == [("👍", liked)]
    assert button(opened, "👍").ballot == page.posts[0].choices[1][2].ballot
    assert button(opened, "👍").ballot in {button.ballot for button in buttons(again)}
    assert not pressed(guest.say("joyful")) and not pressed(bot.guest(OTHER).say("calm"))


def test_a_typed_vote_is_never_taken_back_by_repeating_it(bot, owner):
    page = owner.say("calm")
    for _ in range(2):
        noted = owner.say("I like 3")
        assert pressed(noted) == [("👍", shown(page)[2])]
    owner.say("不喜欢第一张和第三张")
    assert {vote[1:] for vote in bot.votes()} == {(shown(page)[n], "calm", -1) for n in (0, 2)}
    assert shown(owner.press(noted, "More like this"))
    owner.say("calm")
    assert says(owner.say("I like it"), "result.which")


def test_votes_count_for_synonyms_and_the_other_language_but_not_other_moods(owner):
    before = {text: owner.everything(text) for text in ("lonely", "lonesome", "孤独", "joyful")}
    page = owner.say("lonely")
    owner.vote(page, 1, -1)
    disliked = shown(page)[0]
    for text in ("lonely", "lonesome", "孤独"):
        assert owner.everything(text).index(disliked) > before[text].index(disliked), text
    assert shown(owner.say("joyful")) == before["joyful"][:9]


def test_one_member_cannot_take_over_what_others_see(bot, owner):
    guest = bot.guest(folders="all")
    before = shown(owner.say("lonely"))
    for text in ("lonely", "孤独", "lonesome", "very lonely"):
        page = guest.say(text)
        for number, digest in enumerate(shown(page), 1):
            guest.vote(page, number, -1 if digest in before else 1)
    assert len(set(shown(owner.say("lonely"))) & set(before)) >= 6
    assert len(set(shown(guest.say("lonely"))) & set(before)) < 6


def test_a_vote_outlives_a_renamed_file(bot, tmp_path):
    bot.add_folder(tmp_path / "trip", {"a.jpg": picture(200)})
    guest = bot.guest(folders="trip")
    guest.vote(guest.say("calm"), 1)
    shutil.move(tmp_path / "trip" / "a.jpg", tmp_path / "trip" / "b.jpg")
    bot.add_folder(tmp_path / "trip", {})
    assert len(pressed(guest.say("calm"))) == 1


def test_in_a_group_each_votes_unseen_and_not_anonymously(bot):
    bot.admit_group()
    ann, bob = bot.person(GUEST, group=GROUP), bot.person(OTHER, group=GROUP)
    page = ann.say("/mood calm")
    assert ann.vote(page, 1).vote == 1 and not pressed(ann.press(page, "1"))
    assert says(bot.person(GROUP, group=GROUP, anonymous=True).vote(page, 1), "result.anonymous")
    bot.services.personal_data.move_chat(GROUP, -9000)
    bob.group = -9000
    reply = bob.vote(page, 1)
    assert reply.vote == 1 and not reply.posts and len(bot.votes()) == 2


def test_the_public_has_a_limited_number_of_votes(bot, monkeypatch):
    monkeypatch.setattr(voting, "VOTES_FOR_THE_PUBLIC", 2)
    bot.restart(public=(bot.shared,))
    visitor = bot.person(GUEST)
    page = visitor.say("calm")
    assert [visitor.vote(page, number).vote for number in (1, 2, 3, 1, 3)] == [1, 1, None, 0, 1]


def test_forget_leaves_nothing_of_a_person_but_their_access(bot, owner):
    person = 7_654_321_987
    guest, page = bot.guest(person), owner.say("calm")
    owner.vote(page, 1)
    bot.admit_group()
    guest.vote(guest.say("calm marmalade"), 1)
    guest.say("qzxvmarmalade")
    guest.say(photos=[picture(201)])
    guest.press(guest.say("/rate romantic"), "4")
    guest.say("/lang en")
    bot.person(person, group=GROUP).say("/mood eerie marmalade")
    assert says(guest.press(guest.say("/forget"), "Erase"), "chat.forgotten")

    tables = bot.database.column("SELECT name FROM sqlite_master WHERE type = 'table'")
    rows = {table: bot.database.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
    left = {table for table in tables if str(person) in str(rows[table])}
    assert left == {"members", "shares", "removals"}
    files = [path for path in bot.settings.home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"marmalade" in path.read_bytes()]
    assert len(bot.votes()) == 1 and shown(guest.say("calm"))


@pytest.mark.parametrize("table", ["ratings", "annotations"])
def test_forget_asks_first_when_it_would_erase_teaching(bot, owner, table):
    bot.admit_group()
    if table == "ratings":
        owner.press(owner.say("/rate romantic"), "4")
    else:
        owner.say("/annotate calm 0 2 0 0 0 0 0")
    question = bot.person(group=GROUP).say("/forget")
    assert says(bot.person(GUEST, group=GROUP).press(question, "Erase"), "chat.not_yours")
    assert bot.database.value(f"SELECT count(*) FROM {table}") == 1
    owner.press(question, "Erase")
    assert bot.database.value(f"SELECT count(*) FROM {table}") == 0


def test_one_vote_stands_however_the_search_is_worded(bot, owner):
    page = owner.say("calm")
    owner.vote(page, 2)
    liked, again = shown(page)[1], owner.say("calm please")
    place = shown(again).index(liked)
    assert pressed(again) == [("👍", liked)]
    assert again.posts[0].choices[place][1].ballot == page.posts[0].choices[1][1].ballot
    assert owner.vote(again, place + 1, -1).vote == -1 and len(bot.votes()) == 1
    assert owner.vote(page, 2, -1).vote == 0 and not bot.votes()


@pytest.mark.parametrize("caption", ["similar", "like this but colder"])
def test_votes_on_look_alikes_change_that_search_and_no_other(bot, owner, caption):
    def look_alikes(seed):
        return owner.say(caption, photos=[picture(seed)])

    def others():
        word = bot.services.history.current(OWNER, OWNER).implied
        return [shown(owner.say(f"/mood {text}")) for text in (word, "cold", "but colder")]

    unrelated, page = shown(look_alikes(301)), look_alikes(300)
    before = others()
    owner.vote(page, 1, -1)
    owner.vote(page, 9)
    again = shown(look_alikes(300))
    assert others() == before and shown(look_alikes(301)) == unrelated
    assert again[0] != shown(page)[0] and again.index(shown(page)[8]) < 5
    assert not bot.app.votes.worst_served(5)
