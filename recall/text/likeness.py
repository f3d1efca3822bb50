"""What shows that two files are drafts of one document, or two of a series?"""

import re
import zlib
from array import array
from functools import lru_cache
from typing import NamedTuple

from .dates import dates
from .letters import fold
from .months import AMBIGUOUS, MONTHS
from .words import name_parts

_SKETCH_SIZE = 24
_WORDS_SKETCHED = 400

DRAFT = frozenset("draft entwurf brouillon borrador bozza old alt unsigned wip superseded".split())
FINAL = frozenset(
    "final signed executed countersigned approved unterschrieben signiert signe firmado".split()
)
_REVISED = frozenset(
    "new neu revised updated edited edits amended redline redlined tracked clean comments reviewed"
    " corrected latest".split()
)
_NUMBERED = frozenset({"v", "ver", "version", "rev", "revision", "r"})
_COPY = re.compile(r"^(?:copy|kopie|copie|copia) (?:of|von|de) |\(\d{1,2}\)|\bcopy(?: \d)?\b", re.I)
_REFERENCE = re.compile(
    r"(?:\b(?:no|nr|ref|number|nummer|reference|invoice|order|receipt|rechnung|facture)\b|n[°º]|#)"
    r"[\s.:#|]{0,4}([A-Z]{0,6}[-/]?[0-9][A-Z0-9/-]{2,20})",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[0-9]+")


class Likeness(NamedTuple):
    """Of a document's content."""

    reference: int  # a hash of its invoice, order or policy numbers; 0 if it has none
    figures: int  # a hash of all the numbers in its opening
    sketch: frozenset[int]  # the smallest hashes of its pairs of words

    def pack(self) -> bytes:
        return array("I", [self.reference, self.figures, *sorted(self.sketch)]).tobytes()

    @classmethod
    def unpack(cls, packed: bytes) -> "Likeness":
        reference, figures, *sketch = array("I", packed or bytes(8))
        return cls(reference, figures, frozenset(sketch))

    def share_with(self, other: "Likeness") -> float:
        """About how much of their wording the two have in common, from 0 to 1."""
        sample = sorted(self.sketch | other.sketch)[:_SKETCH_SIZE]
        return len((self.sketch & other.sketch).intersection(sample)) / max(len(sample), 1)


class Name(NamedTuple):
    """A file's name, taken apart."""

    family: str  # the words that its drafts share
    marks: str  # those that tell it from them: "draft v2"
    numbers: frozenset[str]  # those that are no version and no day: an invoice's, a month's
    days: frozenset[str]


def likeness_of(opening: str, terms: str) -> Likeness:
    words = terms.encode().split(maxsplit=_WORDS_SKETCHED)[:_WORDS_SKETCHED]
    pairs = set(map(zlib.crc32, words[1:], map(zlib.crc32, words)))
    references = " ".join(sorted(set(_REFERENCE.findall(opening))))
    return Likeness(
        zlib.crc32(references.upper().encode()),
        zlib.crc32(" ".join(_FIGURE.findall(opening)).encode()),
        frozenset(sorted(pairs)[:_SKETCH_SIZE]),
    )


@lru_cache(maxsize=2048)
def taken_apart(name: str) -> Name:
    stem = _COPY.sub(" ", name.rpartition(".")[0] or name)
    found = dates(stem, brief=True)
    for date in reversed(found):
        stem = f"{stem[: date.start]} {stem[date.end :]}"
    stamps = {date.readings[0] for date in found}
    days = frozenset(stamp for stamp in stamps if len(stamp) == len("2026-03-14"))
    family, marks, numbers = [], set[str](), stamps - days
    parts = [fold(part) for part in name_parts(stem)]
    counting = False
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        if part in _NUMBERED and following.isdigit():
            counting = True
        elif part.isdigit():
            is_version = counting and len(part) < 3
            (marks if is_version else numbers).add(f"v{part}" if is_version else part)
        elif counting := part in DRAFT or part in FINAL or part in _REVISED:
            marks.add(part)
        elif part in MONTHS and part not in AMBIGUOUS:
            numbers.add(f"month {MONTHS[part]}")
        elif part not in _NUMBERED:
            family.append(part)
    return Name(" ".join(family), " ".join(sorted(marks)), frozenset(numbers), days)
