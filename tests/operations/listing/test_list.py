"""`recall_list`: which documents it holds, in what order, and what it says is missing."""

import datetime
import io
import json
import os
import shutil
import time
from zipfile import ZipFile

import pytest
from helpers import page_of, posix_only, write
from hermes_recall.recall import Library, RecallError, Settings

YEAR = {"after": datetime.date(2025, 1, 1), "before": datetime.date(2025, 12, 31)}


def listed(library, words="", **options):
    return [os.path.basename(row["path"]) for row in library.list(words, **options)["rows"]]


def month(number):
    first = datetime.date(2025, number, 1)
    last = (first + datetime.timedelta(31)).replace(day=1) - datetime.timedelta(1)
    return {"after": first, "before": last}


def saved_on(path, day):
    moment = datetime.datetime.fromisoformat(f"{day} 12:00").timestamp()
    os.utime(path, (moment, moment))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "abcde"),
        ("boiler", "abd"),
        ("boiler service", "ad"),
        ("servicing boilers", "ad"),
        ("boilr", ""),
        ('"boiler service"', "a"),
        ("boiler -warranty", "ad"),
        ("-boiler", "ce"),
        ('boiler -"boiler service"', "bd"),
        ("warr*", "b"),
        ("servicin*", "d"),
        ("the boiler", "a"),
        ("march", "c"),
        ("4120.50", "c"),
        ("INV-4471", "e"),
        ("東京", "e"),
    ],
)
def test_every_word_must_be_in_the_document_or_its_name(indexed, words, expected):
    library = indexed(
        {
            "a.txt": "The boiler service is due.",
            "b boiler.txt": "A warranty of five years.",
            "c.txt": "Paid 4,120.50 in March.",
            "d.txt": "Two boilers.\n\n" + "Nothing much. " * 400 + "\n\nServicing included.",
            "e.txt": "INV-4471 for 4,120 at 東京駅",
        }
    )
    assert "".join(name[0] for name in listed(library, words, sort="name")) == expected


@pytest.mark.parametrize("sort", ["date", "modified", "name", "amount"])
def test_pages_neither_skip_nor_repeat_even_when_all_tie(library, docs, sort):
    for number in range(23):
        saved_on(write(docs / f"{number}" / "same.txt", f"quagga {number}"), "2025-03-01")
    library.index(docs)
    paths, offset = [], 0
    while offset is not None:
        page = library.list("quagga", sort=sort, limit=5, offset=offset)
        assert page["total"] == 23
        paths += [row["path"] for row in page["rows"]]
        offset = page["next_offset"]
    assert sorted(paths) == sorted(map(str, docs.rglob("*.txt")))
    assert library.list("quagga", offset=99)["rows"] == []


def test_sorts(library, docs):
    for name, date, saved in [
        ("b", "2025-05-01", "01"),
        ("C", "2025-01-09", "03"),
        ("a", "2025-03-01", "02"),
    ]:
        saved_on(write(docs / f"{name}.txt", f"Date: {date}"), f"2025-06-{saved}")
    library.index(docs)
    assert listed(library) == ["b.txt", "a.txt", "C.txt"]
    assert listed(library, sort="modified") == ["C.txt", "a.txt", "b.txt"]
    assert listed(library, sort="name") == ["a.txt", "b.txt", "C.txt"]
    assert listed(library, modified_after=datetime.date(2025, 6, 2)) == ["a.txt", "C.txt"]


def test_a_hundred_rows_fit_in_a_reply_and_no_reply_is_cut(indexed):
    text = "Corner Shop\nReceipt\nDate: 2025-03-14\nThanks {}{}\nTotal £12.50"
    library = indexed({f"{n}.txt": text.format(n, " and goodbye" * 30) for n in range(210)})
    assert len(library.list()["rows"]) == 50
    assert len(library.list(limit=100, sum=True)["rows"]) == 100
    result = library.list(limit=500, sum=True, line="thanks")
    assert len(json.dumps(result, ensure_ascii=False)) < 38_000
    assert result["next_offset"] == len(result["rows"]) and "at most 200" in result["note"]
    assert len(library.list(limit=None)["rows"]) == 210


