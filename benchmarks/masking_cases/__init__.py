"""Model-labelled lines and tables, with secrets and without, and what masking does to them.

A case is a line of one of the lists here: a file type, a space, and the file's text with
Python's escapes. Cells are separated by " | ". A secret stands between ⟦ and ⟧, and {hex:32} and
its like stand for random characters, so that this folder holds nothing that looks like a key.
Each case is written as a real file, and read by recall's reader for that type.

Half of secrets.txt and innocent.txt, chosen by a checksum, is held out. The harder lists were
written to find the faults of the rules, which were then tuned on them.
"""

import datetime
import html
import io
import random
import re
import string
import zlib
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import docx
from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.privacy.masking.mask import MASK
from hermes_recall.recall.text.passages import printable
from household.document import Document
from household.writers import file_bytes

_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\u00a0": "\u00a0", "\\\\": "\\"}
_ALPHABETS = {
    "digits": string.digits,
    "hex": string.digits + "abcdef",
    "upper": string.digits + string.ascii_uppercase,
    "mixed": string.digits + string.ascii_letters,
}


class Case(NamedTuple):
    """The sections that a reader gives for one file, and the secrets in them, if any."""

    sections: list[str]
    secrets: list[str]
    is_held_out: bool

    def is_right(self, mask: Callable[[str], str]) -> bool:
        """Every character of every secret is gone; or, with no secret, nothing is changed."""
        if not self.secrets:
            return all(mask(text) == text for text in self.sections)
        return all(self._secret_places(text) <= _hidden(text, mask(text)) for text in self.sections)

    def _secret_places(self, text: str) -> set[int]:
        found = (each for secret in self.secrets for each in re.finditer(re.escape(secret), text))
        return {place for each in found for place in range(*each.span()) if text[place] != " "}


@cache
def cases(name: str) -> list[Case]:
    """Those of "secrets" or of "innocent"."""
    return [
        _case(line, may_be_held_out=not prefix)
        for prefix in ("", "harder_")
        for line in Path(__file__).with_name(f"{prefix}{name}.txt").read_text("utf-8").splitlines()
    ]


def _case(line: str, may_be_held_out: bool) -> Case:
    checksum = zlib.crc32(line.encode())
    chance = random.Random(checksum)
    kind, text = line.split(" ", 1)
    text = re.sub(r"\\(?:[nt\\]|u00a0)", lambda escape: _ESCAPES[escape[0]], text)
    text = re.sub(
        r"\{(\w+):(\d+)\}",
        lambda blank: "".join(chance.choices(_ALPHABETS[blank[1]], k=int(blank[2]))),
        text.replace("{under}", "_").replace("{dash}", "-"),
    )
    document = extract(_file(kind, re.sub("[⟦⟧]", "", text)), f"case.{kind}", Limits())
    sections = [printable(section.text) for section in document.sections]
    secrets = re.findall("⟦(.*?)⟧", text.replace('\\"', '"'))  # JSON is read without its escapes
    if not sections or not all(secret in "".join(sections) for secret in secrets):
        raise ValueError(f"The reader lost part of this case: {line}")
    return Case(sections, secrets, is_held_out=may_be_held_out and checksum % 2 == 1)


def _hidden(text: str, masked: str) -> set[int]:
    """The places in `text` that a mask stands for."""
    kept = re.split(rf"{re.escape(MASK)}\n*", masked)
    aligned = re.fullmatch("(.+?)".join(map(re.escape, kept)), text, re.DOTALL)
    if not aligned:
        raise ValueError(f"Masking changed more than it hid: {masked!r}")
    return {place for group in range(1, len(kept)) for place in range(*aligned.span(group))}


def _file(kind: str, text: str) -> bytes:
    if kind in ("docx", "html"):
        title, *lines = text.split("\n")
        return (_docx if kind == "docx" else _html)(title, [line.split(" | ") for line in lines])
    return file_bytes(Document(f"case.{kind}", datetime.date(2025, 1, 1), text))


def _docx(title: str, rows: list[list[str]]) -> bytes:
    file = docx.Document()
    file.add_heading(title)
    for width, alike in groupby(rows, len):
        table = file.add_table(0, width) if width > 1 else None
        for row in alike:
            if table is None:
                file.add_paragraph(row[0])
                continue
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    file.save(output := io.BytesIO())
    return output.getvalue()


def _html(title: str, rows: list[list[str]]) -> bytes:
    cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
    table = "".join(f"<tr>{row}</tr>" for row in cells)
    return f'<meta charset="utf-8"><h1>{title}</h1><table>{table}</table>'.encode()
