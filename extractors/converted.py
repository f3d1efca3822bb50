"""Reads WordPerfect, Works, Publisher and OpenOffice 1 files, which LibreOffice converts."""

import io
import re
from pathlib import Path
from zipfile import ZipFile

from .common.ole import open_compound
from .common.safe_zip import check_zip_bomb
from .detect import COMPOUND_FILE
from .model import Document, Limits, Unreadable
from .opendocument import reader as opendocument
from .rendering import libreoffice

_MEMORY = 2_000_000_000
# LibreOffice's import filter, and the format to convert to. Without a filter it would read a
# damaged file as plain text.
_WORDPERFECT = "WordPerfect", "odt"
_WORKS, _WORKS_SHEET = ("MS_Works", "odt"), ("MS_Works_Calc", "ods")
_PUBLISHER = "Publisher Document", "odg"  # in a PDF, text boxes that overlap would be mixed up
_OPENOFFICE = {
    b"text": ("StarOffice XML (Writer)", "odt"),
    b"spreadsheet": ("StarOffice XML (Calc)", "ods"),
    b"presentation": ("StarOffice XML (Impress)", "odp"),
    b"drawing": ("StarOffice XML (Draw)", "odg"),
}
_CLASS = re.compile(rb'office:class="(text|spreadsheet|presentation|drawing)')


def read(data: bytes, limits: Limits) -> Document:
    import_filter, target = _conversion(data, limits)
    if not (program := libreoffice.find_program()):
        raise Unreadable("unknown_type", "it would be read if LibreOffice were installed")
    with libreoffice.private_folder() as folder:
        try:
            converted = libreoffice.convert(
                program, data, "in", Path(folder), _MEMORY, target, import_filter
            )
        except libreoffice.ConversionError as error:
            raise Unreadable("damaged", f"LibreOffice was tried, and {error}") from error
    return opendocument.read(converted, limits)


def _conversion(data: bytes, limits: Limits) -> tuple[str, str]:
    if data.startswith(COMPOUND_FILE):
        with open_compound(data) as file:
            if file.exists("PerfectOffice_MAIN"):
                return _WORDPERFECT
            return _PUBLISHER if file.exists("Quill") or not _is_works(file.listdir()) else _WORKS
    if data.startswith(b"PK"):
        return _openoffice_conversion(data, limits)
    if data[1:4] == b"\0\2\0":
        return _WORKS_SHEET
    return _WORKS if data[1:2] == b"\xfe" else _WORDPERFECT


def _is_works(streams: list[list[str]]) -> bool:
    return ["MN0"] in streams or ["CONTENTS"] in streams


def _openoffice_conversion(data: bytes, limits: Limits) -> tuple[str, str]:
    with ZipFile(io.BytesIO(data)) as archive:
        check_zip_bomb(archive, len(data), limits.used)
        with archive.open("content.xml") as content:
            start = content.read(8192)
        if found := _CLASS.search(start):
            return _OPENOFFICE[found[1]]
    raise Unreadable("damaged" if start.lstrip().startswith(b"<") else "encrypted")
