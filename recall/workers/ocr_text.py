"""The form in which a picture's text is cached, with its secrets masked."""

import json

from ...extractors.ocr.tables import OpenTable, Recognised, Rows, cells_of
from ..privacy.masking.mask import MASK, mask

# The text may be followed by why some print was not read, and then by the places of its tables.
_BEFORE_CAUSE, _BEFORE_TABLES = "\f", "\x1e"


def encode(page: Recognised) -> str:
    cause = _BEFORE_CAUSE + page.unread if page.unread else ""
    tables = _BEFORE_TABLES + json.dumps(page.tables, ensure_ascii=False) if page.tables else ""
    return page.text + cause + tables


def decode(cached: str) -> Recognised:
    rest, _, tables = cached.partition(_BEFORE_TABLES)
    text, _, cause = rest.partition(_BEFORE_CAUSE)
    return Recognised(text, cause, [Rows(*each) for each in json.loads(tables or "[]")])


def masked(page: Recognised, before: OpenTable) -> Recognised:
    """The page without its secrets, even those that only an earlier page's headings give away.

    Masking keeps line breaks, so the tables' places still hold. `before` moves past the page.
    """
    page = page._replace(text=mask(page.text))
    lines, spans = before.read(page)
    secrets: set[str] = set()
    for role, first, end, label, _ in spans:
        if role == "rows":
            rows = "\n".join([label, *lines[first:end]])
            if (hidden := mask(rows)) != rows:
                secrets |= _cells(rows) - _cells(hidden)
    text = page.text
    if secrets:
        text = "\n".join(_without(secrets, line) for line in text.split("\n"))
    # A row that was taken for headings may hold a secret too.
    tables = [
        rows._replace(headings=" ".join(w if w in text else MASK for w in rows.headings.split()))
        for rows in page.tables
    ]
    return Recognised(text, page.unread, tables)


def _cells(text: str) -> set[str]:
    return {cell for row in text.split("\n") for cell in cells_of(row) if cell}


def _without(secrets: set[str], row: str) -> str:
    cells = row.split("|")
    return "|".join(c.replace(c.strip(), MASK) if c.strip() in secrets else c for c in cells)
