"""The Memory view, and its calls."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from browsing import HOSTILE_TEXT, PHONE, recall_ui, serious_faults, watched_page
from helpers import write
from hermes_recall.recall import Settings
from hermes_recall.recall.errors import RecallError
from hermes_recall.recall.memory.dream import commit, run
from hermes_recall.recall.memory.forgetting import corrections, forget
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.memory.turns.turn import Turn
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.ui.calls import CALLS
from hermes_recall.recall.wiki.bullets import Note
from playwright.sync_api import expect

OLD, NEW = "The dentist is Dr Lindqvist.", "The dentist is Dr Okafor."
WALNUTS, OPENS = "They are allergic to walnuts.", "The dentist opens at 8."
TYPED = "quagga <img src=x onerror=alert(1)> [b](javascript:alert(1))"


class Owner:
    """Talks, dreams with a scripted model, and calls as the page does."""

    def __init__(self, home):
        self.profile = Profile(home, Settings(memory=True), speaker=Speaker())
        self.folder = home.joinpath(self.profile.vault, "memory")

    def __call__(self, name, **arguments):
        return CALLS[f"memory_{name}"](self.profile, arguments)

    def say(self, day, message, reply="Noted.", person="", tools=()):
        time = f"{day}T12:00:00+00:00"
        turn = Turn("", time, day, "cli", "", person, "person", False, message, reply, list(tools))
        return Journal(self.profile).append(turn, day)

    def dream(self, pages, from_tools=""):
        def model(chat):
            is_first = "check" in json.loads(chat[1]["content"])
            texts = pages if is_first else {"Opening hours": from_tools}
            return json.dumps({"pages": [{"name": n, "text": t} for n, t in texts.items() if t]})

        run.dream(self.profile, model)

    def lines(self, page):
        pages = {each["name"]: each["lines"] for each in self("pages")["pages"]}
        return {line["text"]: line for line in pages.get(page, [])}


@pytest.fixture
def owner(home, monkeypatch):
    """Two dreams of the owner's, then one of another person's, and a turn that waits."""
    for module in (run, corrections, forget):  # the view reads no index, and workers take time
        monkeypatch.setattr(module, "index_now", lambda profile, paths: None)
    owner = Owner(home)
    first = owner.say("2026-03-14", f"{OLD} I am allergic to walnuts, and swim.", HOSTILE_TEXT)
    walnuts = f"- {WALNUTS} (turn {first})\n"
    health = f"# Health\n- {OLD} (turn {first})\n{walnuts}"
    owner.dream({"Health": f"{health}- They swim. (turn {first})", "profile": walnuts})
    second = owner.say("2026-09-02", f"{NEW} Opening hours?", tools=[("web", OPENS)])
    health = health.replace(")", f", replaced by turn {second})", 1) + f"- {NEW} (turn {second})"
    owner.dream({"Health": health}, from_tools=f"- {OPENS} (tool {second})")
    other = owner.say("2026-09-03", "I keep a zebra.", person="telegram-1")
    owner.dream({"Pets": f"- They keep a zebra. (turn {other})"})
    owner.say("2026-09-04", "Hello.")
    note = Note("2026-09-04", "Answer briefly.").line()
    write(owner.folder / "lessons.md", f"---\ntags: x\n---\n# Lessons\n{note}\n- {TYPED}\n")
    owner.turns = first, second, other
    return owner


def test_each_line_says_where_it_came_from_and_only_the_owners_are_shown(owner):
    first, second, other = owner.turns
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    write(owner.folder / "Keys.md", f"token {key} <!-- a remark -->\n```sh\n# list\nls\n```\n---\n")
    pages = owner("pages")["pages"]
    assert [p["name"] for p in pages] == ["profile", "lessons", "Health", "Keys", "Opening hours"]
    shown = {
        line["text"]: (line["origin"], line["day"], line["is_past"])
        for page in pages
        for line in page["lines"]
        if not line["text"].startswith("token")
    }
    assert shown == {
        WALNUTS: ("turn", "2026-03-14", False),
        OLD: ("turn", "2026-03-14", True),
        NEW: ("turn", "2026-09-02", False),
        OPENS: ("tool", "2026-09-02", False),
        "Answer briefly.": ("note", "2026-09-04", False),
        TYPED: ("typed", "", False),
        "```sh\n# list\nls\n```": ("typed", "", False),
    }
    assert key not in str(pages) and "a remark" not in str(pages)
    assert owner.lines("Health")[OLD]["replaced_by"] == ("turn", second)
    assert owner("turn", turn=first)["turn"]["reply"] == HOSTILE_TEXT
    assert owner("turn", turn=other) == {"turn": None}
    for turn in (other, other[-6:], "last"):
        with pytest.raises(RecallError):
            owner("delete_turn", turn=turn)
    with pytest.raises(RecallError, match="cannot be a page"):
        owner("delete", page="senders/telegram-1/Pets", line="0")
    owner.profile = replace(owner.profile, settings=Settings(memory=True, excludes=("Health.md",)))
    assert OLD not in str([owner("pages"), owner("dream"), owner("turn_claims", turn=first)])


def test_a_change_is_to_the_line_shown_or_to_none(owner):
    lines, page = owner.lines("Health"), owner.folder / "Health.md"
    walnuts = {"page": "Health", "line": lines[WALNUTS]["id"]}
    assert owner("copies", **walnuts) == {"pages": ["profile"]}
    for blank in (" ", "\x00"):
        with pytest.raises(RecallError, match="text is missing"):
            owner("correct", **walnuts, text=blank)
    owner("correct", **walnuts, text="They are allergic to pecans.")
    assert list(owner.lines("profile")) == ["They are allergic to pecans."]
    write(page, edited := page.read_text("utf-8").replace(NEW, f"{NEW} She is kind."))
    for line in (walnuts["line"], lines[NEW]["id"]):
        with pytest.raises(RecallError, match="has changed"):
            owner("delete", page="Health", line=line)
    with pytest.raises(RecallError, match="your editor"):
        owner("delete", page="Health", line=owner.lines("Health")[f"{NEW} She is kind."]["id"])
    assert page.read_text("utf-8") == edited
    going = owner("turn_claims", turn=owner.turns[0])["claims"]
    assert going == [{"page": "Health", "text": OLD}]
    before = set(owner.lines("Health"))
    owner("delete_turn", turn=owner.turns[0])
    assert before - set(owner.lines("Health")) == {OLD}


def test_the_last_dream_is_the_owners_and_only_that_one_is_undone(owner):
    with commit.editing_state(owner.profile) as state:
        state.problems["telegram-1"] = 1, "zebra"
    last = owner("dream")
    dream = last["dream"]
    assert (last["turns_pending"], last["problem"], dream["edited_since"]) == (1, None, [])
    kinds = [[each["text"] for each in dream[kind]] for kind in ("added", "replaced", "removed")]
    assert kinds == [[NEW, OPENS], [OLD], ["They swim."]]
    owner("undo", dream=dream["id"])
    for stale in (dream["id"], commit.last_pass(owner.profile.without_speaker()).id):
        with pytest.raises(RecallError, match="no longer the last"):
            owner("undo", dream=stale)
    assert list(owner.lines("Health")) == [OLD, WALNUTS, "They swim."]
    assert "zebra" in (owner.folder / "senders/telegram-1/Pets.md").read_text("utf-8")
    assert owner("dream")["turns_pending"] == 2


OFF = """
import sys
from hermes_recall.recall.api.responses import attempt
from hermes_recall.recall.profile import Profile, Settings
from hermes_recall.recall.support.hermes_home import default_home
from hermes_recall.recall.ui.calls import CALLS
profile, calls = Profile(default_home(), Settings()), [CALLS[n] for n in CALLS if "memory" in n]
print({attempt(lambda: call(profile, {}))["error"] for call in calls})
print([name for name in sys.modules if "memory" in name.split(".")])
"""


def test_with_memory_off_every_call_refuses_and_nothing_is_loaded():
    printed = subprocess.check_output([sys.executable, "-c", OFF], text=True)
    assert printed.splitlines() == ["{'Memory is off.'}", "[]"]


@pytest.mark.slow
def test_a_person_reads_undoes_corrects_and_deletes(browser, owner, home):
    write(home / "config.yaml", "plugins: {entries: {recall: {settings: {memory: true}}}}")
    with recall_ui(home) as address, watched_page(browser, address, viewport=PHONE) as page:
        dialog, facts = page.get_by_role("dialog"), page.locator(".memory-line > p")

        def press(name, beside=None):
            row = beside and page.locator(".memory-line", has_text=beside).first
            (row or dialog).get_by_role("button", name=name).click()

        page.get_by_role("link", name="Memory").click()
        expect(facts).to_have_text([WALNUTS, "Answer briefly.", TYPED, WALNUTS, NEW, OLD, OPENS])
        page.get_by_role("searchbox").fill("DENTIST dr")
        expect(facts).to_have_text([NEW, OLD])
        page.go_back()
        expect(facts).to_have_count(7)

        page.get_by_text("2 added, 1 replaced, 1 removed").click()
        assert serious_faults(page) == []
        page.get_by_role("button", name="Undo").click()
        press("Undo")
        expect(facts.last).to_have_text("They swim.")

        press("Correct", beside=WALNUTS)
        expect(dialog).to_contain_text("also corrected on Health")
        dialog.get_by_role("textbox").fill("No walnuts or pecans.")
        press("Save")
        expect(facts.first).to_have_text("No walnuts or pecans.")
        expect(page.locator("summary", has_text="About you")).to_be_focused()

        press("Delete", beside="They swim.")
        press("Delete")
        expect(facts.last).to_have_text("No walnuts or pecans.")

        press("Said 14 Mar 2026", beside=OLD)
        expect(dialog).to_contain_text(HOSTILE_TEXT)
        press("Delete this turn")
        expect(dialog.get_by_role("listitem")).to_have_text([f"{OLD} Health"])
        press("Delete")
        expect(facts).to_have_count(4)
        assert serious_faults(page) == []
