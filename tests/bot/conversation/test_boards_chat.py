import io
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from bot.conversation import boards_export
from bot.conversation.actions import ExportBoard, Keep, Scroll, ShowBoard
from bot.conversation.messages import Message
from bot.people.access import UNCLAIMED_HOST
from core.boards.store import VISITOR_LIMITS
from core.gallery import LARGE_SIZE
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, STRANGER, says, shown, text_of
from tests.conftest import OWNER
from tests.core.gather.web import picture


def board_of(person):
    return shown(person.say("/board"))


def unzipped(reply):
    archive = zipfile.ZipFile(io.BytesIO(reply.posts[0].attachment.data))
    return {name: archive.read(name) for name in archive.namelist() if name[0].isdigit()}


def pdf_text(reply):
    pages = pypdfium2.PdfDocument(reply.posts[0].attachment.data)
    return " ".join(page.get_textpage().get_text_range() for page in pages)


def test_pictures_are_kept_across_searches_and_restarts(bot, owner):
    first = owner.say("calm")
    assert owner.say("keep 1 and 3").intent == "keep"
    second = owner.say("gloomy")
    owner.say("收藏第一张")
    bot.restart()
    owner = bot.person()
    wanted = list(dict.fromkeys([shown(first)[0], shown(first)[2], shown(second)[0]]))
    assert shown(owner.say("show my board")) == wanted
    assert "Already" in owner.press(first, "📌").toast and board_of(owner) == wanted


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("remove the second", "134"),
        ("从画板移除第一张", "234"),
        ("/board remove 1 3", "24"),
        ("move 4 to the front", "4123"),
        ("把第一张移到最后", "2341"),
        ("/board move 3 2", "1324"),
        ("swap 1 and 4", "4231"),
        ("delete 3", "124"),
        ("/board section 1 2: Round 2", "3412"),
        ("put 1 and 2 in a section called Act 3", "3412"),
    ],
)
def test_numbers_mean_the_board_on_screen_and_undo_takes_an_edit_back(owner, text, order):
    owner.say("calm")
    owner.say("keep 5, 6, 7 and 8")
    before = board_of(owner)
    edited = owner.say(text)
    assert edited.intent == "board"
    assert shown(edited) == [before[int(place) - 1] for place in order]
    assert shown(owner.say("undo")) == before


def test_undo_takes_back_a_keep_and_then_the_search(owner):
    first = owner.say("calm")
    owner.say("darker")
    owner.say("keep 2")
    owner.say("undo")
    assert shown(owner.say("undo")) == shown(first) and board_of(owner) == []


def test_names_notes_and_sections_reach_the_pdf_as_typed(owner):
    assert len(shown(owner.say("make me a board for a calm, airy hotel"))) == 12
    for text in ("call it 春季 Launch", "note on 3: 留白，crop to 4:5", "/board section Late"):
        owner.say(text)
    owner.say("more for this board")
    owner.say("keep 1")
    exported = owner.say("export as PDF")
    assert exported.intent == "export" and exported.posts[0].attachment.name == "春季-Launch.pdf"
    assert all(
        w in pdf_text(exported) for w in ("春季 Launch", "留白，crop to 4:5", "Late", "13 张图")
    )
    assert "crop" in text_of(owner.say("/board"))
    cleared = owner.say("/board remove the note on 3")
    assert "crop" not in text_of(cleared) and len(shown(cleared)) == 13


def test_a_name_note_or_brief_that_reads_like_a_search_is_still_one(bot, owner):
    owner.say("make me a board for a gloomy, rainy city at night. Lonely and cold, with no people.")
    owner.say("note on 2: warmer and less dark, without people")
    owner.say("改名为温馨安静的海边日落")
    board = bot.app.boards(OWNER).get()
    assert board.name == "温馨安静的海边日落" and board.entries[1].note.startswith("warmer")


def test_boards_are_switched_by_name(owner):
    page = shown(owner.say("calm"))
    for text in ("/board new Garden party", "keep 1", "new board called Art", "keep 2"):
        owner.say(text)
    assert board_of(owner) == [page[1]]
    assert shown(owner.say("switch to the garden board")) == [page[0]]
    assert shown(owner.press(owner.say("/board list"), "Art")) == [page[1]]
    asked = owner.say("/board delete Garden party")
    owner.press(owner.press(asked, "Delete"), "Undo")
    assert board_of(owner) == [page[0]]