def test_each_document_is_in_exactly_one_month_and_a_guess_is_flagged(library, docs):
    write(docs / "either.txt", "Date: 03/10/2025\nquagga")
    write(docs / "Report 2025.txt", "quagga of the year")
    saved_on(write(docs / "undated.txt", "quagga"), "2025-05-05")
    saved_on(write(docs / "undated copy.txt", "quagga"), "2025-07-07")
    library.index(docs)
    by_month = {number: listed(library, **month(number)) for number in range(1, 13)}
    found = [name for names in by_month.values() for name in names]
    assert sorted(found) == ["Report 2025.txt", "either.txt", "undated.txt"]
    groups = library.list(group_by="month")["groups"]
    assert {g["key"]: g["count"] for g in groups} == {
        f"2025-{number:02}": 1 for number in by_month if by_month[number]
    }
    [row] = (result := library.list("either"))["rows"]
    assert {row["date"], row["other_date"]} == {"2025-03-10", "2025-10-03"}
    assert "guess" in result["note"]
    assert "either.txt" in library.list(**month(int(row["other_date"][5:7])))["note"]


def test_copies_count_once_and_a_deleted_file_not_at_all(indexed, docs):
    library = indexed({"a.txt": "quagga", "old/a copy.txt": "quagga", "b.txt": "quagga too"})
    result = library.list("quagga", sort="name")
    assert result["total"] == 2 and result["rows"][0]["copies"] == [str(docs / "old/a copy.txt")]
    (docs / "a.txt").unlink()
    (docs / "b.txt").unlink()
    assert listed(library) == ["a copy.txt"] and library.list()["total"] == 1


def test_groups_count_every_document(indexed, docs):
    library = indexed({"x/a.txt": "one", "x/b.md": "two", "y/c.TXT": "three"})
    assert library.list(group_by="ext", limit=1)["groups"] == [
        {"key": "txt", "count": 2},
        {"key": "md", "count": 1},
    ]
    assert library.list(group_by="folder")["groups"][0] == {"key": str(docs / "x"), "count": 2}


def test_groups_that_do_not_fit_are_counted_together(indexed):
    library = indexed({f"{n:0120}/a.txt": f"quagga {n}" for n in range(150)})
    result = library.list(group_by="folder")
    assert sum(group["count"] for group in result["groups"]) == 150
    assert "other groups" in result["groups"][-1]["key"] and len(json.dumps(result)) < 38_000


def test_line_gives_each_documents_best_line_with_its_place(indexed):
    library = indexed(
        {
            "a.md": "# Intro\n\nThe meter is outside.\n\n# Usage\n\nMeter reading: 4410 kWh\n",
            "b.txt": "Meter reading\n5120 kWh\nThanks",
            "c.txt": "Nothing of the kind",
        }
    )
    a, b, c = library.list(line="meter readings", sort="name")["rows"]
    assert a["line"] == "Meter reading: 4410 kWh" and "Usage" in a["where"]
    assert b["line"] == "Meter reading 5120 kWh" and "line" not in c


def test_it_says_what_it_could_not_count(library, docs):
    write(docs / "dated.txt", "Date: 2025-03-14\nquagga")
    saved_on(write(docs / "undated.txt", "quagga"), "2020-01-01")
    saved_on(write(docs / "unrelated.txt", "zebra"), "2020-01-01")
    page_of("quagga").save(docs / "scan.pdf")
    library.index(docs)
    result = library.list("quagga", **YEAR)
    assert result["total"] == 1 and "unrelated" not in result["note"]
    assert "Undated, and left out" in result["note"] and "undated.txt" in result["note"]
    assert "Unread scans" in result["note"] and "scan.pdf" in result["note"]
    assert "note" not in library.list("quagga", path="/dated")
    for number in range(3):
        write(docs / f"new{number}.txt", f"quagga {number}")
    library.index(docs, max_files=1)
    assert "Pending, not read yet, so not counted: 2 files" in library.list("quagga")["note"]


