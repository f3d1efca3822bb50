"""Ranks turns and claims for a search, with its filters, operators, named days and meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ...errors import RecallError
from ...notes.preference import Preference
from ...operations.search import Search
from ...profile import Profile
from ...search.query.operators import PREFIX
from ...search.scope import Scope
from ...search.term_stats import TermStats
from ...store.filters import Filter
from ...store.schema import PASSAGE_BITS, File
from ...text.tokenizer import exact_tokens, terms
from ..forgetting.withdrawn import withdrawals
from ..turns.recording import today
from .favoured import gains_of
from .named_days import named_days
from .ranking import QueryTerm, Ranker, tools_text, with_irregular_forms
from .recent import Recent
from .remembered import MemoryReader, Remembered, day_of_file

# Words that ask what was said, and are no part of the subject.
_TALK = re.compile(
    r"\b(?:talk(?:ed|ing)?|discuss\w*|chat(?:s|ted|ting)?|conversations?|say|said|tell|told|spoke"
    r"|speak|ask(?:ed)?|mention(?:ed)?|[bg]esprochen|geredet|gesagt|parlé|discuté|habl(?:amos|ado))\b",
    re.IGNORECASE,
)
_LAST_CHAT = re.compile(r"\b(?:last|previous) (?:time|chat|conversation|session)\b", re.IGNORECASE)
_DATE_WORD_WEIGHT = 0.5  # a turn may also speak of the day: "my flight is on 6 November"
_OTHER_WORDING_WEIGHT = 0.5
_MAX_DAYS_LISTED = 31
# Meaning adds up to this share of the best keyword score. A turn without a word needs the cosine.
_MEANING_WEIGHT, _MIN_COSINE, _FILES_BY_MEANING = 0.5, 0.25, 5


@dataclass(slots=True)
class Result:
    """A turn or claim that a search found. Its score is the sum of its labelled parts."""

    item: Remembered
    parts: dict[str, float] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # those of the query that it has
    is_on_named_day: bool = False

    @property
    def score(self) -> float:
        return sum(self.parts.values())


class MemorySearch:
    """One search of the asker's memory. The command line searches everyone's."""

    def __init__(self, profile: Profile, current: Search) -> None:
        self._profile, self._current, self.note = profile, current, ""
        text, filters = current.query.operators.text, current.filters
        self._first, self._last = str(filters.after or ""), str(filters.before or "~")
        self._named = named_days(text, today(profile))
        self._is_only_memory = filters.inside == profile.conversations
        # Whether it asks what was said on some days, and does not just mention them.
        self.asks_for_days = bool(self._named.periods and _TALK.search(text))
        self.is_list = not (current.query.terms or text.strip())
        # The plain list is of what the asker said. A filter also reaches what a search does.
        self.is_plain_list = self.is_list and replace(filters, project="") == Filter()
        self.reader, self.withdrawals = self._open_reader(), cache(partial(withdrawals, profile))
        self.recent = Recent(profile, self.reader, self._is_listed)

    def results(self, limit: int) -> list[Result]:
        """The best first, and one more than `limit` if there are more."""
        transcripts = sorted(self.reader.transcripts.values(), key=day_of_file, reverse=True)
        if not self._current.query.terms:
            return list(map(Result, self.recent.newest(limit))) if self.is_list else []
        if self._asks_for_last_chat():
            self.asks_for_days = True
            chat = _overview(self._last_chat(transcripts), limit)
            return [Result(item, {"last chat": 1}, is_on_named_day=True) for item in chat]
        days = self._named.among(map(day_of_file, transcripts))
        if self.asks_for_days and not days:
            self.note = "No conversation is kept from that time."
        wants_days = bool(self._named.periods) and not self._subject()
        results = [] if wants_days and self.asks_for_days else self._by_subject(limit)
        for result in results:
            result.is_on_named_day = result.item.date in days
        top = max((result.score for result in results), default=1)
        if self.asks_for_days:
            for result in results:
                result.parts["named day"] = top * result.is_on_named_day
            wants_days = wants_days or not any(result.is_on_named_day for result in results)
        if wants_days:
            found = {result.item.key for result in results}
            on_days = [file for file in transcripts if day_of_file(file) in days]
            turns = self._turns_in(on_days[:_MAX_DAYS_LISTED])
            listed = [
                Result(item, {"named day": top}, is_on_named_day=True)
                for item in _overview(turns, limit)
                if item.key not in found
            ]
            results = listed + results if self.asks_for_days else results + listed
        return sorted(results, key=lambda result: -result.score)[: limit + 1]

    def _open_reader(self) -> MemoryReader:
        profile, current = self._profile, self._current
        # Dates apply to each turn and claim, and claims are part of the conversations.
        inside = "" if self._is_only_memory else current.filters.inside
        of_files = replace(current.filters, after=None, before=None, inside=inside, project="")
        passing = current.index.passing(of_files) if of_files != Filter() else None

        def passes(file: File) -> bool:
            is_dated_out = profile.is_conversation(file.path) and not self._is_in_period(
                day_of_file(file)
            )
            return not is_dated_out and (passing is None or file.id in passing)

        person = profile.person if profile.speaker or self.is_plain_list else None
        return MemoryReader(
            profile,
            current.index,
            person,
            passes,
            with_notes=self.is_list,
            with_sources=self.is_list,
        )

    def _is_listed(self, item: Remembered) -> bool:
        is_said = item.turn.can_consolidate if item.turn else not item.is_imported
        return self._keeps(item) and (is_said or not self.is_plain_list)

    def _is_in_period(self, day: str) -> bool:
        return self._first <= day <= self._last

    def _keeps(self, item: Remembered) -> bool:
        """Whether it passes the dates, the project, the quoted phrases and the exclusions."""
        _, phrases, excluded_words, excluded_phrases = self._current.query.operators
        project = self._current.filters.project
        if not self._is_in_period(item.date) or (project and project != item.project):
            return False
        if not (phrases or excluded_words or excluded_phrases):
            return True
        text = f"{item.text}\n{tools_text(item.turn) if item.turn else item.subject}"
        typed, stemmed = _spaced(exact_tokens(text)), _spaced(terms(text, item.language))

        def has_phrase(phrase: str) -> bool:
            return _spaced(exact_tokens(phrase)) in typed

        def has_word(word: str) -> bool:
            if PREFIX.fullmatch(word):
                return _spaced(exact_tokens(word)).rstrip() in typed
            return _spaced([terms(word, item.language).main]) in stemmed

        is_excluded = any(map(has_phrase, excluded_phrases)) or any(map(has_word, excluded_words))
        return all(map(has_phrase, phrases)) and not is_excluded

    def _is_date_word(self, stats: TermStats) -> bool:
        return (stats.corrected_from or stats.term.text).lower() not in self._named.rest.lower()

    def _subject(self) -> list[TermStats]:
        return [
            stats
            for stats in self._current.ranking.terms
            if not (stats.term.is_stop or self._is_date_word(stats))
            and not _TALK.fullmatch(stats.corrected_from or stats.term.text)
        ]

    def _asks_for_last_chat(self) -> bool:
        text = self._current.query.operators.text
        if not (found := _LAST_CHAT.search(text)) or not _TALK.search(text):
            return False
        return all(found.start() <= stats.term.start < found.end() for stats in self._subject())

    def _query_terms(self) -> Iterator[QueryTerm]:
        """They come from the documents' ranking, which has corrected their spelling."""
        ranking = self._current.ranking
        weighted = [(s, _DATE_WORD_WEIGHT if self._is_date_word(s) else 1) for s in ranking.terms]
        weighted += [(s, _OTHER_WORDING_WEIGHT) for other in ranking.others for s in other.sequence]
        for stats, weight in weighted:
            # "yesterday" has only stop words, which nearly every turn has.
            if not (stats.term.is_stop and self._named.periods):
                # "teach" may have been corrected to "beach" where the turn says "taught".
                typed = dict.fromkeys(terms(stats.corrected_from).main.split(), 1.0)
                forms = with_irregular_forms(stats.expansions | typed)
                yield QueryTerm(stats.term.text.lower(), forms, weight * stats.weight)
        # A phrase of common words could not be found by its words alone.
        for phrase in (each for each in ranking.scope.phrases if len(each.words) > 1):
            yield QueryTerm(" ".join(phrase.words), dict.fromkeys(phrase.stemmed, 1), 1)

    def _by_subject(self, limit: int) -> list[Result]:
        ranker = Ranker(self.reader, self._query_terms(), self._named, with_tools=True)
        results = {
            item.key: Result(item, {"words and dates": score}, frozenset(matched))
            for item, score, matched in ranker.ranked(limit + 1, self._keeps)
        }
        if cosines := self._nearest():
            top = max((result.score for result in results.values()), default=1)
            spread = max(max(cosine for _, cosine in cosines) - _MIN_COSINE, 0.1)
            for item, cosine in sorted(cosines, key=lambda each: each[1]):
                result = results.setdefault(item.key, Result(item))
                result.parts["meaning"] = _MEANING_WEIGHT * top * (cosine - _MIN_COSINE) / spread
        return self._with_gains(list(results.values()))

    def _with_gains(self, results: list[Result]) -> list[Result]:
        profile, items = self._profile, [result.item for result in results]
        preference = Preference(profile, self._current.query.operators.text)
        gains = gains_of(preference, self.reader, self.withdrawals, items)
        for result, shares in zip(results, gains, strict=True):
            result.parts |= {label: share * result.score for label, share in shares.items()}
        return results

    def _nearest(self) -> list[tuple[Remembered, float]]:
        """The turns and claims that are near in meaning, each with a passage's cosine."""
        index, query = self._current.index, self._current.query
        if not (index.gate.choices.semantic and query.has_subject and self.reader.files):
            return []
        from ...semantic.vectors import vector_matches

        cosines: dict[int, float] = {}
        with suppress(RecallError):  # the note on the documents tells of it
            scope = Scope([], [], set(), documents=set(self.reader.files))
            if vectors := vector_matches(self._profile, index, query, scope):
                cosines = dict(vectors.nearest.values())
                for passage in sorted(cosines, key=cosines.__getitem__)[-_FILES_BY_MEANING:]:
                    document = passage >> PASSAGE_BITS
                    within = vectors.similarity_in(document)(query.operators.text)
                    cosines |= {(document << PASSAGE_BITS) + n: c for n, c in within.items()}
        return [
            (item, cosine)
            for passage, cosine in cosines.items()
            if cosine > _MIN_COSINE
            for item in filter(self._keeps, self.reader.at(passage))
        ]

    def _turns_in(self, transcripts: list[File]) -> Iterator[Remembered]:
        """The turns of each transcript, the last first."""
        for file in transcripts:
            yield from filter(self._keeps, reversed(self.reader.all_in(file)))

    def _last_chat(self, transcripts: list[File]) -> list[Remembered]:
        """The last day's turns of the person's last chat other than this one."""
        this = self._profile.speaker.session if self._profile.speaker else None
        for file in transcripts:
            turns = [i for i in self._turns_in([file]) if i.turn and i.turn.can_consolidate]
            if others := [item for item in turns if _session(item) != this]:
                return [item for item in others if _session(item) == _session(others[0])]
        return []


def _overview(turns: Iterable[Remembered], limit: int) -> list[Remembered]:
    """Turns that show what some chats were about: each chat's first, then each one's next.

    The first `limit` are in the order in which they were said. One more follows if there is one.
    """

    def moment(item: Remembered) -> tuple[str, int]:
        return item.date, item.passage

    seen: Counter[tuple[str, str]] = Counter()
    ranks = {}
    for item in sorted(turns, key=moment):
        seen[chat := (item.date, _session(item))] += 1
        ranks[item] = bool(item.turn and item.turn.kind != "person"), seen[chat]
    newest_first = list(ranks)[::-1]
    chosen = sorted(newest_first, key=ranks.__getitem__)[: limit + 1]
    return sorted(chosen[:limit], key=moment) + chosen[limit:]


def _session(item: Remembered) -> str:
    return item.turn.session if item.turn else ""


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
