"""Consolidates batches of turns into one person's pages, in memory, by asking the model."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator

from ...notes.page_store import LESSONS_PAGE, PageStore
from ...notes.staleness import StalenessChecker
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...store.choices import load_choices
from ...support.paths import display_path
from ...support.wording import shortened
from ...wiki.bullets import note_in
from ...wiki.links import links_in, name_of
from ..claims import claim_in, claims_in, digest, heading_digest, is_heading
from ..journal import Journal
from ..state import State
from ..turn import TURN_ID, Turn, day_of_id
from ..withdrawn import withdrawals
from .batches import for_model, size_of, tool_results
from .prompts import instructions
from .returning_claims import ReturningClaims
from .validation import InvalidProposal, ProposalValidator, UnseenPages, lines_of, stems_of

# Takes chat messages, and returns the model's reply.
Model = Callable[[list[dict[str, str]]], str]

_PAGES_CHARS, _EVIDENCE_CHARS, _NAMES_CHARS, _PURPOSE_CHARS = 32_000, 8000, 6000, 4000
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

    def showable(self) -> list[str]:
        """The paths of the pages that the model may see, and therefore replace.

        A page is shown whole or not at all, so one that is too long or holds a secret is left out.
        """
        choices = load_choices(self.profile.data)
        return [
            path
            for path, text in self.texts.items()
            if 0 < len(text) <= _MAX_SHOWN_PAGE_CHARS
            and not self.pages.is_index(path)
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
        """Asks the model until it gives a valid proposal, telling it each time what was wrong."""
        showable, system = self.showable(), _message("system", instructions(with_tools=with_tools))
        requested: list[str] = []
        retry: list[dict[str, str]] = []
        for tries_left in reversed(range(_MAX_TRIES)):
            shown = dict(self._select_pages(turns, showable, requested))
            evidence = [] if with_tools else list(self._evidence(shown, showable))
            validator = ProposalValidator(
                self.pages, self.texts, self.written, shown, evidence + turns, with_tools
            )
            request = _message("user", self._request(shown, turns, evidence, with_tools))
            reply = model([system, request, *retry])
            try:
                proposed = validator.accept(reply)
            except InvalidProposal as error:
                if not tries_left:
                    raise
                retry = [
                    _message("assistant", reply[:_PAGES_CHARS] or "…"),
                    _message("user", f"Nothing was saved. {error} Answer again, in full."),
                ]
                # If it would replace pages that it has not seen, ask again with them shown.
                if isinstance(error, UnseenPages) and set(error.paths) <= set(showable):
                    requested, retry = requested + error.paths, []
            else:
                returning = ReturningClaims(self.pages, self.texts, self.withdrawals)
                self.accept(returning.taken_from(proposed))
                self.checked |= {path: digest(self.texts[path]) for path in shown | proposed}
                return

    def _select_pages(
        self, turns: list[Turn], showable: list[str], requested: list[str]
    ) -> Iterator[tuple[str, str]]:
        """The path and text of each page to show, most relevant first, as many as fit.

        Relevance is the summed idf of the stems that a page shares with the turns.
        """
        stems = stems_of(" ".join(turn.message for turn in turns))
        shared = {p: stems & stems_of(f"{self.pages.name_of(p)} {self.texts[p]}") for p in showable}
        document_freq = Counter(term for each in shared.values() for term in each)
        scores = {
            path: sum(math.log(len(showable) / document_freq[term]) for term in each)
            for path, each in shared.items()
        }
        ranked = sorted((p for p in showable if scores[p]), key=scores.__getitem__, reverse=True)
        names = {link.name for path in ranked[:10] for link in links_in(self.texts[path])}
        linked = [p for p in showable if name_of(self.pages.name_of(p)) in {*names, LESSONS_PAGE}]
        room = _PAGES_CHARS
        order = [*requested, *ranked[:10], *linked, *self.unchecked(showable), *ranked, *showable]
        for path in dict.fromkeys(order):
            if len(self.texts[path]) <= room:
                room -= len(self.texts[path])
                yield path, self.texts[path]

    def _evidence(self, shown: dict[str, str], showable: list[str]) -> Iterator[Turn]:
        """The earlier turns that the changed pages cite, newest day first, as many as fit."""
        claims = claims_in("\n".join(shown.get(path, "") for path in self.unchecked(showable)))
        cited = {turn for claim in claims for _, turn in claim.citations}
        room, journal = _EVIDENCE_CHARS, Journal(self.profile)
        for day in sorted({day_of_id(turn) for turn in cited}, reverse=True):
            for turn in journal.turns(day):
                is_wanted = turn.id in cited and turn.person == self.pages.person
                is_wanted = is_wanted and not self.withdrawals.hides(turn)
                if is_wanted and (room := room - size_of(turn)) >= 0:
                    yield turn

    def _request(
        self, shown: dict[str, str], turns: list[Turn], evidence: list[Turn], with_tools: bool
    ) -> str:
        """The JSON that the model is sent. prompts.py describes its keys."""
        name, showable = self.pages.name_of, self.showable()
        others = ", ".join(name(path) for path in showable if path not in shown)
        request: dict[str, object] = {
            "purpose": shortened(mask(display_path(self.purpose)), _PURPOSE_CHARS),
            "pages": {name(path): text for path, text in shown.items()},
            "other_pages": shortened(others, _NAMES_CHARS),
            "turns": [
                for_model(turn, with_tools=with_tools, after=turns[:n])
                for n, turn in enumerate(turns)
            ],
        }
        if not with_tools:
            claims = filter(claim_in, "\n".join(shown.values()).splitlines())
            request["edited_by_the_person"] = [c for c in claims if digest(c) not in self.written]
            checker, check = StalenessChecker(self.profile), {}
            for path in filter(shown.__contains__, self.unchecked(showable)):
                stale = checker.stale(filter(None, map(note_in, shown[path].splitlines())))
                check[name(path)] = [f"{note.text}: {reason}" for note, reason in stale]
            request["check"] = check
            request["evidence"] = [for_model(turn, with_tools=False) for turn in evidence]
        return json.dumps(request, ensure_ascii=False, indent=1)


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}
