"""Extracts locked files with a password, which goes to the workers and nowhere else."""

from ...extractors.attachments import NEEDS_A_PASSWORD
from ..profile import Profile
from ..store.index import Index, open_for_read, open_for_write
from ..store.schema import File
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


def read_with_password(
    profile: Profile, files: list[File], password: str
) -> tuple[list[File], list[File]]:
    """Returns the files that the password opened, and those that are locked still."""

    def keep_waiting(waited: float) -> bool:
        return True

    with (
        file_lock(profile.data / "recall-run.lock", keep_waiting),
        open_for_write(profile.data, keep_waiting) as index,
    ):
        files, before = _as_stored(index, files), index.documents.unlocked()
        ocr = ocr_setup(profile.settings)
        Ingester(profile, index, Report(), Deadline(_A_DAY), ocr=ocr, password=password).ingest(
            files
        )
        files, new = _as_stored(index, files), index.documents.unlocked() - before
        with index.transaction():
            for document in index.documents.locked_twins_of_unlocked():
                index.catalog_writer.requeue_document(document)
        opened = [file for file in files if file.document in new]
        return opened, [file for file in files if _is_locked(index, file)]


def _as_stored(index: Index, files: list[File]) -> list[File]:
    return list(filter(None, (index.catalog.file(file.path, file.message) for file in files)))


def _is_locked(index: Index, file: File) -> bool:
    stored = index.documents.get(file.document or 0)
    phrases = [stored.detail, *stored.gaps] if stored else []
    return file.reason == "encrypted" or any(NEEDS_A_PASSWORD in each for each in phrases)
