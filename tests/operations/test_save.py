"""`recall_open` with `save`: what is copied, where to, for whom, and when it is deleted."""

import io
import json
import os
import re
import subprocess
import time
from pathlib import Path

import pypdfium2
import pytest
from container_files import mbox, message, msg, png, zipped
from helpers import RECALL, first, names, posix_only, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.errors import BadArgument, CannotRead, Refused
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.store import saved_files

QUOTE = b"The fence costs 900.\n"
SECRET = b"Subject: Hello\n\nMy pass" + b"word: Xk29!fjq7Lm\n"


def mail(files):
    return bytes(message("See attached.", files=files))


def pdf_with(name, content):
    pdf = pypdfium2.PdfDocument.new()
    pdf.new_page(200, 200)
    pdf.new_attachment(name).set_data(content)
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def forwarding(inner):
    outer = message("Forwarded.")
    outer.add_attachment(inner)
    return bytes(outer)


def copies(data):
    return [path for path in (data / "recall-saved").rglob("*") if path.is_file()]


@pytest.fixture
def save(library, docs):
    def saved(name, content, where):
        return Path(library.open(write(docs / name, content), where=where, save=True)["saved"])

    return saved


AT = "attachment quote.txt"
OTHER = {"other.txt": b"The gate costs 200."}
FILES = {**OTHER, "quote.txt": QUOTE}
PLACES = [
    ("a.eml", mail(FILES), AT),
    ("a.eml", mail(FILES), f"{AT}, line 1"),
    ("a.eml", mail(FILES), "Quote.txt"),
    ("a.eml", mail({"quote.txt": QUOTE}), ""),
    ("a.eml", mail({"copy.txt": QUOTE, "quote.txt": QUOTE}), AT),
    ("a.msg", msg({0x0037: "Fence"}, [], [{0x3707: "quote.txt", 0x3701: ("0102", QUOTE)}]), AT),
    ("a.zip", zipped({**OTHER, "in/quote.txt": QUOTE}), "attachment in/quote.txt"),
    ("a.zip", zipped({"a": b"No.", "a, b/quote.txt": QUOTE}), "attachment a, b/quote.txt"),
    ("a.pdf", pdf_with("quote.txt", QUOTE), AT),
    ("a.eml", mail({"quote.txt": b"No.", "b.zip": zipped(FILES)}), f"attachment b.zip, {AT}"),
    ("a.eml", forwarding(message("Hi.", files=FILES)), f"attachment Rent, {AT}"),
    ("a.mbox", mbox(mail({"quote.txt": b"No."}), mail(FILES)), f"message 2, {AT}"),
    ("a.zip", zipped({"b.mbox": mbox(mail(FILES))}), f"attachment b.mbox, message 1, {AT}"),
]


@pytest.mark.parametrize(
    ("name", "content", "where"), PLACES, ids=[f"{a} {c}" for a, _, c in PLACES]
)
def test_the_member_at_a_place_is_copied_byte_for_byte(save, data, name, content, where):
    saved = save(name, content, where)
    assert (saved.name, saved.read_bytes(), copies(data)) == ("quote.txt", QUOTE, [saved])


def test_a_result_is_saved_by_its_place_after_its_mailbox_has_been_compacted(indexed, docs):
    wanted = message("Here.", subject="Fence", files=FILES)
    library = indexed({"Inbox": mbox(mail({"quote.txt": b"No."}), wanted)})
    hit = library.search("costs 900")["results"][0]
    write(docs / "Inbox", mbox(wanted, mail({"quote.txt": b"Later."})))
    result = library.open(hit["path"], where=hit["where"], save=True)
    assert (result["where"], Path(result["saved"]).read_bytes()) == (f"message 2, {AT}", QUOTE)


