"""Builds the page `index`, the list of remembered pages that each new session starts with.

Code builds it from the pages, not the model, so it says nothing that they do not. Claims that came
from a tool are left out.
"""

from collections.abc import Mapping

from ..notes.page_store import LESSONS_PAGE, PROFILE_PAGE, PageStore
from ..notes.vault import vault_relative
from ..privacy.policy import PathPatterns
from ..store.choices import load_choices
from ..support.wording import plural, shortened
from ..text.projects import project_of, tagged, untagged
from ..wiki.escaping import escaped_outside_code
from .claims import claims_in
from .entries import is_struck, uncommented
from .mirror.folder import FACTS_FOLDER, is_imported
from .turns.turn import day_of_id

_MAX_LINES = 60
MAX_CHARS = 3600
_SUMMARY_CHARS = 140
_HEAD = "# Memory index\n\nEach dream rewrites this page.\n"


def is_generated(text: str) -> bool:
    """Whether an index page may be overwritten: it is empty, or recall generated it."""
    return not text or text.replace("\r", "").startswith(_HEAD)


def offered_pages(pages: PageStore, texts: Mapping[str, str]) -> dict[str, str]:
    """The texts, by path, without the index page and those that are quiet or forgotten."""
    profile = pages.profile
    quiet, choices = PathPatterns(profile.settings.quiet_paths), load_choices(profile.data)
    return {
        path: text
        for path, text in texts.items()
        if text and not (pages.is_index(path) or quiet.match(path) or choices.is_forgotten(path))
    }


def build_index_page(pages: PageStore, texts: Mapping[str, str]) -> str:
    """The index page for these texts, given by path."""
    listing = list_of_pages(pages, texts, MAX_CHARS - len(_HEAD))
    return listing and f"{_HEAD}\n{listing}\n"


def list_of_pages(pages: PageStore, texts: Mapping[str, str], room: int) -> str:
    """A line for each page, in `room` characters. Lessons come first, then the newest pages."""
    claims = {
        path: [
            claim
            for claim in claims_in(uncommented(text))
            if claim.is_current and not (claim.cites_a_tool or is_struck(claim.text))
        ]
        for path, text in offered_pages(pages, texts).items()
        if not is_imported(pages.profile, path, FACTS_FOLDER)  # they could fill the list
    }

    def rank(path: str) -> tuple[bool, str]:
        days = [day_of_id(turn) for claim in claims[path] for _, turn in claim.citations]
        return pages.name_of(path).lower() == LESSONS_PAGE, max(days, default="")

    lines: dict[str, str] = {}
    project = pages.profile.settings.project
    # The links take their room first, and summaries get what is left. The last line, which counts
    # the pages left out, needs some room too.
    room -= 40
    for path in sorted(sorted(claims), key=rank, reverse=True)[: _MAX_LINES - 5]:
        link = f"- [[{vault_relative(pages.profile, path)[: -len('.md')]}]]"
        if (room := room - len(link) - 1) < 0:
            break
        lines[path] = link
    for path in lines:
        if pages.name_of(path).lower() in (LESSONS_PAGE, PROFILE_PAGE):
            continue  # a chat starts with all of it
        texts_of_claims = [claim.text for claim in claims[path]] or [""]
        first = min(texts_of_claims, key=lambda text: project_of(text) not in ("", project))
        summary = tagged(shortened(untagged(first), _SUMMARY_CHARS), project_of(first))
        # Shortening may have left a code span open, so the line is escaped again.
        line = escaped_outside_code(f"{lines[path]}: {summary}")
        if summary and (room := room - len(line) + len(lines[path])) >= 0:
            lines[path] = line
    more = [f"- and {plural(len(claims) - len(lines), 'more page')}"] * (len(claims) > len(lines))
    return "\n".join([*lines.values(), *more])
