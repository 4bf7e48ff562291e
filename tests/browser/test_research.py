from contextlib import closing

import pytest
from playwright.sync_api import expect

from game.storage.database import Database
from tests.browser.steps import button, sign_in
from tests.game.exporting.filling import C, E, Filled, N

STORY = "Zoë kept <img src=x> in a café."


@pytest.fixture
def game(server, tmp_path):
    with closing(Database(server.environment["DEERSTALKER_DATABASE_URL"])) as database:
        yield Filled(database, tmp_path)


@pytest.mark.parametrize("new_page", ["phone"], indirect=True)
def test_a_researcher_finds_and_settles_a_pair_and_reads_the_report_offline(page, game, tmp_path):
    story = game.story(STORY)
    game.pair(E, "Zoë kept 5% of it.", story=story)
    disputed = game.pair(N, "Zoë sold it.", story=story, votes=[N, C, N, C, E], status="disputed")
    sign_in(page, "Mycroft")
    page.goto("/research/pairs")
    page.get_by_role("searchbox").fill("ZOE cafe")
    button(page, "Search").click()
    expect(page.locator("#rows tr")).to_have_count(2)
    page.get_by_role("link", name="Zoë sold it.").click()
    expect(page.locator("#votes tbody tr")).to_have_count(5)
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

    # So many ids to search that the server answers in parts, and the page joins them.
    game.pair(E, "Zoë came late.", story=story, id=5_000_000)
    page.goto("/research/pairs?q=zoe&limit=2")
    expect(page.locator("#rows .hypothesis")).to_have_text(["Zoë came late.", "Zoë sold it."])
    page.get_by_role("link", name="Next page").click()
    expect(page.locator("#rows .hypothesis")).to_have_text(["Zoë kept 5% of it."])

    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 3
    button(page, "Next page").click()
    expect(page.locator("#showing")).to_contain_text("Showing 51 to 100")
    page.get_by_role("searchbox").fill("ZOE cafe")
    expect(page.locator("#rows tr")).to_have_count(2)
    page.locator("[name=label]").select_option(C)
    expect(page.locator("#rows tr")).to_contain_text(["Settled by a researcher"])
    expect(page.locator("#rows .premise")).to_have_text(STORY)
