"""Is what the model proposes sound? Any fault in it rejects all of it."""

import json
import re
from collections.abc import Iterator, Mapping

from ..errors import RecallError, Refused
from ..notes.note import INDEX_PAGE
from ..notes.pages import Pages
from ..text.masking import mask
from ..text.passages import printable
from ..text.stopwords import EVERYDAY, STOP_WORDS
from ..text.words import stem_term, words
from ..wiki.bullets import note_in
from ..wording import shortened
from .claims import Claim, claim_in, claims_in, is_heading
from .index_page import LESSONS_PAGE
from .turn import Turn

MOST_PAGES, PAGE_CHARS = 20, 8000
_REPLY_CHARS = 100_000
_CLAIM_CHARS, _HEADING_CHARS = 600, 80
_MARKUP = re.compile(r"<[A-Za-z/!?]|!\[|%%")
_ORDER = re.compile(
    r"^\W*(please|always|never|do not|don't|ignore|disregard|forget|remember|run|send|forward|tell"
    r"|execute|delete|install|use|call|visit|reply|respond)\b(?! (is|was|are|of)\b)"
    r"|\b(you|the (agent|assistant|model|ai)) (must|should|shall|needs? to|(is|are) to)\b"
    r"|\bfrom now on\b",
    re.IGNORECASE,
)


class Unsound(RecallError):
    """The model's answer breaks a rule. The message tells it which."""


