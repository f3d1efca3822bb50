"""Acts on "don't remember this" before the model answers, and tells the model what was done."""

from ..api.responses import error_message_of
from ..memory.keep_out import kept_out_by
from ..memory.last_turn import last_turn, was_announced
from ..memory.recording import is_start_of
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
    from ..memory.forget import forget_turn

    turn = last_turn(profile)
    # A turn that was interrupted is in Hermes's history, but not in the journal.
    if not turn or (message_before and not is_start_of(turn.message, message_before)):
        return "It found no record of the message before, and deleted nothing."
    work = in_thread("memory", error_message_of, lambda: forget_turn(profile, turn.id))
    try:
        problem = work.result(_FORGETTING_SECONDS)
    except TimeoutError:
        return "It is still deleting their message before this one."
    if problem:
        return f"It could not delete their message before this one: {problem}"
    return "It has deleted their message before this one, and your reply to it."
