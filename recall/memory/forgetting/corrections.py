"""Corrects or removes a claim: one that `recall_note` quotes, or one chosen in the browser."""

import re
from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import NamedTuple

from ...errors import BadArgument, Refused
from ...notes.page_store import PageStore, page_lock
from ...notes.sync import index_now
from ...notes.write import checked_note, in_place_of, write_note
from ...operations.forget import erase_removed
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...results import NoteResult
from ...support.paths import display_path
from ...support.wording import add_note, listed, shortened
from ...text.projects import narrowed_to_project, project_of, untagged
from ...wiki.bullets import Note, note_in, note_key, note_keys
from ..archivist.drafts import Drafts
from ..claims import claim_in, digest, without_lines
from ..dream import commit
from ..entries import uncommented
from ..fact_words import fact_words, has_half_of, has_most_of
from ..lessons import require_own_words
from ..state import load_state, save_state
from ..turns.turn import TURN_ID
from .forget_claims import rewrite_index_page
from .withdrawn import changing_pages, facts_in

_MAX_LISTED, _QUOTED_CHARS = 10, 200
_CITATIONS = re.compile(rf"\s*\([^()]*{TURN_ID}[^()]*\)\W*$")
_LINK_MARKUP = re.compile(r"\[\[(?:[^][|]*\|)?|\]\]")
_OR_ANOTHER_PROFILE = " If another profile remembered it, it can be corrected there."


class _Line(NamedTuple):
    """A claim or a note on a page."""

    path: str
    line: str
    text: str
    fact: str  # the text without the dates of a replaced claim
    turns: list[str]  # those that it cites
    is_claim: bool
    is_edited: bool

    def is_copy_of(self, other: "_Line") -> bool:
        """On two pages the same words may be about different subjects, unless one turn said so."""
        is_related = self.path == other.path or not set(self.turns).isdisjoint(other.turns)
        return is_related and fact_key(self.text) == fact_key(other.text)


def remember(
    profile: Profile, text: str, page: str, cite: str, where: str, replaces: str
) -> NoteResult:
    if replaces.strip():
        return _correct(profile, text, page, cite, where, replaces, _line_to_replace)
    if page:
        pages = PageStore(profile, profile.person)
        require_own_words(pages, pages.path_of(page), text)
    return write_note(profile, text, page, cite, where, replaces)


def correct_line(profile: Profile, page: str, line_id: str, text: str) -> NoteResult:
    """Puts a note in place of the line that has this digest."""
    checked_note(profile, text, "", "", "")  # refuses empty text, which would remove the line
    return _correct(profile, text, page, "", "", line_id, _line_with_id)


def remove_line(profile: Profile, page: str, line_id: str) -> NoteResult:
    return _correct(profile, "", page, "", "", line_id, _line_with_id)


def pages_with_copies(profile: Profile, page: str, line_id: str) -> list[str]:
    """The other pages that correcting or removing the line would change too."""
    pages = PageStore(profile, profile.person)
    lines, path = list(_lines_on(pages, load_state(profile).written)), pages.path_of(page)
    chosen = _line_with_id(pages, [each for each in lines if each.path == path], line_id)
    paths = {each.path for each in lines if chosen.is_copy_of(each) and not each.is_edited}
    return sorted(map(pages.name_of, paths - {path}))


def fact_key(text: str) -> str:
    """The key by which facts are compared. It ignores the markup of links."""
    return note_key(_LINK_MARKUP.sub("", text))


def _correct(
    profile: Profile,
    text: str,
    page: str,
    cite: str,
    where: str,
    replaces: str,
    choose: Callable[[PageStore, list[_Line], str], _Line],
) -> NoteResult:
    """Puts a note in place of the claim or note that `replaces` names. No `text` removes it."""
    note = checked_note(profile, text, cite, where, replaces)
    pages = PageStore(profile, profile.person)
    commit.recover(profile)
    with page_lock(profile):
        lines = list(_lines_on(pages, (state := load_state(profile)).written))
        path = page and pages.path_of(page)
        on_page = [each for each in lines if not path or each.path == path]
        chosen = choose(pages, on_page, replaces)
        note = in_place_of(chosen.text, note)
        copies = [each for each in lines if chosen.is_copy_of(each) and not each.is_edited]
        for each in copies:
            require_own_words(pages, each.path, untagged(note.text))
        others = [each for each in lines if each not in copies]
        # A note that gets a newer text needs no withdrawal: the dream can see what changed.
        is_withdrawal = not note.text or any(each.is_claim for each in copies)
        paths = _withdraw(pages, copies, note, others, state.written) if is_withdrawal else []
        # The message of a failed pass may quote the claim.
        if state.problems.pop(pages.person, None) or (is_withdrawal and state.checked):
            state.drop_removed_pages()
            save_state(profile, state)
    if not is_withdrawal:
        return write_note(profile, text, pages.name_of(chosen.path), cite, where, chosen.line)
    index_now(profile, paths)
    erase_removed(profile)
    result = NoteResult(path=display_path(chosen.path), written=True)
    result["withdrawn"] = "corrected" if note.text else "removed"
    words = fact_words(chosen.fact)
    if similar := [each for each in others if has_most_of(words, fact_words(each.fact))]:
        add_note(result, f"Similar lines stay, and may need the same: {_quoted(pages, similar)}.")
    if turns := sorted({turn for each in copies for turn in each.turns}):
        add_note(
            result,
            "It will not be offered or remembered again. Its transcript stays: to delete all that "
            f"was said there too, give recall_forget the turn {listed(turns)}.",
        )
    return result


