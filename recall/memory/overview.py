"""Shows a person their own memory: the pages, a cited turn, and what the last dream changed."""

from collections.abc import Mapping
from typing import Any

from ..errors import Refused
from ..notes.page_store import PROFILE_PAGE, PageStore
from ..operations.gate import Gate
from ..privacy.masking.mask import mask
from ..profile import Profile
from ..support.paths import display_path, folded
from ..support.wording import local_time
from ..wiki.escaping import unescaped
from .dream import commit
from .forgetting.corrections import fact_key
from .forgetting.forget_claims import claims_to_lose
from .lessons import is_lessons_page
from .page_lines import PageLine, page_lines
from .state import entries, load_state, pending
from .turns.journal import Journal
from .turns.turn import day_of_id


def remembered_pages(profile: Profile) -> dict[str, Any]:
    """Every page that says anything: the profile, the lessons, and then the others by name."""
    store, written = PageStore(profile, profile.person), load_state(profile).written
    pages = [
        {"name": store.name_of(path), "path": path, "lines": lines}
        for path, text in sorted(
            _shown(store, store.texts()).items(), key=lambda page: _rank(store.name_of(page[0]))
        )
        if (lines := [line._asdict() for line in page_lines(text, written)])
    ]
    return {"pages": pages}


def cited_turn(profile: Profile, turn_id: str) -> dict[str, Any]:
    """What was said in one of the person's turns."""
    journal = Journal(profile)
    for turn in journal.turns(day_of_id(turn_id)):
        if (turn.id, turn.person) == (turn_id, profile.person):
            transcript = str(journal.transcript(turn.day, turn.person))
            if refusal := profile.policy.refusal(transcript):
                raise Refused(refusal.sentence(transcript))
            Gate(profile).require_to_open(transcript)
            fields = "id", "time", "platform", "message", "reply", "enclosed", "tools"
            return {"turn": {name: getattr(turn, name) for name in fields}}
    return {"turn": None}


def lost_with_turn(profile: Profile, turn_id: str) -> dict[str, Any]:
    """The claims that forgetting a turn would delete."""
    store = PageStore(profile, profile.person)
    lost = claims_to_lose(store, {turn_id}, load_state(profile).written)
    shown = _shown(store, {path: "" for path, _ in lost})
    claims = [
        {"page": store.name_of(path), "text": mask(display_path(unescaped(claim.fact)))}
        for path, claim in lost
        if path in shown
    ]
    return {"claims": claims}


def last_dream(profile: Profile) -> dict[str, Any]:
    """The person's last pass that can be undone, their waiting turns, and any failure."""
    commit.recover(profile)
    state, change = load_state(profile), commit.last_pass(profile)
    failed_at, reason = state.problems.get(profile.person, (0, ""))
    return {
        "dream": change and _changes(PageStore(profile, profile.person), change),
        "has_dreamt": any(turn.id in state.folded for turn in entries(profile)),
        "turns_pending": len(pending(profile, state)),
        "problem": {"time": local_time(failed_at), "reason": mask(reason)} if reason else None,
    }


def _changes(store: PageStore, change: commit.Pass) -> dict[str, Any]:
    before, after = _facts(store, change.before), _facts(store, change.after)
    gone = {key: line for key, line in before.items() if key not in after}
    new = {key: line for key, line in after.items() if key not in before}
    # A fact that moved to another page, or only got another link or citation, has not changed.
    was, now = {key[1:] for key in gone}, {key[1:] for key in new}
    arrived = [(key[0], line) for key, line in new.items() if key[1:] not in was]
    facts = {fact for fact, _ in now}
    kinds = {
        "added": [(page, line) for page, line in arrived if not line.is_past],
        "replaced": [(page, line) for page, line in arrived if line.is_past],
        "removed": [(key[0], line) for key, line in gone.items() if key[1] not in facts],
    }
    texts = _shown(store, change.after)
    return {
        "id": change.id,
        "time": local_time(int(change.id) / 1e9),
        "turns": len(change.turns),
        "edited_since": [store.name_of(p) for p, text in texts.items() if store.read(p) != text],
        **{
            kind: [{"page": page, "text": line.text} for page, line in lines]
            for kind, lines in kinds.items()
        },
    }


def _facts(store: PageStore, texts: Mapping[str, str]) -> dict[tuple[str, str, bool], PageLine]:
    """The lines by their page, their fact, and whether that is past."""
    return {
        (store.name_of(path), fact_key(line.text), line.is_past): line
        for path, text in _shown(store, texts).items()
        for line in page_lines(text, set())
    }


def _shown(store: PageStore, texts: Mapping[str, str]) -> dict[str, str]:
    """The texts without the index page, and those that may not be read."""
    gate, policy = Gate(store.profile), store.profile.policy
    return {
        path: text
        for path, text in texts.items()
        if not (store.is_index(path) or gate.forgotten(path))
        and not (policy.refusal(path) or gate.refusal(path))
    }


def _rank(name: str) -> tuple[bool, bool, str]:
    return name.lower() != PROFILE_PAGE, not is_lessons_page(name), folded(name)
