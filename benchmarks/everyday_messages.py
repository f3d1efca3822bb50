"""Measures how many everyday messages get the remembered fact that they need, from the hint alone.

    python benchmarks/everyday_messages.py [--messages FILE] [--meaning MODEL]

The memories and messages are in hint_cases/remembered*.txt. FILE has a JSON `text` on each line:
messages that need no memory. MODEL is the folder of a model for search by meaning.
"""

import argparse
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn
from hermes_recall.recall.profile import Profile, Speaker
from labelled_sets import index_whole, json_lines

CASES = sorted(Path(__file__).with_name("hint_cases").glob("remembered*.txt"))
CASE = re.compile(r"(?m)^\? (?:(.*) \|\| )?(.*) => (.*)")


def remember(profile: Profile, lines: list[str]) -> None:
    folder = Path(profile.vault, "memory")
    folder.mkdir(parents=True)
    for number, line in enumerate(lines):
        if line.startswith("= "):
            page = folder / f"{line[2:]}.md"
            page.write_text(f"# {line[2:]}\n\n", "utf-8")
        elif line.startswith("- "):
            page.write_text(f"{page.read_text('utf-8')}{line} (turn 2026-01-05-a{number:05})\n")
        elif line.startswith("> "):
            record_turn(profile, Exchange("cli", *line[2:].split(" | ")))
    library = Library(profile.home, profile.settings)
    if profile.settings.semantic_model:
        library.semantic(True)
    index_whole(library, [])


def hint(profile: Profile, message: str, exchange: tuple[str, ...] = ()) -> str:
    asking = replace(profile, speaker=Speaker(session="new"), last_exchange=exchange)
    found = service_for(asking).hint(message, "")
    return found.text if found else ""


def measure(path: Path, given: argparse.Namespace, home: Path) -> None:
    settings = Settings(memory=True, ocr=False, semantic_model=given.meaning)
    profile = Profile(home, settings, speaker=Speaker(session="old"))
    remember(profile, lines := path.read_text("utf-8").splitlines())
    cases = CASE.findall("\n".join(lines))
    served, sizes = 0, []
    for before, message, needed in cases:
        text = hint(profile, message, tuple(before.split(" | ")) if before else ())
        served += needed in text
        sizes.append(len(text))
        if needed not in text:
            print(f"missed: {message}")
    print(f"{path.name}: {served} of {len(cases)} served, median {median(sizes):.0f} characters")
    if given.messages:
        others = [row["text"] for row in json_lines(given.messages)]
        spoken = [message for message in others if hint(profile, message)]
        print(*(f"spoke: {message[:100]!r}" for message in spoken), sep="\n")
        print(f"spoke on {len(spoken)} of {len(others)} messages that need no memory")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--messages", type=Path)
    parser.add_argument("--meaning", default="")
    with tempfile.TemporaryDirectory() as scratch:
        for cases in CASES:
            measure(cases, parser.parse_args(), Path(scratch, cases.stem).resolve())
