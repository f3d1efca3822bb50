"""Makes what a document says of itself fit to be stored."""

from collections.abc import Sequence

from ...extractors.model import Amount, Document
from ..privacy.masking.mask import mask
from ..store.schema import Fact, StoredFields
from ..text.bills.amount import amount_of
from ..text.front_matter import comparable_fields, front_matter_of
from ..text.passages import Passage, printable
from .labels import masked_label

_MAX_RECIPIENTS_CHARS = 20_000


def stored_fields(document: Document) -> StoredFields:
    """The document's fields, each as one line without secrets."""
    fields = document.fields
    recipients = " ".join(mask(printable(fields.recipients)).split())
    stored = StoredFields(
        title=masked_label(document.title),
        author=masked_label(fields.author),
        sender=masked_label(fields.sender),
        recipients=recipients[:_MAX_RECIPIENTS_CHARS],
        subject=masked_label(fields.subject),
        message_id=printable(fields.message_id),
    )
    if not (amount := fields.amount):
        return stored
    return stored._replace(
        amount=amount.value,
        currency=amount.currency,
        amount_line=masked_label(amount.line),
        amount_where=masked_label(amount.where),
    )


def amount_in(passages: Sequence[Passage]) -> Amount | None:
    """The total, if the passages are a bill's. They may be new or come from the index."""
    total = amount_of(passages)
    return Amount(f"{total.value:f}", total.currency, total.line, total.where) if total else None


def day_facts(passages: Sequence[Passage]) -> list[Fact]:
    """The day of each passage of a chat, with its number, for the `after` and `before` filters."""
    return [("day", day, str(n)) for n, passage in enumerate(passages) for day in passage.days]


def front_matter_facts(document: Document) -> list[Fact]:
    """The keys and values at the top of a Markdown file, for the `meta` filter."""
    opening = "".join(section.text for section in document.sections[:1])
    if not opening.startswith("---"):
        return []
    fields, _ = front_matter_of(mask(printable(opening)))
    # The values are masked again, because YAML escapes can spell out a secret.
    masked = [(printable(key), mask(printable(value))) for key, value in fields]
    return [("field", *pair) for pair in dict.fromkeys(comparable_fields(masked))]
