"""Separates what the user wrote from what Hermes added, and finds `@recall:` references."""

import os
import re
from typing import NamedTuple

from ..profile import Kind
from ..support import fs
from ..support.paths import looks_like_path

# The platforms on which no person writes, each with the kind of speaker that it has.
MACHINE_PLATFORMS: dict[str, Kind] = {
    "cron": "cron",
    "subagent": "helper",
    "curator": "helper",
    "webhook": "automatic",
    "msgraph_webhook": "automatic",
}

SENDERS_NAME = re.compile(r"\A\[([^][\n]{1,80})\] ")  # Hermes adds it in a shared chat

# Hermes marks its own text only by its wording. A person may type the first words of any marker,
# so each is matched in Hermes's whole form, with its punctuation and its line breaks.

# Hermes starts these turns itself, but under the user's own platform and session.
_REVIEW = re.compile(
    r"Review the conversation above(?: and consider saving to memory if appropriate\.\n\n"
    r"|.*\n\nYou can only call [\w ]+ tools\. Other tools will be denied)",
    re.DOTALL,
)
_AUTOMATIC = re.compile(
    r"\[(?:IMPORTANT|SYSTEM): (?:\d+ )?(?i:background (?:process|subagent)|watch.pattern"
    r"|MCP servers have been|You are running as a|The user has invoked )"
    r'|\[IMPORTANT: The "[^\n]+" skill is auto-loaded'
    r"|\[(?:ASYNC DELEGATION|CONTEXT COMPACTION)[A-Z ]*[—\]]"
    r"|\[Continuing toward (?:your standing goal\]|this kanban task —)"
    r"|\[The work looks complete, but the task is still open\]"
    r"|\[Heartbeat — recurring instruction"
)
# Hermes pastes in a skill that the user calls. The user's text follows a single skill, and precedes
# a bundle of skills.
_SKILL_REQUEST = re.compile(
    r"\[IMPORTANT: The user has invoked (?:"
    r"[^\n]* skill bundle,.*?\nUser instruction: (?P<before>.*?)(?:\n\n\[Loaded as part of |\Z)"
    r"|.*instruction alongside the skill invocation: (?P<after>.*?)(?:\n\n\[Runtime note:|\Z))",
    re.DOTALL,
)
_HERMES_NOTE = re.compile(
    r'\[Replying to[^"\n]*: ".{0,600}"\]\n\n'
    r"|\[The user sent an image~.*image_url: [^\n]* ~\]"
    r'|\[(?:System note: |Replying to[^"\n]*: "|Triggering message id: '
    r"|The user sent an? (?:\w+ )?(?:document|file|image|message|sticker|video))"
    r"(?:[^][]|\[[^][]*\])*\](?=\n|\Z)",
    re.DOTALL,
)
# What others said before, under a heading such as [Recent channel messages]. It runs to the last
# closing line, since one of them may have typed that too.
_HISTORY_HEADING = re.compile(
    r"^\[(?=[^][\n]*\b(?i:context|history|messages)\b)(?:[^][\n]|\[\w+\])*\]$", re.MULTILINE
)
_HISTORY_END = re.compile(r"\n\n\[New message\](?:\n|\Z)|\n\[End of thread context\](?:\n|\Z)")
# What compaction writes. Hermes may join it to either end of a real message, and `/retry` sends the
# last message again, whoever wrote it. A summary may quote a closing line, so it runs to the last.
_SUMMARY = re.compile(
    r"^\[PRIOR CONTEXT — for reference only; not a new message\]\n"
    r"|(?:^\[END OF PRIOR CONTEXT — |^\[CONTEXT COMPACTION — REFERENCE ONLY\]"
    r"|\A\[CONTEXT SUMMARY\]:)"
    r"(?:.*--- END OF CONTEXT SUMMARY — [^\n]*---|.*)"
    r"|^\[Your active task list was preserved across context compression\](?:\n[^\n]+)*",
    re.DOTALL | re.MULTILINE,
)
_ATTACHED = re.compile(r"(?:\A|\n\n)--- (?:Attached Context ---\n\n|Context Warnings ---\n)(?=\W)")
# A text file sent to a messaging platform, or a forwarded mail. Nothing marks the end of either.
_FORWARDED = "(?:Forwarded message|Original Message|Begin forwarded message)"
_ENCLOSED = re.compile(
    rf"\[Content of [^\n]+\]:$|^[ \t>]*[-—_*=]{{2,}} ?{_FORWARDED}|^[^\w\n]*{_FORWARDED}[^\w\n]*$",
    re.MULTILINE,
)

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
    """A turn's message, split by who wrote each part."""

    user_text: str  # what the person wrote
    attached: str  # what Hermes added for references that it expanded
    kind: Kind = "person"
    enclosed: str = ""  # a file or mail that came with it


def read_message(user_message: object, platform: str) -> Message:
    """Split a message into its parts. One that Hermes wrote itself has no `user_text`."""
    if platform in MACHINE_PLATFORMS:
        return Message("", "", MACHINE_PLATFORMS[platform])
    whole = text_of(user_message)
    if whole.strip() and not (whole := without_summary(whole)).strip():
        return Message("", "", "automatic")
    text, *attached = _ATTACHED.split(whole, maxsplit=1)
    text = text.strip()
    while note := _HERMES_NOTE.match(text):
        text = text[note.end() :].lstrip()
    if request := _SKILL_REQUEST.match(text):
        text = request["before"] or request["after"] or ""
    elif _REVIEW.match(text):
        return Message("", "", "helper")
    elif _AUTOMATIC.match(text):
        return Message("", "", "automatic")
    text = _without_history(text)
    user_text = _ENCLOSED.split(text, maxsplit=1)[0]
    return Message(user_text.strip(), "".join(attached), enclosed=text[len(user_text) :].strip())


def without_summary(text: str) -> str:
    """A message or a reply without what compaction has put in it."""
    return _SUMMARY.sub("", text)


def _without_history(text: str) -> str:
    heading = _HISTORY_HEADING.search(text)
    if not heading or not (ends := list(_HISTORY_END.finditer(text, heading.end()))):
        return text
    return text[: heading.start()] + text[ends[-1].end() :]


def text_of(content: object) -> str:
    """The text of a message, which may be a list of text and picture parts."""
    if isinstance(content, dict):
        return text_of(content.get("text"))
    if isinstance(content, list | tuple):
        return "\n".join(filter(None, map(text_of, content)))
    return content if isinstance(content, str) else ""


def references(user_text: str) -> list[str]:
    """The targets of the references that stand outside quotations and code."""
    if "@recall:" not in user_text:
        return []
    targets = (
        found["quoted"] or found["curly"] or _bare_target(found["bare"] or "")
        for found in _REFERENCE_OR_QUOTE.finditer(user_text)
    )
    return list(dict.fromkeys(target.strip() for target in targets if target.strip()))


def _bare_target(text: str) -> str:
    """The rest of the sentence, or its longest start that is an existing path."""
    if not looks_like_path(text):
        return text.rstrip(",.;!? ")
    ends = [found.end() for found in re.finditer(r"\S+", text)][:20]
    spellings = [form for end in ends for form in (text[:end], text[:end].rstrip(",.;:!?)"))]
    existing = [path for path in spellings if fs.lexists(os.path.expanduser(path))]
    return max(existing, key=len, default=spellings[1])
