"""Measures how often the hint and the search bring back the turn that answers a question.

    python benchmarks/conversations.py FOLDER [--messages FILE] [--year] [--keep FOLDER]

FOLDER has conversations in LoCoMo's JSON. Each is recorded turn by turn on its own dates, and each
question is asked in a new chat. The baseline is plain BM25 over the same turns. FILE has a JSON
`text` on each line: messages that need no memory. --year times the hint on a year of turns.
--keep holds the recorded memories for the next run. --only names some of the conversations.
"""

import argparse
import datetime
import json
import math
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple
from unittest import mock

import Stemmer
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.api.tools import SEARCH
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.text.languages import ENGLISH, stop_words
from labelled_sets import index_whole, json_lines

SETTINGS = Settings(memory=True, ocr=False)
FALSE_PREMISE = 5  # a category of questions
TURNS_A_DAY, UTTERANCES_A_REPLY, TIMED_QUESTIONS = 20, 6, 100


class Said(NamedTuple):
    """A turn to record."""

    moment: datetime.datetime
    session: str
    message: str
    reply: str
    utterances: dict[str, str]  # by the id that the evidence gives


class Memory:
    """A Hermes home with some turns recorded and indexed."""

    def __init__(self, home: Path, turns: list[Said]) -> None:
        self.home = home
        if not (done := home / "recorded").exists():
            for turn in turns:
                with mock.patch.object(recording, "now", turn.moment.astimezone):
                    exchange = recording.Exchange("cli", turn.message, turn.reply)
                    recording.record_turn(self._profile(turn.session), exchange)
        library = Library(home, SETTINGS)
        index_whole(library, [])
        done.touch()
        journal = Journal(self._profile(""))
        recorded = [turn for day in journal.days() for turn in journal.turns(day)]
        # The last part of a turn's id, which its place in a transcript has too.
        self.marks = [turn.id[-6:] for turn, _ in zip(recorded, turns, strict=True)]

    def hint(self, message: str) -> str:
        found = service_for(self._profile("new")).hint(message, "")
        return found.text if found else ""

    def search(self, query: str) -> list[str]:
        """The place of each of the first ten results."""
        result = service_for(self._profile("new")).call(SEARCH, {"query": query, "limit": 10})
        return [hit["where"] for hit in result["results"]]

    def _profile(self, session: str) -> Profile:
        return Profile(self.home, SETTINGS, speaker=Speaker(session=session))


class PlainBm25:
    """The baseline: BM25 with k1 1.2 and b 0.75, over stemmed words without stop words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._stemmer = Stemmer.Stemmer(ENGLISH)
        self._texts = [Counter(self._stems(text)) for text in texts]
        self._freqs = Counter(stem for text in self._texts for stem in text)
        self._average = mean(text.total() for text in self._texts)

    def ranked(self, query: str) -> list[int]:
        scores: defaultdict[int, float] = defaultdict(float)
        for stem in dict.fromkeys(self._stems(query)):
            freq = self._freqs[stem]
            idf = math.log(1 + (len(self._texts) - freq + 0.5) / (freq + 0.5))
            for number, text in enumerate(self._texts):
                if count := text[stem]:
                    norm = 1.2 * (0.25 + 0.75 * text.total() / self._average)
                    scores[number] += idf * count / (count + norm)
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _stems(self, text: str) -> list[str]:
        return self._stemmer.stemWords([w for w in words(text) if w not in stop_words(ENGLISH)])


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def turns_of(conversation: dict) -> Iterator[Said]:
    """Each utterance with the next as its answer, both headed by the speaker's name."""
    for session in filter(re.compile(r"session_\d+").fullmatch, conversation):
        start = datetime.datetime.strptime(
            conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y"
        )
        spoken = conversation[session]
        for number, pair in enumerate(zip_longest(spoken[::2], spoken[1::2])):
            message, reply = (f"{each['speaker']}: {each['text']}" if each else "" for each in pair)
            utterances = {each["dia_id"]: each["text"] for each in pair if each}
            yield Said(
                start + datetime.timedelta(minutes=number), session, message, reply, utterances
            )


def questions_of(conversation: dict) -> Iterator[tuple[str, set[str]]]:
    for asked in conversation["qa"]:
        evidence = set(re.findall(r"D\d+:\d+", " ".join(asked["evidence"])))
        if evidence and asked["category"] != FALSE_PREMISE:
            yield asked["question"], evidence


