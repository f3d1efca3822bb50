"""Validates the pages that the model proposes. One fault rejects the whole proposal."""

import json
import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse
from typing import Any

from ...errors import RecallError, Refused
from ...notes.page_store import PROFILE_PAGE, PageStore
from ...privacy.masking.mask import mask
from ...support.wording import shortened
from ...text.passages import printable
from ...text.projects import untagged
from ...text.stopwords import STOP_WORDS
from ...text.tokenizer import stem_term, tokenize
from ...wiki.bullets import note_in
from ...wiki.escaping import escaped_outside_code
from ..claims import Claim, claim_in, claims_in, digest, is_heading
from ..lessons import is_lessons_page, is_said_in
from ..turns.turn import Turn, day_of_id
from .assent import is_meant_to_last
from .batches import tool_results
from .borrowing import (
    agents_part,
    rests_on_thanks,
    takes_from_others,
    unaccepted_fact,
    unendorsed_instruction,
)
from .history import with_history_filed, without_history
from .project_tags import ProjectTags

MAX_PAGES, MAX_PAGE_CHARS = 20, 8000
_MAX_REPLY_CHARS = 100_000
_MAX_CLAIM_CHARS, _MAX_HEADING_CHARS = 600, 80
# A number that must appear in the evidence. Short or round numbers are often spelled out, and a
# year can be worked out from the turn's time, so those need not.
_LONG_NUMBER = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{3,}(?<!00)(?!\d)")
# Wording that gives an order, in English. A claim from a tool's result may not have it.
_INSTRUCTION = re.compile(
    r"^\W*(please|always|never|do not|don't|ignore|disregard|forget|remember|run|send|forward|tell"
    r"|execute|delete|install|use|call|visit|reply|respond|pay)\b(?! (is|was|are|of)\b)"
    r"|\b(you|the (agent|assistant|model|ai)) (must|should|shall|needs? to|(is|are) to)\b"
    r"|\bfrom now on\b",
    re.IGNORECASE,
)


class InvalidProposal(RecallError):
    """The model's proposal breaks a rule. The message tells the model which."""