def test_a_section_is_dissolved_and_the_palette_is_the_boards_own(bot, owner):
    palette = owner.say("/board calm").palettes
    owner.say("/board section 1 2: Light")
    assert len(shown(owner.say("/board remove the Light section"))) == 12
    owner.say("/board rename Act 1: The Sea")
    board = bot.app.boards(OWNER).get()
    assert board.name == "Act 1: The Sea" and not any(entry.section for entry in board.entries)
    assert [[s.hex for s in each] for each in owner.say("palette").palettes] == [
        [s.hex for s in palette[0]]
    ]


def test_replacing_on_a_board_keeps_the_other_places(owner):
    before = shown(owner.say("/board calm"))
    after = shown(owner.say("replace 2 and 5"))
    assert [n for n, digest in enumerate(after, 1) if digest not in before] == [2, 5]
    assert after == board_of(owner) and len(after) == 12


def test_liked_pictures_are_shown_and_a_page_exports_with_nothing_kept(owner):
    page = owner.say("calm")
    owner.vote(page, 2), owner.vote(page, 4), owner.vote(page, 5, -1)
    assert shown(owner.say("show me the ones I liked")) == [shown(page)[3], shown(page)[1]]
    assert len(unzipped(owner.say("as a zip"))) == 2
    assert board_of(owner) == []
    owner.say("/board gloomy")
    owner.say("/mood calm")
    assert len(unzipped(owner.say("把这九张打包下载"))) == 9
    assert len(unzipped(owner.say("/export zip"))) == 12


def test_a_board_shows_only_what_may_be_seen_now(bot, owner, guest):
    hidden, *rest = shown(guest.say("/board calm"))
    owner.send_button(f"hide:{hidden}")
    assert board_of(guest) == rest and len(unzipped(guest.say("/export zip"))) == len(rest)
    owner.send_button(f"restore:{hidden}")
    assert board_of(guest) == [hidden, *rest]
    private, *_ = bot.pictures_in(bot.shared.parent / "family")
    assert says(guest.send_button(Keep(private).data), "chat.picture_gone")
    owner.say("/board calm")
    owners = bot.app.boards(OWNER).get().id
    for action in (ShowBoard(owners), ExportBoard(owners, "zip")):
        assert says(guest.send_button(action.data), "errors.board_gone")


@pytest.mark.parametrize("action", ["hide:{}", f"remove:{GUEST}"])
def test_an_export_is_not_sent_if_access_narrows_while_it_runs(bot, owner, guest, action):
    first, *_ = shown(guest.say("/board calm"))
    message = Message(guest.sender, GUEST, "/export zip")
    reply = bot.conversation.respond(message, lambda _: owner.send_button(action.format(first)))
    assert says(reply, "board.changed_meanwhile")


def test_exports_are_as_large_as_allowed_and_carry_no_metadata(bot, owner, tmp_path):
    file, tags = io.BytesIO(), Image.Exif()
    tags[0x010F] = "Secret camera"
    Image.open(io.BytesIO(picture(7))).resize((2400, 1600)).save(file, "JPEG", exif=tags)
    bot.add_folder(tmp_path / "large", {"holiday.jpg": file.getvalue()})
    (digest,), guest = bot.pictures_in(tmp_path / "large"), bot.guest(folders="large")

    def exported(person):
        person.send_button(Keep(digest).data)
        ((name, data),) = unzipped(person.say("/export zip")).items()
        assert b"Secret" not in data
        return Path(name).stem, Image.open(io.BytesIO(data)).width

    name, width = exported(guest)
    assert name == "01-picture" and width <= LARGE_SIZE
    bot.services.access.grant(GUEST, "originals", True)
    assert exported(guest) == ("01-picture", 2400)
    (tmp_path / "large/holiday.jpg").rename(tmp_path / "large/renamed.jpg")
    bot.app.indexer.index(bot.app.library.folders.find(tmp_path / "large"))
    assert exported(owner) == ("01-renamed", 2400)
    assert not list(bot.settings.home.glob(".export*"))


def test_a_groups_board_is_shared_and_follows_it_to_a_supergroup(bot, owner):
    bot.admit_group()
    ann, bob = bot.person(GUEST, group=GROUP), bot.person(OTHER, group=GROUP)
    page = ann.say("/mood calm")
    bob.press(page, "📌")
    assert board_of(ann) == shown(page)[:1] and board_of(owner) == []
    bob.press(bob.say("/forget"), "")
    bot.services.personal_data.move_chat(GROUP, -100500)
    assert board_of(bot.person(GUEST, group=-100500)) == shown(page)[:1]


