"""Makes a path a link that a terminal can click (OSC 8)."""

import re
from pathlib import Path

from ..api.responses import Result
from ..support.paths import locate


def linked(text: str, found: Result) -> str:
    """Printable `text` as a link to the file of a hit or a row, and in a PDF to its page."""
    shown = found["path"]
    # A name's undecodable bytes are shown as %E9. `as_uri` escapes all that could end the link.
    address = Path(locate(shown) if "%" in shown else shown).as_uri()
    if shown.lower().endswith(".pdf") and (
        page := re.match(r"page ([0-9]+)", found.get("where", ""))
    ):
        address += f"#page={page[1]}"
    return f"\x1b]8;;{address}\x1b\\{text}\x1b]8;;\x1b\\"
