"""Writes PDFs whose text and lines stand exactly where a test puts them. y counts from the top."""

from hermes_recall.extractors.model import Limits
from hermes_recall.extractors.pdf import reader
from pdfminer.fontmetrics import FONT_METRICS
from simple_pdf import assemble, page_objects

_WIDTHS = FONT_METRICS["Helvetica"][1]
_HEIGHT = 842


def width(words, size=10):
    return sum(_WIDTHS.get(letter, 556) for letter in words) * size / 1000


def put(x, y, words, align="left", size=10, spacing=0):
    """`align` says which edge is at `x`. `spacing` widens each space, as justified text does."""
    x -= {"left": 0, "centre": 0.5, "right": 1}[align] * width(words, size)
    escaped = words.replace("(", "\\(").replace(")", "\\)").encode("cp1252")
    return b"BT /F1 %g Tf %g Tw %g %g Td (%b) Tj ET\n" % (size, spacing, x, _HEIGHT - y, escaped)


def rule(left, top, right, bottom):
    return b"0.5 w %g %g m %g %g l S\n" % (left, _HEIGHT - top, right, _HEIGHT - bottom)


def grid(xs, ys):
    across = [rule(xs[0], y, xs[-1], y) for y in ys]
    return b"".join(across + [rule(x, ys[0], x, ys[-1]) for x in xs])


def table(rows, columns, top=100, pitch=16, by_column=False):
    """Each column is an x and an alignment. A cell's lines are separated by newlines."""
    cells, y = [], top
    for row in rows:
        for (x, align), cell in zip(columns, row, strict=True):
            lines = enumerate(cell.splitlines())
            cells += [(x, put(x, y + 11 * number, line, align)) for number, line in lines]
        y += pitch + 11 * max(cell.count("\n") for cell in row)
    ordered = sorted(cells, key=lambda cell: cell[0]) if by_column else cells
    return b"".join(commands for _, commands in ordered)


def pdf(*pages):
    return assemble(page_objects(list(pages)))


def lines_of(*pages):
    """The lines that recall reads on the last of these pages."""
    return reader.read(pdf(*pages), Limits()).sections[-1].text.split("\n")
