"""Writing messages in the page, and the conversation that they make."""

import threading
from dataclasses import dataclass

from playwright.sync_api import expect

from bot.conversation.messages import MAX_PICTURES, Button, Post, Reply, Sheet
from bot.conversation.routes import ROUTES, command
from bot.texts import say
from tests.bot.web.chatting import (
    PHONE,
    answer_to,
    button,
    chips,
    expect_viewing,
    hashes,
    search,
    send,
    tiles,
)
from tests.half_indexed import half_indexed

HAND_OVER = """(node, [kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], `${kind}.jpg`));
  node.dispatchEvent(kind === "drop"
    ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
    : new ClipboardEvent(kind, { clipboardData: data, bubbles: true }));
}"""


def test_the_first_screen_shows_the_librarys_moods_and_indexing(chat, services):
    page = chat()
    expect(page.locator(".start h2")).to_contain_text("80")
    with half_indexed(services.app, services.app.library.folders.own()[0]):
        expect(page.locator("#indexing")).to_contain_text("1,200 of 5,000 files, about 7 min left.")
    expect(page.locator("#indexing")).to_be_hidden()
    mood = page.locator(".mood > button").first
    word = mood.inner_text()
    mood.click()
    expect(chips(page)).to_have_text([word])


def test_the_conversation_outlasts_a_reload_and_a_visit_to_rate(chat):
    page = chat()
    search(page, "joyful")
    shown = search(page, "lonely")
    button(page, "Like picture 11").click()
    expect(button(page, "Like picture 11")).to_have_attribute("aria-pressed", "true")

    def by_way_of_rate():
        page.get_by_role("link", name="Rate").click()
        page.get_by_role("link", name="Chat").click()

    for leave in (page.reload, by_way_of_rate):
        leave()
        expect(page.locator(".sent")).to_have_text(["joyful", "lonely"])
        expect(chips(page)).to_have_text(["lonely"])
        assert hashes(page)[: len(shown)] == shown
        expect(button(page, "Like picture 11")).to_have_attribute("aria-pressed", "true")


def test_back_returns_to_a_search_which_follow_ups_then_mean(chat):
    page = chat()
    shown = search(page, "lonely")
    page.evaluate("scrollTo(0, 300)")
    search(page, "joyful")
    page.go_back()
    expect(chips(page)).to_have_text(["lonely"])
    assert (hashes(page)[:12], page.evaluate("scrollY")) == (shown[:12], 300)
    send(page, "warmer")
    expect(chips(page)).to_contain_text(["lonely", "warm"])

    page.get_by_role("link", name="moodlens").click()
    expect(page.locator(".start")).to_be_visible()
    expect(send(page, "more")).to_have_text(say("en", "search.none_yet"))


def test_forget_clears_the_page(chat):
    page = chat()
    search(page, "lonely")
    button(send(page, "/forget"), say("en", "chat.forget_all")).click()
    expect(page.locator("#log")).to_have_text(say("en", "chat.forgotten"))
    page.go_back()
    expect(page.locator(".start")).to_be_visible()
    page.reload()
    expect(page.locator(".start")).to_be_visible()
    expect(page.locator("#log")).to_be_empty()


def test_a_reply_continues_an_old_search(chat):
    page = chat()
    old = send(page, "lonely")
    send(page, "joyful")
    button(old, "Reply to this").click()
    expect(page.locator("#replying")).to_contain_text("lonely")
    send(page, "quiet")
    expect(chips(page)).to_have_text(["lonely", "quiet"])
    expect(page.locator("#replying")).to_be_hidden()


def test_photos_are_picked_dropped_or_pasted(chat, photo):
    page = chat()
    picked = {"name": "picked.jpg", "mimeType": "image/jpeg", "buffer": photo}
    page.locator("#files").set_input_files([picked] * (MAX_PICTURES + 1))
    expect(page.get_by_role("alert")).to_contain_text(f"up to {MAX_PICTURES} photos")

    page.locator("#files").set_input_files(picked)
    for kind in ("drop", "paste"):
        page.locator("#text").evaluate(HAND_OVER, [kind, list(photo)])
        expect(button(page, f"Remove {kind}.jpg")).to_be_visible()
    button(page, "Remove drop.jpg").click()
    expect(send(page, "")).to_contain_text("Together these feel")
    expect(page.locator(".sent img")).to_have_count(2)
    expect(page.locator(".card > img")).to_be_visible()
    expect(page.get_by_role("meter")).to_have_count(7)
    page.reload()
    expect(page.locator(".card")).to_contain_text(say("en", "web.photo_not_kept"))

    page.locator("#files").set_input_files(picked)
    expect(button(page, "Remove picked.jpg")).to_be_visible()
    search(page, "like this but colder")
    expect(chips(page)).to_have_text(["cold"])


