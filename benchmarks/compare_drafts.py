"""Measures `compare` on two drafts in plain text, beside difflib on their sentences.

    python benchmarks/compare_drafts.py OLD NEW

The baseline's size is that of the sentences that are in only one draft, once reflow is undone.
"""

import difflib
import re
import sys
import tempfile
import time
from pathlib import Path

from hermes_recall.recall import Library


def main(old: str, new: str) -> None:
    texts = [" ".join(Path(path).read_text("utf-8").split()) for path in (old, new)]
    started = time.process_time()
    lines = list(difflib.unified_diff(*(re.split(r"(?<=[.!?]) ", text) for text in texts), n=0))
    baseline_seconds = time.process_time() - started
    baseline = sum(len(line) for line in lines[2:] if line[0] in "+-")
    with tempfile.TemporaryDirectory() as home:
        library = Library(home)
        library.open(old, compare=old)  # imports, and a worker to read the files
        started = time.process_time()
        size = library.open(old, compare=new)["chars_total"]
        seconds = time.process_time() - started
    print(f"The drafts have {sum(map(len, texts)):,} characters, and differ in {baseline:,}")
    print(f"The reply has {size:,}: {size / baseline:.2f} times as many")
    print(f"It took {seconds:.2f} s: {seconds / baseline_seconds:.0f} times as long as difflib")


if __name__ == "__main__":
    main(*sys.argv[1:])
