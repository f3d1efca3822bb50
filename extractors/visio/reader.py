"""Reads a Visio drawing, page by page."""

from ..common.named_pages import PageNames
from ..model import Document, Limits, Section
from ..office.collector import with_author
from ..office.ooxml import Package, Part
from .page import Page
from .shapes import Masters, V


def read(data: bytes, limits: Limits) -> Document:
    package = Package(data, limits, "document")
    masters, names = Masters(package.main), PageNames()
    comments = _comments(package.main)
    sections = []
    for pages in package.main.related("pages"):
        for entry in pages.xml().iterfind(V + "Page"):
            if (link := entry.find(V + "Rel")) is None or not (part := pages.follow(link)):
                continue
            name = entry.get("Name") or entry.get("NameU", "")
            where, text = names.place(name), "\n".join(Page(entry, part, masters).lines())
            pictures = package.collector.take_pictures()
            sections.append(Section(text, where, heading=name, pictures=pictures))
            remarks = "\n".join(text for page, text in comments if page == entry.get("ID"))
            sections.append(Section(remarks, f"{where}, comments", heading=name))
    return package.collector.document(sections, package.title())


def _comments(main: Part) -> list[tuple[str | None, str]]:
    """Each with the id of its page."""
    comments = []
    for part in main.related("comments"):
        root = part.xml()
        authors = {each.get("ID"): each.get("Name") for each in root.iter(V + "AuthorEntry")}
        comments += [
            (each.get("PageID"), with_author(authors.get(each.get("AuthorID")), each.text or ""))
            for each in root.iter(V + "CommentEntry")
        ]
    return comments
