"""Sets out the differences between two documents for a person, with the changed words marked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from .lines import Fields
from .pieces import Piece

_PLACES = re.compile(r"\[(.*) → (.*)\]")
_FOR_A_MODEL = re.compile(r"[\d,]+ changes?, each under .*? only in `compare`\. ?")
_WORD = re.compile(r"\w+|\W")
_MAX_WORDS = 3000  # beyond this, matching word by word is slow


def changes_in(report: str) -> Iterator[Fields]:
    """Each change of the text that `compare` gives."""
    for block in filter(None, report.split("\n\n")):
        first, *rest = lines = block.strip("\n").split("\n")
        places = _PLACES.fullmatch(first)
        lines = rest if places else lines
        old, new = ("\n".join(x[2:] for x in lines if x.startswith(sign)) for sign in ("- ", "+ "))
        removed, added = _marked(old, new)
        yield {
            "places": list(places.groups()) if places else [],
            "remarks": [line for line in lines if not line.startswith(("- ", "+ "))],
            "removed": removed,
            "added": added,
        }


def note_for_a_person(note: str) -> str:
    note = _FOR_A_MODEL.sub("", note)
    return note.replace("`path`:", "In the first:").replace("`compare`:", "In the second:")


def _marked(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    one, other = _WORD.findall(old), _WORD.findall(new)
    if not (one and other) or len(one) + len(other) > _MAX_WORDS:
        return [{"text": old}] if old else [], [{"text": new}] if new else []
    steps = SequenceMatcher(str.isspace, one, other, autojunk=False).get_opcodes()
    return (
        [
            {"text": "".join(one[a:b]), "is_changed": tag != "equal"}
            for tag, a, b, _, _ in steps
            if a < b
        ],
        [
            {"text": "".join(other[c:d]), "is_changed": tag != "equal"}
            for tag, _, _, c, d in steps
            if c < d
        ],
    )
