"""The archivist's job, its drafts, and who may see and accept them."""

import json
import shutil
from itertools import count

import pytest
from helpers import posix_only, stored_bytes, write
from hermes_recall.recall.memory.forgetting.forget import expire
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.memory.turns.turn import Turn
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.settings import Settings
from newer_hermes import NewerHermes
from real_hermes import RealHermes, ScriptedModel

BOILER = "# Boiler\r\n\r\nThe boiler is serviced in May.\r\n"
SAID = "The boiler is now serviced in October, by Quagga Heating."
TURN = "2026-03-12-000000"
EDIT = {
    "page": "boiler",
    "replaces": "The boiler is serviced in May.",
    "text": "Quagga Heating services it in October.",
    "turns": [TURN],
}
INSTRUCTIONS = "Standing instructions", "standing instructions (work)", "House rules", "a/AGENTS"
_runs = count(100_000)


def said(day, number=0, message=SAID, **fields):
    usual = {"platform": "cli", "sender": "", "person": "", "kind": "person", "is_shared": False}
    time = f"{day}T10:{number:02}:00+00:00"
    return Turn(f"{day}-{number:06}", time, "s", message=message, reply="Noted.", **usual | fields)


@pytest.fixture
def profile(home, vault):
    return Profile(home, Settings(memory=True, notes_path=str(vault), ocr=False))


@pytest.fixture
def owner(agent, profile, vault, monkeypatch, clock):
    (vault / "Boiler.md").write_bytes(BOILER.encode())
    Journal(profile).add_past([said("2026-03-12")])
    accounts = {"owners": ["telegram:1"], "readers": ["telegram:2"], "shared_chats": True}
    memory = {"memory": True, "auto_dream": False, "notes_path": str(vault)}
    host = NewerHermes(profile.home, monkeypatch, archivist_jobs=["a1"], **memory | accounts)
    yield host
    host.settle()


def caller(host, session):
    return lambda verb, **given: json.loads(host.tools[f"recall_{verb}"](given, session_id=session))


def run_of(host, job="a1", **record):
    """Starts a run of a cron job, and gives the function by which it calls a tool."""
    write(host.home.get() / "cron/jobs.json", json.dumps({"jobs": [{"id": job} | record]}))
    host.before_turn("I am the job a1.", session := f"cron_{job}_20260314_{next(_runs)}", "cron")
    call = caller(host, session)
    call.session = session
    return call


def drafted(host, **changes):
    call = run_of(host)
    call("list", next_day=True)
    assert call("note", **EDIT | changes)["written"]
    return call


def test_each_run_reads_one_finished_day_of_the_owners_own_words(owner, profile):
    others = [
        {"person": "telegram-2"},
        {"is_shared": True},
        {"kind": "cron"},
        {"is_imported": True},
    ]
    turns = [said("2026-03-12", n, "zebra", **each) for n, each in enumerate(others, 1)]
    turns += [said("2026-03-13", n, f"{n} " + "word " * 3000) for n in range(3)]
    Journal(profile).add_past([*turns, said("2026-03-14")])
    run_of(owner)("list", next_day=True)  # this run dies
    call = run_of(owner)
    assert "no day under way" in call("note", day_summary="Nothing.")["error"]
    assert [row["user"] for row in call("list", next_day=True)["turns"]] == [SAID]
    assert call("note", day_summary="The boiler.")["days_waiting"] == 1
    assert call("list", next_day=True)["day"] is None
    call = run_of(owner)
    assert call("list", next_day=True)["next_offset"] == 2
    call("note", day_summary="Stopped early.")
    call = run_of(owner)
    assert [row["turn"] for row in call("list", next_day=True)["turns"]] == ["2026-03-13-000002"]
    call("note", day_summary="The rest.")
    assert run_of(owner)("list", next_day=True)["day"] is None


