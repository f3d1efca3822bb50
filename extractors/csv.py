"""Reads a CSV or TSV file, with the rows numbered as a spreadsheet would number them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from .base64_files import Base64Files
from .common.decoding import decode
from .common.tables import sheet_sections
from .model import Document, Limits

# The first wins a tie. Commas come last because they also stand in amounts and in prose.
_SEPARATORS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[\t;|, ]*\n', re.IGNORECASE)
_AMOUNT = re.compile(r"[^\w,]*\d[\d.\s']*,\d+[^\w,]*")
# Excel offers "CSV (MS-DOS)". For other text these encodings would be a wrong guess too often.
_DOS_ENCODINGS = ("cp850", "cp866")
_SAMPLE_CHARACTERS = 20_000
_MAX_FIELD = 2**31 - 1  # the most that the csv module takes on Windows


def read(data: bytes, limits: Limits) -> Document:
    text = decode(data, limits.likely_encoding, also=_DOS_ENCODINGS)
    csv.field_size_limit(_MAX_FIELD)
    if declared := _DECLARATION.match(text):
        # Excel does not show this line, nor count it as a row.
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = text.lstrip()[:_SAMPLE_CHARACTERS]
        separator = max(_SEPARATORS, key=lambda candidate: _separator_score(sample, candidate))
        if separator == "," and _is_one_column(sample):
            separator = "\t"
    files, rows = Base64Files(limits), _rows(text, separator)
    if ";base64," in text:
        rows = ([files.take_uris(cell) for cell in row] for row in rows)
    numbered = ((number, dict(enumerate(row))) for number, row in enumerate(rows, 1))
    return files.add_to(Document(sheet_sections(numbered)))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")


def _is_one_column(sample: str) -> bool:
    """Whether the commas belong to amounts or prose, and separate no fields.

    A program that separates fields with semicolons does not quote commas, and a file of one column
    has no semicolon to show this.
    """
    first, *rest = sample.splitlines()[:200]
    lines = [line.strip() for line in rest if "," in line]
    if "," in first:
        return all(re.fullmatch(r"-?[\d.]+,\d\d", line) for line in [first, *lines])
    are_amounts = all(map(_AMOUNT.fullmatch, lines))
    return are_amounts or not any(re.search(r',\S|, "', line) for line in lines)


def _separator_score(sample: str, separator: str) -> int:
    """A score for a separator: one for each row it splits, two if into the commonest width.

    `csv.Sniffer` needs nearly all lines to be alike, so it fails on title rows and notes.
    """
    widths = Counter(len(row) for row in _rows(sample, separator) if len(row) > 1)
    return widths.total() + max(widths.values(), default=0)
