"""Recipes: the stored strings that say how a file's text was made.

Text is reused while the file's bytes and its recipe stay the same. A change to how these strings
are spelled would therefore extract every user's files again.
"""

import zlib
from collections.abc import Iterable

from ...extractors.formats import FORMATS, MAIL, NEVER_READ, PLAIN, format_of
from ...extractors.rendering import libreoffice
from ..privacy.masking.mask import MASKING_VERSION
from ..privacy.secret_names import is_suspect_name
from ..settings import Settings

# Raise it when the text or facts of a notes page change, so that the notes are extracted again.
_PAGE_VERSION = 4


def recipe_for(name: str, settings: Settings, is_page: bool, *, is_message: bool = False) -> str:
    """Everything but its bytes that decides the stored text of a file, or of a message in it."""
    reader = MAIL if is_message else format_of(name)
    recipe = f"{reader.name} {reader.version} {settings.chunk_chars}"
    if is_suspect_name(name):
        return f"{recipe} suspect"
    # New masking rules are applied to stored text, but not to a page's stored facts.
    return f"{recipe} page {_PAGE_VERSION} {MASKING_VERSION}" if is_page else recipe


def is_for_a_page(recipe: str) -> bool:
    return " page " in recipe


def readers_of(names: Iterable[str], has_members: bool, excludes: tuple[str, ...]) -> str:
    """The readers that made a document, with their versions.

    The recipe names only the reader for the file's extension. An attachment or an archive member
    may need another, and `excludes` decides which of them are extracted.
    """
    versions = {row.name: row.version for row in (PLAIN, *FORMATS)}
    parts = [f"{name}:{versions.get(name)}" for name in sorted(names)]
    return " ".join(parts + [f"excludes:{zlib.crc32(ascii(excludes).encode())}"] * has_members)


def excludes_part(readers: str) -> str:
    return " ".join(part for part in readers.split() if part.startswith("excludes:"))


def formats_checksum() -> int:
    """It changes with any reader, with the extensions that are read, and with LibreOffice."""
    has_libreoffice = bool(libreoffice.find_program())
    return zlib.crc32(ascii([PLAIN, *FORMATS, sorted(NEVER_READ), has_libreoffice]).encode())


def is_current(readers: str, settings: Settings) -> bool:
    """Whether a stored `readers_of` string matches today's readers and settings."""
    current = readers_of((row.name for row in (PLAIN, *FORMATS)), True, settings.excludes)
    return set(readers.split()) <= set(current.split())
