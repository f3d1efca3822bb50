"""Makes a title, heading or place fit to be stored."""

from functools import lru_cache

from ..privacy.masking.mask import mask
from ..text.passages import printable

_MAX_LABEL_CHARS = 500


@lru_cache(maxsize=256)  # most are page numbers, or the heading of the section before
def masked_label(text: str) -> str:
    """The text as one short line without secrets."""
    return " ".join(mask(printable(text)).split())[:_MAX_LABEL_CHARS] if text else ""
