"""The frame around the views."""

import pytest
from browsing import serious_faults
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_each_view_has_an_address_and_back_works(page):
    tabs = page.get_by_role("navigation", name="recall").get_by_role("link")
    expect(tabs).to_have_text(["Search", "Browse", "Folders"])
    assert "token" not in page.url
    tabs.last.click()
    page.reload()
    expect(tabs.last).to_have_attribute("aria-current", "page")
    page.go_back()
    expect(tabs.first).to_have_attribute("aria-current", "page")
    assert serious_faults(page) == []
