"""Tiles, chips, the viewer and the board, in a real browser."""

from itertools import groupby

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bot.texts import say
from tests.bot.web.chatting import (
    CLIPBOARD,
    PHONE,
    button,
    chips,
    expect_board,
    expect_viewing,
    hashes,
    keep,
    search,
    send,
    tiles,
)

BOXES = """(images) => Promise.all(images.map(async (image) => {
  await image.decode();
  const own = image.naturalWidth / image.naturalHeight;
  return { ...image.getBoundingClientRect().toJSON(), own };
}))"""


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_tiles_are_uncropped_in_full_rows_and_more_come_on_scrolling(chat, options):
    page = chat(**options)
    count = len(search(page, "lonely"))
    boxes = page.locator("#stage .tile:nth-child(-n+18) img").evaluate_all(BOXES)
    wall = page.locator("#stage .wall").bounding_box()
    for box in boxes:
        assert box["width"] / box["height"] == pytest.approx(box["own"], rel=0.01)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    rows = [list(row) for _, row in groupby(boxes, lambda box: round(box["top"]))]
    for row in rows[:-1]:
        assert row[-1]["right"] == pytest.approx(wall["x"] + wall["width"], abs=2)
        assert row[-1]["height"] == pytest.approx(row[0]["height"], abs=1)
    tiles(page).last.scroll_into_view_if_needed()
    expect(button(page, f"Open picture {count + 1}")).to_be_attached()


