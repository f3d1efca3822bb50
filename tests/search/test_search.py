"""What a search finds, in what order, and what its reply says."""

import datetime
import json
import random

import pytest
from helpers import first, names, pick, write
from hermes_recall.recall import RecallError


@pytest.mark.parametrize(
    ("question", "name", "where"),
    [
        ("how much notice do I have to give my landlord?", "lease.pdf", "page 3"),
        ("how much do we still owe on Acme's March invoice?", "acme-invoice-2026-03.pdf", "page 1"),
        ("INV-4398", "acme-invoice-2026-02.pdf", "page 1"),
        ("4120", "acme-invoice-2026-03.pdf", "page 1"),
        ("where is the insurance certificate", "insurance-certificate.pdf", ""),
    ],
)
def test_whole_questions_find_the_document_and_the_place(library, demo, question, name, where):
    library.index(demo)
    assert pick(first(library, question), "name where") == {"name": name, "where": where}
    assert names(library, "zanzibarquartz") == []


def test_a_result_in_full(library, docs):
    path = write(docs / "a.txt", "first line\nThe Quaggas graze here.", age_days=400)
    library.index(docs)
    [hit] = library.search("quagga")["results"]
    assert hit.pop("score") > 0
    assert hit == {
        "path": str(path),
        "name": "a.txt",
        "modified": f"{datetime.datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}",
        "snippet": "first line The [Quaggas] graze here.",
        "chunk": 0,
        "where": "line 2",
        "offset": 0,
    }


@pytest.mark.parametrize(
    ("query", "right", "wrong"),
    [
        ("2.10.4", "Upgrade to v2.10.4.", "Versions 4.10.2, 2.10.40 and 2-10-4"),
        ("INV-4471", "See INV-4471.", "INV-4470 for 4471 pounds"),
        ("INV-4471", "See INV 4471.", "4471 INV"),
        ("inv4471", "See INV-4471.", "INV-4470"),
        ("C++", "Written in C++.", "Vitamin C and C#"),
        ("o'brien", "Ask O’Brien.", "Plan O. Brien agreed"),
        ("ap@example.org", "Mail ap@example.org", "An example org chart for AP"),
        ("租赁", "房屋租赁合同", "租房与赁借"),
        ("同", "房屋租赁合同", "房屋"),
    ],
)
def test_punctuation_inside_a_word_is_part_of_it(indexed, query, right, wrong):
    assert names(indexed({"right.txt": right, "wrong.txt": wrong}), query) == ["right.txt"]


@pytest.mark.parametrize("name", ["O'Brien", "O’Brien", "D'Arcy", "Wi-Fi", "C++"])
def test_a_word_with_punctuation_inside_is_marked(indexed, name):
    [hit] = indexed({"a.txt": f"Ask about {name} today."}).search(name.lower())["results"]
    assert hit["snippet"] == f"Ask about [{name}] today."


def test_words_joined_only_by_the_asker_are_still_found(indexed):
    assert names(indexed({"a.txt": "The deposit and the rent."}), "rent/deposit") == ["a.txt"]


def test_no_query_is_a_syntax_error(indexed):
    library = indexed({"a.txt": "near and or not"})
    pieces = [*"\"'*^:(){}-+,.\\%_\0\ud800 ", "NEAR", "AND", "OR", "NOT", "body:", "合", "\u0301"]
    pieces += [" -", "\u0e33", "4,1", " May ", "2026", "ß", "０"]
    generator = random.Random(1)
    for _ in range(600):
        query = "".join(generator.choices(pieces, k=generator.randrange(1, 9))) + '"'
        assert library.search(query)["count"] in (0, 1)
    assert names(library, "NOT") == ["a.txt"]


def test_an_empty_or_huge_query_is_refused(library):
    for query in (" ", "word " * 1000):
        with pytest.raises(RecallError, match="query is"):
            library.search(query)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (("z/boiler.txt", "boiler service one"), ("a/b.txt", "boiler service two")),
        (("z/boiler/z.txt", "boiler service one"), ("a/b.txt", "boiler service two")),
        (("z.txt", "boiler service was done"), ("a.txt", "service was done boiler")),
        (("z.txt", "boiler boiler service x"), ("a.txt", "boiler y service x")),
    ],
    ids=["name", "folder", "phrase", "frequency"],
)
def test_each_signal_lifts_a_document(indexed, docs, better, worse):
    library = indexed(dict([better, worse]))
    assert first(library, "boiler service")["path"] == str(docs / better[0])


