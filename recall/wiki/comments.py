"""Finds the comments of a page that are outside its code, among them those that mark a glimpse."""

import re

from ...extractors.common.markdown_blocks import CODE_SPAN

# The code span comes first, since its pattern refers to group 1.
_CODE = (
    rf"{CODE_SPAN.pattern}"
    r"|^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)"
)
_MARKER = re.compile(rf"{_CODE}|(?P<comment><!-- *(?P<end>/?) *glimpse *-->)", re.I | re.MULTILINE)
_COMMENT = re.compile(rf"{_CODE}|(?P<comment>(?s:%%.*?%%|<!--.*?-->))", re.MULTILINE)


def marked_glimpse(text: str) -> str:
    """The text between the first pair of glimpse markers. Empty if there is none."""
    start = None
    for found in _MARKER.finditer(text) if "<!--" in text else ():
        if found["comment"] and not found["end"]:
            start = found.end()
        elif found["comment"] and start:
            return text[start : found.start()]
    return ""


def without_glimpse_markers(text: str) -> str:
    """The lines keep their numbers."""
    return _without(_MARKER, text) if "<!--" in text else text


def without_comments_outside_code(text: str) -> str:
    return _without(_COMMENT, text)


def _without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "" if found["comment"] else found[0], text)
