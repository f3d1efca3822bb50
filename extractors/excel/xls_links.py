"""Reads the link records of an xls file. The format is [MS-OSHARED], "Hyperlink Object"."""

from uuid import UUID

from ..common.code_pages import utf16
from ..office.ole_properties import uint_at
from .cell_marks import CellLink

_HAS_TARGET, _HAS_ANCHOR, _HAS_LABEL, _HAS_FRAME, _TARGET_IS_TEXT = 0x1, 0x8, 0x10, 0x80, 0x100
_URL = UUID("79eac9e0-baf9-11ce-8c82-00aa004ba90b").bytes_le


def cell_link(body: bytes) -> CellLink:
    """Its address is empty if it leads to a file or to another cell."""
    flags, pos, address = uint_at(body, 28), 32, ""
    for present in (_HAS_LABEL, _HAS_FRAME):
        pos = _string(body, pos, 2)[1] if flags & present else pos
    if flags & _HAS_TARGET and flags & _TARGET_IS_TEXT:
        address, pos = _string(body, pos, 2)
    elif flags & _HAS_TARGET and body.startswith(_URL, pos):
        address, pos = _string(body, pos + len(_URL), 1)
    anchor = _string(body, pos, 2)[0] if flags & _HAS_ANCHOR else ""
    return CellLink(uint_at(body, 0, 2), uint_at(body, 2, 2), uint_at(body, 4, 2), address, anchor)


def _string(body: bytes, pos: int, unit: int) -> tuple[str, int]:
    """A string and its end. Its length counts units of this many bytes."""
    end = pos + 4 + unit * uint_at(body, pos)
    return utf16(body[pos + 4 : end]).partition("\0")[0], end
