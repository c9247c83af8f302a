"""Drives the chat page as a person would."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def answer_to(page, act):
    """The first post that the conversation gains."""
    posts = page.locator("#log .post")
    count = posts.count()
    act()
    expect(posts.nth(count)).to_be_attached()
    return posts.nth(count)


def send(page, text):
    page.locator("#text").fill(text)
    return answer_to(page, lambda: page.locator("#text").press("Enter"))


def tiles(page, holder="#stage"):
    return page.locator(f"{holder} .tile")


def hashes(page, holder="#stage"):
    return tiles(page, holder).evaluate_all("tiles => tiles.map((tile) => tile.dataset.hash)")


def chips(page):
    return page.locator(".chip > span")


def search(page, text):
    """Searches, waits until the page has grown by itself, and returns the hashes shown."""
    post = send(page, text)
    expect(page.locator("#stage")).to_have_attribute("data-post", post.get_attribute("data-post"))
    expect(tiles(page).nth(12)).to_be_attached()
    return hashes(page)


def keep(page, *numbers):
    for number in numbers:
        button(page, f"Keep picture {number}").click()
        expect(button(page, f"Keep picture {number}")).to_have_attribute("aria-pressed", "true")


def expect_board(page, expected):
    for place, digest in enumerate(expected):
        expect(tiles(page, "#board").nth(place)).to_have_attribute("data-hash", digest)
    expect(tiles(page, "#board")).to_have_count(len(expected))


def expect_viewing(page, number):
    expect(page.locator("#viewed-title")).to_have_text(f"Picture {number}")
    expect(page.locator("#details")).to_contain_text("Why:")
