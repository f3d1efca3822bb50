"""Names the other messages in the thread of a message that is opened."""

import json
from contextlib import suppress
from itertools import accumulate

from ..errors import StoreError
from ..profile import Profile
from ..results import OpenResult, ThreadEntry
from ..store.documents import DocumentRow
from ..store.index import open_for_read
from ..store.schema import Content, File, StoredFields
from ..support.paths import display_path
from ..support.wording import add_note, plural, shortened
from .excerpt import MOST_CHARS, escaped_length
from .visible_index import Visible, visible

_MAX_CHARS = 3000
_MIN_CHARS = 500  # beside the longest text
_MAX_FOLLOWED = 300
_MAX_SENDER_CHARS = 60


def add_thread(profile: Profile, document: DocumentRow | Content, result: OpenResult) -> None:
    """Add `thread` to the result, if the document is a message that has others in the index."""
    with suppress(StoreError):  # a file opens without an index too
        own_id, message_ids = _message_ids(profile, document)
        if not message_ids:
            return
        with visible(profile) as index:
            files = _connected(index, message_ids)
            fields = index.fields.of(files)
        # A message that is kept twice is named once.
        distinct = {fields[each].message_id or str(each): each for each in sorted(files)[::-1]}
        distinct.pop(own_id or str(getattr(document, "id", "")), None)
        others = sorted(distinct.values(), key=lambda each: _order(files[each]))
        entries = [_entry(files[each], fields[each]) for each in others]
        sizes = accumulate(len(json.dumps(entry, ensure_ascii=False)) + 2 for entry in entries)
        room = min(_MAX_CHARS, MOST_CHARS - escaped_length(result["text"]) + _MIN_CHARS)
        if shown := entries[: sum(size <= room for size in sizes)]:
            result["thread"] = shown
        if left_out := len(entries) - len(shown):
            at_least = "at least " * (len(files) >= _MAX_FOLLOWED)
            add_note(result, f"Its thread has {at_least}{plural(left_out, 'later message')} too.")


def _message_ids(profile: Profile, document: DocumentRow | Content) -> tuple[str, set[str]]:
    """The message's own id, and all the ids that it names."""
    if isinstance(document, Content):
        own_id = StoredFields(*document.fields).message_id
        return own_id, {own_id, *document.references} - {""}
    with open_for_read(profile.data) as index:
        fields = index.fields.of([document.id]).get(document.id, StoredFields())
        return fields.message_id, set(index.fields.message_ids(document.id))


def _connected(index: Visible, message_ids: set[str]) -> dict[int, File]:
    """A file for each message of the thread. One that the asker may not see connects nothing."""
    files: dict[int, File] = {}
    seen, wanted = set(message_ids), message_ids
    while wanted and len(files) < _MAX_FOLLOWED:
        linked, wanted = index.fields.linked_to(wanted), set()
        for file in sorted(index.catalog.files_of(linked.keys() - files.keys(), []), key=_order):
            document = file.document or 0
            if document not in files and len(files) < _MAX_FOLLOWED and index.gate.admits(file):
                files[document] = file
                wanted.update(linked[document])
        wanted -= seen
        seen |= wanted
    return files


def _order(file: File) -> tuple[str, str, int]:
    return file.date, file.path, file.message


def _entry(file: File, fields: StoredFields) -> ThreadEntry:
    sender = shortened(fields.sender, _MAX_SENDER_CHARS)
    entry = ThreadEntry(path=display_path(file.path), sender=sender)
    if file.message:
        entry["where"] = f"message {file.message}"
    if file.date:
        entry["date"] = file.date
    return entry
