"""What the Search view is told."""

import shutil

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.ui.searching import folder_names, results

SETTINGS = Settings(ocr=False)
FILES = {
    "Car/mot.txt": "The vehicle got a pass at the garage [sic].",
    "Travel/renewal.txt": "Your passport is ready. Insurance reference TR-44712.",
    "Travel/Spain/hotel.txt": "The boiler of the hotel had a service.",
    "Home/lease.txt": "The lease ends in June.",
    "Home/boiler-password.txt": "hunter2",
    **{f"Bills/{number}.txt": f"Electricity bill, reading {number}00" for number in range(30)},
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    user = tmp_path_factory.mktemp("results").resolve()
    for name, text in FILES.items():
        write(user / "papers" / name, text, age_days=0 if "lease" in name else 9)
    Library(user / ".hermes", SETTINGS).index(user / "papers")
    return Profile(user / ".hermes", SETTINGS)


def found(profile, query, **arguments):
    return [hit["name"] for hit in results(profile, {"query": query, **arguments})["results"]]


def remarks(profile, query):
    return [each["text"] for each in results(profile, {"query": query})["remarks"]]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("passp", ["renewal.txt"]),
        ("insuran", ["renewal.txt"]),  # longer than its stem
        ("TR-447", ["renewal.txt"]),
        ("pass", ["mot.txt", "renewal.txt"]),  # the whole word first
        ("pass ", ["mot.txt"]),
        ("leases", ["lease.txt"]),  # begins no word, and is a form of one
        ("garage q", ["mot.txt"]),
        ("garage -passp", ["mot.txt"]),
    ],
)
def test_the_last_word_may_be_half_typed(profile, typed, expected):
    assert found(profile, typed) == expected


def test_marks_are_not_a_documents_brackets(profile):
    [hit] = results(profile, {"query": "garag"})["results"]
    assert hit["snippet"] == "The vehicle got a pass at the \x02garage\x03 [sic]."
    assert hit["folder"].replace("\\", "/") == "papers/Car"


def test_pages_reach_every_result_once(profile):
    names, offset = [], 0
    while offset is not None:
        page = results(profile, {"query": "electricity", "offset": offset})
        names, offset = names + [hit["name"] for hit in page["results"]], page["next_offset"]
    assert sorted(names) == sorted(f"{number}.txt" for number in range(30))


def test_no_words_give_the_newest_that_pass_the_filters(profile):
    assert found(profile, "")[0] == "lease.txt"
    assert found(profile, "", path="spain") == ["hotel.txt"]


def test_a_correction_is_told_and_is_what_the_document_is_searched_for(profile):
    assert results(profile, {"query": "garrage"})["find"] == "garage"
    assert remarks(profile, "garrage") == ["Searched for “garage”, since no file has “garrage”."]
    assert remarks(profile, "zebra garage") == ["No file has “zebra”."]


def test_a_refused_file_is_named_and_not_read(profile):
    assert found(profile, "hunter2") == []
    assert (
        "boiler-password.txt fits by its name, but is not read" in remarks(profile, "password")[0]
    )


def test_a_miss_says_what_was_not_searched(home, docs, demo):
    profile = Profile(home, SETTINGS)
    assert not results(profile, {"query": "seawall"})["has_folders"]
    shutil.copytree(demo / "Scans", docs / "Scans")
    Library(home, SETTINGS).index(docs)
    docs.rename(docs.with_name("elsewhere"))
    scans, offline = remarks(profile, "seawall")
    assert scans.startswith("1 scan or picture has not been read")
    assert offline == f"Offline, and searched as last indexed: {docs}."


def test_folders_are_offered_highest_first_and_never_an_excluded_one(profile):
    def offered(profile):
        folders = folder_names(profile, {"typed": "TRAV"})["folders"]
        return [each["label"].replace("\\", "/") for each in folders]

    assert offered(profile) == ["papers/Travel", "papers/Travel/Spain"]
    assert offered(Profile(profile.home, Settings(excludes=("Spain",)))) == ["papers/Travel"]


def test_an_offset_past_the_end_gives_no_results(profile):
    assert found(profile, "bill", offset=10**30) == []
