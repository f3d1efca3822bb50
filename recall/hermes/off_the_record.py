"""Acts on "don't remember this" before the model answers, and tells the model what was done."""

from ..api.responses import attempt
from ..api.service import service_for
from ..memory.turns.keep_out import kept_out_by
from ..memory.turns.last_turn import was_announced
from ..profile import Profile
from ..support.threads import in_thread

_FORGETTING_SECONDS = 15  # newer Hermes abandons a hook at 30
_KEPT_OUT = "As the user asks, recall does not record this message or your reply."
_CLOSING = (
    "Save none of it with any tool. Hermes's own chat history still has it. If they meant earlier "
    "turns too, use recall_forget."
)


def notice_for(profile: Profile, message: str, message_before: str) -> str:
    """What the model is told if the message is kept out. "" if it is not."""
    scope = kept_out_by(message)
    if not (scope or (message and was_announced(profile))):
        return ""
    done = "Nor will it record their next message." * (scope == "next")
    if scope == "last":
        done = _forget_last_turn(profile, message_before)
    return " ".join(filter(None, ["[recall]", _KEPT_OUT, done, _CLOSING]))


def _forget_last_turn(profile: Profile, message_before: str) -> str:
    work = in_thread(
        "memory", attempt, lambda: service_for(profile).forget_last(message_before) or {}
    )
    try:
        result = work.result(_FORGETTING_SECONDS)
    except TimeoutError:
        return "It is still deleting their message before this one."
    if not result:
        return "It found no record of the message before, and deleted nothing."
    if problem := result.get("error"):
        return f"It could not delete their message before this one: {problem}"
    if result.get("waits") and not result["turns_removed"]:
        return "It will delete their message before this one as soon as its server can be used."
    return "It has deleted their message before this one, and your reply to it."
