"""Every screen, light and dark: axe-core finds nothing serious, and nothing runs off the side.

With SCREENSHOTS=folder, each screen is also saved there.
"""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import button, confirm_retelling, finish, follow, press, sign_in, take_name, tell

# To preload a style sheet that another imports, axe-core would breach the content policy.
AXE = {"resultTypes": ["violations"], "preload": False}


def inspect(page, name):
    width = page.viewport_size["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}-{scheme}.png", full_page=True)
        serious = [
            (fault["id"], [node["html"] for node in fault["nodes"]])
            for fault in Axe().run(page, options=AXE).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert serious == [], f"{name}, {scheme}"
    assert page.evaluate("document.documentElement.scrollWidth") <= width, name


def visit(page, *paths):
    for path in paths:
        assert page.goto(path).ok or path == "/nowhere", path
        name = path.strip("/").replace("/", "-") or "home"
        inspect(page, f"{name}-{'player' if page.context.cookies() else 'visitor'}")


def test_a_visitors_screens(page):
    visit(page, "/", "/tell", "/casebook", "/boards", "/rules", "/account", "/nowhere", "/first-case")
    for verdict in ("Must be true", "Can’t tell", "Can’t be true", "Nonsense"):
        press(page, verdict)
    inspect(page, "lesson-closed")
    page.goto("/tell")
    button(page, "Tell Watson").click()
    expect(page.get_by_role("alert")).to_contain_text("Holmes")
    inspect(page, "story-refused")


def test_a_players_screens(page, new_page):
    tell(page)
    expect(page.locator("#confirm")).to_be_visible()
    inspect(page, "retelling")
    confirm_retelling(page)
    press(page, "Can’t tell")
    inspect(page, "deduction")

    friend = new_page()
    friend.goto(page.locator(".file [data-share]").get_attribute("data-share"))
    inspect(friend, "shared")
    follow(friend, page)
    finish(friend, "Can’t tell")
    inspect(friend, "summary")
    button(friend, "Add to this story").click()
    inspect(friend, "adding")
    button(friend, "Report").click()
    inspect(friend, "report")
    visit(friend, "/account")

    press(page, "Nonsense")
    button(page, "Why, Watson?").click()
    expect(page.locator(".steps")).to_be_visible()
    button(page, "Write it properly").click()
    inspect(page, "reasoning")
    take_name(page, f"Altamont {page.viewport_size['width']}")
    inspect(page, "account-named")
    visit(page, "/", "/casebook", "/boards")
    page.goto("/")
    button(page, "Take today’s case").click()
    page.wait_for_selector("[data-panel]:visible")
    inspect(page, "mystery-opened")
    confirm_retelling(page)
    press(page, "Can’t tell")
    inspect(page, "mystery")
    page.evaluate("localStorage.setItem('rank', '0')")  # so that any rank is news
    page.reload()
    expect(page.locator(".telegram")).to_be_visible()
    inspect(page, "promoted")
    while page.locator(".asking").count():
        press(page, "Can’t be true")
    inspect(page, "mystery-question")
    finish(page)
    inspect(page, "mystery-solution")
    press(page, "Undo")
    inspect(page, "undo")
    page.goto("/casebook")
    inspect(page, "casebook-mysteries")


def test_the_staffs_screens(page, new_page):
    tell(new_page(), f"The old butler wrote to ann{page.viewport_size['width']}@example.org.")
    sign_in(page, "Mycroft")
    for room in ("/admin", "/research"):
        page.goto(room)
        tabs = [tab.get_attribute("href") for tab in page.locator("nav.tabs").first.get_by_role("link").all()]
        assert len(tabs) > 5
        visit(page, *tabs)


def test_the_inspection_can_fail(page):
    page.goto("/rules")
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    with pytest.raises(AssertionError, match="faulty"):
        inspect(page, "faulty")
