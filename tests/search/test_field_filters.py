"""Filters on a document's fields and on its file's time, and the fields in a result."""

import datetime
import json
import subprocess

import pytest
from container_files import mbox
from helpers import RECALL, first, found, names, stored_bytes, write
from hermes_recall.recall.errors import BadArgument
from messages import ANNA, BEN, CARA, message

FILES = {
    "quote.eml": message(BEN, ANNA, "Roof quote", "The roof costs 4,200.", day=3),
    "order.eml": message(ANNA, BEN, "Roof order", "Please mend the roof.", day=9, Cc=CARA),
    "lunch.eml": message(CARA, BEN, "Lunch", "On the roof at noon?", day=5, Bcc=ANNA),
    "diary.txt": "From: Anna Müller\nTo: Ben Okafor\nThe roof leaks.",
    "plan.md": "---\ntitle: Roof plan\ntags: [home/repairs]\nstatus: Done\n---\nSlate the roof.",
}


@pytest.fixture
def mail(indexed):
    return indexed(FILES)


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("roof", {"sender": "ANNA MULLER"}, "order.eml"),
        ("roof", {"sender": "builders.example"}, "quote.eml"),
        ("roof", {"sender": "Ben Okafor"}, "quote.eml"),
        ("roof", {"recipient": "müller"}, "lunch.eml quote.eml"),
        ("roof", {"recipient": "cara"}, "order.eml"),
        ("roof", {"sender": "cara", "recipient": "ben"}, "lunch.eml"),
        ("roof", {"sender": "%"}, ""),
        ("roof from:anna", {}, "order.eml"),
        ('From:"Cara Diaz" roof', {}, "lunch.eml"),
        ("to:“Ben Okafor” to:cara@example.net", {}, "order.eml"),
        ("roof to:ben -from:anna", {}, "lunch.eml"),
        ("to:ben -noon", {}, "order.eml"),
        ("to:ben", {"also": ["noon"]}, "lunch.eml"),
        ("roof", {"sender": "★"}, ""),
        ("from:anna", {"sender": "cara"}, ""),
        ("slate from:2020", {}, "plan.md"),
        ("", {"meta": {"subject": "roof"}}, "order.eml quote.eml"),
        ("", {"meta": {"title": "ROOF PLAN"}}, "plan.md"),
        ("", {"meta": {"sender": ""}}, "lunch.eml order.eml quote.eml"),
        ("roof", {"meta": {"tag": "home", "status": "done"}}, "plan.md"),
        ("roof", {"meta": {"status": "open"}}, ""),
        ("", {"ext": "txt"}, "diary.txt"),
    ],
)
def test_a_filter_leaves_only_what_fits(mail, query, options, expected):
    assert sorted(names(mail, query, **options)) == expected.split()


def test_mail_is_listed_by_its_own_date(mail):
    assert names(mail, "to:ben") == ["order.eml", "lunch.eml"]


def test_the_files_time_is_filtered_apart_from_its_date(library, docs):
    write(docs / "old.eml", FILES["quote.eml"], age_days=30)
    write(docs / "new.eml", FILES["order.eml"])
    library.index(docs)
    day = datetime.date.today() - datetime.timedelta(7)
    assert names(library, "", modified_after=day) == ["new.eml"]
    assert names(library, "roof", modified_before=day) == ["old.eml"]
    with pytest.raises(BadArgument, match="modified_after"):
        library.search("roof", modified_after=datetime.date.today(), modified_before=day)


def test_a_result_has_its_title_and_sender(mail):
    hit = first(mail, "costs")
    assert (hit["title"], hit["sender"]) == ("Roof quote", BEN)
    assert first(mail, "slate")["title"] == "Roof plan"
    assert not {"title", "sender"} & first(mail, "leaks").keys()


def test_the_command_line_has_the_filters(mail):
    flags = ["--sender", "anna", "--recipient", "ben", "--modified-after", "2020", "--json"]
    run = subprocess.run([*RECALL, "search", *flags], capture_output=True, check=True)
    assert [hit["name"] for hit in json.loads(run.stdout)["results"]] == ["order.eml"]


def test_the_tool_has_the_filters(host, mail):
    filters = {"sender": "anna", "recipient": "ben", "modified_after": "2020"}
    assert found(host, **filters) == ["order.eml"]
    assert found(host, **filters, modified_before="2021") == []


def test_fields_are_masked(indexed, data):
    key = "AKIA" + "QZ7R4TN2WX5PLM3K"
    library = indexed(
        {
            "a.eml": message(f"{key} <a@example.org>", f"{key} <b@example.org>", key, "The roof."),
            "b.md": f"---\nauthor: {key}\ntitle: {key}\n---\nThe roof.",
        }
    )
    assert key not in json.dumps(library.search("roof"))
    assert names(library, "", sender="a@example.org") == ["a.eml"]
    assert key.lower().encode() not in stored_bytes(data).lower()


def test_eight_messages_with_long_fields_fit_in_a_reply(indexed):
    sender, body = "Long Name " * 20 + "<a@example.org>", "The roof needs new slates. " * 300
    files = {f"{n}.eml": message(sender, BEN, f"Roof {n} " * 40, body) for n in range(9)}
    result = indexed(files).search("roof slates")
    assert result["count"] == 8 and all("sender" in hit for hit in result["results"])
    assert len(json.dumps(result, ensure_ascii=False)) <= 6000


def test_the_messages_of_a_mailbox_are_filtered_one_by_one(indexed):
    library = indexed({"Inbox.mbox": mbox(*(FILES[name] for name in FILES if "eml" in name))})
    hits = library.search("to:ben")["results"]
    assert [(hit["where"][:9], hit["title"]) for hit in hits] == [
        ("message 2", "Roof order"),
        ("message 3", "Lunch"),
    ]
    assert first(library, "email from Ben to Anna about the roof")["title"] == "Roof quote"
