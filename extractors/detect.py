"""Detects a file's type from its content, because its extension may be missing or wrong.

This runs for every file, so it looks at the first 16 KB, and opens only containers. Libraries of
magic numbers are not used: they would take a note that starts with "GIF89a" for a GIF.
"""

import base64
import codecs
import io
import re

from .iwork import names as iwork

_HEAD_BYTES = 16_384
COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
ONENOTE_SECTION = bytes.fromhex("e4525c7b8cd8a74daeb15378d02996d3")
_STREAMS = {
    "encryptedpackage": "docx",  # every OOXML reader reports that the file needs a password
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
    "quill": "pub",
    "mn0": "wps",
    "perfectoffice_main": "wpd",
}
_MEDIA_TYPES = {
    b"application/epub+zip": "epub",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
    b"application/vnd.oasis.opendocument.graphics": "odg",
    b"application/vnd.sun.xml.": "sxw",
}
_PACKAGE_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx", "visio": "vsdx"}
_PACKAGE_FILES = {"[content_types].xml", "_rels/.rels", "content.xml", "meta-inf/container.xml"}
_PROGRAM_FILES = {"meta-inf/manifest.mf", "androidmanifest.xml", "__main__.py"}

# The formats that LibreOffice converts.
CONVERTED = "wpd wp wp5 wp6 wps wks pub sxw stw sxc stc sxi sti sxd"
_SHEETS = frozenset("xls xlt xlsx xlsm ods".split())
# Programs save plain text under these: exports, Graphviz, gettext, message definitions.
_OFTEN_TEXT = frozenset("doc dot rtf pot msg".split())
_DOCUMENTS = _SHEETS | _OFTEN_TEXT | set("pdf docx docm xlsb ppt pps pptx odt odp epub zip".split())
_TEXTS = frozenset("txt text md markdown rst log csv tsv html htm xml json".split())
_SAVED_AS_TEXT = frozenset("txt text csv tsv".split())
# A browser saves a page under the name of the program that served it.
_SERVER_PAGES = frozenset("asp aspx ashx php jsp cfm cgi do action".split())
_PICTURES = frozenset("jpg jpeg png tif tiff webp heic heif avif bmp gif".split())
_READABLE = _DOCUMENTS | _TEXTS | _PICTURES
# The text after the last dot may not be a file type: "Letter 2.3", "Maildir.host:2,S", "a.bak".
_NO_TYPE = re.compile(r"\d*|.*[\W_].*|bak|old|orig|tmp|dat|bin|download|file")

_ARCHIVES = frozenset("tar gz bz2 xz tgz tbz tbz2 txz 7z".split())
_ARCHIVE_SIGNATURES = {
    "tar": re.compile(rb".{257}ustar(?:\0|  \0)", re.DOTALL),
    "gz": re.compile(rb"\x1f\x8b\x08"),
    "bz2": re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"),
    "xz": re.compile(rb"\xfd7zXZ\0"),
    "7z": re.compile(rb"7z\xbc\xaf\x27\x1c"),
}
TNEF_FILE = b"x\x9f>\x22"
# A sequence of any length, and the identifier of signed or of encrypted data.
_CMS = re.compile(rb"0.{1,5}\x06\t\*\x86H\x86\xf7\r\x01\x07[\2\3]", re.DOTALL)
_CMS_AS_BASE64 = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:-----[A-Z7 ]+-----\s+)?(M[A-Za-z\d+/]{23})")
_PICTURE = re.compile(
    rb"(?P<jpg>\xff\xd8\xff)|(?P<png>\x89PNG\r\n)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<bmp>BM....\0{4}....[\x0c\x28\x38\x6c\x7c]\0\0\0)|(?P<tif>II\*\0|MM\0\*)"
    rb"|....ftyp(?:(?P<heic>hei[cxms]|mif1)|(?P<avif>avif))",
    re.DOTALL,
)
# Before version 5 it had no signature, but a file begins with codes that each end as they start.
_WORDPERFECT = re.compile(
    rb"\xffWPC....\x01\x0a|(?=.{0,80}[\0-\x08])(?:([\xc0-\xf7]).{1,60}?\1){2}", re.DOTALL
)
_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]")
_PDF_OBJECT = re.compile(rb"\d \d+ obj\b")
_PROLOGUE = re.compile(r"(?>(?:\s+|<\?.*?\?>|<!--.*?-->)*)", re.DOTALL)
_PAGE = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_FRAGMENT = re.compile(r"<(?:table|meta|style|title|div|p|h\d|br|font|center|span|b)\b", re.I)
_SERVER_CODE = re.compile(rb"<\?(?!xml)|<%|<cf|<jsp:|runat=", re.IGNORECASE)
_NOT_PROSE = re.compile(r"[\0-\x08\x0e-\x1a]|^PK|^%|\d \d+ obj\b")
_EVERNOTE = re.compile(rb"(?>(?:\xef\xbb\xbf|\s|<[?!][^<>]*>)*)<en-export\b")
_CARD = re.compile(r"BEGIN:V(?:(?P<ics>CALENDAR)|(?P<vcf>CARD))\s", re.IGNORECASE)
_NOTEBOOK = re.compile(r'\{\s*"cells":\s*\[\s*\{.*?"cell_type"', re.DOTALL)
_HEADER_BLOCK = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_HEADER_NAME = re.compile(r"^([!-9;-~]+):", re.MULTILINE)
_TRANSPORT_HEADERS = set(
    "received return-path delivered-to message-id mime-version x-mozilla-status".split()
)


