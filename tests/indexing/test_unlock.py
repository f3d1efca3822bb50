"""Locked PDFs and Office files, and `recall unlock`."""

import os
import subprocess

import py7zr
import pytest
from container_files import message
from helpers import RECALL, first, names, posix_only, stored_bytes, write
from hermes_recall.recall import Library, RecallError, Settings
from locked_files import locked_docx, locked_pdf
from office_files import read

PASSWORD = "Sesame-4471"


@pytest.fixture
def statement(docs):
    return write(docs / "bank/statement.pdf", locked_pdf("Overdraft interest", PASSWORD.encode()))


def test_a_password_opens_the_files_under_a_path_and_is_not_kept(library, docs, data, statement):
    write(docs / "bank/payslip.docx", locked_docx("Net pay", PASSWORD))
    attached = {"may.pdf": locked_pdf("Closing balance", PASSWORD.encode())}
    write(docs / "bank/mail.eml", bytes(message("Attached.", files=attached)))
    other = write(docs / "bank/other.pdf", locked_pdf("Quagga", b"another"))
    write(docs / "elsewhere.pdf", locked_pdf("Zebra", PASSWORD.encode()))
    library.index(docs)
    with pytest.raises(RecallError, match="recall unlock"):
        library.open(statement)
    assert len(library.unlock(docs / "bank", "wrong")["still_locked"]) == 4

    result = library.unlock(docs / "bank", PASSWORD)
    assert len(result["unlocked"]) == 3 and result["still_locked"] == [str(other)]
    assert "unencrypted" in result["note"] and library.stats()["roots"] == [str(docs)]
    assert first(library, "overdraft")["where"] == "page 1"
    assert first(library, "closing balance")["where"] == "attachment may.pdf, page 1"
    assert names(library, "net pay") == ["payslip.docx"] and names(library, "zebra quagga") == []
    assert library.open(statement)["text"] == "Overdraft interest"
    assert PASSWORD.encode() not in stored_bytes(data)


def test_the_text_lasts_while_the_file_is_unchanged(library, home, docs, data, statement):
    library.unlock(docs, PASSWORD)
    moved = statement.rename(docs / "moved.pdf")
    later = Library(home, Settings(ocr=False, chunk_chars=500))
    assert not later.index(rebuild=True)["partial"]
    assert names(later, "overdraft") == ["moved.pdf"] and "Overdraft" in later.open(moved)["text"]

    write(moved, locked_pdf("Another month", PASSWORD.encode()))
    with pytest.raises(RecallError, match="needs a password"):
        later.open(moved)
    later.index()
    assert names(later, "overdraft") == []


def test_copies_are_unlocked_together_and_one_that_is_refused_says_so(library, docs, statement):
    copy = write(docs / "bank/statement (1).pdf", statement.read_bytes())
    write(docs / "secret santa.pdf", locked_pdf("password: Hx9!kq27Zp", PASSWORD.encode()))
    result = library.unlock(docs, PASSWORD)
    assert set(result["unlocked"]) == {str(statement), str(copy)}
    assert "secret santa.pdf gives no text: its name suggests a credential" in result["note"]
    assert "Pending" not in library.search("overdraft").get("note", "")
    renamed = (docs / "secret santa.pdf").rename(docs / "gifts.pdf")
    with pytest.raises(RecallError, match="needs a password"):
        library.open(renamed)


def test_unlocking_is_not_offered_for_a_kind_that_it_cannot_open(library, docs):
    docs.mkdir(exist_ok=True)
    with py7zr.SevenZipFile(docs / "a.7z", "w", password=PASSWORD) as archive:
        archive.writestr("Rent", "a.txt")
    assert library.unlock(docs, PASSWORD)["still_locked"] == []
    with pytest.raises(RecallError, match=r"it needs a password\.$"):
        library.open(docs / "a.7z")


def test_a_file_with_excels_default_password_needs_none():
    assert "Prices" in read(locked_docx("Prices", "VelvetSweatshop"), "a.xlsx").sections[0].text


def test_unlocking_is_not_offered_for_showing_a_page(host, statement):
    assert "Open its text instead" in host.call("open", path=str(statement), image=True)["error"]


def test_a_chat_takes_no_password(host, statement):
    reply = host.slash(f"unlock {statement} {PASSWORD}")
    assert "in a terminal" in reply and PASSWORD not in reply


@posix_only
@pytest.mark.slow
def test_the_command_asks_at_a_terminal_and_nowhere_else(library, home, statement):
    import pty

    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {ocr: false}}}}")
    command = [*RECALL, "unlock", statement]
    piped = subprocess.run(command, input=PASSWORD, capture_output=True, text=True)
    assert piped.returncode == 2 and "only taken at a terminal" in piped.stderr

    ours, theirs = pty.openpty()
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(command, start_new_session=True, **ends) as process:
        shown = b""
        while b"Password:" not in shown:
            shown += os.read(ours, 1000)
        assert b"unencrypted" in shown
        os.write(ours, f"{PASSWORD}\n".encode())
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0 and "Unlocked:" in shown and PASSWORD not in shown
    assert names(library, "overdraft") == ["statement.pdf"]