def test_a_copy_names_its_message_since_numbers_shift(indexed, docs):
    mails = [
        message("Here.", subject=subject, files=FILES) for subject in ("Gate", "Fence", "Roof")
    ]
    for day, each in enumerate(mails, 1):
        each["From"], each["Date"] = f"ann{day}@example.com", f"{day} Mar 2025 10:00:00 +0000"
    indexed({"Inbox": mbox(*mails)})
    library = indexed({"Inbox": mbox(*mails[1:])})
    result = library.open(docs / "Inbox", where=f"message 2, {AT}", save=True)
    named = [result[key] for key in ("title", "sender", "date")]
    assert named == ["Roof", "ann3@example.com", "2025-03-03"]
    assert all(each in result["note"] for each in [*named, "check that this is the one"])


def test_a_member_with_no_text_and_an_attached_message_are_saved(save):
    assert (
        save("a.zip", zipped({"song.mp3": b"\0\1"}), "attachment song.mp3").read_bytes() == b"\0\1"
    )
    assert save("a.zip", zipped({"scan": png()}), "attachment scan").name == "scan.png"
    saved = save("a.eml", forwarding(message("The quagga is due.")), "attachment Rent")
    assert saved.name == "Rent.eml" and b"Subject: Rent" in saved.read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "where", "advice"),
    [
        ("a.eml", mail(FILES), "", f"“{AT}”"),
        ("a.eml", mail({"quote.txt": QUOTE}), "body", f"“{AT}”"),
        ("a.eml", mail({"b.zip": zipped(OTHER)}), f"attachment b.zip, {AT}", "attachment other"),
        ("a.txt", QUOTE, "line 1", "none to save"),
        ("a.mbox", mbox(mail(FILES)), AT, "is a mailbox"),
    ],
    ids=range(5),
)
def test_a_place_that_is_no_member_saves_nothing_else(save, data, name, content, where, advice):
    with pytest.raises(BadArgument, match=advice):
        save(name, content, where)
    assert list((data / "recall-saved").iterdir()) == []


HOSTILE = [
    "../" * 3 + "evil.txt",
    "/tmp/evil.txt",
    "C:\\Windows\\evil.txt",
    "C:evil.txt",
    "\\\\host\\share\\evil.txt",
    "..",
    "NUL",
    "con.tar.txt",
    "COM\u00b9.txt",
    "\uff0e\uff0e\uff0fevil.txt",
    "a.txt:stream",
    "trailing. ",
    "-rf.txt",
    ".hidden",
    "bell\a\x1b[2J.txt",
    "photo\u202egpj.txt",
    "\u6f22" * 300 + ".txt",
    "x." + "y" * 300,
    "MEDIA:`a` $(b).txt",
    "same.txt",
    "SAME.txt",
    "in/same.txt",
]


def test_hostile_and_colliding_names_stay_in_the_folder(indexed, docs, data):
    contents = {name: f"quagga{number}".encode() for number, name in enumerate(HOSTILE)}
    library = indexed({"a.zip": zipped(contents)})
    for content in contents.values():
        where = first(library, f'"{content.decode()}"')["where"]
        saved = Path(library.open(docs / "a.zip", where=where, save=True)["saved"])
        assert saved.resolve().parents[1] == data / "recall-saved", where
        assert re.fullmatch(r"\w[\w.-]*(?<!\.)", saved.name) and len(saved.name.encode()) < 120
        assert saved.name.lower().partition(".")[0] not in ("nul", "con", "com1")
    assert sorted(path.read_bytes() for path in copies(data)) == sorted(contents.values())


@posix_only
def test_only_the_owner_can_read_a_copy(save):
    saved = save("a.eml", mail(FILES), AT)
    assert [path.stat().st_mode & 0o777 for path in (saved, *saved.parents[:2])] == [
        0o600,
        0o700,
        0o700,
    ]


