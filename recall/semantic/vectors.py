"""Embeds the index's passages, and runs vector searches. A worker process does the arithmetic."""

import functools
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..errors import ModelError, RecallError
from ..profile import Profile
from ..search.fusion import VECTOR_DEPTH, VectorMatches
from ..search.places.meaning import Similarity
from ..search.query.parser import Query
from ..search.scope import Scope
from ..store.index import Index
from ..store.schema import PASSAGE_BITS
from ..support.deadline import Deadline
from ..text.languages import ENGLISH
from ..text.link_addresses import without_addresses
from ..text.passages import TRANSCRIPT_TITLE, Passage
from ..workers.interpreter import how_to_install
from ..workers.messages import MEMORY_PER_FILE, RemoteCall
from ..workers.pool import model_pool
from .model_files import Model, resolve_model

BATCH_SIZE = 32
_TIMEOUT_SECONDS = {
    "download": 1800,
    "embed": 120,
    "nearest": 25,
    "similarities": 10,
    "closeness": 10,
}
# Punctuation, and numbers other than years, are a quarter of the model's work and tell it nothing.
_MARKS_AND_FIGURES = re.compile(r"[!-/:-@\[-`{-~\u2010-\u2027]|\b(?!(?:19|20)\d\d\b)\d+\b")
# In a transcript these lines hold random ids, which would draw a short turn's vector off its words.
_HEADING_OR_SPEAKER = re.compile(r"^(?:#|\*\*).*", re.MULTILINE)


def configured_model(profile: Profile) -> Model:
    return resolve_model(profile.settings.semantic_model, profile.data)


def prepare_model(profile: Profile) -> None:
    """Download the model if it is missing, and check that it runs."""
    model = configured_model(profile)
    if model.is_from_hub and not model.is_available():
        _call_encoder(profile, "download", model.name, str(model.folder))
    try_model(profile)


def try_model(profile: Profile) -> None:
    _call_encoder(profile, "embed", _folder(configured_model(profile)), [("test", ENGLISH)])


def is_current(index: Index, model: Model) -> bool:
    """Whether the index's vectors were made by this model."""
    return index.catalog.meta("vector_model") == _model_id(model)


def embed_pending(profile: Profile, index: Index, deadline: Deadline) -> bool:
    """Embed passages until the deadline, but at least one batch. True if none is left."""
    model = configured_model(profile)
    if not is_current(index, model):
        with index.transaction():
            index.vectors.clear()
            index.catalog.set_meta("vector_model", _model_id(model))
    waiting = _passages_to_embed(index)
    while batch := dict(islice(waiting, BATCH_SIZE)):
        vectors = _call_encoder(profile, "embed", _folder(model), list(batch.values()))
        with index.transaction():
            index.vectors.add(zip(batch, vectors, strict=True))
        if deadline.passed():
            break
    return not index.vectors.count_waiting()


def vector_matches(
    profile: Profile, index: Index, query: Query, scope: Scope
) -> VectorMatches | None:
    model = configured_model(profile)
    folder = _folder(model)
    if not is_current(index, model):
        raise ModelError(f"The next index run begins on the vectors for {model.name}.")
    allowed = None if scope.documents is None else list(scope.documents)
    text_and_language = query.operators.text, query.language or ENGLISH
    arguments = text_and_language, allowed, list(scope.excluded_documents), VECTOR_DEPTH
    nearest = _call_encoder(profile, "nearest", folder, str(profile.data), *arguments)
    within = PassageVectors(profile, index, query).similarity_in
    return VectorMatches(nearest, index.vectors.embedded_among, within) if nearest else None


