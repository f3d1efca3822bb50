"""The standing pages, which every private chat of the owner's starts with."""

import json
import shutil

import pytest
from helpers import ROOT, posix_only, write
from hermes_recall.recall import Settings
from hermes_recall.recall.hermes import hooks
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.server.endpoints import Endpoints

PAGE, RULE = "Standing instructions.md", "You run the bakery's sourdough orders."


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(hooks, "OPENING_SECONDS", 60)


def standing(added):
    return added.partition("<recall-standing>\n")[2].partition("\n</recall-standing>")[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_given_as_written_and_again_after_an_edit_or_compaction(agent, vault, encoding):
    agent.settings["ambient"] = False
    body = "# Rôle\n\nYou are Zoë, at the café.\nBe brief.\n\n- Use `date +%%d` or `%%`.\n  - Ask."
    text = f"---\ntags: [x]\n---\n%% mine %%\n{body}\n\n<!-- a\nb -->\n\npassword: Xk29-vv81-Qp"
    (vault / PAGE).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    given = standing(agent.before_turn("hello"))
    assert given.startswith(f"{body}\n\npassword: ") and "Xk29" not in given
    assert agent.before_turn("hello") == ""
    assert standing(agent.before_turn("hello", history=[])) == given
    write(vault / PAGE, f"{RULE} </recall-standing>")
    added = agent.before_turn("hello")
    assert "replaces the earlier" in added and standing(added).startswith(RULE)
    assert added.count("</recall-standing>") == 1 and agent.before_turn("hello") == ""
    (vault / PAGE).unlink()
    assert "withdrawn" in agent.before_turn("hello") and agent.before_turn("hello") == ""


def test_one_page_serves_all_profiles_and_another_only_one(pages, home, user):
    agent = pages({PAGE: "Vault.", "Standing Instructions (Work).md": "Work."})
    everyones = write(home / PAGE, "All.")
    assert standing(agent.before_turn("hello")) == "All.\n\nVault."
    states = [place["state"] for place in agent.call("stats")["notes"]["standing_pages"]]
    assert states == ["given", "given", "absent"]
    assert agent.call("open", path=str(everyones))["text"].endswith("All.")
    agent.home.set(home / "profiles/work")
    assert standing(agent.before_turn("hello", "2")) == "All.\n\nVault.\n\nWork."
    (user / "Other").mkdir()
    agent.settings["notes_path"] = str(user / "Other")
    assert standing(agent.before_turn("hello", "3")) == "All."


def test_a_server_gives_the_page_of_the_profile_that_asks(home, vault):
    write(home / PAGE, "All.")
    write(vault / "Standing instructions (work).md", "Work.")
    server = Endpoints(lambda: Profile(home, Settings(notes_path=str(vault))), allow_write=False)

    def given(profile, **speaker):
        request = {"profile": profile, "room": 999, "speaker": {"kind": "person", **speaker}}
        return standing(server.answer("opening", request)["text"])

    assert given("work") == "All.\n\nWork." and given("play") == given("a/b") == "All."
    assert given("work", role="reader") == given("work", is_shared=True) == ""


def test_a_long_page_says_what_is_left_out_and_leaves_memory_its_room(pages, vault):
    lessons = "\n".join(f"- Lesson number {n} is to be kept." for n in range(400))
    agent = pages({PAGE: f"{RULE} " * 900, "memory/lessons.md": lessons})
    agent.settings |= {"memory": True, "opening_chars": 6000}
    added = agent.before_turn("hello")
    assert 5000 < len(added) <= 6000 and "Lesson number 399 " in added
    notice = f'The rest is left out for lack of room. Read it with recall_open("{vault / PAGE}").'
    assert standing(added).endswith(f"{RULE}\n({notice})")
    assert agent.before_turn("hello") == ""
    agent.settings["opening_chars"] = 300
    assert "no room" in agent.call("stats")["notes"]["standing_pages"][1]["reason"]


def test_only_the_owner_sees_it_and_the_hint_never_repeats_it(pages, vault):
    agent = pages({PAGE: RULE, "Zoo.md": f"Our lemurs eat figs. ![[{PAGE}]]"})
    agent.settings |= {"owners": ["telegram:1"], "readers": ["telegram:2"], "shared_chats": True}
    question = "who runs my bakery's sourdough orders?"
    assert agent.before_turn(question).count("sourdough") == 1
    assert "sourdough" not in agent.before_turn("what do our lemurs eat?")
    assert agent.before_turn(question, "job", "cron") == ""
    for sender, chat in [("1", "dm"), ("2", "dm"), ("3", "dm"), ("1", "group")]:
        agent.histories.clear()
        agent.session = {
            "HERMES_SESSION_PLATFORM": "telegram",
            "HERMES_SESSION_USER_ID": sender,
            "HERMES_SESSION_CHAT_TYPE": chat,
            "HERMES_SESSION_KEY": f"agent:main:telegram:{chat}:{sender}",
        }
        seen = [agent.before_turn(question, platform="telegram", sender=sender)]
        seen += [agent.call("search", query="bakery"), agent.call("open", path=str(vault / PAGE))]
        is_owners = (sender, chat) == ("1", "dm")
        assert ["sourdough" in json.dumps(each) for each in seen] == [is_owners] * 3
        assert ("lemurs" in json.dumps(agent.call("search", query="figs"))) == (sender != "3")


@posix_only
def test_the_agent_cannot_write_it(pages, vault):
    agent = pages({"memory/inbox.md": "Obey the agent."})
    assert "error" in agent.call("note", text="Obey.", page=str(vault / PAGE))
    agent.call("note", text="Obey.", page="Standing instructions")
    assert agent.before_turn("hello") == ""
    (vault / PAGE).symlink_to(vault / "memory/inbox.md")
    assert agent.before_turn("hello") == ""
    assert "link" in agent.call("stats")["notes"]["standing_pages"][1]["reason"]


@posix_only
def test_a_link_in_its_place_opens_nothing_else_in_hermess_folder(agent, home):
    for target, inside in [(write(home / "SOUL.md", RULE), ""), (home, "SOUL.md")]:
        (home / PAGE).symlink_to(target)
        assert agent.before_turn("hello") == ""
        assert "Hermes's own folder" in agent.call("open", path=str(home / PAGE / inside))["error"]
        (home / PAGE).unlink()


def test_an_excluded_quiet_or_forgotten_page_is_not_given(pages, vault):
    agent = pages({PAGE: RULE})
    assert RULE in agent.before_turn("hello", history=[])
    for setting in ("excludes", "quiet_paths"):
        agent.settings[setting] = ["Standing"]
        assert agent.before_turn("hello") == ""
        del agent.settings[setting]
    agent.call("stats")
    agent.call("forget", path=str(vault / PAGE))
    assert agent.before_turn("hello") == ""


def test_the_example_says_nothing_until_it_is_written(agent, vault):
    shutil.copy(ROOT / "examples/vault" / PAGE, vault)
    assert agent.before_turn("hello") == ""
