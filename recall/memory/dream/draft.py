"""Consolidates batches of turns into one person's pages, in memory, by asking the model."""

import json
import re
from collections.abc import Callable

from ...notes.page_store import PageStore
from ...notes.staleness import StalenessChecker
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...store.choices import load_choices
from ...support.paths import display_path
from ...support.wording import shortened
from ...text.projects import project_of
from ...wiki.bullets import note_in
from ..claims import claim_in, digest, heading_digest, is_heading
from ..forgetting.withdrawn import withdrawals
from ..mirror.folder import is_imported
from ..state import State
from ..turns.turn import TURN_ID, Turn
from .batches import for_model, tool_results
from .evidence import EarlierTurns
from .lookups import MAX_LOOKUPS, Lookups
from .newer_facts import NewerFacts
from .prompts import instructions
from .returning_claims import ReturningClaims
from .selection import PageSelector, Selection
from .validation import InvalidProposal, ProposalValidator, UnseenPages, lines_of

# Takes chat messages, and returns the model's reply.
Model = Callable[[list[dict[str, str]]], str]

_REPLY_CHARS, _NAMES_CHARS, _PURPOSE_CHARS = 32_000, 6000, 4000
_MAX_SHOWN_PAGE_CHARS = 16_000
_MAX_TRIES = 3
# Ids and checksums that recall wrote, which masking could mistake for keys.
_OWN_IDS = re.compile(rf"{TURN_ID}|<!-- recall [0-9a-f. ]* -->")


