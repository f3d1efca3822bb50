"""Writes the Markdown transcripts of one folder, and each person's page of days."""

import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...privacy.masking.mask import mask
from ...profile import SENDERS, folder_for, person_in
from ...store.atomic_files import append_lines, delete_file, replace_file
from . import days_page
from .transcript_text import (
    edits,
    encoded,
    escaped_again,
    with_missing,
    with_only,
    without_torn_end,
)
from .turn import CLOSING, Turn, title_for

_NAME = re.compile(r"\d{4}-\d\d-\d\d\.md")


class Transcripts:
    """The caller holds the journal's lock. Without `lists_days`, no page of days is begun."""

    def __init__(self, folder: Path, *, lists_days: bool) -> None:
        self._folder, self._lists_days = folder, lists_days

    def path(self, day: str, person: str) -> Path:
        return Path(folder_for(str(self._folder), person), f"{day}.md")

    def page(self, person: str) -> Path:
        return Path(folder_for(str(self._folder), person), days_page.NAME)

    def days(self) -> set[str]:
        return {path.stem for path in self._transcripts()}

    def append(self, turn: Turn) -> None:
        is_new = not (path := self.path(turn.day, turn.person)).exists()
        self._make_folder(path)
        append_lines(path, encoded(title_for(turn.day) * is_new + turn.markdown()))
        if is_new:
            self._list_day(turn.day, turn.person)

    def add_missing(self, day: str, turns: list[Turn], *, may_be_torn: bool = False) -> None:
        for person in {turn.person for turn in turns}:
            own, text = _of(person, turns), _read(path := self.path(day, person))
            text = without_torn_end(text, day, own) if may_be_torn else text
            self._write(path, with_missing(text, day, own))
            self._list_day(day, person)

    def close(self, day: str, turns: list[Turn]) -> None:
        for person in {turn.person for turn in turns}:
            text = _read(path := self.path(day, person))
            if text and CLOSING.strip("*\n") not in text:
                self._write(path, text + CLOSING)

    def keep_only(self, day: str, turns: list[Turn]) -> None:
        """Takes all other turns from the day's transcripts, and from a sync program's copies."""
        for path in self._matching(f"{day}*.md"):
            person, text = person_in(str(self._folder), str(path)), _read(path)
            if not (is_transcript(path.name) or title_for(day).strip() in text):
                continue
            kept = with_only(text, day, own := _of(person, turns))
            if not (own or edits(day, [], kept)):
                delete_file(path)
            elif kept != text:
                self._write(path, kept)
            if kept != text:
                self.drop_summary(day, person)

    def drop_summary(self, day: str, person: str) -> None:
        """Removes the agent's summary of the day, and its link too if the transcript has gone."""
        is_there = self.path(day, person).exists()
        edit = days_page.without_summary if is_there else days_page.without_day
        self._edit_page(person, partial(edit, day=day))

    def is_edited(self, day: str, person: str, turns: list[Turn]) -> bool:
        return bool(edits(day, _of(person, turns), _read(self.path(day, person))))

    def mask(self) -> None:
        """Masks them in place, since a person may have edited them."""
        for path in self._own_files():
            self._write(path, "\n## ".join(map(mask, _read(path).split("\n## "))))

    def summarise(self, day: str, person: str, summary: str) -> None:
        """Replaces the agent's summary of a day. It begins the page if there is none."""
        page = _read(self.page(person))
        for path in sorted(self.page(person).parent.glob("*.md")) if not page else ():
            page = days_page.with_day(page, path.stem) if is_transcript(path.name) else page
        self._write(self.page(person), days_page.with_summary(page, day, summary))

    def annotated(self, person: str, days: list[str]) -> list[str]:
        """Those of the days beside which the person has written."""
        page = _read(self.page(person))
        return [day for day in days if days_page.has_own_text(page, day)]

    def take_from(self, old: "Transcripts", turns_of: Callable[[str], list[Turn]]) -> None:
        """Moves another folder's files here. Where both have one, the edits of both are kept."""
        for day in old.days():
            old.keep_only(day, turns := turns_of(day))
            for path in old._matching(f"{day}.md"):
                old._write(path, escaped_again(_read(path), day, turns))
        for source in old._own_files():
            target = self._folder / source.relative_to(old._folder)
            written = days_page.written_lines
            if is_transcript(source.name) and target.exists():
                written = partial(edits, source.stem, turns_of(source.stem))
            self._make_folder(target)
            if not (kept := written(_read(target))):
                shutil.move(source, target, shutil.copyfile)
                continue
            if added := [line for line in written(_read(source)) if line not in kept]:
                append_lines(target, encoded("\n".join(["", *added, ""])))
            delete_file(source)
        for path in sorted(self._transcripts()):
            self._list_day(path.stem, person_in(str(self._folder), str(path)))

    def _list_day(self, day: str, person: str) -> None:
        if self._lists_days or self.page(person).exists():
            self._edit_page(person, partial(days_page.with_day, day=day))

    def _transcripts(self) -> list[Path]:
        return [path for path in self._matching("*.md") if is_transcript(path.name)]

    def _own_files(self) -> list[Path]:
        return self._transcripts() + self._matching(days_page.NAME)

    def _matching(self, pattern: str) -> list[Path]:
        return [*self._folder.glob(pattern), *self._folder.glob(f"{SENDERS}/*/{pattern}")]

    def _edit_page(self, person: str, edit: Callable[[str], str]) -> None:
        self._write(self.page(person), edit(_read(self.page(person))))

    def _write(self, path: Path, text: str) -> None:
        if text != _read(path):
            self._make_folder(path)
            replace_file(path, encoded(text))

    def _make_folder(self, file: Path) -> None:
        """Nothing above the folder is made, as its drive may have just gone."""
        for part in reversed(file.relative_to(self._folder).parents):
            (self._folder / part).mkdir(0o700, exist_ok=True)


def is_transcript(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def is_days_page(path: str) -> bool:
    return Path(path).name == days_page.NAME


def _of(person: str, turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.person == person]


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""
