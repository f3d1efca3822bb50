"""How does the text of a document's pictures join its own? This runs in a worker."""

import functools
from collections import deque
from dataclasses import dataclass, replace

from ...extractors.model import Document, Picture, Section, Unreadable
from ..reasons import explain
from ..text.masking import mask
from ..wording import listed
from .jobs import Ask, Job, Verdict

# After this many, the engine is at fault rather than the pictures.
_FAILURES_IN_ONE_GO = 3


@dataclass(slots=True)
class Unread:
    pictures: int = 0
    scans: int = 0
    failure: str = ""  # why OCR failed, if it did
    broken: Unreadable | None = None  # of a picture that can never be read


def add_picture_text(document: Document, job: Job, digest: bytes, ask: Ask) -> Unread:
    """Add what OCR has read or, if the job allows, can read now. Returns what is left."""
    unread = Unread()
    texts = _recognise(document, job, digest, ask, unread) if job.ocr else {}
    scans = []
    for index, section in enumerate(document.sections):
        for picture in section.pictures:
            if picture in texts:
                section = document.sections[index] = _with_text(section, texts[picture])
            else:
                unread.pictures += 1
                scans += [section.where] if picture.is_scan else []
    unread.scans = len(scans)
    if scans:
        document.gaps.insert(0, f"scans that wait for OCR ({listed(scans, 8)})")
    return unread


def _recognise(
    document: Document, job: Job, digest: bytes, ask: Ask, unread: Unread
) -> dict[Picture, str]:
    from ...extractors.ocr import engines, reader

    engine = functools.cache(lambda: engines.choose(job.tesseract))
    placed = [(each.where, picture) for each in document.sections for picture in each.pictures]
    queue = deque((where, picture, False) for where, picture in placed)
    queue.rotate(-next((n for n, (where, _) in enumerate(placed) if where == job.start_at), 0))
    texts: dict[Picture, str] = {}
    failures = 0
    while queue:
        where, picture, is_put_off = queue.popleft()
        try:
            identity = picture.identity()
            verdict, text = ask("picture", digest, identity, is_put_off)
            if verdict == Verdict.LATER:
                queue.append((where, picture, True))
            elif verdict == Verdict.KNOWN:
                texts[picture] = text
            elif verdict == Verdict.READ and failures < _FAILURES_IN_ONE_GO:
                texts[picture] = mask(reader.text_of(picture, engine))
                ask("keep", texts[picture])
        except Unreadable as error:
            texts[picture], unread.broken = "", error
            document.gaps.append(f"a picture in {where} ({explain(error.reason)})")
        except MemoryError:
            raise
        except Exception as error:  # noqa: BLE001 - engines fail in every way; it is tried again
            failures += 1
            unread.failure = _cause(error, engines.EngineError)
            ask("keep", None)
    return texts


def _cause(error: Exception, own: type[Exception]) -> str:
    if isinstance(error, ImportError):
        return f"the {error.name} package is not installed"
    return str(error) if isinstance(error, own) else type(error).__name__


def _with_text(section: Section, seen: str) -> Section:
    """A drawn page also shows whatever text was typed on it, which must not come twice."""
    typed = "".join(section.text.casefold().split())
    lines = [line for line in seen.split("\n") if _is_new("".join(line.casefold().split()), typed)]
    return replace(section, text="\n".join(filter(None, [section.text, *lines])))


def _is_new(line: str, typed: str) -> bool:
    return line not in typed or (len(line) < 8 and line != typed)
