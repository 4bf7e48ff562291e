from contextlib import closing

import pytest
from playwright.sync_api import expect

from game.storage.database import Database
from tests.browser.steps import button, sign_in
from tests.browser.test_accessibility import inspect
from tests.game.exporting.filling import C, E, Filled, N


@pytest.fixture(scope="module")
def disputed(server, tmp_path_factory):
    with closing(Database(server.environment["DEERSTALKER_DATABASE_URL"])) as database:
        game = Filled(database, tmp_path_factory.getbasetemp())
        story = game.story("Zoë kept <img src=x onerror=alert(1)> in a café.")
        game.pair(E, "Zoë kept 5% of it.", story=story)
        return game.pair(N, "Zoë sold it.", story=story, votes=[N, C, N, C, E], status="disputed")


def test_a_researcher_finds_and_settles_a_pair_and_reads_the_report_offline(page, disputed, tmp_path):
    sign_in(page, "Mycroft")
    page.goto("/research/pairs")
    page.get_by_role("searchbox").fill("ZOE cafe")
    button(page, "Search").click()
    expect(page.locator("#rows tr")).to_have_count(2)
    inspect(page, "research-pairs")
    page.get_by_role("link", name="Zoë sold it.").click()
    expect(page.locator("#votes tbody tr")).to_have_count(5)
    if not page.get_by_role("radio", name=C).is_visible():  # the other screen's ruling was taken back
        page.locator("#label summary").click()
    inspect(page, "research-pair")
    page.get_by_role("radio", name=C).check()
    button(page, "Settle").click()
    expect(page.locator("#label")).to_contain_text("Settled by a researcher")

    page.goto("/research")
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto(f"/research/pairs/{disputed}")
    button(page, "Take the ruling back").click()
    expect(page.locator("#label")).not_to_contain_text("Settled by a researcher")

    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate(
        "document.images.length > 2 && [...document.images].every((each) => each.naturalWidth)"
    )
    button(page, "Next page").click()
    expect(page.locator("#showing")).to_contain_text("Showing 51 to 100")
    page.get_by_role("searchbox").fill("ZOE cafe")
    expect(page.locator("#rows tr")).to_have_count(2)
    page.locator("[name=label]").select_option(C)
    expect(page.locator("#rows tr")).to_contain_text(["Settled by a researcher"])
    expect(page.locator("#rows .premise")).to_have_text("Zoë kept <img src=x onerror=alert(1)> in a café.")
    inspect(page, "research-report")
