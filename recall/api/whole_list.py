"""Gives every row of a list, and writes them as CSV for a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping

from ..errors import ServerError
from ..profile import Profile
from ..text.passages import printable
from .responses import Result
from .service import service_for
from .tools import LIST

_ROWS_PER_PAGE = 200
_CSV_COLUMNS = (
    *("path", "where", "date", "other_date", "modified", "title", "sender"),
    *("amount", "currency", "amount_line", "amount_where", "line", "copies", "versions", "state"),
)
# A spreadsheet runs a cell that begins so. Where its separator is a semicolon, one begins after it.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])""")


def all_rows(profile: Profile, arguments: Mapping[str, object]) -> Result:
    """A whole list. A server gives it a page at a time."""
    if not profile.settings.server_url:
        from ..library import Library

        return Library.for_profile(profile).list(**LIST.convert(arguments), limit=None)
    service, arguments = service_for(profile), {**arguments, "limit": _ROWS_PER_PAGE}
    whole = dict(service.call(LIST, arguments))
    while offset := whole.get("next_offset"):
        page = service.call(LIST, arguments | {"offset": offset})
        if "error" in page:
            return page
        if (page["total"], page.get("sums")) != (whole["total"], whole.get("sums")):
            raise ServerError("The documents changed while they were being listed. Try again.")
        whole |= {"rows": whole["rows"] + page["rows"], "next_offset": page["next_offset"]}
    return whole


def as_csv(result: Result) -> str:
    """Only `amount` can be read as anything but text: it is ours, and may be negative."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for row in result["rows"]:
        cells = {column: row.get(column, "") for column in _CSV_COLUMNS}
        writer.writerow(
            cell if name == "amount" else _as_text(cell) for name, cell in cells.items()
        )
    return text.getvalue()


def _as_text(cell: str | list[str]) -> str:
    text = cell if isinstance(cell, str) else " | ".join(cell)
    return _FORMULA.sub(r"\1'", re.sub("[\t\n]", " ", printable(text)))


def marked_as_utf8(text: str) -> str:
    """With the byte order mark that tells Excel so, if the text needs it."""
    return text if text.isascii() else f"\ufeff{text}"
