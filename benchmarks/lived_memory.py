"""Measures how many everyday messages get what they need, from eight chats that a model has dreamt.

    python benchmarks/lived_memory.py FOLDER [--no-dream]

The chats and messages are in hint_cases/lived.txt. A dream follows each chat, and its requests are
answered through files in FOLDER, as in consolidation.py. Each message then begins a new chat.
"""

import argparse
import re
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

from consolidation import FIRST_DAY, play, profile_in
from consolidation_cases import Case, Dream, Later, Say, Step
from everyday_messages import CASE, hint
from hermes_recall.recall.memory.offering.opening import MOST_CHARS, opening_for_session
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.profile import Profile, Speaker
from model_files import Waiting, model_in_files

LIFE = Path(__file__).with_name("hint_cases").joinpath("lived.txt").read_text("utf-8")


def steps(*, with_dreams: bool) -> list[Step]:
    taken: list[Step] = []
    today = FIRST_DAY.date()
    for day, chat in re.findall(r"(?m)^@ (.*)\n((?:> .*\n)+)", LIFE):
        taken.append(Later((date.fromisoformat(day) - today).days))
        taken += [Say(*line[2:].split(" | ")) for line in chat.splitlines()]
        taken += [Dream()] * with_dreams
        today = date.fromisoformat(day)
    return taken


def report(profile: Profile) -> None:
    opening = opening_for_session(replace(profile, speaker=Speaker(session="new")), MOST_CHARS)
    cases, served, by_hint = CASE.findall(LIFE), 0, 0
    for before, message, needed in cases:
        offered = hint(profile, message, tuple(before.split(" | ")) if before else ())
        wanted = re.compile("|".join(map(re.escape, needed.split(" / "))), re.IGNORECASE)
        by_hint += bool(wanted.search(offered))
        served += bool(is_served := wanted.search(opening + offered))
        if not is_served:
            print(f"missed: {message} => {needed}")
    print(f"{served} of {len(cases)} served; {by_hint} by the hint alone")
    others = re.findall(r"(?m)^! (.*)", LIFE)
    spoken = sum(bool(hint(profile, message)) for message in others)
    print(f"The hint spoke on {spoken} of {len(others)} that need no memory")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-dream", action="store_true")
    options = parser.parse_args()
    home = options.folder / ("turns" if options.no_dream else "dreamt")
    try:
        case = Case("lived", steps(with_dreams=not options.no_dream), question="")
        outcome, _ = play(case, home, partial(model_in_files, options.folder / "requests", 1))
    except Waiting as request:
        raise SystemExit(f"waits: {request}") from None
    if outcome != "right":
        raise SystemExit(outcome)
    with patch.object(recording, "now", lambda: FIRST_DAY.replace(month=7)):
        report(profile_in(home))
