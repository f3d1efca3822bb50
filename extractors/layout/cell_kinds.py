"""Tells figures, periods and running text apart, by their characters."""

import re
from collections.abc import Sequence

_FIGURE = re.compile(
    r"[-–−+±<>≤≥~(\[ ]*(?:[A-Z]{0,2}[$€£¥₹₩₽₪] ?)?[-–−( ]*"
    r"(?:[.,]?\d[\d.,'’ /:–-]*|[-–—]+|\.\.\.?|[…☒☐✓✔✗✘]|(?i:n[/.]?[am]\.?))"
    r"[-%‰)\]*†x$€£₽ ]*(?:\(\w\)|[⁰¹²³⁴-⁹⁽⁾]+|CR|DR|[Cc]r|[Dd]r|[kmMB]|bn|bps|pts?|[A-Z]{3})?"
)
_PERIOD = re.compile(
    r"(19|20)\d\d([-/–](\d\d?|\d{4})){0,2} ?(\(\w\)|\*+|[⁰¹²³⁴-⁹⁽⁾]+)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?, \d{4}"
)
_LABEL = re.compile(r"[^:]{0,30}[^\d:]:")
_CONNECTIVES = frozenset("and of for to in the or from on by with".split())
_MIN_PROSE_BYTES = 20  # a letter of a denser script takes more bytes


def is_figure(text: str) -> bool:
    """Whether the text is a number, an amount, a date in digits, a check box or a dash."""
    return len(text) < 30 and _FIGURE.fullmatch(text) is not None


def is_period(text: str) -> bool:
    """Whether the text is a year or a day, which may head a column."""
    return _PERIOD.fullmatch(text) is not None


def has_label(text: str) -> bool:
    """Whether the text is a label with a colon, perhaps with its value."""
    return _LABEL.match(text) is not None


def is_prose(lines: Sequence[str]) -> bool:
    """Whether sentences run on from line to line. Cells are short, and start with capitals."""
    long = [line for line in lines if len(line.encode(errors="replace")) >= _MIN_PROSE_BYTES]
    running = sum(line[0].isalpha() and not line[0].isupper() for line in long)
    return len(long) >= max(2, 0.55 * len(lines)) and running >= 0.25 * len(long)


def runs_on(before: str, after: str) -> bool:
    """Whether the wording shows that one line continues the other."""
    if before.endswith(":"):
        return False
    is_open = before.endswith((",", "&", "/")) or before.count("(") > before.count(")")
    is_split = before[-1] == "-" and before[-2:-1].isalpha()
    is_unfinished = before.rpartition(" ")[2] in _CONNECTIVES
    return is_open or is_split or is_unfinished or after.lstrip("(")[:1].islower()
