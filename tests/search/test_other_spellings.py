"""Words and numbers are found however they are typed, and never as another word."""

import unicodedata
from os.path import basename

import pytest
from helpers import names, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.hints.files import hint
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.text.british_american import other_spellings
from hermes_recall.recall.text.dates import dates
from hermes_recall.recall.text.digits import ascii_digits
from hermes_recall.recall.text.tokenizer import terms

PAIRS = [
    each.split("/")
    for each in """
    childcare/child care, preapproval/pre-approval, preschool/pre school, login/log in,
    reenrolment/re-enrolment, colour/color, organised/organized, authorisation/authorization,
    centres/centers, jewellery/jewelry, tyres/tires, licence/license, travelled/traveled,
    paediatric/pediatric, programme/program, litre/liter, grey-blue/gray-blue,
    48206/४८२०६, 73915/٧٣٩١٥, 60417/۶۰۴۱۷, 91358/৯১৩৫৮, 25874/๒๕๘๗๔,
    تأمين/التأمين, إيجار/والايجار, فاتورة/بالفاتوره, عقد/لعقد, لجنة/للجنة, سيارة/وسيارة,
    משכנתא/המשכנתא, בדירה/לדירה, ביטוח/וביטוח, מס/המס, ועד/הוועד
    """.replace("\n", "").split(",")
]
PAIRS = [(one.strip(), other.strip()) for one, other in PAIRS]
BOTH_WAYS = [*PAIRS, *((other, one) for one, other in PAIRS)]
OTHER_WORDS = {
    "four": "for",
    "tour": "tor",
    "tyre": "tired",
    "cheque": "checked",
    "capitalise": "capital",
    "litre": "literally",
    "prise": "prize",
    "carpet": "car pet",
    "notable": "not able",
    "release": "Re: lease",
    "man age": "manage",
    "طاقة": "بطاقة",
    "وزارة": "زار",
    "ספר": "מספר",
    "לחם": "חם",
}


def name_of(text):
    return f"{[typed for typed, _ in BOTH_WAYS].index(text)}x.txt"


