"""Adds the text of a document's pictures to its sections. This runs in a worker."""

import functools
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...extractors.model import Document, Picture, Section, Span, Unreadable
from ...extractors.ocr.tables import OpenTable
from ..support.skip_reasons import UNREAD_PRINT, explain
from ..support.wording import listed
from . import ocr_text
from .messages import Ask, Job, Verdict

# After this many failures in one file, the engine is at fault rather than the pictures.
_MAX_FAILURES = 3
# A recognised line that is this similar to a typed line is the same line with OCR errors.
_MIN_SIMILARITY = 0.85


@dataclass(slots=True)
class OcrStatus:
    """What OCR has still to do for a document, and what went wrong."""

    pictures: int = 0  # how many still need OCR
    scans: int = 0  # how many of those are whole pages
    failure: str = ""  # why OCR failed, if it did
    unreadable: Unreadable | None = None  # why the file or a picture can never give text
    unread_print: str = ""  # a phrase for print that OCR saw and could not read, with the cure


def add_picture_text(document: Document, job: Job, digest: bytes, ask: Ask) -> OcrStatus:
    """Add the pictures' text if the job is for OCR, and count the pictures that still need it."""
    status = OcrStatus()
    has_pictures = any(section.pictures for section in document.sections)
    texts: dict[Picture, str | None] = {}
    outdated: dict[Picture, str] = {}
    if has_pictures and (job.ocr or ask("has_picture_text", digest)):
        texts, outdated = _recognise(document, job, digest, ask, status)
    scans, blank, illegible = [], [], defaultdict(list)
    for index, picture, lines, spans in _in_order(document, texts, outdated, ask):
        section = document.sections[index]
        document.sections[index] = merge_picture_text(section, picture, "\n".join(lines), spans)
    for section in document.sections:
        for picture in section.pictures:
            if picture not in texts:
                status.pictures += 1
                status.scans += picture.is_scan
            cached = texts.get(picture, outdated.get(picture))
            recognised, cause, *_ = ocr_text.decode(cached or "")
            if cause:
                illegible[cause].append(section.where)
            elif picture.is_scan and not recognised and picture not in texts:
                scans.append(section.where)
            elif picture.is_scan and cached == "":
                blank.append(section.where)
    for cause, places in illegible.items():
        status.unread_print = f"{UNREAD_PRINT} in {listed(places, 8)}: {cause}"
        document.gaps.insert(0, status.unread_print)
    if blank:
        document.gaps.insert(0, f"scans in which OCR found no text ({listed(blank, 8)})")
    if scans:
        document.gaps.insert(0, f"scans that wait for OCR ({listed(scans, 8)})")
    return status


def _in_order(
    document: Document, texts: dict[Picture, str | None], outdated: dict[Picture, str], ask: Ask
) -> Iterator[tuple[int, Picture, list[str], list[Span]]]:
    """The lines and spans of each picture that has text, with the index of its section."""
    table, owner = OpenTable(), ""
    for index, section in enumerate(document.sections if texts or outdated else ()):
        if (file := section.where.rpartition("page ")[0]) != owner or "page " not in section.where:
            table, owner = OpenTable(), file
        for picture in section.pictures:
            before = table if picture.is_scan else OpenTable()
            # What older OCR read serves until the picture has been read again.
            cached = texts.get(picture, outdated.get(picture))
            if cached == "":
                continue  # the blank back of a sheet ends no table
            page = ocr_text.decode(cached or "")
            if page.tables and (masked := ocr_text.masked(page, copy(before))) != page:
                # It was read before the page whose headings show that it has secrets.
                ask("picture_masked", picture.identity(), ocr_text.encode(page := masked))
            lines, spans = before.read(page)
            if not (texts.get(picture) and page.text):
                before.restart(is_unknown=True)
            if page.text:
                yield index, picture, lines, spans if picture.is_scan else []
        if not any(picture.is_scan for picture in section.pictures):
            roles = {span.role for span in section.spans or ()}
            table.restart(is_unknown=bool(roles & {"table", "rows"}))


