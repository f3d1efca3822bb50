"""Measures a first index of long PDFs, beside another version of recall.

    python benchmarks/pdf_speed.py PDFS BASELINE

BASELINE is a folder that holds the other version's checkout under the name `hermes_recall`. Times
are wall clock for the whole command, with no OCR, and the two versions take turns.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 3
COMMAND = "from hermes_recall.recall.cli import main; raise SystemExit(main())"
CONFIG = {"plugins": {"entries": {"recall": {"settings": {"ocr": False}}}}}


def seconds(pdfs: str, python_path: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.yaml").write_text(json.dumps(CONFIG))
        environment = os.environ | {"HERMES_HOME": home, "PYTHONPATH": python_path}
        command = [sys.executable, "-c", COMMAND, "index", pdfs]
        started = time.perf_counter()
        subprocess.run(command, env=environment, cwd=home, check=True, capture_output=True)
        return time.perf_counter() - started


def main(pdfs: str, baseline: str) -> None:
    rounds = [(seconds(pdfs, baseline), seconds(pdfs, "")) for _ in range(ROUNDS)]
    theirs, ours = map(median, zip(*rounds, strict=True))
    print(f"Baseline {theirs:.1f} s, this version {ours:.1f} s: {ours / theirs:.2f} times as long")
    print("Single rounds:", ", ".join(f"{ours / theirs:.2f}" for theirs, ours in rounds))


if __name__ == "__main__":
    main(*map(os.path.abspath, sys.argv[1:]))
