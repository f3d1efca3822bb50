from container_files import places, read
from hermes_recall.extractors.model import Section


def test_an_excel_2003_sheet_has_its_rows_as_displayed():
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    data = f"""<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">
        <Styles><Style ss:ID="s"><NumberFormat ss:Format="0%"/></Style></Styles>
        <Worksheet ss:Name="Costs"><Table><Row ss:Index="3">
        <Cell><Data ss:Type="String">R & D</Data></Cell>
        <Cell ss:StyleID="s"><Data ss:Type="Number">0.25</Data></Cell>
        <Cell><Data ss:Type="DateTime">2026-03-02T00:00:00.000</Data></Cell>
        </Row></Table></Worksheet></Workbook>"""
    assert read(data.encode(), "a.xls").sections == [
        Section("R & D | 25% | 2026-03-02", "sheet Costs", "row", 3, "Costs")
    ]


def test_word_2003_runs_are_joined_under_their_heading():
    data = b"""<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">
        <w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Rent</w:t></w:r></w:p>
        <w:p><w:r><w:t>Over</w:t></w:r><w:r><w:t>due</w:t></w:r></w:p></w:wordDocument>"""
    assert places(data, "a.xml") == [("section Rent", "Rent\nOverdue")]


def test_a_flat_package_is_read_as_the_document_it_holds():
    open_xml = "http://schemas.openxmlformats.org"
    data = f"""<k:package xmlns:k="http://schemas.microsoft.com/office/2006/xmlPackage">
        <k:part k:name="/_rels/.rels"><k:xmlData>
        <Relationships xmlns="{open_xml}/package/2006/relationships"><Relationship Id="r"
        Type="{open_xml}/officeDocument/2006/relationships/officeDocument"
        Target="word/document.xml"/></Relationships></k:xmlData></k:part>
        <k:part k:name="/word/document.xml"><k:xmlData>
        <document xmlns="{open_xml}/wordprocessingml/2006/main"><body>
        <p><r><t>Overdue</t></r></p></body></document></k:xmlData></k:part></k:package>"""
    assert places(data.encode(), "a.xml") == [("", "Overdue")]


def test_a_word_2003_table_keeps_its_empty_cells():
    cells = "".join(f"<tc><p><r><t>{text}</t></r></p></tc>" for text in ("Pay", "", "9"))
    space = "http://schemas.microsoft.com/office/word/2003/wordml"
    text = f'<wordDocument xmlns="{space}"><body><tbl><tr>{cells}</tr></tbl></body></wordDocument>'
    assert places(text.replace("<t></t>", "").encode(), "a.xml")[0][1] == "Pay | | 9"
