"""How 03/10/2025 is read when its document does not say."""

import datetime
import os
import plistlib
import sqlite3
import sys
from contextlib import closing

import pytest
from helpers import first, names, write
from hermes_recall.recall.store.filters import Filter
from hermes_recall.recall.store.index import open_for_read
from hermes_recall.recall.support.region import region

MARCH, OCTOBER = "2025-03-10", "2025-10-03"
GROCER = "Green Grocer\nFresh fruit and vegetables every day\nKeep this slip for your records\n"
GARAGE = "Hill Garage\nTyres exhausts brakes and servicing\nAll work has a long warranty\n"


def receipt(shop, date, item="quagga"):
    return f"{shop}Date: {date}\n{item} 4.00\nTotal 4.00"


@pytest.fixture
def locale(monkeypatch):
    return lambda name: monkeypatch.setenv("LC_ALL", f"{name}.UTF-8")


@pytest.mark.parametrize(("name", "date"), [("en_US", MARCH), ("en_GB", OCTOBER)])
def test_alone_it_follows_the_locale(indexed, locale, name, date):
    locale(name)
    library = indexed({"a.txt": receipt(GROCER, "03/10/2025"), "zebra 03-10-2025.mp4": "film"})
    assert first(library, "quagga")["date"] == first(library, "zebra")["date"] == date
    assert "can also be read as" in first(library, "quagga")["note"]


@pytest.mark.parametrize(("name", "date"), [("en_GB", MARCH), ("en_AU", OCTOBER)])
def test_dollars_are_american_unless_they_are_ones_own(indexed, locale, name, date):
    locale(name)
    library = indexed({"a.txt": receipt(GROCER, "03/10/2025", "quagga $")})
    assert first(library, "quagga")["date"] == date


def test_look_alikes_come_before_the_other_neighbours(indexed, locale):
    locale("en_US")
    files = {f"{day}.txt": receipt(GROCER, f"{day}/01/2025", "pear") for day in range(20, 25)}
    files["us.txt"] = receipt(GARAGE, "01/20/2025", "tyre")
    files["a.txt"] = receipt(GARAGE, "03/10/2025")
    files["b.txt"] = receipt("Kiosk\n", "03/10/2025", "zebra")
    files["elsewhere/c.txt"] = receipt(GROCER, "03/10/2025", "okapi")
    library = indexed(files)
    found = [first(library, word)["date"] for word in ("quagga", "zebra", "okapi")]
    assert found == [MARCH, OCTOBER, MARCH]


def test_a_guess_follows_neighbours_that_come_and_go(indexed, locale, docs):
    locale("en_US")
    library = indexed({"a.txt": receipt(GROCER, "03/10/2025")})
    indexed({"b.txt": receipt(GROCER, "25/01/2025", "pear")})
    assert first(library, "quagga")["date"] == OCTOBER
    (docs / "b.txt").unlink()
    library.index()
    assert first(library, "quagga")["date"] == MARCH


