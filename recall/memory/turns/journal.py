"""Stores turns in a journal for each day, and keeps the day's transcripts in step with it.

A journal is `2026-03-14.open.jsonl` until its day is closed, and `2026-03-14.jsonl` after.
Transcripts are what is indexed. Each person has their own. They may be on a drive that is away, so
each update that they need is noted before a journal changes, and made when it can be.
"""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from ...privacy.masking.mask import MASKING_VERSION, mask
from ...profile import Profile
from ...store.atomic_files import (
    append_lines,
    delete_file,
    locked,
    make_private,
    rename_file,
    replace_file,
)
from ...support import fs
from ...support.wording import shortened
from ...text.passages import printable
from ..forgetting.earlier_release import untracked_period
from .calls import kept_call
from .transcripts import Transcripts
from .transcripts_folder import TranscriptsFolder
from .turn import Turn, id_for, new_id

_FILE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(\.open)?\.jsonl")
# A line of the file of pending updates is a day, and a mark for what its transcripts need:
#   "+"      turns are missing
#   "."      the closing line is missing
#   "/name"  a turn of that person's was deleted
#   none     a turn is being appended, and a kill may leave half of it
_PENDING = re.compile(r"^(\d{4}-\d\d-\d\d)([+.]|/.*|)$", re.MULTILINE)
_SUMMARY_CHARS = 500


