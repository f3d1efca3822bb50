"""Deletes recorded turns, when the person asks or when they expire."""

import os
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from ...errors import BadArgument
from ...notes.page_store import PageStore, page_lock
from ...notes.sync import index_now
from ...notes.vault import vault_problem
from ...operations import forget
from ...profile import SENDERS, Profile, folder_for, person_in
from ...results import ForgetResult
from ...support import fs
from ...support.paths import display_path, locate, within
from ...support.wording import add_note, listed, plural
from ..archivist.forgetting import forget_drafts
from ..claims import claim_in, digest
from ..dream import commit
from ..queue import Queue
from ..state import TurnSummary, dreams_folder, entries, load_state, save_state
from ..turns import recording
from ..turns.journal import Journal
from ..turns.last_turn import last_turn, mark_gap
from ..turns.started_turns import StartedTurns
from ..turns.transcripts import is_days_page
from ..turns.turn import NAMED_TURN, TURN_ID, day_of_id
from .forget_claims import forget_claims
from .forgotten import editing_forgotten, load_forgotten
from .withdrawn import clear_withdrawals

_MAX_SPARED_LINES = 50
_DAY = r"\d{4}-\d\d-\d\d"


def forget_some(profile: Profile, day: str, session: str) -> ForgetResult:
    """Deletes the turns of a day, a session, or both. An empty argument matches any."""
    sessions = [session]
    if session.lower() == "current" and (speaker := profile.speaker):
        if not speaker.session:
            raise BadArgument("The current session is not known here. Name it by its id.")
        sessions = [speaker.session, *speaker.session_ids]
    return forget_sessions(profile, day, sessions if session else [], _now())


def forget_sessions(
    profile: Profile,
    day: str,
    sessions: Sequence[str],
    asked_at: float,
    spared: Container[str] = (),
) -> ForgetResult:
    """As `forget_some`, but for the turns that are `spared`. Later ones can still be added."""
    with editing_forgotten(profile) as forgotten:
        for each in sessions or [""]:
            forgotten.add_scope(profile, day, each, asked_at)

    def matches(turn: TurnSummary) -> bool:
        is_named = turn.id.startswith(day) and (not sessions or turn.session in sessions)
        return is_named and turn.id not in spared

    return _forget(profile, matches)


def forget_turn(profile: Profile, named: str) -> ForgetResult:
    """Deletes one turn, named by its id or as the "last" of this chat, or the "current" one."""
    named = named.strip().lower()
    if named in ("current", "last"):
        if not (profile.speaker and profile.speaker.session):
            raise BadArgument(f"The {named} turn is not known here. Name it by its id.")
        turn = last_turn(profile) if named == "last" else None
        result = forget_turn(profile, turn.id) if turn else _erase(profile, [])
        if named == "last" and not turn:
            add_note(result, "No record of the turn before was found. Search for an earlier one.")
        # The host's hook sees this result, and does not record the turn that got it.
        add_note(result, "This turn is not recorded.")
        return result
    if not (found := NAMED_TURN.fullmatch(named)):
        raise BadArgument("turn must be one turn's id, such as 2026-03-14-7f3a9c.")
    turns = [turn for turn in _recorded_or_cited(profile) if turn.id.endswith(found[1])]
    if not turns:
        raise BadArgument("No kept turn has that id. Nothing was forgotten.")
    if len(turns) > 1:
        raise BadArgument(f"That fits {listed([turn.id for turn in turns])}. Give the whole id.")
    return _erase(profile, turns)


def forget_named(profile: Profile, target: str) -> ForgetResult | None:
    """Deletes the turns of a transcript or its folder, or a day, session or turn given as path.

    Returns None if the path has nothing to do with conversations.
    """
    journal, path = Journal(profile), locate(target, profile.cwd)
    if within(path := fs.realpath(path), str(journal.place.path)):
        _record_as_forgotten(profile, path)
        return _forget(profile, lambda t: within(str(journal.transcript(t.day, t.person)), path))
    if fs.lexists(path):
        return None
    if re.fullmatch(_DAY, target):
        return forget_some(profile, target, "")
    if re.fullmatch(TURN_ID, target):
        return forget_turn(profile, target)
    is_session = any(entry.session == target for entry in entries(profile))
    return forget_some(profile, "", target) if is_session else None


