"""What addresses and struck text do to searches, snippets, totals and dates."""

import pytest
from helpers import first, names
from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.text.document_date import content_dates
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.text.snippets import HighlightTerms, snippet
from hermes_recall.recall.text.tables import lines_of
from hermes_recall.recall.workers.fields import amount_in
from hermes_recall.recall.workers.splitting import masked_passages

URL = "https://pay.fernhollow.example/quagga/2019-01-05/total/99.50?ref=JD0146000031"


def passages(page):
    return list(masked_passages(extract(page.encode(), "a.html", Limits()), 1200, split_text))


def shown(text, word, width=60):
    return snippet(text, HighlightTerms([([word], 1.0)]), width=width)


def test_a_host_and_a_code_are_searched_and_a_path_is_not(indexed, docs):
    page = f'<p>Use <a href="{URL}">the portal</a> before Friday.'
    library = indexed({"a.html": page, "b.txt": "A quagga grazed."})
    for query in ("fernhollow", "pay.fernhollow.example", "JD0146000031", '"portal before"', URL):
        assert names(library, query)[0] == "a.html", query
    assert f"[<{URL}>]" in first(library, URL.removeprefix("https://"))["snippet"]
    assert names(library, "quagga") == ["b.txt"]
    assert "<pay.[fernhollow].example/…JD0146000031…>" in first(library, "fernhollow")["snippet"]
    assert f"the portal <{URL}> before" in library.open(docs / "a.html")["text"]


def test_a_snippet_has_an_address_whole_or_plainly_shortened():
    text = f"Old <{URL}{'x' * 99}>\n"
    text += f"Rent is paid on the tenants' portal <https://a.example/{'b' * 50}> now"
    found = shown(text, "rent")
    assert f"<https://a.example/{'b' * 50}>" in found.text and found.position == text.index("Rent")
    assert "[Old] <pay.fernhollow.example/…>" in shown(text, "old").text


def test_a_passage_never_ends_in_an_address_or_before_it():
    text = "word " * 30 + f"label <{URL}{'x' * 200}> end" + " word" * 60
    for size in (100, 157, 200):
        pieces = list(split_text(text, size))
        assert "".join(pieces) == text and any(f"label <{URL}{'x' * 200}>" in p for p in pieces)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_snippet_from_inside_struck_text_has_both_marks(gap):
    text = f"and so on{gap}" * 20 + "dogs are allowed" + f"{gap}and so on" * 20
    found = shown(f"Rules: ~~{text}~~ None.", "dog").text
    assert found.startswith("…~~") and found.endswith("~~…") and "[dogs]" in found


def test_the_middle_of_a_long_struck_paragraph_is_struck_wherever_it_is_shown(indexed, docs):
    filler = " ".join(f"Clause {n} is as usual." for n in range(150))
    struck = f"<s>{filler} Dogs are allowed. {filler}</s> No pets."
    library = indexed({"a.html": f"<p>{struck}", "b.html": f"<p>{'New words. ' * 30}{struck}"})
    found = first(library, "dogs")["snippet"].strip("…")
    assert found.startswith("~~") and found.endswith("~~")
    found = library.open(docs / "a.html", find="dogs")["text"].partition("\n")[2]
    assert found.startswith("~~") and found.endswith("~~")
    assert "~~" not in first(library, "pets")["snippet"].partition("No [pets]")[2]
    rows = library.list(line="dogs")["rows"]
    assert [row["line"].lstrip("…")[:2] for row in rows] == ["~~", "~~"]
    changes = library.open(docs / "a.html", compare=str(docs / "b.html"))["text"]
    assert "New words" in changes and "Clause 75" not in changes and len(changes) < 900


def test_a_program_gets_no_marks():
    code = "a=~~b; " + "f(x); " * 600 + "c=~~d;"
    assert "".join(passage.text for passage in passages(f"<p>{code}")) == code


@pytest.mark.parametrize(
    ("total", "value"),
    [
        ("Total <s>£450.00</s> £380.00", "380.00"),
        ("Total:<s>£450.00</s> £380.00", "380.00"),
        ("Total £380.00 <s>£450.00</s>", "380.00"),
        ("<s>Total £450.00</s><p>Total £380.00", "380.00"),
        ("<table><tr><td>Total<td><s>£450.00</s><td>£380.00</table>", "380.00"),
        ("Total <s>£450.00</s>", None),
        (f'<a href="{URL}&a_b=1">Total</a> £380.00', "380.00"),
    ],
)
def test_neither_a_struck_amount_nor_an_address_gives_a_total(total, value):
    amount = amount_in(passages(f"<p>Invoice no. 1041<p>Hall hire<p>{total}"))
    assert (amount and amount.value) == value


def test_neither_gives_a_documents_date():
    plain = content_dates(passages("<p>Notice<p>Date: 5 March 2025"), "")
    page = f'<p><a href="{URL}">Notice</a><p>Date: <s>1 March 2025</s> 5 March 2025'
    assert content_dates(passages(page), "") == plain != content_dates([], "")


def test_a_row_of_linked_figures_is_no_row_of_headings():
    rows = (f'<tr><td>{item}<td><a href="{URL}{item}">45.00</a>' for item in ("Rent", "Water"))
    assert [line.columns for line in lines_of(passages("<table>" + "".join(rows)))] == ["", ""]


def test_struck_text_that_wraps_elsewhere_is_no_change(indexed, docs):
    one, two = "Rules: ~~dogs may stay here~~ none.", "Rules: ~~dogs may~~\n~~stay here~~ none."
    library = indexed({"a.txt": one, "b.txt": two, "c.txt": one.replace("~~", "")})
    assert not library.open(docs / "a.txt", compare=str(docs / "b.txt"))["text"]
    assert library.open(docs / "b.txt", compare=str(docs / "c.txt"))["text"]
