"""Downloads the model, embeds text and finds the nearest vectors. It runs in a worker process."""

import functools
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import tokenizers

from ..store.index import open_for_read
from ..store.schema import PASSAGE_BITS
from ..text.languages import ENGLISH
from .model_files import DEFAULT_MODEL, TOKENIZER, WEIGHTS, weights_in

_MAX_TOKENS = 256
_MAX_THREADS = 4
_MULTILINGUAL_VOCABULARY = 100_000
_ROWS_PER_BLOCK = 8192
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\xc0-\u024f]")


def download(name: str, folder: str) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    # Never with the user's token. The weights come last, since they mark the model as complete.
    fetch = functools.partial(hf_hub_download, name, local_dir=folder, token=False)
    fetch(TOKENIZER)
    try:
        fetch(WEIGHTS[0])
    except EntryNotFoundError as error:
        # The "local" error means that the hub was out of reach, not that it has no such file.
        # The default model's size was announced, and its other weights are four times that.
        if isinstance(error, LocalEntryNotFoundError) or name == DEFAULT_MODEL:
            raise
        fetch(WEIGHTS[1])


def embed(folder: str, texts: list[tuple[str, str]]) -> list[bytes]:
    """Embed (text, language) pairs as 8-bit vectors; empty where the model lacks the language."""
    model = _model(folder)
    # The longest go first, so that the threads finish together.
    longest_first = sorted(set(texts), key=lambda each: -len(each[0]))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as threads:
        vectors = {each: threads.submit(model.vector, *each) for each in longest_first}
    return [_packed(vectors[each].result()) for each in texts]


def nearest(
    folder: str,
    data: str,
    query: tuple[str, str],
    allowed: list[int] | None,
    excluded: list[int],
    limit: int,
) -> dict[int, tuple[int, float]]:
    """Return the nearest documents, the nearest first, each with its best passage and cosine."""
    query_vector = _model(folder).vector(*query)
    with open_for_read(Path(data)) as index:
        stamp = index.catalog.meta("vectors")
    passages, matrix, norms = _load_vectors(data, stamp)
    if query_vector is None or not len(passages):
        return {}
    cosines = np.concatenate([rows @ query_vector for rows in _float_blocks(matrix)]) / norms
    documents = passages >> PASSAGE_BITS
    is_allowed = ~np.isin(documents, excluded)
    if allowed is not None:
        is_allowed &= np.isin(documents, allowed)
    cosines[~is_allowed] = -2
    starts = np.flatnonzero(np.diff(documents, prepend=-1))
    ends, best = np.append(starts[1:], len(passages)), np.maximum.reduceat(cosines, starts)
    found = {}
    for at in np.argsort(-best, kind="stable")[:limit]:
        if is_allowed[row := starts[at] + cosines[starts[at] : ends[at]].argmax()]:
            found[int(documents[row])] = int(passages[row]), float(cosines[row])
    return found


def similarities(folder: str, query: tuple[str, str], vectors: list[bytes]) -> list[float]:
    """Return the query's cosine with each vector, or none if the model lacks its language."""
    if (query_vector := _model(folder).vector(*query)) is None:
        return []
    matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
    blocks = (rows @ query_vector / np.linalg.norm(rows, axis=1) for rows in _float_blocks(matrix))
    return [cosine for block in blocks for cosine in block.tolist()]


def closeness(folder: str, query: tuple[str, str], texts: list[tuple[str, str]]) -> list[float]:
    """Return the query's cosine with each short text, or 0 where the model lacks a language."""
    wanted, *vectors = (_cached_vector(folder, *each) for each in (query, *texts))
    return [0 if wanted is None or each is None else float(wanted @ each) for each in vectors]


@functools.lru_cache(maxsize=1000)
def _cached_vector(folder: str, text: str, language: str) -> Any:
    return _model(folder).vector(text, language)


class _Model:
    def __init__(self, folder: str) -> None:
        onnxruntime.disable_telemetry_events()
        self._tokenizer = _tokenizer(os.path.join(folder, TOKENIZER))
        options = onnxruntime.SessionOptions()
        # A text is too little work to share: its threads would mostly wait for one another.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            weights_in(Path(folder)), options, providers=["CPUExecutionProvider"]
        )
        self._is_multilingual = self._tokenizer.get_vocab_size() > _MULTILINGUAL_VOCABULARY

    def vector(self, text: str, language: str) -> Any:
        """Return a unit vector, or None if the model lacks the language.

        Texts are embedded singly, because in a batch each one's rounding depends on the others.
        """
        is_english = language == ENGLISH and len(_NOT_LATIN.findall(text)) < len(text) / 10
        if not (is_english or self._is_multilingual):
            return None
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        available = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {each.name: available[each.name] for each in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


_model = functools.lru_cache(maxsize=1)(_Model)


def _packed(vector: Any) -> bytes:
    if vector is None:
        return b""
    return bytes(np.rint(vector * 127 / abs(vector).max()).astype(np.int8))


def _tokenizer(path: str) -> Any:
    """Load a tokenizer that truncates long texts and does not pad."""
    tokenizer = tokenizers.Tokenizer.from_file(path)
    if tokenizers.__version__.startswith("0."):  # Hermes's speech extra pins it below 1.0
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer
    tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_MAX_TOKENS)
    return tokenizer.compile()


@functools.lru_cache(maxsize=1)
def _load_vectors(data: str, stamp: float) -> tuple[Any, Any, Any]:
    """Return the passage ids, their vectors and their norms. A new `stamp` renews the cache."""
    passages, packed = [], bytearray()
    with open_for_read(Path(data)) as index:
        for passage, vector in index.vectors.all():
            passages.append(passage)
            packed += vector
    if not passages:
        return np.array([]), None, None
    matrix = np.frombuffer(packed, np.int8).reshape(len(passages), -1)
    norms = np.concatenate([np.linalg.norm(rows, axis=1) for rows in _float_blocks(matrix)])
    return np.array(passages), matrix, norms


def _float_blocks(matrix: Any) -> Any:
    """Yield the rows in blocks, since all of them as floats would take four times the memory."""
    for start in range(0, len(matrix), _ROWS_PER_BLOCK):
        yield matrix[start : start + _ROWS_PER_BLOCK].astype(np.float32)
