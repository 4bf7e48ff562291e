"""The workbench and the editor of rules, as an admin meets them."""

from playwright.sync_api import expect

from tests.browser.steps import button, sign_in
from tests.browser.test_accessibility import inspect

STORY = "🎻 Holmes bought a violin from Wilson 🙂. He played it and slept. Mary thought that they hated it."


def test_a_story_is_drawn_and_a_rule_is_written_from_it(page):
    sign_in(page, "Mycroft")
    page.goto("/admin/workbench")
    inspect(page, "workbench-empty")
    page.get_by_label("A story").fill(STORY)
    button(page, "Study it").click()
    expect(page.locator(".mention").first).to_have_text("Holmes1")
    expect(page.locator(".linked path").nth(1)).to_be_attached()
    page.get_by_label("Outcome").select_option("kept")
    button(page, "Filter").click()
    expect(page.locator(".candidates > li")).to_have_count(10)
    inspect(page, "workbench")

    page.goto("/admin/rules?q=bought+a+ticket")
    inspect(page, "rules")
    page.get_by_role("link", name="New verb frame").click()
    inspect(page, "editor-empty")
    name = f"own.open-{page.viewport_size['width']}"
    page.locator("[name=name]").fill(name)
    page.locator("[name=when]").fill("X:person open|varnish Y")
    page.locator("[name=effect]").fill("Z be shiny")
    expect(page.locator("#effect-problem")).to_contain_text("uses Z")
    page.locator("[name=effect]").fill("Y be shiny")
    page.get_by_label("Try it on a sentence").fill("Ann varnished the table.")
    expect(page.locator("#examples")).to_contain_text("The table was shiny.")
    expect(page.locator("#examples")).to_contain_text("A stored story")
    expect(page.locator("#effect-problem")).to_be_empty()
    inspect(page, "editor")

    button(page, "Preview the change").click()
    expect(page.get_by_role("main")).to_contain_text(name)
    page.get_by_role("button", name="Apply").first.click()
    page.wait_for_url("**/admin/versions**")
    page.goto("/admin/workbench?text=Ann+varnished+the+table.&module=verb_frames")
    expect(page.locator(".candidates")).to_contain_text(f"verb_frames/{name}: Y be shiny")
