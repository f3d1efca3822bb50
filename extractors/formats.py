"""Which reader takes this file? A new format is one module and one row of `FORMATS`."""

import importlib
from dataclasses import dataclass, replace

from .model import Document, Limits, Reason, Unreadable


@dataclass(frozen=True, slots=True)
class Format:
    module: str  # has `read(data: bytes, limits: Limits) -> Document`
    version: int  # raise it when the module's output changes, and its files are read again
    extensions: str


PLAIN = Format("plain", 1, "")
FORMATS = (
    Format("pdf", 1, "pdf"),
    Format("word", 1, "docx docm dotx dotm"),
    Format("workbook", 1, "xlsx xlsm xltx xltm"),
    Format("slides", 1, "pptx pptm ppsx ppsm potx potm"),
    Format("opendocument", 1, "odt ott ods ots odp otp odg"),
    Format("webpage", 1, "html htm xhtml"),
    Format("delimited", 1, "csv tsv"),
    Format("mail", 1, "eml"),
    Format("subtitles", 1, "srt vtt"),
    Format("markdown", 1, "md markdown mdx"),
)
_BY_EXTENSION = {extension: row for row in FORMATS for extension in row.extensions.split()}

_PICTURES = "avif bmp gif heic heif ico jpeg jpg png tif tiff webp"
# Not worth opening to find out. Any other extension is tried as text.
_OTHER_BINARIES = """
    7z a aac apk arw avi bin bz2 class cr2 db deb dll dmg dng doc dylib epub exe flac gz iso jar
    m4a m4v mbox mkv mov mp3 mp4 msg msi nef o ogg otf pkg ppt psd pyc rar rtf so sqlite tar tgz
    ttf wasm wav webm whl wmv woff woff2 xls xlsb xz zip zst
"""
_NEVER_READ: dict[str, Reason] = {
    **dict.fromkeys(_PICTURES.split(), "picture"),
    **dict.fromkeys(_OTHER_BINARIES.split(), "unknown_type"),
}


def extension_of(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def format_of(name: str) -> Format:
    return _BY_EXTENSION.get(extension_of(name), PLAIN)


def reason_not_to_read(name: str) -> Reason | None:
    """Why a file of this name would give no text, where the name is enough to tell."""
    return _NEVER_READ.get(extension_of(name))


def extract(data: bytes, name: str, limits: Limits) -> Document:
    """Read a file. Raises `Unreadable` if it gives no text, `ImportError` if a parser is absent."""
    if reason := reason_not_to_read(name):
        raise Unreadable(reason)
    if not data:
        raise Unreadable("empty")
    reader = importlib.import_module(f".{format_of(name).module}", __package__)
    try:
        document: Document = reader.read(data, limits)
    except (Unreadable, ImportError, MemoryError):
        raise
    except Exception as error:
        # Parsers meet broken files with every exception there is. The message may quote the
        # file, so only the kind of error is kept.
        raise Unreadable("damaged", type(error).__name__) from error
    document.sections = [section for section in document.sections if section.text.strip()]
    if not document.sections:
        raise Unreadable("empty", "; ".join(document.gaps))
    return _within(document, limits.characters)


def _within(document: Document, characters: int) -> Document:
    room = characters
    for index, section in enumerate(document.sections):
        if len(section.text) > room:
            document.sections[index:] = [replace(section, text=section.text[:room])]
            document.gaps.append(f"the text after the first {characters:,} characters")
            break
        room -= len(section.text)
    return document
