"""Text that is struck through reads ~~450~~, however the file strikes it."""

from io import BytesIO
from struct import pack

import pytest
from container_files import epub, message
from legacy_files import (
    biff,
    doc,
    ppt,
    record,
    run,
    shape,
    slide,
    slide_text,
    wide,
    xls,
    xls_cell,
    xlsb,
    xlsb_cell,
    xlsb_record,
    xlsb_row,
    xlsb_string,
)
from office_files import docx, opendocument, part, places, pptx, xml
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

HIRE = "Hire ~~450~~ 380"


def text(data, name):
    return places(data.encode() if isinstance(data, str) else bytes(data), name)[-1][1]


@pytest.mark.parametrize(
    "page",
    [
        'Hire <span style="color:red; TEXT-DECORATION: red line-through">450</span> 380',
        "<style>/* a */ b, i.old { text-decoration-line: line-through } .done .now, .now:hover"
        "{ text-decoration: line-through }</style>Hire <i class='x old'><u>450</u></i>"
        " <u class='old now'>380</u>",
        'Hire <s>450</s> <del style="text-decoration:none">380</del>',
    ],
)
def test_css(page):
    assert text(page, "a.html") == HIRE


def test_an_epubs_own_style_sheet():
    page = '<link rel="stylesheet" href="s.css"/>Hire <span class="old">450</span> 380'
    package = '<package><item id="a" href="a.html"/><itemref idref="a"/>'
    package += '<item href="s.css" media-type="text/css"/></package>'
    members = {"b/book.opf": package, "b/s.css": ".old { text-decoration: line-through }"}
    assert text(epub({"a.html": page}, members=members), "a.epub") == HIRE


def test_a_message_is_read_from_the_form_that_shows_what_is_struck():
    assert text(message("Hire 450 380", "Hire <s>450</s> 380"), "a.eml") == HIRE


def test_docx_styles_and_each_line_of_a_struck_paragraph():
    styles = '<w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>'
    styles += '<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'
    body = (
        '<w:p><w:r><w:t>Hire </w:t></w:r><w:r><w:rPr><w:rStyle w:val="Older"/></w:rPr>'
        "<w:t>450</w:t></w:r><w:r><w:t> 380</w:t></w:r></w:p>"
        '<w:p><w:pPr><w:pStyle w:val="Old"/></w:pPr>'
        "<w:r><w:t>Dogs</w:t><w:br/><w:t>Cats</w:t></w:r>"
        '<w:r><w:rPr><w:dstrike w:val="0"/></w:rPr><w:t> Fish</w:t></w:r></w:p>'
    )
    data = docx(body, styles=part("styles", xml("w:styles", styles)))
    assert text(data, "a.docx") == f"{HIRE}\n~~Dogs~~ ~~Cats~~ Fish"


def test_doc_and_rtf_double_strike():
    assert text(doc("Hire ", run("450", pack("<HB", 0x2A53, 1)), " 380\r"), "a.doc") == HIRE
    assert text(r"{\rtf1 Hire \striked1 450\striked0  380}", "a.rtf") == HIRE


def test_ods_cells_columns_and_spans_by_a_named_style():
    line = '<style:text-properties style:text-line-through-style="{}"/>'
    named = f'<style:style style:name="Old">{line.format("solid")}</style:style>'
    own = '<style:style style:name="ce1" style:parent-style-name="Old"/>'
    own += f'<style:style style:name="T1">{line.format("none")}</style:style>'
    cells = [
        ("", "Hire"),
        ("", "450"),
        ('table:style-name="ce1"', 'was <text:span text:style-name="T1">380</text:span>'),
    ]
    row = "".join(
        f"<table:table-cell {a}><text:p>{b}</text:p></table:table-cell>" for a, b in cells
    )
    columns = '<table:table-column/><table:table-column table:default-cell-style-name="ce1"/>'
    body = f"<table:table>{columns}<table:table-row>{row}</table:table-row></table:table>"
    data = opendocument("spreadsheet", body, f"<office:styles>{named}</office:styles>", own)
    assert text(data, "a.ods") == "Hire | ~~450~~ | ~~was~~ 380"


def test_xlsx():
    book, file = Workbook(), BytesIO()
    rich = CellRichText("Hire ", TextBlock(InlineFont(strike=True), "450"), " 380")
    book.active.append([rich, 12.5, 9])
    book.active["B1"].font, book.active["C1"].font = Font(strike=True), Font(strike=False)
    book.save(file)
    assert text(file.getvalue(), "a.xlsx") == f"{HIRE} | ~~12.5~~ | 9"


def test_xls_has_no_font_number_four():
    fonts = [biff(0x31, pack("<2H", 200, 8 * (n == 4))) for n in range(5)]
    styles = [biff(0xE0, pack("<2H16x", font, 0)) for font in (0, 5)]
    rich = pack("<HBH", 12, 9, 2) + wide("Hire 450 380") + pack("<4H", 5, 5, 8, 0)
    cells = [xls_cell(0xFD, 0, 0, pack("<I", 0)), xls_cell(0x203, 0, 1, pack("<d", 12.5), style=1)]
    data = xls({"A": cells}, *fonts, *styles, biff(0xFC, bytes(8), rich))
    assert text(data, "a.xls") == f"{HIRE} | ~~12.5~~"


def test_xlsb():
    styles = b"".join(xlsb_record(43, pack("<2H", 200, flags)) for flags in (0, 8))
    styles += xlsb_record(617) + b"".join(xlsb_record(47, pack("<3H", 0, 0, n)) for n in (0, 1))
    rich = xlsb_record(19, b"\x01", xlsb_string("Hire 450 380"), pack("<I4H", 2, 5, 1, 8, 0))
    row = xlsb_row(0, xlsb_cell(7, pack("<I", 0)), xlsb_cell(5, pack("<d", 12.5), style=1))
    links = {"styles": part("styles", styles), "strings": part("sharedStrings", rich)}
    assert text(xlsb({"A": part("worksheet", row)}, **links), "a.xlsb") == f"{HIRE} | ~~12.5~~"


def test_pptx():
    pieces = (("noStrike", "Hire "), ("dblStrike", "450"), ("noStrike", " 380"))
    runs = "".join(
        f'<a:r><a:rPr strike="{kind}"/><a:t>{words}</a:t></a:r>' for kind, words in pieces
    )
    shapes = f"<p:cSld><p:spTree><p:sp><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp></p:spTree>"
    assert text(pptx(part("slide", xml("p:sld", f"{shapes}</p:cSld>"))), "a.pptx") == HIRE


def test_ppt():
    paragraph = pack("<IHI2H4x", 13, 0, 0x100800, 1, 1)  # aligned, with one tab stop
    coloured, struck = pack("<3I", 5, 0x40000, 0x100), pack("<2IH", 3, 0x100, 0x100)
    styles = record(4001, paragraph, coloured, struck, pack("<2I", 5, 0))
    box = shape(record(0xF00D, slide_text("Hire 450 380"), styles))
    assert text(ppt({2: slide(box)}), "a.ppt") == HIRE
