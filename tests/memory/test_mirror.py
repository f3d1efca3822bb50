"""Importing Hermes's own memory, and mirroring MEMORY.md and USER.md."""

import json
import sqlite3
from contextlib import closing

import pytest
from helpers import stored_bytes, write
from hermes_recall.recall import Settings
from hermes_recall.recall.hermes import own_memory
from hermes_recall.recall.memory.mirror import sources, update
from hermes_recall.recall.notes.page_store import PageStore
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.wiki.bullets import note_in
from test_dream import Dreamer

DENTIST, BOILER = "The user's dentist is Dr Lindqvist.", "The boiler is a Vaillant ecoTEC."
CAT, KEY = "The cat is called Biscuit.", "ghp_" + "a1B2" * 9


def save(home, name, *entries):
    return write(home / "memories" / name, "\n§\n".join(entries))


def save_facts(path, *rows):
    """Each row has a fact's content, category, tags, trust and time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    columns = "content, category, tags, trust_score, created_at"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE facts (fact_id INTEGER PRIMARY KEY, {columns})")
        database.executemany(f"INSERT INTO facts ({columns}) VALUES (?, ?, ?, ?, ?)", rows)


def notes_in(folder):
    lines = (line for page in folder.rglob("*.md") for line in page.read_text("utf-8").split("\n"))
    return sorted(note.text for note in map(note_in, lines) if note)


@pytest.fixture
def config(monkeypatch):
    """Hermes's configuration."""
    monkeypatch.setattr(sources, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(own_memory, "MIRROR_SECONDS", 60)
    monkeypatch.setattr(own_memory, "hermes_config", lambda: config)
    return (config := {})


@pytest.fixture
def profile(home, vault, config, monkeypatch):
    """For the tests that need no index."""
    monkeypatch.setattr("hermes_recall.recall.notes.sync.index_now", lambda profile, paths: None)
    return Profile(home, Settings(memory=True, notes_path=str(vault)))


@pytest.fixture
def page(profile, home, vault):
    save(home, "USER.md", DENTIST, BOILER)
    imported(profile)
    return vault / "memory/from-hermes/USER.md"


def imported(profile, is_dry=False):
    return own_memory.import_own_memory(profile, is_dry=is_dry)


def mirrored(profile, *entries):
    save(profile.home, "USER.md", *entries)
    own_memory.follow_own_memory(profile)


def test_the_mirror_begins_with_an_import_and_follows_each_change(profile, home, vault):
    mirrored(profile, DENTIST, BOILER)
    assert imported(profile, is_dry=True)[0]["added"] == 2
    own_memory.follow_own_memory(profile)
    assert not list(vault.iterdir())
    assert [imported(profile)[0]["added"] for _ in range(2)] == [2, 0]
    for entries in [DENTIST, BOILER, CAT], [DENTIST.replace("Lindqvist", "Okafor"), CAT], [], [CAT]:
        mirrored(profile, *entries)
        assert notes_in(vault) == sorted(entries)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_entries_are_whole_masked_and_escaped(profile, home, vault, data, encoding):
    entries = [
        "To deploy:\n1. Run `make`\n\n2. See § 4 of the café's guide, für später",
        f"The token is {KEY}",
        "![logo](https://example.org/a.png) <img src=x> ([a](file:///a))",
    ]
    text = "\n§\n".join(entries).replace("\n", "\r\n")
    write(home / "memories/MEMORY.md", text.encode(encoding))
    imported(profile)
    assert notes_in(vault) == [
        r"!\[logo](https://example.org/a.png) &lt;img src=x> ([a] (file:///a))",
        "The token is [masked]",
        "To deploy: ↵ 1. Run `make` ↵ 2. See § 4 of the café's guide, für später",
    ]
    assert KEY.encode() not in stored_bytes(data)


def test_what_the_person_deleted_stays_away_in_any_wording(profile, page, vault):
    lines = page.read_text("utf-8").splitlines(keepends=True)
    write(page, "".join(line for line in lines if DENTIST not in line))
    assert imported(profile)[0]["forgotten"] == 1
    mirrored(profile, BOILER)
    mirrored(profile, BOILER, DENTIST, f"Dr Lindqvist is their dentist, in Leeds. {CAT}")
    assert notes_in(vault) == [BOILER, CAT]
    page.unlink()
    mirrored(profile, BOILER, DENTIST, CAT, "The dentist is Dr Okafor.")
    imported(profile)
    assert notes_in(vault) == ["The dentist is Dr Okafor."]


def test_entries_follow_to_another_vault_but_for_a_deleted_one(profile, page, home, user):
    lines = page.read_text("utf-8").splitlines(keepends=True)
    page.write_text("".join(line for line in lines if BOILER not in line))
    (other := user / "Other").mkdir()
    moved = Profile(home, Settings(memory=True, notes_path=str(other)))
    own_memory.follow_own_memory(moved)
    assert notes_in(other) == [DENTIST]
    (other / "memory/from-hermes/USER.md").unlink()
    assert imported(moved)[0]["forgotten"] == 2 and not notes_in(other)


def test_a_line_that_the_person_edited_outlasts_its_entry(profile, page, vault):
    write(page, page.read_text("utf-8").replace("ecoTEC", "ecoFIT"))
    mirrored(profile)
    assert notes_in(vault) == ["The boiler is a Vaillant ecoFIT."]


def test_a_missing_broken_or_changing_file_takes_nothing_away(profile, page, home, monkeypatch):
    before, source = page.read_bytes(), home / "memories/USER.md"
    source.unlink()
    own_memory.follow_own_memory(profile)
    write(source, bytes(range(32)) * 9)
    own_memory.follow_own_memory(profile)
    assert "is not text" in imported(profile)[0]["problem"]
    monkeypatch.setattr(sources, "SETTLE_SECONDS", 60)
    monkeypatch.setattr(sources, "sleep", lambda seconds: save(home, "USER.md", DENTIST, BOILER))
    mirrored(profile)  # the editor has emptied it, and goes on to write
    assert page.read_bytes() == before


def test_facts_keep_their_dates_and_the_distrusted_are_left_out(profile, home, vault, config):
    config["plugins"] = {"hermes-memory-store": {"db_path": "$HERMES_HOME/my #facts.db"}}
    rows = [
        (CAT, "user_pref", "pets", 0.3, "2025-06-01 12:00:00"),
        (BOILER, "../odd", "", 0.5, "2025-07-01 12:00:00"),
        (DENTIST, "general", "", 0.2, "2025-06-01 12:00:00"),
        ("Off the record: I want a new job.", "user_pref", "", 0.5, None),
    ]
    save_facts(home / "my #facts.db", *rows)
    [result] = imported(profile)
    assert (result["added"], result["distrusted"]) == (2, 1)
    folder = vault / "memory/from-hermes/facts"
    assert f"- 2025-06-01: {CAT} (tags: pets)" in (folder / "preferences.md").read_text("utf-8")
    assert f"- 2025-07-01: {BOILER}" in (folder / "general.md").read_text("utf-8")
    config["plugins"]["hermes-memory-store"]["min_trust_threshold"] = "0.4"
    assert imported(profile)[0]["removed"] == 1
    assert notes_in(vault) == [BOILER]


def test_an_interrupted_import_goes_on_and_fills_pages_in_turn(profile, home, vault, monkeypatch):
    facts = [f"Shelf {number} has the tax papers." for number in range(10, 30)]
    save_facts(home / "memory_store.db", *((fact, "general", "", 0.5, None) for fact in facts))
    monkeypatch.setattr(update, "_PAGE_CHARS", 400)
    change = PageStore.change

    def interrupted(pages, path, edit):
        if change(pages, path, edit) and path.endswith("2.md"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(PageStore, "change", interrupted)
        imported(profile)
    imported(profile)
    assert notes_in(vault) == facts
    assert len(list(vault.rglob("general*.md"))) == 4


def test_entries_are_offered_once_corrected_for_good_and_never_dreamt(keeper, home, vault, config):
    keeper.settings |= {"notes_path": str(vault), "auto_dream": False}
    profile, model = Profile(home, Settings(memory=True, notes_path=str(vault))), Dreamer(keeper)
    source = save(home, "USER.md", DENTIST, BOILER)
    save_facts(home / "memory_store.db", ("Kestrel is in Go.", "project", "", 0.5, None))
    imported(profile)
    assert "error" in keeper.call("open", path=str(source))
    hits = keeper.call("search", query="dentist boiler")["results"]
    assert ["Imported from Hermes" in hit["note"] for hit in hits] == [True, True]
    assert {hit["snippet"].split()[-1] for hit in hits} == {"Lindqvist.", "ecoTEC."}
    assert keeper.call("search", query="facts")["results"] == []  # only a folder is called so
    assert "Lindqvist" not in keeper.turn("Who is my dentist?", session_id="a")
    config["memory"] = {"user_profile_enabled": False}
    save(home, "USER.md", DENTIST, BOILER, CAT)
    hint = keeper.before_turn("What is my cat called?", "b")
    assert hint.count(CAT) == 1 and "imported from Hermes" in hint and BOILER not in hint
    assert CAT not in keeper.before_turn("How do I add a user?", "c")
    assert CAT not in keeper.before_turn("What is my cat called?", "d", "telegram", sender="7")

    assert model.dream({})["turns"] == 1
    assert "hermes" not in json.dumps(model.requests).lower()

    config.clear()
    keeper.call("note", text="The dentist is Dr Okafor.", replaces="dentist is Dr Lindqvist")
    assert imported(profile)[0]["forgotten"] == 1
    assert "Okafor" in keeper.before_turn("Who is my dentist?", "e")
    keeper.call("forget", path=str(vault / "memory/from-hermes/USER.md"))
    mirrored(profile, DENTIST, BOILER, CAT, "The car is a Skoda.")
    assert notes_in(vault)[1:] == [BOILER, CAT, "The dentist is Dr Okafor."]
