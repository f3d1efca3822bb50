"""Judges the text layer that a scanner's own OCR has put on a page."""

import re

# Typical OCR errors: l for 1 and O for 0 or the reverse, vv for w, a capital I that ends a
# lower-case word, and specks read as punctuation.
_MISREADING = re.compile(
    r"[a-z][01][a-z]|\b[lI][\d,]\d*\w?\b|\d[OlI][\d.,O]|\b[^\W\daeiou]?vv|[a-z]{3}I\b"
    r"|(?<!\S)(?!\.+(?!\S))[.,'`~^\\;]{2,}(?!\S)|(?<!\S)[,'`~^\\](?!\S)|[a-z][~^\\|][a-z]"
)
_CHARACTERS_PER_MISREADING = 60


def is_poor_ocr(text: str) -> bool:
    """Whether a scan's hidden OCR text has too many errors to be trusted."""
    return len(_MISREADING.findall(text)) > max(3, len(text) / _CHARACTERS_PER_MISREADING)
