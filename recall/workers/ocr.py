"""Adds the text of a document's pictures to its sections. This runs in a worker."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...extractors.layout.text_tables import table_spans
from ...extractors.model import Document, Picture, Section, Unreadable
from ..privacy.masking.mask import mask
from ..support.skip_reasons import UNREAD_PRINT, explain
from ..support.wording import listed
from .messages import Ask, Job, Verdict

# After this many failures in one file, the engine is at fault rather than the pictures.
_MAX_FAILURES = 3
# A recognised line that is this similar to a typed line is the same line with OCR errors.
_MIN_SIMILARITY = 0.85
# In a picture's cached text, this is followed by why some of its print was not read.
_BEFORE_CAUSE = "\f"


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
    for index, section in enumerate(document.sections):
        for picture in section.pictures:
            if picture not in texts:
                status.pictures += 1
                status.scans += picture.is_scan
            # What older OCR read serves until the picture has been read again.
            cached = texts.get(picture, outdated.get(picture))
            recognised, _, cause = (cached or "").partition(_BEFORE_CAUSE)
            if recognised:
                section = merge_picture_text(section, picture, recognised)
                document.sections[index] = section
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
    failures = 0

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
            elif verdict == Verdict.RECOGNISE and failures < _MAX_FAILURES:
                text, cause = reader.recognise(picture, engine)
                texts[picture] = mask(text) + (_BEFORE_CAUSE + cause if cause else "")
                ask("picture_text", texts[picture], not cause)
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


def merge_picture_text(section: Section, picture: Picture, recognised: str) -> Section:
    """The section with the picture's text, leaving out lines that the section has already."""
    typed = _letters(section.text)
    known = [_letters(line) for line in section.text.split("\n")]
    # In a scan, a near miss is an OCR error. In a figure it may be another year or amount.
    lines = [
        line
        for line in recognised.split("\n")
        if not (letters := _letters(line))
        or (
            _is_new(letters, typed)
            and not (picture.is_scan and get_close_matches(letters, known, 1, _MIN_SIMILARITY))
        )
    ]
    lines = list(filter(None, lines))
    first = section.text.count("\n") + 1 if section.text else 0
    tables = table_spans(lines, first) if picture.is_scan else ()
    text = "\n".join(filter(None, [section.text, *lines]))
    return replace(section, text=text, spans=(*(section.spans or ()), *tables) or section.spans)


def _letters(text: str) -> str:
    """Only the letters and digits, since engines differ most in spaces, quotes and dashes."""
    return "".join(filter(str.isalnum, text.casefold()))


def _is_new(line: str, typed: str) -> bool:
    return line not in typed or (len(line) < 8 and line != typed)
