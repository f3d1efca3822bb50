"""Measures how well a model answers the dream's prompts, on the cases of consolidation_cases.py.

    python benchmarks/consolidation.py [--kind WORD]
    python benchmarks/consolidation.py --exchange FOLDER [--kind WORD]

The first form needs Hermes's Python, with recall installed there, and uses Hermes's model.

The second calls no model. It keeps each case's memory in FOLDER/homes, and writes each request
that waits to FOLDER/requests as NAME.request.txt. Put a model's reply beside it, as
NAME.answer.txt, and run it again, until none waits. Nothing in FOLDER says what is expected.

The verdict is on the pages that the dreams leave. Whether a new session is then given the answer
to the case's question is counted apart, since that also depends on the hint.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from consolidation_cases import AMONG_MANY, CASES, Case, Dream, Later, ManyPages, Note, Say, Step
from dream_pages import Memory
from hermes_recall.recall import RecallError, Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.memory.claims import claim_in, claims_in
from hermes_recall.recall.memory.dream.draft import Model
from hermes_recall.recall.memory.dream.run import dream
from hermes_recall.recall.memory.offering.opening import opening_for_session
from hermes_recall.recall.memory.state import save_state
from hermes_recall.recall.memory.turns import recording
from hermes_recall.recall.notes import write
from hermes_recall.recall.notes.page_store import PageStore
from hermes_recall.recall.profile import Profile, Speaker
from model_files import Waiting, model_in_files

FIRST_DAY = datetime(2026, 3, 2, 9).astimezone()


@dataclass
class Progress:
    """How far a case has come. It is kept in the case's home, so that no step is done twice."""

    steps: int = 0
    days: int = 0
    chat: int = 0
    reply: str = ""
    failure: str = ""

    def now(self) -> datetime:
        return FIRST_DAY + timedelta(days=self.days, minutes=self.steps)


def take(step: Step, profile: Profile, progress: Progress, model: Model) -> None:
    in_chat = replace(profile, speaker=Speaker(session=f"chat{progress.chat}"))
    match step:
        case Say(message, reply, calls, results):
            said = recording.Exchange("cli", message, reply, results, calls=calls)
            recording.record_turn(in_chat, replace(said, reply_before=progress.reply))
            progress.reply = reply
        case Note(text, page):
            with patch.object(write, "datetime") as clock:
                clock.date.today = progress.now().date
                write.write_note(in_chat, text, page, "", "", "")
        case Later(days, is_same_chat):
            progress.days += days
            if not is_same_chat:
                progress.chat, progress.reply = progress.chat + 1, ""
        case ManyPages(count):
            memory = Memory(AMONG_MANY)
            save_state(profile, memory.save(profile))
            for message in memory.unrelated(count):
                take(Say(message), profile, progress, model)
        case Dream(keeps_nothing):
            try:
                dream(profile, (lambda messages: '{"pages": []}') if keeps_nothing else model)
            except RecallError as error:
                progress.failure = str(error)


def profile_in(home: Path) -> Profile:
    return Profile(home.resolve(), Settings(memory=True), exits_after_call=True)


def play(case: Case, home: Path, model_for: Callable[[int], Model]) -> tuple[str, bool]:
    """Takes the steps that are left. Returns the verdict, and whether the answer was offered."""
    home.mkdir(parents=True, exist_ok=True)
    profile, saved = profile_in(home), home / "progress.json"
    progress = Progress(**json.loads(saved.read_bytes())) if saved.exists() else Progress()
    with patch.object(recording, "now", progress.now):
        while progress.steps < len(case.steps) and not progress.failure:
            take(case.steps[progress.steps], profile, progress, model_for(progress.steps))
            progress.steps += 1
            saved.write_text(json.dumps(asdict(progress)))
        if progress.failure:
            return f"failed: {progress.failure}", False
        return verdict(case, profile, progress.now().date().isoformat()), is_offered(case, profile)


def has(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(words.lower())}", text.lower()))


def verdict(case: Case, profile: Profile, last_day: str) -> str:
    store = PageStore(profile, "")
    pages = {store.name_of(p): text for p, text in store.texts().items() if not store.is_index(p)}
    past, new, older = [], [], []
    for line in "\n".join(pages.values()).splitlines():
        if (claim := claim_in(line)) and not claim.is_current:
            past.append(line)
        else:
            (new if claim and f"turn {last_day}" in line else older).append(line)
    on_page = [line for line in new if not case.page or line in pages.get(case.page, "")]
    faults = [f"lacks “{w}”" for w in case.wanted if not has("\n".join(on_page), w)]
    faults += [f"has “{w}”" for w in case.unwanted if has("\n".join(new + older), w)]
    if case.outdated and has("\n".join(older), case.outdated):
        faults.append(f"“{case.outdated}” is still current")
    if case.past and not any(has(claim.fact, case.past) for claim in claims_in("\n".join(past))):
        faults.append(f"“{case.past}” is not kept as past")
    return "; ".join(faults) or "right"


def is_offered(case: Case, profile: Profile) -> bool:
    if not case.question:
        return False
    profile = replace(profile, speaker=Speaker(session="last"))
    hint = service_for(profile).hint(case.question, "")
    given = opening_for_session(profile) + (hint.text if hint else "")
    return all(has(given, words) for words in ([case.past] if case.past else case.wanted))


def hermes_model(step: int) -> Model:
    from agent.plugin_llm import PluginLlm
    from hermes_cli.env_loader import load_hermes_dotenv
    from hermes_recall.recall.hermes.host import ask_model

    load_hermes_dotenv()
    return partial(ask_model, SimpleNamespace(llm=PluginLlm(plugin_id="recall")))


def report(folder: Path, kind: str, *, is_exchange: bool) -> None:
    judged, right, asked, offered, waiting = Counter(), Counter(), 0, 0, 0
    for number, case in enumerate(CASES, 1):
        if kind not in case.kind:
            continue
        in_files = partial(model_in_files, folder / "requests", number)
        try:
            outcome, was_offered = play(
                case, folder / f"homes/{number:02}", in_files if is_exchange else hermes_model
            )
        except Waiting as request:
            print(f"{number:02} waits: {request}")
            waiting += 1
            continue
        remark = " (not offered)" * (bool(case.question) and not was_offered)
        print(f"{number:02} {case.kind}: {outcome}{remark}", flush=True)
        judged[case.kind] += 1
        right[case.kind] += outcome == "right"
        asked, offered = asked + bool(case.question), offered + was_offered
    for each, count in judged.items():
        print(f"{each:32} {right[each]} of {count}")
    print(f"Right: {right.total()} of {judged.total()}. Offered: {offered} of {asked}.")
    if waiting:
        print(f"Requests that wait for an answer: {waiting}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--exchange", type=Path, metavar="FOLDER", help="ask through files")
    parser.add_argument("--kind", default="", help="only the cases whose kind has this word")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        report(options.exchange or Path(scratch), options.kind, is_exchange=bool(options.exchange))
