"""What `find` returns, and how a table's rows come with their column headings."""

import docx
import pytest
from helpers import pick, write
from simple_pdf import pdf_bytes

FILLER = "Nothing of note is said in this sentence.\n"


def csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def survey(docs, **answers):
    """Sixty long questions. Row 120 has the given answers, by column."""
    headings = ["Name", *(f"What do you think of topic number {n}" for n in range(1, 60))]
    rows = [[f"person{n}", *(["fine", "", ""] * 20)[:59]] for n in range(2, 201)]
    rows[118] = ["Quagga", *(answers.get(f"c{n}", "") for n in range(1, 60))]
    return write(docs / "a.csv", csv([headings, *rows]))


def test_the_best_place_comes_first_in_about_6000_characters(library, docs):
    pages = [f"{FILLER * 10}The rent is due.\n{FILLER * 10}" for _ in range(30)]
    pages[24] = "Late rent costs a penalty."
    result = library.open(write(docs / "a.pdf", pdf_bytes(pages)), find="late rent penalty")
    assert result["text"].startswith("[page 25]\nLate rent") and result["where"] == "page 25"
    assert 4500 < result["returned"] <= 6000
    assert library.open(docs / "a.pdf", offset=result["offset"])["text"].startswith("Late rent")


def test_find_gives_the_matching_rows_with_their_numbers_and_headings(library, docs):
    rows = [["Firm", "Month", "Due"], *(["Acme", "May", n] for n in range(2, 400))]
    rows[99], rows[299] = ["Bolt", "March", 7], ["Acme", "March", 950]
    result = library.open(write(docs / "a.csv", csv(rows)), find="acme march due")
    assert pick(result, "text where") == {
        "text": "[row 300]\nColumns: Firm | Month | Due\nAcme | March | 950",
        "where": "row 300",
    }
    assert "397 rows with fewer of the words" in result["note"]


def test_a_wide_row_comes_as_pairs_without_its_blanks(library, docs):
    path = survey(docs, **{f"c{n}": f"a{n}" for n in range(50, 60)})
    pairs = " | ".join(f"What do you think of topic number {n}: a{n}" for n in range(50, 60))
    row = f"[row 120]\nName: Quagga | {pairs}"
    assert library.open(path, find="quagga")["text"] == row
    assert library.open(path, where="rows 120-120")["text"] == row
    opened = library.open(path, where="row 120")
    assert opened["text"].startswith(f"{row}\n\n[row 121]\nName: person121 | What")
    assert opened["returned"] <= 8000
    following = library.open(path, offset=opened["next_offset"])["text"]
    assert following.startswith(f"[row {120 + opened['text'].count('[row ')}]\nName: ")


def test_a_nearly_empty_row_keeps_its_values_under_the_right_headings(library, docs):
    found = library.open(survey(docs, c41="poor"), find="quagga")["text"]
    assert found.endswith("\nName: Quagga | What do you think of topic number 41: poor")


def test_a_bar_in_a_cell_shifts_no_column(library, docs):
    path = write(docs / "a.csv", csv(["ABCDEFGH", ["x | quagga", 2, 3, 4, 5, 6, 7, ""], range(8)]))
    assert library.open(path, find="quagga")["text"].endswith("F: 6 | G: 7")


def test_a_second_table_in_a_sheet_has_its_own_headings(library, docs):
    rows = [["Item", "Price"], ["Tea", 2], [], ["Guest", "Nights"], ["Quagga", 3]]
    found = library.open(write(docs / "a.csv", csv(rows)), find="quagga")["text"]
    assert found == "[row 5]\nColumns: Guest | Nights\nQuagga | 3"


def test_the_middle_of_a_word_table_comes_with_its_headings(library, docs):
    document = docx.Document()
    document.add_paragraph("Stock")
    table = document.add_table(0, 2)
    for values in [("Part", "Count"), *((f"spare part w{n}x", str(n)) for n in range(200))]:
        for cell, value in zip(table.add_row().cells, values, strict=True):
            cell.text = value
    document.save(path := docs / "a.docx")
    assert "]\nColumns: Part | Count\n" in library.open(path, find="w150x")["text"]
    assert library.open(path, where="paragraph 150")["note"] == "Columns: Part | Count."


@pytest.mark.parametrize(
    "others", ["Bob,Jones,York,cook,blue,dog,milk,no", "Bob,Smith,Leeds,Cook,Blue,Dog,Milk,No"]
)
def test_a_first_record_of_words_is_not_taken_for_headings(library, docs, others):
    path = write(docs / "a.csv", f"Ann,Smith,Leeds,nurse,red,cat,tea,yes\n{others}")
    assert library.open(path, find="bob")["text"] == f"[row 2]\n{others.replace(',', ' | ')}"


def test_a_table_of_words_keeps_its_headings(library, docs):
    rows = "Name,Town,Job,Colour,Pet,Drink,Member\nBob,York,cook,blue,dog,milk,no"
    assert "Name: Bob | Town: York" in library.open(write(docs / "a.csv", rows), find="bob")["text"]


@pytest.mark.parametrize(
    "top",
    [
        ",Plan,,,Actual,,\nItem,Q1,Q2,Q3,Q1,Q2,Q3",
        "Item,,Plan,,,Actual,\n,Q1,Q2,Q3,Q1,Q2,Q3",
        "Item,Plan,Plan,Plan,Actual,Actual,Actual\n,Q1,Q2,Q3,Q1,Q2,Q3",
    ],
)
def test_headings_in_two_rows_are_joined(library, docs, top):
    found = library.open(write(docs / "a.csv", f"{top}\nTravel,1,2,3,4,5,6"), find="travel q1")
    assert found["text"] == (
        "[row 3]\nItem: Travel | Plan Q1: 1 | Plan Q2: 2 | Plan Q3: 3 | "
        "Actual Q1: 4 | Actual Q2: 5 | Actual Q3: 6"
    )


@pytest.mark.parametrize("find", ["Acme -refunds", 'Acme -"full refund"'])
def test_find_leaves_out_the_rows_and_passages_with_an_excluded_word(library, docs, find):
    sheet = write(docs / "a.csv", "Payee,Sum,Note\nAcme,5,full refund\nAcme,7,\nBolt,9,")
    assert (
        library.open(sheet, find=find)["text"] == "[row 3]\nColumns: Payee | Sum | Note\nAcme | 7"
    )
    assert library.open(sheet, find="5 -refund")["text"] == ""
    pages = write(docs / "a.pdf", pdf_bytes(["Acme gave a full refund.", "Acme was paid."]))
    assert library.open(pages, find=find)["text"] == "[page 2]\nAcme was paid."