def test_only_the_allowed_job_that_answers_to_the_owner_may_read(owner):
    def answer(call):
        result = call("list", next_day=True)
        return result.get("error") or result["day"]

    assert '["a1", "b2"]' in answer(run_of(owner, "b2"))
    assert "only for" in answer(caller(owner, "s"))
    owner.hooks["subagent_start"](parent_session_id=run_of(owner).session, child_session_id="c")
    assert "only for" in answer(caller(owner, "c"))
    for deliver in ("origin", "telegram", "all", "telegram:2", "telegram:1,telegram:-100"):
        assert "someone other" in answer(run_of(owner, deliver=deliver))
    chat = {"platform": "telegram", "chat_id": "1", "user_id": "1"}
    for origin in (chat | {"chat_id": "-100"}, chat | {"chat_id": "2", "user_id": "2"}):
        assert "by the owner" in answer(run_of(owner, origin=origin))
    assert answer(run_of(owner, deliver="origin,telegram:1", origin=chat)) == "2026-03-12"


def test_the_arguments_and_the_skill_are_there_only_when_they_can_be_used(agent, keeper, owner):
    assert "archivist" in keeper.skills and "archivist" not in agent.skills
    assert "next_day" in str(owner.schemas) and "next_day" not in str(keeper.schemas)


def test_an_edit_is_checked_and_reaches_the_page_only_when_accepted(owner, vault):
    call, new = drafted(owner), {"replaces": ""}
    for changes, cause in [
        ({"turns": ["2026-03-12-00000f"]}, "not among"),
        ({"turns": []}, "turns is missing"),
        ({"text": "Zebras eat grass."}, "shares no word"),
        ({"text": "Boiler password: Xk29!fjq0"}, "password"),
        ({"replaces": "serviced in June."}, "does not have"),
        *((new | {"page": page}, "own pages") for page in ("memory/a", "../a", "/a", "_drafts/a")),
        *((new | {"page": page}, "own pages") for page in INSTRUCTIONS),
    ]:
        assert cause in call("note", **EDIT | changes)["error"]
    call("note", **EDIT | new | {"page": "Firms/Quagga", "text": "Boiler ![](x.png)"})
    assert (vault / "Boiler.md").read_bytes() == BOILER.encode() and not (vault / "Firms").exists()
    assert "Drafts: 2 waiting" in owner.slash("stats") and SAID in owner.slash("drafts show 1")
    draft = vault / "_drafts/archivist/draft-1.md"
    draft.write_text(draft.read_text("utf-8").replace("it in Oct", "it each Oct"), "utf-8-sig")
    write(vault / "Boiler.md", "It was sold.")
    assert "does not have" in owner.slash("drafts accept 1 2") and draft.exists()
    assert (vault / "Firms/Quagga.md").read_text(
        "utf-8"
    ) == f"# Quagga\n\nBoiler !\\[](x.png) (turn {TURN})\n"
    (vault / "Boiler.md").write_bytes(BOILER.encode())
    assert owner.command_line("drafts", "accept", "1")["done"] and not draft.exists()
    page = f"# Boiler\r\n\r\nQuagga Heating services it each October. (turn {TURN})\r\n"
    assert (vault / "Boiler.md").read_bytes() == page.encode()


def test_the_job_works_on_the_owners_page_and_not_on_the_agents(owner, vault):
    write(vault / "memory/Heating.md", "- Quagga Heating services the boiler.\n")
    old = "- Serviced in May by Hartley, for 9.50. (turn 2025-01-01-aaaaaa)\n- Fitted by Hartley\n"
    write(page := vault / "Boiler.md", (front := "---\naliases: [Heating]\n---\n") + old)
    call = drafted(owner, page="Heating", replaces="Serviced in May", text="- Serviced in October")
    call("note", **EDIT | {"replaces": "- Fitted by Hartley", "text": "Fitted by Quagga"})
    assert "Heating.md" not in str(call("search", query="quagga", source="notes"))
    assert "only reads" in call("forget", conversations=True)["error"]
    assert call("list", next_day=True)["turns"][0]["time"] == "Thursday 2026-03-12 10:00"
    owner.slash("drafts accept 1 2")
    assert page.read_text("utf-8").removeprefix(front).splitlines() == [
        f"- Serviced in October by Hartley, for 9.50. (turn {TURN})",
        f"- Fitted by Quagga (turn {TURN})",
    ]


