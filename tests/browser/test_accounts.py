import json
from itertools import count

from playwright.sync_api import expect

from tests.browser.steps import button, confirm_retelling, follow, press, sign_in, take_name, tell
from tests.game.support import PASSWORD

numbers = count(1)


def test_a_guest_takes_a_name_moves_to_another_device_and_leaves(page, new_page):
    name = f"Sigerson {next(numbers)}"
    story = tell(page)
    confirm_retelling(page)
    press(page, "Must be true")
    take_name(page, name)

    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("the red circle")
    button(page, "Change password").click()
    expect(page.get_by_role("status")).to_contain_text("password is changed")
    button(page, "Sign out").click()
    expect(page.get_by_role("link", name="Begin your first case")).to_be_visible()

    elsewhere = new_page()
    sign_in(elsewhere, name, "the red circle")
    elsewhere.get_by_role("link", name="Boards").click()
    expect(elsewhere.locator("tr.you").first).to_contain_text(name)
    elsewhere.get_by_role("link", name="Casebook").click()
    expect(elsewhere.get_by_text(story)).to_be_visible()

    elsewhere.get_by_role("link", name="Account").click()
    with elsewhere.expect_download() as download:
        elsewhere.get_by_role("link", name="Download my data").click()
    assert json.loads(download.value.path().read_bytes())["stories"][0]["text"] == story

    elsewhere.on("dialog", lambda dialog: dialog.accept())
    elsewhere.get_by_label("Delete my stories too").check()
    for password, answer in [
        ("a wrong guess", "do not go together"),
        ("the red circle", "account is deleted"),
    ]:
        elsewhere.get_by_label("to be sure it is you").fill(password)
        button(elsewhere, "Delete my account").click()
        expect(elsewhere.get_by_text(answer)).to_be_visible()


def test_a_report_reaches_the_admin_who_hides_restores_and_bans(page, new_page):
    story = tell(page)
    link = page.locator(".file [data-share]").get_attribute("data-share")
    reader = new_page()
    follow(reader, page)
    button(reader, "Report").click()
    reader.get_by_label("What is wrong with it?").fill("It names 1 neighbour")
    button(reader, "Send the report").click()
    expect(reader.get_by_role("status")).to_contain_text("An admin will read")

    admin = new_page()
    admin.on("dialog", lambda dialog: dialog.accept())
    sign_in(admin, "Mycroft")
    admin.goto("/admin/moderation")
    card = admin.locator("article", has_text=story)
    expect(card).to_contain_text("It names 1 neighbour")
    for action, said, status in [
        ("Hide", "is hidden", 404),
        ("Ban the author", "banned", 404),
        ("Restore", "public", 200),
    ]:
        button(card, action).click()
        expect(admin.get_by_role("status")).to_contain_text(said)
        assert reader.goto(link).status == status
    assert page.reload().status == 403

    for state in ("off", "on"):
        button(admin, f"Switch him {state}").click()
        expect(admin.get_by_role("heading", name=f"Lestrade is {state} duty")).to_be_visible()
