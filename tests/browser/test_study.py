import json
from contextlib import closing

from playwright.sync_api import expect

from game.storage.database import Database
from tests.browser.steps import button, key, press
from tests.game.studies.support import collect


def test_a_study_from_link_to_code(server, page):
    name = f"cabs {page.viewport_size['width']}"
    with closing(Database(server.environment["DEERSTALKER_DATABASE_URL"])) as database:
        collect(database, 6, name)
    back = f"{server.url}/rules?cc=BAKER221"
    options = ("--collection", name, "--quota", "3", "--redirect", back, "--consent-text", "We study cabs.")
    study = json.loads(server.command("study", "create", name, *options, "--format", "json"))
    link = f"/study/{study['slug']}?PROLIFIC_PID=p1&STUDY_ID=s1&SESSION_ID=x1"

    page.goto(link)
    expect(page.get_by_text("We study cabs.")).to_be_visible()
    button(page, "I do not agree").click()
    expect(page.get_by_text("nothing about you has been stored")).to_be_visible()
    page.reload()
    button(page, "I agree").click()
    press(page, "Begin")
    expect(page.get_by_text("From this story:")).to_be_visible()
    press(page, "Must be true")
    key(page, "s")
    key(page, "2")
    key(page, "u")
    asked = page.locator(".deduction").inner_text()
    page.reload()
    expect(page.locator(".deduction")).to_have_text(asked)
    expect(page.locator("#count")).to_have_text("1 of 3 done")
    key(page, "3")
    assert "BAKER221" not in page.content()
    page.keyboard.press("2")
    page.wait_for_url(back)

    page.goto(link)
    expect(page.locator("#code")).to_have_text("BAKER221")
    assert server.command("study", "participants", name).splitlines()[1].startswith("p1,s1,x1,")