def true_extension(data: bytes, extension: str) -> str:
    """The extension that fits the content, or the given one if nothing contradicts it."""
    head = data[:_HEAD_BYTES]
    if iwork.is_xml(head) or (extension in iwork.EXTENSIONS and head.startswith(iwork.GZIP)):
        return "pages"  # one reader takes all three kinds
    if extension in ("pages", "numbers") and b"\0" not in head:
        extension = "txt"  # a list that someone has named so
    untyped = bool(_NO_TYPE.fullmatch(extension))
    # Programs build their own formats on zip and TIFF, and those are not documents.
    may_be_document = untyped or extension in _READABLE or extension in _ARCHIVES
    if may_be_document and (kind := archive_kind(head) or ("p7m" if is_cms(head) else "")):
        return kind
    if head.startswith(TNEF_FILE):
        return "tnef"
    if head.startswith(b"PK\3\4"):
        kind = _zip_kind(data, extension)
        return kind if kind and (may_be_document or kind != "zip") else extension
    if head.startswith(ONENOTE_SECTION):
        return "one"
    if head.startswith(COMPOUND_FILE):
        return _compound_kind(data) or extension
    if (found := _PICTURE.match(head)) and b"\0" in head:
        return str(found.lastgroup) if may_be_document or found.lastgroup != "tif" else extension
    if _PDF.match(head.lstrip()) and _PDF_OBJECT.search(head) and b"%%EOF" in data[-_HEAD_BYTES:]:
        return "pdf"
    if extension == "pdf" and b"%PDF-" in head:
        return extension  # PDF viewers skip any bytes before the header
    if _WORDPERFECT.match(head) and (extension == "doc" or head.startswith(b"\xffWPC")):
        return "wpd"
    trusts_content = untyped or extension in _DOCUMENTS
    if head.lstrip().startswith(b"{\\rtf") and (trusts_content or _ends_as_rtf(data)):
        return "rtf"
    if may_be_document and head.startswith(b"bplist00") and b"WebMainResource" in data:
        return "webarchive"
    if may_be_document and _EVERNOTE.match(head):
        return "enex"
    if extension in CONVERTED.split() and not re.search(rb"[\0-\x08]", head):
        return "rtf" if head.startswith(b"{\\rtf") else "txt"  # such as a public key
    if extension in _TEXTS - _SAVED_AS_TEXT:
        return extension
    text = _head_text(head)
    if trusts_content:
        return _mail_kind(text) or _text_kind(text, extension) or extension
    if extension in _SAVED_AS_TEXT | _SERVER_PAGES and _is_whole_page(text, data):
        return "html"
    if text.startswith("From "):  # both a mailbox and a git patch start like this
        is_mailbox = extension in ("mbx", "mbs") or (extension == "txt" and _mail_kind(text))
        return "mbox" if is_mailbox else extension
    # A Maildir file's name ends with a host name, and a saved message can have any extension.
    return _mail_kind(text) or extension


def archive_kind(data: bytes) -> str:
    """The usual extension of an archive or a compressed file, other than a zip."""
    return next((kind for kind, mark in _ARCHIVE_SIGNATURES.items() if mark.match(data)), "")


