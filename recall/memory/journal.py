"""Stores turns in a journal for each day, and writes the day's Markdown transcripts from it.

A journal is `2026-03-14.open.jsonl` until its day is closed, and `2026-03-14.jsonl` after.
Transcripts are what is indexed. Each person has their own.
"""

import datetime
import json
import os
import re
import secrets
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from ..privacy.masking.mask import MASKING_VERSION, mask
from ..profile import CONVERSATIONS, SENDERS, Profile, folder_for
from ..store.atomic_files import locked, make_private, replace_file
from ..support import fs
from .calls import kept_call
from .turn import CLOSING, Turn, id_for, title_for

_FILE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(\.open)?\.jsonl")
_APPEND_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Journal:
    """The recorded turns of all people and days. Writing takes a lock, and survives a kill."""

    def __init__(self, profile: Profile) -> None:
        self._data, self._folder = profile.data, profile.data / "recall-journal"
        self.transcripts = profile.in_data(CONVERSATIONS)
        # This file names the day whose transcripts may differ from its journal.
        self._unfinished = self._folder / "unfinished"
        # This file exists once the current masking rules have been applied to every turn.
        self._masked = profile.data / f"recall-journal.masked-{MASKING_VERSION}"
        # This file exists if all that was ever forgotten from this journal is on record.
        self._tracked = profile.data / "recall-journal.tracked"

    def make_folder(self) -> Path:
        """Creates the journal's folder, and returns it. Nothing else may create it."""
        if not self._folder.exists():
            make_private(self._data)
            self._tracked.touch(0o600)
        make_private(self._folder)
        return self._folder

    def is_from_an_earlier_release(self) -> bool:
        return self._folder.exists() and not self._tracked.exists()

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

    def transcript(self, day: str, person: str) -> Path:
        return Path(folder_for(self.transcripts, person), f"{day}.md")

    def append(self, turn: Turn, today: str) -> str:
        """Records the turn, and returns its new id. A closed day takes none, whatever the clock."""
        with self._writing():
            day = today
            while self._path(day, is_open=False).exists():
                day = str(datetime.date.fromisoformat(day) + datetime.timedelta(days=1))
            if not (path := self._path(day, is_open=True)).exists():
                self._close_days_before(today)
            turn = replace(turn, id=f"{day}-{secrets.token_hex(3)}")
            transcript = self.transcript(day, turn.person)
            make_private(transcript.parent)
            with self._changing(day):
                append_lines(path, _json_line(turn))
                title = "" if transcript.exists() else title_for(day)
                append_lines(transcript, (title + turn.markdown()).encode())
        return turn.id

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
            # The person may have edited a closed day. Such a transcript is only added to.
            edited = self._edited_transcripts(day, known) if is_closed else set()
            with self._changing(day):
                lines = b"".join(map(_json_line, in_order))
                replace_file(self._path(day, is_open=not is_closed), lines)
                self._write_transcripts(day, is_closed=is_closed, spare=edited)
                for path in edited:
                    added = (t.markdown() for t in new if self.transcript(day, t.person) == path)
                    append_lines(path, "".join(added).encode())
        return new

    def close_days_before(self, today: str) -> None:
        """Closes earlier days, and repairs a transcript that a kill left half written."""
        if self._unfinished.exists() or self._open_before(today):
            with self._writing():
                self._close_days_before(today)

    def remove(self, days: Iterable[str], should_remove: Callable[[Turn], bool]) -> list[str]:
        """Deletes the matching turns, and returns the paths of those days' transcripts."""
        paths: list[str] = []
        with self._writing():
            for day in days:
                if not (path := self.days().get(day)):
                    continue
                paths += map(str, self._transcripts_of(day))
                with self._changing(day):
                    if kept := [turn for turn in self.turns(day) if not should_remove(turn)]:
                        replace_file(path, b"".join(map(_json_line, kept)))
                    else:
                        path.unlink()
                    self._write_transcripts(day, is_closed=path != self._path(day, is_open=True))
        return paths

    def drop_copied_questions(self) -> None:
        """Rewrites the older journals in which a turn has a copy of the question before it."""
        with self._writing():
            for day, path in self.days().items():
                if re.search(rb'"asked": "[^"]', path.read_bytes()):
                    replace_file(path, b"".join(map(_json_line, self.turns(day))))

    def mask_again(self) -> None:
        """Applies the current masking rules to turns that were recorded under older ones.

        Transcripts are masked in place, not rebuilt, since a person may have edited a closed day.
        """
        if self._masked.exists() or not self.days():
            return
        with self._writing():
            for day, path in self.days().items():
                if (lines := b"".join(map(_json_line, self.turns(day)))) != path.read_bytes():
                    replace_file(path, lines)
                for transcript in self._transcripts_of(day):
                    text = transcript.read_bytes().decode(errors="surrogateescape")
                    if (masked := "\n## ".join(map(mask, text.split("\n## ")))) != text:
                        replace_file(transcript, masked.encode(errors="surrogateescape"))
            self._masked.touch(0o600)

    def _path(self, day: str, *, is_open: bool) -> Path:
        return self._folder / f"{day}{'.open' * is_open}.jsonl"

    def _open_before(self, today: str) -> list[str]:
        return [day for day, path in self.days().items() if day < today and ".open" in path.name]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Holds the journal's lock, and first repairs what an interrupted writer left."""
        with locked(self._data, "recall-journal", 10, "Another program is writing the journal."):
            self.make_folder()
            if self._unfinished.exists():
                if _FILE_NAME.fullmatch(f"{(day := self._unfinished.read_text())}.jsonl"):
                    self._write_transcripts(day, is_closed=self._path(day, is_open=False).exists())
                self._unfinished.unlink()
            yield

    @contextmanager
    def _changing(self, day: str) -> Iterator[None]:
        """Marks a day as being changed. After a failure the mark stays, for `_writing` to find."""
        self._unfinished.write_text(day)
        yield
        self._unfinished.unlink()

    def _close_days_before(self, today: str) -> None:
        for day in self._open_before(today):
            self._write_transcripts(day, is_closed=True)
            self._path(day, is_open=True).replace(self._path(day, is_open=False))

    def _write_transcripts(self, day: str, *, is_closed: bool, spare: Container[Path] = ()) -> None:
        texts = self._rendered(day, self.turns(day), is_closed=is_closed)
        for path in set(self._transcripts_of(day)).difference(texts):
            path.unlink()
        for path, data in texts.items():
            make_private(path.parent)
            if path not in spare and (not path.exists() or path.read_bytes() != data):
                replace_file(path, data)

    def _edited_transcripts(self, day: str, turns: list[Turn]) -> set[Path]:
        texts = self._rendered(day, turns, is_closed=True)
        return {path for path, data in texts.items() if path.exists() and path.read_bytes() != data}

    def _rendered(self, day: str, turns: list[Turn], *, is_closed: bool) -> dict[Path, bytes]:
        texts: dict[Path, list[str]] = {}
        for turn in turns:
            texts.setdefault(self.transcript(day, turn.person), []).append(turn.markdown())
        return {
            path: "".join([title_for(day), *blocks, CLOSING * is_closed]).encode()
            for path, blocks in texts.items()
        }

    def _transcripts_of(self, day: str) -> list[Path]:
        top = Path(self.transcripts)
        return [*top.glob(f"{day}.md"), *top.glob(f"{SENDERS}/*/{day}.md")]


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


def append_lines(path: Path, data: bytes) -> None:
    """Appends on a new line, even if a kill cut the file's last line short."""
    with open(fs.open(path, _APPEND_FLAGS, 0o600), "a+b") as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            data = data if file.read(1) == b"\n" else b"\n" + data
        file.write(data)