def listed(library, words, **filters):
    return {basename(row["path"]) for row in library.list(words, **filters)["rows"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spellings")


@pytest.fixture(scope="module")
def library(folder):
    files = {f"pairs/{name_of(text)}": f"Zulu {text} yankee." for text, _ in BOTH_WAYS}
    files |= {f"other/{n}y.txt": text for n, text in enumerate(OTHER_WORDS.values())}
    files |= {
        "more/a.txt": "A check for the plumber.",
        "more/b.txt": "A cheque for the roofer.",
        "more/c.txt": "Pay for the week ending on Friday. Clean the house. Hold the keys.",
        "more/d.txt": "The daycare voucher for the neighborhood nursery is enclosed.",
        "more/e.txt": "Every day we take the best care of them that we possibly can.",
        "more/f.txt": "Invoice\nDate: ١٩/٠٨/٢٠٢٥\nINV-٤٤٧١\nTotal AED ٤٬١٢٠٫٥٠",
        "more/k.txt": "Die Kfz-Versicherung ist bei uns und der Vermieter hat sie.",
        "more/g.txt": "We liked the flavour, as did all of the guests who came to the party.",
        **{f"more/h{n}.txt": f"Flavor, flavor and more flavor {n}" for n in range(40)},
    }
    for name, text in files.items():
        write(folder / "docs" / name, text)
    library = Library(folder / "home", Settings(ocr=False))
    library.index(folder / "docs")
    return library


def test_both_spellings_are_found_and_marked_and_the_typed_one_is_first(library):
    for typed, other in BOTH_WAYS:
        hits = library.search(typed)["results"]
        assert [hit["name"] for hit in hits[:2]] == [name_of(typed), name_of(other)], typed
        assert hits[1]["snippet"].replace("]-[", "-") == f"Zulu [{other}] yankee.", typed


def test_a_list_has_both_spellings_and_nothing_else(library):
    for typed, other in BOTH_WAYS:
        if typed != "log in":  # a list needs the word "in" too
            assert listed(library, typed, path="pairs") == {name_of(typed), name_of(other)}, typed


def test_find_has_the_other_spelling(library, folder):
    for typed, other in BOTH_WAYS[::5]:
        result = library.open(folder / "docs/pairs" / name_of(other), find=typed)
        assert "1 passage of this document matched" in result["note"], typed


def test_quotes_keep_a_spelling_exact(library):
    for typed, _ in BOTH_WAYS[::3]:
        if not typed.isdecimal():
            assert names(library, f'"{typed}"') == [name_of(typed)]


def test_a_word_that_only_looks_like_a_spelling_is_not_found(library, folder):
    for n, typed in enumerate(OTHER_WORDS):
        result = library.search(typed, path=str(folder / "docs/other"))
        if "instead of" not in result.get("note", ""):
            assert f"{n}y.txt" not in [hit["name"] for hit in result["results"]], typed
        assert f"{n}y.txt" not in listed(library, typed)


def test_a_list_reads_whether_two_words_are_one(library):
    assert listed(library, "weekend") == listed(library, "household") == set()


def test_a_hyphen_is_bridged_in_other_languages(library):
    assert listed(library, "Kfzversicherung") == {"k.txt"}


def test_a_list_names_the_files_with_a_doubtful_spelling(library):
    assert names(library, "cheque") == ["b.txt", "a.txt"]
    assert listed(library, "cheque") == {"b.txt"}
    assert "may be another word: 1 file (`" in library.list("cheque")["note"]
    assert listed(library, "check") >= {"a.txt", "b.txt"}


def test_a_joined_word_beats_its_halves_far_apart(library):
    assert names(library, "day care")[:2] == ["d.txt", "e.txt"]


def test_the_typed_spelling_beats_many_files_that_repeat_the_other(library):
    assert names(library, "flavour")[0] == "g.txt"


def test_an_excluded_word_is_excluded_in_both_spellings(library):
    assert names(library, "voucher -neighbourhood") == []


def test_the_hint_knows_other_spellings(library, folder):
    profile = Profile(folder / "home", Settings(ocr=False))
    text = hint(profile, "where is my day care voucher for the neighbourhood nursery?").text
    assert "The [daycare] [voucher] for the [neighborhood] [nursery]" in text


def test_a_bill_in_arabic_digits_has_its_date_code_and_total(library):
    for typed in ("4,120.50", "4120", "inv4471", "INV-4471", "٤١٢٠٫٥"):
        assert names(library, typed) == ["f.txt"]
    assert library.list("invoice", after="٢٠٢٥-٠٨-١٩", sum=True)["sums"]["AED"] == "4120.50"
    assert library.search("invoice")["results"][0]["date"] == "2025-08-19"


@pytest.mark.parametrize(
    "text", ["١٩\u200f/٨\u200f/٢٠٢٦", "۲۰۲۶/۰۸/۱۹", "१९-०८-२०२६", "١٩ أغسطس ٢٠٢٦"]
)
def test_dates_in_other_digits(text):
    assert [date.interpretations for date in dates(text)] == [("2026-08-19",)]


def test_every_digit_that_is_replaced_keeps_its_value():
    replaced = {c: new for c in map(chr, range(0x1F000)) if (new := ascii_digits(c)) != c}
    assert len(replaced) == 400
    assert all(unicodedata.decimal(digit) == int(new) for digit, new in replaced.items())


def test_a_number_is_apart_from_a_prefix_or_unit_and_from_the_next_in_a_list():
    assert terms("و٥٠٠ ٢٠٢٦م ב2024 ١،٢").main == "و 500 2026 م ב 2024 1 2"


@pytest.mark.parametrize("word", "hour your pour flour acre ogre seize size poet shoe".split())
def test_no_rule_respells_a_word_with_one_spelling(word):
    assert list(other_spellings(word)) == []