def test_recency_breaks_a_tie_and_no_more(library, docs):
    write(docs / "a old.txt", "boiler one", age_days=900)
    write(docs / "b new.txt", "boiler two", age_days=1)
    write(docs / "c oldest.txt", "boiler boiler", age_days=2000)
    library.index(docs)
    assert names(library, "boiler") == ["c oldest.txt", "b new.txt", "a old.txt"]


def test_folders_above_the_root_are_not_searched(indexed, user):
    assert names(indexed({"a.txt": "text"}), user.name) == []


def test_one_result_for_each_document_with_its_copies(indexed, docs):
    text = "quagga herd. " * 500
    library = indexed({"Backup/1.txt": text, "herd.txt": text, "other.txt": "quagga"})
    hits = library.search("quagga herd")["results"]
    assert [(hit["name"], hit.get("copies")) for hit in hits] == [
        ("herd.txt", [str(docs / "Backup/1.txt")]),
        ("other.txt", None),
    ]
    assert names(library, "quagga", path="backup") == ["1.txt"]


@pytest.mark.parametrize(
    "filters",
    [
        {"ext": "md"},
        {"ext": [".MD", "pdf"]},
        {"path": "100%_"},
        {"before": datetime.date.today() - datetime.timedelta(30)},
    ],
)
def test_filters_apply_before_the_cut_off(library, docs, filters):
    for number in range(40):
        write(docs / f"100x {number}.txt", f"quagga quagga {number}")
    write(docs / "100%_/weak.md", "quagga " + "filler " * 100, age_days=60)
    library.index(docs)
    assert names(library, "quagga", limit=1, **filters) == ["weak.md"]


def test_dates_are_inclusive(library, docs):
    write(docs / "a.txt", "quagga", age_days=10)
    library.index(docs)
    day = datetime.date.fromisoformat(first(library, "quagga")["modified"][:10])
    assert names(library, "quagga", after=day, before=day) == ["a.txt"]
    assert names(library, "quagga", after=day + datetime.timedelta(1)) == []
    assert names(library, "quagga", after=datetime.date.min, before=datetime.date.max) == ["a.txt"]


def test_a_changed_file_says_so_and_a_deleted_one_is_no_result(indexed, docs):
    library = indexed({"a.txt": "quagga before", "b.txt": "quagga gone"})
    write(docs / "a.txt", "quagga afterwards")
    (docs / "b.txt").unlink()
    assert [hit["state"] for hit in library.search("quagga")["results"]] == ["changed"]
    assert library.open(docs / "a.txt")["text"] == "quagga afterwards"


def test_a_miss_says_what_was_searched_and_what_is_unseen(library, user, docs):
    assert "Nothing is indexed yet" in library.search("quagga")["note"]
    assert not (user / ".hermes").exists()
    library.index(write(user / "drive/a.txt", "x").parent)
    (user / "drive").rename(user / "away")
    for name in ("photo.jpg", "a.txt", "b.txt"):
        write(docs / name, name)
    library.index(docs, max_files=1)
    assert library.search("where is the quagga")["note"] == (
        f"No match. Searched for quagga in 4 files under {user / 'drive'}, {docs}. "
        "Unread, and searched by name only: 1 picture. "
        "Waiting for OCR (see recall_stats): 1 file. "
        f"Offline, as last indexed: {user / 'drive'}. "
        "Search is by keyword; `recall semantic on` adds search by meaning. "
        "Pending, not read yet: 1 file."
    )


def test_the_real_documents_are_each_indexed_or_have_a_reason(library, shared):
    result = library.index(shared / "documents")
    assert not result["partial"] and result["errors"] == 0
    for line in (shared / "documents/expected.jsonl").read_text("utf-8").splitlines():
        status = library.status(shared / "documents" / json.loads(line)["file"])
        assert status["status"] in ("indexed", "partly_read", "name_only"), status


@pytest.mark.parametrize("age", [1, 30], ids=["read first", "read last"])
def test_the_order_of_indexing_does_not_decide_among_passages_that_tie(library, docs, age):
    for number in range(60):
        write(docs / f"{number}.txt", f"quagga {number} " + "and so on " * 100, age_days=15)
    write(docs / "short.txt", "quagga", age_days=age)
    library.index(docs)
    assert names(library, "quagga")[0] == "short.txt"