def test_a_chinese_phone_gets_chinese_and_no_sideways_scrolling(chat):
    page = chat(locale="zh-CN", color_scheme="dark", **PHONE)
    expect(page.get_by_role("heading", level=1)).to_have_text(say("zh", "web.welcome"))
    field = page.get_by_role("textbox", name="消息")
    field.focus()
    composition = {"text": "langman", "selectionStart": 7, "selectionEnd": 7}
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", composition)
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        field.dispatch_event("keydown", {"key": "Enter", **composing})
        expect(field).to_have_value("langman")
    input_method.send("Input.insertText", {"text": "浪漫"})
    page.keyboard.press("Enter")
    expect(chips(page)).to_have_text(["浪漫"])
    expect(button(page, "打开第 1 张")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    expect(send(page, "/help")).to_be_in_viewport()


def test_the_keyboard_alone_is_enough(chat):
    page = chat()
    keys = page.keyboard
    keys.type("/mo")
    expect(page.locator("#menu button")).to_have_text([f"/mood {say('en', 'menu.mood')}"])
    keys.press("ArrowDown")
    keys.press("Enter")
    keys.type("calm")
    expect(page.locator("#text")).to_have_value("/mood calm")
    answer_to(page, lambda: keys.press("Enter"))
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        keys.press(key)
    expect_viewing(page, 2)
    keys.press("ArrowRight")
    expect_viewing(page, 3)
    keys.press("k")
    expect(page.locator("#kept")).to_have_text("1")
    keys.press("Escape")
    expect(button(page, "Open picture 3")).to_be_focused()
    keys.press("Tab")
    expect(button(page, "Like picture 3")).to_be_focused()
    keys.type("more")
    expect(page.locator("#text")).to_have_value("more")


def test_a_button_can_replace_its_post(chat, services):
    access = services.access
    access.accept(access.invite(services.app.library.folders.all()), 7, "<b>Mei</b>")
    page = chat()
    member = answer_to(page, button(send(page, "/people"), "<b>Mei</b>").click)
    member.get_by_role("button").last.click()
    expect(member).to_have_text(say("en", "sharing.removed", name="<b>Mei</b>"))
    expect(page.locator(".post")).to_have_count(2)


def test_a_rating_round_runs_on_the_stage(chat, services):
    page = chat()
    send(page, "/rate romantic")
    stage = page.locator("#stage")
    button(stage, "5").click()
    expect(stage).to_contain_text("2 of")
    send(page, "4")
    expect(stage).to_contain_text("3 of")
    button(stage, "Finish").click()
    expect(button(stage, "Finish")).to_be_hidden()
    assert sorted(services.database.column("SELECT value FROM ratings")) == [4, 5]


def test_progress_arrives_first_and_text_stays_text(chat, monkeypatch):
    seen = threading.Event()

    def echo(turn, text):
        turn.notify("Half way")
        seen.wait(20)
        links = Button("Site", url="https://pics.test/"), Button("Odd", url="javascript:void(0)")
        return Reply.of(Post(text, buttons=(links,)))

    monkeypatch.setitem(ROUTES, "random", command("random", echo))
    page = chat()
    text = "<img src=x> #336699 see https://pics.test/File:A_(b).jpg#abcdef, &amp;"
    page.locator("#text").fill(f"/random {text}")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_have_text("Half way")
    reply = answer_to(page, seen.set)
    expect(reply.locator(".text")).to_have_text(text)
    expect(page.locator("#log img")).to_have_count(0)
    expect(reply.locator(".hex")).to_have_text(["#336699"])
    addresses = reply.locator("[href]").evaluate_all("links => links.map((link) => link.href)")
    assert addresses == ["https://pics.test/File:A_(b).jpg#abcdef", "https://pics.test/"]
    expect(page.locator("#progress")).to_be_empty()


def test_a_figure_that_the_page_does_not_know_is_drawn(chat, monkeypatch):
    @dataclass(frozen=True)
    class Novel(Sheet): ...

    def show(turn, _):
        pictures = turn.app.gallery.pictures(turn.view.rows[:2].tolist(), turn.view)
        return Reply.of(Post("Something new", Novel(pictures=pictures)))

    monkeypatch.setitem(ROUTES, "random", command("random", show))
    page = chat()
    send(page, "/random")
    expect(page.locator("#stage")).to_contain_text("Something new")
    assert page.locator("#stage img").evaluate("(i) => i.decode().then(() => i.naturalWidth)") > 500


def test_a_stopped_server_loses_nothing(chat, site, photo):
    page = chat()
    site.stop()
    page.locator("#text").evaluate(HAND_OVER, ["drop", list(photo)])
    expect(button(page, "Remove drop.jpg")).to_be_visible()
    page.keyboard.type("colder\n")
    expect(page.get_by_role("alert")).to_have_text(say("en", "web.unreachable"))
    expect(page.locator("#text")).to_have_value("colder")
    expect(button(page, "Remove drop.jpg")).to_be_visible()
    site.start()
    button(page, "Send").click()
    expect(tiles(page).nth(8)).to_be_attached()
    expect(page.locator("#problem")).to_be_empty()
    expect(page.locator(".sent")).to_have_count(1)


def test_the_page_works_with_a_password(visit, serve):
    credentials = {"username": "me", "password": "open sesame"}
    page = visit(serve(web_password="open sesame").url, http_credentials=credentials)
    expect(page.locator(".mood").first).to_be_visible()
