"""Times the recording of a turn, beside one bare, synced append of the same text.

python benchmarks/keeping_turns.py
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from hermes_recall.recall import Settings
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn
from hermes_recall.recall.profile import Profile, Speaker

TURNS = 300
WORDS = "The tenant must give the landlord three months of written notice. "
TURN = Exchange("cli", WORDS * 3, WORDS * 30, [("terminal", WORDS * 300)] * 3)

with tempfile.TemporaryDirectory() as home:
    ours, bare = [], []
    for _ in range(TURNS):
        started = time.perf_counter()
        record_turn(Profile(Path(home), Settings(memory=True), speaker=Speaker(session="s")), TURN)
        ours.append((middle := time.perf_counter()) - started)
        with Path(home, "bare").open("a") as file:
            print(TURN.message, TURN.reply, file=file, flush=True)
            os.fsync(file.fileno())
        bare.append(time.perf_counter() - middle)
print(f"{median(ours) * 1000:.1f} ms a turn: {median(ours) / median(bare):.1f} times a bare append")
