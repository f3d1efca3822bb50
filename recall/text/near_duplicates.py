"""Computes the keys that tell versions of one document from separate documents in a series.

One key comes from the content: a MinHash of its shingles, and hashes of its numbers and names. The
other comes from the file name. search/versions.py compares them.
"""

import os
import re
import struct
import zlib
from functools import lru_cache
from typing import NamedTuple

from .dates import MONTHS, dates
from .normalisation import fold
from .tokenizer import name_parts

_MINHASH_SIZE = 24
_MAX_TERMS = 300  # only the start of a document is shingled

# Version tags: the words in a file name that say which version it is.
DRAFT_TAGS = frozenset("draft old alt unsigned wip superseded".split())
FINAL_TAGS = frozenset("final signed executed countersigned approved".split())
_REVISION_TAGS = frozenset(
    "new neu revised updated edited edits amended redline redlined tracked clean comments reviewed"
    " corrected latest".split()
)
_VERSION_TAGS = DRAFT_TAGS | FINAL_TAGS | _REVISION_TAGS
_TAGS_ONLY_AT_THE_END = frozenset("new neu old alt clean".split())  # elsewhere, as in "New York"
_TAG_TRANSLATIONS = {
    " draft ": re.compile(
        r"drafts|s?entw[uü]rfe?|brouillon|borrador|bozza|черновик|草稿|下書き", re.I
    ),
    " signed ": re.compile(
        r"unterschrieben|signiert|signée?|firma[dt]o|подписан\w*|已?签署版?", re.I
    ),
    " final ": re.compile(r"endfassung|d[eé]finiti[fv]\w?|финал\w*|最[终終]版|终稿|定稿", re.I),
}
_VERSION_PREFIXES = frozenset({"v", "ver", "version", "rev", "revision", "r"})
_COPY = re.compile(r"^(?:copy|kopie|copie|copia) (?:of|von|de) |\(\d{1,2}\)|\bcopy(?: \d)?\b", re.I)
# An invoice, order or policy number after its label.
_REFERENCE = re.compile(
    r"(?:n(?:o|r|umber|ummer|[°º])|re(?:f|ference|ceipt|chnung)|invoice|order|facture|#)"
    r"(?:[\s.:#|]{1,4}|(?<=[#°º]))([a-z]{0,6}[-/]?[0-9][a-z0-9/-]{2,20})"
)
_HEAD_CHARS = 1000
_RECURRING = re.compile(
    r"invoice|\bbill|statement|pay ?s[lt][iu][pb]|receipt|time ?sheet|minutes|agenda"
    r"|rechnung|auszug"
    r"|fa[ct]tu+r|relevé|recibo|сч[её]т|发票|請求書"
)
_PROPER_NAME = re.compile(r" (?<=[a-z,:] )([A-Z][a-z]{2,})")
_MAX_PROPER_NAMES = 24
_FIGURE = re.compile(r"[0-9][0-9]*")  # faster than [0-9]+, whose first digit `re` cannot scan for


class NearDuplicateKey(NamedTuple):
    """A summary of a document's content, for comparing it with others. It is stored packed."""

    reference: int  # a hash of its invoice, order or policy numbers; 0 if it has none
    figures: int  # a hash of all the numbers in its opening
    is_recurring: bool  # it says that it is a bill, a statement or the like
    minhash: frozenset[int]  # the smallest hashes of its two-term shingles
    names: frozenset[int]  # hashes of its first proper names: parties, places, months

    def pack(self) -> bytes:
        head = self.reference, self.figures, self.is_recurring, len(self.minhash)
        numbers = [*head, *sorted(self.minhash), *sorted(self.names)]
        return struct.pack(f"<{len(numbers)}I", *numbers)

    @classmethod
    def unpack(cls, packed: bytes) -> "NearDuplicateKey":
        packed = packed or bytes(16)
        reference, figures, recurs, size, *rest = struct.unpack(f"<{len(packed) // 4}I", packed)
        return cls(reference, figures, bool(recurs), frozenset(rest[:size]), frozenset(rest[size:]))

    @staticmethod
    def numbers_in(packed: bytes) -> tuple[int, ...]:
        """Only `reference` and `figures`, in a tenth of the time."""
        return struct.unpack_from("<2I", packed)

    def similarity(self, other: "NearDuplicateKey") -> float:
        """An estimate of the Jaccard similarity of the two documents' shingles, from 0 to 1."""
        sample = sorted(self.minhash | other.minhash)[:_MINHASH_SIZE]
        return len((self.minhash & other.minhash).intersection(sample)) / max(len(sample), 1)


