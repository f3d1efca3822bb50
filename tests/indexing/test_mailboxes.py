"""Each message of a mailbox is indexed, found and opened by itself."""

import io
import os
import shutil
from datetime import date

import pytest
from container_files import emlx, mbox, message
from helpers import first, page_of, pick, stored_bytes, stored_documents, to_the_end, write
from hermes_recall.recall.errors import BadArgument, CannotRead
from hermes_recall.recall.library import Library
from hermes_recall.recall.settings import Settings

WORDS = "walrus heron badger otter marten".split()


def mail(number, text=None, headers=b"", **options):
    """Message 1 is of 2021 and about a walrus, and so on."""
    result = message(
        text or f"The {WORDS[number - 1]} was seen.", subject=f"No {number}", **options
    )
    result["From"], result["To"] = f"sender{number}@example.com", "me@example.com"
    result["Date"] = f"Mon, 15 Mar {2020 + number} 12:00:00 +0000"
    result["Message-ID"] = f"<{number}@example.com>"
    return headers + bytes(result)


def box(*numbers):
    return mbox(*map(mail, numbers))


def places(library, query, **options):
    return [hit["where"].split(",")[0] for hit in library.search(query, **options)["results"]]


def with_limit(home, megabytes):
    return Library(home, Settings(ocr=False, max_file_mb=megabytes))


@pytest.mark.parametrize(
    "name", ["All mail.mbox", "Inbox", "Work.mbox/mbox", "Archive 2019", "v1.2"]
)
def test_each_message_is_a_result_with_its_own_date(indexed, docs, name):
    library = indexed({name: box(1, 2, 3)})
    assert pick(first(library, "heron"), "where date") == {
        "where": "message 2, body, line 1",
        "date": "2022-03-15",
    }
    assert sorted(places(library, "seen")) == ["message 1", "message 2", "message 3"]
    assert places(library, "seen", after=date(2023, 1, 1)) == ["message 3"]
    assert places(library, "", after=date(2000, 1, 1)) == ["message 3", "message 2", "message 1"]
    assert library.stats()["files"] == 1


def test_a_message_kept_many_times_counts_once(indexed, docs):
    text = "The walrus was seen.\nFrom here it swam."
    plain = mail(1, text)
    escaped = mail(1, text, b"X-Gmail-Labels: Inbox\n").replace(b"\nFrom here", b"\n>From here")
    library = indexed(
        {
            "a.mbox": mbox(escaped, mail(2), escaped),
            "Inbox": mbox(b"X-Mozilla-Status: 0001\n" + escaped).replace(b"\n", b"\r\n"),
            "Maildir/cur/1700000000.M1P2.host!2,S": b"Received: by a\n" + plain,
            "Maildir/new/1700000001.M1P2.example.org": b"Received: by b\n" + plain,
            "7.emlx": emlx(plain),
            "saved.eml": plain,
        }
    )
    [hit] = library.search("walrus")["results"]
    assert (len(hit["copies"]), hit.get("state")) == (5, None)
    assert len(stored_documents(library)) == 2


def test_messages_that_share_only_an_id_are_both_kept(indexed):
    library = indexed({"a.mbox": mbox(mail(1, "Pay 10 today."), mail(1, "Pay 99 today."))})
    assert sorted(places(library, "pay")) == ["message 1", "message 2"]


def test_the_size_limit_is_for_a_message(home, docs):
    large = mail(2, files={"a.txt": b"pelican " * 4000})
    path = write(docs / "Inbox", mbox(mail(1), large, mail(3)))
    library = with_limit(home, 0.01)
    assert library.index(docs)["errors"] == 0
    assert sorted(places(library, "seen")) == ["message 1", "message 3"]
    assert library.stats()["skip_reasons"] == {"too_large": 1}
    with pytest.raises(CannotRead, match="too large"):
        library.open(path, where="message 2")
    (library := with_limit(home, 1)).index()
    assert first(library, "pelican")["where"].startswith("message 2, attachment a.txt")


def test_reading_goes_on_across_runs_with_the_newest_first(library, docs):
    write(docs / "a.mbox", box(2, 5, 1, 4, 3))
    assert library.index(docs, max_files=3)["partial"]
    assert sorted(places(library, "seen")) == ["message 2", "message 4"]
    to_the_end(library, max_files=1)
    assert len(places(library, "seen")) == 5
    assert stored_documents(library) == [1, 2, 3, 4, 5]