def is_quoted(utterance: str, hint: str) -> bool:
    """Whether the hint has at least half of the utterance, in runs of three words."""
    said, shown = words(utterance), " ".join(words(hint))
    runs = [" ".join(said[at : at + 3]) for at in range(max(len(said) - 2, 1))]
    return mean(run in shown for run in runs) >= 0.5


def measure(conversation: dict, home: Path, others: list[str]) -> dict[str, list[float]]:
    turns = list(turns_of(conversation))
    memory, baseline = Memory(home, turns), PlainBm25(f"{t.message} {t.reply}" for t in turns)
    outcomes: defaultdict[str, list[float]] = defaultdict(list)
    for question, evidence in questions_of(conversation):
        wanted = {number for number, turn in enumerate(turns) if evidence & turn.utterances.keys()}
        marks = [memory.marks[number] for number in wanted]
        texts = [text for n in wanted for at, text in turns[n].utterances.items() if at in evidence]
        hint, places, ranked = (
            memory.hint(question),
            memory.search(question),
            baseline.ranked(question),
        )
        outcomes["hint names it"].append(any(mark in hint for mark in marks))
        outcomes["hint quotes it"].append(any(is_quoted(text, hint) for text in texts))
        outcomes["BM25 at 4"].append(not wanted.isdisjoint(ranked[:4]))
        for depth in (5, 10):
            outcomes[f"search at {depth}"].append(any(m in " ".join(places[:depth]) for m in marks))
            outcomes[f"BM25 at {depth}"].append(not wanted.isdisjoint(ranked[:depth]))
        outcomes["characters"] += [len(hint)] if hint else []
    outcomes["hint on other talk"] = [bool(memory.hint(message)) for message in others]
    return outcomes


def report(name: str, outcomes: dict[str, list[float]]) -> None:
    sizes = outcomes["characters"] or [0]
    print(f"{name}: {len(outcomes['BM25 at 4'])} questions")
    for label, values in outcomes.items():
        if values and label != "characters":
            print(f"  {label:20}{mean(values):6.1%}")
    print(f"  hint's characters: median {median(sizes):.0f}, most {max(sizes)}")


def a_year_of(conversations: list[dict]) -> Iterator[Said]:
    """Turns drawn from the conversations, with replies as long as an agent's."""
    spoken = [turn.message for each in conversations for turn in turns_of(each)]
    generator, start = random.Random(1), datetime.datetime(2025, 1, 1, 9)
    for day in range(365):
        for number in range(TURNS_A_DAY):
            message, *reply = generator.sample(spoken, 1 + UTTERANCES_A_REPLY)
            moment = start + datetime.timedelta(day, minutes=20 * number)
            yield Said(moment, f"{day}.{number // 5}", message, " ".join(reply), {})


def time_the_hint(conversations: list[dict], home: Path) -> None:
    memory = Memory(home, list(a_year_of(conversations)))
    questions = [question for each in conversations for question, _ in questions_of(each)]
    times: dict[object, list[float]] = {memory.search: [], memory.hint: []}
    for number, question in enumerate(random.Random(1).sample(questions, TIMED_QUESTIONS)):
        # In turns, since whichever is second finds the caches warm.
        for action in (memory.search, memory.hint)[:: 1 if number % 2 else -1]:
            started = time.thread_time()
            action(question)
            times[action].append((time.thread_time() - started) * 1000)
    searching, hinting = median(times[memory.search]), median(times[memory.hint])
    print(
        f"{len(memory.marks):,} turns: hint {hinting:.0f} ms, search {searching:.0f} ms of "
        f"processor time: {hinting / searching:.2f}"
    )


def main(given: argparse.Namespace, homes: Path) -> None:
    paths = [p for p in sorted(given.folder.glob("*.json")) if p.stem in (given.only or [p.stem])]
    conversations = {path.stem: json.loads(path.read_bytes()) for path in paths}
    others = [row["text"] for row in json_lines(given.messages)] if given.messages else []
    total: defaultdict[str, list[float]] = defaultdict(list)
    for name, conversation in conversations.items():
        report(name, outcomes := measure(conversation, homes / name, others))
        for label, values in outcomes.items():
            total[label] += values
    report("all", total)
    if given.year:
        time_the_hint(list(conversations.values()), homes / "year")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messages", type=Path)
    parser.add_argument("--year", action="store_true")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--only", nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments, (arguments.keep or Path(scratch)).resolve())
