"""A real server on loopback, and a real browser to visit it."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from bot.conversation.router import Conversation
from tests.bot.web.serving import Site
from tests.browser import MISSING, find_chromium

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
LAPTOP = {"width": 1280, "height": 720}


# Playwright keeps an event loop running in this thread, which would break other packages' tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = find_chromium(playwright) or pytest.fail(MISSING, pytrace=False)
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def serve(services):
    """Starts a site with the given settings."""
    with ExitStack() as sites:
        yield lambda **settings: sites.enter_context(Site(Conversation(services), **settings))


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def visit(browser):
    """Takes an address and Playwright's context options. Script and policy errors fail."""
    errors = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    with ExitStack() as contexts:

        def open_page(url, **options):
            context = browser.new_context(**{"locale": "en-GB", "viewport": LAPTOP, **options})
            page = contexts.enter_context(context).new_page()
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("console", note_violation)
            page.goto(url)
            return page

        yield open_page
    assert not errors


@pytest.fixture
def chat(visit, site):
    """Opens the chat page, with Playwright's context options."""

    def open_chat(**options):
        page = visit(site.url, **options)
        page.wait_for_selector("#stage > *")
        return page

    return open_chat


@pytest.fixture
def photo(services):
    return services.app.library.preview_jpeg(services.app.index.view().rows[0])
