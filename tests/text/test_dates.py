"""Dates and amounts, in texts, file names and queries."""

import datetime
import io
import os
import time

import docx
import pytest
from helpers import first, names, write
from hermes_recall.recall.search.query.intent import detect_intent
from hermes_recall.recall.text.dates import dates
from hermes_recall.recall.text.document_date import dates_in_text, file_dates
from simple_pdf import assemble, page_objects, text_commands

SAVED = int(datetime.datetime(2026, 9, 1).timestamp()) * 10**9


@pytest.mark.parametrize(
    "spelling",
    "2026-03-14|2026/3/14|2026.03.14|14 March 2026|14th of March, 2026|March 14, 2026"
    "|Mar. 14th 2026|14-MAR-26|14Mar2026|14.03.2026|14. 3. 2026|14MAR26|14 / 03 /"
    " 2026|2026–03–14|14/3/26"
    "|03/14/2026|3-14-2026"
    "|14. März 2026|14 mars 2026|14 de marzo de 2026|14 марта 2026|2026年3月14日"
    "|14th day of March, 2026|14\xa0March\xa02026|２０２６年３月１４日"
    "|Sat, 14 Mar 2026 09:30:00 +0100|2026-03-14T09:30:00Z".split("|"),
)
def test_spellings_of_a_day(spelling):
    assert [date.interpretations for date in dates(f"On {spelling}, we met.")] == [("2026-03-14",)]


@pytest.mark.parametrize(
    "text", ["v2.10.4", "4,120.2026", "31/02/2026", "invoice 2026", "10.0.12.20"]
)
def test_other_numbers_are_no_dates(text):
    assert dates(text) == []


def test_a_date_is_found_far_along_a_line():
    text = "Invoice no. 2026-117 for the supply and fitting of a kitchen worktop, dated 3-Sept-26"
    assert dates(text)[-1].interpretations == ("2026-09-03",)


def test_every_month_has_its_number():
    for month in range(1, 13):
        day = datetime.date(2026, month, 20)
        assert (
            dates(f"{day:%d %B %Y}")[0].interpretations
            == dates(f"{day:%b %d, %Y}")[0].interpretations
        )
        assert dates(f"{day:%d %B %Y}")[0].interpretations == (day.isoformat(),)


@pytest.mark.parametrize(
    ("name", "text", "created", "expected"),
    [
        ("a.pdf", "Due date: 1 May 2026\nInvoice date: 1 April 2026", "", ["2026-04-01"]),
        ("a.pdf", "Date of birth: 2 May 1980\nLondon, 5 June 2025", "", ["2025-06-05"]),
        ("bill 2026-02.pdf", "Date: 2 March 2026", "", ["2026-03-02"]),
        ("bill 2026-02.pdf", "We met on 9 May 2020.", "", ["2026-02"]),
        ("IMG_20250704_101500.jpg", "", "", ["2025-07-04"]),
        ("payslip Nov25.pdf", "", "", ["2025-11"]),
        ("Budget2024.xlsx", "", "2025-01-05", ["2024"]),
        ("a.pdf", "14 March 2026\nYour letter dated 2 January 2025", "", ["2026-03-14"]),
        ("a.pdf", "Hire date: 04/15/2015\nPay date: 03/14/2026", "", ["2026-03-14"]),
        ("a.pdf", "Sort code 20-11-25, version 10.11.12", "", []),
        ("a.pdf", "D.O.B. 12/05/1984\nExp. date: 14/03/2026", "", []),
        ("a.pdf", "Due date | Invoice date\n13/04/2026 | 14/03/2026", "", ["2026-03-14"]),
        ("a.pdf", "Due date:\n13 April 2026\nDate:\n14 March 2026", "", ["2026-03-14"]),
        ("a.pdf", "Endless Pools\nPrepared by Ann, 14 March 2026", "", ["2026-03-14"]),
        ("a.pdf", "Datum: 4.3.26", "", ["2026-03-04"]),
        ("a.pdf", "Date: 20260314", "", ["2026-03-14"]),
        ("statement_03142026.pdf", "", "", ["2026-03-14"]),
        ("payslip Mar 26.pdf", "", "", ["2026-03"]),
        ("IMG_2019.jpg", "", "", []),
        ("scan2041.pdf", "", "", []),
        ("a.docx", "No day.", "2025-01-05", ["2025-01-05"]),
        ("a.docx", "No day.", "2027-01-05", []),
        ("a.pdf", "Date: 03/04/2026", "", ["2026-04-03", "2026-03-04"]),
        ("a.pdf", "Date: 03/04/2026\nDue: 17/04/2026", "", ["2026-04-03"]),
        ("a.pdf", "Date: 03/04/2026\nDue: 03/18/2026", "", ["2026-03-04"]),
        ("a.pdf", "Date: 03/04/2026\nFor work in March 2026", "", ["2026-03-04"]),
        ("a 2026-03.pdf", "Date: 03/04/2026", "", ["2026-03-04"]),
        ("a.pdf", "Date: 03/11/2026", "", ["2026-03-11", "2026-11-03"]),
    ],
)
def test_which_date_is_the_documents_own(name, text, created, expected):
    found = file_dates(name, SAVED, dates_in_text(text, created))
    assert list(filter(None, found[:2])) == expected


