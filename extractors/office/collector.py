"""Collects what an Office reader finds besides text, and assembles the document."""

import re
from collections.abc import Iterable
from functools import partial
from zipfile import ZipFile

from ..attachments import attach
from ..common.outline import Block, outline_sections
from ..common.properties import created_in, fields_in, real_title
from ..common.safe_zip import read_member
from ..formats import PICTURES, format_of
from ..images import MIN_PICTURE_BYTES, picture, picture_sections
from ..model import Document, Limits, Picture, Section

EMBEDDED_OBJECTS = "embedded objects"
UNSAVED_FORMULAS = "formulas with no saved result"
MISSING_PARTS = "parts that are missing from the file"

_PAGE_LABEL = re.compile(
    r"(page|seite|p[aá]gina|sida|side|strona)? ?\d{0,3} ?((of|von|de|sur|di|van) ?\d{0,3})?",
    re.IGNORECASE,
)


class PartCollector:
    """Collects a package's gaps, pictures and embedded files. A part used twice is read once."""

    def __init__(self, archive: ZipFile, limits: Limits) -> None:
        self._archive, self._limits = archive, limits
        self.gaps: set[str] = set()
        self._seen: set[str] = set()
        self._pictures: list[Picture] = []
        self._embedded: list[str] = []

    def picture(self, member: str) -> None:
        is_raster = format_of(member) is PICTURES
        if is_raster and self._is_new(member) and self._size(member) >= MIN_PICTURE_BYTES:
            load = partial(read_member, self._archive, member)
            self._pictures.append(picture(load, self._limits))

    def embedded(self, member: str) -> None:
        if self._is_new(member):
            self._embedded.append(member)

    def take_pictures(self) -> tuple[Picture, ...]:
        """Remove and return the pictures collected so far, to cite them by their slide or sheet."""
        pictures, self._pictures = self._pictures, []
        return tuple(pictures)

    def document(self, sections: list[Section], title: str) -> Document:
        """A document of these sections, followed by the remaining pictures and embedded files."""
        sections = sections + picture_sections(self.take_pictures())
        document = Document(sections, real_title(title), created=created_in(self._archive))
        document.fields = fields_in(self._archive)
        for member in self._embedded:
            inner = Document()
            load = partial(read_member, self._archive, member)
            attach(inner, member.rpartition("/")[2], self._size(member), load, self._limits)
            document.sections += inner.sections
            # Office generates the names of embedded files, so the gap does not list them.
            if inner.gaps:
                self.gaps.add(EMBEDDED_OBJECTS)
        document.gaps = sorted(self.gaps)
        return document

    def _is_new(self, member: str) -> bool:
        is_new = member not in self._seen
        self._seen.add(member)
        return is_new

    def _size(self, member: str) -> int:
        return self._archive.getinfo(member).file_size


def header_footer_section(lines: Iterable[str], where: str) -> Section:
    """A section of headers or footers, without empty or repeated lines and bare page numbers."""
    kept = (line for line in lines if not _PAGE_LABEL.fullmatch(" ".join(re.findall(r"\w+", line))))
    return Section("\n".join(dict.fromkeys(kept)), where)


def word_sections(body: list[Block], stories: dict[str, list[str]]) -> list[Section]:
    """A text document's sections. `stories` has its notes, comments and header lines, by kind."""
    sections = outline_sections(body)
    for kind in ("footnote", "endnote", "comment"):
        for number, text in enumerate(stories.get(kind, []), 1):
            sections.append(Section(text, f"{kind} {number}"))
    for kind in ("header", "footer"):
        sections.append(header_footer_section(stories.get(kind, []), kind))
    return sections


def with_author(author: str | None, text: str) -> str:
    """A comment after its author's name, unless the text starts with that name already."""
    return f"{author}: {text}" if author and text and not text.startswith(author) else text
