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


def test_a_researcher_brings_a_folder_renames_it_and_removes_it(page, tmp_path):
    name = f"tarts {page.viewport_size['width']}"
    (tmp_path / name / "más").mkdir(parents=True)
    (tmp_path / name / "a.csv").write_text(f"premise,hypothesis,label\nShe ate {name}.,She ate.,1\n")
    (tmp_path / name / "más" / "empty.csv").touch()
    sign_in(page, "Mycroft", PASSWORD)
    page.goto("/research/import")
    page.get_by_label("It holds").select_option("pairs")
    page.get_by_label("Choose a whole folder").check()
    page.locator("[type=file]").set_input_files(tmp_path / name)
    button(page, "Dry run").click()
    expect(page.locator("#result")).to_contain_text("Say it with “What the labels mean”", timeout=30_000)
    page.get_by_label("What the labels mean").fill("1=entailment")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#result")).to_contain_text(
        "más/empty.csv, line 1: The file is empty.", timeout=30_000
    )
    page.get_by_text(f"Change or remove {name}").click()
    page.locator("[name=new_name]:visible").fill(f"old {name}")
    page.locator("button:visible", has_text="Save").click()
    page.get_by_text(f"Change or remove old {name}").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("button:visible", has_text="Remove the collection").click()
    expect(page.locator("#notice")).to_contain_text("stories 1, pairs 1")

    page.goto("/research/tokens")
    page.get_by_label("Name").fill(name)
    button(page, "Make a token").click()
    expect(page.locator("#tokens")).to_contain_text(name)
