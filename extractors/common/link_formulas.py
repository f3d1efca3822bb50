"""Works out where a spreadsheet's HYPERLINK formula leads. The file stores only its label."""

import re
from collections.abc import Mapping

from .numerals import column_letters

_TEXT = r'"(?>(?:[^"]|"")*)"'
_CELL = r"\[?\.?\$?[A-Z]{1,3}\$?\d+\]?"
_TERM = rf"\s*(?:{_TEXT}|{_CELL})\s*"
# It may be a branch of an IF, which is taken to be the one that gave the label.
_CALL = re.compile(
    rf"HYPERLINK\((?:({_TERM}(?>(?:&{_TERM})*))|(?:_xlfn\.)?CONCAT(?:ENATE)?\(((?>(?:{_TERM}[,;]?)+))\))"
    rf"(?:\)|[,;]\s*({_TEXT}(?=\s*\)))?)"
)
_TERMS = re.compile(rf"({_TEXT})|([A-Z]+)\$?(\d+)")
# A number or a date is joined on as it is stored, which may not be as it is shown.
_FORMATTED = re.compile(r"\W*[\d.,/: -]*[.,/:-][\d.,/: -]*(?:E\+\d+)?\W*|0\d+|~~.*")


def formula_address(formula: str, label: str, row: int, cells: Mapping[int, str]) -> str:
    """The address, if it is made of fixed text and of these cells of the formula's own row."""
    if formula.count("HYPERLINK(") != 1 or not (call := _CALL.search(formula)):
        return ""
    is_whole_formula = formula[: call.start()].rpartition(":")[2] in ("", "=")
    if not (is_whole_formula or (call[3] and _unquoted(call[3]) == label.strip("~"))):
        return ""
    values = {column_letters(column): text for column, text in cells.items()}
    address = ""
    for text, column, number in _TERMS.findall(call[1] or call[2]):
        value = values.get(column, "") if number == str(row) else ""
        if not text and (not value or _FORMATTED.fullmatch(value)):
            return ""
        address += _unquoted(text) if text else value
    return address


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"')
