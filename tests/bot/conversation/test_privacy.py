import io

import pytest
from PIL import Image

from bot.conversation import router
from bot.conversation.inline import InlineSearch
from bot.conversation.messages import Message
from bot.conversation.router import PUBLIC_MESSAGES_A_MINUTE
from bot.conversation.routes import COMMANDS, ROUTES, Audience
from bot.people.access import Sender
from bot.texts import say
from tests.bot.conversation.chatting import (
    GROUP,
    GUEST,
    OTHER,
    STRANGER,
    button,
    buttons,
    labels,
    says,
    shown,
    text_of,
)
from tests.core.gather.web import picture


def turned_away(person):
    key = "chat.group_not_invited" if person.group else "chat.private"
    return says(person.send_button("word:calm"), key, id=person.sender.id)


def reachable(bot, person):
    """Every picture that the person is shown, by each way of asking."""
    family_photo = next(bot.shared.with_name("family").glob("*.jpg")).read_bytes()
    found = person.everything("/mood calm") + person.everything("like this", photos=[family_photo])
    for text in ("/random", "like 1", "like 1 and 2 in texture", "warmer", "undo"):
        found += shown(person.say(text))
    return set(found)


def test_a_stranger_gets_one_line_a_minute_and_leaves_no_trace(bot, owner):
    page, stranger = owner.say("calm"), bot.person(STRANGER)
    changes = bot.database.value("SELECT total_changes()")
    assert says(stranger.say("calm"), "chat.private", id=STRANGER)
    for text in ("calm", "/start", *(f"/{name} calm" for name in COMMANDS if name != "forget")):
        assert not stranger.say(text, photos=[picture(1)], to=page).posts
    for each in buttons(page):
        assert says(stranger.send_button(each.data), "chat.private", id=STRANGER)
    assert bot.database.value("SELECT total_changes()") == changes


def test_a_guest_sees_only_the_folders_named_in_the_invitation(bot, owner, guest, tmp_path):
    bot.add_folder(tmp_path / "later", {"new.jpg": picture(300)})
    assert reachable(bot, guest) == bot.pictures_in(bot.shared)
    assert bot.pictures_in(tmp_path / "later") < set(owner.everything())


def test_inviting_to_all_shares_no_later_folder(bot, tmp_path):
    code = bot.invitation("all")
    bot.add_folder(tmp_path / "later", {"new.jpg": picture(300)})
    guest = bot.person(GUEST)
    assert "shared, family" in text_of(guest.say(f"/start {code}"))
    assert len(guest.everything()) == 36


def test_another_chats_buttons_and_posts_are_of_no_use(owner, guest):
    page = owner.say("calm")
    for each in buttons(page):
        assert not any(post.attachment for post in guest.send_button(each.data).posts)
    assert says(guest.say("like 1", to=page), "chat.expired")


def test_old_buttons_stop_when_a_folder_is_no_longer_shared(bot):
    guest = bot.guest(folders="family")
    page = guest.say("calm")
    opened, alike = guest.press(page, "1"), guest.say("like 1")
    bot.services.access.remove(GUEST)
    bot.guest()
    replies = [guest.press(page, "1"), guest.vote(page, 1), guest.press(opened, "More like this")]
    replies += [guest.press(alike, "Colour"), guest.say("like 1", to=page)]
    assert all(says(reply, "chat.picture_gone") for reply in replies)
    assert set(shown(guest.press(page, "More"))) <= bot.pictures_in(bot.shared)


def test_in_a_group_even_the_owner_sees_only_its_folders(bot, owner):
    private, in_group = owner.say("calm"), bot.person(group=GROUP)
    assert turned_away(in_group)
    bot.admit_group()
    assert reachable(bot, in_group) == bot.pictures_in(bot.shared)
    assert says(in_group.press(private, "1"), "chat.expired")
    assert "/invite" not in text_of(in_group.say("/help"))
    for name in ("invite", "people", "hidden", "gather calm"):
        assert says(in_group.say(f"/{name}"), "chat.in_private")
    assert shown(bot.person(OTHER, group=GROUP).say("/mood calm"))
    assert turned_away(bot.person(OTHER))


