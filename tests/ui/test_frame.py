"""The frame around the views."""

import pytest
from browsing import serious_faults, visit
from playwright.sync_api import Error, expect

pytestmark = pytest.mark.slow


def test_each_view_has_an_address_and_back_works(page):
    tabs = page.get_by_role("navigation", name="recall").get_by_role("link")
    expect(tabs).to_have_text(["Search", "Browse", "Folders"])
    assert "token" not in page.url
    tabs.last.click()
    expect(page).to_have_title("Folders · recall")
    expect(page.locator("main:focus-within")).to_have_count(1)
    page.reload()
    expect(tabs.last).to_have_attribute("aria-current", "page")
    page.go_back()
    expect(tabs.first).to_have_attribute("aria-current", "page")
    assert serious_faults(page) == []


def test_a_stale_token_is_explained_and_the_printed_address_mends_it(page, address):
    expect(page.get_by_role("navigation", name="recall")).to_be_visible()
    visit(page, "#token=stale")
    expect(page.get_by_role("alert")).to_contain_text("“recall ui” printed")
    page.goto(address)
    expect(page.get_by_role("navigation", name="recall")).to_be_visible()
    with pytest.raises(Error, match="TrustedHTML"), page.context.new_page() as other:
        other.goto(address)
        other.evaluate("document.body.innerHTML = '<b>markup</b>'")