@pytest.mark.parametrize(
    ("name", "content", "where"),
    [
        ("a.zip", zipped({"server.pem": QUOTE}), "attachment server.pem"),
        ("a.zip", zipped({"secrets/b.zip": zipped(FILES)}), f"attachment secrets/b.zip, {AT}"),
        ("a.eml", mail({"b.zip": zipped({**FILES, "server.pem": QUOTE})}), "attachment b.zip"),
        ("a.zip", zipped({"Secret Santa.eml": SECRET}), "attachment Secret Santa.eml"),
        ("a.eml", mail({"b.zip": zipped({"Secret Santa.eml": SECRET})}), "attachment b.zip"),
        ("a.zip", zipped({"Secret Santa.png": png(400)}), "attachment Secret Santa.png"),
        ("Secret Santa.eml", mail({**FILES, "b.eml": SECRET}), AT),
        ("server.pem", mail(FILES), AT),
    ],
    ids=range(8),
)
def test_what_the_policy_refuses_is_not_saved(save, data, name, content, where):
    with pytest.raises(Refused):
        save(name, content, where)
    assert copies(data) == []


def test_a_suspect_name_alone_or_a_secret_alone_refuses_nothing(library, docs):
    archive = write(docs / "a.zip", zipped({"Secret Santa.eml": mail(FILES), "b.eml": SECRET}))
    assert "note" not in library.open(archive, where="Secret Santa.eml", save=True)
    assert "does not mask" in library.open(archive, where="b.eml", save=True)["note"]


def test_the_settings_exclude_and_limit_members(home, docs, data):
    library = Library(home, Settings(ocr=False, excludes=("*.csv",), max_file_mb=0.1))
    archive = write(docs / "a.zip", zipped({"pay.csv": b"a,b", "big.txt": b"a" * 200_000}))
    with pytest.raises(Refused):
        library.open(archive, where="attachment pay.csv", save=True)
    with pytest.raises(CannotRead, match="max_file_mb"):
        library.open(archive, where="attachment big.txt", save=True)
    assert copies(data) == []


@pytest.mark.parametrize(
    "asker",
    [{"always_confined": True}, {"agent_is_sandboxed": True}, {"speaker": Speaker(role="reader")}],
)
def test_only_the_owner_on_this_machine_may_save(indexed, home, docs, data, asker):
    indexed({"a.eml": mail(FILES)})
    library = Library.for_profile(Profile(home, Settings(ocr=False), **asker))
    assert "900" in library.open(docs / "a.eml", where=AT)["text"]
    with pytest.raises(Refused, match="for the owner"):
        library.open(docs / "a.eml", where=AT, save=True)
    assert copies(data) == []


@pytest.mark.parametrize("what", ["in/a.eml", "in", None])
def test_forgetting_deletes_the_copy(save, library, docs, data, what):
    save("in/a.eml", mail(FILES), AT)
    library.forget(docs / what) if what else library.forget_all()
    assert copies(data) == []
    if what:
        with pytest.raises(Refused, match="forgotten"):
            save("in/a.eml", mail(FILES), AT)


def test_a_copy_is_never_indexed_and_an_index_run_deletes_an_old_one(save, library, user, data):
    old, recent = save("a.eml", mail(FILES), AT), save("a.eml", mail(FILES), AT)
    os.utime(old.parent, (then := time.time() - 25 * 3600, then))
    library.index([user, recent.parent])
    assert copies(data) == [recent] and names(library, "fence costs") == ["a.eml"]


def test_the_oldest_copies_go_when_the_folder_is_full(save, data, monkeypatch):
    monkeypatch.setattr(saved_files, "KEPT_BYTES", 2 * len(QUOTE))
    saved = []
    for minutes in (3, 2, 1):
        saved.append(save("a.eml", mail(FILES), AT))
        os.utime(saved[-1].parent, (then := time.time() - 60 * minutes, then))
    assert set(copies(data)) == set(saved[1:])


def test_the_command_prints_the_path(docs):
    command = [*RECALL, "open", write(docs / "a.eml", mail(FILES)), "--where", AT, "--save"]
    assert Path(subprocess.check_output(command, text=True).strip()).read_bytes() == QUOTE
    assert json.loads(subprocess.check_output([*command, "--json"]))["where"] == AT


def test_save_goes_with_where_alone(library, docs):
    with pytest.raises(BadArgument, match="save cannot go with"):
        library.open(write(docs / "a.eml", mail(FILES)), find="fence", save=True)
