"""What did an office reader meet besides text, and what document does it all make?"""

import re
from dataclasses import dataclass, field

from .model import Document, Section, Unreadable

EMBEDDED_OBJECTS = "embedded objects"
UNSAVED_FORMULAS = "formulas with no saved result"
MISSING_PARTS = "parts that are missing from the file"
PICTURE_SLIDES = "slides that are only pictures"

# What programs and templates put in the title property when the author has not.
_STOCK_TITLE = re.compile(
    r"(untitled|title|no slide title|default|normal|blank|document|word document|presentation"
    r"|slide|book|workbook|sheet|folie|diapositiv[ae]|dia)[\s\d]*"
    r"|(\S+[ -]){0,2}powerpoint([ -]\S+)?|microsoft word - .*"
    r"|.*\.(doc|dot|xls|ppt|pot|od|rtf|tmp)\w?|\[.*\]|[\W\d]*",
    re.IGNORECASE,
)
_PAGE_LABEL = re.compile(
    r"(page|seite|p[aá]gina|sida|side|strona)? ?\d{0,3} ?((of|von|de|sur|di|van) ?\d{0,3})?",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Findings:
    gaps: set[str] = field(default_factory=set)
    pictures: int = 0

    def document(self, sections: list[Section], title: str) -> Document:
        sections = [section for section in sections if section.text.strip()]
        if self.pictures and not sections and EMBEDDED_OBJECTS not in self.gaps:
            raise Unreadable("scan")
        title = " ".join(title.split())
        return Document(sections, "" if _STOCK_TITLE.fullmatch(title) else title, sorted(self.gaps))


def margin_section(lines: list[str], where: str) -> Section:
    """Headers or footers, without the repeats and bare page numbers that their variants bring."""
    kept = (line for line in lines if not _PAGE_LABEL.fullmatch(" ".join(re.findall(r"\w+", line))))
    return Section("\n".join(dict.fromkeys(kept)), where)


def signed(author: str | None, text: str) -> str:
    """A comment under its author's name, which some programs have already typed into it."""
    return f"{author}: {text}" if author and text and not text.startswith(author) else text
