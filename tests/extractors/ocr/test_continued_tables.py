"""A scanned table that runs over pages. The words are placed by hand, so no engine runs."""

import pytest
from hermes_recall.extractors.layout.model import Box, Word
from hermes_recall.extractors.layout.table_lines import UNCERTAIN
from hermes_recall.extractors.model import Document, Picture, Section, Span
from hermes_recall.extractors.ocr import reader
from hermes_recall.extractors.ocr.lines import Line, laid_out
from hermes_recall.recall.workers.messages import Job, Verdict
from hermes_recall.recall.workers.ocr import add_picture_text

HEADINGS = "Date | Details | Paid out | Paid in | Balance"
FRONT = [HEADINGS, "1 Mar | Rent | 650.00 | | 250.00", "2 Mar | Refund | | 12.00 | 262.00"]
CREDITS = ["3 Mar | Salary | | 391.19 | 653.19", "4 Mar | Interest | | 1.10 | 654.29"]
EDGES = [60, 200, -640, -790, -940]  # a right edge is negative


def scanned(rows, edges=EDGES, shift=0, scale=1):
    words = []
    for number, row in enumerate(rows):
        for edge, cell in zip(edges, map(str.strip, row.split("|")), strict=False):
            left, top = edge if edge > 0 else -edge - 8 * len(cell), 50 + 26 * number
            box = [x * scale + shift for x in (left, top, left + 8 * len(cell), top + 16)]
            words += [Word(cell, *box, 16 * scale)] if cell else []
    return laid_out([Line(words, Box(0, 0, 0, 0), 1, True)], (), 1000)


class Parent:
    """Stands for the process that holds the cache, and has only some pages recognised."""

    def __init__(self):
        self.cache, self.older, self.written = {}, {}, []

    def read(self, pages, only=None, typed=""):
        def ask(question, *details):
            if question == "picture":
                self.current = number = details[1]
                if number in self.cache:
                    return Verdict.KNOWN, self.cache[number]
                is_due = only is None or number in only
                return Verdict.RECOGNISE if is_due else Verdict.SKIP, self.older.get(number, "")
            number, text = (self.current, details[0]) if question == "picture_text" else details
            self.cache[number] = text
            return self.written.append(text)

        document = Document()
        for number, page in enumerate(pages, 1):
            picture = Picture(lambda page=page: page, lambda number=number: number, is_scan=True)
            document.sections.append(Section(typed, f"page {number}", pictures=(picture,)))
        job = Job(**dict.fromkeys(Job._fields, ""))._replace(ocr=True)
        assert not add_picture_text(document, job, b"", ask).failure
        return document.sections


@pytest.fixture
def parent(monkeypatch):
    monkeypatch.setattr(reader, "recognise", lambda picture, _: picture.load())
    return Parent()


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (30, 1), (-25, 1.03), (20, 0.97)])
@pytest.mark.parametrize(
    "rows", [CREDITS, CREDITS[:1], ["5 Mar | Gas | 40.00", "6 Mar | Tax | 9.00"]]
)
def test_later_pages_keep_the_columns_and_headings(parent, rows, shift, scale):
    later = scanned(rows, shift=shift, scale=scale)
    first, second, _, fourth = parent.read([scanned(FRONT), later, scanned([]), later])
    assert first.spans == (Span("table", 0, 3, HEADINGS),)
    for page in (second, fourth):
        assert (page.text.split("\n"), page.spans) == (
            rows,
            (Span("rows", 0, len(rows), HEADINGS),),
        )


def test_columns_are_uncertain_until_the_page_before_is_read(parent):
    pages = [scanned(FRONT), scanned(CREDITS), scanned(CREDITS)]
    parent.older[1] = "1 Mar Rent 650.00 250.00"
    first, *later = parent.read(pages, only={2, 3})
    assert first.text == parent.older[1]
    for page in later:
        assert page.text.startswith(UNCERTAIN) and page.spans == (Span("note", 0, 1),)
    assert parent.read(pages, only={1})[2].text.split("\n") == CREDITS


def test_rows_that_fit_no_columns_are_uncertain_unless_no_table_came_before(parent):
    other = scanned(CREDITS, [60, 200, -500, -715, -865])
    assert parent.read([scanned(FRONT), other])[1].spans == (Span("note", 0, 1),)
    pages = Parent().read([other, scanned(["Dear Ann"]), other])
    assert not any(UNCERTAIN in page.text for page in pages)


def test_a_table_without_headings_keeps_its_columns_too(parent):
    front = scanned(FRONT[1:] * 2)
    assert parent.read([front, scanned(CREDITS)])[1].text.split("\n") == CREDITS


def test_a_letterhead_that_is_taken_for_headings_hides_no_doubt(parent):
    page = scanned(
        ["Bank | Account 12345678 | | Leeds | Sheet", *CREDITS], [60, 300, 0, -715, -865]
    )
    assert page.tables[0].headings
    assert parent.read([scanned(FRONT), page])[1].text.startswith(UNCERTAIN)


def test_small_print_between_the_rows_ends_no_table(parent):
    small_print = ["Your deposits are protected by the scheme that the law provides for."] * 8
    second = parent.read([scanned(FRONT + small_print), scanned(small_print + CREDITS)])[1]
    assert second.text.split("\n")[-2:] == CREDITS


def test_spans_count_the_typed_lines_and_not_those_that_repeat_them(parent):
    [page] = parent.read([scanned(["Received in May", *FRONT])], typed="Copy\nReceived in May")
    assert page.spans == (Span("table", 2, 5, HEADINGS),)


@pytest.mark.parametrize("is_in_order", [True, False])
def test_the_cache_keeps_no_secret_of_a_continued_column(parent, is_in_order):
    front = ["Site | Year | Password", "Bank | 1 | tulip1x", "Mail | 2 | tulip2x"]
    rest = ["Shop | 3 | tulip3x", "Club | 4 | tulip4x"]
    pages = [scanned(rows, [60, 400, 700]) for rows in (front, rest)]
    if not is_in_order:
        parent.read(pages, only={2})
    assert parent.read(pages)[1].text == "Shop | 3 | [masked]\nClub | 4 | [masked]"
    assert "tulip" not in str(parent.written if is_in_order else parent.cache)
