"""Hashes text for names and records that must not hold the text itself."""

import hashlib


def short_hash(text: str, digits: int = 12) -> str:
    """The start of its SHA-256, in hexadecimal. These are stored, so the method must not change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]
