"""Privacy follows the pictures through renames, moves, restores and the loss of the home."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from bot.texts import say
from core.indexing.indexer import content_hash
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, labels, says, text_of
from tests.bot.conversation.nested_home import OPEN
from tests.conftest import OWNER
from tests.core.store.small_home import put, snapshot
from tests.core.store.test_database import FORMAT_1, write


def across_disks(source, target):
    shutil.copytree(source, target, copy_function=shutil.copy)
    shutil.rmtree(source)


@pytest.mark.parametrize("move", [shutil.move, across_disks])
def test_a_renamed_private_directory_stays_private_with_all_that_is_put_in_it(home, photos, move):
    for seed, name in enumerate(("private", "medical"), 20):
        put(photos / name, f"new-{name}.jpg", seed=seed)
        move(photos / name, photos / "2020" / f"old {name}")
    before = snapshot(photos)
    notices = home.rescan()
    assert snapshot(photos) == before
    put(photos / "2020", "old private/later.jpg", "old medical/m3.jpg", "c.jpg", seed=30)
    home.rescan()
    assert home.seen() == OPEN | {"c.jpg"}
    assert home.seen(OWNER) == home.seen() | {"m1.jpg", "m2.jpg", "m3.jpg", "new-medical.jpg"}
    assert "is excluded too" in notices and "only you see" in notices


@pytest.mark.parametrize("move", [shutil.move, across_disks])
def test_a_renamed_inner_folder_is_listed_once_and_its_old_path_stays_private(home, photos, move):
    move(photos / "medical", photos / "health")
    home.rescan()
    assert [(f.name, f.offline) for f in home.folders.own()] == [
        ("photos", False),
        ("health", False),
    ]
    put(photos, "medical/m3.jpg", seed=30)
    home.rescan()
    assert home.seen() == OPEN and home.seen(OWNER) == OPEN | {"m1.jpg", "m2.jpg", "m3.jpg"}
    shutil.rmtree(photos / "medical")
    home.rescan()
    move(photos / "health", photos / "medical")
    home.rescan()
    assert home.seen() == OPEN and home.seen(OWNER) == OPEN | {"m1.jpg", "m2.jpg"}


def test_an_unplugged_folder_stays_listed_though_it_was_copied(home, photos, tmp_path):
    home.rescan(drive := put(tmp_path / "drive", "d1.jpg", "d2.jpg", seed=20))
    shutil.copytree(drive, photos / "copy")
    drive.rename(tmp_path / "unplugged")
    home.rescan()
    assert home.folders.find(drive) in home.folders.own() and home.folders.find(drive).offline


def test_a_directory_that_was_empty_is_known_by_its_inode(home, photos):
    (photos / "inbox").mkdir()
    home.folders.exclude(photos / "inbox")
    put(photos / "inbox", "x.jpg", seed=20).rename(photos / "sorted")
    home.rescan()
    assert "x.jpg" not in home.seen(OWNER)


def test_a_new_directory_in_place_of_a_deleted_one_is_shared(home, photos):
    shutil.rmtree(photos / "private")
    put(photos, "party/c.jpg", seed=20)
    assert not home.rescan() and home.seen() == OPEN | {"c.jpg"}


@pytest.mark.parametrize("move", [shutil.move, across_disks])
@pytest.mark.parametrize("removes_first", [False, True])
def test_a_moved_root_keeps_its_private_parts(home, photos, move, removes_first):
    moved, old = photos.with_name("pictures"), home.folders.find(photos)
    move(photos, moved)
    if removes_first:
        home.folders.remove(old)
    home.rescan(moved)
    home.folders.remove(old)
    home.guest(folders="pictures")
    assert home.seen() == OPEN and home.seen(OWNER) == OPEN | {"m1.jpg", "m2.jpg"}


def test_excluded_duplicates_do_not_take_their_originals_along(home, photos):
    put(photos, "trip/c.jpg", seed=20)
    home.rescan()
    home.folders.exclude(shutil.copytree(photos / "trip", photos / "spare"))
    home.rescan(photos.rename(photos.with_name("pictures")))
    home.guest(folders="pictures")
    assert home.seen() == OPEN | {"c.jpg"}


def test_a_private_folder_that_takes_a_shared_ones_name_shows_nothing(home, photos, tmp_path):
    home.rescan(put(tmp_path / "family", "f1.jpg", "f2.jpg", seed=20))
    photos.rename(tmp_path / "old")
    (tmp_path / "family").rename(photos)
    home.rescan()
    assert not home.seen() and home.seen(OWNER) == {"f1.jpg", "f2.jpg"}


def test_a_file_moved_out_of_an_exclusion_is_excluded_until_it_is_included(home, photos):
    (photos / "private/p1.jpg").rename(photos / "x.jpg")
    assert "still excluded" in home.rescan() and "x.jpg" not in home.seen(OWNER)
    home.folders.include(photos / "x.jpg")
    assert not home.rescan() and "x.jpg" in home.seen()


@pytest.mark.parametrize("bring", [shutil.move, shutil.copy, lambda old, new: new.symlink_to(old)])
def test_a_private_file_in_a_shared_folder_is_withheld_until_the_owner_shares_it(
    home, photos, bring
):
    bring(photos / "medical/m1.jpg", photos / "m1.jpg")
    assert "1 withheld" in home.rescan() and home.seen() == OPEN
    owner, notice = home.person(), say("en", "sharing.withheld_notice", count=1)
    assert notice in text_of(owner.say("calm")) and notice in text_of(owner.say("/invite photos"))
    assert "withheld" not in text_of(home.person(GUEST).say("calm")).lower()
    listing = owner.say("/withheld")
    assert notice not in text_of(owner.say("calm")) and "m1.jpg" in home.seen(OWNER)
    owner.press(listing, "Share 1")
    assert home.seen() == OPEN | {"m1.jpg"}
    assert says(owner.say("/withheld"), "sharing.none_withheld")


def test_share_all_takes_no_picture_that_came_after_the_list(home, photos):
    owner, listings = home.person(), []
    for name in ("m1.jpg", "m2.jpg"):
        shutil.copy(photos / "medical" / name, photos)
        home.rescan()
        listings.append(owner.say("/withheld"))
    assert "Share all 2" in labels(owner.press(listings[0], "Share all")) and home.seen() == OPEN
    owner.press(listings[1], "Share all")
    assert len(home.seen()) == 4


def test_a_withheld_file_stays_so_when_it_is_renamed_or_edited(home, photos):
    path = (photos / "medical/m1.jpg").rename(photos / "x.jpg")
    home.rescan()
    path = path.rename(photos / "y.jpg")
    home.rescan()
    Image.open(path).rotate(30).save(path)
    home.rescan()
    assert home.seen() == OPEN and "y.jpg" in home.seen(OWNER)


def test_a_picture_that_was_made_private_does_not_slip_back(home, photos):
    for old, new in (("a.jpg", "medical/a.jpg"), ("medical/a.jpg", "a.jpg")):
        (photos / old).rename(photos / new)
        home.rescan()
        assert home.seen() == {"b.jpg"}


def test_ordinary_sorting_withholds_nothing(home, photos, tmp_path):
    album = put(tmp_path / "album", "c.jpg", seed=20)
    shutil.copy(put(tmp_path / "inbox", "d.jpg", seed=21) / "d.jpg", album)
    home.rescan(tmp_path / "inbox", album)
    home.guest(folders="album")
    (photos / "a.jpg").rename(album / "a.jpg")
    (photos / "b.jpg").rename(photos / "e.jpg")
    assert not home.rescan() and home.seen() == {"a.jpg", "c.jpg", "d.jpg", "e.jpg"}


def test_a_private_file_that_overwrites_a_shared_one_is_not_opened_in_its_place(home, photos):
    view = home.app.index.view([home.folders.find(photos).id])
    gallery = home.app.gallery
    before = [home.app.library.preview(row).tobytes() for row in view.rows]
    for name in OPEN:
        shutil.copy(photos / "private/p1.jpg", photos / name)
    assert [
        gallery.large(each, view).tobytes() for each in gallery.pictures(view.rows, view)
    ] == before


def test_a_restore_widens_no_access_and_undoes_no_erasure(home, photos):
    home.guest(OTHER, folders="photos medical")
    home.services.access.grant(OTHER, "originals", True)
    home.services.access.accept(home.invitation("photos"), GROUP, "RatedHome")
    for person in map(home.person, (GUEST, OTHER)):
        person.vote(person.say("calm"), 1)
    backup, guest = home.back_up(), home.person(GUEST)
    guest.press(guest.say("/forget"), "Erase")
    for member in (GUEST, OTHER, GROUP):
        home.services.access.remove(member)
    home.guest(OTHER, folders="photos")
    assert not home.restore(backup).admitted
    (member,) = home.services.access.members()
    assert (member.id, member.originals, home.seen(OTHER)) == (OTHER, False, OPEN)
    assert [vote[0] for vote in home.votes()] == [OTHER]


def test_a_restore_brings_back_no_removed_folder(home):
    backup = home.back_up()
    for folder in home.folders.own():
        home.folders.remove(folder)
    home.restore(backup)
    assert not home.rescan() and not home.folders.own() and not home.seen()


def test_a_newer_backup_carries_its_removals(home, tmp_path):
    older = home.back_up().rename(tmp_path / "older.db")
    home.services.access.remove(GUEST)
    newer = home.back_up()
    home.lose()
    assert home.restore(older).admitted == [f"Person {GUEST}"]
    for backup in (newer, older):
        home.restore(backup)
        assert not home.services.access.members()


def test_the_owner_and_used_links_outlive_a_restore(home):
    home.restart(owners=())
    code, invitation = (
        home.services.access.claim_code,
        home.services.access.invite(home.folders.own()),
    )
    backup = home.back_up()
    home.person(OWNER).say(f"/start {code}")
    home.person(GUEST).say(f"/start {invitation}")
    home.restore(backup)
    for link in (code, invitation):
        home.person(OTHER).say(f"/start {link}")
    assert home.services.access.owners == (OWNER,) and not home.seen(OTHER)


@pytest.mark.parametrize("renames", [False, True])
@pytest.mark.parametrize("new_disk", [False, True])
def test_recovery_keeps_private_parts_private(home, photos, tmp_path, renames, new_disk):
    backup = home.back_up()
    home.lose()
    put(photos, "medical/m3.jpg", "private/p3.jpg", seed=20)
    for name in ("medical", "private") if renames else ():
        across_disks(photos / name, photos / name.upper())
    if new_disk:
        across_disks(photos, photos := tmp_path / "pictures")
    home.rescan(photos)
    home.restore(backup)
    if new_disk:
        home.guest(folders="pictures")
    assert home.seen() == OPEN
    home.rescan()
    assert home.seen() == OPEN and home.seen(OWNER) == OPEN | {"m1.jpg", "m2.jpg", "m3.jpg"}


def old_backup(photos):
    sql = f"{FORMAT_1} CREATE TABLE backup (words BLOB); INSERT INTO backup VALUES (NULL)"
    sql = sql.replace("'/photos", f"'{photos}").replace("(8,", f"({GUEST},")
    return write(photos.with_name("old.db"), sql)


@pytest.mark.parametrize("renames", [False, True])
def test_a_format_1_backup_withholds_what_it_cannot_place(home, photos, renames):
    home.lose()
    shutil.rmtree(photos / "medical")
    if renames:
        (photos / "private").rename(photos / "secret")
    home.rescan(photos)
    home.restore(old_backup(photos))
    assert home.seen() == (set() if renames else OPEN)
    assert bool(home.app.library.privacy.withheld()) == renames


def test_a_format_1_backup_does_not_bring_back_whom_format_1_removed(home, photos):
    backup = old_backup(photos)
    home.lose()
    home.database.connection.close()
    with closing(sqlite3.connect(shutil.copy(backup, home.database.path))) as old, old:
        old.execute("DELETE FROM members WHERE NOT owner")
    home.restart()
    assert not home.restore(backup).admitted and not home.services.access.members()


def edit_metadata(path):
    path.write_bytes(path.read_bytes().replace(b"\xff\xd8", b"\xff\xd8\xff\xfe\x00\x04hi", 1))


def turn(path):
    Image.open(path).transpose(Image.Transpose.ROTATE_90).save(path, quality=95)


def crop_hard(path):
    Image.open(path).crop((0, 0, 40, 30)).save(path)


@pytest.mark.parametrize("loses_home", [False, True])
@pytest.mark.parametrize(
    ("edit", "name"), [(edit_metadata, "x.jpg"), (turn, "x.jpg"), (crop_hard, "a.jpg")]
)
def test_a_hidden_picture_stays_hidden_when_it_is_edited(home, photos, edit, name, loses_home):
    owner = home.person()
    owner.send_button(f"hide:{content_hash(photos / 'a.jpg')}")
    backup = home.back_up()
    edit((photos / "a.jpg").rename(photos / name))
    if loses_home:
        home.lose()
        home.restore(backup)
    home.rescan()
    assert home.seen() == {"b.jpg"}
    listing = owner.say("/hidden")
    assert labels(listing) == ["Restore 1"]
    owner.press(listing, "Restore 1")
    assert home.seen() == {"b.jpg", name}


def test_the_hidden_list_shows_copies_and_pages_on_after_a_restore(home, photos):
    put(photos, *(f"{number}.jpg" for number in range(11)), seed=20)
    turn(shutil.copy(photos / "0.jpg", photos / "copy.jpg"))
    home.rescan()
    owner = home.person()
    for number in range(11):
        owner.send_button(f"hide:{content_hash(photos / f'{number}.jpg')}")
    first = owner.say("/hidden")
    for number in (1, 2, 3):
        owner.press(first, f"Restore {number}")
    assert labels(owner.press(first, "More")) == ["Restore 1", "Restore 2", "Restore 3"]


def test_forget_asks_first_and_leaves_nothing_in_the_home(home, photos):
    put(photos, *(f"{number}.jpg" for number in range(40)), seed=20)
    home.rescan()
    owner, ratings = home.person(), home.app.ratings
    owner.vote(owner.say("calm zebra"), 1)
    question = owner.say("/forget about the sky")
    assert says(question, "chat.forget_question")
    assert home.votes()
    pair = next(iter(ratings.pairs.by_name().values()))
    for number, digest in enumerate(sorted(home.pictures_in(photos))):
        ratings.rate(OWNER, digest, pair, 1 + number % 5, owner=True)
    assert home.app.rating_models.space(None) and list(home.settings.home.glob("*.npz"))
    home.restore(home.back_up())
    owner.press(question, "Erase")
    assert not list(home.settings.home.glob("*.npz"))
    stored = b"".join(path.read_bytes() for path in home.settings.home.iterdir() if path.is_file())
    assert b"zebra" not in stored and pair.name.encode() not in stored
