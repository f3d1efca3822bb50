import io

import openpyxl
import pytest
from office_files import chart, docx, part, places, read, xml


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, properties="", after=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}{after}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def field(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def text_of(body, **links):
    return "\n".join(text for _, text in places(docx(body, **links), "a.docx"))


def test_headings_are_found_through_inherited_and_localised_styles():
    styles = xml(
        "w:styles",
        '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Base"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
        '<w:style w:styleId="Clause"><w:basedOn w:val="Base"/></w:style>'
        '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>',
    )
    body = (
        paragraph("Lease", '<w:pStyle w:val="Titre1"/>')
        + paragraph("Between us.", '<w:pStyle w:val="Loop"/>')
        + paragraph("Rent", '<w:pStyle w:val="Clause"/>')
        + paragraph("Monthly.")
    )
    sections = read(docx(body, styles=part("styles", styles)), "a.docx").sections
    assert [(s.where, s.heading, s.text) for s in sections] == [
        ("section Lease", "Lease", "Lease\nBetween us."),
        ("section Rent", "Lease > Rent", "Rent\nMonthly."),
    ]


def test_automatic_numbers_count_nest_and_restart():
    numbering = xml(
        "w:numbering",
        '<w:abstractNum w:abstractNumId="0">'
        + "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{pattern}"/></w:lvl>'
            for depth, (style, pattern) in enumerate(
                [("upperRoman", "%1."), ("lowerLetter", "%1(%2)"), ("bullet", "o")]
            )
        )
        + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>',
    )
    body = "".join(
        paragraph("x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{which}"/></w:numPr>')
        for which, depth in [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0), (0, 0)]
    )
    text = text_of(body, numbering=part("numbering", numbering))
    assert text == "I. x\nI(a) x\nI(b) x\nx\nII. x\nII(a) x\nIX. x\nx"


def test_insertions_are_read_but_not_deleted_moved_or_hidden_text():
    changes = (
        f"<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{run('60')}</w:ins>"
        f"<w:moveFrom>{run(' moved')}</w:moveFrom>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        f"<w:sdt><w:sdtContent>{run(' days')}</w:sdtContent></w:sdt>"
    )
    assert text_of(paragraph("Pay in ", after=changes)) == "Pay in 60 days"


def test_fields_give_their_result_and_not_their_code():
    code = f"<w:r><w:instrText>IF</w:instrText></w:r>{run('operand')}"
    result = field("begin") + code + field("separate") + run("Ann ") + field("end")
    ticked = field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>")
    assert text_of(paragraph("Dear ", after=result + ticked + field("end"))) == "Dear Ann ☒"


def test_a_fraction_keeps_its_bar():
    half = "<m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f>"
    assert text_of(paragraph("Share ", after=half)) == "Share 1/2"


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    after = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>{run('after')}"
    assert text_of(paragraph("Before ", after=after)) == "Before after\nBoxed"


def test_a_table_row_is_one_line_with_its_nested_tables():
    inner = table([paragraph("b"), paragraph("c")])
    body = table([paragraph("a"), inner], [paragraph("d") + paragraph("e"), paragraph("f")])
    assert text_of(body) == "a | b | c\nd e | f"


def test_side_matter_has_places_of_its_own():
    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(f"Note {n}")}</w:footnote>' for n in "789")
    comment = f'<w:comment w:author="Ann">{paragraph("Too low")}</w:comment>'
    cited = '<w:r><w:footnoteReference w:id="9"/><w:footnoteReference w:id="7"/></w:r>'
    data = docx(
        paragraph("Body", after=cited),
        notes=part("footnotes", xml("w:footnotes", notes)),
        comments=part("comments", xml("w:comments", comment)),
        first=part("header", xml("w:hdr", paragraph("Acme"))),
        other=part("header", xml("w:hdr", paragraph("Acme"))),
        foot=part("footer", xml("w:ftr", paragraph("Page 2 of 3") + paragraph("Draft"))),
    )
    assert places(data, "a.docx") == [
        ("", "Body"),
        ("footnote 1", "Note 9"),
        ("footnote 2", "Note 7"),
        ("comment 1", "Ann: Too low"),
        ("header", "Acme"),
        ("footer", "Draft"),
    ]


