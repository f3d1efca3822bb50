"""Understands the short ways of writing a financial year or a quarter: FY21, Q2'23, 2023Q2."""

import re

YEAR = re.compile(r"\bFY((?:19|20)\d\d)\b", re.IGNORECASE)
QUARTER = re.compile(r"\bQ([1-4])\b", re.IGNORECASE)
_SHORT = re.compile(
    r"(?<![\w./-])(?:"
    r"(?:Q(?P<before>[1-4]) ?)?FY ?['’]?(?P<fiscal>\d{4}|\d\d)(?:Q(?P<after>[1-4]))?"
    r"|(?:Q(?P<quarter>[1-4]) ?['’]|(?P<turned>[1-4])Q['’]?)(?P<short>\d\d)"
    r"|(?P<year>(?:19|20)\d\d)Q(?P<last>[1-4])"
    r")(?!\w|[./]\w)",
    re.IGNORECASE,
)
_ORDINALS = "first second third fourth".split()


def in_one_spelling(text: str) -> str:
    """The text with each such period as a quarter and a year apart: "Q2 FY2024" or "Q2 2023"."""

    def spelled(found: re.Match[str]) -> str:
        year = found["fiscal"] or found["short"] or found["year"]
        year = year if len(year) == 4 else ("20" if year < "70" else "19") + year
        names = "before", "after", "quarter", "turned", "last"
        quarters = [f"Q{found[name]}" for name in names if found[name]]
        return " ".join([*quarters, f"FY{year}" if found["fiscal"] else year])

    return _SHORT.sub(spelled, text)


def spellings(word: str) -> list[str]:
    """How documents and their names write this year or quarter. Empty if it is neither."""
    if year := YEAR.fullmatch(word):
        return [word, year[1], f"FY{year[1][2:]}", f"FY {year[1][2:]}"]
    if quarter := QUARTER.fullmatch(word):
        number = quarter[1]
        return [word, f"Q {number}", f"{number}Q", f"{_ORDINALS[int(number) - 1]} quarter"]
    return []