def test_it_says_when_a_word_for_the_kind_of_paper_left_some_out(indexed):
    library = indexed({"a.txt": "Tesco receipt", "b.txt": "Tesco, thanks", "Aldi/c.txt": "milk"})
    assert "lack of “receipts”: 1 file" in library.list("Tesco receipts")["note"]
    assert "only in a folder's name" in library.list("Aldi")["note"]


def test_changed_and_offline_files_are_listed_as_last_read(indexed, docs):
    library = indexed({"a.txt": "quagga", "b.txt": "quagga too"})
    write(docs / "a.txt", "something else")
    result = library.list("quagga", sort="name")
    assert [row.get("state") for row in result["rows"]] == ["changed", None]
    assert "Changed, and listed as last read: 1 file" in result["note"]
    shutil.rmtree(docs)
    result = library.list("quagga")
    assert result["total"] == 2 and "Offline" in result["note"]


def test_what_is_excluded_or_forgotten_is_in_no_count(indexed, docs, home):
    library = indexed({"a.txt": "quagga", "Pay/b.txt": "quagga b", "c.txt": "quagga c"})
    library.forget(docs / "c.txt")
    strict = Library(home, Settings(ocr=False, excludes=("b.txt",)))
    result = strict.list("quagga", group_by="ext", sum=True)
    assert (result["total"], result["groups"][0]["count"], result["sums"]) == (
        1,
        1,
        {"no_amount": 1},
    )


@posix_only
def test_a_folder_that_became_a_link_to_a_refused_one_is_not_listed(indexed, docs, user):
    library = indexed({"a.txt": "quagga", "sub/b.txt": "quagga b"})
    (docs / "sub").rename(user / "secrets")
    (docs / "sub").symlink_to(user / "secrets")
    assert listed(library) == ["a.txt"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sort": "size"}, "sort must be one of"),
        ({"group_by": "week"}, "group_by must be one of"),
        ({"offset": -1}, "offset must be"),
        ({"words": "?!"}, "no word"),
        ({"words": " ".join(f"w{n}" for n in range(60))}, "at most"),
        ({"words": " ".join(f"-w{n}" for n in range(20))}, "too many"),
    ],
)
def test_bad_arguments(library, options, message):
    with pytest.raises(RecallError, match=message):
        library.list(**options)


def test_opening_a_folder_lists_what_may_be_shown(indexed, docs):
    library = indexed({"b.txt": "one", "Tax/a.txt": "two", "gone.txt": "three", "id_rsa": "key"})
    library.forget(docs / "gone.txt")
    write(docs / "New.txt", "not indexed")
    result = library.open(docs)
    assert [line.split()[1] for line in result["text"].splitlines()] == ["Tax/", "b.txt", "New.txt"]
    assert "recall_list" in result["note"]
    start = library.open(docs, max_chars=20)
    assert start["text"] + library.open(docs, offset=start["next_offset"])["text"] == result["text"]
    with pytest.raises(RecallError, match="Hermes's own folder"):
        library.open(docs.parent / ".hermes")


def test_it_says_when_the_index_is_not_recent(indexed, monkeypatch):
    library = indexed({"a.txt": "quagga"})
    assert "note" not in library.list()
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert "saved since the last index run" in library.list()["note"]


def test_a_compound_fits_the_word_that_it_ends_in(indexed):
    text = "Der {} ist nicht mit dem Haus und auch nicht für die Wohnung, die wir haben."
    library = indexed(
        {"a.txt": text.format("Mietvertrag"), "b.txt": text.format("Vertragspartner")}
    )
    assert listed(library, "Verträge") == ["a.txt"]


def test_a_scanned_page_in_a_typed_document_is_named(library, docs):
    write(docs / "a.txt", "quagga")
    page_of("quagga").save(scan := io.BytesIO(), "PDF")
    with ZipFile(docs / "mixed.zip", "w") as archive:
        archive.writestr("letter.txt", "The scan is enclosed.")
        archive.writestr("scan.pdf", scan.getvalue())
    library.index(docs)
    result = library.list("quagga")
    assert result["total"] == 1 and "mixed.zip" in result["note"]
