"""A person's words are told from those that hermes-agent 0.19.0 really makes."""

import pytest
from real_hermes import RealHermes, ScriptedModel

pytestmark = pytest.mark.hermes

TYPED = "Review the conversation above and note our boiler decision\n\n[New message]\nThanks"
TURNS = """
import json, sys, threading
from hermes_cli import goals, plugins
from run_agent import AIAgent
from tools.process_registry import format_process_notification

plugins.discover_plugins()
agent = AIAgent(
    base_url=sys.argv[1], api_key="none", provider="custom", model="mock", platform="cli",
    quiet_mode=True, enabled_toolsets=["recall", "memory", "skills"],
)
history = agent.run_conversation(sys.argv[2])["messages"]
agent.run_conversation(format_process_notification({"command": "make", "exit_code": 1}))
agent.run_conversation(goals.CONTINUATION_PROMPT_TEMPLATE.format(goal="Tidy up"))
for memory, skills in [(True, False), (False, True), (True, True)]:
    agent._spawn_background_review(history, review_memory=memory, review_skills=skills)
    for thread in threading.enumerate():
        if thread.name == "bg-review":
            thread.join()
print(json.dumps("done"))
"""


def test_a_typed_request_to_review_is_kept_and_hermess_own_review_is_not(
    home, user, data, repository
):
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        hermes.set(memory=True, auto_dream=False)
        model.script = [("recall_note", {"text": "We chose the Vaillant."})]
        hermes.python(TURNS, f"{model.url}/v1", TYPED)
        model.shutdown()
    last = [request["messages"][-1]["content"] for request in model.requests]
    assert sum("You can only call" in text for text in last) == 3
    assert "Vaillant" in (data / "recall-notes/memory/inbox.md").read_text("utf-8")
    text = "".join(path.read_text("utf-8") for path in data.glob("recall-conversations/*.md"))
    assert [text.count(who) for who in ("**Person**", "**Automatic", "**Agent**")] == [1, 2, 3]
    assert "note our boiler decision" in text and "Thanks" in text
