"""Stores documents and their text, and reads them back.

A document is the text extracted from some bytes by one recipe. Files with the same bytes share it.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..privacy.masking.mask import MASKING_VERSION
from ..privacy.masking.remask import masked_again
from ..text.document_date import ContentDates, content_dates
from ..text.passages import Passage
from . import text_blocks
from .fields import FieldTable
from .schema import PASSAGE_BITS, UNLOCKED, Content, StoredFields
from .term_writer import TermWriter

# The SQL condition for a document that is in use.
HAS_A_FILE = "EXISTS (SELECT 1 FROM files WHERE document = documents.id)"


class DocumentRow(NamedTuple):
    """A row of `documents`. schema.py describes the columns."""

    id: int
    characters: int
    reason: str
    detail: str
    gaps: Sequence[str]
    readers: str
    pictures: int
    scans: int
    dating: str
    pages: int
    tracked: Sequence[str]


class Totals(NamedTuple):
    """The statistics of all documents that can be searched."""

    documents: int
    passages: int
    characters: int
    languages: list[str]  # the commonest first


class RankingFeatures(NamedTuple):
    """What ranking needs to know of a document besides its terms."""

    characters: int
    likeness: bytes  # a packed `NearDuplicateKey`


class Documents:
    """The `documents` and `blocks` tables. Call the methods that write inside a transaction."""

    def __init__(self, db: sqlite3.Connection, term_writer: TermWriter, fields: FieldTable) -> None:
        self._db, self._term_writer, self._fields = db, term_writer, fields

    def reusable_keys(self, *, with_pending_ocr: bool) -> set[tuple[bytes, str]]:
        """The digest and recipe of everything that need not be extracted again."""
        query = (
            "SELECT digest, recipe FROM documents"
            " WHERE recipe NOT NULL AND masking = ? AND (? OR NOT pictures)"
        )
        return set(self._db.execute(query, [MASKING_VERSION, with_pending_ocr]))

    def readers(self) -> list[str]:
        """Each combination of readers that a reusable document was made by."""
        query = "SELECT DISTINCT readers FROM documents WHERE recipe NOT NULL"
        return [readers for (readers,) in self._db.execute(query)]

    def lacking_a_reader(self) -> list[int]:
        """Documents that another reader might make more of, or of a file inside them."""
        return self._ids(
            "recipe NOT NULL AND (reason IN ('unknown_type', 'damaged', 'encrypted')"
            " OR instr(gaps, '(damaged)') OR instr(gaps, '(needs a password)')"
            " OR instr(gaps, '(no reader for its kind)') OR instr(gaps, ' more parts'))"
        )

    def find(self, digest: bytes, recipe: str) -> DocumentRow | None:
        """The text that a password gave, or else that which today's rules would give."""
        condition = "digest = ? AND recipe = ? AND masking = ?"
        unlocked = self._one("digest = ? AND recipe = ?", digest, UNLOCKED)
        return unlocked or self._one(condition, digest, recipe, MASKING_VERSION)

    def unlocked(self) -> set[int]:
        return set(self._ids("recipe = ?", UNLOCKED))

    def locked_twins_of_unlocked(self) -> list[int]:
        """The other documents with the same bytes as one that is unlocked."""
        digests = "SELECT digest FROM documents WHERE recipe = ?1"
        return self._ids(f"recipe IS NOT ?1 AND digest IN ({digests})", UNLOCKED)

    def get(self, document: int) -> DocumentRow | None:
        return self._one("id = ?", document)

    def totals(self) -> Totals:
        counts = dict(self._db.execute("SELECT name, count FROM totals WHERE count > 0"))
        documents, passages, characters = (
            counts.pop(name, 0) for name in ("documents", "passages", "characters")
        )
        languages = sorted(counts, key=lambda name: (-counts[name], name))
        return Totals(documents, passages, characters, languages)

    def ranking_features(self, documents: Iterable[int]) -> dict[int, RankingFeatures]:
        rows = self._db.execute(
            "SELECT documents.id, characters, likeness FROM json_each(?)"
            " JOIN documents ON documents.id = value",
            [json.dumps(list(documents))],
        )
        return {document: RankingFeatures(size, likeness) for document, size, likeness in rows}

    def passage_counts(self, documents: Iterable[int]) -> dict[int, int]:
        query = (
            "SELECT documents.id, passages FROM json_each(?) JOIN documents ON documents.id = value"
        )
        return dict(self._db.execute(query, [json.dumps(list(documents))]))

    def passage(self, passage_id: int) -> Passage:
        return next(self.passages_from(passage_id))

    def passages_from(self, passage_id: int) -> Iterator[Passage]:
        """This passage and the rest of its document, masked by the current rules."""
        document, skipped = divmod(passage_id, 1 << PASSAGE_BITS)
        if self.has_outdated_masking(document):
            yield from masked_again(self.as_stored(document), skipped)
            return
        query = "SELECT id, data FROM blocks WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1"
        start, _ = _id_range(document)
        while row := self._db.execute(query, [start, passage_id]).fetchone():
            (block_id, block), before = row, passage_id
            for passage in text_blocks.unpack(block, passage_id - block_id):
                yield passage
                passage_id += 1
            start = passage_id = max(passage_id, before + 1)

    def blocks(self, document: int) -> list[bytes]:
        query = "SELECT data FROM blocks WHERE id >= ? AND id < ? ORDER BY id"
        return [block for (block,) in self._db.execute(query, _id_range(document))]

    def as_stored(self, document: int) -> Iterator[Passage]:
        """Its passages, which older masking rules may have left a secret in."""
        for block in self.blocks(document):
            yield from text_blocks.unpack(block)

    def ids_after(self, document: int) -> list[int]:
        return self._ids("id > ?", document)

    def update_dates(self, document: int) -> None:
        """Work out a document's dates again from its stored text."""
        if stored := self.get(document):
            created = ContentDates.unpack(stored.dating).created
            dating = content_dates(self.passages_from(document << PASSAGE_BITS), created)
            update = "UPDATE documents SET dating = ? WHERE id = ?"
            self._db.execute(update, [dating.pack(), document])

    def with_outdated_masking(self) -> list[int]:
        """Documents whose stored text was masked by older rules."""
        return self._ids("masking < ?", MASKING_VERSION)

    def has_outdated_masking(self, document: int) -> bool:
        return bool(self._ids("id = ? AND masking < ?", document, MASKING_VERSION))

    def set_masking_current(self, document: int) -> None:
        update = "UPDATE documents SET masking = ? WHERE id = ?"
        self._db.execute(update, [MASKING_VERSION, document])

    def replace_text(self, document: int, passages: list[Passage]) -> None:
        """This also removes the document's terms and vectors. An index run makes them again."""
        query = "SELECT checksum FROM documents WHERE id = ?"
        self._remove_text(document, self._db.execute(query, [document]).fetchone()[0])
        self._add_blocks(document, text_blocks.pack(passages))
        self._db.execute(
            "UPDATE documents SET checksum = NULL, embedded = 0, characters = ? WHERE id = ?",
            [text_blocks.length_of(passages), document],
        )

    def add(self, digest: bytes, recipe: str, content: Content) -> DocumentRow:
        """Store a new document. An older one with the same digest and recipe stops being reused."""
        update = "UPDATE documents SET recipe = NULL WHERE digest = ? AND recipe = ?"
        self._db.execute(update, [digest, recipe])
        # Not RETURNING, for which SQLite first copies each changed page to a temporary file.
        document = self._db.execute(
            "INSERT INTO documents VALUES (NULL, :digest, :recipe, :readers, :pictures, :scans,"
            " :characters, :passages, :checksum, :reason, :detail, :gaps, :dating, :likeness, 0,"
            f" {MASKING_VERSION}, :pages, :tracked)",
            content._asdict()
            | {"digest": digest, "recipe": recipe, "checksum": text_blocks.checksum(content.terms)}
            | {"passages": len(content.terms), "gaps": json.dumps(content.gaps)}
            | {"tracked": json.dumps(content.tracked)},
        ).lastrowid
        assert document
        self._add_blocks(document, content.blocks)
        facts = [(document, *fact) for fact in content.facts]
        self._db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", facts)
        self._fields.add(document, StoredFields(*content.fields), content.references)
        self._term_writer.add(document, content)
        columns = {name: getattr(content, name) for name in DocumentRow._fields if name != "id"}
        return DocumentRow(id=document, **columns)

    def unused(self, *, reusable_too: bool) -> list[int]:
        """Documents that no file has. Without `reusable_too`, only those with no recipe."""
        return self._ids(f"(? OR recipe IS NULL) AND NOT {HAS_A_FILE}", reusable_too)

    def remove_if_unused(self, document: int) -> None:
        delete = f"DELETE FROM documents WHERE id = ? AND NOT {HAS_A_FILE} RETURNING checksum"
        for (checksum,) in self._db.execute(delete, [document]).fetchall():
            self._remove_text(document, checksum)
            self._db.execute("DELETE FROM facts WHERE document = ?", [document])
            self._fields.remove(document)

    def unindexed(self) -> list[int]:
        """Documents whose text is stored and whose terms are not in the index."""
        return self._ids("checksum IS NULL")

    def count_unindexed(self) -> int:
        query = "SELECT count(*) FROM documents WHERE checksum IS NULL"
        return int(self._db.execute(query).fetchone()[0])

    def reindex_terms(self, document: int) -> None:
        if self._ids("id = ? AND checksum IS NULL", document):
            content = self._analyse(document)
            update = "UPDATE documents SET checksum = ? WHERE id = ?"
            self._db.execute(update, [text_blocks.checksum(content.terms), document])
            self._term_writer.add(document, content)

    def unindex_all(self) -> None:
        """Empty the full-text index. The text stays, and `reindex_terms` makes its terms again."""
        self._term_writer.delete_all()
        self._db.execute("UPDATE documents SET checksum = NULL")

    def _add_blocks(self, document: int, packed: Iterable[tuple[int, bytes]]) -> None:
        rows = [((document << PASSAGE_BITS) + first, block) for first, block in packed]
        self._db.executemany("INSERT INTO blocks VALUES (?, ?)", rows)

    def _remove_text(self, document: int, checksum: int | None) -> None:
        if checksum is not None:
            self._remove_terms(document, checksum)
        ids = _id_range(document)
        self._db.execute("DELETE FROM blocks WHERE id >= ? AND id < ?", ids)
        self._db.execute("DELETE FROM vectors WHERE passage >= ? AND passage < ?", ids)

    def _remove_terms(self, document: int, checksum: int) -> None:
        # Deleting needs exactly the terms that were added. If the text gives other terms today
        # (say the stemmer was upgraded), the whole full-text index must be made again.
        content = self._analyse(document)
        if text_blocks.checksum(content.terms) == checksum:
            self._term_writer.delete(document, content)
        else:
            self.unindex_all()

    def _analyse(self, document: int) -> Content:
        """The terms, length and languages of a document's stored text."""
        passages = list(self.as_stored(document))
        terms, characters = text_blocks.terms_of(passages), text_blocks.length_of(passages)
        languages = tuple({passage.language for passage in passages})
        return Content(terms=terms, characters=characters, languages=languages)

    def _ids(self, condition: str, *values: object) -> list[int]:
        rows = self._db.execute(f"SELECT id FROM documents WHERE {condition}", values)
        return [document for (document,) in rows]

    def _one(self, condition: str, *values: object) -> DocumentRow | None:
        query = f"SELECT {', '.join(DocumentRow._fields)} FROM documents WHERE {condition}"
        if not (row := self._db.execute(query, values).fetchone()):
            return None
        fields = dict(zip(DocumentRow._fields, row, strict=True))
        return DocumentRow(**fields | {key: json.loads(fields[key]) for key in ("gaps", "tracked")})


def _id_range(document: int) -> tuple[int, int]:
    return document << PASSAGE_BITS, (document + 1) << PASSAGE_BITS
