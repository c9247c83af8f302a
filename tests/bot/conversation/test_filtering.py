"""Filters, clutter and files, as the owner and guests meet them."""

import io
import shutil

import pytest
from PIL import Image

from bot.conversation.inline import InlineSearch, query_for
from bot.settings import Settings
from bot.texts import say
from core.store.backup import back_up, restore
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, Bot, labels, says, shown, text_of
from tests.conftest import OWNER
from tests.family import PARIS, SANYA, keywords, photo, takeout

SANYA_NAMES = {"beach.jpg", "pool.jpg", "tall.jpg"}


def fill(root):
    photo(root / "2019/Holiday/beach.jpg", 1, "2019-07-12 09:00", SANYA)
    photo(root / "2019/Holiday/pool.jpg", 2, "2019-07-12 23:59:59", SANYA)
    photo(root / "2019/Holiday/tall.jpg", 3, "2019-07-13 00:00", SANYA, size=(72, 96))
    takeout(photo(root / "2019/dinner.jpg", 4), "2019-11-15 12:00", "外婆的生日晚饭")
    keywords(photo(root / "2021/tower.jpg", 5, "2021-04-03 10:00", PARIS), "Zoë", "red hat")
    photo(root / "IMG-20230102-WA0001.jpg", 6, size=(72, 96))
    photo(root / "scan.jpg", 7)


@pytest.fixture
def bot(tmp_path):
    fill(root := tmp_path / "disk/Photos")
    bot = Bot(Settings(home=tmp_path / "home", engine="colour", owners=(OWNER,)), root)
    bot.add_folder(root, {})
    return bot


def names(reply):
    return [picture.path.name for picture in reply.pictures]


def allow_facts(bot, member=GUEST):
    bot.person().send_button(f"grant:{member}:facts:1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("calm photos from 2019", {*SANYA_NAMES, "dinner.jpg"}),
        ("12 July 2019", {"beach.jpg", "pool.jpg"}),
        ("photos taken in November", {"dinner.jpg"}),
        ("2020年以后的照片", {"tower.jpg", "IMG-20230102-WA0001.jpg"}),
        ("recent photos", {"IMG-20230102-WA0001.jpg"}),
        ("在三亚拍的安静的照片", SANYA_NAMES),
        ("photos from France", {"tower.jpg"}),
        ("photos not taken in China", {"tower.jpg"}),
        ("vertical ones from 2019", {"tall.jpg"}),
        ("in the holiday folder", SANYA_NAMES),
        ("tagged zoe", {"tower.jpg"}),
        ("备注里有生日", {"dinner.jpg"}),
        ("pool.jpg", {"pool.jpg"}),
    ],
)
def test_a_filter_is_exact(owner, text, expected):
    reply = owner.say(text)
    assert set(names(reply)) == expected
    assert reply.filters and reply.intent == "search"


@pytest.mark.parametrize("text", ['tagged "Zoë red"', "备注里有日生", 'named "a" OR "b*"'])
def test_words_match_only_whole_and_in_order(owner, text):
    assert not names(owner.say(text))


def test_a_filter_alone_browses_newest_first(owner):
    assert names(owner.say("2019")) == ["dinner.jpg", "tall.jpg", "pool.jpg", "beach.jpg"]


def test_filters_follow_up_outlive_a_restart_and_can_be_removed(bot, owner):
    owner.say("calm")
    assert len(names(owner.say("only 2019"))) == 4
    bot.restart()
    assert names(owner.say("只要竖版的")) == ["tall.jpg"]
    assert names(owner.say("warmer")) == ["tall.jpg"]
    reply = owner.say("any year")
    assert len(names(reply)) == 2 and "Filters: vertical" in text_of(reply)
    assert len(names(owner.press(reply, "✕ vertical"))) == 7
    assert len(names(owner.say("undo"))) == 2


@pytest.mark.parametrize("text", ["drop 2019", "remove the 2019 filter", "去掉2019年", "不限时间"])
def test_a_filter_is_removed_by_name(owner, text):
    owner.say("calm vertical photos from 2019")
    assert [each.type for each in owner.say(text).filters] == ["shape"]


def test_a_subfolder_is_named_exactly(bot, owner):
    assert says(owner.say("/invite 2019 Holiday"), "sharing.unknown_folder", name="2019 Holiday")
    assert "Holiday, 2021," in text_of(owner.say("/invite photos/2019/holiday, 2021"))


def test_a_caption_speaks_for_a_subject(tmp_path):
    fill(root := tmp_path / "Photos")
    bot = Bot(Settings(home=tmp_path / "home", engine="full", owners=(OWNER,)), root)
    bot.add_folder(root, {})
    assert names(bot.person().say("/mood 外婆"))[0] == "dinner.jpg"


def test_a_board_keeps_to_its_briefs_filters(owner):
    held = set(names(owner.say("make a board of 2 pictures for calm photos from July 2019")))
    assert len(held) == 2 and held < SANYA_NAMES
    assert set(names(owner.say("more"))) == SANYA_NAMES - held


