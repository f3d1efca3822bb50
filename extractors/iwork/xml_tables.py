"""Reads the cells of a table in iWork '09's XML."""

from collections.abc import Callable
from datetime import datetime

from ..common.number_formats import general
from ..common.safe_zip import Element
from ..common.tables import Row
from .values import date_text, duration_text, number_formatter, tick
from .xml_index import SF, SFA, Index

_COLUMNS_PER_ROW = 256  # in the distance from one cell to the next
_AUTOMATIC = "255"
_FRACTION_OR_BASE = ("4", "5")


def read_rows(model: Element, index: Index, rich_text: Callable[[Element], str]) -> dict[int, Row]:
    rows: dict[int, Row] = {}
    for grid in model.iterfind(SF + "grid"):
        width = int(grid.get(SF + "numcols", _COLUMNS_PER_ROW))
        row, column = 0, -1
        for cell in grid.iterfind(f"{SF}datasource/*"):
            if cell.get(SF + "col"):  # before '09
                row, column = int(cell.get(SF + "row", 0)), int(cell.get(SF + "col", 0))
            elif distance := cell.get(SF + "ct"):
                down, column = divmod(max(column, 0) + int(distance), _COLUMNS_PER_ROW)
                row += down
            else:
                down, column = divmod(column + 1, width)
                row += down
            if text := _text(cell, index, rich_text).strip():
                rows.setdefault(row, {})[column] = text
    return rows


def _text(cell: Element, index: Index, rich_text: Callable[[Element], str]) -> str:
    # A formula has its result inside, and a pop-up menu refers to its choice.
    inner = (f"{SF}r/*", f"{SF}result-cell/*", SF + "proxied-cell-ref")
    value = next((index.resolve(each) for path in inner for each in cell.iterfind(path)), cell)
    for text in value.iterchildren(SF + "ct", SF + "cell-text"):
        return text.get(SFA + "s") or text.get(SFA + "string") or rich_text(text)
    if date := value.get(SF + "cell-date"):
        if "T" in date:  # before '09
            return str(datetime.fromisoformat(date).date())
        style = _format(cell, index, "date-format", "SFTCellStylePropertyDateTimeFormat")
        return date_text(float(date), style.get(SF + "fmt", ""))
    if duration := value.get(SF + "du"):
        return duration_text(float(duration))
    if not (number := value.get(SF + "v") or value.get(SF + "value")):
        return ""
    if value.tag == SF + "cb":
        return tick(number in ("true", "1"))
    if value.tag in (SF + "b", SF + "rb") or number in ("true", "false"):
        return str(number in ("true", "1")).upper()
    style = _format(cell, index, "number-format", "SFTCellStylePropertyNumberFormat")
    pattern, kind = style.get(SF + "format-string", ""), style.get(SF + "format-type")
    if kind in _FRACTION_OR_BASE or (kind == "0" and pattern.endswith(".###")):
        return general(float(number))  # the second is the automatic format
    if style.get(SF + "format-show-thousands-separator") == "false":
        pattern = pattern.replace("#,#", "##")
    return number_formatter(pattern, style.get(SF + "format-currency-code", ""))(float(number))


def _format(cell: Element, index: Index, tag: str, setting: str) -> dict[str, str]:
    """The attributes of the format that the user chose, or else of the one that iWork inferred."""
    style = cell.get(SF + "s")
    chosen = index.setting([style], setting)
    is_chosen = index.number([style], "SFTCellStylePropertyFormatType") not in ("", _AUTOMATIC)
    inferred = (
        index.resolve(each)
        for holder in cell.iter(SF + "cf", SF + "cf-ref")
        for each in index.resolve(holder).iterchildren(SF + tag, f"{SF}{tag}-ref")
    )
    found = chosen if is_chosen and chosen is not None else next(inferred, None)
    return {} if found is None else dict(found.items())
