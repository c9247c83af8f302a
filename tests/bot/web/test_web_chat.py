import re
import threading

import pytest
from playwright.sync_api import expect

from bot.conversation.messages import MAX_PICTURES, Button, Post, Reply
from bot.conversation.routes import ROUTES, command
from bot.texts import say

expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
HAND_OVER = """(node, [kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], `${kind}.jpg`));
  node.dispatchEvent(kind === "drop"
    ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
    : new ClipboardEvent(kind, { clipboardData: data, bubbles: true }));
}"""


@pytest.fixture
def chat(visit, site):
    def open_chat(**options):
        page = visit(site.url, **options)
        expect(page.locator(".reply")).to_have_count(1)
        return page

    return open_chat


@pytest.fixture
def photo(services):
    return services.app.library.preview_jpeg(services.app.index.view().rows[0])


def answer_to(page, act):
    replies = page.locator(".reply")
    count = replies.count()
    act()
    expect(replies).to_have_count(count + 1)
    return replies.nth(count)


def send(page, text):
    page.locator("#text").fill(text)
    return answer_to(page, lambda: page.keyboard.press("Enter"))


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_a_standing_vote_shows_on_earlier_and_later_sheets(chat):
    page = chat()
    sheet = send(page, "lonely")
    send(page, "I like 1")
    expect(button(sheet, "Like picture 1")).to_have_attribute("aria-pressed", "true")
    page = chat()
    expect(send(page, "lonely").locator("[aria-pressed=true]")).to_have_count(1)


def test_a_search_fits_the_screen_and_its_results_can_be_used(chat, services):
    page = chat(permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator(".reply")).to_contain_text(say("en", "chat.greeting"))
    sheet = answer_to(page, button(page, "lonely").click).locator(".post").first
    expect(sheet.locator(".choices > *")).to_have_text(list("123456789"))
    box = sheet.bounding_box()
    assert 0 <= box["y"] < 40
    assert box["y"] + box["height"] <= page.locator("#composer").bounding_box()["y"]

    button(sheet, "Like picture 2").click()
    expect(button(sheet, "Like picture 2")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".toast")).to_have_text(say("en", "result.liked"))
    (vote,) = services.app.votes.own(services.access.host, ["lonely"])
    assert vote.person == services.access.host

    opened = answer_to(page, button(sheet, "Open picture 2").click)
    expect(button(opened, "Like this picture")).to_have_attribute("aria-pressed", "true")
    button(opened, "Dislike this picture").click()
    expect(button(sheet, "Dislike picture 2")).to_have_attribute("aria-pressed", "true")
    expect(button(sheet, "Like picture 2")).to_have_attribute("aria-pressed", "false")

    button(opened, "Copy hex").click()
    expect(page.locator(".toast")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()").split()
    assert copied == opened.locator(".swatch").all_inner_texts()
    with page.expect_download() as saved:
        button(opened, "CSS").click()
    assert saved.value.suggested_filename.endswith(".css")
    assert copied[0] in saved.value.path().read_text(encoding="utf-8")


def test_a_reply_continues_an_old_search(chat):
    page = chat()
    old = send(page, "lonely")
    send(page, "joyful")
    button(old.locator(".post").first, "Reply to this").click()
    expect(page.locator("#replying")).to_contain_text("lonely")
    caption = send(page, "warmer").locator(".text").first
    expect(caption).to_contain_text("lonely")
    expect(caption).not_to_contain_text("joyful")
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

    page.locator("#files").set_input_files(picked)
    expect(button(page, "Remove picked.jpg")).to_be_visible()
    expect(send(page, "like this but colder").locator(".choices > *")).to_have_count(9)


def test_a_chinese_phone_gets_chinese_and_no_sideways_scrolling(chat):
    page = chat(locale="zh-CN", color_scheme="dark", **PHONE)
    expect(page.locator(".reply")).to_contain_text(say("zh", "chat.greeting"))
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["对话", "打分", "标注"]
    )
    field = page.get_by_role("textbox", name="消息")
    field.fill("langman")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        field.dispatch_event("keydown", {"key": "Enter", **composing})
        expect(field).to_have_value("langman")
    expect(button(send(page, "浪漫"), "打开第 9 张")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_keyboard_alone_is_enough(chat):
    page = chat()
    keys = page.keyboard
    keys.type("/m")
    expect(page.locator("#menu button")).to_have_text([f"/mood {say('en', 'menu.mood')}"])
    keys.press("ArrowDown")
    keys.press("Enter")
    keys.type("calm")
    expect(page.locator("#text")).to_have_value("/mood calm")
    first = answer_to(page, lambda: keys.press("Enter"))
    button(first, "Warmer").focus()
    second = answer_to(page, lambda: keys.press("Enter"))
    keys.press("Tab")
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    keys.press("Escape")
    keys.press("Tab")
    expect(button(second, "Open picture 1")).to_be_focused()
    keys.type("more")
    expect(page.locator("#text")).to_have_value("more")


def test_a_button_can_replace_its_post(chat, services):
    access = services.access
    access.accept(access.invite(services.app.library.folders.all()), 7, "<b>Mei</b>")
    page = chat()
    member = answer_to(page, button(send(page, "/people"), "<b>Mei</b>").click)
    member.get_by_role("button").last.click()
    expect(member).to_have_text(say("en", "sharing.removed", name="<b>Mei</b>"))
    expect(page.locator(".reply")).to_have_count(3)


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
    expect(reply.locator(".swatch")).to_have_text(["#336699"])
    addresses = reply.locator("[href]").evaluate_all("links => links.map((link) => link.href)")
    assert addresses == ["https://pics.test/File:A_(b).jpg#abcdef", "https://pics.test/"]
    expect(page.locator("#progress")).to_be_empty()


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
    reply = answer_to(page, button(page, "Send").click)
    expect(reply.get_by_role("img").first).to_have_attribute("alt", re.compile("9 numbered"))
    expect(page.locator("#problem")).to_be_empty()
    expect(page.locator(".sent")).to_have_count(1)


def test_the_page_works_with_a_password(visit, serve):
    credentials = {"username": "me", "password": "open sesame"}
    page = visit(serve(web_password="open sesame").url, http_credentials=credentials)
    expect(page.locator(".reply")).to_contain_text(say("en", "chat.greeting"))
