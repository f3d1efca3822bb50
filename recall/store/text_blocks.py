"""Packs a document's passages into compressed blocks, and makes the terms of each passage."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import deflate

from ..text import numeric_dates
from ..text.date_order import document_order
from ..text.link_addresses import address_term, addresses_in, searched_words, without_addresses
from ..text.passages import Passage, Span
from ..text.tokenizer import boundary_term, exact_tokens, terms
from .schema import TermRow

# Large enough to compress well, small enough to unpack one for each search result.
_BLOCK_CHARS = 6000
# How much of a passage is searched for its first or last word.
_EDGE_CHARS = 70
# The term of every passage that is a table of contents or an index. No text gives it.
CONTENTS_TERM = "..contents"


def pack(passages: Iterable[Passage]) -> Iterator[tuple[int, bytes]]:
    """Blocks, each with the number of its first passage."""
    block: list[Passage] = []
    first = size = 0
    for passage in passages:
        if size >= _BLOCK_CHARS:
            yield first, _compress(block)
            block, first, size = [], first + len(block), 0
        block.append(passage)
        size += len(passage.text) + len(passage.heading)
    if block:
        yield first, _compress(block)


def unpack(block: bytes, skipped: int = 0) -> Iterator[Passage]:
    """The passages of a block, after the first `skipped`."""
    header, *texts = zlib.decompress(block).split(b"\0")
    for fields, text in zip(json.loads(header)[skipped:], texts[skipped:], strict=True):
        if len(fields) > 8:
            fields[8] = tuple(map(Span._make, fields[8]))
        yield Passage(fields[0], fields[1], text.decode(), *fields[2:])


def length_of(passages: Sequence[Passage]) -> int:
    """The number of characters in the document that has these passages."""
    return passages[-1].start + len(passages[-1].text) if passages else 0


def terms_of(passages: Sequence[Passage]) -> list[TermRow]:
    bodies = (without_addresses(each.body) for each in passages)
    boundaries = [_term_across(*pair) for pair in pairwise(bodies)]
    rows = []
    for passage, boundary in zip(passages, [*boundaries, ""], strict=False):
        text = terms(without_addresses(searched := passage.searched), passage.language)
        hosts = terms(words, passage.language) if (words := searched_words(searched)) else ()
        links = {address_term(address[0]): None for address in addresses_in(searched)}
        context = terms(passage.context, passage.language) if passage.context else ()
        contents = [CONTENTS_TERM] if passage.spans and passage.is_contents else []
        rows.append(
            (text.main, " ".join([*context, *hosts, *links, text.extra, boundary, *contents]))
        )
    if any(numeric_dates.EITHER in beside for _, beside in rows):
        order = document_order(passages)
        rows = [(body, numeric_dates.settled(beside, order)) for body, beside in rows]
    return rows


def _term_across(before: str, after: str) -> str:
    """A term for the two words around a split, so that a phrase that spans it can be found."""
    last = next(filter(None, map(exact_tokens, reversed(before[-_EDGE_CHARS:].split()))), None)
    first = next(filter(None, map(exact_tokens, after[:_EDGE_CHARS].split())), None)
    return boundary_term(last[-1], first[0]) if last and first else ""


def checksum(rows: Iterable[TermRow]) -> int:
    total = 0
    for body, beside in rows:
        total = zlib.crc32(f"{body}\t{beside}\n".encode(), total)
    return total


def _compress(passages: list[Passage]) -> bytes:
    """A JSON header of every field but the text, then each text after a NUL, which no text has."""
    fields = [
        (p.lead, p.start, p.where, p.unit, p.number, p.part, p.heading, p.language)
        + ((p.spans, p.printed_page) if p.spans or p.printed_page else ())
        for p in passages
    ]
    header = json.dumps(fields, separators=(",", ":"))
    joined = "\0".join([header, *(passage.text for passage in passages)])
    return bytes(deflate.zlib_compress(joined.encode(), 1))  # in half of zlib's own time
