"""Extracts locked files with a password, which goes to the workers and nowhere else."""

from typing import NamedTuple

from ...extractors.decryption import CAN_BE_UNLOCKED
from ..profile import Profile
from ..store.index import Index, open_for_read, open_for_write
from ..store.schema import NEEDS_EXTRACTION, File
from ..store.writer import file_lock
from ..support.deadline import Deadline
from .ingest import Ingester
from .ocr_setup import ocr_setup
from .report import Report

_A_DAY = 86_400


def locked_files(profile: Profile, path: str) -> list[File]:
    """The files that are locked, or have a locked attachment, or were unlocked before."""
    with open_for_read(profile.data) as index:
        unlocked = index.documents.unlocked()
        files = index.catalog.files_under(path)
        return [file for file in files if file.document in unlocked or _is_locked(index, file)]


class Tried(NamedTuple):
    """What a password did. A file with several locked attachments may be opened and locked."""

    opened: list[File]
    locked: list[File]
    without_text: list[File]  # for another reason than its lock


def read_with_password(profile: Profile, files: list[File], password: str) -> Tried:
    def keep_waiting(waited: float) -> bool:
        return True

    with (
        file_lock(profile.data / "recall-run.lock", keep_waiting),
        open_for_write(profile.data, keep_waiting) as index,
    ):
        before, deadline = index.documents.unlocked(), Deadline(_A_DAY)
        ocr = ocr_setup(profile)
        with_password = Ingester(profile, index, Report(), deadline, ocr=ocr, password=password)
        with_password.ingest(_as_stored(index, files))
        with index.transaction():
            for document in index.documents.locked_twins_of_unlocked():
                index.catalog_writer.requeue_document(document)
        copies = [file for file in _as_stored(index, files) if file.pending == NEEDS_EXTRACTION]
        Ingester(profile, index, Report(), deadline).ingest(copies)
        files, new = _as_stored(index, files), index.documents.unlocked() - before
        return Tried(
            [file for file in files if file.document in new and not file.reason],
            [file for file in files if _is_locked(index, file)],
            [file for file in files if file.reason and not _is_locked(index, file)],
        )


def _as_stored(index: Index, files: list[File]) -> list[File]:
    return list(filter(None, (index.catalog.file(file.path, file.message) for file in files)))


def _is_locked(index: Index, file: File) -> bool:
    stored = index.documents.get(file.document or 0)
    phrases = [stored.detail, *stored.gaps] if stored else []
    return any(CAN_BE_UNLOCKED in each for each in phrases)
