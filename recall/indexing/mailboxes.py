"""Turns a mailbox's listing into a row for each message. They are then extracted like files."""

import os
import time
from contextlib import suppress

from ...extractors.formats import MAILBOX, PLAIN, format_of
from ...extractors.mail.stores import HEAD_BYTES, Listed, store_kind
from ..errors import StoreError
from ..profile import Profile
from ..settings import Settings
from ..store.index import Index, open_for_read
from ..store.mailboxes import MessageEntry
from ..store.schema import NOTHING_PENDING, File
from ..support import file_status, fs
from ..text.document_date import ContentDates
from ..workers import messages, recipes
from ..workers.messages import Outcome


def is_mailbox(resolved: str) -> bool:
    """Whether a file that the policy admits begins as a mailbox does. It may have any name."""
    name = os.path.basename(resolved)
    if format_of(name) in (PLAIN, MAILBOX):
        flags = os.O_RDONLY | file_status.SAFE_OPEN_FLAGS
        with suppress(OSError), open(fs.open(resolved, flags), "rb") as stream:
            return bool(store_kind(stream.read(HEAD_BYTES), name))
    return False


def stored_listing(profile: Profile, path: str) -> list[tuple[int, bytes, int, int, int, int]]:
    with suppress(StoreError), open_for_read(profile.data) as index:
        return index.mailboxes.listing(path)
    return []


def listed(message: File) -> Listed:
    place = message.message_location, message.size
    sent = message.mtime_ns // 10**9
    return Listed(message.message, message.message_key, *place, sent, message.message_checksum)


def save_listing(index: Index, mailbox: File, outcome: Outcome, settings: Settings) -> int:
    """Returns how many messages are gone. Call this inside a transaction."""
    name = os.path.basename(mailbox.target or mailbox.path)
    recipe = recipes.recipe_for(name, settings, is_page=False, is_message=True)
    limit, now = messages.max_bytes(settings), time.time()

    def entry(message: Listed) -> MessageEntry:
        number, key, location, size, sent, checksum = message
        mtime_ns = sent * 10**9 if 0 < sent <= now else outcome.mtime_ns
        state = (
            (recipe, "", "") if size <= limit else ("", "too_large", messages.size_detail(limit))
        )
        return MessageEntry(number, key, location, size, mtime_ns, checksum, *state)

    gone = index.mailboxes.save(mailbox, (entry(Listed(*each)) for each in outcome.messages or ()))
    # If it was indexed as one document, that goes on answering until the messages are read.
    document = mailbox.document if outcome.messages else None
    saved = mailbox._replace(size=outcome.size, mtime_ns=outcome.mtime_ns, document=document)
    saved = saved._replace(
        pending=NOTHING_PENDING, reason="", detail="", read_failure="", read_failures=0
    )
    index.catalog_writer.save_extraction(saved, None if document else ContentDates())
    return gone


def queue_if_limit_changed(index: Index, settings: Settings) -> None:
    """`max_file_mb` decides which messages are read, and the walk sees only their mailbox."""
    limit = messages.max_bytes(settings)
    if index.catalog.meta("message_limit") != limit:
        with index.transaction():
            index.mailboxes.list_all_again()
            index.catalog.set_meta("message_limit", limit)
