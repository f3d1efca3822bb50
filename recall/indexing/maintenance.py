"""Work on the index that opens no user's file. Each task can stop, and go on in a later run."""

import zlib
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from pathlib import Path

from ..privacy.masking.mask import MASK
from ..privacy.masking.remask import masked_again, with_new_starts
from ..profile import Profile
from ..settings import Settings
from ..store.choices import load_choices
from ..store.index import Index
from ..support.deadline import Deadline
from ..support.skip_reasons import SECRET_CONTENT
from ..text.dates import DATE_RULES_VERSION
from ..text.tokenizer import RULES_VERSION
from ..workers.recipes import formats_checksum, is_current
from .date_guesses import current_region, settle_folder
from .ocr_setup import is_final, ocr_setup
from .stored_fields import add_from_stored_text

_SECONDS_PER_TRANSACTION = 0.2
# Merge once the passages added and removed ("churn") exceed this share of all passages.
_MERGE_THRESHOLD = 0.2


def drop_unused(index: Index, deadline: Deadline, *, reusable_too: bool = True) -> bool:
    """Remove the text that no path points at. True when none is left."""
    unused = index.documents.unused(reusable_too=reusable_too)
    return _in_batches(index, unused, index.documents.remove_if_unused, deadline)


def queue_outdated(index: Index, settings: Settings) -> None:
    """Queue the files whose text was made by an older reader, or under other `excludes`."""
    for readers in index.documents.readers():
        if not is_current(readers, settings):
            with index.transaction():
                index.catalog_writer.requeue_made_by(readers)


def queue_unread(index: Index) -> None:
    """Once the readers have changed, queue the files that they could not read, whole or in part.

    A recipe follows only the extension, and a new reader may know a file by its content.
    """
    if index.catalog.meta("formats") != (checksum := formats_checksum()):
        with index.transaction():
            for document in index.documents.lacking_a_reader():
                index.catalog_writer.requeue_document(document)
            index.catalog.set_meta("formats", checksum)


def queue_outdated_ocr(index: Index, profile: Profile) -> None:
    """Queue the files whose pictures were read by older code, or with other languages."""
    labels = [label for label in index.ocr_cache.engines() if not is_final(label)]
    if not (labels and (setup := ocr_setup(profile))):
        return
    # Once for each setup, since the cache may hold a picture that no reader asks about any more.
    stamp = zlib.crc32(setup.label(is_whole=False).encode())
    if index.catalog.meta("ocr_setup") != stamp:
        with index.transaction():
            for label in filterfalse(setup.is_current, labels):
                for document in index.ocr_cache.documents_read_by(label):
                    index.catalog_writer.requeue_document(document)
            index.catalog.set_meta("ocr_setup", stamp)


def mask_again(index: Index, deadline: Deadline) -> bool:
    """Bring stored text up to the current masking rules. True when that is done."""
    outdated = index.documents.with_outdated_masking()
    return _in_batches(index, outdated, partial(_mask_document, index), deadline)


def _mask_document(index: Index, document: int) -> None:
    if not (stored := index.documents.get(document)):
        return
    before = list(index.documents.as_stored(document))
    after = list(masked_again(before))
    if after != before:
        index.documents.replace_text(document, list(with_new_starts(after)))
        index.catalog.set_meta("erased", -1)  # have the old text erased, as after a forget
    if index.fields.mask_again(document):
        index.catalog.set_meta("erased", -1)
    # The old rules may have removed text that the new ones allow, and only the file still has it.
    # So a document is extracted again if anything in it was masked or refused.
    if (
        stored.reason == SECRET_CONTENT
        or any("(refused" in gap for gap in stored.gaps)
        or any(MASK in each.text or MASK in each.heading for each in after)
    ):
        index.ocr_cache.drop_for_document(document)
        index.catalog_writer.requeue_document(document)
    index.documents.set_masking_current(document)


