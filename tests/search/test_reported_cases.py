"""Public test files, and inputs modelled on bug reports against other tools, indexed together."""

import json
import shutil
import unicodedata

import pytest
from hermes_recall.extractors.rendering import libreoffice


def plain(text, keeps_bars):
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join((folded if keeps_bars else folded.replace("|", " ")).split())


def whole_text(library, path):
    pieces, offset = [], 0
    while offset is not None:
        pieces.append((result := library.open(path, offset=offset))["text"])
        offset = result["next_offset"]
    return "".join(pieces)


def faults(library, path, case):
    hits = library.search(case["query"])["results"]
    if not any(str(path) in (hit["path"], *hit.get("copies", ())) for hit in hits):
        yield f"{path.name} is not found: {library.status(path)['reason']}"
        return
    is_ordered = not case.get("any_order")
    text, start = plain(whole_text(library, path), is_ordered), 0
    for phrase in case["phrases"]:
        if (at := text.find(plain(phrase, is_ordered), start)) < 0:
            yield f"{path.name} lacks {phrase!r}"
        start = max(at, 0) * is_ordered


@pytest.mark.slow
def test_each_typed_file_is_found_and_gives_its_phrases(shared, library, docs):
    lines = (shared / "cases/expected.jsonl").read_text("utf-8").splitlines()
    cases = {docs / case["file"]: case for case in map(json.loads, lines)}
    cases = {path: case for path, case in cases.items() if not case.get("needs_ocr")}
    if not libreoffice.find_program():
        pytest.skip("needs LibreOffice")
    for path in cases:
        shutil.copy(shared / "cases/files" / path.name, path)
    assert not library.index(docs, budget_s=600)["partial"]
    for path, case in cases.items():
        if "password" in case:
            library.unlock(path, case["password"])
    assert [fault for path, case in cases.items() for fault in faults(library, path, case)] == []
