"""Play the start of a case and save docs/screenshot.png.

python -m benchmarks.screenshot
"""

import json
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.running import browsing, serving

TARGET = Path(__file__).parent.parent / "docs" / "screenshot.png"
STORY = (
    "Lady Agatha sold her old piano to a sailor. He paid in gold and left London the same night. "
    "The inspector found a ruby necklace under the lid."
)


def click(page: Page, selector: str) -> None:
    page.click(selector)
    page.wait_for_selector(".dock [aria-disabled]", state="detached")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "game.db") as server,
        browsing() as browser,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 860}, reduced_motion="reduce")
        page.goto(f"{server.url}/tell")
        page.fill("textarea", STORY)
        page.click("text=Tell Watson")
        page.wait_for_selector("#confirm")
        click(page, "#confirm")
        # A script cannot read, so it gives Watson's own guess, taken from the export.
        pairs = map(json.loads, server.command("export", "--all").splitlines())
        guesses = {pair["hypothesis"]: pair["expected"] for pair in pairs if pair["premise"] == STORY}
        click(page, f"[data-verdict={guesses[page.inner_text('.asking .deduction')]}]")
        page.mouse.move(0, 0)
        page.screenshot(path=TARGET)
    print(f"{TARGET.name}: {TARGET.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
