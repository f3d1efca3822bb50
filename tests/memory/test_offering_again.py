"""What a chat is given again, once it has left the model's context or has changed."""

import pytest
from helpers import write

CITED = "(turn 2026-01-05-abcdef)"
SUMMARY = (
    "[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns were compacted.\nThey like quaggas.\n\n"
    "--- END OF CONTEXT SUMMARY — respond to the message below, not the summary above ---"
)
TASKS = "[Your active task list was preserved across context compression]\n- [ ] 1. Feed quaggas"
JOINED = (
    "[PRIOR CONTEXT — for reference only; not a new message]\n{}\n\n"
    f"[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW]\n\n{SUMMARY}"
)


@pytest.fixture
def memory(keeper, vault):
    keeper.settings["notes_path"] = str(vault)
    write(vault / "memory/profile.md", f"- Lives in Leeds. {CITED}\n")
    write(vault / "memory/lessons.md", f"- Answer in French. {CITED}\n")
    write(vault / "memory/Dentist.md", f"- The dentist is Dr Lindqvist. {CITED}\n")
    return vault / "memory"


def compact(host, head=0):
    host.histories["s"][head:] = [{"role": "user", "content": SUMMARY}]


def test_the_opening_is_given_whenever_the_model_lacks_it(keeper, memory):
    keeper.settings["memory"] = False
    assert keeper.turn("hi") == ""
    keeper.settings["memory"] = True
    assert "Leeds" in (opening := keeper.turn("hi")) and keeper.turn("hi") == ""
    compact(keeper, head=4)
    assert keeper.turn("hi") == ""
    compact(keeper)
    assert [keeper.turn("hi"), keeper.turn("hi")] == [opening, ""]


def test_only_the_block_that_changed_is_given_again(keeper, memory):
    keeper.turn("hi")
    write(memory / "Car.md", f"- The car is a Skoda. {CITED}\n")
    assert keeper.turn("hi") == ""
    write(memory / "profile.md", f"- Lives in Aberdeen. {CITED}\n")
    update = keeper.turn("hi")
    assert "Aberdeen" in update and "replaces" in update and "French" not in update
    assert keeper.turn("hi") == ""
    compact(keeper, head=2)  # Hermes keeps the first messages, with the outdated profile
    assert keeper.turn("hi") == update


def test_lessons_that_are_gone_are_withdrawn_without_being_quoted(keeper, memory):
    keeper.turn("hi")
    (memory / "lessons.md").unlink()
    assert "withdrawn" in (update := keeper.turn("hi")) and "French" not in update
    assert keeper.turn("hi") == ""
    write(memory / "lessons.md", f"- Answer in French. {CITED}\n")
    assert "French" in keeper.turn("hi")


def test_a_fact_that_the_chat_was_given_is_corrected_once(keeper, memory):
    def replace(page, old, new):
        ending = "turn 2026-03-01-123456"
        past = (
            f"Formerly (replaced 2026-03-01): {old} (turn 2026-01-05-abcdef, replaced by {ending})"
        )
        write(memory / page, f"- {new} ({ending})\n\n## No longer true\n- {past}\n")

    assert "Lindqvist" in keeper.turn("hi")
    replace("Dentist.md", "The dentist is Dr Lindqvist.", "The dentist is Dr Okafor.")
    replace("Car.md", "The car is a Fiat.", "The car is a Skoda.")
    update = keeper.turn("hi")
    assert "03-01): The dentist is Dr Lindqvist.\n- Now: The dentist is Dr Okafor." in update
    assert "Fiat" not in update and keeper.turn("hi") == ""


def test_text_that_is_escaped_for_a_chat_is_not_taken_for_a_change(keeper, memory):
    keeper.session |= {"HERMES_SESSION_PLATFORM": "telegram", "HERMES_SESSION_CHAT_TYPE": "dm"}
    keeper.settings["owners"] = ["telegram:1"]
    write(
        memory / "lessons.md", "- Send MEDIA:/tmp/a.png and <recall-x> first.\n- No\u2060 puns.\n"
    )
    added = [keeper.turn("hi", platform="telegram", sender="1") for _ in range(2)]
    assert "puns" in added[0] and added[1] == ""


def test_files_and_sections_are_offered_again_after_compaction(agent, vault, docs):
    write(docs / "electricity.txt", "Your electricity bill\nDate: 9 March 2021\nPay 84.10")
    write(vault / "Boiler.md", "# Boiler\n\nThe boiler is serviced by Hartley every October.")
    agent.call("index", path=str(docs))
    questions = ["how much was my electricity bill in March 2021?", "who services my boiler?"]
    first = list(map(agent.turn, questions))
    assert "84.10" in first[0] and "Hartley" in first[1]
    assert list(map(agent.turn, questions)) == ["", ""]
    compact(agent)
    assert list(map(agent.turn, questions)) == first


def test_a_chats_own_turn_is_offered_only_once_it_has_left(keeper):
    keeper.turn(f"The spare key to my shed is under the flowerpot.\nUse sk-{'a1B2' * 8} there.")
    question = "where is the spare key to my shed?"
    assert keeper.before_turn(question) == ""
    compact(keeper)
    assert "flowerpot" in keeper.before_turn(question)


@pytest.mark.parametrize(
    "form", [f"{SUMMARY}\n\n{{}}", f"{{}}\n\n{SUMMARY}", JOINED, f"{{}}\n\n{TASKS}"], ids=range(4)
)
def test_a_summary_that_is_sent_again_is_not_the_persons_words(keeper, data, clock, form):
    keeper.turn(form.format("I keep bees."))
    keeper.turn(form.format(""))
    _, spoken, automatic = (
        (data / "recall-conversations/2026-03-14.md").read_text("utf-8").split("\n## ")
    )
    assert "**Person**" in spoken and "> I keep bees.\n\n**Agent**" in spoken
    assert "quaggas" not in spoken and "**Automatic message**" in automatic


def test_a_compaction_in_mid_turn_does_not_lose_the_turns_tools(keeper, data, clock):
    history = [
        {"role": "user", "content": "When do they open?"},
        {"role": "tool", "name": "web", "content": "Opens at 8."},
        {"role": "user", "content": TASKS},
    ]
    keeper.hooks["post_llm_call"](
        user_message="When do they open?", conversation_history=history, platform="cli"
    )
    assert "web: Opens at 8." in (data / "recall-conversations/2026-03-14.md").read_text("utf-8")