def _lines_on(pages: PageStore, written: Set[str]) -> Iterator[_Line]:
    for path, text in pages.texts().items():
        for line in () if pages.is_index(path) else text.splitlines():
            if note := note_in(line):
                yield _Line(path, line, note.text, note.text, [], False, note.is_edited)
            elif claim := claim_in(line):
                turns, is_edited = [id for _, id in claim.citations], digest(line) not in written
                yield _Line(path, line, claim.text, claim.fact, turns, True, is_edited)
            elif line.strip():
                yield _Line(path, line, line, line, [], False, True)


def _line_with_id(pages: PageStore, lines: list[_Line], line_id: str) -> _Line:
    line = next((each for each in lines if digest(uncommented(each.line)) == line_id), None)
    if not line:
        raise Refused("That line has changed since it was shown, so nothing was done.")
    if line.is_edited:
        refusal = "You wrote or edited that line. Change it in your editor."
        raise Refused(refusal + _OR_ANOTHER_PROFILE * line.is_claim)
    return line


def _line_to_replace(pages: PageStore, lines: list[_Line], replaces: str) -> _Line:
    """The one line that equals `replaces`, or else contains it."""
    quoted = _CITATIONS.sub("", untagged(replaces))
    spellings = {fact_key(each) for each in note_keys(quoted)} - {""}
    if not spellings:
        raise BadArgument("replaces must quote the fact. To delete a turn, use recall_forget.")
    part = re.compile(rf"(?<![a-z0-9]){re.escape(min(spellings, key=len))}(?![a-z0-9])")
    exact = [each for each in lines if spellings & {*map(fact_key, note_keys(untagged(each.text)))}]
    fitting = exact or [each for each in lines if part.search(fact_key(untagged(each.text)))]
    project = project_of(replaces) or pages.profile.settings.project
    fitting = narrowed_to_project(fitting, lambda each: each.text, project)
    if fitting and all(each.is_edited for each in fitting):
        refusal = "The user wrote or edited that line, so it is theirs to change."
        raise Refused(refusal + _OR_ANOTHER_PROFILE * fitting[0].is_claim)
    fitting = [each for each in fitting if not each.is_edited]
    turns = set(re.findall(TURN_ID, replaces))
    fitting = [each for each in fitting if turns.intersection(each.turns)] or fitting
    if not fitting:
        words = fact_words(replaces)
        near = [e for e in lines if not e.is_edited and has_half_of(words, fact_words(e.fact))]
        raise BadArgument(
            "No remembered fact or note of yours has those words, so nothing was changed. "
            + (f"The nearest: {_quoted(pages, near)}. " if near else "")
            + "If it is only in a conversation, search for it and give recall_forget its turn."
        )
    if not all(map(fitting[0].is_copy_of, fitting)):
        raise BadArgument(
            f"Nothing was changed, as replaces fits {_quoted(pages, fitting)}. Give all of the "
            "text of one, and its page."
        )
    return fitting[0]


def _withdraw(
    pages: PageStore, copies: list[_Line], note: Note, others: list[_Line], written: Set[str]
) -> list[str]:
    """Withdraws the fact, deletes its lines and drafts, and returns the paths that changed."""
    turns = sorted({turn for each in copies for turn in each.turns})
    staying = [note.text, *facts_in(each.line for each in others)]
    with changing_pages(pages) as saved:
        paths = list(dict.fromkeys(each.path for each in copies))
        for path in paths:
            old = {each.line for each in copies if each.path == path}
            pages.change(path, partial(_with_replaced, pages.name_of(path), old, note, written))
        saved.add(pages.profile, {"": (sorted(saved.hashed(copies[0].fact)), turns)}, staying)
        if not pages.person:  # drafts are made only of the owner's words
            is_among, drafts = saved.withdrawn[-1].is_among, Drafts(pages.profile)
            paths += drafts.remove_adding(lambda text: is_among(saved.hashed(text)))
        commit.purge_history(pages.profile)
        return paths + rewrite_index_page(pages)


def _with_replaced(page: str, old: Set[str], note: Note, written: Set[str], text: str) -> str:
    """The page's text with the note in place of the old lines, unless it is empty or a repeat."""
    lines = text.splitlines(keepends=True)
    at = next((number for number, line in enumerate(lines) if line.rstrip("\r\n") in old), None)
    if at is None:
        raise Refused("The user has just edited that line, so it is theirs to change.")
    staying = facts_in(set(text.splitlines()) - old)
    if note.text and fact_key(note.text) not in map(fact_key, staying):
        lines[at] = lines[at].replace(lines[at].strip(), note.line())
    return without_lines(page, "".join(lines), old.__contains__, {*written, *map(digest, old)}).text


def _quoted(pages: PageStore, lines: list[_Line]) -> str:
    texts = (shortened(mask(display_path(each.text)), _QUOTED_CHARS) for each in lines)
    names = (display_path(pages.name_of(each.path)) for each in lines)
    return listed(
        [f"“{text}” on {name}" for text, name in zip(texts, names, strict=True)], _MAX_LISTED
    )
