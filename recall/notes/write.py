"""Adds, corrects or removes the agent's notes, which are dated bullets on pages in its folder."""

import datetime
import os
import re
from functools import partial

from ..errors import BadArgument, Refused, StoreError
from ..operations.gate import Gate
from ..privacy.masking.mask import mask
from ..profile import Profile
from ..results import NoteResult
from ..support import packages
from ..support.paths import display_path, locate, looks_like_path
from ..support.wording import add_note, listed, shortened
from ..text.passages import printable
from ..text.projects import narrowed_to_project, project_of, tagged, untagged
from ..wiki.bullets import Note, note_in, note_key, note_keys
from ..wiki.escaping import escaped_outside_code
from .cite import with_citation
from .open import resolve_page_name
from .page_store import DEFAULT_PAGE, PAST_HEADING, PageStore, page_lock
from .sync import index_now, sync_notes
from .vault import SYNC_WAIT_SECONDS

_MAX_NOTE_CHARS = 1000
_AUTOMATIC_SPEAKERS = {"cron": "a scheduled job", "helper": "a subagent or a background review"}


def write_note(
    profile: Profile, text: str, page: str, cite: str, where: str, replaces: str
) -> NoteResult:
    """Appends a note to a page, or puts it in place of the note that `replaces` quotes."""
    note = checked_note(profile, text, cite, where, replaces)
    sync_notes(profile, SYNC_WAIT_SECONDS)
    pages = PageStore(profile, profile.person if profile.settings.memory else "")
    path = pages.path_of(page or DEFAULT_PAGE)
    if profile.settings.memory and pages.is_index(path):
        raise BadArgument("The index page is rewritten by each dream. Name another page.")
    old = None
    with page_lock(profile):
        if any(note_keys(untagged(replaces))):
            texts = {path: pages.read(path)} if page else pages.texts()
            path, old = _note_to_replace(texts, replaces, profile.settings.project)
            note = in_place_of(old.text, note)
            is_written = pages.change(path, partial(_with_note_replaced, old, note))
        elif not page and (existing := _page_with(pages, note)):
            path, is_written = existing, False
        else:
            is_written = pages.change(path, lambda before: _with_note_added(before, path, note))
    result = NoteResult(path=display_path(path), written=is_written)
    if old and old.source and note.text and not note.source:
        add_note(result, f"It no longer cites {old.source}. Give cite to keep a source.")
    if not is_written:
        add_note(result, "That is already noted. To change it or its source, use replaces.")
    elif not Gate(profile).choices.is_forgotten(path):
        try:
            index_now(profile, [path])
        except StoreError as error:
            add_note(result, f"It is saved, but not searchable yet. {error}")
    else:
        add_note(result, "It is saved, but that page was forgotten, and so is not searched.")
    return result


def checked_note(profile: Profile, text: str, cite: str, where: str, replaces: str) -> Note:
    """The note to write, with its source. Raises an error if it may not be written."""
    if speaker := profile.speaker:
        origin = "a shared chat" if speaker.is_shared else _AUTOMATIC_SPEAKERS.get(speaker.kind)
        if origin:
            raise Refused(f"Notes are not written from {origin}. Ask in a private chat.")
    line = _note_text(text)
    project = project_of(line) or profile.settings.project
    note = Note(datetime.date.today().isoformat(), untagged(line).strip())
    if not (note.text or any(note_keys(untagged(replaces)))):
        raise BadArgument("text is missing. Give one fact, as a sentence that stands by itself.")
    if cite and note.text:
        if not (looks_like_path(cite) or packages.is_file(locate(cite, profile.cwd))):
            cite, _, _ = resolve_page_name(profile, cite)
        note = with_citation(profile, note, cite, where)
    return note._replace(text=tagged(note.text, project))


def in_place_of(old: str, note: Note) -> Note:
    """A correction belongs to the project of the fact that it corrects."""
    return note._replace(text=tagged(note.text, project_of(old) or project_of(note.text)))


