"""Understands the short ways of writing a financial year or a quarter: FY21, Q2'23, 2023Q2."""

import datetime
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
# A document may have these as one word, so they are searched for as typed too.
GLUED = re.compile(r"\b(?:[1-4]Q\d\d|(?:FY)?\d{2,4}Q[1-4]|Q[1-4]FY\d{2,4})\b", re.IGNORECASE)
_ORDINALS = "first second third fourth".split()
_IN_WORDS = re.compile(rf"(?i)\b({'|'.join(_ORDINALS)}) quarter(?= (?:of )?(?:FY|fiscal|\d{{4}}))")
_YEARS_AHEAD = 2


def in_one_spelling(text: str) -> str:
    """The text with each such period as a quarter and a year apart: "Q2 FY2024" or "Q2 2023"."""

    def spelled(found: re.Match[str]) -> str:
        year = found["fiscal"] or found["short"] or found["year"]
        year = year if len(year) == 4 else ("20" if year < "70" else "19") + year
        if int(year) > datetime.date.today().year + _YEARS_AHEAD:  # a code, such as the part FY60
            return found[0]
        names = "before", "after", "quarter", "turned", "last"
        quarters = [f"Q{found[name]}" for name in names if found[name]]
        as_typed = [found[0]] if GLUED.fullmatch(found[0]) else []
        return " ".join([*quarters, f"FY{year}" if found["fiscal"] else year, *as_typed])

    numbered = _IN_WORDS.sub(lambda found: f"Q{_ORDINALS.index(found[1].lower()) + 1}", text)
    return _SHORT.sub(spelled, numbered)


def spellings(word: str) -> tuple[str, ...]:
    """How documents and names write this year or quarter. Empty if it is neither."""
    if year := re.fullmatch(r"(?i)(FY)?((?:19|20)(\d\d))", word):
        return year[2], f"FY{year[2]}", f"FY{year[3]}", f"FY {year[3]}"
    if quarter := QUARTER.fullmatch(word):
        number = quarter[1]
        return word, f"Q {number}", f"{number}Q", f"{_ORDINALS[int(number) - 1]} quarter"
    return ()
