"""Which places of a document a search cites, and what other wordings do."""

import json

import pytest
from helpers import first, names, write
from hermes_recall.recall import RecallError
from hermes_recall.recall.api.tools import SEARCH
from simple_pdf import pdf_bytes
from typeset_pdf import PROSE, Text, heading, typeset

REPORT = [
    "Zephyr Boats annual report 2021\nFor the year to December",
    "Our people\nAt the end of the year we had 412 employees, most of them in Hull.",
    "Purchases of plant and equipment came to 9.4 million.",
    "Dividends paid to members were 2.1 million.",
    "Exhibits to the Zephyr annual report 2021\nZephyr employees share plan, Zephyr annual report",
]


@pytest.fixture
def report(library, docs):
    write(docs / "Zephyr_2021.pdf", pdf_bytes(REPORT))
    write(docs / "banana bread.txt", "Mash three bananas, and bake the bread for an hour.")
    library.index(docs)
    return library


def places(library, query, **options):
    hit = library.search(query, **options)["results"][0]
    return [hit["where"], *(place["where"] for place in hit.get("more", ()))]


def test_the_words_that_name_the_file_do_not_choose_the_page(report):
    question = "how many employees did Zephyr have in Hull according to the 2021 annual report?"
    assert places(report, question)[0] == "page 2"


def test_a_wording_leads_to_the_page_that_the_question_does_not_name(report):
    question = "what was Zephyr's capital expenditure?"
    assert places(report, question)[0] != "page 3"
    assert places(report, question, also=["purchases of plant and equipment"])[0] == "page 3"


def test_each_wording_brings_its_own_place(report):
    found = places(report, "Zephyr spending", also=["purchases of plant", "dividends paid"])
    assert {"page 3", "page 4"} <= set(found) and len(found) == len(set(found))


@pytest.mark.parametrize("poor", ["banana bread", "dividends paid", "qwzx", "the", "!!!"])
def test_a_poor_wording_changes_neither_the_file_nor_the_page(report, poor):
    [hit, *_] = report.search("Zephyr employees in Hull", also=[poor])["results"]
    assert (hit["name"], hit["where"]) == ("Zephyr_2021.pdf", "page 2")


def test_a_wording_in_another_language_finds_a_document_that_the_query_cannot(indexed):
    library = indexed(
        {
            "vertrag.txt": "Die Kaution für die Wohnung beträgt drei Monatsmieten.",
            "tyres.txt": "The flat tyre was mended.",
        }
    )
    found = library.search("deposit for my Berlin flat", also=["Kaution Wohnung"])["results"]
    assert "[Kaution]" in next(hit for hit in found if hit["name"] == "vertrag.txt")["snippet"]


def test_wordings_keep_to_the_filters_and_operators(report):
    assert names(report, "Zephyr", also=["banana bread"], ext="pdf") == ["Zephyr_2021.pdf"]
    assert names(report, "Zephyr -bake", also=["banana bread"]) == ["Zephyr_2021.pdf"]
    assert names(report, '"dividends paid"', also=["banana bread"]) == ["Zephyr_2021.pdf"]


def test_more_than_six_wordings_are_refused(report):
    with pytest.raises(RecallError, match="at most 6"):
        report.search("boats", also=list("abcdefg"))


def test_a_further_place_opens_where_it_says(report, docs):
    [place] = first(report, "employees")["more"]
    assert set(place) == {"where", "offset", "snippet"} and "[employees]" in place["snippet"]
    opened = report.open(docs / "Zephyr_2021.pdf", offset=place["offset"])
    assert opened["where"] == place["where"]


def test_a_page_that_the_question_names_comes_first(report):
    assert places(report, "what does Zephyr say about employees on page 4?")[0] == "page 4"
    assert places(report, "the date on the cover page of Zephyr's report")[0] == "page 1"


def test_a_heading_beats_a_mention(library, docs):
    mention = "See the statement of cash flows, since cash flows are in that statement. " + PROSE
    pages = [[mention], [heading("Statement of Cash Flows"), Text(PROSE), Text(PROSE)], [PROSE]]
    write(docs / "accounts.pdf", typeset(pages))
    library.index(docs)
    assert places(library, "statement of cash flows") == ["page 2", "page 1"]


