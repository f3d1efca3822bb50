"""The reasons why a file is findable by name only, each with a code and an explanation."""

from collections.abc import Sequence

from .wording import plural

# A refusal that is known only after reading the file, which is then not findable even by name.
SECRET_CONTENT = "secret_content"

REASONS = {
    SECRET_CONTENT: "its name suggests a credential, and it holds one",
    "scan": "it is a scan, which only OCR can read",
    "picture": "it is a picture, which only OCR can read",
    "encrypted": "it needs a password",
    "damaged": "it is damaged, or is not what its extension says",
    "too_large": "it is too large",
    "unknown_type": "recall has no reader for this kind of file",
    "empty": "it holds no text",
    "placeholder": "it is kept in the cloud only; download it and it will be read",
    "no_access": "the system would not let it be read",
    "missing_library": "a library that reads it is not installed",
    "timeout": "reading it took too long",
    "memory": "reading it took too much memory",
    "crashed": "its reader crashed",
}

# A worker got too little CPU time to finish. No file is ever stored with this reason.
STARVED = "the machine is too busy; try again"

# Begins the gap, or the detail, of a file with print that OCR saw and could not read.
UNREAD_PRINT = "print that OCR could not read"

# These say that something went wrong, rather than that the file has no text for us.
FAILURES = frozenset({"damaged", "no_access", "missing_library", "timeout", "memory", "crashed"})


def explain(reason: str, detail: str = "") -> str:
    return REASONS.get(reason, reason) + (f" ({detail})" if detail else "")


def unread_parts(gaps: Sequence[str], pictures: int) -> list[str]:
    """The parts of one file that were not read, including pictures that wait for OCR.

    Totals leave such pictures out, since a picture beside typed text seldom holds text.
    """
    return [*gaps, f"{plural(pictures, 'picture')} waiting for OCR"] if pictures else list(gaps)
