"""Makes each turn and claim a result of `recall_search`, and mixes them with the documents."""

import datetime
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter

from ...notes.search import search_all
from ...notes.staleness import StalenessChecker, cited_notes
from ...operations.search import Search, VisibleMatch
from ...profile import Profile
from ...results import Hit, SearchResult
from ...search.term_stats import TermStats
from ...store.filters import Filter
from ...store.schema import PASSAGE_BITS
from ...support.paths import display_path
from ...support.wording import add_note, local_time
from ...text.snippets import snippet
from ..claims import claim_in, is_heading
from ..mirror.folder import is_imported
from ..turns.turn import SPEAKERS
from .ranking import tools_text
from .remembered import Remembered
from .search_ranking import MemorySearch, Result

_WIDTHS = (400, 320, 260, 220)  # of a turn's snippet, by rank. The last is for all the rest.
_CLAIM_CHARS = 700
# Beside documents, each turn or claim counts for this much of the one before it, so that a subject
# that was often talked about cannot crowd out its papers.
_DECAY = 0.93
# The least share of the query that a best result is taken to have, by its words and by meaning.
_MIN_SHARE, _MEANING_SHARE = 0.05, 0.3
_OTHER_WORDING_SHARE = 0.8
_PASSAGES_OF_A_PAGE = 5
_MORE_RECENT = "These are the newest. For earlier ones, give `before` and source conversations."
_NONE_RECENT = "Nothing of that kind is remembered yet. To search the documents, give a query."


def search_with_memory(
    profile: Profile, query: str, also: Sequence[str], limit: int, filters: Filter, explain: bool
) -> SearchResult:
    """Searches documents, notes, turns and claims together."""
    mixer = _Mixer(profile, limit, explain)
    result = search_all(profile, query, also, limit, filters, explain, mixer)
    add_note(result, mixer.note)
    return result


