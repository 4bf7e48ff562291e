from playwright.sync_api import expect

from tests.browser.steps import button, sign_in
from tests.game.support import PASSWORD


def test_a_researcher_tries_a_file_and_imports_its_sound_rows(page, tmp_path):
    name = f"pies {page.viewport_size['width']}"
    file = tmp_path / f"{name}.csv"
    file.write_text(
        f"Premise;Hypothesis\nThe cook baked {name}.;He baked.\nHe sang.;\n", encoding="utf-8-sig"
    )
    sign_in(page, "Mycroft", PASSWORD)
    page.goto("/research/import")
    page.get_by_label("It holds").select_option("pairs")
    page.locator("[type=file]").set_input_files(file)
    button(page, "Dry run").click()
    expect(page.locator("#result")).to_contain_text("Line 3: The row has no hypothesis.")
    page.get_by_label("Import the sound rows").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#result")).to_contain_text("Added 1 story, 1 pair")
    expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
