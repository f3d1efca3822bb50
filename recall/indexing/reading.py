"""How does one file become passages? This runs in a worker, never in Hermes's process."""

import hashlib
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from ...extractors.formats import extract
from ...extractors.model import Document, Limits, Unreadable
from ..store import blocks
from ..store.schema import PASSAGE_BITS, Content
from ..text.masking import mask
from ..text.passages import PART_CHARS, Passage, cut, printable
from . import disk
from .jobs import GONE, Job, Outcome, size_detail

_MOST_PASSAGES = 2**PASSAGE_BITS
_LONGEST_LABEL = 500
# Never follow a link put there since the check, and never wait on a pipe.
_CAREFULLY = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read(job: Job, is_known: Callable[[bytes], bool]) -> Outcome:
    try:
        checked = os.lstat(job.path)
        if not stat.S_ISREG(checked.st_mode):
            return Outcome(failure=GONE)
        if disk.is_placeholder(checked):
            return Outcome(failure="placeholder")
        if checked.st_size > job.max_bytes:
            return Outcome(failure="too_large", detail=size_detail(job.max_bytes))
        with open(os.open(job.path, os.O_RDONLY | _CAREFULLY), "rb") as file:
            opened = os.fstat(file.fileno())
            if os.path.realpath(job.path) != job.path or not os.path.samestat(checked, opened):
                return Outcome(failure=GONE)
            data = file.read(opened.st_size)
    except (FileNotFoundError, NotADirectoryError):
        return Outcome(failure=GONE)
    except OSError as error:
        return Outcome(failure="no_access", detail=error.strerror or "")
    digest = hashlib.sha256(data).digest()[:20]
    try:
        content = None if is_known(digest) else _content(data, job)
    except ImportError as error:
        return Outcome(failure="missing_library", detail=error.name or "")
    except MemoryError:
        return Outcome(failure="memory")
    return Outcome(opened.st_size, disk.mtime_ns(opened), digest, content)


def _content(data: bytes, job: Job) -> Content:
    try:
        document = extract(data, job.name, Limits())
    except Unreadable as error:
        return Content(0, [], [], [], error.reason, _label(error.detail))
    remaining = passages_of(document, job.chunk_chars)
    passages = list(islice(remaining, _MOST_PASSAGES))
    gaps = [_label(gap) for gap in document.gaps]
    if next(remaining, None):
        gaps.append(f"the text after the first {_MOST_PASSAGES:,} passages")
    if not passages:
        return Content(0, [], [], [], "empty")
    characters = passages[-1].start + len(passages[-1].text)
    return Content(characters, list(blocks.pack(passages)), blocks.terms_of(passages), gaps)


def passages_of(document: Document, size: int) -> Iterator[Passage]:
    """The document's text, masked and cut."""
    start, previous = 0, ""
    title = _label(document.title)
    seen: Counter[str] = Counter()
    for section in document.sections:
        where, heading = _label(section.where), _label(section.heading)
        if not section.unit:
            # A citation must lead to one place, though two headings may read the same.
            seen[where.casefold()] += 1
            where += f" ({seen[where.casefold()]})" if seen[where.casefold()] > 1 else ""
        lead = _lead(where if where != previous else "", is_first=not start)
        number, into_place, previous = section.first, 0, where
        for piece in cut(mask(printable(section.text)).rstrip(), size):
            start += len(lead)
            part = into_place // PART_CHARS + 1
            headings = f"{title} > {heading}".strip(" >") if title not in heading else heading
            yield Passage(lead, start, piece, where, section.unit, number, part, headings)
            start, title, lead = start + len(piece), "", ""
            if section.unit and "\n" in piece:
                number, into_place = number + piece.count("\n"), len(piece.rpartition("\n")[2])
            else:
                into_place += len(piece)


def _lead(where: str, is_first: bool) -> str:
    """A mark that tells a reader of the text where a new place begins. A heading is its own."""
    if is_first:
        # The first place is told along with the text, but a sheet's name is part of the text.
        return f"[{where}]\n" if where.startswith("sheet ") else ""
    return f"\n\n[{where}]\n" if where and not where.startswith("section ") else "\n\n"


def _label(text: str) -> str:
    return " ".join(mask(printable(text)).split())[:_LONGEST_LABEL] if text else ""
