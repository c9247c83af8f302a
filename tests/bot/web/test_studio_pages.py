import httpx
import pytest
from playwright.sync_api import expect

from core.learning.emotion.rounds import ROUND_SIZE
from tests.bot.web.chatting import button, send
from tests.rated_home import EDITOR, OWNER, RatedHome


@pytest.fixture
def rated_home(tmp_path):
    return RatedHome(tmp_path)


@pytest.fixture
def services(rated_home):
    return rated_home.services


def press(page, *keys):
    for key in keys:
        page.wait_for_selector("body:not([aria-busy])")
        page.keyboard.press(key)
    page.wait_for_selector("body:not([aria-busy])")


def shown(page):
    return page.get_attribute("#picture", "src").rpartition("/")[2]


def test_a_round_from_the_keyboard(rated_home, site, visit):
    page = visit(f"{site.url}/rate")
    expect(page.get_by_text("Scenery")).to_be_visible()
    page.fill("#pair", "zorbly / murkish")
    press(page, "Enter")
    expect(page.locator("#high")).to_have_text("zorbly")
    first = shown(page)
    press(page, "3", "Backspace")
    assert shown(page) == first
    for number in range(ROUND_SIZE):
        press(page, str(rated_home.truth_of(shown(page))), *["s"] * (number == 0))
    expect(page.locator("#intro")).to_contain_text("Your “zorbly” is light")
    expect(page.locator("#best img")).to_have_count(9)
    expect(page.get_by_role("row", name="zorbly / murkish")).to_contain_text(f"{ROUND_SIZE}used")
    page.get_by_text("Details").click()
    expect(page.locator("details").get_by_role("row", name="zorbly")).to_contain_text("1.00")
    assert all(r.value == rated_home.truth_of(r.hash) for r in rated_home.app.ratings.common())


def test_a_word_from_the_keyboard(rated_home, site, visit):
    rated_home.say(EDITOR, "/annotate zorbly 0 0 0 0 0 0 0")
    page = visit(f"{site.url}/annotate")
    expect(page.locator("#word")).to_have_text("zorbly")
    press(page, *"123", "Enter")
    assert len(rated_home.app.annotations.answers()["zorbly"]) == 1
    press(page, *"44", "ArrowUp", *"533", "Enter")
    expect(page.locator("#word")).to_have_text("浪漫")
    assert [-2, -1, 0, 1, 2, 0, 0] in rated_home.app.annotations.answers()["zorbly"]
    expect(page.get_by_role("row", name="Pleasure")).to_contain_text("0%100%")
    with page.expect_download() as download:
        page.get_by_text("Download as words.csv").click()
    assert "\nzorbly," in download.value.path().read_text("utf-8")


@pytest.mark.parametrize(
    ("path", "text"),
    [("rate", "浪漫 / 不浪漫"), ("annotate", "富有诗意"), ("taught", "你心目中的")],
)
def test_the_pages_fit_a_phone_in_chinese(rated_home, site, visit, path, text):
    rated_home.teach(OWNER, rated_home.pair("airy"))
    page = visit(f"{site.url}/{path}", locale="zh-CN", viewport={"width": 340, "height": 700})
    expect(page.get_by_text(text)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_bad_requests_store_nothing(rated_home, site):
    key, digest = rated_home.pair("airy").key, rated_home.digest("p1.png")
    for action, fields in (
        ("rate", {"pair": key, "picture": digest, "value": 6}),
        ("rate", {"pair": key, "picture": "nothing", "value": 3}),
        ("rate", {"pair": key, "picture": digest, "value": "3"}),
        ("annotate", {"word": "<b>", "mood": [0] * 7}),
        ("annotate", {"word": "calm", "mood": [0.5] * 7}),
        ("annotate", []),
    ):
        response = httpx.post(f"{site.url}/studio/en/{action}", json=fields, trust_env=False)
        assert response.status_code == 400 and response.json()["error"]
    assert not rated_home.app.ratings.exist() and not rated_home.app.annotations.answers()


def test_a_double_click_is_one_rating(rated_home, site, visit):
    page = visit(f"{site.url}/rate")
    page.get_by_text("romantic / unromantic").click()
    button(page, "4").click()
    press(page)
    # The second click of the two comes once the next picture is up.
    button(page, "4").dispatch_event("click", {"detail": 2})
    press(page)
    assert len(rated_home.app.ratings.common()) == 1


def test_going_back_and_reloading_lose_nothing_of_a_round(rated_home, site, visit):
    page = visit(f"{site.url}/rate")
    page.fill("#pair", "cold / warm")
    press(page, "Enter")
    expect(page.locator("#high")).to_have_text("cold")
    asked = []
    for _ in range(4):
        asked.append(shown(page))
        press(page, "5")
    waiting = shown(page)
    press(page, *["Backspace"] * 3, "2")
    page.reload()
    expect(page.get_by_role("button", name="5")).to_have_attribute("aria-pressed", "true")
    assert shown(page) == asked[2]
    press(page, "5", "5")
    assert shown(page) == waiting and page.get_attribute("progress", "value") == "4"
    warmth = {rating.hash: rating.value for rating in rated_home.app.ratings.common()}
    assert [warmth[digest] for digest in asked] == [1, 4, 1, 1]


def test_what_was_taught_is_withdrawn_on_its_page(rated_home, site, visit):
    app = rated_home.app
    rated_home.teach(OWNER, rated_home.pair("zorbly / murkish"), count=12)
    rated_home.say(OWNER, "/annotate calm 0 2 0 0 0 0 0")
    app.votes.toggle(OWNER, rated_home.digest("p1.png"), "<b>eerie</b>", 1, 1)
    page = visit(f"{site.url}/taught")
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".lesson", has_text="<b>eerie</b>").locator("li button").click()
    expect(page.locator(".lesson")).to_have_count(3)
    page.get_by_role("button", name="Withdraw", exact=True).click()
    expect(page.locator(".lesson")).to_have_count(2)
    assert not app.votes.count(OWNER) and not app.annotations.answers()
    page.goto(f"{site.url}/rate")
    page.get_by_role("button", name="Remove zorbly / murkish").click()
    expect(page.get_by_text("Our own", exact=True)).to_have_count(0)
    assert not app.ratings.exist() and not app.ratings.pairs.own()


def test_a_round_in_the_chat_takes_bare_numbers_and_single_clicks(rated_home, chat):
    page, ratings = chat(), rated_home.app.ratings
    asked = page.locator("#stage")
    send(page, "/rate romantic")
    send(page, "4")
    expect(asked).to_contain_text("Picture 2 of")
    button(asked, "5").dispatch_event("click", {"detail": 2})
    button(asked, "2").click()
    expect(asked).to_contain_text("Picture 3 of")
    assert sorted(rating.value for rating in ratings.common()) == [2, 4]
    button(send(page, "/taught"), "Ratings: romantic / unromantic").click()
    button(page, "Withdraw all").click()
    expect(page.locator("#log")).to_contain_text("Withdrawn")
    assert not ratings.exist()