def forget_all_conversations(profile: Profile, asked_at: float | None = None) -> ForgetResult:
    """Deletes every conversation. In a chat, only those of the speaker."""
    with editing_forgotten(profile) as forgotten:
        forgotten.add_scope(profile, "", "", asked_at or _now())
    if (queue := Queue(profile)).folder.exists():  # from a time when this was a server's client
        queue.remove_turns(lambda entry: not profile.speaker or entry.person == profile.person)
    result = _erase(profile, _recorded_or_cited(profile))
    with page_lock(profile):
        clear_withdrawals(profile)
        if not profile.person:  # a backup may hold claims on turns that have expired
            commit.purge_history(profile)
    if profile.person:
        add_note(
            result,
            "Only this account's conversations are deleted from here. On the machine itself, "
            "`recall forget --conversations` deletes all of them.",
        )
    return result


def forget_all_but_conversations(profile: Profile) -> ForgetResult:
    """Clears the index, and tells the user that conversations are kept."""
    result = forget.forget_all(profile)
    if _recorded_or_cited(profile):
        add_note(
            result,
            "Conversations, and what was remembered of them, are kept. To delete them for good: "
            "`/recall forget conversations`, or `recall forget --conversations`.",
        )
    return result


def expire(profile: Profile, last_day: str) -> None:
    """Deletes the turns up to and including `last_day`. The claims that cite them stay."""
    journal, profile = Journal(profile), profile.without_speaker()
    if days := [day for day in journal.days() if day <= last_day]:
        with editing_forgotten(profile) as forgotten:
            for day in days:
                forgotten.add_scope(profile, day, "", _now())
        ids = {turn.id for day in days for turn in journal.turns(day) if not turn.person}
        with page_lock(profile):
            drafts, _ = forget_drafts(profile, ids, keeps_rejections=True)
        index_now(profile, drafts + journal.remove(days, lambda turn: True))
        with commit.editing_state(profile) as state:
            state.drop(lambda turn: day_of_id(turn) in days)
        forget.erase_removed(profile)


def _record_as_forgotten(profile: Profile, path: str) -> None:
    """Keeps out the turns that would later be added to a transcript, or to a folder of them."""
    top = str(Journal(profile).place.path)
    named = re.fullmatch(rf"({_DAY})\.md", os.path.basename(path))
    person = person_in(top, path)
    is_one_persons = named or (person and path == folder_for(top, person))
    with editing_forgotten(profile) as forgotten:
        if path == top:
            forgotten.add_scope(profile, "", "", _now())
        elif is_one_persons and (not profile.speaker or person == profile.person):
            forgotten.add_person(person, named[1] if named else "", "", _now())


def _recorded_or_cited(profile: Profile) -> list[TurnSummary]:
    """All that can be forgotten: the recorded turns, and expired ones that a claim still cites."""
    turns = {entry.id: entry for entry in entries(profile)}
    if profile.vault and not vault_problem(profile):
        written = load_state(profile).written
        senders = Path(fs.extended(Path(PageStore(profile, "").folder, SENDERS))).glob("*")
        for person in [profile.person] if profile.speaker else ["", *(p.name for p in senders)]:
            lines = "\n".join(PageStore(profile, person).texts().values()).splitlines()
            for line in sorted(lines, key=lambda line: digest(line) not in written):
                for _, turn in claim.references if (claim := claim_in(line)) else ():
                    cited = TurnSummary(turn, "", person, can_consolidate=False)
                    turns.setdefault(turn, cited._replace(is_foreign=digest(line) not in written))
    return list(turns.values())


def _forget(profile: Profile, matches: Callable[[TurnSummary], bool]) -> ForgetResult:
    if not (turns := list(filter(matches, _recorded_or_cited(profile)))):
        StartedTurns(profile).drop(load_forgotten(profile).has)
        raise BadArgument(
            "No kept conversation fits that. Nothing was forgotten, but none that fits will be "
            "imported."
        )
    return _erase(profile, turns)