def test_new_mail_costs_only_itself(indexed, docs):
    library = indexed({"a.mbox": box(1, 2)})
    write(docs / "a.mbox", box(1, 2, 3))
    assert "state" not in first(library, "heron")
    assert pick(library.index(), "indexed removed") == {"indexed": 1, "removed": 0}
    assert (places(library, "badger"), stored_documents(library)) == (["message 3"], [1, 2, 3])


def test_deleting_flagging_and_compacting_extract_nothing(library, docs):
    def flagged(*flags):
        return [mail(n, headers=b"X-Mozilla-Status: %b\n" % f) for n, f in enumerate(flags, 1)]

    path = write(docs / "Inbox", mbox(*flagged(b"0000", b"0000", b"0000")))
    library.index(docs)
    before = stored_documents(library)
    write(path, mbox(*flagged(b"0008", b"0001", b"0000"), mail(4)))
    assert pick(library.index(), "indexed removed") == {"indexed": 1, "removed": 1}
    assert (places(library, "walrus"), places(library, "heron")) == ([], ["message 2"])
    write(path, box(3, 2))
    assert library.index()["indexed"] == 0
    assert (places(library, "badger"), places(library, "otter")) == (["message 1"], [])
    assert set(stored_documents(library)) < set(before)


def test_new_flags_on_a_file_extract_nothing(indexed, docs):
    library = indexed({"new/1700000000.M1.host": mail(1), "2.emlx": emlx(mail(2))})
    (docs / "new/1700000000.M1.host").rename(docs / "1700000000.M1.host!2,RS")
    write(docs / "2.emlx", emlx(mail(2)).replace(b"flags", b"flags, read"))
    library.index()
    assert (stored_documents(library), len(places(library, "seen"))) == ([1, 2], 2)


def test_a_result_opens_at_its_place_or_its_offset(indexed, docs):
    text = "Filler sentence here.\n" * 400 + "The pelican landed.\n" + "More filler.\n" * 400
    library = indexed({"a.mbox": mbox(mail(1), mail(2, text), mail(3))})
    hit = first(library, "pelican")
    for place in (pick(hit, "where"), pick(hit, "offset"), pick(hit, "where offset")):
        opened = library.open(hit["path"], **place)
        assert "pelican" in opened["text"] and opened["where"].startswith("message 2, ")
    pieces, offset = [], library.open(hit["path"], where="message 2")["offset"]
    while offset is not None:
        opened = library.open(hit["path"], offset=offset, max_chars=5000)
        pieces, offset = [*pieces, opened["text"]], opened["next_offset"]
    whole = "".join(pieces)
    assert text.strip() in whole and "walrus" not in whole and "badger" not in whole


def test_a_cited_message_opens_after_its_mailbox_has_changed(indexed, docs):
    library = indexed({"a.mbox": box(1, 2, 3)})
    path = write(docs / "a.mbox", box(2, 3, 4))
    assert first(library, "walrus")["state"] == "changed"
    assert "heron" in library.open(path, where="message 2")["text"]
    assert "otter" in library.open(path, where="message 4")["text"]
    with pytest.raises(CannotRead, match="has been deleted"):
        library.open(path, where="message 1")


def test_a_mailbox_opens_at_its_last_messages(library, docs):
    path = write(docs / "Inbox", mbox(*(mail(1, f"Entry {n}.") for n in range(1, 61))))
    opened = library.open(path)
    assert opened["text"].startswith("[message 60, header]") and "Entry 1." not in opened["text"]
    assert "60 messages" in opened["note"]
    text = library.open(path, where="messages 2-3")["text"]
    assert [n for n in range(1, 61) if f"Entry {n}." in text] == [2, 3]
    with pytest.raises(BadArgument, match="to “message 60”"):
        library.open(path, where="message 61")


def test_find_reaches_any_message_of_a_large_mailbox(indexed, docs):
    library = indexed({"Inbox": mbox(mail(2), *(mail(1, f"Entry {n}.") for n in range(60)))})
    found = library.open(docs / "Inbox", find="heron")
    assert found["where"].startswith("message 1, body") and "heron" in found["text"]


