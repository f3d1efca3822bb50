"""Takes off one person's pages what rests on turns that are being forgotten."""

import re
from collections.abc import Mapping, Set
from functools import partial
from typing import NamedTuple

from ...notes.page_store import INDEX_PAGE, PageStore
from ...privacy.masking.mask import mask
from ...support.paths import display_path
from ...support.wording import shortened
from ..claims import Claim, Remainder, claim_in, claims_in, digest, without_lines
from ..index_page import build_index_page, is_generated
from ..state import State, save_state
from ..turns.journal import Journal
from ..turns.turn import TURN_ID
from .said_again import Outcome, SaidAgain
from .withdrawn import changing_pages

_QUOTED_CHARS = 120
_CITED_TURN = re.compile(rf"(?:turn|tool) ({TURN_ID})")


class Changes(NamedTuple):
    """What forgetting did to the pages."""

    paths: list[str]
    spared: list[str]  # quotes of the lines that stay because they are the person's
    turns_waiting: int  # the other turns that are to be folded in again


def forget_claims(pages: PageStore, turns: Set[str], state: State) -> Changes:
    """Changes the pages and the state. The caller must hold the lock for writing pages."""
    texts = pages.texts()
    if state.folded.isdisjoint(turns) and turns.isdisjoint(
        _CITED_TURN.findall("\n".join(texts.values()))
    ):
        return Changes([], [], 0)
    outcome = _outcome(pages, texts, turns, state.written)
    waiting = (outcome.turns - turns) & state.folded
    state.folded -= waiting
    state.written.update(digest(claim.line()) for claim in outcome.claims.values() if claim)
    save_state(pages.profile, state)  # first, so that an interruption loses no fact

    def remaining_text(page: str, text: str) -> str:
        return _remainder(page, text, turns, outcome, state.written).text

    edited, spared = [], []
    with changing_pages(pages):
        for path, text in texts.items():
            remainder = _remainder(page := pages.name_of(path), text, turns, outcome, state.written)
            for line in map(mask, map(display_path, remainder.spared)):
                spared.append(f"“{shortened(line, _QUOTED_CHARS)}” in {display_path(path)}")
            if remainder.text != text and pages.change(path, partial(remaining_text, page)):
                edited.append(path)
        edited += rewrite_index_page(pages) if edited else []
    return Changes(edited, spared, len(waiting))


def claims_to_lose(pages: PageStore, turns: Set[str], written: Set[str]) -> list[tuple[str, Claim]]:
    """The claims that forgetting the turns would delete, each with its page's path."""
    texts = pages.texts()
    outcome = _outcome(pages, texts, turns, written)
    written = {*written, *(digest(claim.line()) for claim in outcome.claims.values() if claim)}
    lost = []
    for path, text in texts.items():
        remainder = _remainder(pages.name_of(path), text, turns, outcome, written)
        staying = {claim.text for claim in claims_in(remainder.text)}
        lost += [(path, claim) for claim in claims_in(text) if claim.text not in staying]
    return lost


def rewrite_index_page(pages: PageStore) -> list[str]:
    """Brings a generated index page up to date. Returns its path if it changed."""
    index, listing = pages.path_of(INDEX_PAGE), build_index_page(pages, pages.texts())
    return [index] * pages.change(index, lambda text: listing if is_generated(text) else text)


def _outcome(
    pages: PageStore, texts: Mapping[str, str], turns: Set[str], written: Set[str]
) -> Outcome:
    journal = Journal(pages.profile)
    own = (t for day in journal.days() for t in journal.turns(day) if t.person == pages.person)
    lines = (line for text in texts.values() for line in text.splitlines())
    claims = claims_in("\n".join(line for line in lines if digest(line) in written))
    return SaidAgain(own, turns).outcome(claims)


def _remainder(
    page: str, text: str, turns: Set[str], outcome: Outcome, written: Set[str]
) -> Remainder:
    def key_of(line: str) -> str:
        claim = claim_in(line)
        return claim.line() if claim and digest(line) in written else ""

    def revised(line: str) -> str:
        claim = outcome.claims.get(key_of(line))
        return line.replace(line.strip(), claim.line()) if claim else line

    def is_unwanted(line: str) -> bool:
        return key_of(line) in outcome.claims or not turns.isdisjoint(_CITED_TURN.findall(line))

    text = "".join(map(revised, text.splitlines(keepends=True)))
    return without_lines(page, text, is_unwanted, written)