class Draft:
    """One person's pages as a pass has changed them so far. commit.py saves them."""

    def __init__(self, profile: Profile, person: str, purpose: str, state: State) -> None:
        self.profile, self.pages, self.purpose = profile, PageStore(profile, person), purpose
        self.checked, self.written = state.checked, state.written
        self.withdrawals = withdrawals(profile, person)
        # The pages by path: as they are on the disk, and as the pass has changed them.
        self.before = self.pages.texts()
        self.texts = dict(self.before)
        self.consulted: set[str] = set()  # the ids of the earlier turns that the model saw

    def showable(self) -> list[str]:
        """The paths of the pages that the model may see, and therefore replace.

        A page is shown whole or not at all, so one that is too long or holds a secret is left out.
        """
        choices = load_choices(self.profile.data)
        return [
            path
            for path, text in self.texts.items()
            if 0 < len(text) <= _MAX_SHOWN_PAGE_CHARS
            and not (self.pages.is_index(path) or is_imported(self.profile, path))
            and not choices.is_forgotten(path)
            and mask(display_path(bare := _OWN_IDS.sub("", text))) == bare
        ]

    def unchecked(self, showable: list[str]) -> list[str]:
        """Those of the pages that have changed since the model last saw them."""
        return [p for p in showable if self.checked.get(p) != digest(self.texts[p])]

    def consolidate(self, turns: list[Turn], model: Model) -> None:
        """Consolidates what the person said, and then, in a second round, what tools returned."""
        self._ask(turns, model, with_tools=False)
        if with_results := list(filter(tool_results, turns)):
            self._ask(with_results, model, with_tools=True)

    def accept(self, pages: dict[str, str]) -> None:
        """Accepts new texts by path, and records their new claims and headings as a dream's."""
        old = {line for text in self.texts.values() for line in text.splitlines()}
        lines = (line for text in pages.values() for line in text.splitlines())
        self.written.update(digest(line) for line in lines if claim_in(line) and line not in old)
        for path, text in pages.items():
            added = set(lines_of(text)) - set(lines_of(self.texts.get(path, "")))
            headings = filter(is_heading, added)
            self.written.update(heading_digest(self.pages.name_of(path), h) for h in headings)
        self.texts |= pages

    def _ask(self, turns: list[Turn], model: Model, *, with_tools: bool) -> None:
        """Asks the model until it gives a valid proposal, telling it each time what was wrong.

        Before that it may ask for pages and turns, but not once it has seen a tool's result.
        """
        paths = {self.pages.name_of(path): path for path in self.showable()}
        unchecked = [self.pages.name_of(path) for path in self.unchecked([*paths.values()])]
        selector = PageSelector(
            {name: self.texts[p] for name, p in paths.items()}, unchecked, turns
        )
        earlier = EarlierTurns(self.profile, self.pages.person, turns, self.withdrawals)
        lookups = Lookups(paths, left=0 if with_tools else MAX_LOOKUPS)
        are_old, tries_left = any(turn.is_imported for turn in turns), _MAX_TRIES
        project = turns[0].project if turns else self.profile.settings.project
        has_projects = bool(project) or any(map(project_of, self.texts.values()))
        task = instructions(with_tools=with_tools, are_old=are_old, has_projects=has_projects)
        system = _message("system", task)
        retry: list[dict[str, str]] = []
        while True:
            selection = selector.select(lookups.pages)
            shown = {paths[name]: self.texts[paths[name]] for name in selection.whole}
            changed = "\n".join(shown.get(paths[name], "") for name in unchecked)
            evidence = [] if with_tools else earlier.evidence(changed, lookups.queries)
            request: dict[str, object] = {"project": project} if has_projects else {}
            request |= self._request(shown, selection, turns, evidence, lookups, with_tools)
            sent = json.dumps(request, ensure_ascii=False, indent=1)
            reply = model([system, _message("user", sent), *retry])
            validator = ProposalValidator(
                self.pages, self.texts, self.written, shown, evidence + turns, with_tools, project
            )
            try:
                if lookups.take(reply):
                    retry = []
                    continue
                proposed = validator.accept(reply)
                if are_old:
                    NewerFacts(self.profile, turns).check(self.texts, proposed)
            except InvalidProposal as error:
                if not (tries_left := tries_left - 1):
                    raise
                retry = [
                    _message("assistant", reply[:_REPLY_CHARS] or "…"),
                    _message("user", f"Nothing was saved. {error} Answer again, in full."),
                ]
                # If it would replace pages that it has not seen, ask again with them shown.
                if isinstance(error, UnseenPages) and set(error.paths) <= set(paths.values()):
                    lookups.pages[:0], retry = map(self.pages.name_of, error.paths), []
            else:
                returning = ReturningClaims(self.pages, self.texts, self.withdrawals)
                self.accept(returning.taken_from(proposed))
                self.checked |= {path: digest(self.texts[path]) for path in shown | proposed}
                self.consulted.update(turn.id for turn in evidence)
                return

    def _request(
        self,
        shown: dict[str, str],
        selection: Selection,
        turns: list[Turn],
        evidence: list[Turn],
        lookups: Lookups,
        with_tools: bool,
    ) -> dict[str, object]:
        """What the model is sent. prompts.py describes its keys."""
        name = self.pages.name_of
        request: dict[str, object] = {
            "purpose": shortened(mask(display_path(self.purpose)), _PURPOSE_CHARS),
            "pages": {name(path): text for path, text in shown.items()},
            "other_pages": shortened(", ".join(selection.others), _NAMES_CHARS),
            "turns": [
                for_model(turn, with_tools=with_tools, after=turns[:n])
                for n, turn in enumerate(turns)
            ],
        }
        if not with_tools:
            claims = filter(claim_in, "\n".join(shown.values()).splitlines())
            request["edited_by_the_person"] = [c for c in claims if digest(c) not in self.written]
            checker, check = StalenessChecker(self.profile), {}
            for path in self.unchecked([*shown]):
                stale = checker.stale(filter(None, map(note_in, shown[path].splitlines())))
                check[name(path)] = [f"{note.text}: {reason}" for note, reason in stale]
            request["check"] = check
            request["evidence"] = [for_model(turn, with_tools=False) for turn in evidence]
            request["lines_of_other_pages"] = selection.lines
            request |= lookups.for_model(selection.whole)
        return request


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}
