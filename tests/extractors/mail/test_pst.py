"""Outlook's PST and OST files, from the store's items to a search's results."""

import errno
import io
import random
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from compressed_rtf import compress
from helpers import first, names, pick, stored_documents, write
from hermes_recall.extractors.mail.stores import open_store
from hermes_recall.extractors.model import Limits, Unreadable
from hermes_recall.recall.errors import CannotRead
from pst_file import Item, pst

CLASS, SUBJECT, SENT, FLAGS, PLAIN, RTF, HTML = 0x1A, 0x37, 0x39, 0xE07, 0x1000, 0x1009, 0x1013
PEOPLE = [
    {0x3001: name, 0x39FE: f"{name.lower()}@example.org", 0x0C15: kind}
    for kind, name in enumerate(["Bo", "Cy", "Di"], 1)
]


def mail(subject, body, year=2024, more=(), attachments=()):
    properties = {
        CLASS: "IPM.Note",
        SUBJECT: subject,
        SENT: datetime(year, 3, 2, 12, tzinfo=UTC),
        0x0042: "Ada",
        0x0065: "ada@example.org",
        0x1035: f"<{year}@example.org>",
        **({PLAIN: body} if isinstance(body, str) else body),
    }
    return Item(properties | dict(more), PEOPLE, list(attachments))


QUOTE = {0x3707: "quote.txt", 0x3705: 1, 0x3701: b"The fence costs 900."}
RENT = mail("\x01\x05Re: Rent", "The quagga is due.", more={0x1042: "<0@example.org>"})
FENCE = mail("Fence", "See attached.", 2025, attachments=[QUOTE])


def documents(path):
    with path.open("rb") as stream:
        store = open_store(stream, "pst")
        return [store.read(each, Limits()) for each in store.messages()]


def test_a_message_has_its_people_subject_and_ids(docs):
    (document,) = documents(write(docs / "a.pst", pst({"Inbox": [RENT]})))
    fields = document.fields
    assert (fields.sender, fields.subject) == ("Ada <ada@example.org>", "Re: Rent")
    assert fields.recipients == "Bo <bo@example.org>, Cy <cy@example.org>, Di <di@example.org>"
    assert (fields.message_id, fields.references) == ("2024@example.org", ("0@example.org",))
    assert "Bcc: Di" in document.sections[0].text


@pytest.mark.parametrize(
    "body",
    [
        {PLAIN: (0x1E, "Счёт готов".encode("cp1251")), 0x3FFD: 1251},
        {HTML: "<p>Счёт <b>готов</b></p>".encode(), 0x3FDE: 65001},
        {RTF: compress(rb"{\rtf1\ansi\ansicpg1251 \'d1\'f7\'b8\'f2 \'e3\'ee\'f2\'ee\'e2}")},
    ],
    ids=["plain", "html", "rtf"],
)
def test_each_kind_of_body_is_read(docs, body):
    (document,) = documents(write(docs / "a.pst", pst({"Inbox": [mail("Bill", body)]})))
    assert document.sections[1].text.strip() == "Счёт готов"


def test_appointments_are_read_but_not_settings_or_hidden_folders(docs):
    dentist = Item({CLASS: "IPM.Appointment", SUBJECT: "Dentist", 0x8000: "Mill Lane"})
    setting = Item({CLASS: "IPM.Configuration.Calendar", SUBJECT: "Setting"})
    folders = {"Calendar": [dentist, setting], "Cache": [RENT], "Deleted Items": [FENCE]}
    found = documents(write(docs / "a.pst", pst(folders, hidden=["Cache"])))
    assert [each.title for each in found] == ["Dentist", "Fence"]
    assert "Location: Mill Lane" in found[0].sections[0].text