@pytest.mark.parametrize(
    ("period", "name"),
    [
        ("FY2021", "BESTBOATS_2021_10K.txt"),
        ("FY21", "BESTBOATS_2021_10K.txt"),
        ("FY 2022", "BESTBOATS_2022_10K.txt"),
        ("FY2021 to FY2022", "BESTBOATS_2022_10K.txt"),
        ("Q2'23", "BESTBOATS_2023Q2_10Q.txt"),
        ("2Q23", "BESTBOATS_2023Q2_10Q.txt"),
        ("FY2023Q1", "BESTBOATS_2023Q1_10Q.txt"),
    ],
)
def test_a_financial_period_picks_among_a_firms_reports(indexed, period, name):
    periods = "2021_10K", "2022_10K", "2023Q1_10Q", "2023Q2_10Q"
    files = {f"BESTBOATS_{each}.txt": f"Revenue rose, note {n}." for n, each in enumerate(periods)}
    library = indexed(files | {"OTHERFIRM_2021_10K.txt": "Revenue, revenue and the best revenue."})
    assert names(library, f"What was the revenue of Best Boats in {period}?")[0] == name


def test_instructions_are_not_the_subject(indexed):
    library = indexed(
        {
            "rent.txt": "The rent is 950 a month.",
            "maths.txt": "Round each answer to two decimal places. Format: an integer, or a list.",
        }
    )
    question = "What is the rent? Round your answer to two decimal places. Format it as a list."
    assert names(library, question) == ["rent.txt"]
    assert names(library, "Round to two decimal places") == ["maths.txt"]


@pytest.mark.parametrize(("word", "other"), [("marketing", "market"), ("market", "marketing")])
def test_the_word_as_typed_beats_another_with_its_stem(library, docs, word, other):
    write(docs / "both.pdf", pdf_bytes([f"The {other} is large.", f"The {word} is large."]))
    library.index(docs)
    assert places(library, word)[0] == "page 2"
    write(docs / "a.txt", f"The {other} is old, so the {other} is known.")
    write(docs / "b.txt", f"The {word} is old, so the town is known.")
    library.index(docs)
    assert names(library, word, ext="txt") == ["b.txt", "a.txt"]


def test_the_snippet_shows_the_balance_that_was_asked_for(library, docs):
    items = "\n".join(f"Oak board, size {number}: {number}0.00" for number in range(1, 25))
    text = (
        f"Acme Timber\nInvoice\nDate: 3 March 2026\n{items}\nTotal: 3,000.00\nBalance due: 1,200.00"
    )
    write(docs / "acme.pdf", pdf_bytes([text + "\nThank you for your custom."]))
    library.index(docs)
    snippet = first(library, "how much do we still owe on Acme's March invoice?")["snippet"]
    assert "[Acme]" in snippet and "Balance due: 1,200.00" in snippet


def test_a_row_in_a_snippet_has_its_column_headings_and_its_own_end(indexed):
    rows = "".join(f"Supplier {number},{number}.50,\n" for number in range(200))
    library = indexed(
        {"book.csv": f"Payee,Paid out,Paid in\n{rows}Marlow Lettings,,615.00\nZed,1.00,"}
    )
    snippet = first(library, "Marlow")["snippet"]
    assert snippet.startswith("Payee | Paid out | Paid in: ")
    assert "[Marlow] Lettings | | 615.00 ¶ Zed" in snippet


def test_a_reply_says_when_there_is_more_and_when_its_limit_was_cut(indexed):
    library = indexed({f"{number}.txt": f"quagga number {number}" for number in range(30)})
    assert library.search("quagga", limit=3)["has_more"]
    assert not library.search('"number 7"', limit=1)["has_more"]
    result = library.search("quagga", limit=100)
    assert (result["count"], result["has_more"]) == (25, True)
    assert "limit is at most 25" in result["note"]