def is_cms(data: bytes) -> bool:
    """Whether it is signed or encrypted in the syntax of S/MIME and .p7m files."""
    encoded = _CMS_AS_BASE64.match(data)
    return bool(_CMS.match(base64.b64decode(encoded[1]) if encoded else data))


def _is_whole_page(text: str, data: bytes) -> bool:
    """Whether this is a complete HTML page, and not a server-side template of one."""
    ending = data[-200:].replace(b"\0", b"").rstrip().lower()
    is_whole = _PAGE.match(_PROLOGUE.sub("", text, count=1)) and ending.endswith(b"</html>")
    return bool(is_whole) and not _SERVER_CODE.search(data)


def _zip_kind(data: bytes, extension: str) -> str:
    from zipfile import ZipFile

    try:
        with ZipFile(io.BytesIO(data)) as archive:
            names = {name.lower().replace("\\", "/") for name in archive.namelist()}
            media_type = b""
            if "mimetype" in archive.namelist():
                with archive.open("mimetype") as member:
                    media_type = member.read(100)
    except Exception:  # noqa: BLE001 - the reader for the given extension reports the error
        return ""
    for prefix, kind in _MEDIA_TYPES.items():
        if media_type.startswith(prefix):
            return kind
    if iwork.are_parts(names):
        return extension if extension in iwork.EXTENSIONS else "pages"
    if any(name.partition("/[")[0].endswith(".fdseq") for name in names):
        return "xps"
    if "[content_types].xml" in names:
        if "xl/workbook.bin" in names:
            return "xlsb"
        folders = {name.partition("/")[0] for name in names}
        for folder, kind in _PACKAGE_FOLDERS.items():
            if folder in folders:
                return kind
    if names & (_PACKAGE_FILES | _PROGRAM_FILES):
        return ""
    is_broken_package = any(name.partition("/")[0] in _PACKAGE_FOLDERS for name in names)
    return "" if is_broken_package and extension in _DOCUMENTS else "zip"


def _compound_kind(data: bytes) -> str:
    from .common.ole import open_compound

    try:
        with open_compound(data) as file:
            # Only the top level counts: embedded objects have such streams too.
            names = {path[0].lower() for path in file.listdir() if len(path) == 1}
    except Exception:  # noqa: BLE001 - the reader for the given extension reports the error
        return ""
    return next((kind for name, kind in _STREAMS.items() if name in names), "")


def _ends_as_rtf(data: bytes) -> bool:
    return data[-100:].rstrip(b"\0\r\n\t ").endswith(b"}")


def _head_text(head: bytes) -> str:
    """The start of the text, decoded well enough to recognise ASCII syntax."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head.decode("utf-16", "replace").lstrip()
    return head.removeprefix(codecs.BOM_UTF8).decode("latin-1").lstrip()


def _mail_kind(text: str) -> str:
    """Return "eml" or "mbox" for a mail program's headers. From and Subject are too few."""
    is_mailbox = text.startswith("From ")
    block = _HEADER_BLOCK.match(text.partition("\n")[2] if is_mailbox else text)
    names = {name.lower() for name in _HEADER_NAME.findall(block[0])} if block else set()
    if is_mailbox:
        return "mbox" if "from" in names or names & _TRANSPORT_HEADERS else ""
    is_message = names & _TRANSPORT_HEADERS and names & {"from", "content-type", "received"}
    return "eml" if is_message else ""


def _text_kind(text: str, extension: str) -> str:
    if "\0" in text:
        return ""
    markup = _PROLOGUE.sub("", text, count=1)
    if _PAGE.match(markup) or (extension in _DOCUMENTS and _FRAGMENT.match(markup)):
        return "html"
    if text.startswith("<?xml") or markup.startswith("<Workbook"):
        return "xml"
    if card := _CARD.match(text):
        return str(card.lastgroup)
    if _NOTEBOOK.match(text):
        return "ipynb"
    if extension in _SHEETS and "\n" in text and re.search("[\t;,]", text):
        return "csv"
    # A file with only a few words is more likely the remains of a broken document.
    is_prose = len(text.split()) > 4 and not _NOT_PROSE.search(text)
    return "txt" if extension in _OFTEN_TEXT or (extension in _DOCUMENTS and is_prose) else ""