class PassageVectors:
    """Compares one query with the passages of documents. If the model fails, it finds nothing."""

    def __init__(self, profile: Profile, index: Index, query: Query) -> None:
        self._profile, self._index, self._language = profile, index, query.language or ENGLISH
        self._has_failed = False  # so that a search waits for a stuck model only once

    def similarity_in(self, document: int) -> Similarity:
        return functools.partial(self._cosines, document)

    def _cosines(self, document: int, text: str) -> dict[int, float]:
        if self._has_failed or not (vectors := self._index.vectors.of_document(document)):
            return {}
        try:
            model = configured_model(self._profile)
            if not is_current(self._index, model):
                return {}
            arguments = _folder(model), (text, self._language), list(vectors.values())
            cosines = _call_encoder(self._profile, "similarities", *arguments)
        except RecallError:
            self._has_failed = True
            return {}
        return dict(zip(vectors, cosines, strict=False))


class QuickComparison:
    """Compares a text with others for a caller that cannot wait. Past the deadline it raises
    TimeoutError, and the worker goes on loading the model for the next caller.
    """

    def __init__(self, profile: Profile, text: str, language: str, deadline: Deadline) -> None:
        self._profile, self._query, self._deadline = profile, (text, language), deadline
        self._model = configured_model(profile)

    def nearest_passages(self, index: Index, documents: Iterable[int]) -> list[int]:
        """The ids of these documents' embedded passages, the nearest first."""
        vectors = {
            document << PASSAGE_BITS | number: vector
            for document in (documents if is_current(index, self._model) else ())
            for number, vector in index.vectors.of_document(document).items()
        }
        cosines = self._call("similarities", list(vectors.values())) if vectors else []
        return [passage for _, passage in sorted(zip(cosines, vectors, strict=False), reverse=True)]

    def cosines(self, texts: list[tuple[str, str]]) -> list[float]:
        """The cosine with each (text, language)."""
        return self._call("closeness", texts)

    def _call(self, function: str, others: object) -> list[float]:
        arguments = _folder(self._model), self._query, others
        return list(_call_encoder(self._profile, function, *arguments, wait=self._deadline.left()))


def _passages_to_embed(index: Index) -> Iterator[tuple[int, tuple[str, str]]]:
    """Yield (id, (text, language)): each document's first passage, and then the rest of each."""
    for limit in (1, 2**PASSAGE_BITS):
        for document, done in index.vectors.waiting(limit):
            first = (document << PASSAGE_BITS) + done
            passages = islice(index.documents.passages_from(first), limit - done)
            for number, passage in enumerate(passages, first):
                yield number, (_text_to_embed(passage), passage.language)


def _text_to_embed(passage: Passage) -> str:
    text = without_addresses(passage.searched)
    if passage.heading.startswith(TRANSCRIPT_TITLE):
        text = _HEADING_OR_SPEAKER.sub("", text).strip() or text
    elif passage.heading not in " ".join(passage.text.split()):
        text = f"{passage.heading}\n{text}"
    return " ".join(_MARKS_AND_FIGURES.sub(" ", text).split()) or text


def _model_id(model: Model) -> int:
    return zlib.crc32(ascii(model.name).encode()) + 1


def _folder(model: Model) -> str:
    if not model.is_available():
        how = "Run `recall semantic on` to download it" if model.is_from_hub else "Check the folder"
        raise ModelError(f"The model {model.name} is not there as ONNX with a tokenizer. {how}.")
    return str(model.folder)


def _call_encoder(
    profile: Profile, function: str, *arguments: object, wait: float | None = None
) -> Any:
    seconds = _TIMEOUT_SECONDS[function]
    call = RemoteCall("semantic.encoder", function, arguments, seconds, MEMORY_PER_FILE)
    pool = model_pool(profile, for_indexing=function == "embed", background=profile.is_background)
    reply = pool.call(call).result(wait)
    if reply.failure == "missing_library":
        advice = how_to_install(profile, "semantic")
        raise ModelError(f"Search by meaning needs {reply.detail}. {advice}")
    if reply.failure:
        doing = "be downloaded" if function == "download" else "run"
        cause = reply.detail or reply.failure
        raise ModelError(f"The model {configured_model(profile).name} could not {doing} ({cause}).")
    return reply.value
