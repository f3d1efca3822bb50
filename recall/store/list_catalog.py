"""The queries of a list, which need every file that passes and not only the best."""

import json
from collections.abc import Collection, Iterator
from typing import Literal

from ..support.skip_reasons import SECRET_CONTENT
from .catalog import Catalog
from .filters import Filter, conditions_of
from .schema import NEEDS_OCR, File

Kind = Literal[
    "any", "undated", "vaguely dated", "pending", "scanned", "unreadable", "partly scanned"
]
# Some documents and some files. A file is among them if it or its document is.
Among = tuple[Collection[int], Collection[int]]

# A mailbox is no document: its messages are.
_KINDS: dict[Kind, str] = {
    "any": "NOT is_mailbox",
    "undated": "date = '' AND NOT is_mailbox",
    "vaguely dated": "(other_date != '' OR length(date) IN (4, 7))",
    "pending": "pending > 0 AND document IS NULL AND reason = ''",
    "scanned": "reason IN ('scan', 'picture')",
    "unreadable": "reason != ''"
    f" AND reason NOT IN ('scan', 'picture', 'empty', '{SECRET_CONTENT}')",
    "partly scanned": f"pending > 0 AND pending = {NEEDS_OCR} AND reason = ''"
    " AND (SELECT scans FROM documents WHERE id = document)",
}
_LISTED = "SELECT value FROM json_each(?)"


class ListCatalog(Catalog):
    """Reads the `files` table by a filter."""

    def files_passing(self, filters: Filter, kind: Kind, among: Among | None) -> Iterator[File]:
        conditions = [(_KINDS[kind], []), *conditions_of(filters)]
        if among:
            ids = f"SELECT id FROM files WHERE document IN ({_LISTED}) UNION ALL {_LISTED}"
            conditions.append((f"id IN ({ids})", [json.dumps(list(each)) for each in among]))
        values = (value for _, group in conditions for value in group)
        return self._files(" AND ".join(sql for sql, _ in conditions), *values)

    def with_copies(self, documents: Collection[int]) -> list[int]:
        """Those of the documents that more than one file has."""
        shared = f"SELECT document FROM files WHERE document IN ({_LISTED}) GROUP BY 1"
        rows = self._db.execute(f"{shared} HAVING count(*) > 1", [json.dumps(list(documents))])
        return [document for (document,) in rows]
