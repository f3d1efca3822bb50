"""Defines the record of one matching document, which each ranking step adds to."""

from dataclasses import dataclass, field

from ..store.schema import File
from .term_stats import TermStats


@dataclass(slots=True)
class Match:
    """A document that matches the query. Its score is the sum of its labelled parts."""

    files: list[File]  # every file with this content, the best named first
    duplicate_key: bytes = b""  # a packed NearDuplicateKey; empty if it has no text
    passage: int | None = None  # the id of its best passage, if any matches
    terms: set[TermStats] = field(default_factory=set)  # those in its text or its path
    coverage: float = 1  # their share of the query's weighted idf
    parts: dict[str, float] = field(default_factory=dict)  # by the label that `explain` shows
    is_mail: bool = False
    is_fixed: bool = False  # it stands for `passage` alone, and no better place is looked for

    @property
    def score(self) -> float:
        return sum(self.parts.values())
