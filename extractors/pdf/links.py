"""Lists the addresses that a PDF page links to and does not print."""

import re
from collections import defaultdict
from urllib.parse import unquote

from .annotations import Link
from .boxes import overlaps
from .text.word_map import WordMap

_SCHEME = re.compile(r"(?:(?:https?|ftp)://(?:www\.)?|www\.|mailto:|tel:)", re.IGNORECASE)
_MAX_LINKS, _MAX_ADDRESS, _MAX_LABEL_WORDS = 12, 200, 8


def link_notes(links: list[Link], words: WordMap, text: str) -> list[str]:
    """A line for each address. They follow the page's text, so as to break no sentence."""
    if not links:
        return []
    printed = _letters(text)
    areas: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        address = link.address
        if len(address) > _MAX_ADDRESS:
            address = address.partition("?")[0][:_MAX_ADDRESS] + "…"
        if (scheme := _SCHEME.match(address)) and _letters(address[scheme.end() :]) not in printed:
            areas[address].append(link)
    notes = [_note(address, areas[address], words) for address in list(areas)[:_MAX_LINKS]]
    if (more := len(areas) - _MAX_LINKS) > 0:
        notes.append(f"[{more} more {'link' if more == 1 else 'links'}]")
    return notes


def _note(address: str, links: list[Link], words: WordMap) -> str:
    covered = dict.fromkeys(
        word
        for box, _ in links
        for word in words.between(box.top, box.bottom)
        if overlaps(word._replace(left=word.left + 2, right=word.right - 2), box)
    )
    label = " ".join(word.text for word in list(covered)[:_MAX_LABEL_WORDS]).rstrip(".,;:?")
    return f"[{label}]({address})" if label else f"<{address}>"


def _letters(text: str) -> str:
    """A printed address may be broken over lines, and lack its last slash."""
    return re.sub(r"[\W_]+", "", unquote(text)).casefold()
