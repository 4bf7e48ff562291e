"""What a player does in the browser."""

import json
import random

from playwright.sync_api import expect

from benchmarks.tales import tale
from tests.game.support import PASSWORD

_rng = random.Random(221)


def new_story():
    return tale(_rng)


def button(page, name):
    return page.get_by_role("button", name=name).last


def settle(page):
    """Wait until the dock takes answers again."""
    expect(page.locator(".dock [aria-disabled]")).to_have_count(0)


def press(page, name):
    button(page, name).click()
    settle(page)


def key(page, name):
    page.keyboard.press(name)
    settle(page)


def tell(page, story=None):
    story = story or new_story()
    page.goto("/tell")
    page.get_by_label("Your story").fill(story)
    button(page, "Tell Watson").click()
    expect(page.locator(".file .story")).to_have_text(story)
    return story


def confirm_retelling(page):
    page.wait_for_url("**/cases/*")
    expect(page.locator("[data-panel]:visible")).to_have_count(1)
    if page.locator("#confirm").is_visible():
        press(page, "All correct")


def asking(page):
    return page.locator(".asking .deduction").inner_text()


def finish(page, verdict="Must be true"):
    """Give one verdict to the end of the case. Guess at a mystery. Return the deductions."""
    asked = []
    while page.locator(".asking").count():
        asked.append(asking(page))
        press(page, verdict)
    if page.locator("[data-panel=mystery]").is_visible():
        page.locator("[data-choice]").first.click()
        settle(page)
    expect(page.get_by_role("heading", name="Case closed")).to_be_visible()
    return asked


def follow(page, teller):
    """Open the case that another page is on, by its link."""
    page.goto(teller.locator(".file [data-share]").get_attribute("data-share"))
    button(page, "Take this case").click()
    confirm_retelling(page)


def sign_in(page, name, password=PASSWORD):
    page.goto("/account")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    button(page, "Sign in").click()
    expect(page.get_by_role("heading", name="The game is afoot")).to_be_visible()


def take_name(page, name):
    page.goto("/account")
    page.get_by_label("Choose a name").fill(name)
    page.get_by_label("Choose a password").fill(PASSWORD)
    button(page, "Take this name").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def exported(server, story):
    pairs = map(json.loads, server.command("export", "--all").splitlines())
    return [pair for pair in pairs if pair["premise"] == story]


def exported_votes(server, story):
    """The votes on each of a story's pairs that has any."""
    return {
        pair["hypothesis"]: cast
        for pair in exported(server, story)
        if (cast := {verdict: votes for verdict, votes in pair["votes"].items() if votes})
    }