def update_terms(index: Index, deadline: Deadline) -> bool:
    """Index stored text again if the word rules have changed. True when all is searchable."""
    if index.catalog.meta("word_rules") != RULES_VERSION:
        with index.transaction():
            index.documents.unindex_all()
            for folder in list(index.catalog.all_folders()):
                index.catalog_writer.index_names(folder)
            index.catalog.set_meta("word_rules", RULES_VERSION)
    return _in_batches(index, index.documents.unindexed(), index.documents.reindex_terms, deadline)


def update_dates(index: Index, deadline: Deadline) -> bool:
    """Date names and stored text again if the date rules have changed. True when that is done."""
    catalog, last_done = index.catalog, f"dated_by_rules_{DATE_RULES_VERSION}"
    if catalog.meta("date_rules") == DATE_RULES_VERSION:
        return True

    def update_one(document: int) -> None:
        index.documents.update_dates(document)
        catalog.set_meta(last_done, document)

    remaining = index.documents.ids_after(int(catalog.meta(last_done)))
    if not _in_batches(index, remaining, update_one, deadline):
        return False
    with index.transaction():
        index.catalog_writer.update_all_dates()
        index.date_guesses.unsettle_all()
        catalog.set_meta("date_rules", DATE_RULES_VERSION)
    return True


def add_missing_fields(index: Index, deadline: Deadline) -> bool:
    """Make the fields of migrated documents from their stored text. True when all have them."""
    missing = index.fields.missing()
    return _in_batches(index, missing, partial(add_from_stored_text, index), deadline)


def settle_dates(index: Index, deadline: Deadline) -> bool:
    """Guess ambiguous dates again in the folders that have changed. True when that is done."""
    settle = partial(settle_folder, index, current_region(index))
    return _in_batches(index, index.date_guesses.unsettled_folders(), settle, deadline)


def erase_forgotten(index: Index, data: Path, deadline: Deadline) -> bool:
    """Leave no trace in the data files of what the user has forgotten. True once none is left."""
    catalog, writer = index.catalog, index.catalog_writer
    if catalog.meta("erased") == load_choices(data).forgets:
        return True
    with index.transaction():
        choices = load_choices(data)
        files = list(catalog.all_files())
        forgotten = [file for file in files if not choices.covers(file.path, file.target)]
        writer.remove_files(forgotten)
        writer.remove_folders([f for f in catalog.all_folders() if not choices.covers(f.path)])
        writer.set_unwalked(filter(choices.covers, catalog.unwalked()))
        if len(forgotten) == len(files):
            index.documents.unindex_all()  # far quicker than one document at a time
    if not drop_unused(index, deadline):
        return False
    with index.transaction():
        index.ocr_cache.drop_unused()
    if not (_merge(index, deadline) and index.scrub_files()):
        return False
    index.save_meta("erased", choices.forgets)
    return True


def compact(index: Index, deadline: Deadline) -> None:
    """Once much has changed, merge the terms and free disk space, as far as time allows.

    A merged index answers faster, and only merging drops what was deleted.
    """
    is_due = index.catalog.meta("churn") > index.documents.totals().passages * _MERGE_THRESHOLD
    if is_due and not deadline.passed() and _merge(index, deadline):
        while index.vacuum_step():
            if deadline.passed():
                return
        index.save_meta("churn", 0)


def _merge(index: Index, deadline: Deadline) -> bool:
    while True:
        with index.transaction():
            if not index.term_writer.merge_step():
                return True
        if deadline.passed():
            return False


def _in_batches(
    index: Index, documents: list[int], task: Callable[[int], None], deadline: Deadline
) -> bool:
    """Do `task` for each document, in short transactions. Returns True if all were done."""
    documents.sort(reverse=True)  # taken from the end: FTS5 is quickest with rising ids
    while documents:
        due = Deadline(_SECONDS_PER_TRANSACTION)
        with index.transaction():
            while documents:
                task(documents.pop())
                if due.passed():
                    break
        if deadline.passed():
            break
    return not documents
