"""OneNote sections, in the desktop format and as OneDrive packages them."""

import pytest
from container_files import places, png, read, zipped
from hermes_recall.extractors.model import Unreadable
from onenote_files import (
    CHILDREN,
    HIDDEN,
    LINK,
    STRUCK,
    Item,
    Space,
    attached,
    desktop,
    element,
    image,
    outline,
    packaged,
    packaged_after_header,
    page,
    paragraph,
    revision,
    table,
)


@pytest.fixture(params=[desktop, packaged, packaged_after_header])
def section(request):
    return request.param


def body(section, *contents):
    return places(section(page("T", outline(*contents))), "a.one")[0][1].split("\n")[1:]


def test_pages_are_cited_by_title_and_read_from_the_top(section):
    first = page("Hall", outline("Lower", top=9), outline("Upper", "Next", top=2))
    data = section(
        first, page("Hall"), page("2026"), page("Hall, keys"), page("", outline("Loose"))
    )
    assert places(data, "a.one") == [
        ("page Hall", "Hall\nUpper\nNext\nLower"),
        ("page Hall (2)", "Hall"),
        ("page “2026”", "2026"),
        ("page “Hall, keys”", "Hall, keys"),
        ("page Untitled", "Loose"),
    ]
    document = read(data, "no extension")
    assert (document.created, document.fields.author, document.gaps) == ("2026-03-14", "Ada", [])


def test_only_the_current_revision_is_read(section):
    old, new, kept = paragraph("Rent 450"), paragraph("Rent 380"), element("Kept")
    new.number = old.number
    revisions = [
        revision("Hall", outline(old, kept, "Deleted line")),
        revision("Hall", outline(new, kept)),
    ]
    current = Space(revisions, history=revision("Hall", outline("Last year")))
    data = section(current, page("Binned", is_deleted=True), removed=[page("Removed")])
    assert places(data, "a.one") == [("page Hall", "Hall\nRent 380\nKept")]


def test_an_interrupted_save_does_not_count():
    data = desktop(page("Saved"), unfinished=revision("Half saved"))
    assert places(data, "a.one") == [("page Saved", "Saved")]


def test_tables_tags_and_lists(section):
    assert body(
        section,
        table(["Item", "Out", "In"], ["Refund", "", "12"]),
        paragraph("Book", tag=(3, "To Do", True)),
        paragraph("Pay", tag=(3, "To Do", False)),
        paragraph("Keys", tag=(13, "Important", True)),
        element("One", element("Inner", mark="\ufffd\4)"), mark="\ufffd\0."),
        element("Two", mark="\ufffd\0."),
        element("Point", mark="•"),
    ) == [
        *("Item | Out | In", "Refund | | 12", "☒ Book", "☐ Pay", "[Important] Keys"),
        *("1. One", "a) Inner", "2. Two", "- Point"),
    ]


def test_struck_text_and_links(section):
    field = ('\ufddfHYPERLINK "https://pay.example/rent"', HIDDEN, LINK)
    text = paragraph(
        "🏠 ", ("450", STRUCK), " 380 at ", field, ("the ", LINK), ("portal", LINK), "."
    )
    assert body(section, text) == ["🏠 ~~450~~ 380 at the portal <https://pay.example/rent>."]


def test_attachments_pictures_and_handwriting(section):
    files = [attached("quote.txt", b"Total 99 " * 4000), attached("id_rsa", b"key")]
    items = [outline(*files, image(png(), "Printed text")), image(png(50)), Item(0x60014)]
    document = read(section(page("T", *items)), "a.one", refuses=lambda name: name == "id_rsa")
    own, quote = document.sections
    assert own.text == "T\nattachment quote.txt\nattachment id_rsa\nPrinted text"
    assert [each.load().size for each in own.pictures] == [(50, 50)]
    assert (quote.where, quote.text.count("Total 99")) == ("attachment quote.txt", 4000)
    assert document.gaps == ["handwriting and drawings", "attachment id_rsa (refused by its name)"]


def test_a_password_is_reported(section):
    with pytest.raises(Unreadable, match="encrypted"):
        read(section(Space([revision("Secret")], is_encrypted=True)), "a.one")


def test_a_damaged_page_or_a_loop_costs_nothing_else(section):
    looped = element("Once")
    looped.properties[CHILDREN].append(looped)
    broken = page("Broken", outline(Item(0x6000E, {0x7C000001: b""})))
    document = read(section(broken, page("T", outline(looped))), "a.one")
    assert ([s.text for s in document.sections], document.gaps) == (["T\nOnce"], ["damaged pages"])


def test_a_downloaded_notebook_is_read_without_its_recycle_bin():
    data = zipped(
        {
            "Home/Bills.one": packaged(page("Gas")),
            "Home/Open Notebook.onetoc2": b"\0\1",
            "Home/OneNote_RecycleBin/OneNote_DeletedPages.one": packaged(page("Old")),
        }
    )
    assert places(data, "a.zip")[1:] == [("attachment Home/Bills.one, page Gas", "Gas")]