@pytest.mark.parametrize(
    ("query", "periods"),
    [
        ("Acme's March invoice", ["****-03"]),
        ("invoice march 2026", ["2026-03"]),
        ("bill from May last year", ["2025-05"]),
        ("letter of 3 June", ["****-06-03"]),
        ("last month's bill", ["2025-12"]),
        ("Q2 2025 report", ["2025-04", "2025-05", "2025-06"]),
        ("Rechnung vom März", ["****-03"]),
        ("Aqua May invoice", ["****-05"]),
        ("Jan water bill", ["****-01"]),
        ("receipt for $2025", []),
        ("2000 euros", []),
        ("may I keep a dog", []),
        ("the mail from Jan", []),
        ("INV-2025-0312", []),
        ("change from 2018 to 2019", []),
    ],
)
def test_what_a_query_says_of_time(query, periods):
    assert list(detect_intent(query, datetime.date(2026, 1, 10))[0].periods) == periods


@pytest.fixture
def invoices(indexed):
    """Named by a counter, saved together, and each mentioning the next month."""
    year = datetime.date.today().year - 1
    files = {}
    for number in range(60):
        day = datetime.date(year - 4 + number // 12, number % 12 + 1, 15)
        due = day + datetime.timedelta(30)
        files[f"{number * 7 % 60 + 100}.txt"] = (
            f"Acme Ltd invoice\nNo. {5000 + number}\nDate: {day:%d/%m/%Y}\nDue by {due:%d %B %Y}"
        )
    return indexed(files), year


def test_a_month_or_a_year_picks_among_look_alikes(invoices):
    library, year = invoices
    assert first(library, "acme invoice March")["date"] == f"{year}-03-15"
    assert first(library, f"acme invoice march {year - 2}")["date"] == f"{year - 2}-03-15"
    assert first(library, f"acme 15 July {year - 1}")["date"] == f"{year - 1}-07-15"
    assert first(library, "latest acme invoice")["date"] == f"{year}-12-15"
    hits = library.search("acme invoices from last year", limit=25)["results"]
    assert {hit["date"][:4] for hit in hits[:12]} == {str(year)}
    assert len(hits) == 25  # a preference, not a filter
    assert not any("versions" in hit for hit in hits)


def test_after_and_before_filter_on_the_own_date(invoices):
    library, year = invoices
    day = datetime.date(year, 3, 15)
    assert library.search("acme", after=day, before=day)["count"] == 1
    assert library.search("acme", after=datetime.date(year + 1, 1, 1))["count"] == 0


def test_an_ambiguous_date_answers_to_both_interpretations(indexed):
    library = indexed({"a.txt": "Receipt\nDate: 03/04/2024", "b.txt": "Receipt\nDate: 20/05/2024"})
    for month, day in (("March", datetime.date(2024, 3, 4)), ("April", datetime.date(2024, 4, 3))):
        assert names(library, f"receipt {month}")[0] == "a.txt"
        assert names(library, "receipt", after=day, before=day) == ["a.txt"]
    assert "also be read as 2024-03-04" in first(library, "receipt March")["note"]


def test_a_mail_header_the_properties_and_last_of_all_the_modification_time(library, docs):
    write(
        docs / "a.eml",
        "From: a@example.org\nDate: Tue, 5 Mar 2024 10:00 +0000\n\nquagga 1 May 2020",
    )
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("quagga")
    document.save(docs / "template.docx")
    document.core_properties.created = datetime.datetime(2023, 6, 7)
    document.save(saved)
    write(docs / "b.docx", saved.getvalue())
    objects = [*page_objects([text_commands("quagga")]), b"<< /CreationDate (D:20220809101500Z) >>"]
    write(docs / "c.pdf", assemble(objects).replace(b"/Root", b"/Info %d 0 R /Root" % len(objects)))
    then = time.mktime((2021, 10, 5, 12, 0, 0, 0, 0, -1))
    os.utime(write(docs / "d.txt", "quagga and some more words"), (then, then))
    library.index(docs)
    assert {hit["name"]: hit.get("date") for hit in library.search("quagga")["results"]} == {
        "a.eml": "2024-03-05",
        "b.docx": "2023-06-07",
        "c.pdf": "2022-08-09",
        "d.txt": None,
        "template.docx": None,
    }
    assert names(library, "quagga october 2021")[0] == "d.txt"


AMOUNTS = [
    "4,120.00",
    "4 120,00",
    "4\u202f120,00",
    "4.120,00",
    "4'120.00",
    "4120",
    "4120,00",
    "4.120",
]


@pytest.mark.parametrize("asked", AMOUNTS)
def test_spellings_of_an_amount_find_each_other(indexed, asked):
    files = {f"{number}x.txt": f"Total €{each} today" for number, each in enumerate(AMOUNTS)}
    library = indexed(files | {"no.txt": "Total 4 and 120, or 41.20, or 14,120.00"})
    hits = library.search(asked)["results"]
    assert {hit["name"] for hit in hits} == files.keys()
    assert all(hit["snippet"].endswith("] today") and "€[4" in hit["snippet"] for hit in hits)


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("89,5", "89.50"),
        ("1234", "1,234.56"),
        ("250k", "250,000"),
        ("123456", "1,23,456"),
        ("4120", "EUR4,120.00"),
        ("500", "USD500"),
        ("85000", "８５，０００円"),
        ("401k", "401(k)"),
        ("wifi", "Wi-Fi"),
        ("iphone", "了iPhone15手机"),
        ("INV-44*", "INV-4471"),
    ],
)
def test_an_amount_as_it_is_remembered(indexed, asked, written):
    assert names(indexed({"a.txt": f"Paid {written}."}), asked) == ["a.txt"]


