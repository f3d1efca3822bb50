"""Writes PDFs whose lines have a place, a size and a weight, with bookmarks, tags and labels."""

from typing import NamedTuple

from simple_pdf import assemble, page_objects, stream

_BOLD = b"/F2 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>"
PROSE = "The parties have read this part with care, and they agree to all of it."


class Text(NamedTuple):
    """A line, or a tuple of cells. Without `y`, it stands under the one before."""

    words: str | tuple[str, ...]
    size: float = 10
    is_bold: bool = False
    y: float = 0  # from the bottom of the page
    tag: str = "P"


def heading(words, size=16):
    return Text(words, size, is_bold=True)


def header(words):
    return Text(words, 8, y=815)


def footer(words):
    return Text(words, 8, y=25)


def typeset(pages, bookmarks=(), labels=b"", is_tagged=False):
    """Each page is a list of `Text`s or their words. A bookmark is a title, page and children."""
    pages = [[line if isinstance(line, Text) else Text(line) for line in page] for page in pages]
    objects = page_objects([b""] * len(pages))
    for index, page in enumerate(pages):
        own = objects[3 + 2 * index].replace(b"/F1 3 0 R", b"/F1 3 0 R " + _BOLD)
        objects[3 + 2 * index] = own[:-2] + b"/StructParents %d >>" % index
        objects[4 + 2 * index] = stream(b"\n".join(_commands(page)))
    catalog = b"/PageLabels << /Nums [%b] >> " % labels if labels else b""
    if bookmarks:
        objects.append(b"")
        root = len(objects)
        objects[root - 1] = b"<< %b >>" % _add_bookmarks(objects, bookmarks, root)
        catalog += b"/Outlines %d 0 R " % root
    if is_tagged:
        catalog += b"/MarkInfo << /Marked true >> /StructTreeRoot %d 0 R" % _add_tags(
            objects, pages
        )
    objects[0] = objects[0][:-2] + catalog + b">>"
    return assemble(objects)


def _commands(lines):
    below = 770
    for number, (words, size, is_bold, y, tag) in enumerate(lines):
        below -= 0 if y else size * (1.8 if is_bold else 1.3)
        yield b"/%b << /MCID %d >> BDC" % (tag.encode(), number)
        for column, cell in enumerate([words] if isinstance(words, str) else words):
            place = 1 + is_bold, size, 50 + 135 * column, y or below, cell.encode()
            yield b"BT /F%d %g Tf %d %g Td (%b) Tj ET" % place
        yield b"EMC"


def _add_bookmarks(objects, bookmarks, parent):
    first = len(objects) + 1
    objects += [b""] * len(bookmarks)
    last = len(objects)
    for number, (title, page, *children) in enumerate(bookmarks, first):
        links = b"/Next %d 0 R " % (number + 1) if number < last else b""
        links += _add_bookmarks(objects, children, number) if children else b""
        entries = title.encode(), parent, 2 + 2 * page, links
        objects[number - 1] = b"<< /Title (%b) /Parent %d 0 R /Dest [%d 0 R /Fit] %b >>" % entries
    return b"/First %d 0 R /Last %d 0 R" % (first, last)


def _add_tags(objects, pages):
    root, by_page = len(objects) + sum(map(len, pages)) + 1, []
    for index, page in enumerate(pages):
        numbers = range(len(objects) + 1, len(objects) + 1 + len(page))
        by_page.append(b" ".join(b"%d 0 R" % number for number in numbers))
        objects += [
            b"<< /S /%b /P %d 0 R /Pg %d 0 R /K %d >>" % (line.tag.encode(), root, 4 + 2 * index, n)
            for n, line in enumerate(page)
        ]
    parents = b" ".join(b"%d [%b]" % each for each in enumerate(by_page))
    entries = b" ".join(by_page), parents
    objects.append(b"<< /Type /StructTreeRoot /K [%b] /ParentTree << /Nums [%b] >> >>" % entries)
    return root