class _Mixer:
    """Memory's part in one search."""

    _memory: MemorySearch

    def __init__(self, profile: Profile, limit: int, explain: bool) -> None:
        self._profile, self._limit, self._explain = profile, limit, explain
        self._checker = StalenessChecker(profile)
        self._own_lines: dict[int, str] = {}  # the snippet of each page that stays, by passage
        self.folder, self.note, self.is_alone = profile.conversations, "", False

    def documents(self, current: Search, found: Iterator[VisibleMatch]) -> Iterator[VisibleMatch]:
        """A page of claims stays a result only if a line that is no claim has the words."""
        self._memory = MemorySearch(self._profile, current)
        reader = self._memory.reader
        self.is_alone = self._memory.is_list and (
            self._memory.is_plain_list or current.filters.inside == self.folder
        )
        for each in () if self.is_alone else found:
            if self._profile.is_conversation(each.file.path):
                continue
            if is_imported(self._profile, each.file.path) and current.query.terms:
                # Each entry has its own passage, and a page has hundreds.
                if each.match.passage and not reader.at(each.match.passage):
                    yield each
                continue
            items = reader.all_in(each.file) if each.file.document in reader.pages else []
            if self._memory.is_list and any(item.date for item in items):
                continue  # they are listed one by one
            if not (items and current.query.terms) or self._move_to_own_lines(current, each):
                yield each

    def mix(self, current: Search, found: list[VisibleMatch], hits: list[Hit]) -> list[Hit]:
        for each, hit in zip(found, hits, strict=True):
            hit["snippet"] = self._own_lines.get(each.match.passage or 0, hit["snippet"])
        results = self._memory.results(self._limit)
        self.note = self._memory.note
        if self.is_alone:
            self.note = _MORE_RECENT * (len(results) > self._limit) if results else _NONE_RECENT
        if not results:
            return hits
        if hits and current.query.terms:
            self._put_on_the_documents_scale(current, found, results)
        replaced = self._memory.reader.replaced_on([r.item for r in results if r.item.turn])
        own = [self._hit(current, result, rank, replaced) for rank, result in enumerate(results)]
        if current.query.terms:
            return sorted(hits + own, key=lambda hit: -hit["score"])
        if not hits:
            return own
        times = [hit["modified"] for hit in hits]
        times += [local_time(self._memory.recent.moment(result.item)) for result in results]
        by_time = sorted(zip(times, hits + own, strict=True), key=itemgetter(0), reverse=True)
        return [hit for _, hit in by_time]

    def _move_to_own_lines(self, current: Search, found: VisibleMatch) -> bool:
        for passage_id in current.ranking.best_passages(found.match, _PASSAGES_OF_A_PAGE):
            passage = current.index.documents.passage(passage_id)
            claims = [item.text for item in self._memory.reader.all_in(found.file)]
            own = [
                line
                for line in passage.text.splitlines()
                # A long claim is cut between passages.
                if not (claim_in(line) or is_heading(line) or _is_part_of(line, claims))
            ]
            shown = snippet("\n".join(own), current.ranking.highlights, passage.language)
            if shown.is_marked:
                found.match.passage, found.match.is_fixed = passage_id, True
                self._own_lines[passage_id] = shown.text
                return True
        return False

    def _put_on_the_documents_scale(
        self, current: Search, found: list[VisibleMatch], results: list[Result]
    ) -> None:
        """The two scores cannot be compared, but the share of the query that each best has can."""
        best = found[0].match
        in_document = {
            stats.term.text.lower()
            for stats in current.ranking.terms
            if stats.is_in_path(found[0].file)
        }
        for scorer in current.ranking.scorers:
            in_document.update(stats.term.text.lower() for stats in scorer.terms_in(best.passage))
        share = _share(current, results[0].words, results[0].parts)
        ratio = share / _share(current, in_document, best.parts)
        if self._memory.asks_for_days and results[0].is_on_named_day:
            ratio = max(ratio, 2 / _DECAY ** len(results))
        scale = ratio * best.score / results[0].score
        for rank, result in enumerate(results, 1):
            result.parts["beside documents"] = result.score * (scale * _DECAY**rank - 1)

    def _hit(self, current: Search, result: Result, rank: int, replaced: Mapping[str, str]) -> Hit:
        item, file = result.item, result.item.file
        passage_id = item.passage or self._first_passage(item)
        hit = Hit(
            path=display_path(file.path),
            name=display_path(os.path.basename(file.path)),
            modified=local_time(file.mtime_ns / 1e9),
            score=round(result.score, 4),
            snippet=_snippet(current, item, _WIDTHS[min(rank, len(_WIDTHS) - 1)]),
            chunk=passage_id % (1 << PASSAGE_BITS),
            where=item.where,
            offset=current.index.documents.passage(passage_id).start,
            date=item.date,
            source=self._profile.source_of(file.path),
        )
        if item.project:
            hit["project"] = item.project
        if turn := item.turn:
            hit["modified"] = local_time(datetime.datetime.fromisoformat(turn.time).timestamp())
            hit["turn"], hit["session"] = turn.id, turn.session
            if self._memory.withdrawals(turn.person).hides(turn):
                add_note(hit, "The user has since withdrawn a fact in this turn.")
            elif turn.id in replaced:
                add_note(hit, f"Partly untrue: a fact in it was replaced on {replaced[turn.id]}.")
            else:
                add_note(hit, "As it was said then; a note may be newer.")
        elif claim := item.claim:
            if claim.citations:
                hit["turn"] = max(turn_id for _, turn_id in claim.citations)
            if not claim.is_current:
                hit["past"] = True
                add_note(hit, f"No longer true: it was replaced on {claim.until}.")
            add_note(hit, "From a tool's result, not the user's words." * claim.cites_a_tool)
            add_note(hit, "Imported from Hermes's memory, not the user's words." * item.is_imported)
            notes = cited_notes(current.index, file) if item.cites_a_document else []
            if warnings := self._checker.warnings(notes, f"- {item.date}: {item.text}"):
                hit["stale"] = True
                add_note(hit, *warnings)
            if state := current.gate.state(file):
                hit["state"] = state
        if "meaning" in result.parts and not result.words:
            add_note(hit, "Found by meaning: it has none of the words.")
        if self._explain:
            hit["explain"] = {label: round(part, 4) for label, part in result.parts.items() if part}
        return hit

    def _first_passage(self, item: Remembered) -> int:
        same = (each for each in self._memory.reader.all_in(item.file) if each.id == item.id)
        return next((each.passage for each in same), (item.file.document or 0) << PASSAGE_BITS)


def _is_part_of(line: str, claims: list[str]) -> bool:
    start = line.strip().removeprefix("- ")[:30]
    return any(start in claim for claim in claims)


def _share(current: Search, words: Collection[str], parts: Mapping[str, float]) -> float:
    """How much of the query, or of its best other wording, these words make up."""

    def of(wording: list[TermStats]) -> float:
        present = [stats for stats in wording if stats.term.text.lower() in words]
        return sum(s.weighted_idf for s in present) / (sum(s.weighted_idf for s in wording) or 1)

    others = (_OTHER_WORDING_SHARE * of(other.sequence) for other in current.ranking.others)
    least = _MEANING_SHARE if parts.get("meaning") else _MIN_SHARE
    return max(least, of(current.ranking.terms), *others)


def _snippet(current: Search, item: Remembered, width: int) -> str:
    """A claim whole, or the best part of each side of a turn, with who said it."""
    cut = partial(snippet, highlights=current.ranking.highlights, language=item.language)
    if not (turn := item.turn):
        # A replaced claim's start says that it is past, so it is never cut off.
        fact = item.claim.fact if item.claim else item.text
        return item.text.removesuffix(fact) + cut(fact, width=_CLAIM_CHARS).text
    message = cut(turn.message, width=max(width // 2, width - len(turn.reply)))
    reply = cut(turn.reply, width=max(width // 2, width - len(turn.message)))
    sides = {SPEAKERS[turn.kind]: message.text, "Agent": reply.text}
    tools = cut(tools_text(turn), width=width // 2)
    if tools.is_marked and not (message.is_marked and reply.is_marked):
        sides["Tools and attachments"] = tools.text
    return " | ".join(f"{who}: {text}" for who, text in sides.items() if text)
