"""Measures whether the pages that a change needs reach the dream, among 200.

    python benchmarks/dream_pages.py [--misses]
    python benchmarks/dream_pages.py --exchange FOLDER

A case is a fact, a clue, and a change that names neither. The fact and the clue each stand, word
for word and with no link, among generated claims on a page of a made-up person's memory. A case
counts if both pages are in the first request. It is measured again with the clue linked to the
fact's page, as a dream is asked to write it. The cases are model-written: those of
changed_facts.json, which were used for tuning, and as many again that were not.

With --exchange, a model may ask for what the first request lacks. The requests of those cases are
written to FOLDER, as in consolidation.py, and a case counts if its last request has both pages.
"""

import argparse
import json
import random
import re
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from hermes_recall.recall import Settings
from hermes_recall.recall.memory.claims import digest
from hermes_recall.recall.memory.dream.draft import Draft, Model
from hermes_recall.recall.memory.dream.prompts import PURPOSE
from hermes_recall.recall.memory.state import State
from hermes_recall.recall.memory.turns.turn import Turn
from hermes_recall.recall.notes.page_store import PageStore
from hermes_recall.recall.profile import Profile
from model_files import Waiting, model_in_files

HERE = Path(__file__).parent
PERSON = tomllib.loads((HERE / "dream_cases/person.toml").read_text("utf-8"))
BATCH = 40


class Case(NamedTuple):
    fact: str
    clue: str
    change: str
    fact_page: str  # its name and its kind, as in "Dentist:service"
    clue_page: str

    def lines(self) -> dict[str, str]:
        """The fact and the clue, by the names of their pages."""
        return {self.fact_page.split(":")[0]: self.fact, self.clue_page.split(":")[0]: self.clue}


def case_sets() -> dict[str, list[Case]]:
    facts = json.loads((HERE / "changed_facts.json").read_text("utf-8"))
    cases = json.loads((HERE / "dream_cases/cases.json").read_text("utf-8"))
    paired = zip(facts, cases["pages of changed_facts.json"], strict=True)
    return {
        "tuned on": [Case(*fact[:3], *pages) for fact, pages in paired],
        "held out": [Case(*case) for case in cases["held out"]],
    }


class Memory:
    """The 200 pages, of which 48 hold the facts and clues of the cases."""

    def __init__(self, cases: list[Case], seed: int = 0, *, has_links: bool = False) -> None:
        self.random = random.Random(seed)
        self.kinds = {name: kind for kind, names in PERSON["subjects"].items() for name in names}
        self.kinds |= dict(page.split(":") for case in cases for page in case[3:])
        planted = {name: line for case in cases for name, line in case.lines().items()}
        for fact_page, clue_page in (case.lines() for case in cases if has_links):
            planted[clue_page] += f" See [[{fact_page}]]."
        self.pages = {name: self._page(name, planted.get(name)) for name in self.kinds}

    def save(self, profile: Profile) -> State:
        """Writes the pages, and returns the state of a dream that wrote and checked them all."""
        store, state = PageStore(profile, ""), State()
        for name, text in self.pages.items():
            path = Path(store.folder, f"{name}.md")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            state.checked[str(path)] = digest(text)
            state.written.update(map(digest, text.splitlines()))
        return state

    def unrelated(self, count: int) -> list[str]:
        """Everyday messages: requests, and news of the pages' subjects."""
        templates = self.random.choices(PERSON["turns"], k=count)
        return [self._filled(template, is_linked=False) for template in templates]

    def _page(self, name: str, planted: str | None) -> str:
        title, count = name.rpartition("/")[2], round(self.random.lognormvariate(2, 0.6))
        templates = PERSON["claims"][self.kinds[name]] * 3
        chosen = self.random.sample(templates, min(max(count, 1), len(templates)))
        claims = [self._filled(each.replace("{it}", title), is_linked=True) for each in chosen]
        if planted:
            claims.insert(self.random.randrange(len(claims) + 1), planted)
        return f"# {title}\n" + "".join(f"- {claim} (turn {self._id()})\n" for claim in claims)

    def _id(self) -> str:
        month, day = self.random.randint(1, 12), self.random.randint(1, 28)
        return f"2025-{month:02}-{day:02}-{self.random.getrandbits(24):06x}"

    def _filled(self, template: str, *, is_linked: bool) -> str:
        def word(slot: re.Match[str]) -> str:
            if slot[1] == "number":
                return str(self.random.randrange(20, 900))
            if slot[1] in PERSON["words"]:
                return self.random.choice(PERSON["words"][slot[1]])
            names = [name for name, kind in self.kinds.items() if kind == slot[1]]
            title = self.random.choice(names).rpartition("/")[2]
            return f"[[{title}]]" if is_linked else title

        return re.sub(r"\{(\w+)\}", word, template)


def last_request(draft: Draft, messages: list[str], asker: Model | None = None) -> dict:
    """The request on which the model would write. Only its look-ups are carried out."""
    requests = []

    def model(chat: list[dict[str, str]]) -> str:
        requests.append(json.loads(chat[1]["content"]))
        reply = asker(chat) if asker else ""
        return reply if re.match(r'\W*(read|search)"', reply) else '{"pages": []}'

    time = "2026-03-14T12:00:00+00:00"
    turns = [
        Turn(f"2026-03-14-{n:06x}", time, str(n), "cli", "", "", "person", False, said, "Noted.")
        for n, said in enumerate(messages)
    ]
    draft.consolidate(turns, model)
    return requests[-1]


def measure(label: str, cases: list[Case], *, has_links: bool, shows_misses: bool) -> None:
    memory = Memory(cases, has_links=has_links)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        profile = Profile(Path(home).resolve(), Settings(memory=True), exits_after_call=True)
        draft = Draft(profile, "", "", memory.save(profile))
        print(f"{label}: {len(memory.pages)} pages, {sum(map(len, memory.pages.values())):,} chars")
        for setting, others in (("alone", 0), (f"in a batch of {BATCH}", BATCH - 1)):
            whole = lines = 0
            for case in cases:
                messages = memory.unrelated(others)
                messages.insert(memory.random.randint(0, others), case.change)
                request = last_request(draft, messages)
                missing = [name for name in case.lines() if name not in request["pages"]]
                whole += not missing
                sent = json.dumps(request, ensure_ascii=False)
                lines += case.fact in sent and case.clue in sent
                if missing and shows_misses:
                    print(f"    {case.change} {missing}")
            print(f"  {setting}: both pages {whole}, both lines {lines}, of {len(cases)}")


def measure_with_lookups(label: str, cases: list[Case], folder: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        profile = Profile(Path(home).resolve(), Settings(memory=True), exits_after_call=True)
        state, whole = Memory(cases).save(profile), 0
        for number, case in enumerate(cases, 1):
            try:
                for asker in (None, model_in_files(folder / label.replace(" ", "-"), number, 0)):
                    request = last_request(Draft(profile, "", PURPOSE, state), [case.change], asker)
                    if case.lines().keys() <= request["pages"].keys():
                        whole += 1
                        break
            except Waiting as waiting:
                print(f"{number:02} waits: {waiting}")
        print(f"{label}, with look-ups: both pages {whole} of {len(cases)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--exchange", type=Path)
    options = parser.parse_args()
    for label, cases in case_sets().items():
        if options.exchange:
            measure_with_lookups(label, cases, options.exchange)
        else:
            measure(label, cases, has_links=False, shows_misses=options.misses)
            measure(f"{label}, with links", cases, has_links=True, shows_misses=options.misses)