@pytest.mark.parametrize("name", ["a.pst", "a.ost"])
def test_each_message_is_a_result_that_opens_and_saves(indexed, name):
    library = indexed({name: pst({"Inbox": [RENT], "Archive": [FENCE]})})
    assert pick(first(library, "quagga", recipient="di@"), "where date title") == {
        "where": "message 1, body, line 1",
        "date": "2024-03-02",
        "title": "Re: Rent",
    }
    assert names(library, "quagga", after=date(2025, 1, 1)) == []
    hit = first(library, "costs 900")
    assert "costs 900" in library.open(hit["path"], where=hit["where"])["text"]
    saved = library.open(hit["path"], where=hit["where"], save=True)["saved"]
    assert Path(saved).read_bytes() == QUOTE[0x3701]


def test_moving_reading_or_copying_a_message_extracts_nothing_again(indexed):
    before = stored_documents(indexed({"a.pst": pst({"Inbox": [RENT, FENCE]})}))
    read = Item(RENT.properties | {FLAGS: 1}, PEOPLE)
    library = indexed({"a.pst": pst({"Inbox": [FENCE], "Archive": [read], "Copies": [RENT]})})
    assert stored_documents(library) == before and names(library, "quagga") == ["a.pst"]


def test_an_edited_draft_is_read_again(indexed):
    for word in ("quagga", "wombat okapi " * 9):
        library = indexed({"a.pst": pst({"Drafts": [mail("Draft", word, more={FLAGS: 8})]})})
    assert (names(library, "quagga"), names(library, "wombat")) == ([], ["a.pst"])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pst({"Inbox": [RENT]}, store={0x67FF: 1234}), "needs a password"),
        (pst({"Inbox": [RENT]})[:19_000], "damaged"),
        (bytes(600) + pst({"Inbox": [RENT]})[600:], "damaged"),
    ],
    ids=["password", "cut short", "no header"],
)
def test_a_store_that_cannot_be_read_says_why(indexed, docs, content, reason):
    library = indexed({"a.pst": content})
    assert reason in str(library.status(docs / "a.pst"))
    with pytest.raises(CannotRead, match=reason):
        library.open(docs / "a.pst")


def test_a_locked_store_is_not_called_damaged_and_is_read_once_it_is_free(docs):
    class Locked(io.FileIO):
        def read(self, size):
            raise PermissionError(errno.EACCES, "Another process has locked it")

    path = write(docs / "a.pst", pst({"Inbox": [RENT]}))
    with Locked(path) as stream, pytest.raises(PermissionError, match="locked"):
        list(open_store(stream, "pst").messages())
    assert [each.title for each in documents(path)] == ["Re: Rent"]


def test_a_damaged_message_or_attachment_costs_only_itself(indexed, docs):
    content = bytearray(pst({"Inbox": [RENT, FENCE]}))
    for text in ("quagga".encode("utf-16-le"), b"costs 900"):
        content[content.rindex(b"\xec\xbc", 0, content.index(text))] = 0
    library = indexed({"a.pst": bytes(content)})
    assert "an attachment (damaged)" in library.open(docs / "a.pst", where="message 2")["note"]
    assert first(library, "see attached")["where"].startswith("message 2")
    with pytest.raises(CannotRead, match="damaged"):
        library.open(docs / "a.pst", where="message 1")


def test_random_damage_gives_text_or_a_reason(docs):
    whole, chance, outcomes = pst({"Inbox": [RENT, FENCE]}), random.Random(1), set()
    for number in range(150):
        content = bytearray(whole)
        for _ in range(3):
            content[chance.randrange(0x4800, len(whole))] = chance.randrange(256)
        try:
            outcomes.add(bool(documents(write(docs / f"{number}.pst", bytes(content)))))
        except Unreadable as error:
            outcomes.add(error.reason)
    assert {True, "damaged"} <= outcomes


def test_a_store_that_outlook_wrote_is_read(shared, library, docs):
    shutil.copy(shared / "cases/files/testPST.pst", docs)
    library.index(docs)
    hit = first(library, "feature generators", sender="kottmann")
    assert pick(hit, "date title") == {"date": "2014-02-26", "title": "Re: Feature Generators"}
