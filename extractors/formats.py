"""Lists the formats, and passes each file to the reader for its format.

A new format is one reader and one row:

1. Write a module with `read(data: bytes, limits: Limits) -> Document`. subtitles.py is a short
   example. A larger reader has several modules in a folder, and `read` is in one of them.
2. Add a row to `FORMATS` that names that module.

If the format should also be recognised under a wrong extension, add its signature to detect.py.
"""

import importlib
import re
from dataclasses import dataclass, replace

from .common.link_choice import DOCUMENT_ALLOWANCE, with_chosen_addresses
from .decryption import CAN_BE_UNLOCKED, decrypted
from .detect import COMPOUND_FILE, CONVERTED, true_extension
from .model import Document, Limits, Reason, Section, Source, Unreadable


@dataclass(frozen=True, slots=True)
class Format:
    """A file format and its reader."""

    name: str  # stored in the index with each document, so it must never change
    module: str  # the module in this package that has the reader's `read` function
    version: int  # raise it when the reader's output changes, and its files are extracted again
    extensions: str  # separated by spaces


# The reader for every extension that no row lists.
PLAIN = Format("plain", "plain", 2, "")
PICTURES = Format("pictures", "images", 1, "jpg jpeg png tif tiff webp heic heif avif bmp gif")
MAIL = Format("mail", "mail.eml", 2, "eml emlx mht mhtml")
MAILBOX = Format("mailbox", "mail.mbox", 2, "mbox")
JSON = Format("json", "json.reader", 1, "json jsonl ndjson jsonc")
FORMATS = (
    Format("pdf", "pdf.reader", 2, "pdf"),
    Format("word", "word.docx", 2, "docx docm dotx dotm"),
    Format("workbook", "excel.xlsx", 2, "xlsx xlsm xltx xltm"),
    Format("slides", "powerpoint.pptx", 2, "pptx pptm ppsx ppsm potx potm"),
    Format("opendocument", "opendocument.reader", 2, "odt ott ods ots odp otp odg"),
    Format("iwork", "iwork.reader", 1, "pages numbers key"),
    Format("onenote", "onenote.reader", 1, "one"),
    Format("xps", "xps.reader", 1, "xps oxps"),
    Format("visio", "visio.reader", 1, "vsdx vsdm vstx vstm"),
    Format("webpage", "html", 2, "html htm xhtml"),
    Format("delimited", "csv", 2, "csv tsv"),
    Format("legacy_word", "word.doc", 2, "doc dot"),
    Format("legacy_workbook", "excel.xls", 2, "xls xlt"),
    Format("binary_workbook", "excel.xlsb", 2, "xlsb"),
    Format("legacy_slides", "powerpoint.ppt", 2, "ppt pps pot"),
    Format("rtf", "word.rtf", 2, "rtf"),
    MAIL,
    MAILBOX,
    Format("outlook", "mail.msg", 2, "msg"),
    Format("winmail", "mail.tnef", 1, "tnef"),
    Format("signed", "signed", 1, "p7m p7s"),
    Format("zipped", "archives.zip", 2, "zip"),
    Format("tar", "archives.tar", 1, "tar"),
    Format("compressed", "archives.compressed", 1, "gz bz2 xz tgz tbz tbz2 txz"),
    Format("seven_zip", "archives.seven_zip", 1, "7z"),
    Format("epub", "epub", 2, "epub"),
    Format("notebook", "ipynb", 2, "ipynb"),
    Format("markup", "xml", 2, "xml fodt fods fodp fodg"),
    Format("evernote", "evernote", 1, "enex"),
    Format("webarchive", "webarchive", 1, "webarchive"),
    JSON,
    Format("cards", "mail.ics_vcf", 2, "ics vcf"),
    Format("subtitles", "subtitles", 1, "srt vtt"),
    Format("markdown", "markdown", 2, "md markdown mdx"),
    Format("converted", "converted", 1, CONVERTED),
    PICTURES,
)
_BY_EXTENSION = {extension: row for row in FORMATS for extension in row.extensions.split()}
# A time, a unique part and a host; or anything with flags. Windows allows no colon before those.
_MAILDIR_NAME = re.compile(r"\d{9,10}[._][^.]+\..|.*[:;!]2,[A-Za-z]*$")
_PAGE = re.compile(r"(page|slide) \d+")

# Files with these extensions are never opened. Any other file is judged by its content.
NEVER_READ = frozenset(
    """
    aac apk arw avi class cr2 db deb dll dmg dng dylib exe flac ico iso jar m4a m4v mkv mov mp3
    mp4 msi nef ogg onetoc2 otf pkg psd pyc rar so sqlite ttf wasm wav webm whl wmv woff woff2
    zst
    """.split()
)


def extension_of(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def format_of(name: str) -> Format:
    """The format that the name suggests. `extract` also looks at the content."""
    return _BY_EXTENSION.get(extension_of(name)) or (MAIL if _MAILDIR_NAME.match(name) else PLAIN)


def reason_not_to_read(name: str) -> Reason | None:
    """Why a file of this name would give no text, where the name is enough to tell."""
    return "unknown_type" if extension_of(name) in NEVER_READ else None


def extract(data: bytes, name: str, limits: Limits) -> Document:
    """Read a file. Raises `Unreadable` if it gives no text, `ImportError` if a parser is absent."""
    if reason := reason_not_to_read(name):
        raise Unreadable(reason)
    if not data:
        raise Unreadable("empty")
    limits.used.outer_bytes = limits.used.outer_bytes or len(data)
    try:
        extension = true_extension(data, extension_of(name))
        row = _BY_EXTENSION.get(extension, PLAIN)
        limits.used.readers.add(row.name)
        reader = importlib.import_module(f".{row.module}", __package__)
        document: Document = reader.read(data, replace(limits, file_name=name))
    except Unreadable as error:
        if error.reason != "encrypted" or not (row.name == "pdf" or data.startswith(COMPOUND_FILE)):
            raise
        if plain := decrypted(data, limits):
            return extract(plain, name, limits)
        raise Unreadable("encrypted", CAN_BE_UNLOCKED) from error
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        # Parsers raise all kinds of exception on broken files. The message may quote the file,
        # so only the exception's type is kept.
        raise Unreadable("damaged", type(error).__name__) from error
    document.pages = document.pages or sum(
        bool(_PAGE.fullmatch(s.where)) for s in document.sections
    )
    document.sections = [s for s in document.sections if s.text.strip() or s.pictures or s.source]
    document.sections = with_chosen_addresses(document.sections, DOCUMENT_ALLOWANCE)
    if limits.keeps_sources:
        kept = data if row.name in limits.keeps_sources else b""
        document.sections.insert(
            0, Section("", source=Source(name, extension, kept, document.pages))
        )
    if not document.sections:
        raise Unreadable("empty", "; ".join(document.gaps))
    return _truncate(document, limits.characters)


def _truncate(document: Document, characters: int) -> Document:
    remaining = characters
    for index, section in enumerate(document.sections):
        if len(section.text) > remaining:
            document.sections[index:] = [replace(section, text=section.text[:remaining])]
            document.gaps.append(f"the text after the first {characters:,} characters")
            break
        remaining -= len(section.text)
    return document