def test_eight_long_documents_fit_in_six_thousand_characters(library, docs):
    for number in range(9):
        pages = [
            "\n".join([f"The boiler of flat {number}{page} is serviced yearly."] * 12)
            for page in range(4)
        ]
        write(docs / f"service record of block {number}.pdf", pdf_bytes(pages))
    library.index(docs)
    result = SEARCH.call(library, {"query": "when is the boiler serviced?"})
    assert result["count"] == 8 and len(result["results"][0]["more"]) == 2
    assert len(json.dumps(result, ensure_ascii=False)) < 6000


def test_find_begins_at_the_best_place_and_takes_wordings(report, docs):
    path = docs / "Zephyr_2021.pdf"
    assert (
        report.open(path, find="how many employees does Zephyr have in Hull")["where"] == "page 2"
    )
    assert report.open(path, find="capex", also=["purchases of plant"])["where"] == "page 3"


def test_a_taxi_is_not_a_tax_though_french_gives_them_one_stem(indexed):
    library = indexed(
        {
            "impots.txt": "La taxe et les taxes de la ville sont à payer avec la taxe qui est due.",
            "receipt.txt": "Taxi from the station to the hotel, paid by card on the way home.",
        }
    )
    assert names(library, "taxi")[0] == "receipt.txt"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("If the washing machine shows an error, tell me what to do. It is urgent.", "washer.txt"),
        ("Give me my camping list. We leave tomorrow at nine.", "camping.txt"),
        ("Round trip fare to Lisbon. What did it cost me?", "trip.txt"),
        ("what is the way that I am meant to reset the float on the thing?", "pump.txt"),
    ],
)
def test_a_subject_that_is_worded_like_an_instruction_is_kept(indexed, query, name):
    files = {
        "washer.txt": "When the washing machine shows an error, drain it.",
        "camping.txt": "Camping list: tent, stove.",
        "trip.txt": "Round trip fare to Lisbon: 212.",
        "pump.txt": "Lift the float.",
        "other.txt": "Urgent: leave costs nine.",
    }
    assert names(indexed(files), query)[0] == name


def test_a_page_or_a_manual_may_be_the_subject(library, docs):
    pages = [
        "Handbook",
        "The automatic gearbox takes red oil.",
        "The manual gearbox takes gold oil.",
        "The cover page must show a name.",
    ]
    write(docs / "manual.pdf", pdf_bytes(pages))
    library.index(docs)
    assert places(library, "which oil goes in the manual gearbox?")[0] == "page 3"
    assert places(library, "what must the cover page show?")[0] == "page 4"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("2Q15", "memo.txt"),
        ("revenue 2021", "FY21.txt"),
        ("revenue in the second quarter of 2020", "2020Q2.txt"),
    ],
)
def test_a_period_is_found_however_either_side_writes_it(indexed, query, name):
    files = {
        f"{each}.txt": f"Revenue, note {n}."
        for n, each in enumerate(["FY20", "FY21", "2020Q1", "2020Q2"])
    }
    assert names(indexed(files | {"memo.txt": "The 2Q15 figures."}), query)[0] == name


@pytest.mark.parametrize(
    "foot",
    [
        "Amount to pay: 95.50\n{gap}\nYour total last year: 1,310.00",
        "Balance due: 95.50\n{gap}\nTotal VAT included: 52.17",
        "Amount due\n95.50\n{gap}",
    ],
)
def test_the_snippet_has_the_amount_to_pay_and_not_another_total(indexed, foot):
    gap = "\n".join(["Read your meter often, and keep the cupboard clear."] * 7)
    library = indexed({"a.txt": f"Southgas bill\n{gap}\n{gap[:150]}\n{foot.format(gap=gap[:330])}"})
    assert "95.50" in first(library, "how much is my Southgas bill?")["snippet"]


def test_a_snippet_does_not_begin_in_the_middle_of_a_wrapped_sentence(indexed):
    text = "Intro. " * 60 + "Under no circumstances is it true that\ndogs are allowed in the flat."
    assert "Under no circumstances" in first(indexed({"a.txt": text}), "dogs allowed")["snippet"]