def test_look_alikes_are_filtered(owner):
    owner.say("photos from France")
    assert set(names(owner.say("like 1 but from July 2019"))) == SANYA_NAMES


def test_the_rest_of_that_day(owner):
    owner.say("2019")
    assert says(owner.say("the rest of that day"), "filter.no_day")
    owner.say("open 4")
    assert names(owner.say("the rest of that day")) == ["pool.jpg", "beach.jpg"]


def test_an_empty_page_names_the_filter_and_counts_what_lacks_the_fact(owner):
    reply = owner.say("calm vertical photos from 1999")
    assert say("en", "filter.nothing", filters="1999") in text_of(reply)
    assert say("en", "filter.lacking_date", count=1) in text_of(reply)
    assert len(names(owner.say("any year"))) == 2


def test_a_vote_under_a_filter_counts_for_the_words(bot, owner):
    owner.vote(owner.say("happy 2019"), 1)
    assert [query for _, _, query, _ in bot.votes()] == ["happy"]


def test_a_deadline_is_no_filter(owner):
    reply = owner.say("/mood Calm and warm for a spa client. The deadline is 12 July 2019.")
    assert not reply.filters and len(names(reply)) == 7


def test_the_owner_is_told_of_the_file_and_gets_it_untouched(bot, owner):
    owner.say("beach.jpg")
    opened = owner.say("open 1")
    for fact in ("12 July 2019 09:00", "Sanya", "beach.jpg", "Photos/2019/Holiday", "96 × 72"):
        assert fact in text_of(opened)
    sent = owner.press(opened, "Original file").posts[0].attachment
    assert sent.data == (bot.shared / "2019/Holiday/beach.jpg").read_bytes()
    assert "三亚" in text_of(owner.say("这张是在哪里拍的"))


def test_inline_search_is_filtered(bot, owner):
    inline = InlineSearch(bot.conversation)
    offers = inline.search(owner.sender, "taken in Paris").offers
    assert [offer.key for offer in offers if offer.picture] == shown(owner.say("tower.jpg"))
    assert not inline.search(bot.guest(folders="Photos").sender, "calm 2019").offers


def test_share_hands_over_the_filters_but_keeps_them_out_of_captions(bot, owner):
    page = shown(owner.say("calm in Sanya"))
    search = bot.services.history.current(OWNER, OWNER)
    query = query_for(bot.conversation.caller(owner.sender), search)
    offers = InlineSearch(bot.conversation).search(owner.sender, query).offers
    assert [offer.key for offer in offers if offer.picture] == page
    assert not [offer for offer in offers if "Sanya" in offer.caption]


QUESTIONS = (
    *("2019", "1999", "calm 2019", "calm 1999", "recent photos", "在三亚拍的", "taken in Oslo"),
    *("calm Sanya", "calm Holiday", "in the Holiday folder", "tagged Zoë", "Zoë", "pool.jpg"),
    *("vertical", "wide ones", "open 1", "when was 1 taken", "the rest of that day"),
)


@pytest.mark.parametrize("group", [None, GROUP])
def test_a_guest_gets_the_same_answers_whatever_the_facts_are(bot, group):
    def answers():
        person.say("start over")
        replies = [person.say(text) for text in QUESTIONS]
        return [(text_of(r), [p.hash for p in r.pictures], r.posts and labels(r)) for r in replies]

    bot.person(group=group).say(f"/start {bot.invitation('Photos')}")
    person = bot.person(group=group) if group else bot.guest(folders="Photos")
    before = answers()
    for sidecar in bot.shared.rglob("*.json"):
        takeout(sidecar.with_suffix(""), "1999-01-01 12:00")
    (bot.shared / "2019").rename(bot.shared / "Secret")
    bot.add_folder(bot.shared, {})
    with bot.database.transaction():
        bot.database.execute("UPDATE facts SET taken = -taken, places = ''")
        bot.database.execute("DELETE FROM fact_words")
    bot.restart()
    assert answers() == before
    assert before[0][0] == say("en", "filter.not_shared")


@pytest.mark.parametrize("as_copy", [False, True])
def test_a_hidden_pictures_place_folder_and_date_are_not_told(bot, owner, as_copy):
    def answers():
        texts = "calm Tokyo", "calm photos from the clinic", "recent photos"
        return [text_of(guest.say(f"/mood {text}")) for text in texts]

    guest = bot.guest(folders="Photos")
    allow_facts(bot)
    before = answers()
    photo(bot.shared / "Clinic/ward.jpg", 20, "2025-03-03 10:00", (35.68, 139.69))
    photo(bot.shared / "copy.jpg", 20)
    bot.add_folder(bot.shared, {})
    assert answers() != before
    (digest,) = shown(owner.say("/mood copy.jpg" if as_copy else "/mood ward.jpg"))
    owner.send_button(f"hide:{digest}")
    assert answers() == before


