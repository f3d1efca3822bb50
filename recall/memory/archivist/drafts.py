"""Keeps each proposed edit as a page that the person can read and change, and the log of runs."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...errors import BadArgument, RecallError
from ...notes.page_files import PageFiles, join_as_on_disk
from ...profile import DRAFTS, Profile
from ...store.atomic_files import delete_file, make_private
from ...support import fs
from ...support.paths import display_path
from ...support.wording import shortened
from ...wiki.edits import Edit, SavedText, unix_lines
from ...wiki.escaping import escaped
from ..turns.turn import TURN_ID, Turn

_NAME = re.compile(r"draft-([1-9]\d{0,8})\.md")
_LOG, _LOG_TITLE, _MAX_LOG_LINES = "archivist-log.md", "# The archivist's runs\n", 1000
_QUOTED_CHARS = 600
_CITED = re.compile(TURN_ID)
_LABELS = "Page", "New page", "Under the heading", "Replace", "With", "Add", "Remove"
# A label and the code block under it. Other code blocks are matched too, so as to pass over them.
_FIELD = re.compile(
    rf"^(?:({'|'.join(_LABELS)}):[ \t]*\n\s*?)?^(`{{3,}}|~{{3,}})\w*[ \t]*\n(.*?)^\2[ \t]*$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Draft:
    """One edit to one page."""

    page: str  # relative to the vault
    is_new: bool
    edit: Edit

    def markdown(self, number: int, turns: Sequence[Turn]) -> str:
        edit = self.edit
        fields = {
            "New page" if self.is_new else "Page": self.page,
            "Under the heading": edit.heading,
        }
        fields["Replace" if edit.new else "Remove"] = edit.old
        fields["With" if edit.old else "Add"] = edit.new
        quotes = (
            f"Turn {turn.id}, at {turn.time[11:16]}:\n\n"
            + _fenced(shortened(turn.message, _QUOTED_CHARS))
            for turn in turns
        )
        parts = [
            f"# Draft {number}",
            "The archivist proposes this edit. You may change what is in the boxes. Then run "
            f"`recall drafts accept {number}` or `recall drafts reject {number}`.",
            *(f"{label}:\n\n{_fenced(text)}" for label, text in fields.items() if text),
            "## What you said",
            *quotes,
        ]
        return "\n\n".join(parts) + "\n"

    @classmethod
    def parse(cls, text: str) -> "Draft":
        found = [(label, value) for label, _, value in _FIELD.findall(text) if label]
        fields = {label: value.strip("\n").rstrip() for label, value in found}
        page = (fields.get("Page") or fields.get("New page", "")).strip()
        changes = fields.keys() & {"Replace", "With", "Add", "Remove"}
        old = fields.get("Replace") or fields.get("Remove", "")
        new = fields.get("With") or fields.get("Add", "")
        is_whole = (changes == {"Add"} and new) or (
            changes in ({"Replace", "With"}, {"Remove"}) and old
        )
        if not (page and is_whole) or len(found) > len(fields):
            raise BadArgument(
                "The draft needs one “Page:”, and “Add:”, “Remove:”, or “Replace:” and “With:”, "
                "each above a code block with its text."
            )
        heading = fields.get("Under the heading", "").strip()
        return cls(page, "Page" not in fields, Edit(new, old, heading))


class Drafts:
    """The archivist's folder. A writer must hold the lock for writing pages."""

    def __init__(self, profile: Profile) -> None:
        self.folder = join_as_on_disk(profile.vault, *DRAFTS.split("/"))
        self.log = os.path.join(self.folder, _LOG)
        self._files = PageFiles(self.folder, f"{DRAFTS}/")

    def numbers(self) -> list[int]:
        return sorted(int(found[1]) for found in map(_NAME.fullmatch, self._names()) if found)

    def path(self, number: int) -> str:
        return os.path.join(self.folder, f"draft-{number}.md")

    def text(self, number: int) -> str:
        self.require(number)
        saved = SavedText.of(self._files.read_bytes(self.path(number)))
        if saved.encoding == "ascii":
            raise BadArgument(
                f"{display_path(self.path(number))} is not saved as UTF-8. Save it so."
            )
        return unix_lines(saved.text)

    def require(self, number: int) -> None:
        if not fs.lexists(self.path(number)):
            raise BadArgument(f"There is no draft {number}. `recall drafts` lists them.")

    def write(self, number: int, text: str) -> str:
        self._make_folder()
        self._files.change(path := self.path(number), lambda before: before or text)
        return path

    def delete(self, path: str) -> None:
        self._files.require_safe(path)
        delete_file(Path(fs.extended(path)))

    def add_to_log(self, day: str, account: str) -> None:
        def with_line(before: str) -> str:
            lines = before.splitlines(keepends=True) or [_LOG_TITLE, "\n"]
            kept = "".join([*lines[:2], *lines[2:][-_MAX_LOG_LINES:]])
            ending = "" if kept.endswith("\n") else "\n"
            return f"{kept}{ending}- {day}: {escaped(account)}\n"

        self._make_folder()
        self._files.change(self.log, with_line)

    def remove_citing(self, turns: set[str], days: set[str]) -> tuple[list[str], list[str]]:
        """Deletes the drafts that cite these turns, and the log's lines on these days.

        Copies count too, such as those that a sync program makes. Returns the paths that changed,
        and those that could not be checked.
        """

        def without_days(text: str) -> str:
            lines = text.splitlines(keepends=True)
            return "".join(each for each in lines if each[2:].partition(":")[0] not in days)

        changed, unread = [], []
        for name in (name for name in self._names() if name.endswith(".md")):
            path = os.path.join(self.folder, name)
            try:
                if name.startswith(_LOG.removesuffix(".md")):
                    changed += [path] * self._files.change(path, without_days)
                # Without its zero bytes, an id is found in UTF-16 too.
                elif turns.intersection(_CITED.findall(self._files.read(path).replace("\0", ""))):
                    self.delete(path)
                    changed.append(path)
            except (RecallError, OSError):  # it must not keep the turns themselves from going
                unread.append(display_path(path))
        return changed, unread

    def remove_adding(self, is_unwanted: Callable[[str], bool]) -> list[str]:
        """Deletes the drafts that would write such a text, and returns their paths."""
        removed = []
        for number in self.numbers():
            with suppress(RecallError, OSError):  # then it cannot be accepted either
                if is_unwanted(Draft.parse(self.text(number)).edit.new):
                    self.delete(self.path(number))
                    removed.append(self.path(number))
        return removed

    def _names(self) -> list[str]:
        return fs.listdir(self.folder) if fs.isdir(self.folder) else []

    def _make_folder(self) -> None:
        self._files.require_safe(self.log)
        make_private(Path(fs.extended(self.folder)))


def _fenced(text: str) -> str:
    """A code block that the text cannot close, and in which nothing acts as markup."""
    fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", text))])
    return f"{fence}\n{text}\n{fence}"
