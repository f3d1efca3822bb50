"""Reads the invented bills of bills.txt, and turns each into a file."""

import datetime
from pathlib import Path
from typing import NamedTuple

from household.document import Document
from household.writers import file_bytes
from simple_pdf import pdf_bytes

_DAY = datetime.date(2025, 7, 1)
_SENDER = "From: Accounts <accounts@example.com>\nSubject: "


class Bill(NamedTuple):
    """A document and its right amount, which is empty if it is not a bill."""

    language: str
    suffix: str
    amount: str
    currency: str
    text: str

    def content(self) -> bytes:
        if self.suffix == ".pdf":
            return pdf_bytes(self.text.replace(" | ", "      ").replace("| ", "").split("<page>\n"))
        text, attachments = self.text, ()
        if self.suffix == ".pdf.eml":
            text, attachments = "Your visit\nIt is attached.", (("document.pdf", self.text),)
        if self.suffix.endswith(".eml"):
            text = _SENDER + text.replace("\n", "\n\n", 1)
        return file_bytes(Document(f"document{self.suffix}", _DAY, text, attachments))


def bills(*, held_out: bool) -> list[Bill]:
    found = []
    for case in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n=== ")[1:]:
        label, _, text = case.partition("\n")
        language, suffix, amount, currency, *_ = [*label.split(), "", ""]
        found.append(Bill(language, suffix, amount, currency, text))
    return found[held_out::2]
