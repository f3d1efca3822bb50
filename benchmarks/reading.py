"""Measures how much of real documents recall extracts, and how fast, beside markitdown.

    python benchmarks/reading.py FOLDER

FOLDER holds the documents and `expected.jsonl`, with a `file`, its `phrases` and `needs_ocr` on
each line. Needs the `ocr` extra and `markitdown[docx,outlook,pdf,pptx,xls,xlsx]`.
"""

import json
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

from hermes_recall.recall import Library, RecallError, Settings
from markitdown import MarkItDown

ROUNDS = 3


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("|", " ").split())


def opened(library: Library, path: Path) -> str:
    """All that `recall_open` gives, page after page."""
    pieces, offset = [], 0
    try:
        while offset is not None:
            result = library.open(path, offset=offset)
            pieces.append(result["text"])
            offset = result["next_offset"]
    except RecallError:
        return ""
    return "".join(pieces)


def converted(converter: MarkItDown, path: Path) -> str:
    try:
        return converter.convert_local(path).text_content
    except Exception:  # noqa: BLE001 - any failure of theirs is an unread file
        return ""


def seconds(read: Callable[[Path], str], paths: list[Path]) -> float:
    def once() -> float:
        started = time.perf_counter()
        for path in paths:
            read(path)
        return time.perf_counter() - started

    return min(once() for _ in range(ROUNDS))


def main(folder: Path, scratch: Path) -> None:
    lines = (folder / "expected.jsonl").read_text("utf-8").splitlines()
    rows = {folder / row["file"]: row for row in map(json.loads, lines)}
    typed = [path for path, row in rows.items() if not row["needs_ocr"]]
    scans = [path for path in rows if path not in typed]

    def missing(path: Path, text: str) -> list[str]:
        return [phrase for phrase in rows[path]["phrases"] if plain(phrase) not in plain(text)]

    library = Library(scratch / "indexed", Settings())
    while library.index(sorted({path.parent for path in rows}))["partial"]:
        pass
    print(f"OCR engine: {library.stats()['ocr']['engine']}")
    ours = {path: opened(library, path) for path in rows}
    converter = MarkItDown()
    theirs = {path: converted(converter, path) for path in typed}
    for name, texts, paths in (
        ("recall, typed", ours, typed),
        ("recall, scans", ours, scans),
        ("markitdown, typed", theirs, typed),
    ):
        right = sum(not missing(path, texts[path]) for path in paths)
        print(f"{name}: {right} of {len(paths)} fully right")

    places = {}
    for path, row in rows.items():
        hits = library.search(row["phrases"][0])["results"]
        found = [str(path) in (hit["path"], *hit.get("copies", [])) for hit in hits]
        places[path] = found.index(True) + 1 if any(found) else 0
        if lacks := missing(path, ours[path]) + ["(not found by search)"] * (not places[path]):
            print(f"  {row['file']}: {lacks}")
    found, firsts = sum(map(bool, places.values())), list(places.values()).count(1)
    print(f"Found by its first phrase: {found} of {len(rows)} in the top 8, {firsts} first")

    # No index and no OCR, so that every file is parsed afresh and for its typed text, by both.
    unindexed = Library(scratch / "empty", Settings(ocr=False))
    both = [path for path in typed if ours[path] and theirs[path].strip()]
    our_time = seconds(lambda path: opened(unindexed, path), both)
    their_time = seconds(lambda path: converted(converter, path), both)
    print(
        f"The {len(both)} typed files that both read: recall {our_time:.2f} s, "
        f"markitdown {their_time:.2f} s, {their_time / our_time:.1f} times faster"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