def test_a_guest_is_not_told_the_name_of_a_folder_that_is_merely_public(bot, tmp_path):
    public = photo(tmp_path / "disk/Acme pitch/open.jpg", 20).parent
    bot.add_folder(public, {})
    bot.restart(public=(public,))
    told = text_of(bot.guest(folders="Holiday").say("what's in the library"))
    assert "Holiday" in told and "Acme" not in told
    assert "Acme" in text_of(bot.person().say("what's in the library"))


def test_the_privilege_covers_only_what_that_share_does(bot, tmp_path):
    public = photo(tmp_path / "disk/Public/open.jpg", 20, "2019-01-01 12:00").parent
    bot.add_folder(public, {})
    bot.restart(public=(public,))
    guest = bot.guest(folders="Holiday")
    allow_facts(bot)
    assert set(names(guest.say("2019"))) == SANYA_NAMES
    opened = guest.say("open 1")
    assert "tall.jpg, in Holiday " in text_of(opened) and "Original file" not in labels(opened)
    assert not names(guest.say("photos in the 2019 folder"))


def test_a_restore_does_not_bring_the_privilege_back(bot, tmp_path):
    guest = bot.guest(folders="Photos")
    allow_facts(bot)
    back_up(bot.app.library, tmp_path / "backup.db")
    page = guest.say("calm 2019")
    bot.person().send_button(f"grant:{GUEST}:facts:0")
    restore(bot.app.library, tmp_path / "backup.db")
    assert len(names(guest.press(page, "Warmer"))) == 7


def test_a_shared_subfolder_keeps_what_moves_in_from_its_guest_alone(bot, owner):
    inner, outer = bot.guest(folders="2019/Holiday"), bot.guest(OTHER, "Photos")
    (bot.shared / "scan.jpg").rename(bot.shared / "2019/Holiday/scan.jpg")
    photo(bot.shared / "2019/Holiday/new.jpg", 30)
    bot.add_folder(bot.shared, {})
    assert set(names(inner.say("calm"))) == {*SANYA_NAMES, "new.jpg"}
    assert len(names(outer.say("calm"))) == 8
    assert len(bot.app.library.privacy.withheld()) == 1
    assert bot.app.library.privacy.release_under(bot.shared / "2019") == 1
    assert "scan.jpg" in names(inner.say("calm"))


def test_a_private_folder_does_not_inherit_a_subfolders_share(bot, tmp_path):
    bot.add_folder(private := photo(tmp_path / "disk/Medical/xray.jpg", 40).parent, {})
    guest = bot.guest(folders="Holiday")
    shutil.rmtree(bot.shared / "2019/Holiday")
    photo(private.rename(bot.shared / "2019/Holiday") / "unseen.jpg", 41)
    bot.add_folder(bot.shared, {})
    assert not names(guest.say("calm"))


def test_a_subfolders_share_comes_back_in_a_new_home(bot, tmp_path):
    bot.guest(folders="Holiday")
    back_up(bot.app.library, tmp_path / "backup.db")
    bot.restart(home=tmp_path / "other")
    restore(bot.app.library, tmp_path / "backup.db")
    bot.add_folder(bot.shared, {})
    assert set(names(bot.person(GUEST).say("calm"))) == SANYA_NAMES


def test_clutter_is_set_aside_unless_asked_for(bot, owner):
    Image.new("RGB", (96, 72), (4, 4, 4)).save(bot.shared / "cap.jpg")
    photo(bot.shared / "Screenshot_1.png", 50)
    bot.add_folder(bot.shared, {})
    reply = owner.say("gloomy")
    assert len(names(reply)) == 7 and say("en", "filter.set_aside", count=2) in text_of(reply)
    assert len(names(owner.press(reply, "Show those"))) == 9
    assert names(owner.say("/mood screenshots")) == ["Screenshot_1.png"]
    assert names(owner.say("/mood #040404"))[0] == "cap.jpg"


def test_an_edit_or_the_largest_copy_stands_for_the_others(bot, owner):
    with Image.open(bot.shared / "scan.jpg") as scan:
        scan.convert("L").rotate(90, expand=True).save(bot.shared / "scan-edited.jpg")
    large = Image.open(io.BytesIO((bot.shared / "2021/tower.jpg").read_bytes()))
    large.resize((384, 288)).save(bot.shared / "large.jpg")
    bot.add_folder(bot.shared, {})
    for text in ("calm", "tense", "joyful"):
        found = names(owner.say(f"/mood {text}"))
        assert {"scan-edited.jpg", "large.jpg"} <= set(found) and len(found) == 7
    for first, other in (("scan-edited.jpg", "scan.jpg"), ("large.jpg", "tower.jpg")):
        opened = owner.say(f"open {names(owner.say('/mood calm')).index(first) + 1}")
        assert names(owner.press(opened, "Other versions (1)")) == [other]


@pytest.mark.parametrize("text", ["竖图就行", "show vertical photos"])
def test_a_shape_narrows_the_search_in_hand(owner, text):
    owner.say("calm")
    reply = owner.say(text)
    assert reply.filters and [term.match for term in reply.query.terms] == ["calm"]
