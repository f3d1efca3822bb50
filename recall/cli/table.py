"""Sets out a list as a table for a person."""

import os
from collections.abc import Iterator

from ..api.responses import Result
from ..support.wording import plural


def table(result: Result) -> Iterator[str]:
    """The rows, then any groups, then the count and the sums."""
    rows = result["rows"]
    yield from _aligned([_cells(row) for row in rows], numbers={1})
    if groups := result.get("groups"):
        yield ""
        cells = [
            [g["key"] or "(none)", f"{g['count']:,}", _sums(g.get("sums", {}))] for g in groups
        ]
        yield from _aligned(cells, numbers={1})
    yield ""
    yield totals(result)


def totals(result: Result) -> str:
    shown = len(result["rows"])
    part = f", {shown:,} shown" if shown < result["total"] else ""
    sums = f" Total: {_sums(result['sums'])}." if "sums" in result and result["total"] else ""
    return f"{plural(result['total'], 'document')}{part}.{sums}"


def _cells(row: Result) -> list[str]:
    date = (
        row["date"] + "?" * ("other_date" in row) if "date" in row else f"({row['modified'][:10]})"
    )
    remarks = [
        row.get("line") or row.get("title"),
        row.get("sender"),
        row.get("copies") and f"also at {', '.join(row['copies'])}",
        row.get("versions") and f"draft? see {', '.join(map(os.path.basename, row['versions']))}",
        row.get("state", "").replace("_", " "),
    ]
    place = row["path"] + (f" ({row['where']})" if "where" in row else "")
    amount = row.get("amount", ""), row.get("currency", "")
    return [date, *amount, place, " · ".join(filter(None, remarks))]


def _sums(sums: Result) -> str:
    labels = {"no_amount": "with no amount", "unknown": "in no known currency"}
    return ", ".join(f"{value} {labels.get(name, name)}" for name, value in sums.items() if value)


def _aligned(rows: list[list[str]], numbers: set[int]) -> Iterator[str]:
    """Empty columns are left out, and those of `numbers` are set flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(width) if at in numbers else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
            if width
        )
        yield "  ".join(cells).rstrip()
