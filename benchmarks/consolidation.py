"""Tests whether your model follows a fact that is changed only by reference.

    python benchmarks/consolidation.py

Run it with Hermes's Python, with recall installed there. It uses Hermes's model, and keeps its
memories in a scratch folder. Each case of changed_facts.json is model-written: a fact, a clue, an
indirect change, a question, and a word of the new and of the old answer. The first two are dreamt
of before the change is said. What counts is all that a new session is given for the question.
"""

import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from agent.plugin_llm import PluginLlm
from hermes_cli.env_loader import load_hermes_dotenv
from hermes_recall.recall import RecallError, Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.hermes.host import ask_model
from hermes_recall.recall.memory.dream.run import dream
from hermes_recall.recall.memory.opening import opening_for_session
from hermes_recall.recall.memory.recording import Exchange, record_turn
from hermes_recall.recall.profile import Profile, Speaker

CASES = json.loads(Path(__file__).with_name("changed_facts.json").read_text("utf-8"))


def offered(profile: Profile, sessions: list[list[str]], question: str) -> str:
    model = partial(ask_model, SimpleNamespace(llm=PluginLlm(plugin_id="recall")))
    for number, messages in enumerate(sessions):
        for message in messages:
            record_turn(
                replace(profile, speaker=Speaker(session=str(number))),
                Exchange("cli", message, "Noted."),
            )
        dream(profile, model)
    profile = replace(profile, speaker=Speaker(session="last"))
    hint = service_for(profile).hint(question, "")
    return opening_for_session(profile) + (hint.text if hint else "")


def verdict(fact: str, clue: str, change: str, question: str, new: str, old: str) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        profile = Profile(Path(home), Settings(memory=True), exits_after_call=True)
        try:
            text = offered(profile, [[fact, clue], [change]], question).lower()
        except RecallError as error:
            return f"failed: {error}"
    if old.lower() in text:
        return "both offered" if new.lower() in text else "the old fact offered"
    return "right" if new.lower() in text else "neither offered"


if __name__ == "__main__":
    load_hermes_dotenv()
    right = 0
    for case in CASES:
        print(f"{case[3]:48} {(outcome := verdict(*case))}", flush=True)
        right += outcome == "right"
    print(f"The new fact and not the old was offered for {right} of {len(CASES)}.")