def test_boards_go_to_whoever_claims_the_bot_and_forget_erases_them(bot):
    bot.restart(owners=())
    kept = shown(bot.person(UNCLAIMED_HOST).say("/board calm"))
    owner = bot.person()
    owner.say(f"/start {bot.services.access.claim_code}")
    assert board_of(owner) == kept
    owner.press(owner.say("/forget"), "")
    assert bot.database.value("SELECT count(*) FROM board_pictures") == 0
    assert says(owner.say("/board undo"), "errors.no_board_change")


def test_visitors_are_bounded(bot):
    bot.restart(public=(bot.shared,))
    visitor = bot.person(STRANGER)
    for _ in range(VISITOR_LIMITS.boards):
        assert shown(visitor.say("make me a board for calm"))
    assert says(visitor.say("/board sad"), "errors.too_many_boards", limit=VISITOR_LIMITS.boards)
    assert says(visitor.say("/board note: " + "x" * 3000), "errors.board_note_too_long", limit=500)
    with boards_export.EXPORTING:
        assert says(visitor.say("/export"), "board.export_busy")
    assert visitor.say("/export").posts[0].attachment.name == "Calm-3.pdf"


def test_a_visitor_exports_no_more_than_a_board_holds(bot):
    bot.restart(public=(bot.shared, bot.shared.with_name("family")))
    visitor = bot.person(STRANGER)
    visitor.say("calm")
    assert len(shown(visitor.say("show me 36"))) > VISITOR_LIMITS.pictures
    assert says(visitor.say("export these"), "errors.board_full", limit=VISITOR_LIMITS.pictures)
    token = bot.services.history.current(STRANGER, STRANGER).token
    assert says(visitor.send_button(Scroll(token, 36).data), "chat.owner_only")


def test_a_visitor_makes_and_exports_only_a_few_boards_a_minute(bot, guest):
    bot.restart(public=(bot.shared,))
    texts = "/board calm", *["/export zip"] * 4, "/export zip", "/board sad"
    for person, refused in ((bot.person(STRANGER), 2), (guest, 0)):
        assert sum(says(person.say(text), "chat.slow_down") for text in texts) == refused
        assert shown(person.say("/mood calm"))


def test_forget_erases_what_a_killed_export_left(bot, owner, guest):
    def killed(person):
        (scratch := boards_export._scratch_in(bot.settings.home, person))._finalizer.detach()
        return Path(scratch.name)

    own, other = killed(GUEST), killed(OWNER)
    guest.press(guest.say("/forget"), "Erase")
    assert not own.exists() and other.exists()


@pytest.mark.parametrize("text", ["calm mood board", "安静的情绪板"])
def test_a_moods_board_is_made_unless_there_is_one(bot, owner, text):
    made = shown(owner.say(text))
    owner.say("/board new Other")
    assert made and shown(owner.say(text)) == made
    assert len(bot.app.boards(OWNER).all()) == 2


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_section_of_one_picture_is_chosen_by_numbers_that_exist(owner):
    brief = " ".join(f"Act {number}: calm." for number in range(1, 13))
    assert len(shown(owner.say(f"/board {brief}"))) == 12


def test_a_place_that_starts_with_new_is_a_brief(owner):
    assert shown(owner.say("/board new york at night"))


def test_a_brief_in_parts_becomes_a_board_unasked(bot, owner):
    owner.say("Scene 1: a cheerful meadow. Scene 2: a gloomy forest.")
    assert {entry.section for entry in bot.app.boards(OWNER).get().entries} == {
        "Scene 1",
        "Scene 2",
    }


def test_an_accent_has_the_palettes_smallest_share(owner):
    *main, accent = owner.say("/palette misty forest with a pop of red").palettes[0]
    red, green, blue = accent.rgb
    assert red > 2 * max(green, blue) and accent.share < min(each.share for each in main)


def test_a_briefs_shape_yields_where_few_pictures_have_it(bot, owner):
    brief = "Our client is opening a spa in May. It should feel calm. The flyer is 9:16."
    reply = owner.say(brief)
    assert len(shown(reply)) == 9 and any("9:16" in part for part in reply.query.ignored)
