"""Times an import of 10,000 turns against one of 1,000, and a chat during it against one at rest.

Run it with Hermes's Python: python benchmarks/import_speed.py [--turns N] [--a-day N]
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from hermes_recall.recall import Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.hermes.past_sessions import past_chats
from hermes_recall.recall.memory.importing.run import import_chats
from hermes_recall.recall.memory.turns.recording import Exchange, maintain, record_turn
from hermes_recall.recall.profile import Profile, Speaker

TURNS_A_CHAT, SAMPLES = 10, 30
LIVE = Exchange("cli", "The boiler was serviced today. " * 3, "I have noted that. " * 30)


def with_store(home: Path, turns: int, a_day: int) -> Profile:
    from hermes_state import SessionDB

    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    pool = chance.choices(words, weights, k=turns * 150)
    step = 86_400 / a_day
    start = time.time() - 86_400 - turns * step
    with closing(SessionDB(home / "state.db")) as store:
        for first in range(0, turns, TURNS_A_CHAT):
            messages = []
            for n in range(first, first + TURNS_A_CHAT):
                text, at = pool[n * 150 : n * 150 + 150], start + n * step
                messages += [
                    {"role": "user", "content": " ".join(text[:25]), "timestamp": at},
                    {"role": "assistant", "content": " ".join(text[25:]), "timestamp": at + 5},
                ]
            store.replace_messages(store.create_session(f"chat{first}", "cli"), messages)
    return Profile(home, Settings(memory=True, ocr=False))


def timed_import(profile: Profile, turns: int) -> float:
    started = time.perf_counter()
    assert import_chats(profile, past_chats(profile))["turns"] == turns
    return time.perf_counter() - started


def one_turn(profile: Profile) -> tuple[float, float]:
    """The seconds for the hint, and for recording the turn."""
    profile, started = replace(profile, speaker=Speaker(session="live")), time.perf_counter()
    service_for(profile).hint("when was my boiler serviced?", "")
    middle = time.perf_counter()
    record_turn(profile, LIVE)
    seconds = middle - started, time.perf_counter() - middle
    maintain(profile)
    time.sleep(0.3)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--a-day", type=int, default=30)
    options = parser.parse_args()
    many, few = options.turns, options.turns // 10
    with tempfile.TemporaryDirectory() as folder:
        warm, small, large, busy = (
            with_store(Path(folder, str(number)), turns, options.a_day)
            for number, turns in enumerate([TURNS_A_CHAT, few, many, many])
        )
        timed_import(warm, TURNS_A_CHAT)
        short, long = timed_import(small, few), timed_import(large, many)
        print(f"{many:,} turns: {long:.1f} s, {long / short:.1f} times {few:,} turns")
        at_rest, during = [one_turn(busy) for _ in range(SAMPLES)], []
        context = multiprocessing.get_context("spawn")
        (importing := context.Process(target=timed_import, args=(busy, many))).start()
        while importing.is_alive():
            during.append(one_turn(busy))
        assert importing.exitcode == 0
        after = [one_turn(busy) for _ in range(SAMPLES)]
    for column, what in enumerate(["The hint", "Recording a turn"]):
        baseline = median(each[column] for each in at_rest)
        for when, samples in (("during", during), ("after", after)):
            seconds = [each[column] for each in samples]
            print(
                f"{what} {when} the import: {median(seconds) * 1000:.1f} ms, "
                f"{median(seconds) / baseline:.1f} times at rest; most {max(seconds):.2f} s"
            )


if __name__ == "__main__":
    main()
