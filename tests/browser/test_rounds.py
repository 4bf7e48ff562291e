"""Both rounds, played in the browser on a real server."""

import time
from contextlib import closing

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from benchmarks.running import serving
from game.players import ledger, sessions
from game.rounds.tables import prompts, replies
from game.storage.database import Database
from tests.browser.steps import asking, button, confirm_retelling, exported, finish, key, press, tell
from tests.browser.test_accessibility import inspect
from tests.game.rounds.support import add_implication, add_word
from tests.game.support import PASSWORD, stocked_copy


@pytest.fixture(scope="module")
def server(tmp_path_factory, watson):
    database = stocked_copy(tmp_path_factory, watson, tmp_path_factory.mktemp("rounds") / "game.db")
    with serving(database, DEERSTALKER_GROUP_BY_ADDRESS="off") as server:
        server.command("user", "add", "Mycroft", "--role", "admin", stdin=PASSWORD)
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
        tx.update(prompts, prompt_id, voices=1, done=False)


def made(database, *which):
    """Wait for the server to make a prompt."""
    for _ in range(1200):
        with database.read() as tx:
            if found := tx.scalar(select(prompts.c.id).where(*which)):
                return found
        time.sleep(0.1)
    raise TimeoutError


def scene_of(database, sentence):
    return made(database, prompts.c.kind == "scene", prompts.c.sentence == sentence)


def reply_count(database):
    with database.read() as tx:
        return tx.scalar(select(func.count()).select_from(replies))


@pytest.mark.parametrize("new_page", ["phone"], indirect=True)
def test_a_new_game_has_a_word_of_watsons_own(detective, database):
    only(database, made(database, prompts.c.kind == "word", prompts.c.facts["used"].as_string().is_not(None)))
    page = detective()
    page.goto("/rounds/word")
    expect(page.locator("mark")).to_be_visible()
    expect(page.locator("#log")).to_be_focused()
    inspect(page, "real-word")
    for _ in range(page.locator(".scale").count()):
        page.keyboard.press("1")
    page.get_by_label("None of these").check()
    press(page, "Done")
    expect(page.locator("#log")).to_contain_text("I took it to mean")
    inspect(page, "real-word-answered")
    expect(page.locator(".compared")).to_be_visible()


def test_a_word_is_rated_by_keyboard_and_by_touch(detective, database):
    first, second = detective(), detective()
    only(database, add_word(database, f"🦆 Tom sat on the bank for {first.viewport_size['width']} days."))
    first.goto("/")
    inspect(first, "home-with-rounds")
    first.get_by_role("link", name="Play a word").click()
    expect(first.locator("mark")).to_have_text("bank")
    expect(first.locator("#log")).to_be_focused()
    key(first, "d")
    expect(first.get_by_role("alert")).to_contain_text("3 have escaped you")
    for gloss in first.locator("fieldset:has(.scale) legend").all_inner_texts():
        first.keyboard.press("7" if "river" in gloss else "2")
    expect(first.get_by_role("radio", name="The side of a river")).to_be_checked()
    expect(first.get_by_label("None of these")).to_be_hidden()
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
    expect(second.get_by_role("row", name="river")).to_contain_text("7 of 7")
    expect(second.locator("#total")).to_have_text("124")
    assert reply_count(database) == before + 1
    inspect(second, "word-answered")


@pytest.mark.parametrize("new_page", ["wide"], indirect=True)
def test_an_implication_is_answered(detective, database):
    page = detective()
    only(database, add_implication(database))
    page.goto("/rounds/word")
    page.get_by_role("radio", name="Yes").check()
    inspect(page, "implication")
    press(page, "Done")
    expect(page.get_by_role("row", name="Someone travels")).to_contain_text("Yes")


@pytest.mark.parametrize("new_page", ["phone"], indirect=True)
def test_a_write_in_is_confirmed_and_accepted_and_watson_deduces_it(detective, new_page, database, server):
    strolls = ("Two women took a stroll in the park.", "The old doctor took a stroll by the river.")
    teller, players = detective(), [detective() for _ in range(3)]
    scenes = [scene_of(database, tell(teller, story)) for story in strolls]
    for scene in scenes:
        only(database, scene)
        for page in players:
            page.goto("/rounds/scene")
            page.get_by_label("Someone is walking").check()
            if (scene, page) == (scenes[0], players[0]):
                page.get_by_label("One more action").fill("qwxzzk")
                press(page, "Done")
                expect(page.locator(".blanks .problem")).to_contain_text("qwxzzk")
                page.get_by_label("One more action").fill("they whistled")
                key(page, "Enter")
                expect(page.get_by_text("I shall write: “someone is whistling”")).to_be_in_viewport()
                inspect(page, "write-in")
            else:
                key(page, page.get_by_label("Someone is whistling").get_attribute("aria-keyshortcuts"))
            key(page, "Enter")
            expect(page.get_by_role("row", name="Someone is whistling")).to_be_visible()
    expect(page.get_by_role("row", name="Someone is whistling")).to_contain_text("2 of 2")
    inspect(page, "scene-answered")

    admin = new_page()
    assert admin.request.post("/api/sessions", data={"name": "Mycroft", "password": PASSWORD}).ok
    admin.goto("/admin/proposals/write-ins")
    inspect(admin, "write-ins")
    admin.goto("/admin/proposals")
    accept = admin.locator("section", has_text="someone is whistling").get_by_role(
        "link", name="Preview and accept"
    )
    expect(accept).to_be_visible()
    expect(admin.locator("[data-reload]")).to_have_count(0)
    inspect(admin, "proposals")
    accept.click()
    expect(admin.get_by_text("Someone was whistling.").first).to_be_visible()
    button(admin, "Apply").click()
    admin.wait_for_url("**/admin/versions*")
    story = tell(teller, "A sailor took a stroll.")
    assert "Someone was whistling." in [pair["hypothesis"] for pair in exported(server, story)]


@pytest.mark.parametrize("new_page", ["phone"], indirect=True)
def test_watson_announces_a_round_offers_it_in_a_case_and_lets_it_be_skipped(detective, database):
    page = detective(points=40)
    only(database, scene_of(database, tell(page, "The tired nurse took a nap.")))
    confirm_retelling(page)
    expect(page.locator(".telegram")).to_contain_text("Picture the scene")
    tell(page)
    if int(page.url.rpartition("/")[2]) % 2 == 0:  # he interrupts every other case
        tell(page)
    confirm_retelling(page)
    for _ in range(4):
        key(page, "s")
    case, question = page.url, asking(page)
    inspect(page, "interlude")
    page.keyboard.press("p")
    expect(page.locator("#sentence")).to_have_text("The tired nurse took a nap.")
    inspect(page, "scene")
    with database.write() as tx:
        tx.run(prompts.update().values(done=False))
    page.keyboard.press("s")
    expect(page.locator("#sentence")).not_to_have_text("The tired nurse took a nap.")
    second = page.url
    key(page, "s")  # a double tap
    assert page.url == second
    page.get_by_role("link", name="Leave the round").click()
    page.wait_for_url(case)
    expect(page.locator(".asking .deduction")).to_have_text(question)
    finish(page)
    expect(page.get_by_role("link", name="Picture the scene").last).to_have_attribute("href", "/rounds/scene")
    inspect(page, "interlude-after")
