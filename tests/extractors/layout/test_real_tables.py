from collections import Counter

from pdf_tables import laid_out, score


def test_labelled_tables_keep_their_rows_and_columns(shared):
    total = Counter()
    for path in (shared / "tables").glob("*.pdf"):
        total += score("\n".join(laid_out(path).values()), path.with_name(f"{path.stem}-str.xml"))
    assert total["rows"] == 625
    assert total["placed"] >= 0.98 * total["rows"]
    assert total["blanks_kept"] == total["with_blanks"]


def test_a_dividend_that_was_paid_in_one_year_stays_in_that_year(shared):
    lines = laid_out(shared / "pages" / "docs" / "BOEING_2022_10K.pdf")["page 59"].split("\n")
    assert "Years ended December 31, | 2022 | 2021 | 2020" in lines
    assert "Dividends paid | | | (1,158)" in lines