def test_the_owners_controls_are_the_owners(bot, guest):
    own = [name for name, route in COMMANDS.items() if Audience.OWNER in route.audience]
    assert own == ["invite", "people", "hidden", "withheld", "gather", "storage", "upload"]
    assert not set(own) & set(bot.conversation.menu("en", owner=False))
    assert all(says(guest.say(f"/{name} all"), "chat.owner_only") for name in own)
    digest = shown(guest.say("calm"))[0]
    forged = [f"hide:{digest}", f"restore:{digest}", "hidden:0", "invite:2", "uninvite", "people"]
    forged += [f"member:{GUEST}", f"grant:{GUEST}:originals:1", f"remove:{GUEST}", "ungather:1"]
    forged += ["withheld", f"release:{digest}", "scroll:token:0"]
    forged += ["unrun:0", f"file:token:{digest}"]
    forged += ["storage:-100", "upload:start", "erasegroup:-500"]
    guarded = {
        kind.wire for kind in ROUTES.keys() - COMMANDS if Audience.OWNER in ROUTES[kind].audience
    }
    assert {data.partition(":")[0] for data in forged} == guarded
    assert all(says(guest.send_button(data), "chat.owner_only") for data in forged)


def test_hiding_takes_near_duplicates_along_until_it_is_restored(bot, owner, tmp_path):
    original, smaller = picture(301, size=(600, 450)), io.BytesIO()
    Image.open(io.BytesIO(original)).resize((400, 300)).save(smaller, "JPEG", quality=70)
    bot.add_folder(tmp_path / "trip", {"a.jpg": original, "b.jpg": smaller.getvalue()})
    twins, guest = bot.pictures_in(tmp_path / "trip"), bot.guest(folders="trip shared")
    page = guest.say("like this", photos=[picture(302)])
    token = button(page, "1").data.split(":")[1]
    assert twins & set(guest.everything())

    assert says(owner.send_button(f"hide:{min(twins)}"), "sharing.hid")
    assert not twins & (reachable(bot, guest) | set(owner.everything()))
    for digest in twins:
        assert says(guest.send_button(f"open:{token}:{digest}"), "chat.picture_gone")
    owner.press(owner.say("/hidden"), "Restore 1")
    assert says(owner.say("/hidden"), "sharing.none_hidden") and twins & set(guest.everything())


def test_a_removed_member_is_a_stranger_who_can_still_be_forgotten(bot, owner, guest):
    page = guest.say("calm")
    guest.vote(page, 1)
    owner.press(owner.press(owner.say("/people"), "Person"), "Remove")
    assert says(guest.press(page, "1"), "chat.private", id=GUEST)
    assert says(guest.press(guest.say("/forget"), "Erase"), "chat.forgotten") and not bot.votes()
    answered = [guest.say("/forget").posts for _ in range(2 * PUBLIC_MESSAGES_A_MINUTE)]
    assert not answered[-1]


def test_a_removed_group_hears_nothing_when_it_talks_about_old_posts(bot):
    bot.admit_group()
    member = bot.person(GUEST, group=GROUP)
    page = member.say("/mood calm")
    bot.services.access.remove(GROUP)
    assert not member.say("warmer", to=page).posts and turned_away(member)


def test_an_invitation_works_once_and_not_when_expired_or_cancelled(bot, owner):
    used, expired = bot.invitation(), bot.invitation()
    owner.say(f"/start {used}")
    assert "Shared here: shared" in text_of(bot.person(GUEST).say(f"/start {used}"))
    bot.database.execute("UPDATE invitations SET expires = 1")
    other = bot.person(OTHER)
    for code in (used, expired, "guess", "密码"):
        other.say(f"/start {code}")
    cancelled = bot.invitation()
    owner.press(owner.say("/people"), "Cancel")
    other.say(f"/start {cancelled}")
    assert turned_away(other)


def test_only_the_owner_lets_a_group_in(bot, guest):
    code, member = bot.invitation("all"), bot.person(GUEST, group=GROUP)
    member.say(f"/start {code}")
    bot.person(GROUP, group=GROUP, anonymous=True).say(f"/start {code}")
    assert turned_away(member)
    bot.person(group=GROUP).say(f"/start {code}")
    assert not turned_away(member)


