"""Measures how fast passages are given vectors, beside another version of recall.

    python benchmarks/vector_speed.py FILES BASELINE [--model FOLDER]

BASELINE is a folder that holds the other version's checkout under the name `hermes_recall`. Each
version indexes FILES, and then the two take turns at making all the vectors, the start of the model
included. Processor time counts the workers. Needs the `semantic` extra.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

ROUNDS = 3
PROGRAM = """
import json, sys, time, psutil
from pathlib import Path
from hermes_recall.recall import Library, Settings

def clocks():
    processes = psutil.Process(), *psutil.Process().children(recursive=True)
    return time.perf_counter(), sum(sum(each.cpu_times()[:4]) for each in processes)

home, files, model = sys.argv[1:]
settings = Settings(ocr=False, semantic_model=model, budget_s=3600, max_files=10**6)
library = Library(Path(home), settings)
library.semantic(False)
library.index(files)
started = clocks()
passages = library.semantic(True)["done"]
print(json.dumps([passages / (end - start) for start, end in zip(started, clocks())]))
"""


def rates(home: Path, files: Path, model: str, python_path: str) -> list[float]:
    """Passages a second, by the clock and in processor time."""
    home.mkdir(exist_ok=True)
    command = [sys.executable, "-c", PROGRAM, str(home), str(files), model]
    environment = os.environ | {"PYTHONPATH": python_path}
    return json.loads(subprocess.check_output(command, env=environment, cwd=home))


def main(files: Path, baseline: Path, model: str, scratch: Path) -> None:
    versions = {"baseline": str(baseline), "this": ""}
    rounds = [
        [rates(scratch / name, files, model, path) for name, path in versions.items()]
        for _ in range(ROUNDS)
    ]
    for at, clock in enumerate(["a second", "a processor second"]):
        theirs, ours = (median(each[at] for each in side) for side in zip(*rounds, strict=True))
        singles = ", ".join(f"{this[at] / other[at]:.2f}" for other, this in rounds)
        print(f"Passages {clock}: baseline {theirs:.0f}, this version {ours:.0f}", end="")
        print(f", {ours / theirs:.2f} times as many (single rounds: {singles})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--model", default="", help="the model's folder, to save downloading it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.files.resolve(), given.baseline.resolve(), given.model, Path(temporary))
