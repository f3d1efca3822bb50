"""Measures how many rows of the tables in real PDFs come out whole and in their columns.

    python benchmarks/pdf_tables.py TABLES [REPORTS]

TABLES holds PDFs of the ICDAR 2013 table competition, each with its labels in NAME-str.xml. Only
rows of three or more filled cells, none of which spans, are counted. PDFium's plain text is the
baseline.

REPORTS holds any PDFs, and needs no labels: there the plain text says which words a page has, and
which of its lines are a label with figures.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import pypdfium2
from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from lxml import etree

ROW_OF_FIGURES = re.compile(r"(.*[A-Za-z]{3}\S*)((?: [$(]*\d[\d,.]*[)%]*| [$%—]){2,})")
YEAR = re.compile(r"\b(19|20)\d\d\b")

Row = tuple[str, ...]


def essence(text: str) -> str:
    return re.sub(r"[^\w.,%]|_", "", unicodedata.normalize("NFKC", text).casefold())


def as_row(cells: list[str]) -> Row:
    """Without the blank cells at its ends."""
    return tuple("|".join(map(essence, cells)).strip("|").split("|"))


def labelled_rows(labels: Path) -> Iterator[Row]:
    for region in etree.parse(labels).iter("region"):
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        spanned: set[int] = set()
        for cell in region.iter("cell"):
            start = [int(cell.get(f"start-{axis}", 0)) for axis in ("row", "col")]
            end = [int(cell.get(f"end-{a}", n)) for a, n in zip(("row", "col"), start, strict=True)]
            spanned.update(range(start[0], end[0] + 1) if end != start else ())
            rows[start[0]][start[1]] = cell.findtext("content") or ""
        for number in rows.keys() - spanned:
            row = as_row([rows[number].get(n, "") for n in range(max(rows[number]) + 1)])
            if sum(map(bool, row)) >= 3:
                yield row


def score(text: str, labels: Path) -> Counter[str]:
    lines = text.splitlines()
    flat, split = "\n".join(map(essence, lines)), {as_row(line.split("|")) for line in lines}
    counts: Counter[str] = Counter()
    for row in labelled_rows(labels):
        counts.update(rows=1, whole="".join(row) in flat, placed=row in split)
        counts.update(with_blanks="" in row, blanks_kept="" in row and row in split)
    return counts


def laid_out(path: Path) -> dict[str, str]:
    sections = extract(path.read_bytes(), path.name, Limits()).sections
    return {section.where: section.text for section in sections}


def plain(path: Path) -> dict[str, str]:
    pages = enumerate(pypdfium2.PdfDocument(path), 1)
    return {f"page {number}": page.get_textpage().get_text_range() for number, page in pages}


def compare(plain_text: str, text: str) -> Counter[str]:
    """What became of one page's letters and digits, and of its rows of figures."""
    before, after = (Counter(filter(str.isalnum, essence(each))) for each in (plain_text, text))
    counts = Counter(characters=before.total(), lost=(before - after).total())
    lines = [essence(re.sub(r"\^\S+|\(\w\)", "", line)) for line in text.splitlines()]
    for line in plain_text.splitlines():
        if (row := ROW_OF_FIGURES.fullmatch(line.strip())) and not YEAR.search(row[2]):
            label, figures = (essence(re.sub(r"\(\w\)", "", part)) for part in row.groups())
            counts.update(rows=1, kept=any(label in each and figures in each for each in lines))
    return counts


def main(tables: Path, reports: Path | None = None) -> None:
    for name, read in (("Plain text", plain), ("recall", laid_out)):
        total: Counter[str] = Counter()
        for path in sorted(tables.glob("*.pdf")):
            total += score("\n".join(read(path).values()), path.with_name(f"{path.stem}-str.xml"))
        print(
            f"{name}: of {total['rows']} rows, {total['whole'] / total['rows']:.1%} are whole and "
            f"{total['placed'] / total['rows']:.1%} in their columns; {total['blanks_kept']} of "
            f"{total['with_blanks']} keep their blanks"
        )
    if reports:
        total = Counter()
        for path in sorted(reports.glob("*.pdf")):
            ours = laid_out(path)
            for where, text in plain(path).items():
                total += compare(text, ours.get(where, ""))
        print(
            f"Reports: {total['lost']:,} of {total['characters']:,} letters and digits are lost; "
            f"{total['kept'] / total['rows']:.1%} of {total['rows']:,} rows of figures stay whole"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
