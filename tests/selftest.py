"""Check an installed copy of recall in seconds, without Hermes or pytest.

Run it with the Python that will run recall. It works in a temporary folder and leaves nothing.
"""

import importlib
import importlib.util
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# For each reader in the demo: a question, the file that answers it, and words on that page.
QUESTIONS = [
    ("how much notice do I have to give my landlord?", "lease.pdf", "three months"),
    ("what do we owe on Acme's March invoice?", "acme-invoice-2026-03.pdf", "4,120.00"),
    ("Tidewater design agreement", "tidewater-design-agreement.docx", "Tidewater"),
    ("expenses 2026", "expenses-2026.xlsx", " | "),
    ("first quarter review", "first-quarter-review.pptx", "[slide 2]"),
    ("office handbook", "office-handbook.md", "#"),
]


def load():
    """The installed package if there is one, as in Hermes; else the folder that holds this file."""
    if not importlib.util.find_spec("hermes_recall"):
        spec = importlib.util.spec_from_file_location(
            "hermes_recall", ROOT / "__init__.py", submodule_search_locations=[str(ROOT)]
        )
        sys.modules["hermes_recall"] = importlib.util.module_from_spec(spec)
    return importlib.import_module("hermes_recall.recall")


def checks(recall, scratch):
    sys.path.append(str(ROOT / "examples"))
    from make_demo_corpus import make_demo_corpus

    papers = scratch / "papers"
    make_demo_corpus(papers)
    library = recall.Library(scratch / "home", recall.Settings())
    result = library.index(papers)
    yield "indexes the demo", result["indexed"] > 0 and not (result["errors"] or result["partial"])
    for question, name, words in QUESTIONS:
        hits = library.search(question)["results"][:1]
        texts = [library.open(hit["path"])["text"] for hit in hits if hit["name"] == name]
        yield f"finds and opens {name}", any(words in text for text in texts)
    if engine := library.stats()["ocr"]["engine"]:
        yield f"reads a scan with {engine}", not result["skipped"]
    is_refused = library.status(papers / ".env")["status"] == "refused"
    yield "keeps credentials out", is_refused and not library.search("zanzibarquartz")["count"]
    yield "forgets", library.forget(papers)["files_remaining"] == 0


def main():
    recall = load()
    print(f"Checking {Path(recall.__file__).parent.parent}")
    failures = 0
    # Windows's temporary folder is in the application data, which recall refuses to read.
    parent = Path.home() if sys.platform == "win32" else None
    with tempfile.TemporaryDirectory(prefix="recall-selftest-", dir=parent) as scratch:
        try:
            for name, passed in checks(recall, Path(scratch)):
                print(f"{'ok' if passed else 'FAILED':6} {name}")
                failures += not passed
        except (ImportError, recall.RecallError) as error:
            return f"FAILED {error}. Install the dependencies in pyproject.toml for this Python."
    print("Some checks failed." if failures else "recall works.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