def _recognise(
    document: Document, job: Job, digest: bytes, ask: Ask, status: OcrStatus
) -> tuple[dict[Picture, str | None], dict[Picture, str]]:
    """The text of each picture that was dealt with (None if it can never give any), and older text.

    The parent decides about each picture, because it holds the OCR cache and the deadline.
    """
    from ...extractors.ocr import engines, lines, reader

    engine = functools.cache(lambda: engines.choose(job.tesseract, job.languages))
    pictures = [(each.where, picture) for each in document.sections for picture in each.pictures]
    start = next((n for n, (where, _) in enumerate(pictures) if _is_at(where, job.start_at)), 0)
    texts: dict[Picture, str | None] = {}
    outdated: dict[Picture, str] = {}
    deferred: list[tuple[str, Picture]] = []
    failures, table = 0, OpenTable()

    def attempts() -> Iterator[tuple[str, Picture, int]]:
        yield from ((where, picture, 0) for where, picture in pictures[start:] + pictures[:start])
        remaining = len(pictures) - len(texts)
        # In random order, or a picture that always crashes the worker would block the rest.
        for where, picture in random.sample(deferred, len(deferred)):
            yield where, picture, remaining

    for where, picture, remaining in attempts():
        try:
            identity = picture.identity()
            verdict, text = ask("picture", digest, identity, remaining, _is_at(where, job.start_at))
            if text:
                outdated[picture] = text
            if verdict == Verdict.DEFER:
                deferred.append((where, picture))
            elif verdict == Verdict.KNOWN:
                texts[picture] = text
                if text:
                    table.read(ocr_text.decode(text))
            elif verdict == Verdict.RECOGNISE and failures < _MAX_FAILURES:
                page = reader.recognise(picture, engine)
                page = ocr_text.masked(page, table) if page.text else page
                texts[picture] = ocr_text.encode(page)
                ask("picture_text", texts[picture], not page.unread)
        except Unreadable as error:
            texts[picture], status.unreadable = None, error
            document.gaps.append(f"a picture in {where} ({explain(error.reason)})")
        except MemoryError:
            raise
        except Exception as error:  # noqa: BLE001 - engines fail in every way; it is tried again
            failures += 1
            status.failure = _cause(error, lines.EngineError)
            ask("picture_text", None)
    return texts, outdated


def _is_at(where: str, wanted: str) -> bool:
    """Whether `wanted` is this place, or the attachment or message that it lies in."""
    return bool(wanted) and f"{where.lower()},".startswith(f"{wanted},")


def _cause(error: Exception, engine_error: type[Exception]) -> str:
    if isinstance(error, ImportError):
        return f"the {error.name} package is not installed"
    return str(error) if isinstance(error, engine_error) else type(error).__name__


def merge_picture_text(
    section: Section, picture: Picture, recognised: str, spans: Sequence[Span] = ()
) -> Section:
    """The section with the picture's text, leaving out lines that the section has already."""
    typed = _letters(section.text)
    known = [_letters(line) for line in section.text.split("\n")]
    # In a scan, a near miss is an OCR error. In a figure it may be another year or amount.
    lines = {
        number: line
        for number, line in enumerate(recognised.split("\n"))
        if line
        and (
            not (letters := _letters(line))
            or (
                _is_new(letters, typed)
                and not (picture.is_scan and get_close_matches(letters, known, 1, _MIN_SIMILARITY))
            )
        )
    }
    above, kept = section.text.count("\n") + 1 if section.text else 0, list(lines)
    moved = [
        span._replace(first=above + first, end=above + end)
        for span in spans
        if (first := bisect_left(kept, span.first)) < (end := bisect_left(kept, span.end))
    ]
    text = "\n".join(filter(None, [section.text, *lines.values()]))
    return replace(section, text=text, spans=(*(section.spans or ()), *moved) or section.spans)


def _letters(text: str) -> str:
    """Only the letters and digits, since engines differ most in spaces, quotes and dashes."""
    return "".join(filter(str.isalnum, text.casefold()))


def _is_new(line: str, typed: str) -> bool:
    return line not in typed or (len(line) < 8 and line != typed)