def _note_text(text: str) -> str:
    """The text as one line with no live markup. Text with a secret in it is refused."""
    if len(text) > _MAX_NOTE_CHARS:
        raise BadArgument(f"A note takes {_MAX_NOTE_CHARS:,} characters at most. Give one fact.")
    line = re.sub(r"^[-*+] +", "", " ".join(printable(text).split()))
    if mask(text) != text or mask(line) != line:
        raise Refused("The note holds a key, token or password. Note where it is kept instead.")
    # Even inside code, an HTML comment could be mistaken for the marker that ends a note.
    return escaped_outside_code(line).replace("<!--", "&lt;!--")


def _keys_on_page(text: str) -> set[str]:
    """The lines of a page, normalised so that two spellings of a note compare equal."""
    return set().union(*map(note_keys, text.split("\n")))


def _page_with(pages: PageStore, note: Note) -> str | None:
    """The path of a page that already has this note.

    Only a note for the inbox is checked in this way. On two named pages, the same words may be
    about different subjects.
    """
    wanted = note_key(note.text)
    # Looking for the note's longest word first saves parsing most pages.
    word = max(re.findall("[a-z]+", wanted), key=len, default="")
    for path, text in pages.texts().items():
        if word in text.casefold() and wanted in _keys_on_page(text):
            return path
    return None


def _with_note_added(before: str, path: str, note: Note) -> str:
    """The page's text with the note after its current facts, unless it has the note already."""
    if note_key(note.text) in _keys_on_page(before):
        return before
    line = note.line()
    if "\0" in before or (display_path(before) != before and not line.isascii()):
        raise BadArgument(
            f"{display_path(path)} is not saved as UTF-8. Save it so, or name another page."
        )
    if not before:
        title = os.path.basename(path)[: -len(".md")]
        return f"# {title[0].upper()}{title[1:]}\n\n{line}\n"
    end = "\r\n" if "\r\n" in before else "\n"
    if past := re.search(rf"(?:\A|(?<=\n))(?:\r?\n)*{PAST_HEADING}\r?$", before, re.MULTILINE):
        return before[: past.start()] + line + end + before[past.start() :]
    return before + ("" if before.endswith("\n") else end) + line + end


def _note_to_replace(texts: dict[str, str], replaces: str, project: str) -> tuple[str, Note]:
    """The agent's one note that equals `replaces`, or else contains it, and its page's path."""
    own = [
        (path, note)
        for path, text in texts.items()
        for note in map(note_in, text.split("\n"))
        if note and not note.is_edited
    ]
    spellings = sorted(filter(None, note_keys(untagged(replaces))), key=len, reverse=True)
    keys = {note: note_key(untagged(note.text)) for _, note in own}
    same = ([(p, note) for p, note in own if keys[note] == wanted] for wanted in spellings)
    exact = next(filter(None, same), None)
    if not exact and any(
        _keys_on_page(untagged(t)).intersection(spellings) for t in texts.values()
    ):
        raise Refused("The user wrote or edited that line, so it is theirs to change.")
    notes = exact or [(path, note) for path, note in own if spellings[-1] in keys[note]]
    notes = narrowed_to_project(notes, lambda each: each[1].text, project_of(replaces) or project)
    if not notes:
        raise BadArgument("None of your own notes has those words. Search the notes for it.")
    if len(notes) > 1:
        found = [f"“{shortened(n.text, 60)}” in {os.path.basename(path)}" for path, n in notes]
        raise BadArgument(f"replaces fits {listed(found)}. Give all of its text, and its page.")
    return notes[0]


def _with_note_replaced(old: Note, new: Note, before: str) -> str:
    """The page's text with `new` in place of `old`. An empty or duplicate `new` only removes."""
    lines = before.split("\n")
    at = next((number for number, line in enumerate(lines) if note_in(line) == old), None)
    if at is None:
        raise Refused("The user has just edited that line, so it is theirs to change.")
    line = lines.pop(at)
    if new.text and note_key(new.text) not in _keys_on_page("\n".join(lines)):
        lines.insert(at, line.replace(line.strip(), new._replace(tail=old.tail).line()))
    return "\n".join(lines)
