"""Both rounds, played in the browser on a real server."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from benchmarks.running import serving
from game.players import ledger, sessions
from game.rounds.tables import prompts, replies
from game.storage.database import Database
from tests.browser.steps import button, confirm_retelling, finish, key, press, tell
from tests.browser.test_accessibility import inspect
from tests.game.rounds.support import add_implication, add_word
from tests.game.support import stocked_copy


@pytest.fixture(scope="module")
def server(tmp_path_factory, watson):
    database = stocked_copy(tmp_path_factory, watson, tmp_path_factory.mktemp("rounds") / "game.db")
    with serving(database, DEERSTALKER_GROUP_BY_ADDRESS="off") as server:
        yield server


@pytest.fixture(scope="module")
def database(server):
    with closing(Database(server.environment["DEERSTALKER_DATABASE_URL"])) as database:
        yield database


@pytest.fixture
def detective(new_page, database):
    def detective(points=120):
        page = new_page()
        assert page.request.post("/api/players", data={}).ok
        with database.write() as tx:
            ledger.pay(tx, sessions.holder(tx, page.context.cookies()[0]["value"]).id, points, "judgment")
        return page

    return detective


def only(database, prompt_id):
    """Leave one prompt to be asked, whatever the server makes meanwhile: begun ones come first."""
    with database.write() as tx:
        tx.run(prompts.update().where(prompts.c.id != prompt_id).values(done=True))
        tx.update(prompts, prompt_id, voices=1)


def reply_count(database):
    with database.read() as tx:
        return tx.scalar(select(func.count()).select_from(replies))


def test_a_word_is_rated_by_keyboard_and_by_touch(detective, database):
    first, second = detective(), detective()
    only(database, add_word(database, f"🦆 Tom sat on the bank for {first.viewport_size['width']} days."))
    first.goto("/")
    inspect(first, "home-with-rounds")
    first.get_by_role("link", name="Play a word").click()
    expect(first.locator("mark")).to_have_text("bank")
    expect(first.locator("#log")).to_be_focused()
    key(first, "d")
    expect(first.get_by_role("alert")).to_contain_text("Each needs an answer")
    for gloss in first.locator("fieldset:has(.scale) legend").all_inner_texts():
        first.keyboard.press("7" if "river" in gloss else "2")
    expect(first.get_by_role("radio", name="The side of a river")).to_be_checked()
    inspect(first, "word")
    key(first, "Enter")
    expect(first.locator("#log")).to_contain_text("You are the first")

    before = reply_count(database)
    second.goto("/rounds/word")
    for gloss, rating in (("river", "6"), ("money", "1"), ("ridge", "3")):
        second.get_by_role("group", name=gloss).get_by_role("radio", name=rating).check()
    button(second, "Done").dblclick()
    expect(second.locator(".gain")).to_have_text("+4")
    second.reload()
    expect(second.get_by_role("row", name="river")).to_contain_text("7.0")
    expect(second.locator("#total")).to_have_text("124")
    assert reply_count(database) == before + 1
    inspect(second, "word-answered")


def test_an_implication_is_answered(detective, database):
    page = detective()
    only(database, add_implication(database, f"someone runs {page.viewport_size['width']} yards"))
    page.goto("/rounds/word")
    page.get_by_role("radio", name="Yes").check()
    inspect(page, "implication")
    press(page, "Done")
    expect(page.get_by_role("row", name="Someone travels")).to_contain_text("Yes")
