"""Reads a OneNote section, page by page, without what was deleted or rewritten."""

import struct
from functools import partial
from uuid import UUID

from ..attachments import attach
from ..common.named_pages import PageNames
from ..common.properties import real_fields
from ..detect import ONENOTE_SECTION
from ..model import Document, Limits, Section, Unreadable
from . import package_store, revision_store
from .objects import CONTENT_ROOT, Store
from .page import CHILDREN, PAGES, Page

_PACKAGED = UUID("638DE92F-A6D4-4BC1-9A36-B3FC2511A5B7").bytes_le
_SECTION = 0x07
_PAGE_ERRORS = (EOFError, LookupError, RecursionError, TypeError, ValueError, struct.error)


def read(data: bytes, limits: Limits) -> Document:
    store = _store(data)
    section = store.space(store.root)
    every_series = section.linked(section.root(CONTENT_ROOT).properties, CHILDREN)
    listed = [name for series in every_series for name in series.properties.get(PAGES, ())]
    pages, gaps = [], set()
    for name in dict.fromkeys(listed):
        try:
            pages.append(Page(store.space(name), limits))
        except _PAGE_ERRORS:
            gaps.add("damaged pages")
    if not pages and (gaps or every_series or section.root(CONTENT_ROOT).kind != _SECTION):
        raise Unreadable("damaged", "no page could be read")
    pages = [page for page in pages if not page.is_deleted]
    document = Document(gaps=sorted(gaps.union(*(page.gaps for page in pages))))
    if pages:
        document.created = min((page.created for page in pages if page.created), default="")
        document.fields = real_fields(pages[0].author)
    names = PageNames()
    for page in pages:
        text, where, pictures = "\n".join(page.lines), names.place(page.title), (*page.pictures,)
        document.sections.append(Section(text, where, heading=page.title, pictures=pictures))
        for name, content in page.files:
            attach(document, name, len(content), partial(bytes, content), limits)
    return document


def _store(data: bytes) -> Store:
    if not data.startswith(ONENOTE_SECTION):
        raise Unreadable("damaged", "it is not a OneNote section")
    # Some downloads have the desktop format's header and log, and then the package.
    for start in (0, revision_store.log_end(data)):
        if data[start + 48 : start + 64] == _PACKAGED:
            return package_store.read_store(memoryview(data)[start:])
    return revision_store.read_store(data)
