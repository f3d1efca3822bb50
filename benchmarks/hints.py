"""Measures how often the hint names a relevant file, and how often it is given wrongly.

    python benchmarks/hints.py DATA [--pages FOLDER] [--beside FOLDER] [--keep FOLDER]

DATA is as for ranking.py, with `not-about-files.jsonl`. --pages is right_page.py's DATA, and adds
the follow-ups about its PDFs. With --beside, the four English collections are tried again in one
index with that folder, such as one that index_speed.py keeps. --keep keeps the indexes for the
next run.
"""

import argparse
import datetime
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

sys.path.append(str(Path(__file__).parents[1] / "examples"))

import household
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.hints.files import hint
from hermes_recall.recall.hints.follow_ups import thread_before
from hermes_recall.recall.profile import Profile
from household.copies import paths_of
from household.series import all_series
from labelled_sets import ENGLISH, Collection, index_whole, json_lines, load

Questions = list[tuple[str, set[str]]]
HALVES = ("tuning", "held out")
TODAY = datetime.date.today()


def indexed(home: Path, folders: list[Path]) -> Profile:
    profile = Profile(home, Settings(ocr=False))
    index_whole(Library(profile.home, profile.settings), folders)
    return profile


def named(profile: Profile, *messages: str) -> list[str]:
    """The names of the files in the hint for the last message, after those before it."""
    already, found = "", None
    for turn, message in enumerate(messages):
        found = hint(profile, message, already, thread_before(message, messages[:turn]))
        already += "\n".join(found.keys) if found else ""
    return [Path(path).name for path in found.paths] if found else []


def cases(name: str) -> list[tuple[str, str]]:
    """Each row of a file in `hint_cases`, after the half that it belongs to."""
    lines = (Path(__file__).parent / "hint_cases" / name).read_text("utf-8").splitlines()
    rows = [line for line in lines if line and not line.startswith("#")]
    return [(HALVES[number % 2], row) for number, row in enumerate(rows)]


def right_names(label: str) -> set[str]:
    series, _, month = label.rpartition(" ")
    if issues := all_series(TODAY).get(series):
        fitting = (each for each in issues if month in ("latest", f"{each.document.day:%Y-%m}"))
        label = list(fitting)[-1].document.path
    return {Path(path).name for path in paths_of(label)}


def measure_conversations(profiles: dict[str, Profile]) -> None:
    outcomes = defaultdict(list)
    for half, row in cases("follow_ups.txt"):
        index, messages, label = row.format(*range(TODAY.year, TODAY.year - 3, -1)).split(" | ")
        if index not in profiles:
            continue
        names = named(profiles[index], *messages.split(" > "))
        if label == "-":
            outcomes["speaks on what is no follow-up", half].append(bool(names))
        else:
            is_right = bool(right_names(label).intersection(names[:1]))
            outcomes["follow-up: the right file first", half].append(is_right)
            outcomes["follow-up: another file first", half].append(bool(names) and not is_right)
    for half, message in cases("not_about_papers.txt"):
        speaks = bool(named(profiles["household"], message))
        outcomes["speaks on general knowledge or code", half].append(speaks)
    for (outcome, half), each in sorted(outcomes.items()):
        print(f"{outcome:38}{half:10}{sum(each):3} of {len(each)}")


def part_of(collection: Collection, names: list[str], scratch: Path) -> tuple[Path, Questions]:
    folder = scratch / f"{collection.name}-{len(names)}"
    Collection("", {name: collection.texts[name] for name in names}, []).write(folder)
    return folder, [each for each in collection.questions if each[1].intersection(names)]


def main(data: Path, pages: Path | None, beside: Path | None, scratch: Path) -> None:
    def measure(label: str, folders: list[Path], asked: Questions, others: list[str]) -> Profile:
        profile = indexed(scratch / "homes" / label, folders)
        right = mean(bool(relevant.intersection(named(profile, text))) for text, relevant in asked)
        wrong = mean(bool(named(profile, text)) for text in others)
        size = Library(profile.home, profile.settings).stats()["chunks"]
        print(f"{label:28}{size:9,}{right:8.1%} of {len(asked):<5}{wrong:8.1%} of {len(others)}")
        return profile

    others = [row["text"] for row in json_lines(data / "not-about-files.jsonl")]
    english = [load(data, name) for name in ENGLISH]
    folders, each_asked = zip(*(part_of(c, list(c.texts), scratch) for c in english), strict=True)
    asked = [question for questions in each_asked for question in questions]
    print(f"{'':28}{'passages':>9}{'right file':>17}{'speaks unasked':>16}")
    measure("four collections", list(folders), asked, others)
    if beside:
        measure("the same, beside more", [*folders, beside], asked, others)
    folder, few = part_of(english[-1], list(english[-1].texts)[::40], scratch)
    measure("six files", [folder], few, others)
    household.write_household(scratch / "household", TODAY)
    asked = [(q.text, {Path(a).name for a in q.answers}) for q in household.questions(TODAY)]
    profiles = {"household": measure("household", [scratch / "household"], asked, others)}
    # In other languages, the messages to be silent on are the questions about the other half.
    for language in ("de", "ru", "zh", "th"):
        collection = load(data, f"xquad-{language}")
        names = list(collection.texts)
        folder, asked = part_of(collection, names[:120], scratch)
        unrelated = [text for text, answers in collection.questions if answers & set(names[130:])]
        measure(f"half of {collection.name}", [folder], asked, unrelated)
    if pages:
        profiles["pages"] = indexed(scratch / "homes" / "pages", [pages / "docs"])
    measure_conversations(profiles)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    for option in ("--pages", "--beside", "--keep"):
        parser.add_argument(option, type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.data, given.pages, given.beside, Path(given.keep or temporary).resolve())
