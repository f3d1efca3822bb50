"""Reads the text of DrawingML shapes, which Word, Excel and PowerPoint all use."""

from collections.abc import Iterable

from ..common.links import with_address
from ..common.safe_zip import Element
from ..common.tables import table_row
from .charts import CX, DIAGRAM, A, C, chart_lines, diagram_lines, paragraph_text
from .ooxml import SCHEMAS, Part, R

ALTERNATIVES = f"{{{SCHEMAS}/markup-compatibility/2006}}AlternateContent"
P = f"{{{SCHEMAS}/presentationml/2006/main}}"
# Elements that stand for text kept in another part.
GRAPHICS = frozenset({C + "chart", CX + "chart", DIAGRAM + "relIds"})

_PARAGRAPH, _ROW, _OBJECT, _PICTURE = A + "p", A + "tr", P + "oleObj", A + "blip"
_SHAPE_LINK = f"{{*}}nvSpPr/{{*}}cNvPr/{A}hlinkClick"
_FORMATTING = frozenset({A + "lstStyle", P + "spPr", P + "style", P + "nvSpPr", P + "extLst"})


def drawing_lines(elements: Iterable[Element], part: Part, chart_numbers: bool = True) -> list[str]:
    """The text of shapes, groups, tables, charts and diagrams, in the order they are stored."""
    lines = []
    for element in elements:
        tag = element.tag
        if tag in _FORMATTING:
            continue
        if tag == _PARAGRAPH:
            lines.append(paragraph_text(element, part.addresses))
        elif tag == _ROW:
            shown = (cell for cell in element.iterchildren(A + "tc") if not _is_covered(cell))
            lines.append(table_row(" ".join(drawing_lines(cell, part)) for cell in shown))
        elif tag in GRAPHICS:
            lines += graphic_lines(element, part, chart_numbers)
        elif tag == ALTERNATIVES:
            # The other alternatives are fallbacks for older programs: a copy, or a notice.
            lines += drawing_lines(element[:1], part, chart_numbers)
        elif tag == _OBJECT:
            part.collect_object(element)
        elif tag == _PICTURE:
            part.collect_picture(element)
        elif len(element):
            inner = drawing_lines(element, part, chart_numbers)
            if inner and part.addresses and (link := element.find(_SHAPE_LINK)) is not None:
                inner[-1] = with_address(inner[-1], part.addresses.get(link.get(R + "id"), ""))
            lines += inner
    return [line for line in lines if line]


def graphic_lines(element: Element, part: Part, chart_numbers: bool = True) -> list[str]:
    """The text of the chart or diagram that one of `GRAPHICS` points to."""
    if element.tag == DIAGRAM + "relIds":
        data = part.follow(element, "dm")
        return diagram_lines(data.xml()) if data else []
    chart = part.follow(element)
    if not chart:
        return []
    lines = chart_lines(chart.xml(), chart_numbers)
    for shapes in chart.related("chartUserShapes"):
        lines += drawing_lines(shapes.xml(), shapes)
    return lines


def _is_covered(cell: Element) -> bool:
    return cell.get("hMerge") in ("1", "true") or cell.get("vMerge") in ("1", "true")
