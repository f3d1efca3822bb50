"""Masks a document's text and splits it into passages, each with the place that cites it."""

from collections import Counter
from collections.abc import Callable, Iterator

from ...extractors.model import Document, Section
from ..privacy.masking.mask import mask
from ..text.languages import ENGLISH, language_of
from ..text.link_addresses import without_addresses
from ..text.passages import PART_CHARS, Passage, printable
from ..text.struck_text import with_own_marks
from .labels import masked_label
from .page_splitting import PageSplitter

_MAX_TITLE_CHARS = 250

# Splits a text into pieces of about the given number of characters.
Splitter = Callable[[str, int], Iterator[str]]


def masked_passages(document: Document, size: int, split: Splitter) -> Iterator[Passage]:
    start, previous = 0, ""
    sections = [section for section in document.sections if section.text.strip()]
    title = masked_label(document.title)
    main_language = language_of(_language_sample(sections)) if sections else ENGLISH
    seen: Counter[str] = Counter()
    pages = PageSplitter(size)
    for section in sections:
        where, heading = masked_label(section.where), masked_label(section.heading)
        if section.spans is not None:
            lead = "\n" if where == previous else _lead(where, is_first=not start)
            if section.printed_page and lead.endswith("]\n"):
                lead += f"[printed page {masked_label(section.printed_page)}]\n"
            for passage in pages.split(section, where):
                headings = _headings(title, " > ".join(filter(None, [heading, passage.heading])))
                yield passage._replace(
                    lead=lead,
                    start=start + len(lead),
                    heading=headings if headings or start else _first_line(passage.searched),
                    language=language_of(without_addresses(passage.text), main_language),
                )
                start, title, lead, previous = start + len(lead) + len(passage.text), "", "", where
            continue
        if not section.unit:
            # A citation must lead to one place, though two headings may be the same.
            seen[where.casefold()] += 1
            where += f" ({seen[where.casefold()]})" if seen[where.casefold()] > 1 else ""
        lead = _lead(where if where != previous else "", is_first=not start)
        number, offset_in_place, previous = section.first, 0, where
        text = mask(printable(section.text)).rstrip()
        for piece in with_own_marks(split(text, size), text):
            start += len(lead)
            part = offset_in_place // PART_CHARS + 1
            headings = _headings(title, heading)
            if not (start > len(lead) or headings or section.unit == "row"):
                headings = _first_line(piece)
            language = language_of(without_addresses(piece), main_language)
            yield Passage(lead, start, piece, where, section.unit, number, part, headings, language)
            start, title, lead = start + len(piece), "", ""
            if section.unit and "\n" in piece:
                number, offset_in_place = number + piece.count("\n"), len(piece.rpartition("\n")[2])
            else:
                offset_in_place += len(piece)


def _headings(title: str, heading: str) -> str:
    return f"{title} > {heading}".strip(" >") if title not in heading else heading


def _language_sample(sections: list[Section]) -> str:
    """Some prose from the middle, since a document opens with addresses and titles."""
    text = sections[len(sections) // 2].text
    middle = max(len(text) // 2 - 300, 0)
    return " ".join([text[middle : middle + 600], *(each.text[:200] for each in sections[:20])])


def _first_line(text: str) -> str:
    """The first line, if it is short enough to serve as the title of a document without one."""
    line, _, rest = without_addresses(text).lstrip().partition("\n")
    return " ".join(line.split()) if rest and len(line) <= _MAX_TITLE_CHARS else ""


def _lead(where: str, is_first: bool) -> str:
    """The text between two sections, such as "[page 3]". A heading needs no such marker."""
    if is_first:
        # Results name the first place anyway, but a sheet's or attachment's name is content.
        return f"[{where}]\n" if where.startswith(("sheet ", "attachment ")) else ""
    return f"\n\n[{where}]\n" if where and not where.startswith("section ") else "\n\n"
