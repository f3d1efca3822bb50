"""Finds the addresses that follow the labels of links, as in: the portal <https://pay.example/a>.

An address is no part of the wording around it. It is found by its host, by its codes, or whole.
"""

import re
import zlib
from collections.abc import Iterator, Sequence

# One that begins a line or a list item has no label, and is text like any other.
ADDRESS = re.compile(
    r"(?<=\S)(?<!^[-*]) ?<(?:(?:https?|s?ftp)://|mailto:|tel:)"
    r"(?:[^\s<>/@]*@(?=[^\s<>/]*/))?(?:www\.)?(?P<host>[^\s<>/?#]*+)(?P<rest>[^\s<>]*+)>",
    re.MULTILINE,
)
# A tracking or invoice number. Hashes and session ids are longer, or have small letters.
_CODE = re.compile(r"(?<=[/=#])(?!\d{4}-\d\d\b)(?=[A-Z-]*\d{4})[A-Z\d][A-Z\d-]{5,23}(?=[/&?#.]|\Z)")
_HOST_AND_PATH = re.compile(r"(?:\w+://)?(?:www\.)?([\w-]+\.[\w.:-]+)([^?#]*)", re.IGNORECASE)
TERM_PREFIX = "..link"  # no word's term begins so
# A query keeps only so many words of one term, with the scheme.
_MAX_WORDS = 16
_MAX_CODES = 2
_MAX_IN_A_SNIPPET, _MAX_LENGTH = 80, 2500


def without_addresses(text: str) -> str:
    return ADDRESS.sub("", text) if _may_have_one(text) else text


def addresses_in(text: str) -> Iterator[re.Match[str]]:
    return ADDRESS.finditer(text) if _may_have_one(text) else iter(())


def searched_parts(address: re.Match[str]) -> list[tuple[int, int]]:
    """The spans of its host and its codes."""
    codes = _CODE.finditer(address.string, *address.span("rest"))
    return [address.span("host"), *[code.span() for code in codes][:_MAX_CODES]]


def address_term(address: str) -> str:
    """One term for a host and a path, so that the path's words are not found one by one."""
    if not (found := _HOST_AND_PATH.match(address.lstrip(" <").rstrip(">"))):
        return ""
    words = re.findall(r"[^\W_]+", f"{found[1]}{found[2]}".lower())[:_MAX_WORDS]
    return f"{TERM_PREFIX}{zlib.crc32(' '.join(words).encode())}"


def searched_words(text: str) -> str:
    """The hosts and codes of a text's addresses, each once."""
    spans = (span for address in addresses_in(text) for span in searched_parts(address))
    return " ".join(dict.fromkeys(text[start:end] for start, end in spans))


def with_blank_paths(text: str) -> str:
    """A text of the same length, with spaces for what is not searched of its addresses."""
    pieces, done = [], 0
    for address in addresses_in(text):
        pieces.append(text[done : address.start()])
        done = address.start()
        for start, end in [*searched_parts(address), (address.end(), address.end())]:
            pieces += [" " * (start - done), text[start:end]]
            done = end
    return "".join([*pieces, text[done:]])


def with_short_addresses(text: str, marked: Sequence[int]) -> str:
    """For a snippet. An address is shortened if it is long, or has a word to be marked in it."""

    def shown(address: re.Match[str]) -> str:
        is_marked = any(address.start("host") <= offset < address.end() for offset in marked)
        return (
            _shortened(address) if is_marked or len(address[0]) > _MAX_IN_A_SNIPPET else address[0]
        )

    return ADDRESS.sub(shown, text) if _may_have_one(text) else text


def past_address(text: str, cut: int) -> int:
    """Moves a cut that would part an address, or part it from its label, to its end."""
    if (start := text.rfind("<", max(cut - _MAX_LENGTH, 0), cut + 2)) < 0:
        return cut
    address = ADDRESS.search(
        text, max(start - 1, 0), text.find(">", start, start + _MAX_LENGTH) + 1
    )
    return address.end() if address and address.start() <= cut < address.end() else cut


def _shortened(address: re.Match[str]) -> str:
    """Its host and its codes, in a form that cannot be taken for the whole address."""
    host, *codes = (address.string[start:end] for start, end in searched_parts(address))
    return f" <{'…'.join([f'{host}/', *codes])}…>" if address["rest"].strip("/") else f" <{host}>"


def _may_have_one(text: str) -> bool:
    return "<" in text and any(each in text for each in ("<http", "<mailto:", "<tel:", "ftp://"))