def _erase(profile: Profile, turns: list[TurnSummary]) -> ForgetResult:
    """Deletes the turns from the files, and then from the index."""
    paths, remarks = _delete(profile, turns)
    StartedTurns(profile).drop(load_forgotten(profile).has)
    index_now(profile, paths)
    result = forget.erase_removed(profile)
    result["files_removed"] = sum(not fs.exists(p) for p in paths if not is_days_page(p))
    result["turns_removed"] = sum(not turn.is_foreign for turn in turns)
    if result["turns_removed"] < len(turns):
        remarks.append("What another profile keeps can only be forgotten there.")
    add_note(result, *remarks)
    return result


def _delete(profile: Profile, turns: list[TurnSummary]) -> tuple[list[str], list[str]]:
    """Deletes the turns from the files. Returns the changed paths, and remarks for the user.

    The journal is changed last, so that a retry after a failure still finds the turns.
    """
    ids, edited, remarks = {entry.id for entry in turns}, [], []
    has_pages = profile.vault and not vault_problem(profile)
    keys, days = {(e.id, e.person) for e in turns}, sorted({entry.day for entry in turns})
    journal = Journal(profile)
    with editing_forgotten(profile) as forgotten:
        recorded = (turn for day in days for turn in journal.turns(day))
        forgotten.add_turns((t for t in recorded if (t.id, t.person) in keys), _now())
    if has_pages:
        commit.recover(profile)
    with page_lock(profile):
        state, spared, waiting = load_state(profile), [], 0
        people = {entry.person for entry in turns} if has_pages else ()
        for each, person in product([profile, *profile.former_memories], people):
            changes = forget_claims(PageStore(each, person), ids, state)
            edited += changes.paths
            spared += changes.spared
            waiting += changes.turns_waiting
        if edited:
            changed = listed([*map(display_path, edited)])
            remarks.append(f"Claims that rested on them were taken from {changed}.")
        if waiting:
            remarks.append(
                f"The next dream folds in again what is said in {plural(waiting, 'other turn')}."
            )
        if spared:
            remarks.append(
                "These lines stay, since you may have written or edited them: "
                f"{listed(spared, _MAX_SPARED_LINES)}."
            )
        if dreams_folder(profile).exists():
            if edited or state.folded & ids:
                commit.purge_history(profile)
            if state.folded & ids and not has_pages:
                remarks.append(
                    "The notes are off or out of reach, and keep what was folded into them."
                )
            state.drop(ids.__contains__)
            state.drop_removed_pages()
            for path in edited:
                state.checked.pop(path, None)
            save_state(profile, state)
        for last in {(entry.person, entry.session): entry for entry in entries(profile)}.values():
            if last.id in ids:
                mark_gap(profile, last.person, last.session)
        drafts, remark = forget_drafts(profile, {entry.id for entry in turns if not entry.person})
        edited, remarks = edited + drafts, [*remarks, remark]
        journal.drop_copied_questions()
        transcripts = journal.remove(days, lambda turn: (turn.id, turn.person) in keys)
    return edited + transcripts, [*remarks, *_left_in_transcripts(journal, turns)]


def _left_in_transcripts(journal: Journal, turns: list[TurnSummary]) -> Iterator[str]:
    """Remarks on what forgetting could not, or may not, take from the transcripts' folders."""
    for folder in journal.unreached():
        yield (
            f"{display_path(str(folder))} cannot be changed now. Its copy goes when recall next "
            "reaches it."
        )
    transcripts, days = journal.transcripts, {(turn.person, turn.day) for turn in turns}
    with suppress(OSError):
        edited = [
            display_path(str(transcripts.path(day, person)))
            for person, day in sorted(days)
            if transcripts.is_edited(day, person, journal.turns(day))
        ]
        if edited and not journal.unreached():
            yield f"What was written by hand stays in {listed(edited)}."
    for person in sorted({person for person, _ in days}):
        with suppress(OSError):
            if noted := transcripts.annotated(person, sorted(d for p, d in days if p == person)):
                page = display_path(str(transcripts.page(person)))
                yield f"What you wrote beside {listed(noted)} stays in {page}."


def _now() -> float:
    return recording.now().timestamp()