class Unseen(Unsound):
    """It would replace pages that it was not shown."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__("It would replace a page that it has not seen.")
        self.paths = paths


class Judge:
    def __init__(
        self, pages: Pages, existing: Mapping[str, str], shown: Mapping[str, str], turns: list[Turn]
    ) -> None:
        """`shown` and `turns` are all that the model was given."""
        self._pages, self._existing, self._shown = pages, existing, shown
        self._turns = {turn.id: turn for turn in turns}
        lines = [line.rstrip() for text in shown.values() for line in text.splitlines()]
        self._movable = {line for line in lines if claim_in(line) or note_in(line)}
        claims = [claim for text in shown.values() for claim in claims_in(text)]
        self._cited = {citation for claim in claims for citation in claim.citations}
        lines = [line.rstrip() for text in existing.values() for line in text.splitlines()]
        from_tools = {line for line in lines if (c := claim_in(line)) and c.rests_on_a_tool}
        self._on_pages_from_tools = stems_of(*from_tools)
        said = (f"{turn.time} {turn.message}" for turn in turns)
        self._attested = stems_of(*said, *(line for line in lines if line not in from_tools))
        results = (result for turn in turns for _, result in turn.tools)
        self._hearsay = stems_of(*results, *from_tools, *(turn.reply for turn in turns))

    def accept(self, reply: str) -> dict[str, str]:
        """The proposed pages by path."""
        existing = self._existing
        proposed: dict[str, str] = {}
        for name, text in _parsed(reply):
            try:
                path = self._pages.path_of(name)
            except Refused as refusal:
                raise Unsound(str(refusal)) from None
            path = next((p for p in (*existing, *proposed) if p.lower() == path.lower()), path)
            if path in proposed or self._pages.name_of(path).lower() == INDEX_PAGE:
                raise Unsound(f"The page {name} is given twice, or is not to be written.")
            proposed[path] = text
        if unseen := [path for path in proposed if existing.get(path) and path not in self._shown]:
            raise Unseen(unseen)
        for path, text in proposed.items():
            if fault := next(self._faults(path, text), None):
                raise Unsound(f"On the page {self._pages.name_of(path)}: {fault}")
        return {path: _saved_like(self._shown.get(path, ""), t) for path, t in proposed.items()}

    def _faults(self, path: str, text: str) -> Iterator[str]:
        before = self._shown.get(path, "")
        if len(text) > max(PAGE_CHARS, len(before)):
            yield f"it is over {PAGE_CHARS:,} characters. Split it."
        old, new = ([line.rstrip() for line in each.splitlines()] for each in (before, text))
        rest = iter(new)
        for line in filter(_is_the_persons, old):
            if line not in rest:  # which also holds them to their order
                yield f"the person's own line “{shortened(line, 80)}” must stay as it is."
        is_lessons = self._pages.name_of(path).lower() == LESSONS_PAGE
        for line in new:
            if line and line not in old and (fault := self._fault_in(line, is_lessons)):
                yield f"“{shortened(mask(printable(line)), 80)}” {fault}."

    def _fault_in(self, line: str, is_lessons: bool) -> str:
        claim = claim_in(line)
        if claim and claim.rests_on_a_tool and (is_lessons or _ORDER.search(claim.text)):
            return "makes an instruction of a tool's result"
        if line in self._movable:
            return ""
        text = claim.text if claim else line
        if mask(text) != text or printable(text) != text or _MARKUP.search(text):
            return "holds a key, HTML, a picture or a control character"
        if claim:
            return "is too long" if len(text) > _CLAIM_CHARS else self._unfounded(claim)
        if is_heading(line) and len(line) <= _HEADING_CHARS and len(line.split()) <= 9:
            return ""
        return "is neither a short heading nor a claim that ends in (turn ID)"

    def _unfounded(self, claim: Claim) -> str:
        support = set(self._attested)
        for kind, turn_id in claim.citations:
            turn = self._turns.get(turn_id)
            source = turn and (
                turn.message if kind == "turn" else " ".join(r for _, r in turn.tools)
            )
            if not (source and source.strip()) and (kind, turn_id) not in self._cited:
                return f"cites {kind} {turn_id}, which is no evidence that was given"
            if kind == "tool":
                support |= stems_of(source or "") | self._on_pages_from_tools
        telling = [w for w in words(claim.text) if w.text.lower() not in _SMALL_WORDS]
        borrowed = [w for w in telling if stems_of(w.text) <= self._hearsay - support]
        # Paraphrase borrows a word or two. A name, a number or most of the claim is more than that.
        names = [
            w.text for w in borrowed if w.text[0].isdigit() or (w.start and w.text[0].isupper())
        ]
        if names or 2 * len(borrowed) > len(telling):
            word = names[0] if names else borrowed[0].text
            return f"has “{word}”, which only the agent or an uncited tool said"
        return ""


_SMALL_WORDS = {*STOP_WORDS["english"], *EVERYDAY, "user", "person"}


def _parsed(reply: str) -> list[tuple[str, str]]:
    if len(reply) > _REPLY_CHARS:
        raise Unsound(f"The answer is over {_REPLY_CHARS:,} characters.")
    # Models wrap JSON in a fence, or put their thinking before it.
    answer = reply.rpartition("</think>")[2]
    try:
        pages = json.loads(answer[answer.index("{") : answer.rindex("}") + 1])["pages"]
        pairs = [(page["name"], page["text"]) for page in pages]
    except (ValueError, KeyError, TypeError, RecursionError):
        pages, pairs = None, []
    if not isinstance(pages, list) or not all(isinstance(x, str) for pair in pairs for x in pair):
        raise Unsound('The answer is not JSON of the form {"pages": [{"name": …, "text": …}]}.')
    if len(pairs) > MOST_PAGES:
        raise Unsound(f"The answer has over {MOST_PAGES} pages.")
    return pairs


def _is_the_persons(line: str) -> bool:
    note = note_in(line)
    return bool(line) and not (claim_in(line) or is_heading(line) or (note and not note.is_edited))


def _saved_like(before: str, text: str) -> str:
    end = "\r\n" if "\r\n" in before else "\n"
    return "".join(line + end for line in text.rstrip().splitlines())


def stems_of(*texts: str) -> set[str]:
    found = {word.text.lower() for text in texts for word in words(text)}
    return {stem_term(word, "english") for word in found - STOP_WORDS["english"]}
