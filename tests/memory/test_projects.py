"""Projects, and two profiles that share one vault."""

from dataclasses import replace

import pytest
from helpers import stored_bytes, write
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.memory.claims import claims_in
from hermes_recall.recall.notes.page_store import page_lock
from hermes_recall.recall.profile import Profile
from test_dream import Dreamer

POSTGRES, SQLITE = "The database is Postgres.", "The database is SQLite."


@pytest.fixture
def model(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    return Dreamer(keeper)


def adding(fact):
    return lambda request: {"Stack": f"{request['pages'].get('Stack', '')}- {fact} (turn TURN)"}


def projects_found(host, query="", **filters):
    return [hit.get("project") for hit in host.call("search", query=query, **filters)["results"]]


def test_each_project_keeps_and_prefers_its_own_fact(keeper, model, vault):
    for project, message in (("shop", POSTGRES), ("My Blog", SQLITE), ("shop", "Thanks a lot.")):
        keeper.settings["project"] = project
        keeper.turn(message, session_id=project)

    def careless(request):
        """It tags wrongly, and at first takes the blog's database for a change of the shop's."""
        if request["project"] == "shop":
            return {"Stack": f"- {POSTGRES} #project/x (turn {request['turns'][0]['id']})"}
        old = request["pages"]["Stack"].strip().replace(" #project/shop", "")
        is_retry = "fact of the project shop" in request["all"][-1]["content"]
        old = old if is_retry else f"{old[:-1]}, replaced by turn TURN)"
        return {"Stack": f"{old}\n- {SQLITE} (turn TURN)"}

    model.dream(careless)
    assert [(r["project"], len(r["turns"])) for r in model.requests] == [
        ("shop", 2),
        *[("my-blog", 1)] * 2,
    ]
    claims = claims_in((vault / "memory/Stack.md").read_text("utf-8"))
    assert [c.text for c in claims] == [f"{POSTGRES} #project/shop", f"{SQLITE} #project/my-blog"]

    for own, other, fact in (("shop", "my-blog", POSTGRES), ("my-blog", "shop", SQLITE)):
        keeper.settings["project"] = own
        assert projects_found(keeper, "database") == [own, own, other, other]
        assert projects_found(keeper, "database", project=other) == [other, other]
        assert projects_found(keeper, f"database of {other}")[0] == other
        assert (listed := projects_found(keeper))[0] == own and other in listed
        added = keeper.before_turn("which database do we use?", own + "2")
        assert 0 < added.index(fact) < added.index(f"#project/{other}")
    assert "<recall-remembered>" not in keeper.before_turn("what is my project?", "new")

    keeper.settings["project"] = "shop"
    keeper.call("note", text="The database is MySQL.", replaces="The database is")
    text = (vault / "memory/Stack.md").read_text("utf-8")
    assert "MySQL. #project/shop" in text and SQLITE in text and POSTGRES not in text


def test_notes_of_two_projects_on_one_page_are_both_found(agent):
    for project, text in (("shop", POSTGRES), ("blog", SQLITE), ("", "The database is backed up.")):
        agent.settings["project"] = project
        assert agent.call("note", text=text)["written"]
    for own in ("shop", "blog"):
        agent.settings["project"] = own
        assert (found := projects_found(agent, "database"))[0] == own and len(set(found)) == 3
    (hit,) = agent.call("search", query="database", project="shop")["results"]
    assert "Postgres" in hit["snippet"] and "versions" not in hit
    assert projects_found(agent, "SQLite", project="shop") == []
    assert "letters, digits" in agent.call("search", query="x", project="a/b")["error"]
    with pytest.raises(RecallError, match="setting project"):
        Settings(project="a (b)")


def test_a_profile_neither_cites_nor_forgets_the_others_turns(keeper, model, vault, user):
    keeper.turn(POSTGRES)
    model.dream(adding(POSTGRES))
    page = vault / "memory/Stack.md"
    ((_, turn),) = claims_in(before := page.read_text("utf-8"))[0].citations
    other = Library(user / "other", Settings(memory=True, notes_path=str(vault)))
    result = other.forget_conversations(turn=turn)
    assert result["turns_removed"] == 0 and "another profile" in result["note"]
    with pytest.raises(RecallError, match="another profile"):
        other.note(SQLITE, replaces=POSTGRES)
    assert page.read_text("utf-8") == before

    page.write_text(f"{before}- The cache is Redis. (turn 2026-01-05-abcdef)\n", "utf-8")
    keeper.turn("The queue uses the cache.")
    borrowed = {"Queue": "- The queue is Redis. (turn 2026-01-05-abcdef)"}
    assert "no evidence" in model.dream(borrowed)["error"]


@pytest.mark.parametrize("other", [".hermes/profiles/shop", "second-hermes"])
def test_what_one_profile_forgets_no_other_brings_back(keeper, model, vault, home, user, other):
    keeper.turn(POSTGRES, session_id="a")
    model.dream(adding(POSTGRES))
    keeper.home.set(user / other)
    keeper.turn("The cache is Redis.", session_id="b")
    model.dream(lambda r: {"Stack": f"- The cache is Redis. (turn TURN)\n{r['pages']['Stack']}"})
    keeper.home.set(home)
    keeper.command_line("forget", "--session", "a")
    assert not list(home.glob("profiles/*/plugin-data/recall/recall-dreams/backup-*"))
    keeper.home.set(user / other)
    keeper.command_line("dream", "--undo")
    assert b"Postgres" not in stored_bytes(vault) and b"Redis" in stored_bytes(vault)


def test_another_profiles_folder_is_as_private_as_ones_own(keeper, model, vault, home):
    keeper.call("note", text="My knee has gout.")
    write(vault / "memory/senders/telegram-7/Health.md", "- Bo has gout. (turn 2026-01-01-abcdef)")
    keeper.home.set(home / "profiles/shop")
    keeper.settings["memory_folder"] = "Shop"
    keeper.before_turn("hello")
    assert [hit["name"] for hit in keeper.call("search", query="gout")["results"]] == ["inbox.md"]
    assert "problem" not in keeper.call("stats")["notes"]


def test_profiles_that_share_a_vault_take_turns_to_write(home, vault, user):
    default = Profile(home, Settings(notes_path=str(vault)))
    named = replace(default, home=home / "profiles/shop")
    named.home.mkdir(parents=True)
    with page_lock(default):
        with pytest.raises(RecallError, match="writing notes"), page_lock(named, 0):
            pass
        with page_lock(replace(named, settings=Settings(notes_path=str(user / "Other"))), 0):
            assert not list(vault.iterdir())