def test_a_chart_is_read_as_a_table():
    plot = chart("Share", ["May", "June"], North=[0.1, 0.2], South=[0.9, 0.8])
    text = text_of('<w:p><c:chart r:id="plot"/></w:p>', plot=plot)
    assert text == "Share\nNorth | South\nMay | 10% | 90%\nJune | 20% | 80%"


def test_an_inserted_web_page_keeps_its_headings():
    page = part("aFChunk", "<html><body><h1>Terms</h1><p>Net 30</p></body></html>")
    data = docx('<w:altChunk r:id="html"/>', html=page)
    assert places(data, "a.docx") == [("section Terms", "Terms\nNet 30")]


def test_an_inserted_web_archive_is_read():
    archive = (
        'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
        "Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9</p>\n--b--\n"
    )
    assert text_of('<w:altChunk r:id="mht"/>', mht=part("aFChunk", archive)) == "Café"


def test_a_strict_template_with_a_broken_link_is_read():
    data = docx(paragraph("Hello"), strict=True, logo=part("image", None))
    assert places(data, "a.dotx") == [("", "Hello")]


def test_what_cannot_be_read_is_named():
    body = paragraph("See", after='<o:OLEObject/><c:chart r:id="gone"/>')
    gaps = read(docx(body), "a.docx").gaps
    assert gaps == ["embedded objects", "parts that are missing from the file"]


def test_an_embedded_workbook_is_read():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Costs", "Rent"
    book.save(file := io.BytesIO())
    inner = part("package", file.getvalue())
    data = docx(paragraph("See", after='<o:OLEObject r:id="inner"/>'), inner=inner)
    assert places(data, "a.docx")[1] == ("attachment inner.xml, sheet Costs", "Rent")


@pytest.mark.parametrize(
    ("stored", "title"),
    [
        ("Lease of 4 Mill Lane", "Lease of 4 Mill Lane"),
        ("Document1", ""),
        ("PowerPoint Presentation", ""),
        ("Microsoft Word - lease.doc", ""),
    ],
)
def test_only_a_real_title_is_kept(stored, title):
    assert read(docx(paragraph("x"), title=stored), "a.docx").title == title


def test_an_exponent_is_marked_once():
    up = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{}</w:t></w:r>'.format
    after = up("-") + up(1) + up(2) + run(" on the 1") + up("st")
    assert text_of(paragraph("10", after=after)) == "10^-12 on the 1st"


def test_each_file_is_read_with_its_own_styles():
    body = paragraph("Rent", '<w:pStyle w:val="Own"/>') + paragraph("Due monthly.")
    for name in ("heading 1", "plainer 1", "heading 1"):
        styles = xml("w:styles", f'<w:style w:styleId="Own"><w:name w:val="{name}"/></w:style>')
        sections = read(docx(body, styles=part("styles", styles)), "a.docx").sections
        assert sections[-1].heading == ("Rent" if name == "heading 1" else "")


def test_the_word_under_a_pronunciation_guide_is_read_in_every_form():
    code = r"EQ \* jc2 \o\ad(\s\up 9(とうきょう),東京)"
    forms = [
        f"<w:r><w:ruby><w:rt>{run('とうきょう')}</w:rt><w:rubyBase>{run('東京')}</w:rubyBase></w:ruby></w:r>",
        f"{field('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{field('end')}",
        f'<w:fldSimple w:instr="{code}"/>',
    ]
    assert [text_of(paragraph("明日", after=form + run("へ"))) for form in forms] == [
        "明日東京へ"
    ] * 3