def test_a_forgotten_neighbour_leaves_no_trace_in_a_guess(indexed, locale, docs):
    locale("en_US")
    library = indexed(
        {"a.txt": receipt(GROCER, "03/10/2025"), "b.txt": receipt(GROCER, "25/01/2025", "pear")}
    )
    library.forget(docs / "b.txt")
    library.index()
    assert first(library, "quagga")["date"] == MARCH


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a region")
def test_a_new_locale_changes_a_guess_and_no_locale_does_not(indexed, locale, monkeypatch):
    locale("en_GB")
    library = indexed({"a.txt": receipt(GROCER, "03/10/2025")})
    for name in ("LC_TIME", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name in ("en_US", "C"):
        locale(name)
        library.index()
        assert first(library, "quagga")["date"] == MARCH


def test_a_guess_is_not_after_the_file_was_saved(library, locale, docs):
    locale("en_GB")
    saved = datetime.datetime(2025, 4, 1).timestamp()
    os.utime(write(docs / "a.txt", receipt(GROCER, "03/10/2025")), (saved, saved))
    library.index(docs)
    assert first(library, "quagga")["date"] == MARCH


def test_an_older_index_gets_these_dates_while_its_folder_is_offline(indexed, locale, docs, data):
    locale("en_US")
    library = indexed(
        {"a.txt": receipt(GROCER, "03/10/2025"), "b.txt": "Pear 4.00\nTotal 4.00\n25-06-18 14:02"}
    )
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db, db:
        db.execute("UPDATE files SET date = '', other_date = ''")
        db.execute("UPDATE documents SET dating = ?", ['["", [], ""]'])
        db.execute("DELETE FROM meta WHERE key LIKE 'dated_by%'")
        db.execute("UPDATE meta SET value = 1 WHERE key = 'date_rules'")
    docs.rename(docs.with_name("unplugged"))
    assert library.index()["indexed"] == 0
    assert [first(library, word)["date"] for word in ("quagga", "pear")] == [OCTOBER, "2018-06-25"]


def test_macos_has_its_region_in_its_preferences(user, monkeypatch):
    preferences = plistlib.dumps({"AppleLocale": "en_US@rg=gbzzzz"})
    write(user / "Library" / "Preferences" / ".GlobalPreferences.plist", preferences)
    for name in ("LC_ALL", "LC_TIME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "en_US.UTF-8")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert region().is_month_first is False


def test_an_exact_filter_has_each_file_in_one_month_and_a_search_in_any(indexed, locale, data):
    locale("en_GB")
    library = indexed(
        {
            "a.txt": receipt(GROCER, "03/10/2025"),
            "b 2025.txt": "quagga b",
            "c 2025-06.txt": "quagga",
        }
    )
    counts = {}
    with open_for_read(data) as index:
        for month in range(1, 13):
            start = datetime.date(2025, month, 1)
            exact = Filter(after=start, before=start.replace(day=28), is_exact=True)
            if passed := index.passing(exact):
                counts[month] = len(passed)
    assert counts == {1: 1, 6: 1, 10: 1}
    for month in ("March 2025", "October 2025"):
        assert set(names(library, "quagga", after=month, before=month)) == {"a.txt", "b 2025.txt"}


def test_a_tool_takes_periods_in_words(host, docs):
    year = datetime.date.today().year
    for name, date in {"a": f"{year - 1}-01-01", "b": f"{year - 1}-12-31", "c": year}.items():
        write(docs / f"{name} {date}.txt", f"quagga {name}")
    host.call("index", path=str(docs))
    assert host.call("search", query="quagga", after="last year", before="last year")["count"] == 2
    assert host.call("search", query="quagga", modified_after="yesterday")["count"] == 3
    assert host.call("search", query="quagga", modified_before="last week")["count"] == 0


def dated(library, docs, files, saved=(2026, 6, 1)):
    """Each file's date and other date, by name."""
    for name, text in files.items():
        os.utime(write(docs / name, text), (datetime.datetime(*saved).timestamp(),) * 2)
    library.index(docs)
    return [(row["date"], row.get("other_date")) for row in library.list(sort="name")["rows"]]


def tills(*dates):
    return {
        f"{n}.txt": f"Shop\nReceipt\n{d} 10:11\nTotal £4.00"
        for n, d in zip("abcd", dates, strict=False)
    }


@pytest.mark.parametrize("mark", "-/.")
def test_the_part_that_stays_the_same_in_a_folder_is_the_year(library, docs, mark):
    dates = [each.replace("-", mark) for each in ("25-06-18", "25-07-02", "25-08-11", "25-09-30")]
    assert dated(library, docs, tills(*dates)) == [
        ("2025-06-18", "2018-06-25"),
        ("2025-07-02", "2002-07-25"),
        ("2025-08-11", "2011-08-25"),
        ("2025-09-30", None),
    ]


def test_names_may_have_the_year_first_too(library, docs):
    files = {
        f"{date} clip.txt": f"quagga {n}"
        for n, date in enumerate(("25-06-18", "25-07-02", "25-08-11"))
    }
    assert [date for date, _ in dated(library, docs, files)] == [
        "2025-06-18",
        "2025-07-02",
        "2025-08-11",
    ]


def test_a_steady_last_part_settles_the_year(library, docs):
    found = dated(library, docs, tills("25-06-18", "14-07-18", "21-08-18"))
    assert found == [("2018-06-25", None), ("2018-07-14", None), ("2018-08-21", None)]


def test_a_bill_of_the_same_day_in_each_year_keeps_its_day_first(library, docs):
    found = dated(library, docs, tills("15/06/22", "15/06/23", "15/06/24"))
    assert found == [("2022-06-15", None), ("2023-06-15", None), ("2024-06-15", None)]


@pytest.mark.parametrize(
    ("name", "saved", "expected"),
    [
        ("a.txt", (2026, 6, 1), ("2018-06-25", "2025-06-18")),
        ("a.txt", (2025, 6, 20), ("2025-06-18", "2018-06-25")),
        ("a.txt", (2019, 1, 1), ("2018-06-25", None)),
        ("shop 2025.txt", (2026, 6, 1), ("2025-06-18", None)),
        ("shop 2018.txt", (2026, 6, 1), ("2018-06-25", None)),
    ],
)
def test_alone_the_year_follows_the_name_and_the_files_time(library, docs, name, saved, expected):
    assert dated(library, docs, {name: tills("25-06-18")["a.txt"]}, saved) == [expected]
