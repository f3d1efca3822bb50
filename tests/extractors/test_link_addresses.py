"""A link's address follows its label in every format, without tracking."""

import plistlib
from io import BytesIO
from struct import pack
from urllib.parse import quote
from uuid import UUID
from zipfile import ZipFile

import pytest
from container_files import epub, message
from hermes_recall.extractors.common.link_formulas import formula_address
from hermes_recall.extractors.common.links import usable_address
from legacy_files import (
    biff,
    doc,
    ppt,
    record,
    shape,
    slide,
    slide_text,
    wide,
    xls,
    xls_cell,
    xls_string,
    xlsb,
    xlsb_cell,
    xlsb_record,
    xlsb_row,
    xlsb_string,
)
from office_files import RELATIONSHIPS, docx, opendocument, part, read, xlsx, xml, zipped
from openpyxl import Workbook
from pptx import Presentation

URL = "https://pay.example/rent?id=7"
SHOWN = f"Use the portal <{URL}> today."


def text(data, name):
    sections = read(data.encode() if isinstance(data, str) else bytes(data), name).sections
    return "\n".join(each.text for each in sections if each.where not in ("header", "title"))


def link(label, address=URL):
    return f'<a href="{address}">{label}</a>'


def saved(book):
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def linked(package, owner):
    """Gives one part of the package a hyperlink, with the id "out"."""
    with ZipFile(BytesIO(package)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    entry = f'Id="out" Type="{RELATIONSHIPS}/hyperlink" Target="{URL}" TargetMode="External"'
    name = f"parts/_rels/{owner}.xml.rels"
    members[name] = members[name].replace(b"</R", f"<Relationship {entry}/></R".encode())
    return zipped(members)


@pytest.mark.parametrize(
    "address",
    [
        f" {URL}&utm_source=news&gclid=abc\n",
        "HTTPS://pay.example/rent?fbclid=1&id=7#:~:text=rent",
        f"https://eur02.safelinks.protection.outlook.com/?url={quote(URL, '')}&data=05&reserved=0",
        f"https://www.google.co.uk/url?sa=D&q={quote(URL + '&mc_eid=1', '')}&usg=AOv",
        f"https://urldefense.com/v3/__{URL}__;!!abc$",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__pay.example_rent-3Fid-3D7&d=Dw",
    ],
)
def test_tracking_and_redirects_are_taken_off(address):
    assert usable_address(address) == URL


@pytest.mark.parametrize(
    "address",
    ["#top", "b.html", "javascript:go()", "data:text/plain,a", "file:///c/a.doc", "http://"],
)
def test_only_an_address_that_works_elsewhere_is_given(address):
    assert text(link("here", address), "a.html") == "here"


def test_an_address_that_its_label_spells_out_is_not_repeated():
    page = link("Example.org", "https://www.example.org/") + link("a@b.org", "mailto:a@b.org?cc=c")
    page += link("020 7946 0958", "tel:+442079460958") + link("Book in", "https://book.in")
    assert text(page, "a.html") == "Example.org a@b.org 020 7946 0958 Book in <https://book.in>"


def test_an_address_makes_no_picture_and_ends_no_cell():
    page = "Look!" + link("here", "https://a.example/![x](https://b.example/p.png) a|b~~c")
    expected = "Look!here <https://a.example/!%5Bx]%28https://b.example/p.png)%20a%7Cb%7E~c>"
    assert text(page, "a.html") == expected


def runs(*texts):
    return "".join(f"<w:r><w:t>{each}</w:t></w:r>" for each in texts)


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


@pytest.mark.parametrize(
    "inside",
    [
        f'<w:hyperlink r:id="out">{runs("the ", "portal ")}</w:hyperlink>',
        "".join(f'<w:hyperlink r:id="out">{runs(w)}</w:hyperlink>' for w in ("the ", "portal ")),
        f"<w:fldSimple w:instr='HYPERLINK \"{URL}\"'>{runs('the portal ')}</w:fldSimple>",
        f'{mark("begin")}<w:r><w:instrText> HYPERLINK "{URL[:9]}</w:instrText></w:r>'
        f'<w:r><w:instrText>{URL[9:]}" \\o "Tip"</w:instrText></w:r>'
        f"{mark('separate')}{runs('the portal ')}{mark('end')}",
    ],
)
def test_docx(inside):
    body = f"<w:p>{runs('Use ')}{inside}{runs('today.')}</w:p>"
    assert text(linked(docx(body), "main"), "a.docx") == SHOWN


def test_doc_rtf_odt_and_epub():
    field = f'\x13 HYPERLINK "{URL}" \x14the portal\x15'
    assert text(doc(f'Use {field} \x13HYPERLINK \\l "_Toc1"\x14today\x15.\r'), "a.doc") == SHOWN
    field = rf'{{\field{{\*\fldinst{{\b HYPER}}{{LINK "{URL}"}}}}{{\fldrslt the {{\b portal}}}}}}'
    assert text(rf"{{\rtf1 Use {field} today.\par}}", "a.rtf") == SHOWN
    body = f'<text:p>Use <text:a xlink:href="{URL}">the portal</text:a> today.</text:p>'
    assert text(opendocument("text", body), "a.odt") == SHOWN
    assert text(epub({"a.html": f"<p>Use {link('the portal')} today."}), "a.epub") == SHOWN


def test_pptx_runs_and_shapes():
    deck = Presentation()
    page = deck.slides.add_slide(deck.slide_layouts[1])
    page.shapes.title.text = "Rent"
    page.shapes.title.click_action.hyperlink.address = "https://rent.example/"
    paragraph = page.placeholders[1].text_frame.paragraphs[0]
    for words, address in (("Use ", None), ("the ", URL), ("portal", URL), (" today.", None)):
        run = paragraph.add_run()
        run.text, run.hyperlink.address = words, address
    (section,) = read(saved(deck), "a.pptx").sections
    assert (section.heading, section.text) == ("Rent", f"Rent <https://rent.example/>\n{SHOWN}")


def test_ppt_counts_positions_in_utf_16():
    target = record(4055, record(4051, pack("<I", 9)), record(4026, wide(URL), instance=1))
    action = record(4082, record(4083, pack("<2I8x", 0, 9))) + record(4063, pack("<2I", 7, 17))
    box = shape(record(0xF00D, slide_text("😀 Use the portal today."), action))
    assert text(ppt({2: slide(box)}, extra=record(1033, target)), "a.ppt") == f"😀 {SHOWN}"


def test_a_link_in_a_sheet_changes_neither_its_columns_nor_its_headings():
    book = Workbook()
    for row in (["Item", "2024", "2025"], ["Rent", 450, 475], ["Water", 30, 32]):
        book.active.append(row)
    for cell in ("B1", "C1", "A2", "A3"):
        book.active[cell].hyperlink = URL
    (section,) = read(saved(book), "a.xlsx").sections
    assert section.heading == "Sheet: Item | 2024 | 2025"
    assert section.text.split("\n")[1:] == [f"Rent <{URL}> | 450 | 475", f"Water <{URL}> | 30 | 32"]


def test_a_hyperlink_formula_that_is_filled_down_takes_each_rows_number():
    formulas = ['<f t="shared" si="0">HYPERLINK("https://t.example/"&amp;A1,"Track")</f>']
    rows = "".join(
        f'<row><c><v>{7000 + n}</v></c><c t="str">{formula}<v>Track</v></c></row>'
        for n, formula in enumerate([*formulas, '<f t="shared" si="0"/>'])
    )
    sheet = part("worksheet", xml("worksheet", f"<sheetData>{rows}</sheetData>"))
    assert text(xlsx({"A": sheet}), "a.xlsx").split("\n") == [
        "7000 | Track <https://t.example/7000>",
        "7001 | Track <https://t.example/7001>",
    ]


@pytest.mark.parametrize(
    ("formula", "address"),
    [
        ('HYPERLINK(CONCATENATE("https://t.example/",$A2),C2)', "https://t.example/AB12"),
        ('IF(A2="","",HYPERLINK("https://t.example/"&A2,"Track"))', "https://t.example/AB12"),
        ('IF(A2="",HYPERLINK("https://t.example/","Ask"),"Track")', ""),
        ('HYPERLINK("https://t.example/"&A1,"Track")', ""),
        ('HYPERLINK("https://t.example/"&B2,"Track")', ""),
        ('HYPERLINK("https://t.example/"&LOWER(A2),"Track")', ""),
    ],
)
def test_a_formula_gives_its_whole_address_or_none(formula, address):
    assert formula_address(formula, "Track", 2, {1: "AB12", 2: "1,200.00"}) == address


def test_ods():
    formula = f'table:formula=\'of:=HYPERLINK("{URL}"&amp;[.A1];"Pay")\''
    cells = "<table:table-cell><text:p>1</text:p></table:table-cell>"
    cells += f"<table:table-cell {formula}><text:p>Pay</text:p></table:table-cell>"
    cells += f'<table:table-cell><text:p><text:a xlink:href="{URL}">See</text:a></text:p>'
    body = (
        f"<table:table><table:table-row>{cells}</table:table-cell></table:table-row></table:table>"
    )
    assert text(opendocument("spreadsheet", body), "a.ods") == f"1 | Pay <{URL}1> | See <{URL}>"


CALL = b"\x42\x02\x67\x01"


def test_xls():
    target = wide(URL + "\0")
    moniker = UUID("79eac9e0-baf9-11ce-8c82-00aa004ba90b").bytes_le + pack("<I", len(target))
    tokens = b"\x17" + xls_string(URL, 1) + b"\x17" + xls_string("Pay", 1) + CALL
    records = [
        xls_cell(0x204, 0, 0, xls_string("See")),
        xls_cell(6, 0, 1, bytes(6) + b"\xff\xff" + pack("<6xH", len(tokens)) + tokens),
        biff(0x207, xls_string("Pay")),
        biff(0x1B8, bytes(24), pack("<3I", 2, 0x17, 4), wide("See\0"), moniker, target),
    ]
    assert text(xls({"A": records}), "a.xls") == f"See <{URL}> | Pay <{URL}>"


def test_xlsb():
    tokens = b"".join(b"\x17" + pack("<H", len(each)) + wide(each) for each in (URL, "Pay")) + CALL
    formula = xlsb_string("Pay") + pack("<2xI", len(tokens)) + tokens + bytes(4)
    content = xlsb_row(0, xlsb_cell(6, xlsb_string("See")), xlsb_cell(8, formula))
    content += xlsb_record(494, bytes(16), *map(xlsb_string, ("out", "", "", "")))
    book = linked(xlsb({"A": part("worksheet", content)}), "sheet0")
    assert text(book, "a.xlsb") == f"See <{URL}> | Pay <{URL}>"


def test_a_linked_heading_is_cited_without_its_address():
    (section,) = read(f"<h1>{link('Rent')}</h1>It is due.".encode(), "a.html").sections
    assert (section.where, section.heading) == ("section Rent", "Rent")


def test_navigation_and_repeats_are_left_out_and_a_button_is_kept():
    menu = f"<nav>{link('Home')}</nav><ul class='menu'><li>{link('Shop')}</ul>"
    logo, button = (link(f"<img alt='{alt}'>") for alt in ("Logo", "Pay now"))
    page = f"{menu}{logo}<p>{link('Welcome')}<p>{button}"
    assert text(page, "a.html") == f"Home\nShop\nWelcome\nPay now <{URL}>"


def click(number):
    return f"https://click.news.example/ls/click?upn={number}" + "u8Zq" * 60


def test_a_newsletter_keeps_only_the_links_to_something_to_do():
    stories = "".join(f"<p>{link(f'Story {n}', click(n))}" for n in range(100))
    page = f"{stories}<p>To pay, {link('click here', click(100))}."
    plain = "\n".join(f"Story {n} ( {click(n)} )" for n in range(100)) + "\nTo pay, click here."
    found = text(message(plain, page), "a.eml")
    assert found.count("https") == 1 and found.endswith(f"To pay, click here <{click(100)}>.")


def test_a_short_message_keeps_a_long_link_but_not_its_small_print():
    page = f"<p>{link('Read the notice', click(1))}<p>{link('Unsubscribe', click(2))}"
    expected = f"Read the notice <{click(1)}>\nUnsubscribe"
    assert text(message("Read the notice\nUnsubscribe", page), "a.eml") == expected


def test_plain_mail_is_unwrapped_and_typed_addresses_elsewhere_stay():
    wrapped = f"https://nam1.safelinks.protection.outlook.com/?url={quote(URL, '')}&data=05"
    assert text(message(f"Use the portal <{wrapped}> today."), "a.eml") == SHOWN
    typed = "\n".join(f"Source <{click(n)}&utm_term=a>" for n in range(60))
    assert text(typed, "a.txt") == typed


def test_a_parcels_or_a_bills_number_is_not_taken_for_tracking():
    for kept in ("https://a.example/t?trk=JD0146000123", "https://a.example/p?ref_=INV-2231"):
        assert usable_address(f"{kept}&trk=eml-digest-01&ref_=pe_27063361") == kept


def test_a_relative_link_is_completed_where_the_pages_address_is_known():
    page = b'<p><a href="../pay/7">Pay</a> <a href="#top">Top</a> <a href="//b.example/c">Map</a>'
    whole = "Pay <https://a.example/pay/7> Top Map <https://b.example/c>"
    saved = {"WebResourceData": page, "WebResourceURL": "https://a.example/bills/7"}
    assert whole in text(plistlib.dumps({"WebMainResource": saved}), "a.webarchive")
    assert text(b'<head><base href="https://a.example/bills/"></head>' + page, "a.html") == whole
    assert text(page + b'<a href="//[x">', "a.html") == "Pay Top Map <https://b.example/c>"
