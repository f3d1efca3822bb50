"""Makes the fields of a document from its stored text, for one that format 1 extracted.

A file that can be read gets fuller fields when its newer reader extracts it.
"""

from ...extractors.model import Document, Fields
from ..store.index import Index
from ..store.schema import PASSAGE_BITS
from ..text.passages import Passage
from ..workers.fields import amount_in, stored_fields


def add_from_stored_text(index: Index, document: int) -> None:
    passages = list(index.documents.passages_from(document << PASSAGE_BITS))
    if not passages or index.fields.of([document]):  # another process may have come first
        return
    fields = _header_fields("".join(each.text for each in passages if each.where == "header"))
    fields.amount = amount_in(passages)
    title = fields.subject if fields.sender else _title(passages[0])
    index.fields.add(document, stored_fields(Document(title=title, fields=fields)))


def _header_fields(header: str) -> Fields:
    """A page's running header has the same place as a message's, but has no From line first."""
    lines = [line.partition(": ") for line in header.splitlines() if header.startswith("From: ")]

    def joined(*labels: str) -> str:
        return ", ".join(value for label, _, value in lines if label in labels)

    return Fields(
        sender=joined("From"), recipients=joined("To", "Cc", "Bcc"), subject=joined("Subject")
    )


def _title(first: Passage) -> str:
    """The first passage's heading begins with the title, if there is one.

    Otherwise it is a line of the text, column headings or the name of an attachment.
    """
    title = first.heading.partition(" > ")[0]
    opening = " ".join(first.text.split())
    if opening.startswith((f"# {title} ", "---")) and title in opening:  # Markdown
        return title if title != "---" else ""
    is_other = first.unit == "row" or first.where.startswith(("attachment ", "message "))
    return "" if is_other or title in opening else title