class Journal:
    """The recorded turns of all people and days. Writing takes a lock, and survives a kill."""

    def __init__(self, profile: Profile) -> None:
        self._data, self._folder = profile.data, profile.data / "recall-journal"
        self._profile = profile
        # This file has a line for each update that the transcripts still need.
        self._pending = self._folder / "unfinished"
        # This file exists once the current masking rules have been applied to every turn.
        self._masked = profile.data / f"recall-journal.masked-{MASKING_VERSION}"
        # This file holds the `untracked_period`. It is written before the folder is changed.
        self._tracked = profile.data / "recall-journal.tracked"

    def make_folder(self) -> Path:
        """Creates the journal's folder, and returns it. Nothing else may create it."""
        if not self._tracked.exists():
            period = json.dumps(self.untracked())
            make_private(self._data)
            with suppress(FileExistsError), self._tracked.open("x", encoding="utf-8") as file:
                self._tracked.chmod(0o600)
                file.write(period)
        make_private(self._folder)
        return self._folder

    def untracked(self) -> list[float]:
        """From when to when turns may have been forgotten with no record of it. Or empty."""
        with suppress(FileNotFoundError, ValueError):
            return list(json.loads(self._tracked.read_bytes()))
        return untracked_period(self._profile, self._folder, list(self.days()))

    def days(self) -> dict[str, Path]:
        """The path of each day's journal, oldest first."""
        names = sorted(fs.listdir(self._folder)) if self._folder.is_dir() else []
        matches = filter(None, map(_FILE_NAME.fullmatch, names))
        return {match[1]: self._folder / match[0] for match in matches}

    def turns(self, day: str) -> list[Turn]:
        for path in (self._path(day, is_open=True), self._path(day, is_open=False)):
            with suppress(FileNotFoundError):
                turns = turns_in(path)
                return list(turns if self._masked.exists() else map(_masked_again, turns))
        return []

    @cached_property
    def place(self) -> TranscriptsFolder:
        return TranscriptsFolder(self._profile)

    @property
    def transcripts(self) -> Transcripts:
        return Transcripts(self.place.path, lists_days=self.place.is_named)

    def transcript(self, day: str, person: str) -> Path:
        return self.transcripts.path(day, person)

    def append(self, turn: Turn, today: str) -> str:
        """Records the turn, and returns its new id. A closed day takes none, whatever the clock."""
        with self._writing():
            day = today
            while self._path(day, is_open=False).exists():
                day = str(datetime.date.fromisoformat(day) + datetime.timedelta(days=1))
            if not self._path(day, is_open=True).exists():
                self._close_days_before(today)
            turn = replace(turn, id=new_id(day))
            self._append(turn)
        return turn.id

    def _append(self, turn: Turn) -> None:
        path = self._path(turn.day, is_open=True)
        if self._pending.exists() or not self.place.is_in_reach():
            self._note_pending(f"{turn.day}+")
            append_lines(path, _json_line(turn))
        else:
            self._note_pending(turn.day)  # a kill may leave half of the turn
            append_lines(path, _json_line(turn))
            with suppress(OSError):
                self.transcripts.append(turn)
                delete_file(self._pending)

    def add_past(self, turns: Iterable[Turn], today: str = "") -> list[Turn]:
        """Records turns that have their ids, on any day. Returns those that were not there yet.

        The lock is taken for each day, so that no chat waits long. A new day is left open,
        unless it is before `today`.
        """
        by_day: dict[str, list[Turn]] = {}
        for turn in turns:
            by_day.setdefault(turn.day, []).append(turn)
        days = sorted(by_day.items())
        return [turn for day, each in days for turn in self._add_to(day, each, today)]

    def _add_to(self, day: str, turns: list[Turn], today: str) -> list[Turn]:
        with self._writing():
            known, new = self.turns(day), []
            ids = {turn.id for turn in known}
            recorded = {(turn.session, turn.time, turn.message) for turn in known}
            for turn in turns:
                if (key := (turn.session, turn.time, turn.message)) not in recorded:
                    while turn.id in ids:  # six digits collide about once in a busy year
                        turn = replace(turn, id=id_for(day, turn.id))
                    recorded.add(key)
                    ids.add(turn.id)
                    new.append(turn)
            if not new:
                return []
            is_over = day < today and not self._path(day, is_open=True).exists()
            is_closed = is_over or self._path(day, is_open=False).exists()
            in_order = sorted([*known, *new], key=lambda t: datetime.datetime.fromisoformat(t.time))
            if known and len(new) == 1 and in_order[-1] is new[0] and not is_closed:
                self._append(new[0])  # as a server's clients send them, one at a time
                return new
            self._note_pending(f"{day}+")
            lines = b"".join(map(_json_line, in_order))
            replace_file(self._path(day, is_open=not is_closed), lines)
        return new

    def is_behind(self, today: str) -> bool:
        """Whether `catch_up` has anything to do. It is quick, and takes no lock."""
        if self._open_before(today) or self.place.needs_new_folder():
            return True
        has_work = self._pending.exists() or bool(self.place.former_in_reach())
        return has_work and self.place.is_in_reach()

    def catch_up(self, today: str) -> None:
        """Closes earlier days, moves the transcripts if need be, and brings them up to date."""
        if self.is_behind(today):
            with self._writing():
                self._close_days_before(today)

    def remove(self, days: Iterable[str], should_remove: Callable[[Turn], bool]) -> list[str]:
        """Deletes the matching turns, and returns the paths of the files that this changes."""
        paths: list[Path] = []
        with self._writing():
            journals = self.days()
            for day in filter(journals.__contains__, days):
                turns = self.turns(day)
                for person in {turn.person for turn in turns if should_remove(turn)}:
                    self._note_pending(f"{day}/{person}")
                    path = self.transcript(day, person)
                    paths += path, *path.parent.glob(f"{day}*.md"), self.transcripts.page(person)
                if kept := [turn for turn in turns if not should_remove(turn)]:
                    replace_file(journals[day], b"".join(map(_json_line, kept)))
                else:
                    delete_file(journals[day])
        return list(dict.fromkeys(map(str, paths)))

    def unreached(self) -> list[Path]:
        """The folders whose transcripts could not be brought in step with the journal."""
        return ([self.place.path] if self._pending.exists() else []) + self.place.former()

    def summarise(self, day: str, person: str, summary: str) -> bool:
        """Puts the agent's summary on the person's page of days. False if it has no place there."""
        line = shortened(" ".join(mask(printable(summary)).split()), _SUMMARY_CHARS)
        with self._writing():
            has_turns = any(turn.person == person for turn in self.turns(day))
            if is_possible := bool(line) and has_turns and self.place.is_in_reach():
                self.transcripts.summarise(day, person, line)
        return is_possible

    def drop_copied_questions(self) -> None:
        """Rewrites the older journals in which a turn has a copy of the question before it."""
        with self._writing():
            for day, path in self.days().items():
                if re.search(rb'"asked": "[^"]', path.read_bytes()):
                    replace_file(path, b"".join(map(_json_line, self.turns(day))))

    def mask_again(self) -> None:
        """Applies the current masking rules to turns that were recorded under older ones."""
        if self._masked.exists() or not self.days():
            return
        with self._writing():
            for day, path in self.days().items():
                if (lines := b"".join(map(_json_line, self.turns(day)))) != path.read_bytes():
                    replace_file(path, lines)
            if self.place.is_in_reach():
                self.transcripts.mask()
                self._masked.touch(0o600)

    def _path(self, day: str, *, is_open: bool) -> Path:
        return self._folder / f"{day}{'.open' * is_open}.jsonl"

    def _open_before(self, today: str) -> list[str]:
        return [day for day, path in self.days().items() if day < today and ".open" in path.name]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Holds the journal's lock. Before and after, it brings the transcripts up to date."""
        with locked(self._data, "recall-journal", 10, "Another program is writing the journal."):
            self.make_folder()
            self.place = TranscriptsFolder(self._profile)  # another process may have moved them
            # No fault of their folder may cost a turn. The updates stay pending.
            with suppress(OSError):
                self._move_transcripts()
                self._apply_pending()
            yield
            with suppress(OSError):
                self._apply_pending()

    def _note_pending(self, *lines: str) -> None:
        append_lines(self._pending, "".join(f"{line}\n" for line in lines).encode())

    def _move_transcripts(self) -> None:
        if self.place.needs_new_folder():
            # What cannot be brought along is rebuilt. What is there already may be out of date.
            self._note_pending(*(f"{day}+" for day in self.days().keys() - self.transcripts.days()))
            self.place.make_new_folder()
            self._note_pending(*(f"{day}+" for day in self.transcripts.days()))
        for path in self.place.former_in_reach() if self.place.is_in_reach() else ():
            old = Transcripts(path, lists_days=False)
            self._note_pending(*(f"{day}+" for day in old.days() & self.transcripts.days()))
            self.transcripts.take_from(old, self.turns)
            self.place.remove_former(path)

    def _apply_pending(self) -> None:
        if not (self._pending.exists() and self.place.is_in_reach()):
            return
        pending, transcripts = _PENDING.findall(self._pending.read_text("utf-8")), self.transcripts
        by_day: dict[str, set[str]] = {}
        for day, mark in pending:
            by_day.setdefault(day, set()).add(mark)
        for day, marks in sorted(by_day.items()):
            turns = self.turns(day)
            if marks != {"."}:  # a folder that was put back from a backup may have old turns too
                transcripts.keep_only(day, turns)
            for person in (mark[1:] for mark in marks if mark.startswith("/")):
                transcripts.drop_summary(day, person)
            if marks & {"", "+"}:  # otherwise a turn that is missing was deleted by the person
                transcripts.add_missing(day, turns, may_be_torn="" in marks)
            if self._path(day, is_open=False).exists():
                transcripts.close(day, turns)
        delete_file(self._pending)

    def _close_days_before(self, today: str) -> None:
        for day in self._open_before(today):
            self._note_pending(f"{day}.")
            rename_file(self._path(day, is_open=True), self._path(day, is_open=False))


def _masked_again(turn: Turn) -> Turn:
    return replace(
        turn,
        message=mask(turn.message),
        reply=mask(turn.reply),
        tools=[(name, mask(result)) for name, result in turn.tools],
        calls=[kept_call(c["tool"], c["arguments"], failed=c["failed"]) for c in turn.calls],
        enclosed=mask(turn.enclosed),
    )


def _json_line(turn: Turn) -> bytes:
    return json.dumps(asdict(turn), ensure_ascii=False).encode(errors="replace") + b"\n"


def turns_in(journal: Path) -> Iterator[Turn]:
    for line in journal.read_bytes().split(b"\n"):
        with suppress(ValueError, TypeError, AttributeError):  # a line that a kill cut short
            saved = json.loads(line)
            saved.pop("asked", None)  # in older journals, a copy from the reply before
            yield Turn(**saved)
