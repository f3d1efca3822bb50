"""The Browse view, and the calls behind it."""

import csv
import io
from pathlib import Path

import pytest
from browsing import HOSTILE_NAME, PHONE, recall_ui, serious_faults, visit, watched_page
from helpers import write
from hermes_recall.recall import Settings
from hermes_recall.recall.cli import main
from hermes_recall.recall.errors import BadArgument
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.ui.browsing import browse, export
from playwright.sync_api import expect


def receipt(day, total):
    return f"Corner shop receipt\nDate: {day}\nTOTAL {total}\nThank you"


@pytest.fixture
def profile(library, docs, home):
    write(docs / "a.txt", receipt("2025-03-14", "£0.10"))
    write(docs / "b.md", receipt("2025-03-20", "£0.20"))
    write(docs / "=c.txt", receipt("2025-04-02", "€7.00"))
    mail = "From: Ann <ann@example.org>\nSubject: Keys\nDate: 1 May 2025 12:00 +0000\n\nHello"
    write(docs / "d.eml", mail)
    library.index(docs)
    return Profile(home, Settings(ocr=False))


def test_one_call_gives_the_rows_the_counts_and_the_sums(profile, library, capsys):
    result = browse(profile, {"limit": 2, "kinds": {"Text": ["txt", "md"]}})
    listed = library.list(sum=True, group_by="month", limit=2)
    assert (result["total"], result["rows"]) == (4, listed["rows"])
    assert result["sums"] == {"EUR": "7.00", "GBP": "0.30", "no_amount": 1}
    assert result["groups"] == {
        "month": listed["groups"],
        "kind": [{"key": "Text", "count": 3}, {"key": "eml", "count": 1}],
        "sender": [{"key": "ann@example.org", "count": 1}],
    }
    assert " ".join(result["notes"]) == listed["note"]

    def names(**arguments):
        return [Path(row["path"]).stem for row in browse(profile, arguments)["rows"]]

    assert names(reverse=True) == ["a", "b", "=c", "d"]
    assert names(sort="amount") == ["=c", "b", "a", "d"]
    assert names(sort="amount", reverse=True) == ["a", "b", "=c", "d"]
    assert names(after="2025-03", before="2025-03", words="shop", ext="md pdf") == ["b"]
    with pytest.raises(BadArgument, match="sort must be"):
        names(sort="colour")

    main(["list", "--csv", "--sum"])
    assert export(profile, {"limit": 1}).data.decode() == capsys.readouterr().out


@pytest.mark.slow
def test_a_person_sorts_narrows_exports_opens_and_comes_back(page):
    page.set_viewport_size({"width": 1280, "height": 480})
    visit(page, "#/browse")
    links, heading = page.get_by_role("table").get_by_role("link"), page.locator(".browse h1")
    by_name = page.get_by_role("columnheader", name="Name")
    by_name.get_by_role("button").click()
    expect(links.first).to_have_text("acme-invoice-2026-02.pdf")
    expect(page.locator(".browse-thumbnail img").first).to_be_visible()
    assert links.count() < int(heading.inner_text().split()[0])

    links.first.focus()
    for _ in range(9):
        page.keyboard.press("ArrowDown")
    scroller, focused = page.locator(".browse"), page.locator(".browse a:focus")
    top, name = scroller.evaluate("each => each.scrollTop"), focused.inner_text()
    page.keyboard.press("Enter")
    page.wait_for_url("**/#/document?path=*")
    page.go_back()
    expect(focused).to_have_text(name)
    assert scroller.evaluate("each => each.scrollTop") == top > 0

    by_name.get_by_role("button").click()
    expect(by_name).to_have_attribute("aria-sort", "descending")
    page.get_by_role("searchbox").fill("acme invoice")
    expect(links).to_have_text(["acme-invoice-2026-03.pdf", "acme-invoice-2026-02.pdf"])
    page.keyboard.press("ArrowDown")
    expect(links.first).to_be_focused()
    expect(page.get_by_role("group", name="Totals")).to_contain_text("8,640.00 GBP")
    chart = "By month. Feb 2026: 2,520.00 GBP; Mar 2026: 6,120.00 GBP"
    expect(page.get_by_role("img", name=chart)).to_be_visible()
    page.get_by_role("button", name="Feb 2026 1").click()
    expect(heading).to_have_text("1 document")
    expect(page.get_by_role("table")).to_contain_text("Total: GBP 2,520.00")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Export CSV").click()
    rows = csv.DictReader(io.StringIO(saving.value.path().read_text("utf-8-sig")))
    assert [row["amount"] for row in rows] == ["2520.00"]
    assert serious_faults(page) == []

    page.set_viewport_size(PHONE)
    page.get_by_role("searchbox").fill("quagga")
    page.get_by_role("link", name="Show all documents").wait_for()
    page.get_by_role("button", name="Clear the date filter").click()
    expect(links).to_have_text([HOSTILE_NAME])
    assert serious_faults(page) == []


@pytest.mark.slow
def test_a_long_list_takes_two_calls_and_back_returns_to_its_end(browser, library, docs, home):
    letters = (f"From: ann@example.org\nSubject: Letter {n}\n\nWord{n}" for n in range(1, 331))
    write(docs / "a.mbox", "".join(f"From a Mon May  5 12:00:00 2025\n{x}\n\n" for x in letters))
    library.index(docs, budget_s=600)
    with recall_ui(home) as address, watched_page(browser, address) as page:
        calls = []
        page.on("request", lambda each: each.url.endswith("/browse") and calls.append(each))
        visit(page, "#/browse")
        expect(page.get_by_role("button", name="ann@example.org 330")).to_be_visible()
        scroller, last = page.locator(".browse"), page.locator("[aria-rowindex='331'] a")
        top = scroller.evaluate("each => (each.scrollTop = 1e6, each.scrollTop)")
        expect(last).to_have_text("Letter 1")
        assert (len(calls), page.get_by_role("row").count() < 25) == (2, True)
        last.click()
        expect(page.locator(".doc")).to_contain_text("Word1")
        page.go_back()
        expect(last).to_be_focused()
        assert scroller.evaluate("each => each.scrollTop") == top
        assert serious_faults(page) == []
