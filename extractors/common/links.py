"""Gives a link's address after its label, as: the portal <https://pay.example/rent>."""

import re
from urllib.parse import quote, unquote, urljoin

from .link_tracking import without_tracking

# Tells an address that a reader added from one that was typed, until link_choice.py removes it.
ADDED_MARK = "\u2063"
ADDED = re.compile(rf" ?<{ADDED_MARK}([^\s<>]*)>")

_MAX_ADDRESS = 2000
_MAX_PIECES = 20
_SCHEME = re.compile(r"(?:https?|s?ftp)://(?=[^/?#])|mailto:(?=[^?])|tel:(?=.)", re.IGNORECASE)
# These would end the address, a table's cell or struck text, or begin a picture in Markdown.
_MARKUP = re.compile(r"""[\s<>"`|\\\x00-\x1f]|~(?=~)|(?<=!)\[|(?<=\])\(""")
_TYPED = re.compile(r"""https?://[^\s<>"\]]*[^\s<>"\].,;:!?)']""")
_FIELD = re.compile(r'\s*HYPERLINK\s+(?:\\[a-z]\s+"[^"]*"\s+)*(?:"([^"]*)"|([^\s"\\]\S*))', re.I)
_FIELD_ANCHOR = re.compile(r'\\l\s+"([^"]+)"')


def with_address(label: str, address: str) -> str:
    """A link as text. It is the label alone where the address would tell the reader nothing."""
    words = label.rstrip()
    return words + after_label(label, address) + label[len(words) :]


def after_label(label: str, address: str) -> str:
    """What follows a link's label: a space and the address, or nothing."""
    address = usable_address(address) if label.strip() else ""
    return added(address) if address and not is_printed(address, label) else ""


def added(address: str) -> str:
    return f" <{ADDED_MARK}{address}>"


def add_address(words: list[str], start: int, address: str) -> None:
    """Ends a link whose label is a paragraph's pieces from `start` on.

    Some programs write a link again for each run of its label. The address then moves to the end.
    """
    label = "".join(words[start:])
    if not (address and (ending := after_label(label, address))):
        return
    near = max(start - _MAX_PIECES, 0)
    last = next((at for at in reversed(range(near, start)) if words[at].strip()), start)
    if words[last] == ending:
        words[last] = ""
    if is_printed(usable_address(address), without_addresses("".join(words[near:]))):
        return
    spaces = label[len(label.rstrip()) :]
    while not words[-1].strip():
        words.pop()
    words[-1:] = [words[-1].rstrip(), ending, spaces]


def without_addresses(text: str) -> str:
    return ADDED.sub("", text) if ADDED_MARK in text else text


def resolved(address: str, base: str) -> str:
    """A link's whole address, given the address of its page. An anchor stays as it is."""
    if (address := address.strip())[:1] in ("", "#") or _SCHEME.match(address):
        return address
    try:
        return urljoin(base or "https:", address) if base or address.startswith("//") else address
    except ValueError:  # a host with a stray bracket
        return ""


def usable_address(address: str) -> str:
    """The address without tracking. Empty for an anchor, a file, a script or inline data."""
    address = re.sub(r"[\t\r\n]", "", address).strip()
    if address[:4].lower() == "www.":
        address = "http://" + address
    address = without_tracking(address)
    if len(address) > _MAX_ADDRESS or not (scheme := _SCHEME.match(address)):
        return ""
    rest = address[scheme.end() :]
    if not scheme[0].endswith("/"):  # a prepared subject and body are not part of the address
        rest = unquote(rest.partition("?")[0]).replace(" ", "")
    return scheme[0].lower() + _MARKUP.sub(_escaped, rest)


def without_tracking_in(text: str) -> str:
    """For the plain text of a message, where mail services rewrite every address."""

    def cleaned(found: re.Match[str]) -> str:
        is_clean = without_tracking(found[0]) == found[0]
        return found[0] if is_clean else usable_address(found[0]) or found[0]

    return _TYPED.sub(cleaned, text)


def is_printed(address: str, text: str) -> bool:
    """Whether the text spells out the address, perhaps over two lines or without its scheme."""
    bare = _letters(re.sub(r"^\w+:(?://)?(?:www\.)?", "", address))
    if address.startswith("tel:"):
        return bare[-7:] in _letters(text)
    # "Book in" does not spell book.in.
    return "." in text and bare in _letters(text)


def field_address(instruction: str) -> str:
    """Where a Word or RTF field leads, if it is a HYPERLINK field."""
    if not (field := _FIELD.match(instruction)):
        return ""
    anchor = _FIELD_ANCHOR.search(instruction)
    return (field[1] or field[2] or "") + (f"#{anchor[1]}" if anchor else "")


def _escaped(character: re.Match[str]) -> str:
    return "%7E" if character[0] == "~" else quote(character[0])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unquote(text)).casefold()
