import pytest
from hermes_recall.extractors.model import Unreadable
from office_files import OPEN_NAMES, opendocument, places, read, xml

COMMENT = "<office:annotation><dc:creator>Ann</dc:creator><text:p>Why?</text:p></office:annotation>"


def cell(text, repeats=1, before=""):
    inside = f"{before}<text:p>{text}</text:p>" if text else ""
    return (
        f'<table:table-cell table:number-columns-repeated="{repeats}">{inside}</table:table-cell>'
    )


def row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def sheet(name, rows):
    return f'<table:table table:name="{name}">{rows}</table:table>'


def frame(text, role="outline"):
    return f'<draw:frame presentation:class="{role}"><text:p>{text}</text:p></draw:frame>'


def reason(data):
    with pytest.raises(Unreadable) as caught:
        read(data, "a.odt")
    return caught.value.reason


def test_text_is_cited_by_heading_and_side_matter_by_its_kind():
    note = (
        '<text:note text:note-class="endnote"><text:note-citation>i</text:note-citation>'
        "<text:note-body><text:p>In advance</text:p></text:note-body></text:note>"
    )
    body = (
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>"
        '<text:h text:outline-level="1">Rent</text:h>'
        f"<text:p>Due{note}<text:s/>{frame('Boxed')}<text:span>monthly</text:span>{COMMENT}</text:p>"
        + sheet("T", row(cell("a") + cell("b")))
    )
    styles = (
        "<style:master-page><style:footer><text:p>Acme</text:p></style:footer></style:master-page>"
    )
    assert places(opendocument("text", body, styles), "a.odt") == [
        ("section Rent", "Rent\nDue monthly\nBoxed\na | b"),
        ("comment 1", "Ann: Why?"),
        ("footer", "Acme"),
        ("endnote i", "In advance"),
    ]


def test_headings_and_lists_get_their_automatic_numbers():
    styles = (
        "<office:styles><text:outline-style>"
        '<text:outline-level-style text:level="1" style:num-format="1"/>'
        '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/>'
        '</text:outline-style><text:list-style style:name="L">'
        '<text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/>'
        "</text:list-style></office:styles>"
    )
    lists = "".join(
        f'<text:list text:style-name="L" text:continue-numbering="{goes_on}">'
        "<text:list-item><text:p>x</text:p></text:list-item></text:list>"
        for goes_on in ("false", "true", "false")
    )
    body = f'<text:h>Lease</text:h><text:h text:outline-level="2">Rent</text:h>{lists}'
    assert places(opendocument("text", body, styles), "a.odt") == [
        ("section 1.1 Rent", "1 Lease\n1.1 Rent\na) x\nb) x\na) x")
    ]


def test_an_embedded_chart_is_read_and_a_foreign_object_is_a_gap():
    plot = "<office:body><chart:title><text:p>Sales</text:p></chart:title></office:body>"
    members = {"Object 1/content.xml": xml("office:document-content", plot, OPEN_NAMES)}
    body = '<draw:object xlink:href="./Object 1"/><draw:object-ole xlink:href="./Object 2"/>'
    document = read(opendocument("text", body, members=members), "a.odt")
    assert (document.sections[0].text, document.gaps) == ("Sales", ["embedded objects"])


def test_repeated_rows_and_cells_keep_their_places():
    rows = row(cell("a", 2), 2) + row(cell("", 16384), 1_000_000)
    rows += row(cell("", 2) + cell("£5.00", before=COMMENT))
    data = opendocument("spreadsheet", sheet("One", rows) + sheet("Two", row(cell("z"))))
    assert [(s.where, s.first, s.text) for s in read(data, "a.ods").sections] == [
        ("sheet One", 1, "a | a\na | a"),
        ("sheet One", 1_000_003, "£5.00"),
        ("sheet One, comments", 1, "C1000003: Ann: Why?"),
        ("sheet Two", 1, "z"),
    ]


def test_a_sheet_filled_by_repeating_one_cell_is_too_large():
    rows = row(cell("x", 16384), 1_000_000)
    assert reason(opendocument("spreadsheet", sheet("S", rows))) == "too_large"


@pytest.mark.parametrize(("kind", "unit"), [("presentation", "slide"), ("drawing", "page")])
def test_pages_give_their_title_first_and_their_notes_apart(kind, unit):
    body = (
        '<presentation:footer-decl presentation:name="f">Acme</presentation:footer-decl>'
        f'<draw:page/><draw:page presentation:use-footer-name="f">{frame("Hire")}'
        f"{frame('Plan', 'title')}<presentation:notes>{frame('Smile')}</presentation:notes>"
        "</draw:page>"
    )
    sections = read(opendocument(kind, body), "a.odp").sections
    assert [(s.where, s.heading, s.text) for s in sections] == [
        (f"{unit} 2", "Plan", "Plan\nHire\nAcme"),
        (f"{unit} 2, notes", "Plan", "Smile"),
    ]


def test_a_password_is_reported():
    manifest = {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    assert reason(opendocument("text", "", members=manifest)) == "encrypted"


def test_a_picture_is_offered_for_ocr_once():
    shown = '<text:p><draw:image xlink:href="Pictures/a.png"/></text:p>'
    data = opendocument("text", shown * 2, members={"Pictures/a.png": bytes(2000)})
    assert [(s.where, len(s.pictures)) for s in read(data, "a.odt").sections] == [("picture 1", 1)]


def test_text_that_several_masters_share_comes_once():
    shape = "<draw:frame><text:p>Acme</text:p></draw:frame>"
    masters = "".join(
        f'<style:master-page style:name="{n}">{shape}</style:master-page>' for n in "ab"
    )
    body = "".join(f'<draw:page draw:master-page-name="{n}">{frame(n)}</draw:page>' for n in "ab")
    assert places(opendocument("presentation", body, masters), "a.odp") == [
        ("slide 1", "a\nAcme"),
        ("slide 2", "b"),
    ]


def test_an_exponent_is_marked():
    style = '<style:text-properties style:text-position="super 58%"/>'
    automatic = f'<style:style style:name="T">{style}</style:style>'
    body = '<text:p>10<text:span text:style-name="T">6</text:span></text:p>'
    assert places(opendocument("text", body, automatic=automatic), "a.odt")[0][1] == "10^6"
