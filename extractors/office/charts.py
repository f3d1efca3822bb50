"""Reads the text of charts and SmartArt diagrams."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from ..common.links import add_address
from ..common.number_formats import formatter_for
from ..common.numerals import mark_exponent
from ..common.safe_zip import Element
from ..common.struck_text import add_run
from ..common.tables import row_text
from .ooxml import SCHEMAS, R

A = f"{{{SCHEMAS}/drawingml/2006/main}}"
C = f"{{{SCHEMAS}/drawingml/2006/chart}}"
DIAGRAM = f"{{{SCHEMAS}/drawingml/2006/diagram}}"
# The chart types added in 2016 (waterfall, treemap and others) have a schema of their own.
CX = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
MATH = f"{{{SCHEMAS}/officeDocument/2006/math}}"
MATH_TEXT = MATH + "t"


def paragraph_text(paragraph: Element, addresses: Mapping[str | None, str] | None = None) -> str:
    """`addresses` has those of its part's links."""
    words: list[str] = []
    for piece in paragraph.iter(A + "t", A + "br", MATH_TEXT):
        text = "\n" if piece.tag == A + "br" else piece.text or ""
        run_format, start = piece.getprevious(), len(words)
        if run_format is None or piece.tag == A + "br":
            words.append(text)
            continue
        if run_format.get("baseline", "0")[:1] not in "-0":
            text = mark_exponent("".join(words[-9:]), text)
        add_run(words, text, run_format.get("strike", "noStrike") != "noStrike")
        if addresses and (link := run_format.find(A + "hlinkClick")) is not None:
            add_address(words, start, addresses.get(link.get(R + "id"), ""))
    return "".join(words).strip()


def paragraphs(element: Element) -> list[str]:
    return [text for paragraph in element.iter(A + "p") if (text := paragraph_text(paragraph))]


def chart_lines(chart: Element, with_numbers: bool) -> list[str]:
    """Titles and labels, then the series as a table with a row for each category."""
    # A field in a data label stands for a value of the table below, as in "[VALUE]".
    for field in list(chart.iter(A + "fld")):
        field.clear()
    lines = paragraphs(chart)
    for title in chart.iter(C + "title", CX + "title"):
        lines += [value.text for value in title.iter(C + "v", CX + "v") if value.text]
    all_series = list(chart.iter(C + "ser", CX + "series"))
    names = (" ".join(v.text or "" for v in s.iterfind("{*}tx//{*}v")) for s in all_series)
    lines = list(dict.fromkeys([*lines, row_text(names)]))
    if with_numbers:
        from_1904 = chart.find(C + "date1904[@val='1']") is not None
        # Series usually share their categories, which are then written once.
        tables: dict[object, list[dict[int, str]]] = {}
        for series in chart.iter(C + "ser", CX + "data"):
            labels = _columns(series, (C + "cat", C + "xVal", CX + "strDim"), from_1904)[::-1]
            values = _columns(series, (C + "val", C + "yVal", CX + "numDim"), from_1904)
            tables.setdefault(repr(labels), labels).extend(values)
        for columns in tables.values():
            for index in sorted({index for column in columns for index in column}):
                lines.append(row_text(column.get(index, "") for column in columns))
    return [line for line in lines if line]


def _columns(series: Element, tags: tuple[str, ...], from_1904: bool) -> list[dict[int, str]]:
    columns: dict[Element | None, dict[int, str]] = defaultdict(dict)
    for source in series.iterchildren(*tags):
        display = formatter_for(source.findtext(f".//{C}formatCode") or "", from_1904)
        is_numeric = next(source.iter(C + "numCache", C + "numLit"), None) is not None
        for point in source.iter(C + "pt", CX + "pt"):
            text = point.findtext(C + "v") or point.text or ""
            if is_numeric or source.tag == CX + "numDim":
                with suppress(ValueError):  # such as #N/A
                    text = display(float(text))
            columns[point.getparent()][int(point.get("idx", 0))] = text
    return list(columns.values())


def diagram_lines(data: Element) -> list[str]:
    """The boxes of a diagram, each followed by those under it."""
    texts = {point.get("modelId"): paragraphs(point) for point in data.iter(DIAGRAM + "pt")}
    children: dict[str | None, list[str | None]] = defaultdict(list)
    for edge in sorted(data.iter(DIAGRAM + "cxn"), key=lambda edge: int(edge.get("srcOrd", 0))):
        if edge.get("type", "parOf") == "parOf":
            children[edge.get("srcId")].append(edge.get("destId"))
    lines = []
    stack = list(reversed(texts))
    while stack:
        box = stack.pop()
        lines += texts.pop(box, [])
        stack += reversed(children.pop(box, []))
    return lines
