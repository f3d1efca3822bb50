"""Turns a file into passages and terms. This runs in a worker, never in Hermes's process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from ...extractors.formats import PICTURES, format_of
from ...extractors.model import Document, Limits, Section, Unreadable
from ..privacy.secret_names import is_suspect_name
from ..store import text_blocks
from ..store.schema import PASSAGE_BITS, Content
from ..support.deadline import Deadline
from ..support.skip_reasons import SECRET_CONTENT
from ..text.document_date import content_dates, opening_of
from ..text.near_duplicates import near_duplicate_key
from ..text.passages import Passage, printable, split_text
from .fields import amount_in, day_facts, front_matter_facts, stored_fields
from .labels import masked_label
from .messages import OCR_FAILED, Ask, Job, Outcome
from .ocr import OcrStatus, add_picture_text
from .reading import NotRead, Parser, read
from .recipes import readers_of
from .splitting import Splitter, masked_passages
from .suspect_files import MemberPolicy, holds_secret

_MAX_PASSAGES = 2**PASSAGE_BITS
_MAX_GAPS = 50
# After this long, a worker returns the outcomes it has and starts no more files of its batch.
_BATCH_SECONDS = 0.5


@dataclass(slots=True)
class _File:
    """One file on its way through the steps, with what they have made of it so far."""

    job: Job
    ask: Ask
    outcome: Outcome = field(default_factory=Outcome)  # the size, time and digest
    parse: Parser | None = None
    document: Document = field(default_factory=Document)
    ocr: OcrStatus = field(default_factory=OcrStatus)
    is_picture: bool = False
    passages: list[Passage] = field(default_factory=list)
    content: Content = field(default_factory=Content)
    result: Outcome | None = None  # once it is set, no further step is applied

    def apply(self, step: Callable[["_File"], Outcome | None]) -> None:
        """A step returns the file's final outcome, or None to let the file go on."""
        try:
            self.result = self.result or step(self)
        except NotRead as error:
            self.result = error.outcome
        except ImportError as error:
            self.result = Outcome(failure="missing_library", detail=error.name or "")
        except MemoryError:
            self.result = Outcome(failure="memory")

    def outcome_with_content(self) -> Outcome:
        failure = OCR_FAILED if self.ocr.failure else ""
        return self.outcome._replace(content=self.content, failure=failure, detail=self.ocr.failure)


def process_batch(jobs: list[Job], ask: Ask) -> list[Outcome]:
    """Everything that a worker does to a file, in order.

    Returns the outcomes of the first job, and of as many following ones as there is time for. Each
    question to the parent begins with the number of the job that it is about.
    """
    files, deadline = [], Deadline(_BATCH_SECONDS)
    for number, job in enumerate(jobs):
        files.append(file := _File(job, partial(ask, number)))
        file.apply(_read_bytes)
        file.apply(_extract)
        if deadline.passed():
            break
    # All files take one step before any takes the next. That keeps each step's code and tables in
    # the processor's cache, and saves about a tenth of a first index of small files.
    for step in (
        _mask_and_split,
        _make_terms,
        _compress,
        _find_dates,
        _find_amount,
        _make_fields,
        _make_near_duplicate_key,
    ):
        for file in files:
            file.apply(step)
    return [file.result or file.outcome_with_content() for file in files]


def _read_bytes(file: _File) -> Outcome | None:
    """Ends here if the file cannot be read, is a mailbox, or the index has its text."""
    file.outcome, file.parse = read(file.job, file.ask)
    is_new = file.parse and not file.ask("known", file.outcome.digest)
    return None if is_new else file.outcome


