"""Makes one edit in a page's text, and leaves every other character as it was."""

import codecs
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ...extractors.common.markdown_blocks import FRONT_MATTER, parse_markdown
from ..errors import BadArgument
from ..support.wording import shortened
from ..text.normalisation import normalised
from .places import BLOCK_ID

_LINE_END = re.compile(r"\r\n?|\n")
LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +")
_TABLE_ROW = re.compile(r"\s*\|(?!.*\n[ |:]*--)")  # and not the head of a table
_RULE = re.compile(r"([-*_])\1{2,}\s*")
# Words after one of these would change a heading, a table, a rule or a code block.
_NOT_PROSE = re.compile(r"\s*(?:#{1,6} |\||[-=*_ ]{3,}$|```|~~~|\$\$|$)")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONVERT = "Save the page as UTF-8, or make this edit by hand."


@dataclass(frozen=True, slots=True)
class Edit:
    """`new` in place of `old`. With no `old`, it is added under the `heading`, or at the end."""

    new: str
    old: str = ""
    heading: str = ""


@dataclass(frozen=True, slots=True)
class SavedText:
    """A file's text, and what is needed to write it back as it was saved."""

    text: str
    mark: bytes
    encoding: str  # "ascii" for a code page, whose other bytes are carried through

    @classmethod
    def of(cls, data: bytes) -> "SavedText":
        mark = next(filter(data.startswith, _MARKS), b"")
        encoding = _MARKS.get(mark, "utf-8")
        try:
            text = data[len(mark) :].decode(encoding)
        except UnicodeDecodeError:
            encoding, text = "ascii", data[len(mark) :].decode("ascii", "surrogateescape")
        if "\0" in text:
            raise BadArgument(f"The page's encoding cannot be told. {_CONVERT}")
        return cls(text, mark, encoding)

    def edited(self, edit: Edit) -> bytes:
        if self.encoding == "ascii" and not f"{edit.new}{edit.old}{edit.heading}".isascii():
            raise BadArgument(f"The page is not Unicode, and the edit is not ASCII. {_CONVERT}")
        errors = "surrogateescape" if self.encoding == "ascii" else "replace"
        return self.mark + apply(self.text, edit).encode(self.encoding, errors)


def apply(text: str, edit: Edit) -> str:
    start, end, before, after = _splice(text, edit)
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    added = (before + edit.new + after).replace("\n", line_end)
    return text[:start] + added + text[end:] or line_end


def find(text: str, words: str) -> re.Match[str]:
    """The one place that has these whole words, however its lines are wrapped."""
    forms = (dict.fromkeys(_both_forms(word)) for word in words.split())
    body = r"\s+".join(f"(?:{'|'.join(map(re.escape, each))})" for each in forms)
    # "rent is 95" must fit neither "rent is 950" nor "rent is 95.50".
    first = r"(?<![A-Za-z\d])(?<!\d[.,])" * bool(re.match(r"\s*[A-Za-z\d]", words))
    last = r"(?![A-Za-z\d]|[.,]\d)" * bool(re.search(r"[A-Za-z\d]\s*$", words))
    pattern, quoted = re.compile(first + body + last), shortened(" ".join(words.split()), 60)
    if not (found := pattern.search(text)):
        raise BadArgument(f"The page does not have the words “{quoted}” as it is now.")
    if pattern.search(text, found.start() + 1):
        raise BadArgument(f"The page has “{quoted}” more than once. Quote more of the place.")
    return found


def takes_citation(text: str, edit: Edit) -> bool:
    """Whether the edit ends a line or a sentence of prose, so that a citation can follow it."""
    start, end, before, after = _splice(text, edit)
    head, tail = unix_lines(text[:start] + before + edit.new), unix_lines(after + text[end:])
    number, whole = head.count("\n"), head + tail
    if (front := FRONT_MATTER.match(whole)) and len(head) <= front.end():
        return False
    line, rest = parse_markdown(whole).prose_lines[number], tail.partition("\n")[0]
    is_at_end = not rest.strip() or edit.new.endswith((".", "!", "?", "。"))
    return (
        bool(edit.new) and is_at_end and not (_NOT_PROSE.match(line) or BLOCK_ID.search(edit.new))
    )


def unix_lines(text: str) -> str:
    return _LINE_END.sub("\n", text)


def _both_forms(word: str) -> tuple[str, str]:
    return unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)


def _splice(text: str, edit: Edit) -> tuple[int, int, str, str]:
    """The offsets of what goes, and the line breaks to put before and after what comes."""
    if edit.old:
        start, end = find(text, edit.old).span()
        line_start = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
        rest = re.compile(r"[ \t]*(?:\r\n?|\n|\Z)").match(text, end)
        # A line that is left with nothing, or with only its bullet, goes too.
        is_bare = re.fullmatch(r"\s*(?:[-*+]|\d+[.)])?\s*", text[line_start:start])
        return (
            (line_start, rest.end(), "", "")
            if rest and is_bare and not edit.new
            else (start, end, "", "")
        )
    lines = unix_lines(text).split("\n")
    starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
    prose = parse_markdown("\n".join(lines)).prose_lines
    section = _section(lines, prose, edit.heading)
    filled = [number for number in range(section.stop) if lines[number].strip()]
    if not filled:
        return 0, 0, "", "\n"
    # A row joins the section's last table, and an item its last list.
    kind = next((each for each in (LIST_ITEM, _TABLE_ROW) if each.match(edit.new)), None)
    places = section if edit.heading or kind is _TABLE_ROW else filled[-1:]
    alike = [number for number in places if kind and kind.match(prose[number])]
    last = (alike or filled)[-1]
    for number in filled[filled.index(last) + 1 :]:
        if not lines[number][0].isspace():
            break
        last = number  # what is indented belongs to the item
    at = starts[last] + len(lines[last])
    needs_break = at == len(text) or bool(lines[last + 1].strip())
    return at, at, "\n" if alike else "\n\n", "\n" * needs_break


def _section(lines: list[str], prose: Sequence[str], heading: str) -> range:
    """The lines up to the next heading of any level, or the last rule before it. Or else all."""
    if not heading:
        return range(len(lines))
    # A search or an outline gives the place as "section Rent" or "Flat > Rent".
    bare = heading.removeprefix("section ").rpartition(" > ")[2]
    headings = parse_markdown("\n".join(lines)).headings
    for name in map(normalised, (heading, bare)):
        if found := [h for h in headings if name in (normalised(h.title), normalised(h.source))]:
            break
    if len(found) != 1:
        how_many = "more than one" if found else "no"
        raise BadArgument(f"The page has {how_many} heading “{shortened(heading, 60)}”.")
    start = found[0].start
    stop = next((each.start for each in headings if each.start > start), len(lines))
    rules = [n for n in range(start + 1, stop) if _RULE.fullmatch(prose[n]) and not lines[n - 1]]
    return range(start, max(rules, default=stop))