@pytest.mark.parametrize(
    ("kind", "name"), [("spreadsheet", "b.csv"), ("email", "c.eml"), ("pdf", "d.pdf")]
)
def test_a_kind_of_file_is_favoured(indexed, kind, name):
    text = "wedding costs and guests"
    library = indexed(
        {
            "a.txt": f"{text}, by email or in a spreadsheet or pdf",
            "b.csv": text,
            "c.eml": f"From: a@example.org\nSubject: hello\n\n{text}",
            "d.pdf": assemble(page_objects([text_commands(text)])),
        }
    )
    assert names(library, f"the {kind} with the wedding costs")[0] == name
    assert len(names(library, f"wedding {kind}")) == 4


def test_a_date_or_a_kind_alone_lists_the_files_that_fit(indexed):
    year = datetime.date.today().year - 1
    library = indexed({f"a {year}-05.csv": "a,b", f"b {year - 1}.csv": "c,d", f"c {year}.txt": "e"})
    assert names(library, "spreadsheets from last year") == [f"a {year}-05.csv"]


def test_last_and_current_are_words_too(indexed):
    library = indexed({"a.txt": "Last will and testament", "b.txt": "current account"})
    assert names(library, "my last will") == ["a.txt"]
    assert first(library, "my current account")["snippet"] == "[current] [account]"