class ParsedName(NamedTuple):
    """A file name, split into what its versions share and what tells them apart."""

    family: str  # the words that all its versions share
    version_tags: str  # such as "draft v2"
    numbers: frozenset[str]  # other numbers than versions and days: an invoice's, a month's
    days: frozenset[str]


def near_duplicate_key(opening: str, terms: str) -> NearDuplicateKey:
    """The key of a document, from its opening text and its terms joined by spaces."""
    first_terms = terms[: _MAX_TERMS * 12].encode().split()[:_MAX_TERMS]
    # A shingle's hash is the CRC of its second term, continued from that of its first.
    shingles = set(map(zlib.crc32, first_terms[1:], map(zlib.crc32, first_terms)))
    head = opening[:_HEAD_CHARS].lower()
    references = " ".join(sorted(set(_REFERENCE.findall(head))))
    names = list(dict.fromkeys(_PROPER_NAME.findall(opening, 0, _HEAD_CHARS)))
    return NearDuplicateKey(
        zlib.crc32(references.encode()),
        zlib.crc32(" ".join(_FIGURE.findall(opening)).encode()),
        bool(_RECURRING.search(head, 0, 200)),
        frozenset(sorted(shingles)[:_MINHASH_SIZE]),
        frozenset(zlib.crc32(name.encode()) for name in names[:_MAX_PROPER_NAMES]),
    )


def parse_file_name(path: str) -> ParsedName:
    """A name with no version tags takes those of a folder named only by tags: Drafts/lease.docx."""
    folder, name = os.path.split(path)
    own = _parse_name(name.rpartition(".")[0] or name)
    parent = _parse_name(os.path.basename(folder))
    version_tags = own.version_tags or (parent.version_tags if not parent.family else "")
    return own._replace(version_tags=version_tags)


@lru_cache(maxsize=2048)
def _parse_name(name: str) -> ParsedName:
    name = _COPY.sub(" ", name)
    for tag, spellings in _TAG_TRANSLATIONS.items():
        name = spellings.sub(tag, name)
    found = dates(name, brief=True)
    for date in reversed(found):
        name = f"{name[: date.start]} {name[date.end :]}"
    iso_dates = {date.interpretations[0] for date in found}
    days = frozenset(iso for iso in iso_dates if len(iso) == len("2026-03-14"))
    family, tags, numbers = [], set[str](), iso_dates - days
    parts = [fold(part) for part in name_parts(name)]
    # True after a word such as "rev" or "draft", where a small number is a version number.
    expects_version = False
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        is_ordinary_word = part in _TAGS_ONLY_AT_THE_END and following.isalpha()
        is_tag = part in _VERSION_TAGS and not is_ordinary_word
        if part.isdigit():
            is_version = expects_version and len(part) < 3
            (tags if is_version else numbers).add(f"v{part}" if is_version else part)
            continue
        expects_version = is_tag or (part in _VERSION_PREFIXES and following.isdigit())
        if is_tag:
            tags.add(part)
        elif part in MONTHS:
            numbers.add(f"month {MONTHS[part]}")
        elif part not in _VERSION_PREFIXES:
            family.append(part)
    return ParsedName(" ".join(family), " ".join(sorted(tags)), frozenset(numbers), days)
