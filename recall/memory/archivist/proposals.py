"""Checks an edit that the archivist proposes, and makes a draft of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...errors import BadArgument, Refused
from ...notes.vault import vault_relative
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...support import fs
from ...support.hashing import short_hash
from ...support.paths import folded
from ...text.passages import printable
from ...wiki.edits import LIST_ITEM, Edit, SavedText, find, takes_citation, unix_lines
from ...wiki.escaping import escaped, escaped_outside_code
from ..dream.validation import stems_of
from ..turns.turn import TURN_ID, Turn
from .drafts import Draft
from .own_pages import OwnPages

_MAX_TEXT_CHARS, _MAX_HEADING_CHARS, _MAX_CITED = 2000, 200, 5
# A shorter part of a line might, after the page has changed, fit some other place.
_LEAST_REPLACED_CHARS = 12
_CITATION = re.compile(rf" ?\(turns? {TURN_ID}(?:, (?:turn )?{TURN_ID})*\)")
_NEGATION = re.compile(r"\b(?:not?|never)\b|n['’]t\b", re.IGNORECASE)


def cited_turns(named: Sequence[str], given: Sequence[Turn]) -> list[Turn]:
    """The turns with these ids, which must be among those that the run was given."""
    ids = list(dict.fromkeys(re.findall(TURN_ID, " ".join(named))))
    if not 0 < len(ids) <= _MAX_CITED:
        raise BadArgument(f"turns takes 1 to {_MAX_CITED} ids, such as 2026-03-14-7f3a9c.")
    by_id = {turn.id: turn for turn in given}
    if unknown := [each for each in ids if each not in by_id]:
        raise BadArgument(f"{unknown[0]} is not among the turns that this run has read.")
    return [by_id[each] for each in ids]


def checked_draft(
    profile: Profile, page: str, edit: Edit, cited: Sequence[Turn], said: str
) -> Draft:
    """The draft for an edit that can be made now. `said` is the text that it must draw on."""
    if not page.strip():
        raise BadArgument("page is missing. Name one of the user's pages, or a new one.")
    edit, pages = _cleaned(edit), OwnPages(profile)
    if not stems_of(edit.new or edit.old) & stems_of(said):
        raise BadArgument("The edit shares no word with those turns. Cite the ones that say it.")
    saved = SavedText.of(pages.read_bytes(path := pages.named(page)))
    is_new = not fs.exists(path)
    if is_new and (edit.old or edit.heading):
        raise BadArgument("There is no such page. For a new one, give neither replaces nor where.")
    # Judged by the masked text first, so that no answer tells whether a guess at a secret fits.
    shown = mask(unix_lines(saved.text))
    if edit.old:
        found = (place := find(shown, edit.old))[0]
        if len(found) < _LEAST_REPLACED_CHARS and found not in map(str.strip, shown.split("\n")):
            raise BadArgument("replaces is too short to be sure of. Quote the whole sentence.")
        edit = _fitted(edit.new, place)
    if edit.new == _CITATION.sub("", edit.old) or (not edit.old and _has_line(shown, edit.new)):
        raise BadArgument("The page says that already.")
    saved.edited(edit)
    if takes_citation(saved.text, edit):
        edit = replace(edit, new=f"{edit.new} ({', '.join(f'turn {each.id}' for each in cited)})")
    return Draft(vault_relative(profile, path), is_new, edit)


def hash_of(draft: Draft) -> str:
    """The same for two edits that put the same words on one page, in any order or form."""
    text = _CITATION.sub("", draft.edit.new or draft.edit.old)
    signs = [str(bool(draft.edit.new)), str(bool(_NEGATION.search(text)))]
    words = " ".join([folded(draft.page), *signs, *sorted(stems_of(text))])
    return short_hash(words)


def _cleaned(edit: Edit) -> Edit:
    """The edit with no live markup. One with a secret in it is refused."""
    if (
        max(len(edit.new), len(edit.old)) > _MAX_TEXT_CHARS
        or len(edit.heading) > _MAX_HEADING_CHARS
    ):
        raise BadArgument(f"An edit takes {_MAX_TEXT_CHARS:,} characters at most. Give one fact.")
    # recall adds the citation itself, so that none on a page is unchecked.
    new = _CITATION.sub("", printable("\n".join(edit.new.splitlines()))).strip()
    if mask(new) != new or "[masked]" in new + edit.old:
        raise Refused("The edit holds a key, token or password. Leave that part out.")
    if not (new or edit.old.strip()):
        raise BadArgument("Give text to add, replaces to remove, or both.")
    # Dataview and Templater run what some code blocks and spans hold.
    if re.search(r"```|~~~|(?:^|`)\$?=", new):
        raise BadArgument(
            "An edit takes no code block or query. Put a command in single backticks."
        )
    is_one_block = not edit.old and "\n" not in new
    new = escaped_outside_code(new).replace("<%", "&lt;%") if is_one_block else escaped(new)
    return Edit(new, edit.old.strip(), " ".join(edit.heading.lstrip("# ").split()))


def _fitted(new: str, place: re.Match[str]) -> Edit:
    """A replacement that leaves its line one bullet, and no citation that was for the old words."""
    old, before = place[0], place.string[: place.start()].rpartition("\n")[2]
    if new and LIST_ITEM.fullmatch(before) and (bullet := LIST_ITEM.match(new)):
        new = new[bullet.end() :]
    elif new and not (before.strip() or LIST_ITEM.match(new)) and (bullet := LIST_ITEM.match(old)):
        new = bullet[0] + new
    is_whole = not new or old.endswith((".", "!", "?", "。")) or _CITATION.search(old)
    rest_of_sentence = "" if is_whole else r"(?:[^.!?。\n]|\.\S)*?[.!?。]?"
    cited = re.compile(f"({rest_of_sentence}){_CITATION.pattern}").match(place.string, place.end())
    return Edit(new + cited[1], old + cited[0]) if cited else Edit(new, old)


def _has_line(page: str, text: str) -> bool:
    def lines_of(whole: str) -> set[str]:
        lines = _CITATION.sub("", whole).casefold().split("\n")
        bare = (re.sub(r"^\s*[-*+] ", "", line) for line in lines)
        return {" ".join(line.split()).rstrip(".") for line in bare} - {""}

    return lines_of(text) <= lines_of(page)
