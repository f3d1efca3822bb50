"""How is a document's text kept? In compressed runs of passages, beside the terms they give."""

import json
import zlib
from collections.abc import Iterable, Iterator

from ..text.passages import Passage
from ..text.words import terms

# Large enough to compress well, small enough to unpack one for each search result.
_BLOCK_CHARS = 24_000


def pack(passages: Iterable[Passage]) -> Iterator[tuple[int, bytes]]:
    """Blocks, each with the number of its first passage."""
    run: list[Passage] = []
    first = size = 0
    for passage in passages:
        if size >= _BLOCK_CHARS:
            yield first, _compressed(run)
            run, first, size = [], first + len(run), 0
        run.append(passage)
        size += len(passage.text) + len(passage.heading)
    if run:
        yield first, _compressed(run)


def unpack(block: bytes) -> list[Passage]:
    return [Passage(*fields) for fields in json.loads(zlib.decompress(block))]


def terms_of(passages: Iterable[Passage]) -> list[tuple[str, str]]:
    return [(terms(passage.heading), terms(passage.text)) for passage in passages]


def checksum(rows: Iterable[tuple[str, str]]) -> int:
    total = 0
    for heading, body in rows:
        total = zlib.crc32(f"{heading}\t{body}\n".encode(), total)
    return total


def _compressed(run: list[Passage]) -> bytes:
    return zlib.compress(json.dumps(run, ensure_ascii=False, separators=(",", ":")).encode(), 4)
