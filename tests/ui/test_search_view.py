"""The Search view, in Chromium."""

import re

import pytest
from browsing import HOSTILE_NAME, PHONE, serious_faults, visit, watched_page
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_typing_choosing_filtering_and_going_back(page):
    box, titles = (
        page.get_by_role("searchbox", name="your documents"),
        page.locator(".result-title"),
    )
    pane = page.locator(".search-document")
    expect(page.get_by_role("heading", name="Recent documents")).to_be_visible()

    # While one search is unanswered no other is sent, and its late answer is never shown.
    held = []
    page.route("**/api/results", lambda route: held.append(route))
    with page.expect_request("**/api/results"):
        page.keyboard.type("quag")
    with page.expect_request("**/api/results"):
        page.wait_for_timeout(0)  # lets the route's handler run
        held[0].continue_()
    expect(page.get_by_role("heading", name="Recent documents")).to_be_visible()
    page.wait_for_timeout(0)
    assert [each.request.post_data_json["query"] for each in held] == ["q", "quag"]
    page.unroute("**/api/results")
    expect(titles).to_have_text([HOSTILE_NAME])
    expect(page.locator(".snippet mark")).to_have_text(["quagga"])
    expect(page.locator(".snippet")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator(".snippet")).to_contain_text("[b]")
    expect(pane).to_contain_text(HOSTILE_NAME)

    box.fill("tidewatr ")
    expect(page.locator(".remarks")).to_contain_text("Searched for “tidewater”")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    second = page.locator(".result-main").nth(1)
    expect(second).to_be_focused()
    expect(second).to_have_attribute("aria-current", "true")
    assert "path=" in page.url
    assert serious_faults(page) == []

    page.get_by_role("button", name="Folder", exact=True).click()
    page.get_by_role("button", name="Office").click()
    expect(page.get_by_text("Filters in force: In Office.")).to_be_visible()
    page.get_by_role("button", name="Clear filters").click()
    kind = page.get_by_role("button", name="Kind", exact=True)
    kind.press("Enter")
    page.keyboard.press("Escape")
    expect(kind).to_be_focused()
    kind.click()
    page.get_by_role("button", name="Spreadsheets").click()
    expect(titles).to_have_text(["expenses-2026.xlsx"])
    page.keyboard.press("/")
    expect(box).to_be_focused()

    page.evaluate("history.go(-4)")
    expect(box).to_have_value("quag")
    page.go_back()
    expect(box).to_have_value("")
    page.get_by_role("button", name="More results").click()
    expect(page.locator(".result-main").nth(12)).to_be_focused()
    assert serious_faults(page) == []


def test_on_a_phone_the_document_replaces_the_list(browser, address):
    with watched_page(browser, address, viewport=PHONE, color_scheme="dark") as page:
        expect(page.locator(".result").first).to_be_visible()
        visit(page, "#/search?q=seawall")
        expect(page.locator(".remarks")).to_contain_text("scan or picture has not been read")
        expect(page.get_by_role("link", name="See Folders")).to_have_attribute("href", "#/folders")
        visit(page, "#/search?q=quagga")
        result = page.locator(".result-main", has=page.locator("mark"))
        result.click()
        expect(page.locator(".search-document")).to_contain_text(HOSTILE_NAME)
        expect(result).to_be_hidden()
        page.get_by_role("button", name="Results").click()
        expect(result).to_be_focused()
        expect(page).to_have_url(re.compile(r"\?q=quagga$"))
        assert serious_faults(page) == []