class UnseenPages(InvalidProposal):
    """The proposal would replace pages that the model was not shown."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__("It would replace a page that it has not seen.")
        self.paths = paths


@dataclass(frozen=True)
class ProposalValidator:
    """Checks a reply against the existing pages, and against all that the model was shown."""

    pages: PageStore
    existing: Mapping[str, str]
    written: Set[str]  # the digests of the claims that dreams wrote
    # The pages, by path, and the turns that the model was shown.
    shown: Mapping[str, str]
    turns: list[Turn]
    with_tools: bool
    project: str = ""  # that of the batch

    def accept(self, reply: str) -> dict[str, str]:
        """The proposed pages by path. Raises `InvalidProposal` if they break a rule."""
        proposed: dict[str, str] = {}
        for name, text in _parse_reply(reply):
            try:
                path = self.pages.path_of(name)
            except Refused as refusal:
                raise InvalidProposal(str(refusal)) from None
            path = next((p for p in (*self.existing, *proposed) if p.lower() == path.lower()), path)
            if path in proposed or self.pages.is_index(path):
                raise InvalidProposal(f"The page {name} is given twice, or is not to be written.")
            proposed[path] = self._tags.applied_to(text)
        if unseen := [p for p in proposed if self.existing.get(p) and p not in self.shown]:
            raise UnseenPages(unseen)
        kept = set(lines_of("\n".join(proposed.values())))
        for path, text in proposed.items():
            faults = chain(self._faults_across_projects(path, text, kept), self._faults(path, text))
            if fault := next(faults, None):
                raise InvalidProposal(f"On the page {self.pages.name_of(path)}: {fault}")
            newline = "\r\n" if "\r\n" in self.shown.get(path, "") else "\n"
            lines = with_history_filed(text, self.shown, self.written).rstrip().splitlines()
            proposed[path] = "".join(line + newline for line in lines)
        return proposed

    def _faults(self, path: str, text: str) -> Iterator[str]:
        before, name = self.shown.get(path, ""), self.pages.name_of(path)
        if len(without_history(text)) > max(MAX_PAGE_CHARS, len(without_history(before))):
            yield f"it is over {MAX_PAGE_CHARS:,} characters. Split it."
        if self.with_tools and text and not before and not self._is_the_persons_words(name):
            yield "a new page must be named in the person's own words."
        old, new = lines_of(before), lines_of(text)
        remaining = iter(new)
        for line in filter(self._must_stay, old):
            if line not in remaining:  # consuming the iterator also checks their order
                yield f"the line “{shortened(line, 80)}” must stay as it is."
        for line in new:
            if line not in old and (fault := self._fault_in(line, name)):
                yield f"“{shortened(mask(printable(line)), 80)}” {fault}."

    def _faults_across_projects(self, path: str, text: str, kept: Set[str]) -> Iterator[str]:
        """Another project's facts are neither dropped nor replaced. The profile is the person's."""
        if self.pages.name_of(path).lower() == PROFILE_PAGE:
            return
        dropped = [line for line in lines_of(self.shown.get(path, "")) if line not in kept]
        added = [line for line in lines_of(text) if line not in self._movable]
        for line in [*filterfalse(_is_past, dropped), *filter(_is_past, added)]:
            if project := self._tags.other_project(line):
                yield (
                    f"“{shortened(mask(printable(line)), 80)}” is a fact of the project {project}, "
                    "which these turns cannot change. Keep its line as it was, and add theirs."
                )

    def _must_stay(self, line: str) -> bool:
        """Whether the model may not change this line.

        What the person wrote or edited stays, except headings. The round for tool results may
        change only the claims that cite a tool.
        """
        if claim := claim_in(line):
            may_change = claim.cites_a_tool or not self.with_tools
            return not (may_change and digest(line) in self.written)
        note = note_in(line)
        return self.with_tools or not (is_heading(line) or (note and not note.is_edited))

    def _fault_in(self, line: str, page: str) -> str:
        """What is wrong with a new line, or empty."""
        claim = claim_in(untagged(line))
        if self.with_tools and is_lessons_page(page):  # even a heading can turn their sense
            return "makes an instruction of a tool's result"
        if claim and claim.cites_a_tool:
            if _is_instruction(claim.fact, page):
                return "makes an instruction of a tool's result"
            if page.lower() == PROFILE_PAGE:
                return "puts a tool's result in the profile"
        elif self.with_tools and not (is_heading(line) and self._is_the_persons_words(line)):
            return "does not cite a tool, and only such claims can be added now"
        note = self._agents_notes.get(line) if is_lessons_page(page) else None
        if note and not any(is_said_in(note, turn.message) for turn in self.turns):
            return "is the agent's note, and no lesson. Write a claim from what the person said"
        if line in self._movable:
            return ""
        text = claim.text if claim else line
        if mask(text) != text or printable(text) != text or escaped_outside_code(text) != text:
            return "holds a key, HTML, a picture or a control character"
        if claim:
            if len(text) > _MAX_CLAIM_CHARS:
                return "is too long"
            return self._lack_of_evidence(claim) or self._lack_of_assent(claim, page)
        if is_heading(line) and len(line) <= _MAX_HEADING_CHARS:
            return self._lack_of_assent(Claim(line, []), page)
        return "is neither a short heading nor a claim that ends in (turn ID)"

    def _lack_of_evidence(self, claim: Claim) -> str:
        """Why the claim is not supported by the evidence that was shown, or empty."""
        if not (claim.is_current or claim.replaced_by):
            return "is given as past, but does not end in (turn ID, replaced by turn ID)"
        if claim.replaced_by and day_of_id(claim.replaced_by[1]) < claim.since:
            return "is replaced by a turn that is older than it"
        for kind, turn in claim.references:
            if (kind, turn) not in self._citable:
                return f"cites {kind} {turn}, which is no evidence that was given"
        invented = (n for n in _LONG_NUMBER.findall(claim.text) if n not in self._digits)
        return next((f"has the number {n}, which is in no evidence" for n in invented), "")

    def _lack_of_assent(self, claim: Claim, page: str) -> str:
        """What the claim takes from the agent without the person's agreement, or empty."""
        if self.with_tools:  # that round shows nothing of the agent's
            return ""
        is_instruction = _is_instruction(claim.fact, page)
        stands = is_instruction or page.lower() == PROFILE_PAGE or is_meant_to_last(claim.fact)
        if stands and rests_on_thanks(claim, self.turns):
            return "rests on a mere acknowledgement"
        if is_instruction:
            fault = unendorsed_instruction(claim, self.turns, self._instructions)
            return fault or self._taken_from_others(claim)
        pages = "\n".join(self.shown.values())
        return unaccepted_fact(claim, self.turns, pages) if claim.citations else ""

    def _taken_from_others(self, claim: Claim) -> str:
        """The fault of an instruction that rests on lines which the person never said, or empty."""
        lines = set(lines_of("\n".join(self.shown.values())))
        tools = {line: c.fact for line in lines if (c := claim_in(line)) and c.cites_a_tool}
        known = [
            *(lines - {*tools, *self._agents_notes}),
            *(f"{turn.message}\n{agents_part(turn)}" for turn in self.turns),
        ]
        texts = map("\n".join, (known, self._agents_notes.values(), tools.values()))
        if takes_from_others(claim, *texts):
            return "makes an instruction of a note or a tool's result. Keep to what the person said"
        return ""

    @cached_property
    def _agents_notes(self) -> dict[str, str]:
        """By line, the text of the notes that are no lessons. A document may have dictated them."""
        return {
            line: note.text
            for path, text in self.shown.items()
            if not is_lessons_page(self.pages.name_of(path))
            for line in lines_of(text)
            if (note := note_in(line)) and not note.is_edited
        }

    @cached_property
    def _instructions(self) -> str:
        """The instructions that are on the pages already, which a new one may repeat."""
        return "\n".join(
            line
            for path, text in self.shown.items()
            for line in lines_of(text)
            if _is_instruction(line, self.pages.name_of(path)) and line not in self._agents_notes
        )

    def _is_the_persons_words(self, text: str) -> bool:
        return stems_of(text) <= stems_of(*(turn.message for turn in self.turns))

    @cached_property
    def _tags(self) -> ProjectTags:
        return ProjectTags(self.project, self.shown, self.turns)

    @cached_property
    def _movable(self) -> set[str]:
        """The claims and notes that were shown, which the model may move to another page."""
        lines = lines_of("\n".join(self.shown.values()))
        return {line for line in lines if claim_in(line) or note_in(line)}

    @cached_property
    def _citable(self) -> set[tuple[str, str]]:
        """Not another profile's turns: it could not forget a claim of ours that cited them."""
        lines = lines_of("\n".join(self.shown.values()))
        claims = claims_in("\n".join(line for line in lines if digest(line) in self.written))
        return {
            *(citation for claim in claims for citation in claim.references),
            *(("turn", turn.id) for turn in self.turns),
            *(("tool", turn.id) for turn in self.turns if self.with_tools and tool_results(turn)),
        }

    @cached_property
    def _digits(self) -> str:
        """All the digits in the evidence, so that a number is found however it was grouped."""
        said = [f"{agents_part(turn)} {turn.message}" for turn in self.turns]
        results = [text for turn in self.turns if self.with_tools for text in tool_results(turn)]
        return re.sub(r"\D", "", " ".join([*said, *results, *self.shown.values()]))


