"""Lists what a document has to show, and chooses among that by a place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....extractors.formats import format_of
from ....extractors.model import Document, Picture, Section, Source
from ..labels import masked_label

_SLIDE_FORMATS = ("slides", "legacy_slides")
_PICTURE = re.compile(r"(?:^|, )(?:picture(?: [^,]+)?|page \d+)$")
_NUMBERED = re.compile(r"(?:(?:page|slide) )?(\d{1,9})(?:, .*)?")


class Pages(NamedTuple):
    """A file whose pages or slides can be drawn."""

    where: str  # empty for the outermost file
    source: Source
    sections: list[Section]  # its own, without those of the files inside it

    @property
    def is_pdf(self) -> bool:
        return self.source.extension == "pdf"

    @property
    def unit(self) -> str:
        extension = self.source.extension
        is_deck = extension in ("odp", "otp") or format_of(f"a.{extension}").name in _SLIDE_FORMATS
        return "slide" if is_deck else "page"

    def place(self, number: int) -> str:
        return joined(self.where, f"{self.unit} {number}")

    def number_in(self, where: str) -> int | None:
        """The page or slide that a place in this file names, if it names one."""
        found = _NUMBERED.fullmatch(_key(where)[len(_key(self.where)) :].lstrip(", "))
        return int(found[1]) if found else None


class Figure(NamedTuple):
    """A picture file, a page of a TIFF, or a picture in a document other than a PDF."""

    where: str
    picture: Picture
    text_at: str  # the place that has its text


View = Pages | Figure


def views_of(document: Document) -> list[View]:
    """In the document's order."""
    return list(_views(document.sections))


def _views(sections: list[Section]) -> Iterator[View]:
    files: list[Pages] = []  # the current file, after those that it is inside
    for section in sections:
        where = masked_label(section.where)
        while files and not is_within(where, files[-1].where):
            files.pop()
        if source := section.source:
            files.append(Pages(where, source, []))
            if source.data and source.extension not in ("ods", "ots"):
                yield files[-1]
            continue
        files[-1].sections.append(section)
        # A PDF's pictures are seen on their pages.
        for number, picture in enumerate(() if files[-1].is_pdf else section.pictures, 1):
            is_alone = not section.text and files[-1].unit == "page" and len(section.pictures) == 1
            is_named = is_alone and _PICTURE.search(where)
            yield Figure(where if is_named else joined(where, f"picture {number}"), picture, where)


def named(views: list[View], where: str) -> View | None:
    """The picture at exactly this place, or the file whose page or slide it is."""
    exact = next((view for view in views if _key(view.where) == _key(where)), None)
    around = containing(views, where)
    is_page = around and around.number_in(where) is not None and ", picture " not in _key(where)
    return exact or (around if is_page else None)


def pages_with(views: list[View], figure: Figure) -> list[str]:
    """The places of a TIFF's pages, if the figure is one of them."""
    file, is_page, _ = figure.where.rpartition("page ")
    page = re.compile(rf"{re.escape(file)}page \d+")
    return [view.where for view in views if is_page and page.fullmatch(view.where)]


def first_within(views: list[View], where: str) -> View | None:
    return next((view for view in views if is_within(view.where, where)), None)


def containing(views: list[View], where: str) -> Pages | None:
    """The file with pages that this is a place of, and not merely a place in an attachment of."""
    around = [v for v in views if isinstance(v, Pages) and is_within(where, v.where)]
    if not around or _key(where)[len(_key(around[-1].where)) :].lstrip(", ").startswith(
        "attachment "
    ):
        return None
    return around[-1]


def is_within(where: str, outer: str) -> bool:
    return not outer or f"{_key(where)}, ".startswith(f"{_key(outer)}, ")


def joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _key(where: str) -> str:
    return " ".join(where.casefold().split())
