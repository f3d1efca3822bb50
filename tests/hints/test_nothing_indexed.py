"""The line that says how to index."""

import pytest
from helpers import write

QUESTION = "what does my lease say about pets?"


@pytest.mark.parametrize(
    "message", [QUESTION, "explain our home insurance policy", "Wann endet mein Mietvertrag?"]
)
def test_a_question_about_ones_papers_brings_one_line_once(host, data, message):
    line = host.before_turn(message)
    assert "`/recall index FOLDER`" in line and "\n" not in line
    assert host.before_turn("when is my mortgage due?") == ""
    history = [{"role": "user", "content": message, "api_content": f"{message}\n\n{line}"}]
    assert host.before_turn(QUESTION, "resumed", history=history) == ""
    assert not data.exists()


@pytest.mark.parametrize(
    "message",
    [
        "good morning!",
        "what is a lease?",
        "what is in setup.md?",
        "why is my file so large?",
        "write my cv",
        "I lost my lease again lol",
        "why does my invoice parser throw a KeyError?",
    ],
)
def test_other_messages_bring_nothing(host, message):
    assert host.before_turn(message) == ""


def test_only_someone_who_may_index_is_told(host):
    host.session["HERMES_SESSION_KEY"] = "agent:main:telegram:dm:7"
    host.settings |= {"owners": ["telegram:1"], "readers": ["telegram:2"]}
    told = [who for who in "321" if host.before_turn(QUESTION, who, "telegram", sender=who)]
    assert told == ["1"]


def test_memory_is_not_an_indexed_folder_but_any_other_is(host, docs):
    host.settings |= {"memory": True, "auto_dream": False}
    host.turn("I like tea")
    assert "/recall index" in host.turn(QUESTION)
    host.call("index", path=str(write(docs / "a.txt", "quagga").parent))
    assert "/recall index" not in host.before_turn(QUESTION, "other")
