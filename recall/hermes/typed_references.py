"""Expands the `@recall:` references in a message, where Hermes has not done so itself."""

from ..errors import RecallError, Refused
from ..privacy.prompt_fence import blocks_in
from ..profile import Profile
from ..support.threads import in_thread
from .access.permissions import GuardedService
from .messages import Message

# The user asked for a reference, so it may take longer than a hint. Newer Hermes abandons a hook at
# 30 seconds.
_REFERENCE_SECONDS = 20
_MAX_REFERENCES = 3


def expand_references(profile: Profile, targets: list[str], message: Message) -> str:
    from ..operations.references import MOST_CHARS, opening_for

    targets = [target for target in targets if opening_for(target) not in message.attached]
    if not targets:
        return ""
    try:
        service = GuardedService(profile)
        service.require_reader()
    except Refused as refusal:
        return "" if str(refusal) in message.attached else str(refusal)
    skipped = ""
    if len(targets) > _MAX_REFERENCES:
        skipped = f"[recall] Only the first {_MAX_REFERENCES} references were expanded."
    targets = targets[:_MAX_REFERENCES]
    room = (MOST_CHARS - len(skipped)) // len(targets) - 2

    def work() -> str:
        blocks: list[str] = []
        for target in targets:
            already = blocks_in(message.attached) + "".join(blocks)
            blocks.append(service.attach(target, room, already))
        return "\n\n".join(filter(None, [*blocks, skipped]))

    try:
        return in_thread("reference", work).result(_REFERENCE_SECONDS)
    except RecallError as error:
        return f"[recall] {error}"
    except TimeoutError:
        return "[recall] The reference took too long to expand. Use recall_search or recall_open."
