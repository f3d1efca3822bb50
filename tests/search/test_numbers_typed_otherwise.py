"""Identifiers and dates are found however they are spaced or spelt."""

from itertools import permutations
from pathlib import Path

import pytest
from helpers import names
from hermes_recall.recall import Settings
from hermes_recall.recall.hints.files import hint
from hermes_recall.recall.operations.find import best_passages
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.text.number_terms import number_terms
from hermes_recall.recall.text.passages import Passage

# The spellings of one thing each.
SAME = [
    ["020 7946 0321", "02079460321", "+44 (0)20 7946 0321", "0044 20 7946 0321", "+442079460321"],
    ["(212) 555-0199", "212.555.0199", "+1 212 555 0199", "1-212-555-0199", "2125550199"],
    ["01 23 45 67 89", "01.23.45.67.89", "+33 1 23 45 67 89"],
    ["030 / 901 8200", "030/9018200", "+49 30 9018-200"],
    ["GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819", "gb29nwbk60161331926819"],
    ["ZX99 9ZZ", "ZX999ZZ", "zx99 9zz"],
    ["1017 XK", "1017XK"],
    ["QQ 12 34 56 C", "QQ123456C", "QQ 123456 C"],
    ["943 476 5919", "9434765919", "943-476-5919", "94347 65919"],
    ["12.345.678-Z", "12345678Z", "12345678-Z"],
    ["529.982.247-25", "52998224725", "529 982 247 25"],
    ["POL 8841 2290", "POL-88412290", "POL88412290", "POL.88.412.290"],
    ["2026-08-19", "19/08/2026", "8/19/26", "19 August 2026", "Aug 19th, 2026", "19. 8. 2026"],
    ["2031-03-04", "4. März 2031", "4 de marzo de 2031", "04-Mar-31", "2031年3月4日"],
]
DISTRACTORS = {
    "near.txt": "Call 020 7946 0999 or +33 20 7946 0322 by 19 July 2026, or in August.",
    "table.csv": "north,south,east\n943,477,5919\n12,1547316,56\n",
}


def filed(spellings):
    return {f"{chr(97 + n)}.txt": f"It says {each} here." for n, each in enumerate(spellings)}


def passages_of(*texts):
    return [
        Passage("", 0, text, f"page {n}", "", 1, 1, "", "english")
        for n, text in enumerate(texts, 1)
    ]


def listed(library, words):
    return sorted(Path(row["path"]).name for row in library.list(words)["rows"])


@pytest.mark.parametrize("spellings", SAME, ids=lambda each: each[0])
def test_each_spelling_finds_and_marks_the_others_after_itself(indexed, spellings):
    files = filed(spellings)
    library, spelt = indexed(files | DISTRACTORS), dict(zip(files, spellings, strict=True))
    for typed in spellings:
        hits = library.search(typed, limit=10)["results"][: len(files)]
        assert sorted(hit["name"] for hit in hits) == list(files), typed
        assert spelt[hits[0]["name"]].lower() == typed.lower()
        for hit in hits:
            marked = hit["snippet"].removeprefix("It says ").removesuffix(" here.")
            assert marked.strip("+(日")[0] + marked.strip("日")[-1] == "[]", typed
        assert listed(library, typed) == list(files), typed
    for name, other in list(permutations(files, 2))[::3]:
        found, _ = best_passages(passages_of("Nothing.", files[name]), spelt[other])
        assert [passage.text for passage in found] == [files[name]], spelt[other]


def test_what_belongs_to_a_typed_date_or_number_is_not_asked_for_apart(indexed):
    library = indexed(filed(["21 May 2027", "22 May 2027", "98765 43210"]))
    for typed in ("21 мая 2027 г.", "21 maja 2027 r.", "21.05.2027 года", "2027-05-21T10:00:00Z"):
        assert listed(library, typed) == ["a.txt"], typed
    assert names(library, "098765 43210") == ["c.txt"]


ACCOUNTS = {
    "whole.txt": "Savings account 90417316, opened at the branch.",
    "iban.txt": "IBAN DE00 1234 5678 1234 5673 16",
    "stars.txt": "Paid by card **** 7316 today.",
    "crosses.txt": "VISA 4111xxxxxxxx7316",
    "other.txt": "Savings account 73169041.",
    "figures.csv": "town,people\nAlby,1547316\nBrill,2047316\n",
}


