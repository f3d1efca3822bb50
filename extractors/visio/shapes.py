"""A Visio shape's text, data and place, with what it inherits from its master."""

from functools import cache, cached_property

from ..common.safe_zip import Element
from ..common.struck_text import add_run
from ..common.transforms import Matrix
from ..office.ooxml import Part

V = "{http://schemas.microsoft.com/office/visio/2012/main}"
_VALUE = f"{V}Cell[@N='Value']"
# Any other value is not stored as it is shown: a date is in days, and a length in inches.
_PLAIN_UNITS = ("", "STR", "NUM", "CY")
_CODED_TYPES = ("3", "5", "6")  # of shape data: yes or no, dates and durations


class Shape:
    """A shape, which takes from its master's shape whatever it does not have itself."""

    def __init__(self, element: Element, master: "Shape | None" = None) -> None:
        self.element, self._master = element, master

    @cached_property
    def _cells(self) -> dict[str, str]:
        return (self._master._cells if self._master else {}) | _cells(self.element)

    def cell(self, name: str) -> str:
        return self._cells.get(name, "")

    def number(self, name: str) -> float:
        try:
            return float(self.cell(name))
        except ValueError:  # it is absent, or set by the theme
            return 0

    def rows(self, section: str) -> dict[str, dict[str, str]]:
        rows = self._master.rows(section) if self._master else {}
        for own in self.element.iterfind(f"{V}Section[@N='{section}']"):
            rows = {} if own.get("Del") == "1" else rows
            for row in own.iterfind(V + "Row"):
                key = row.get("N") or row.get("IX", "0")
                rows[key] = {} if row.get("Del") == "1" else rows.get(key, {}) | _cells(row)
        return rows

    def text(self) -> str:
        """An empty Text element of its own hides the master's text."""
        text = self.element.find(V + "Text")
        if text is None and self._master:
            text = self._master.element.find(V + "Text")
        if text is None or self.number("HideText"):
            return ""
        formats, pieces = self.rows("Character"), list[str]()
        style = formats.get("0", {})
        add_run(pieces, text.text or "", _is_struck(style))
        for mark in text:
            if mark.tag == V + "cp":
                style = formats.get(mark.get("IX", ""), {})
            words = self._field(mark) if mark.tag == V + "fld" else ""
            add_run(pieces, words + (mark.tail or ""), _is_struck(style))
        return "".join(pieces).replace("\ufffc", "")

    def _field(self, field: Element) -> str:
        """A field in the master's text has the master's value, and the shape may have its own."""
        if self.element.find(V + "Text") is None:
            row = self.element.find(f"{V}Section[@N='Field']/{V}Row[@IX='{field.get('IX', '0')}']")
            if row is not None and (value := row.find(_VALUE)) is not None:
                return value.get("V", "") if value.get("U", "") in _PLAIN_UNITS else ""
        return field.text or ""

    def data(self) -> list[str]:
        """The shape data that was filled in for this shape, such as an employee's telephone."""
        own = self.element.iterfind(f"{V}Section[@N='Property']/{V}Row")
        filled = [row.get("N", "") for row in own if _is_typed(row.find(_VALUE))]
        rows = self.rows("Property") if filled else {}
        return [
            f"{row.get('Label') or name}: {row['Value']}"
            for name in filled
            if (row := rows.get(name)) and row.get("Invisible", "0") == "0"
            if row.get("Type") not in _CODED_TYPES
        ]

    def matrix(self) -> Matrix:
        """From its own coordinates to its parent's."""
        number = self.number
        flip = Matrix(-1 if number("FlipX") else 1, d=-1 if number("FlipY") else 1)
        centred = Matrix(x=-number("LocPinX"), y=-number("LocPinY")).then(flip)
        turned = centred.then(Matrix.turning(number("Angle")))
        return turned.then(Matrix(x=number("PinX"), y=number("PinY")))


class Masters:
    """The stencil's shapes. Their text counts only where a shape on a page shows it."""

    def __init__(self, main: Part) -> None:
        self._parts = {
            entry.get("ID", ""): masters.follow(link)
            for masters in main.related("masters")
            for entry in masters.xml().iterfind(V + "Master")
            for link in entry.iterfind(V + "Rel")
        }
        self._shapes = cache(self._read)

    def shape(self, master: str, shape: str) -> Shape | None:
        return self._shapes(master).get(shape)

    def _read(self, master: str) -> dict[str, Shape]:
        if not (part := self._parts.get(master)):
            return {}
        root = part.xml()
        shapes = {each.get("ID", ""): Shape(each) for each in root.iter(V + "Shape")}
        # An instance of a master with several shapes is a new group around them.
        tops = root.findall(f"{V}Shapes/{V}Shape")
        return shapes | ({"": Shape(tops[0])} if len(tops) == 1 else {})


def _cells(parent: Element) -> dict[str, str]:
    return {cell.get("N", ""): cell.get("V", "") for cell in parent.iterchildren(V + "Cell")}


def _is_struck(style: dict[str, str]) -> bool:
    return "1" in (style.get("Strikethru"), style.get("DoubleStrikethrough"))


def _is_typed(value: Element | None) -> bool:
    if value is None or value.get("F") in ("Inh", "No Formula"):
        return False
    return bool(value.get("V")) and value.get("U", "") in _PLAIN_UNITS