def test_an_invitation_names_its_folders_by_button_number_or_name(owner):
    assert labels(owner.say("/invite")) == ["1. shared", "2. family"]
    assert "shares family," in text_of(owner.press(owner.say("/invite"), "family"))
    assert "shares shared, family," in text_of(owner.say("/invite 1, FAMILY"))
    assert says(owner.say("/invite 1 work"), "sharing.unknown_folder", name="work")


def test_the_claim_works_once_in_private_and_brings_the_web_chats_votes(bot):
    bot.restart(owners=())
    host, first, second = bot.person(0), bot.person(GUEST), bot.person(OTHER)
    host.vote(host.say("calm"), 1)
    code = bot.services.access.claim_code
    bot.person(OTHER, group=GROUP).say(f"/start {code}")
    second.say("/start guess")
    assert say("en", "sharing.claimed") in text_of(first.say(f"/start {code}"))
    second.say(f"/start {code}")
    bot.restart()
    assert turned_away(second) and len(first.everything()) == 36
    assert [vote[0] for vote in bot.votes()] == [GUEST]


def test_an_owner_whom_the_setting_replaced_can_be_invited(bot):
    owners, former = bot.settings.owners, bot.person(GUEST)
    bot.restart(owners=())
    former.say(f"/start {bot.services.access.claim_code}")
    bot.restart(owners=owners)
    assert turned_away(former)
    assert set(bot.guest().everything()) == bot.pictures_in(bot.shared)


def test_a_public_bot_shows_its_public_folders_at_a_limited_rate(bot, guest):
    bot.restart(public=(bot.shared,))
    assert reachable(bot, bot.person(STRANGER)) == bot.pictures_in(bot.shared)
    visitor = bot.person(OTHER)
    for person in (visitor, guest):
        person.say(photos=[b""] * 10)
        for _ in range(PUBLIC_MESSAGES_A_MINUTE - 10):
            assert person.say("/help").posts
    assert says(visitor.say("calm"), "chat.slow_down") and not visitor.say("calm").posts
    assert shown(guest.say("calm"))


def test_a_public_bot_keeps_few_searches_for_each_visitor(bot, guest, monkeypatch):
    monkeypatch.setattr(router, "KEPT_FOR_THE_PUBLIC", 2)
    bot.restart(public=(bot.shared,))
    for number in range(1, 7):
        bot.person(STRANGER, group=-number).say("/palette calm")
        guest.say("/palette calm")
    for table, kept in (("searches", 6), ("current_searches", 1)):
        counts = dict(bot.database.execute(f"SELECT person, count(*) FROM {table} GROUP BY person"))
        assert counts == {STRANGER: 3, GUEST: kept}


@pytest.mark.parametrize("overheard", [False, True])
def test_an_error_from_further_in_names_no_file(bot, guest, overheard, caplog):
    (bot.settings.home / "words.csv").write_text("word,pleasure\nodd,9\n")
    bot.restart()
    reply = bot.conversation.respond(Message(Sender(GUEST), GUEST, "安静", overheard=overheard))
    assert says(reply, "chat.failed", "zh") and "words.csv" in caplog.text


def test_a_link_that_does_nothing_says_so(bot, owner, guest):
    code, unused = bot.invitation("family"), say("en", "sharing.link_unused")
    assert unused in text_of(owner.say(f"/start {code}"))
    assert "family" in text_of(bot.person(OTHER).say(f"/start {code}"))
    assert unused in text_of(guest.say(f"/start {code}"))
    assert unused not in text_of(guest.say("/start inline"))


def test_a_group_is_told_what_works_there(bot):
    member = bot.person(group=GROUP)
    assert says(member.say("/mood calm"), "chat.group_not_invited")
    bot.admit_group()
    assert says(member.say("/analyse"), "photo.which_in_group")
    cleared = member.press(member.say("/mood calm"), "Start over")
    assert cleared.toast and not cleared.posts


def test_undo_does_not_bring_out_what_was_hidden_before(bot, owner):
    page = owner.say("calm")
    owner.say("hide 1")
    owner.say("hide 1 and 2")
    owner.say("undo")
    assert bot.app.library.hidden() == shown(page)[:1]


def test_a_posted_inline_result_does_not_lead_to_its_search(bot, owner, guest):
    inline = InlineSearch(bot.conversation)
    token = inline.search(owner.sender, "calm").offers[0].id.partition(":")[0]
    assert inline.search(guest.sender, f"[{token}]").hint == say("en", "inline.expired")