def test_an_account_is_found_by_its_last_four_digits(indexed):
    library, ending = indexed(ACCOUNTS), ["crosses.txt", "iban.txt", "stars.txt", "whole.txt"]
    for typed in ("7316", "ending 7316", "ends in 7316", "**** 7316", "xxxx-xxxx-7316", "x7316"):
        assert sorted(names(library, typed)) == ending, typed
    assert names(library, "7316")[0] == "stars.txt"
    assert "[90417316]" in library.search("savings ending 7316")["results"][0]["snippet"]
    assert listed(library, "ending in 7316") == ending
    assert listed(library, "7316") == ["crosses.txt", "stars.txt"]
    assert names(library, "90417316")[0] == "whole.txt"
    assert listed(library, "90417316") == ["whole.txt"]


def test_a_date_with_two_readings_follows_those_that_are_sure(indexed):
    library = indexed(
        {
            "unknown.txt": "Due 03/10/2025.",
            "american.txt": "Sent 02/25/2025, to be settled by 03/10/2025.",
            "british.txt": "The rent of £900 falls due on 3/10/25.",
            "october.txt": "Keep this with your papers. " * 40 + "We come on 3 October 2025.",
            "march.txt": "The fair opens March 10, 2025.",
            "columns.txt": "2024-03-10 2025-04-01",
        }
    )
    found = names(library, "2025-10-03")
    assert (sorted(found[:2]), found[2:]) == (["british.txt", "october.txt"], ["unknown.txt"])
    assert listed(library, "3 October 2025") == ["british.txt", "october.txt"]
    assert listed(library, "2025-03-10") == ["american.txt", "march.txt"]
    as_written = ["american.txt", "british.txt", "unknown.txt"]
    assert sorted(names(library, "03/10/2025")[:3]) == listed(library, "3/10/2025") == as_written
    assert "can mean 2025-10-03 or 2025-03-10" in library.search("03/10/2025")["note"]


def test_the_hint_knows_other_spellings_of_numbers_and_dates(indexed, home):
    indexed(ACCOUNTS | {"a.txt": "Plumber: 020 7946 0321", "b.txt": "Scaffold down 19 August 2026"})
    for message, marked in [
        ("who is +44 20 7946 0321?", "[020 7946 0321]"),
        ("which savings account is the one ending 7316?", "[90417316]"),
        ("is my scaffold down on 19/08/2026?", "[19 August 2026]"),
    ]:
        assert marked in hint(Profile(home, Settings(ocr=False)), message).text


def test_the_unsearched_part_of_a_link_gives_no_number_or_date(indexed):
    library = indexed(
        {"a.html": '<a href="https://bank.example/2026-08-19/session90417316">Account</a>'}
    )
    assert names(library, "account") == ["a.html"]
    assert names(library, "ending 7316") == listed(library, "19 August 2026") == []


def test_find_puts_the_exact_spelling_first_and_reads_dates_as_the_document_does():
    pages = passages_of("Call 02079460321.", "Call 020 7946 0321.", "02/25/2025 to 03/10/2025")
    assert [each.where for each in best_passages(pages, "020 7946 0321")[0]] == ["page 2", "page 1"]
    assert [each.where for each in best_passages(pages, "2025-03-10")[0]] == ["page 3"]
    assert best_passages(pages, "2025-10-03")[0] == []


@pytest.mark.parametrize(
    "text",
    [
        "North 1200 3400 5600\nSouth 1300 3500 5700",
        "Sales | 1200 | 3400 | 5600",
        "Years 2018 2019 2020, scale 1 2 3 4 5 6 7, from 2014-2017",
        "12.50 130.00 1,200 3,400 0.1234567 3.1415926",
        "Version 10.0.19041 on 192.168.1.10",
    ],
)
def test_unrelated_figures_are_no_identifier(text):
    assert number_terms(text) == []


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("London SW1A 1AA 020 7946 0321", "02079460321"),
        ("Ring 020 7946 0321 24 hours a day", "02079460321"),
        ("19/08/2026 4471 9920 18 12.50", "4471992018"),
        ("Policy 4471 9920\nClaim 12 34", "44719920"),
        ("Tél. 01\xa023\xa045\xa067\xa089", "0123456789"),
        ("هاتف ٠٥٠ ١٢٣ ٤٥٦٧", "0501234567"),
        ("Ring 0161 496\n0777 before noon", "01614960777"),
        ("iban nl91 abna 0417 1643 00", "nl91abna0417164300"),
        ("114 55 Stockholm", "11455"),
    ],
)
def test_an_identifier_is_told_from_what_stands_beside_it(text, term):
    assert term in [found for found, _, _ in number_terms(text)]


def test_a_masked_secret_is_not_found_in_any_spacing(indexed):
    library = indexed({"a.txt": "Online banking for the account.\nPassword: 4820-9173-5561"})
    assert "[masked]" in library.search("banking")["results"][0]["snippet"]
    for typed in ("482091735561", "4820 9173 5561", "ending 5561"):
        assert names(library, typed) == listed(library, typed) == []
