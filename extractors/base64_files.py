"""Takes the files that a text holds in base64 out of it, to be read as pictures and attachments."""

import binascii
import re
from functools import partial
from urllib.parse import unquote

from .attachments import attach
from .detect import true_extension
from .formats import PICTURES, PLAIN, extension_of, format_of
from .images import MIN_PICTURE_BYTES, picture, picture_sections
from .model import Document, Limits

UNREAD_FILES = "files held in base64"

# A line break, which may be escaped for XML or for a string in a program.
_BREAK = r"(?>(?:\s|&[#](?:1[03]|x0?[adAD]);|\\[nr])+)"
# A short last line counts only if padding or the end of the address follows, as it may be a word.
_DATA_URI = re.compile(
    rf"""data:[\w/+.-]*+(?>(?:;[\w-]++=[^;,\s]{{0,200}}+){{0,4}});base64,[ ]?
    (?P<encoded>(?>(?:[A-Za-z0-9+/%]++|\\/)*)
        (?:(?>(?:{_BREAK}[A-Za-z0-9+/]{{60,}}+)+)
           (?:{_BREAK}[A-Za-z0-9+/]*+(?==|(?:{_BREAK})?["')>]|\Z))?)?
    =*+)""",
    re.VERBOSE | re.IGNORECASE,
)
_BASE64 = re.compile(r"(?>(?:[A-Za-z0-9+/]{40,}+\s*+)+)[A-Za-z0-9+/]*+\s*+=?\s*+=?")
_ELEMENT = re.compile(
    r"(?<=>)\s*+(?P<encoded>(?>(?:[A-Za-z0-9+/]{60,}+\s*+)+)[\w+/]*+=*+)\s*+(?=</)"
)
_SVG = re.compile(rb"(?>(?:\s|<[?!][^>]*>)*)<svg\b")
_NOT_BASE64 = bytes(n for n in range(128) if not (chr(n).isalnum() or chr(n) in "+/"))
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ufffd]")
# Anything shorter is an example or a dot, and is left as it was typed.
_MIN_URI_LENGTH = 100
# A shorter value that is no known file may be a hash or an id, by which people search.
_MIN_UNKNOWN_LENGTH = 1000


class Base64Files:
    """Collects the files of one document. Call `add_to` when its text is complete."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._pictures: dict[bytes, int] = {}
        self._attachments: dict[tuple[str, bytes], None] = {}
        self._has_unread = False

    def take_value(self, value: str, name: str = "") -> str | None:
        """Take a value that is all base64 or one data: URI. Returns None if it is ordinary text.

        Otherwise returns what to show for it: "picture 1", "attachment a.pdf", or "" for an icon
        or unknown data. `name` is the file's name, if the document may give one.
        """
        value = value.strip()
        if uri := _DATA_URI.fullmatch(value):
            return self._take(base64_bytes(uri["encoded"]), name)
        if not _BASE64.fullmatch(value):
            return None
        data = base64_bytes(value)
        is_named_text = _is_file_name(name) and not _NOT_TEXT.search(data.decode(errors="replace"))
        if len(value) >= _MIN_UNKNOWN_LENGTH or is_named_text or true_extension(data, ""):
            return self._take(data, name)
        return None

    def take_uris(self, text: str) -> str:
        """The text with each data: URI cut to "data:…picture 1". It has as many lines as before."""
        return self._cut(text, _DATA_URI, _MIN_URI_LENGTH, "data:…") if ";base64," in text else text

    def take_from_source(self, text: str) -> str:
        """`take_uris` for a text that is shown as typed. If it is XML, its elements count too."""
        if text[:200].lstrip().startswith("<"):
            text = self._cut(text, _ELEMENT, _MIN_UNKNOWN_LENGTH, "…")
        return self.take_uris(text)

    def add_to(self, document: Document) -> Document:
        """Add the pictures and attachments after the document's text, and return the document."""
        pictures = (picture(partial(bytes, data), self._limits) for data in self._pictures)
        document.sections += picture_sections(pictures)
        for name, data in self._attachments:
            attach(document, name, len(data), partial(bytes, data), self._limits)
        document.gaps += [UNREAD_FILES] * self._has_unread
        return document

    def _cut(self, text: str, pattern: re.Pattern[str], min_length: int, mark: str) -> str:
        # The line breaks inside a file move to the end of its line, so that its markup stays whole.
        pieces, end, breaks = [], 0, 0
        for found in pattern.finditer(text):
            if len(found["encoded"]) >= min_length:
                before = text[end : found.start()]
                pieces += [before.replace("\n", "\n" * (breaks + 1), 1), mark]
                pieces.append(self._take(base64_bytes(found["encoded"]), ""))
                end, breaks = found.end(), found[0].count("\n") + (0 if "\n" in before else breaks)
        return "".join(pieces) + text[end:].replace("\n", "\n" * (breaks + 1), 1)

    def _take(self, data: bytes, name: str) -> str:
        kind = true_extension(data, "")
        if format_of(f"a.{kind}") is PICTURES and not _is_file_name(name):
            if len(data) < MIN_PICTURE_BYTES:
                return ""
            return f"picture {self._pictures.setdefault(data, len(self._pictures) + 1)}"
        if _SVG.match(data):  # mostly icons and logos
            self._has_unread |= b"<text" in data
            return ""
        # Other data is not read even if it is text: that is how settings hold keys and passwords.
        if not (kind or _is_file_name(name)):
            self._has_unread |= len(data) * 4 >= _MIN_UNKNOWN_LENGTH * 3
            return ""
        name = " ".join(name.split())[:200] or "unnamed"
        name = name if extension_of(name) else f"{name}.{kind}"
        self._attachments[name, data] = None
        return f"attachment {name}"


def base64_bytes(encoded: str) -> bytes:
    """Stray characters are skipped, and a file that was cut short is decoded as far as it goes."""
    if "%" in encoded or "&" in encoded or "\\" in encoded:
        encoded = re.sub(_BREAK, "", unquote(encoded))
    letters = encoded.encode("ascii", "ignore").translate(None, _NOT_BASE64)
    return binascii.a2b_base64((letters[:-1] if len(letters) % 4 == 1 else letters) + b"==")


def _is_file_name(name: str) -> bool:
    """A setting's name may have a dot too, as in "db.password"."""
    return format_of(name) is not PLAIN or extension_of(name) == "txt"