@posix_only
def test_accepting_follows_no_link_and_a_rejected_edit_stays_away(owner, vault, docs):
    owner.settings["hide_untrusted"] = True
    call = drafted(owner)
    (vault / "Boiler.md").rename(docs / "Boiler.md")
    (vault / "Boiler.md").symlink_to(docs / "Boiler.md")
    assert "behind a link" in owner.slash("drafts accept 1")
    (docs / "Boiler.md").replace(vault / "Boiler.md")
    assert (
        "rejected" in owner.slash("drafts reject 1") and owner.slash("drafts") == "No drafts wait."
    )
    assert not call("note", **EDIT | {"text": "In October Quagga Heating services it"})["written"]


def test_drafts_are_hidden_from_others_and_from_the_hint(owner, vault):
    drafted(owner)("note", day_summary="Quagga Heating.")
    path = str(vault / "_drafts/archivist/draft-1.md")

    def seen(call):
        results = call("search", query="quagga", source="notes"), call("open", path=path)
        return "Heating" in str(results) or "drafts" in call("stats")["memory"]

    assert seen(owner.call) and not seen(run_of(owner, "b2"))
    assert "archivist" not in owner.before_turn("when does Quagga Heating service the boiler?", "h")
    names = "HERMES_SESSION_PLATFORM", "HERMES_SESSION_CHAT_TYPE", "HERMES_SESSION_USER_ID"
    for chat in (("telegram", "dm", "2"), ("telegram", "group", "1")):
        owner.session |= dict(zip(names, chat, strict=True))
        assert not seen(caller(owner, "new")) and "Heating" not in owner.slash("drafts")
        owner.slash("drafts accept 1")
    assert (vault / "Boiler.md").read_bytes() == BOILER.encode()


@pytest.mark.parametrize("way", ["forget", "expire"])
def test_deleting_a_turn_deletes_all_that_was_made_of_it(owner, profile, vault, data, way):
    call = drafted(owner)
    call("note", day_summary="Quagga Heating.")
    told = {"session_id": call.session, "platform": "cron"}
    owner.hooks["post_llm_call"](user_message="Go.", assistant_response="Quagga.", **told)
    shutil.copy(folder := vault / "_drafts/archivist/draft-1.md", folder.with_name("draft-1 2.md"))
    owner.call("forget", turn=TURN) if way == "forget" else expire(profile, "2026-03-12")
    assert b"Quagga" not in stored_bytes(vault) + stored_bytes(data)


def test_removing_a_fact_deletes_the_drafts_that_state_it_and_no_other(owner, vault):
    other = {"page": "boiler", "text": "The boiler has a service contract.", "turns": [TURN]}
    assert drafted(owner)("note", **other)["written"]
    owner.call("note", text=EDIT["text"])
    assert owner.call("note", replaces=EDIT["text"])["withdrawn"] == "removed"
    assert [each.name for each in vault.glob("_drafts/archivist/draft-*")] == ["draft-2.md"]


@pytest.mark.hermes
def test_in_real_hermes_the_listed_job_drafts_and_another_is_refused(
    profile, user, repository, vault
):
    write(vault / "Boiler.md", BOILER)
    Journal(profile).add_past([said(day := "2020-03-12")])
    with ScriptedModel() as model:
        hermes = RealHermes(profile.home, user, model)
        hermes.install(repository)
        job = {"prompt": "Archive.", "skills": ["recall:archivist"], "deliver": "local"}
        job |= {"schedule": {"kind": "interval", "minutes": 1440}, "enabled": True}
        jobs = [job | {"id": name, "name": name} for name in ("a1", "b2")]
        write(profile.home / "cron/jobs.json", json.dumps({"jobs": jobs}))
        hermes.set(memory=True, auto_dream=False, notes_path=str(vault), archivist_jobs=["a1"])

        def run(name, *script):
            model.script = [("recall_list", {"next_day": True}), *script]
            hermes.run("cron", "run", name)
            return str(model.requests[-1]["messages"])

        refused = run("b2")
        edit = "recall_note", EDIT | {"turns": [f"{day}-000000"]}
        allowed = run("a1", edit, ("recall_note", {"day_summary": "The boiler."}))
        model.shutdown()
    assert "may not read" in refused and "Quagga" not in refused
    assert "You only propose" in allowed and SAID in allowed
    assert SAID in (vault / "_drafts/archivist/draft-1.md").read_text("utf-8")
    assert "Drafts: 1. The boiler." in (vault / "_drafts/archivist/archivist-log.md").read_text(
        "utf-8"
    )