def _extract(file: _File) -> Outcome | None:
    """Parse the file, with OCR if the job asks for it. Ends here if it holds a credential."""
    job, members = file.job, MemberPolicy(file.job.excludes)
    limits = Limits(password=job.password, refuses=members.refuses)
    assert file.parse
    try:
        document = file.parse(limits)
        ocr = add_picture_text(document, job, file.outcome.digest, file.ask)
    except Unreadable as error:
        document, ocr = Document(), OcrStatus(unreadable=error)
    readers = readers_of(limits.used.readers, bool(limits.used.members), job.excludes)
    file.outcome = file.outcome._replace(is_unlocked=limits.used.password)
    if is_suspect_name(job.name) and holds_secret([Section(document.title), *document.sections]):
        return file.outcome._replace(content=Content(readers, reason=SECRET_CONTENT))
    members.drop_those_with_secrets(document)
    file.document, file.ocr, file.is_picture = document, ocr, limits.used.readers == {PICTURES.name}
    file.content = Content(readers, pictures=ocr.pictures, scans=ocr.scans, pages=document.pages)
    return None


def _mask_and_split(file: _File) -> Outcome | None:
    """Ends here, with the reason, if the file has no text."""
    split: Splitter = split_text
    if file.job.is_page:
        from ..wiki.page import cut_around_notes, extract_facts

        file.content = file.content._replace(facts=extract_facts(file.document))
        split = cut_around_notes
    elif format_of(file.job.name).name == "markdown":
        file.content = file.content._replace(facts=front_matter_facts(file.document))
    all_passages = masked_passages(file.document, file.job.chunk_chars, split)
    file.passages = list(islice(all_passages, _MAX_PASSAGES))
    characters = text_blocks.length_of(file.passages)
    if not any(passage.searched for passage in file.passages):
        reason, detail = _why_no_text(file.document, file.ocr, file.is_picture)
        file.content = file.content._replace(reason=reason, detail=masked_label(detail))
        return file.outcome_with_content()
    file.content = file.content._replace(
        characters=characters,
        gaps=_gaps(file.document, is_truncated=next(all_passages, None) is not None),
        tracked=[masked_label(place) for place in file.document.tracked[:_MAX_GAPS]],
        languages=tuple({passage.language for passage in file.passages}),
    )
    return None


def _make_terms(file: _File) -> None:
    file.content = file.content._replace(terms=text_blocks.terms_of(file.passages))


def _compress(file: _File) -> None:
    file.content = file.content._replace(blocks=list(text_blocks.pack(file.passages)))


def _find_dates(file: _File) -> None:
    dates = content_dates(file.passages, file.document.created)
    facts = [*file.content.facts, *day_facts(file.passages)]
    file.content = file.content._replace(dating=dates.pack(), facts=facts)


def _find_amount(file: _File) -> None:
    file.document.fields.amount = amount_in(file.passages)


def _make_fields(file: _File) -> None:
    references = [printable(each) for each in file.document.fields.references]
    fields = tuple(stored_fields(file.document))
    file.content = file.content._replace(fields=fields, references=references)


def _make_near_duplicate_key(file: _File) -> None:
    first_passages, opening = opening_of(file.passages)
    terms = " ".join(body for body, _ in file.content.terms[: len(first_passages) + 1])
    file.content = file.content._replace(likeness=near_duplicate_key(opening, terms).pack())


def _gaps(document: Document, *, is_truncated: bool) -> list[str]:
    """Phrases for the parts of the file whose text is missing."""
    gaps = [masked_label(gap) for gap in document.gaps[:_MAX_GAPS]]
    if len(document.gaps) > _MAX_GAPS:
        gaps.append(f"{len(document.gaps) - _MAX_GAPS:,} more parts")
    if is_truncated:
        gaps.append(f"the text after the first {_MAX_PASSAGES:,} passages")
    return gaps


def _why_no_text(document: Document, ocr: OcrStatus, is_picture_file: bool) -> tuple[str, str]:
    if ocr.unreadable and not ocr.pictures:
        return ocr.unreadable.reason, ocr.unreadable.detail
    if not any(section.pictures for section in document.sections):
        return "empty", ""
    detail = "" if ocr.pictures else ocr.unread_print or "OCR found no text in it"
    return "picture" if is_picture_file else "scan", detail
