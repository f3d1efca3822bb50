"""An import from a store that hermes-agent 0.19.0 wrote."""

import json

import pytest
from real_hermes import RealHermes, ScriptedModel

pytestmark = pytest.mark.hermes

STORE = """
import json, sys
from hermes_state import SessionDB
from run_agent import AIAgent

store = SessionDB()
for session, in_place in [("kept", True), ("moved", False)]:
    agent = AIAgent(
        base_url=sys.argv[1], api_key="none", provider="custom", model="mock", platform="cli",
        quiet_mode=True, enabled_toolsets=["todo"], session_db=store, session_id=session,
    )
    agent.compression_in_place, history = in_place, []
    agent.context_compressor.protect_last_n, agent.context_compressor.tail_token_budget = 2, 9
    for n in range(8):
        said = f"{session} {n} " + "and so on " * 300
        history = agent.run_conversation(said, conversation_history=history)["messages"]
        if n == 6:
            history, _ = agent._compress_context(history, "", force=True)
assert store.has_archived_messages("kept") and agent.session_id != "moved"

def chat(session, source, *said, **more):
    store.create_session(session, source, **more)
    for text in said:
        last = store.append_message(session, "user", text, timestamp=1.7e9, api_content="A hint.")
        store.append_message(session, "assistant", "Noted.", timestamp=1.7e9 + 9)
    return last

store.rewind_to_message("mine", chat("mine", "cli", "I keep bees.", "Undone."))
store.append_message("mine", "user", "Under way.")
store.set_session_archived("mine", True)
mark = {"_branched_from": "mine"}
chat("branch", "cli", "I keep bees.", "And goats.", parent_session_id="mine", model_config=mark)
chat("child", "cli", "A subagent's task.", parent_session_id="mine")
chat("guest", "telegram", "I row.")
store.record_gateway_session_peer(
    "guest", source="telegram", user_id="2", session_key="agent:main:telegram:dm:2",
    origin_json=json.dumps({"user_name": "Ada"}),
)
chat("unknown", "telegram", "Of unknown kind.", user_id="2")
chat("group", "slack", "To several.", user_id="U1", chat_id="G1", chat_type="dm")
chat("work", "cli", "Another profile's.", profile_name="work")
chat("job", "cron", "Send the news.")
print(json.dumps("done"))
"""


def test_each_turn_is_imported_once_under_its_speaker(home, user, data, repository):
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.python(STORE, f"{model.url}/v1")
        hermes.install(repository)
        hermes.set(memory=True)
        report = hermes.run("recall", "import").stdout
        model.shutdown()
    lines = "".join(path.read_text("utf-8") for path in sorted(data.glob("recall-journal/*.jsonl")))
    turns = [json.loads(line) for line in lines.splitlines()]
    found = [(t["session"], t["message"].partition(" and so on")[0]) for t in turns]
    assert found[4:] == [(name, f"{name} {n}") for name in ("kept", "moved") for n in range(8)]
    assert {(t["message"], t["kind"], t["person"], t["name"]) for t in turns[:4]} == {
        ("I keep bees.", "person", "", ""),
        ("And goats.", "person", "", ""),
        ("I row.", "person", "telegram-2", "Ada"),
        ("Send the news.", "cron", "", ""),
    }
    assert "Imported 20 turns of 6 chats, from 2023-11-1" in report
    assert "19 imported turns would take 4 calls" in report and "A hint" not in lines