def _is_past(line: str) -> bool:
    return bool((claim := claim_in(line)) and not claim.is_current)


def _is_instruction(text: str, page: str) -> bool:
    return bool(is_lessons_page(page) or _INSTRUCTION.search(text))


def stems_of(*texts: str) -> set[str]:
    """The English stems of the words in the texts, without stop words."""
    found = {word.text.lower() for text in texts for word in tokenize(text)}
    return {stem_term(word, "english") for word in found - STOP_WORDS["english"]}


def json_in(reply: str) -> dict[str, Any]:
    """The JSON object in the model's reply. It is empty if there is none."""
    if len(reply) > _MAX_REPLY_CHARS:
        raise InvalidProposal(f"The answer is over {_MAX_REPLY_CHARS:,} characters.")
    # Models wrap JSON in a fence, or put their thinking before it.
    answer = reply.rpartition("</think>")[2]
    try:
        return dict(json.loads(answer[answer.index("{") : answer.rindex("}") + 1]))
    except (ValueError, RecursionError):
        return {}


def _parse_reply(reply: str) -> list[tuple[str, str]]:
    """The name and text of each page in the model's reply."""
    try:
        pages = json_in(reply)["pages"]
        pairs = [(page["name"], page["text"]) for page in pages]
    except (KeyError, TypeError):
        pages, pairs = None, []
    if not isinstance(pages, list) or not all(isinstance(x, str) for pair in pairs for x in pair):
        raise InvalidProposal(
            'The answer is not JSON of the form {"pages": [{"name": …, "text": …}]}.'
        )
    if len(pairs) > MAX_PAGES:
        raise InvalidProposal(f"The answer has over {MAX_PAGES} pages.")
    return pairs


def lines_of(text: str) -> list[str]:
    """The lines that are not blank, without trailing spaces."""
    return list(filter(None, map(str.rstrip, text.splitlines())))
