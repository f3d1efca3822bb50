"""The Folders view, from the welcome screen on."""

import pytest
from browsing import HOSTILE_NAME, HOSTILE_TEXT, recall_ui, serious_faults, visit, watched_page
from filelock import FileLock
from helpers import write
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_folder_is_offered_added_watched_removed_and_brought_back(browser, user, home, data):
    docs, model = user / "Documents", user / "model"
    write(docs / "Tax" / HOSTILE_NAME, HOSTILE_TEXT)
    write(docs / "Tax" / HOSTILE_NAME.replace(".txt", ".pdf"), "%PDF-1.4 cut short")
    write(user / "Downloads/a.txt", "quagga")
    write(model / "empty")
    settings = f"{{ocr: false, semantic_model: '{model}'}}"
    write(home / "config.yaml", f"plugins: {{entries: {{recall: {{settings: {settings}}}}}}}")
    data.mkdir(parents=True)
    with recall_ui(home) as address, watched_page(browser, address) as page:

        def press(name, within=page):
            within.get_by_role("button", name=name).click()

        visit(page, "#/folders")
        likely = page.get_by_role("list", name="Likely folders").get_by_role("listitem")
        expect(likely).to_contain_text(["Documents", "Downloads"])

        press("Choose another folder")
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("textbox").fill("~/.hermes")
        press("Add this folder")
        expect(dialog.get_by_role("alert")).to_contain_text("Hermes's own folder")
        dialog.get_by_role("button", name="Documents").first.click()
        press("Tax")
        expect(dialog).to_contain_text("In Tax")
        assert serious_faults(page) == []

        row = page.get_by_role("list", name="Indexed folders").get_by_role("listitem")
        with FileLock(data / "recall-run.lock"):
            press("Add this folder")
            expect(row.get_by_role("progressbar")).to_be_visible()
            page.reload()
            expect(row).to_contain_text("Indexing")
        expect(row).to_contain_text("2 files · 1 found by name only")
        expect(row).to_contain_text("Up to date")
        page.get_by_text("Damaged").click()
        expect(page.get_by_text(HOSTILE_NAME.replace(".txt", ".pdf"))).to_be_visible()

        press("Remove Tax")
        expect(dialog).to_contain_text("Your files are not touched.")
        press("Remove", dialog)
        expect(likely).to_have_count(2)
        assert (docs / "Tax" / HOSTILE_NAME).exists()
        press("Bring back")
        expect(row).to_contain_text("Tax")

        meaning = page.get_by_role("switch", name="Search by meaning")
        meaning.click()
        expect(page.get_by_text("could not be set up")).to_be_visible()
        expect(meaning).not_to_be_checked()
        assert serious_faults(page) == []
