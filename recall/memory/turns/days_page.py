"""Edits the text of the page that lists a person's days. What they wrote on it is kept.

Each day is a bullet with a link, the newest first. The agent's summary is a labelled line below it.
"""

import re

from ...wiki.escaping import escaped

NAME = "index.md"
_TITLE = "# Days of conversation\n\n"
_DAY = r"\d{4}-\d\d-\d\d"
_ENTRY = re.compile(rf"[-*+] [^\[\n]*\[[^\]\n]*?({_DAY})")
_BARE_ENTRY = re.compile(rf"- \[({_DAY})\]\(\./\1\.md\)\s*")
_SUMMARY = re.compile(rf"\s*- The agent's summary of ({_DAY}): ")


def with_day(page: str, day: str) -> str:
    """The page with a line for the day, unless it links to that day already."""
    if day in page and re.search(_link_to(day), page):
        return page
    lines = _lines(page or _TITLE)
    days = {n: found[1] for n, line in enumerate(lines) if (found := _ENTRY.match(line))}
    end = _end_of_entry(lines, max(days)) if days else len(lines)
    # Relative, since a vault may have a daily note of the same name.
    lines.insert(next((n for n in days if days[n] < day), end), f"- [{day}](./{day}.md)\n")
    return "".join(lines)


def with_summary(page: str, day: str, summary: str) -> str:
    lines = _lines(without_summary(with_day(page, day), day))
    at = next(n for n, line in enumerate(lines) if re.search(_link_to(day), line))
    lines.insert(at + 1, f"  - The agent's summary of {day}: {escaped(summary)}\n")
    return "".join(lines)


def without_summary(page: str, day: str) -> str:
    lines = page.splitlines(keepends=True)
    return "".join(line for line in lines if not ((s := _SUMMARY.match(line)) and s[1] == day))


def without_day(page: str, day: str) -> str:
    """The day's line goes. If the person wrote on it or below it, only its link does."""
    lines = without_summary(page, day).splitlines(keepends=True)
    kept = "".join(line for n, line in enumerate(lines) if not _is_bare(lines, n, day))
    return re.sub(_link_to(day), f"{day} (no longer kept)", kept)


def has_own_text(page: str, day: str) -> bool:
    """Whether the person has written beside the day."""
    lines = without_summary(page, day).splitlines(keepends=True)
    return any(day in line and not _is_bare(lines, n, day) for n, line in enumerate(lines))


def written_lines(page: str) -> list[str]:
    """The lines that would be lost if the page were made afresh."""
    lines = (line for line in page.splitlines() if line.strip() not in ("", _TITLE.strip()))
    return [line for line in lines if not _BARE_ENTRY.fullmatch(line)]


def _link_to(day: str) -> str:
    """Either kind of link, also as an editor rewrites it when a folder is moved."""
    markdown = rf"\[[^\[\]\n]*\]\(<?[^()\n]*{day}\.md>?\)"
    return rf"{markdown}|\[\[[^\[\]\n]*/{day}(?:\.md)?(?:\\?\|[^\[\]\n]*)?\]\]"


def _is_bare(lines: list[str], at: int, day: str) -> bool:
    is_only_link = re.fullmatch(rf"[-*+] (?:{_link_to(day)})\s*", lines[at])
    return bool(is_only_link) and _end_of_entry(lines, at) == at + 1


def _end_of_entry(lines: list[str], start: int) -> int:
    after = range(start + 1, len(lines))
    return next((n for n in after if not re.match(r"[ \t]+\S", lines[n])), len(lines))


def _lines(page: str) -> list[str]:
    return (page if page.endswith("\n") else f"{page}\n").splitlines(keepends=True)