def test_a_click_opens_that_picture_and_its_buttons_work(chat, services):
    page = chat(**CLIPBOARD)
    shown = search(page, "lonely")
    button(page, "Like picture 2").click()
    expect(page.locator(".toast")).to_contain_text(say("en", "result.liked").split()[-1])
    assert services.app.votes.liked(services.access.host) == [shown[1]]

    button(page, "Open picture 2").click()
    expect_viewing(page, 2)
    viewer = page.get_by_role("dialog")
    expect(viewer.locator("#save")).to_have_attribute("download", f"picture-{shown[1][:8]}.jpg")
    expect(button(viewer, "Like this picture")).to_have_attribute("aria-pressed", "true")
    button(viewer, "Dislike this picture").click()
    expect(button(viewer, "Like this picture")).to_have_attribute("aria-pressed", "false")

    viewer.locator(".block").first.click()
    expect(viewer.locator(".toast")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == viewer.locator(".block code").first.inner_text()
    with page.expect_download() as saved:
        button(viewer, "CSS").click()
    assert copied in saved.value.path().read_text(encoding="utf-8")

    page.go_back()
    expect(viewer).to_be_hidden()
    expect(button(page, "Dislike picture 2")).to_have_attribute("aria-pressed", "true")
    send(page, "I like 12")
    expect(button(tiles(page), "Like picture 12")).to_have_attribute("aria-pressed", "true")


def test_similar_leads_on_from_the_viewer_and_back_returns(chat):
    page = chat()
    search(page, "lonely")
    send(page, "3")
    expect_viewing(page, 3)
    button(page.get_by_role("dialog"), "More like this").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Look-alikes")
    page.go_back()
    expect(chips(page)).to_have_text(["lonely"])
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_hidden_picture_leaves_the_page_and_can_be_restored(chat):
    page = chat()
    shown = search(page, "lonely")
    keep(page, 1)
    button(tiles(page), "Open picture 1").click()
    button(page.get_by_role("dialog"), "Hide").click()
    expect(page.locator(f"img[src$='{shown[0]}']")).to_have_count(0)
    expect(button(page, "Open picture 2")).to_be_visible()
    send(page, "/hidden")
    assert tiles(page).first.locator("img").evaluate_all(BOXES)[0]["own"] > 0
    button(page, say("en", "sharing.restore", number=1)).click()
    expect_board(page, shown[:1])

    search(page, "lonely")
    answer = send(page, "hide 1")
    expect(page.locator(f"img[src$='{shown[0]}']")).to_have_count(0)
    expect(button(answer, say("en", "sharing.restore", number=1))).to_be_visible()
    send(page, "undo")
    expect(tiles(page).first).to_have_attribute("data-hash", shown[0])


def test_chips_strengthen_reverse_and_remove(chat):
    page = chat()
    search(page, "quiet and lonely")
    for name, reading in (
        ("Strengthen “quiet”", ["very quiet", "lonely"]),
        ("Reverse “lonely”", ["very quiet", "not lonely"]),
        ("Remove “very quiet”", ["not lonely"]),
    ):
        button(page, name).click()
        expect(chips(page)).to_have_text(reading)


def test_a_filter_is_a_chip_that_can_be_removed(chat):
    page = chat()
    send(page, "calm, landscape orientation")
    expect(chips(page)).to_have_count(2)
    assert all(box["own"] > 1 for box in page.locator("#stage .tile img").evaluate_all(BOXES))
    page.locator(".chip.filter button").click()
    expect(chips(page)).to_have_text(["calm"])


def test_a_locked_swatch_outlasts_edits_and_a_reload(chat):
    page = chat()
    search(page, "calm")
    button(page, "Edit palette").click()
    codes, lock = page.locator(".block code"), page.locator(".palette [aria-pressed]").nth(1)
    lock.click()
    expect(lock).to_have_attribute("aria-pressed", "true")
    before = codes.all_inner_texts()
    button(page, "Darker").click()
    expect(codes).not_to_have_text(before)
    after = codes.all_inner_texts()
    assert after[1] == before[1]
    page.reload()
    expect(codes).to_have_text(after)
    expect(lock).to_have_attribute("aria-pressed", "true")


def test_a_board_is_filled_ordered_named_and_exported(chat):
    page = chat(viewport={"width": 1500, "height": 900})
    a, b, c, *_ = search(page, "lonely")
    keep(page, 1, 2)
    tiles(page).nth(2).drag_to(tiles(page, "#board").nth(1))
    expect_board(page, [a, c, b])
    tiles(page, "#board").nth(0).drag_to(tiles(page, "#board").nth(2))
    expect_board(page, [c, b, a])
    button(page.locator("#board"), "Open picture 1").press("Shift+ArrowRight")
    expect_board(page, [b, c, a])
    button(page, "Take picture 3 off the board").click()
    expect_board(page, [b, c])
    button(page, say("en", "web.undo_board")).click()
    expect_board(page, [b, c, a])

    button(page.locator("#board"), "Open picture 3").click()
    page.get_by_role("textbox", name="Note", exact=True).fill("<i>For the cover</i>")
    button(page, "Move earlier").click()
    button(page.get_by_role("dialog"), "Close").click()
    expect_board(page, [b, a, c])
    expect(page.locator("#board .note")).to_have_text("<i>For the cover</i>")
    # Numbers still mean the results, not the board.
    send(page, "keep 4")
    expect_board(page, [b, a, c, hashes(page)[3]])

    page.locator("#board-name").fill("山隐 autumn")
    with page.expect_download() as saved:
        button(page, "PDF").click()
    assert saved.value.suggested_filename == "山隐-autumn.pdf"
    pages = pypdfium2.PdfDocument(saved.value.path())
    text = "".join(each.get_textpage().get_text_range() for each in pages)
    assert "山隐 autumn" in text and "<i>For the cover</i>" in text


def test_a_board_on_the_stage_follows_its_edits(chat):
    page = chat()
    search(page, "lonely")
    button(page, say("en", "board.make").removeprefix("📌 ")).click()
    expect(tiles(page, ".figure.board")).to_have_count(12)
    first, *rest = hashes(page)
    button(page.locator("#stage"), "Take picture 1 off the board").click()
    expect(tiles(page)).to_have_count(11)
    send(page, "remove 1")
    expect(tiles(page)).to_have_count(10)
    page.reload()
    expect(tiles(page)).to_have_count(10)
    assert hashes(page) == rest[1:] and first not in hashes(page, "#board")


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", **PHONE}], ids=["light laptop", "dark phone"]
)
def test_axe_finds_nothing_serious(chat, options, photo):
    page, found = chat(**options), []

    def check():
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.extend((violation["id"], node["html"]) for node in violation["nodes"])

    check()
    search(page, "quiet, in blue, not lonely")
    keep(page, 1)
    check()
    button(page.locator("#stage"), "Open picture 1").click()
    expect_viewing(page, 1)
    check()
    page.keyboard.press("Escape")
    send(page, "/palette calm")
    check()
    button(page, "Edit palette").first.click()
    expect(page.locator(".poster")).to_be_visible()
    check()
    page.locator("#files").set_input_files({"name": "a.jpg", "mimeType": "", "buffer": photo})
    expect(button(page, "Remove a.jpg")).to_be_visible()
    send(page, "")
    send(page, "/help")
    check()
    page.locator("#toggles [aria-controls=board]").click()
    check()
    assert found == []
