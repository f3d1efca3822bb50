"""Measures how often one call leads to the page that answers a question.

    python benchmarks/right_page.py DATA [--also FILE] [--meaning] [--keep FOLDER]

DATA holds PDFs in `docs/`, and `questions.jsonl` with each question's `set`, `file` and evidence
`pages`. All the PDFs are indexed together with OCR off, and each question is asked as written,
through the tools. FILE has other wordings, as a JSON object of `id` and `also` on each line.

    file   the first result is the right file
    page   with a limit of 3, a result's `where` or `more` is an evidence page of that file
    first  the first result's `where` is
    find   `recall_open` of the right file, with the question as `find`, begins on one
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api.tools import OPEN, SEARCH
from labelled_sets import index_whole

MEASURES = ("file", "page", "first", "find")


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def ask(library: Library, docs: Path, question: dict, also: list[str]) -> dict[str, bool]:
    text, evidence = question["question"], {f"page {number}" for number in question["pages"]}
    hits = SEARCH.call(library, {"query": text, "also": also, "limit": 3})["results"]
    places = [
        [place["where"] for place in (hit, *hit.get("more", ()))]
        if hit["name"] == question["file"]
        else []
        for hit in hits
    ] or [[]]
    found = OPEN.call(library, {"path": str(docs / question["file"]), "find": text, "also": also})
    return {
        "file": bool(places[0]),
        "page": any(evidence.intersection(each) for each in places),
        "first": bool(evidence.intersection(places[0][:1])),
        "find": found["where"] in evidence,
    }


def report(name: str, library: Library, data: Path, wordings: dict[str, list[str]]) -> None:
    outcomes = defaultdict(list)
    for question in read_lines(data / "questions.jsonl"):
        outcome = ask(library, data / "docs", question, wordings.get(question["id"], []))
        outcomes[question["set"]].append(outcome)
    outcomes["both"] = [each for group in outcomes.values() for each in group]
    for group, rows in outcomes.items():
        figures = "".join(f"{mean(row[measure] for row in rows):>8.1%}" for measure in MEASURES)
        print(f"{name:20}{group:14}{figures}")


def report_cost(library: Library, data: Path) -> None:
    sizes, times = [], []
    for question in read_lines(data / "questions.jsonl"):
        started = time.perf_counter()
        result = SEARCH.call(library, {"query": question["question"]})
        times.append(1000 * (time.perf_counter() - started))
        sizes.append(len(json.dumps(result, ensure_ascii=False)))
    print(
        f"Eight results: median {median(times):.0f} ms and {median(sizes):,.0f} characters; "
        f"{mean(size < 6000 for size in sizes):.0%} are under 6,000"
    )


def main(data: Path, also: Path | None, has_meaning: bool, scratch: Path) -> None:
    wordings = {row["id"]: row["also"] for row in read_lines(also)} if also else {}
    print(" " * 34 + "".join(f"{measure:>8}" for measure in MEASURES))
    for mode in ["keywords", "meaning"][: 1 + has_meaning]:
        library = Library(scratch / mode, Settings(ocr=False))
        if mode == "meaning":
            library.semantic(True)
        index_whole(library, [data / "docs"])
        report(mode, library, data, {})
        if wordings:
            report(f"{mode} and also", library, data, wordings)
        report_cost(library, data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--also", type=Path)
    parser.add_argument("--meaning", action="store_true")
    parser.add_argument("--keep", type=Path, help="keep the indexes here for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        main(arguments.data.resolve(), arguments.also, arguments.meaning, scratch)
