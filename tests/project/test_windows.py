"""What Windows does differently. Most of it can be shown on any system."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import RECALL, names, write
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.store import atomic_files

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def test_piped_output_is_utf8_whatever_the_code_page(indexed, docs):
    indexed({"Łódź.txt": "Umowa najmu: 押金 €900."})
    variables = {**os.environ, "PYTHONIOENCODING": "cp1252"}  # as a pipe is on Windows

    def run(name):
        return subprocess.run([*RECALL, "open", docs / name], env=variables, capture_output=True)

    assert "Umowa najmu: 押金 €900." in run("Łódź.txt").stdout.decode()
    assert "Żółć.txt" in run("Żółć.txt").stderr.decode()


def test_a_file_is_renamed_and_deleted_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    def refuse_once(name):
        def refuse(*_, **__):
            monkeypatch.setattr(Path, name, real)
            raise PermissionError

        real = getattr(Path, name)
        monkeypatch.setattr(Path, name, refuse)

    old, new = write(tmp_path / "old", "text"), tmp_path / "new"
    monkeypatch.setattr(atomic_files, "_RETRIES", 1)
    refuse_once("replace")
    atomic_files.rename_file(old, new)
    assert new.exists() and not old.exists()
    refuse_once("unlink")
    atomic_files.delete_file(new)
    assert not new.exists()


@pytest.fixture
def move_documents(user, monkeypatch):
    if sys.platform == "darwin":
        pytest.skip("macOS keeps the documents folder in one place")

    def move_to(folder):
        monkeypatch.setenv("WIN_PD_OVERRIDE_PERSONAL", str(folder))
        write(user / ".config" / "user-dirs.dirs", f'XDG_DOCUMENTS_DIR="{folder}"\n')

    return move_to


def test_the_default_folder_is_wherever_the_system_keeps_documents(
    library, user, docs, move_documents
):
    lease = write(user / "OneDrive" / "Dokumente" / "lease.txt", "Three months' notice.")
    move_documents(lease.parent)
    assert library.index()["roots"] == [str(lease.parent)]
    assert names(library, "notice") == ["lease.txt"]


def test_the_whole_home_is_never_the_default_folder(library, user, docs, move_documents):
    move_documents(user)
    assert library.index()["roots"] == [str(docs)]


@pytest.mark.parametrize(
    ("variable", "below"),
    [("PROGRAMFILES", ""), ("PROGRAMFILES(X86)", ""), ("LOCALAPPDATA", "Programs")],
)
def test_tesseract_is_found_where_its_installer_puts_it(
    home, tmp_path, monkeypatch, variable, below
):
    for name in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "empty"))
    monkeypatch.setenv(variable, str(tmp_path))
    library = Library(home, Settings(worker_python=str(tmp_path / "no rapidocr")))
    assert not library.stats()["ocr"]["engine"]
    write(tmp_path / below / "Tesseract-OCR" / "tesseract.exe")
    assert library.stats()["ocr"]["engine"] == "tesseract"


@windows_only
@pytest.mark.parametrize("prefix", ["", "\\\\?\\", "\\\\.\\", "//?/"])
def test_hermes_memory_is_refused_by_its_device_path_too(library, home, prefix):
    memory = write(home / "memories" / "USER.md", "Allergic to quinces.")
    with pytest.raises(RecallError, match="Hermes's own folder"):
        library.open(f"{prefix}{memory}")
    assert library.index(f"{prefix}{memory.parent}")["roots"] == []