def test_a_mailbox_that_is_a_root_hides_its_messages_once_it_is_deleted(library, docs):
    library.index(path := write(docs / "Inbox", box(1, 2)))
    assert places(library, "heron") == ["message 2"]
    path.unlink()
    assert (places(library, "heron"), library.stats()["chunks"]) == ([], 0)


def test_a_very_large_message_keeps_its_text_when_it_moves(indexed, docs):
    large = mail(2, files={"film.mp4": bytes(13_000_000)})
    library = indexed({"Inbox": mbox(mail(1), large)})
    write(docs / "Inbox", mbox(b"Status: RO\n" + large, mail(3)))
    assert pick(library.index(), "indexed removed") == {"indexed": 1, "removed": 1}
    assert places(library, "heron") == ["message 1"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_ocr_reads_a_scan_that_is_attached_to_a_message(home, docs):
    page_of("Invoice for the pelican\nPlease pay within ten days").save(scan := io.BytesIO(), "PDF")
    write(docs / "Inbox", mbox(mail(1), mail(2, files={"scan.pdf": scan.getvalue()})))
    library = Library(home, Settings(budget_s=600))
    library.index(docs)
    assert first(library, "pelican")["where"] == "message 2, attachment scan.pdf, page 1"
    assert library.stats()["pending"] == {}


@pytest.mark.parametrize("content", [None, b"", b"Only a note is left here."])
def test_messages_go_with_their_mailbox(indexed, docs, content):
    library = indexed({"Inbox": box(1, 2)})
    (docs / "Inbox").unlink() if content is None else write(docs / "Inbox", content)
    library.index()
    assert places(library, "seen") == []
    assert len(stored_documents(library)) == bool(content)


def test_forgetting_a_mailbox_erases_its_messages(indexed, docs, data):
    library = indexed({"Inbox": box(1), "Sent": box(2)})
    assert library.forget(docs / "Inbox")["files_removed"] == 1
    assert [hit["name"] for hit in library.search("seen")["results"]] == ["Sent"]
    assert b"walrus" not in stored_bytes(data)


def test_messages_on_a_drive_that_is_offline_are_kept(indexed, docs):
    library = indexed({"Inbox": box(1, 2)})
    shutil.move(docs, docs.with_name("away"))
    library.index()
    assert pick(first(library, "heron"), "state date") == {"state": "offline", "date": "2022-03-15"}


def test_the_policy_holds_for_a_mailbox_and_its_attachments(home, docs):
    write(docs / "Inbox", mbox(mail(1, files={"plan.private": b"pelican"})))
    write(docs / "Sent", box(2))
    with_limit(home, 1).index(docs)
    library = Library(home, Settings(ocr=False, excludes=("Sent", "*.private")))
    assert places(library, "heron") == []
    library.index()
    assert (places(library, "pelican"), places(library, "walrus")) == ([], ["message 1"])


def test_a_mailbox_that_changes_between_runs_is_read_whole(library, docs):
    path = write(docs / "a.mbox", box(1, 2, 3))
    library.index(docs, max_files=2)
    status = path.stat()
    write(path, box(3, 2, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    to_the_end(library)
    assert [places(library, word) for word in WORDS[:3]] == [[f"message {n}"] for n in (3, 2, 1)]


def test_a_mailbox_stored_as_one_document_answers_until_its_messages_are_read(indexed, docs):
    library = indexed({"a.mbox": box(1, 2, 3).replace(b"\n", b"\r")})  # read whole, as in format 1
    write(docs / "a.mbox", box(1, 2, 3))
    library.index(max_files=2)
    assert places(library, "walrus") == ["message 1"]
    to_the_end(library)
    assert (places(library, "walrus"), stored_documents(library)) == (["message 1"], [2, 3, 4])


def test_a_note_follows_its_message_when_the_mailbox_is_compacted(home, vault, docs):
    library = Library(home, Settings(ocr=False, notes_path=str(vault)))
    path = write(docs / "a.mbox", box(1, 2, 3))
    library.index(docs)
    library.note("The badger was seen.", page="Animals", cite=path, where="message 3")
    for numbers, is_stale in ((1, 2, 3), False), ((2, 3), False), ((1, 2, 4), True):
        write(path, box(*numbers))
        library.index()
        assert ("out of date" in str(library.open("Animals"))) == is_stale
