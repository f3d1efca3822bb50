"""Finds the messages of an mbox file, and reads them one at a time."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.errors import MessageError
from email.header import decode_header, make_header
from email.utils import mktime_tz, parsedate_tz
from typing import BinaryIO

from ..formats import extract
from ..model import Document, Limits
from .identity import message_key, split_headers
from .stores import Listed, MessageMoved

# Not every program escapes a body line that opens with "From ", and a sentence may hold a time.
# So the line must end as a separator does and be followed by a header, or hold a time and be
# followed by one of the headers that only mail has.
_TIME_AND_ZONE = rb"\d\d?:\d\d(?::\d\d)?(?: +(?:[A-Z]{1,5}|(?:GMT|UTC)?[-+]\d\d:?\d\d)){0,2}"
_USUAL_LINE = (
    rb"(?:[^\n]{0,300} )?[A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +%b +\d{4}"
    rb"(?: +(?:[-+]\d{4}|[A-Z]{1,5}|remote from \S{1,60}))?"
    rb"|(?:-|MAILER-DAEMON|[^\s@]{1,100}@\S{1,200}) [^\n]{0,20}\d{4}[^\n]{0,7}[ T]%b"
    rb"|-?"
) % (_TIME_AND_ZONE, _TIME_AND_ZONE)
_MAIL_HEADER = (
    rb"(?i:return-path|received|delivered-to|message-id|mime-version|x-[\w-]{1,60}):"
    rb"|From:.{0,100}@"
)
SEPARATOR = re.compile(
    rb"\nFrom (?:(?:%b) ?\r?\n(?=[!-9;-~]+:)|[^\n]{0,300}\d:\d\d[^\n]{0,100}\n(?=%b))"
    % (_USUAL_LINE, _MAIL_HEADER)
)
_SEPARATOR_BYTES = 600  # enough to hold one, and the header's name after it
_ESCAPED = re.compile(rb"\n>(>*From )")
# Thunderbird keeps a deleted message in the file, with this flag, until the folder is compacted.
_DELETED = re.compile(rb"[0-9a-f]{3}[89a-f]", re.IGNORECASE)
_DELETED_IN_MUTT = re.compile(rb"[AFT]*D[AFT]*")
_QUOTED = re.compile(r'"[^"]*"')  # a label with a comma in it
# Gmail names these two labels in the account's language.
_DISCARDED_LABELS = frozenset(
    """trash bin spam papierkorb corbeille papelera cestino lixeira prullenbak kosz papperskorgen
    skräppost papirkurv корзина спам ゴミ箱 迷惑メール 垃圾邮件 已删除邮件 휴지통 스팸함
    """.split()
)
_FIRST_BLOCK_BYTES, _BLOCK_BYTES = 2**14, 2**20
_MAX_HELD_BYTES = 2**24  # a larger message is hashed in blocks
_CHECKED_BYTES = 4096


def open_store(stream: BinaryIO) -> "MboxStore":
    return MboxStore(stream)


def unescaped(message: bytes) -> bytes:
    return _ESCAPED.sub(rb"\n\1", message)


def is_deleted(headers: list[tuple[bytes, bytes]]) -> bool:
    """Whether Thunderbird, mutt or Gmail has marked the message as deleted or as spam."""
    named = dict(headers)
    if _DELETED.fullmatch(named.get(b"x-mozilla-status", b"")):
        return True
    if _DELETED_IN_MUTT.fullmatch(named.get(b"x-status", b"")):
        return True
    labels = named.get(b"x-gmail-labels", b"").decode(errors="replace")
    with suppress(MessageError, LookupError, ValueError):
        labels = str(make_header(decode_header(labels))) if "=?" in labels else labels
    each_label = map(str.strip, _QUOTED.sub("", labels).casefold().split(","))
    return not _DISCARDED_LABELS.isdisjoint(each_label)


class MboxStore:
    """A message's location is the offset of its "From " line. Deleted messages keep a number."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._size = stream, stream.seek(0, os.SEEK_END)

    def messages(self, earlier: Sequence[Listed] = ()) -> Iterator[Listed]:
        # In a file that has grown, a glance at each earlier message shows that it is still there.
        has_grown = earlier and self._size > earlier[-1].location + earlier[-1].size
        known = {each.location: each for each in earlier} if has_grown else {}
        start, number = max(self._read(0, _FIRST_BLOCK_BYTES).find(b"From "), 0), 1
        while start < self._size:
            if (same := known.get(start)) and self._looks_unchanged(same):
                yield same._replace(number=number)
                end = start + same.size
            else:
                end = self._end_of(start)
                if message := self._describe(number, start, end):
                    yield message
            start, number = end, number + 1

    def has(self, message: Listed) -> bool:
        start = message.location
        if self._read(start, 5) != b"From ":
            return False
        # Its end is found again, since new mail may have put a blank line after it.
        found = self._describe(message.number, start, self._end_of(start))
        return bool(found and found.key == message.key)

    def read(self, message: Listed, limits: Limits) -> Document:
        data = self._read(message.location, message.size).partition(b"\n")[2]
        if not self.has(message):
            raise MessageMoved
        return extract(unescaped(data), "message.eml", limits)

    def _read(self, start: int, size: int) -> bytes:
        self._stream.seek(start)
        return self._stream.read(min(size, max(self._size - start, 0)))

    def _end_of(self, start: int) -> int:
        size = _FIRST_BLOCK_BYTES
        while len(block := self._read(start, size + _SEPARATOR_BYTES)) > 0:
            if found := SEPARATOR.search(block):
                return start + found.start() + 1
            start, size = start + size, min(4 * size, _BLOCK_BYTES)
        return self._size

    def _describe(self, number: int, start: int, end: int) -> Listed | None:
        """None for a deleted message."""
        size = end - start
        is_held = size <= _MAX_HELD_BYTES
        first_line, _, data = self._read(start, size if is_held else _BLOCK_BYTES).partition(b"\n")
        headers, body_at = split_headers(data)
        if is_deleted(headers):
            return None
        if is_held:
            key = message_key(data)
        else:
            key = self._key_in_blocks(data[:body_at], start + len(first_line) + 1 + body_at, end)
        sent = _seconds(dict(headers).get(b"date", b"")) or _seconds(first_line.split(b" ", 2)[-1])
        return Listed(number, key, start, size, sent, self._checksum(start, size))

    def _key_in_blocks(self, headers: bytes, start: int, end: int) -> bytes:
        tail = self._read(end - _CHECKED_BYTES, _CHECKED_BYTES)
        end -= len(tail) - len(tail.rstrip())
        digest = hashlib.sha256(message_key(headers))
        for at in range(start, end, _BLOCK_BYTES):
            digest.update(self._read(at, min(_BLOCK_BYTES, end - at)))
        return digest.digest()[:20]

    def _checksum(self, start: int, size: int) -> int:
        """Of a message's two ends. The first has the flags that are changed in place."""
        checked = min(size, _CHECKED_BYTES)
        ends = self._read(start, checked) + self._read(start + size - checked, checked)
        return zlib.crc32(ends) + 1

    def _looks_unchanged(self, message: Listed) -> bool:
        after = self._read(message.location + message.size - 1, _SEPARATOR_BYTES)
        is_followed = bool(SEPARATOR.match(after))
        return is_followed and self._checksum(message.location, message.size) == message.checksum


def _seconds(date: bytes) -> int:
    with suppress(ValueError, OverflowError, IndexError):
        if parsed := parsedate_tz(date.decode("latin-1")):
            return int(mktime_tz(parsed))
    return 0
