"""A real server, and pages on a phone and on a desktop."""

import pytest
from playwright.sync_api import expect

from benchmarks.running import browsing, serving
from tests.game.support import PASSWORD, stocked_copy

SCREENS = {"phone": {"width": 360, "height": 640}, "wide": {"width": 1280, "height": 800}}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory, watson):
    database = stocked_copy(tmp_path_factory, watson, tmp_path_factory.mktemp("browser") / "game.db")
    # Every page comes from this machine's one address, and stands for a different person.
    with serving(database, DEERSTALKER_GROUP_BY_ADDRESS="off") as server:
        server.command("user", "add", "Mycroft", "--role", "admin", stdin=PASSWORD)
        yield server


# Not for the whole run: while Playwright is open, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


@pytest.fixture(params=SCREENS)
def new_page(request, browser, server):
    """Each page is a different visitor's. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def new_page():
        context = browser.new_context(
            base_url=server.url, viewport=SCREENS[request.param], reduced_motion="reduce"
        )
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
