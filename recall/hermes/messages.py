"""Which words of a turn did the person write, and which `@recall:` references are theirs?"""

import os
import re
from typing import NamedTuple

from ..paths import looks_like_path
from ..speaker import Kind

MACHINE_PLATFORMS: dict[str, Kind] = {
    "cron": "cron",
    "subagent": "helper",
    "curator": "helper",
    "webhook": "automatic",
    "msgraph_webhook": "automatic",
}
# Other machine-made turns carry the user's own platform, and show only by how they begin.
_REVIEW_OPENING = "Review the conversation above"
_MACHINE_OPENINGS = (
    _REVIEW_OPENING,
    "[IMPORTANT:",
    "[SYSTEM:",
    "[ASYNC DELEGATION",
    "[Continuing toward",
    "[CONTEXT COMPACTION",
    "[Heartbeat",
)
# A skill that the person calls is pasted in, and their own words follow this.
_SKILL_REQUEST = "instruction alongside the skill invocation: "
_HERMES_NOTE = re.compile(
    r'\[Replying to[^"\n]*".{0,600}"\]\n\n'
    r"|\[The user sent an image~.*~\]"
    r"|\[(?:System note|Replying to|The user sent)(?:[^][]|\[[^][]*\])*\]",
    re.DOTALL,
)
_ATTACHED = re.compile(r"\n--- (?:Attached Context|Context Warnings) ---")
# A text file sent to a messaging platform is pasted in whole, with nothing to mark its end.
_PASTED_FILE = "[Content of "

_FORWARDED = re.compile(r"^\W*(Forwarded message|Original Message|Begin forwarded message)", re.M)
_SENTENCE_END = r"(?:[!?;]|(?<!\b(?:Dr|Mr|Ms|St|No|vs))(?<!\bMrs)(?<!\b[A-Z])\.)(?:\s|$)"

# References come first, so that their own quotes are not taken for quoted text.
_REFERENCE_OR_QUOTE = re.compile(
    r"""(?<![\w/@])@recall:(?:(?P<quote>["'`])(?P<quoted>[^\n]+?)(?P=quote)(?!\w)"""
    r"""|[“‘«](?P<curly>[^\n]+?)[”’»](?!\w)"""
    rf"""|(?P<bare>\S(?:\([^()\n]*\)|(?!@recall:|{_SENTENCE_END})[^\n)。！？])*))"""
    r"""|^(?:[ \t]*>|    |\t)[^\n]*|(?P<fence>```|~~~)(?s:.*?)(?:(?P=fence)|\Z)|`[^`\n]*`"""
    r"""|(?<!\w)"[^"]{0,2000}"|“[^”]{0,2000}”|(?<!\w)'[^'\n]{0,300}'(?!\w)""",
    re.MULTILINE,
)


class Message(NamedTuple):
    own: str  # what the person wrote
    attached: str  # what Hermes added for references that it expanded
    kind: Kind = "person"
    enclosed: str = ""  # a file or mail that came with it


def read_message(user_message: object, platform: str) -> Message:
    """A machine-made turn has no words of the person's own."""
    text, *attached = _ATTACHED.split(text_of(user_message), maxsplit=1)
    text = text.strip()
    while note := _HERMES_NOTE.match(text):
        text = text[note.end() :].lstrip()
    if text.startswith("[IMPORTANT:") and _SKILL_REQUEST in text:
        text = text.rpartition(_SKILL_REQUEST)[2].partition("\n\n[Runtime note:")[0]
    if platform in MACHINE_PLATFORMS or text.startswith(_MACHINE_OPENINGS):
        other: Kind = "helper" if text.startswith(_REVIEW_OPENING) else "automatic"
        return Message("", "", MACHINE_PLATFORMS.get(platform, other))
    text = text.rpartition("[New message]")[2]
    own = _FORWARDED.split(text.partition(_PASTED_FILE)[0])[0]
    return Message(own.strip(), "".join(attached), enclosed=text[len(own) :].strip())


def text_of(content: object) -> str:
    """The text of a message, which may be a list of text and picture parts."""
    if isinstance(content, dict):
        return text_of(content.get("text"))
    if isinstance(content, list | tuple):
        return "\n".join(filter(None, map(text_of, content)))
    return content if isinstance(content, str) else ""


def references(own: str) -> list[str]:
    """The targets of the references that stand outside quotations and code."""
    if "@recall:" not in own:
        return []
    targets = (
        found["quoted"] or found["curly"] or _bare_target(found["bare"] or "")
        for found in _REFERENCE_OR_QUOTE.finditer(own)
    )
    return list(dict.fromkeys(target.strip() for target in targets if target.strip()))


def _bare_target(text: str) -> str:
    """Words run to the end of the sentence; a path runs as far as names a file."""
    if not looks_like_path(text):
        return text.rstrip(",.;!? ")
    ends = [found.end() for found in re.finditer(r"\S+", text)][:20]
    spellings = [form for end in ends for form in (text[:end], text[:end].rstrip(",.;:!?)"))]
    existing = [path for path in spellings if os.path.lexists(os.path.expanduser(path))]
    return max(existing, key=len, default=spellings[1])
