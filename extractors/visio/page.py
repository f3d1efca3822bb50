"""Reads one page of a Visio drawing: its shapes from the top down, then what connects them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..common.links import with_address
from ..common.safe_zip import Element
from ..common.transforms import Matrix
from ..layout.model import Box
from ..office.ooxml import Part
from .shapes import Masters, Shape, V

# By whether the connector has an arrow at its beginning, and at its end.
_ARROWS = {(False, False): "—", (False, True): "→", (True, False): "←", (True, True): "↔"}
_MAX_NAME = 120


class _Label(NamedTuple):
    """The text of a shape, or all that of a group, and the place of the shape."""

    lines: list[str]
    box: Box  # with y growing upwards


class Page:
    def __init__(self, entry: Element, part: Part, masters: Masters) -> None:
        self._part, self._masters, self._root = part, masters, part.xml()
        sheet = entry.find(V + "PageSheet")
        layers = {} if sheet is None else Shape(sheet).rows("Layer")
        self._hidden = {index for index, layer in layers.items() if layer.get("Visible") == "0"}
        self._names: dict[str, str] = {}  # the text of each shape, or else of the group it is in
        self._connectors: dict[str, tuple[str, str]] = {}  # the arrow and the text of each

    def lines(self) -> list[str]:
        return _in_order(list(self._labels(self._root, Matrix(), ""))) + self._connections()

    def _labels(self, parent: Element, outer: Matrix, master: str) -> Iterator[_Label]:
        for element in parent.iterfind(f"{V}Shapes/{V}Shape"):
            own_master = element.get("Master", master)
            is_instance = "Master" in element.attrib or "MasterShape" in element.attrib
            inherited = self._masters.shape(own_master, element.get("MasterShape", ""))
            shape = Shape(element, inherited if is_instance else None)
            layers = set(shape.cell("LayerMember").split(";"))
            if element.get("Del") == "1" or layers <= self._hidden:
                continue
            self._collect(element)
            matrix = shape.matrix().then(outer)
            own = [line.strip() for line in shape.text().splitlines() if line.strip()]
            lines = own + _in_order(list(self._labels(element, matrix, own_master)))
            name = " ".join(own or lines)
            arrow = _ARROWS[shape.number("BeginArrow") > 0, shape.number("EndArrow") > 0]
            self._connectors[element.get("ID", "")] = arrow, name
            if lines:  # a group with one text is one thing, whichever part of it is connected
                for inner in (
                    element.iter(V + "Shape") if lines == own or len(lines) == 1 else [element]
                ):
                    self._names.setdefault(inner.get("ID", ""), name)
            for link in shape.rows("Hyperlink").values():
                label = lines.pop() if lines else link.get("Description", "")
                lines += filter(None, [with_address(label, link.get("Address", ""))])
            lines += [each for each in shape.data() if each.partition(": ")[2] not in lines]
            if lines:
                size = Box(0, 0, shape.number("Width"), shape.number("Height"))
                yield _Label(lines, matrix.box(size))

    def _collect(self, shape: Element) -> None:
        for foreign in shape.iterfind(V + "ForeignData"):
            for link in foreign.iterfind(V + "Rel"):
                if foreign.get("ForeignType") == "Object":
                    self._part.collect_object(link)
                else:
                    self._part.collect_picture(link)

    def _connections(self) -> list[str]:
        """What each connector joins, as "Paid? → Ship (Yes)". The order of the text cannot tell."""
        ends: dict[str, dict[str, str]] = {}
        for each in self._root.iterfind(f"{V}Connects/{V}Connect"):
            name = self._names.get(each.get("ToSheet", ""), "")[:_MAX_NAME]
            ends.setdefault(each.get("FromSheet", ""), {})[each.get("FromCell", "")] = name
        lines = []
        for connector, names in ends.items():
            first, last = names.get("BeginX"), names.get("EndX")
            if first and last and connector in self._connectors:
                arrow, text = self._connectors[connector]
                lines.append(f"{first} {arrow} {last}" + (f" ({text})" if text else ""))
        return ["Connections:", *lines] if lines else []


def _in_order(labels: list[_Label]) -> list[str]:
    """In rows from the top, and each row from the left."""
    rows: list[list[_Label]] = []
    for label in sorted(labels, key=lambda label: -label.box.bottom):
        if rows and _is_beside(rows[-1][0].box, label.box):
            rows[-1].append(label)
        else:
            rows.append([label])
    ordered = (label for row in rows for label in sorted(row, key=lambda label: label.box.left))
    return [line for label in ordered for line in label.lines]


def _is_beside(a: Box, b: Box) -> bool:
    return all(x.top <= (y.top + y.bottom) / 2 <= x.bottom for x, y in ((a, b), (b, a)))
