"""The document pane, in a browser."""

import re
from urllib.parse import urlencode

import pytest
from browsing import HOSTILE_NAME, serious_faults, visit
from helpers import write
from playwright.sync_api import expect
from simple_pdf import pdf_bytes

pytestmark = pytest.mark.slow


def show(page, path, **more):
    visit(page, f"#/document?{urlencode({'path': path, **more})}")


def test_a_person_moves_through_pages_and_matches_and_takes_the_file(page, papers, tmp_path):
    lease = papers / "Office/lease.pdf"
    show(page, lease, where="page 2", find="rent notice")
    pane = page.get_by_role("region", name="Document")
    expect(pane.get_by_role("img", name="lease.pdf, page 2")).to_be_visible()
    expect(pane.locator(".doc-mark")).to_have_count(2)
    expect(pane.locator("figcaption")).to_contain_text("GBP 28,800")
    expect(pane).to_contain_text("2 of 3 matches")  # the line that a snippet would show
    pane.get_by_role("button", name="Previous match").click()
    expect(pane).to_contain_text("1 of 3 matches")
    page.keyboard.press("p")
    expect(pane).to_contain_text("3 of 3 matches")
    expect(pane.get_by_role("img", name="lease.pdf, page 3")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(pane).to_contain_text("Page 2 of 4")
    expect(page).to_have_url(re.compile(r"where=page\+2"))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    pane.get_by_role("button", name="Copy a citation").click()
    expect(page.locator(".toast")).to_have_text("Copied: lease.pdf, page 2")
    page.keyboard.press("t")
    expect(pane.locator("mark")).to_have_text(["Rent", "rent", "notice"])
    pane.get_by_role("button", name="Page", exact=True).click()
    with page.expect_download() as saved:
        pane.get_by_role("button", name="Download the file").click()
    assert saved.value.path().read_bytes() == lease.read_bytes()

    show(page, write(tmp_path / "a.pdf", pdf_bytes(["Password: Xk29!vbq7Lm"])))
    expect(pane.locator(".doc-notices")).to_contain_text("password or key")
    expect(pane.locator("article")).to_contain_text("Password:")
    expect(pane).not_to_contain_text("Xk29")

    parts = (f"# Part {n}\n\n{'Some words to read. ' * 100}\n\n" for n in range(40))
    draft = write(tmp_path / "old.md", text := "".join(parts))
    show(page, write(tmp_path / "new.md", text + "Sign here."), versions=draft)
    pane.get_by_role("button", name="Outline").click()
    pane.get_by_role("button", name="Part 30").click()
    expect(pane.get_by_role("heading", name="Part 30")).to_be_in_viewport()
    expect(pane.get_by_role("heading", name="Part 29")).to_be_attached()
    expect(pane.get_by_role("heading", name="Part 0")).not_to_be_attached()
    pane.get_by_role("button", name="Compare with").click()
    pane.get_by_role("button", name="old.md").click()
    expect(pane.locator("ins")).to_have_text("Added: Sign here.")
    page.go_back()
    expect(pane.get_by_role("heading", name="Part 30")).to_be_in_viewport()

    show(page, papers / HOSTILE_NAME, find="quagga")
    expect(pane.get_by_role("heading")).to_have_text(HOSTILE_NAME)
    expect(pane.locator("article")).to_contain_text("<script>alert(1)</script>")
    assert serious_faults(page) == []
