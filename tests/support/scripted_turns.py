"""Plays a turn whose tool calls have arguments through the stand-in host."""

import json


def turn_with_calls(host, message, calls, reply="Done.", session="s"):
    """Each call is a tool's name, its arguments, and perhaps its result."""
    history = host.histories.setdefault(session, [])
    host.before_turn(message, session, history=history)
    history.append({"role": "user", "content": message})
    for name, arguments, *result in calls:
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": str(len(history)), "function": function}
        content = json.dumps(result[0]) if result else ""
        history.append({"role": "assistant", "tool_calls": [call]})
        history.append({"role": "tool", "tool_call_id": call["id"], "content": content})
    history.append({"role": "assistant", "content": reply})
    host.hooks["post_llm_call"](
        user_message=message,
        assistant_response=reply,
        conversation_history=list(history),
        session_id=session,
        platform="cli",
    )
    host.settle()
