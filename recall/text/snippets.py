"""Cuts out the part of a passage that shows why it matched, and marks the matching words."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache, partial
from itertools import accumulate, compress, count, islice, pairwise
from operator import add, not_
from typing import Literal, NamedTuple

from .amounts import may_be_spaced, numbers
from .languages import ENGLISH
from .link_addresses import (
    TERM_PREFIX,
    address_term,
    addresses_in,
    past_address,
    with_blank_paths,
    with_short_addresses,
)
from .memo import Memo
from .normalisation import is_unspaced
from .number_terms import is_number_term, number_terms
from .struck_text import mark_at
from .tokenizer import extra_tokens, spaced_amounts, terms_by_run, token_terms, tokenize

Span = tuple[int, int]
AnswerKind = Literal["", "amount", "date"]

_ANSWER_LINES = {
    "amount": re.compile(r"(?m)^(?=.{0,120}$).*(?:\d[.,]\d\d\b|[$€£¥₹] ?\d|\d ?€).*"),
    "date": re.compile(r"(?m)^(?=.{0,120}$).*(?:\d[./-]\d\d?[./-]\d|\w,? (?:19|20)\d\d\b).*"),
}
# The first that a line has gives it a share of the weight of the query's rarest word.
_ANSWER_LABELS = {
    "amount": [
        (re.compile(r"(?i)\b(?:previous|last (?:year|month|bill)|brought forward|sub.?total)"), 0),
        (
            re.compile(r"(?i)\b(?:due|payable|to pay|owe|outstanding|zu zahlen|[àa] pa[gy][ae]r)"),
            0.9,
        ),
        (re.compile(r"(?i)\b(?:vat|tax|mwst|tva|iva)\b"), 0.1),
        (re.compile(r"(?i)total|balance|betrag|summe|saldo|montant|importe"), 0.5),
    ],
    "date": [
        (re.compile(r"(?i)\b(?:due|by|until|expir|ends?|renew|deadline|fällig|bis|avant)"), 0.5)
    ],
}

# A line that goes on in small letters starts no sentence: the words before it may deny it.
_SENTENCE_START = re.compile(r"[.!?]\s|。|\n(?![a-zà-ÿ])|\|[^\n]*\n")
_PUNCTUATION = '.,:;!?()[]{}<>"*`\\'


class Snippet(NamedTuple):
    """An excerpt of a passage."""

    text: str  # one line in the document's own spelling, with matches in [brackets]
    position: int  # the offset in the passage of the line that matches best
    is_marked: bool  # it has at least one match


class WordMatch(NamedTuple):
    """A stretch of text that is a form of a query term."""

    start: int
    end: int
    key: int  # which query term it matches


class HighlightTerms:
    """The query terms to mark, each given as its forms and its weight. Its key is its number."""

    def __init__(self, terms: Iterable[tuple[Iterable[str], float]]) -> None:
        self.keys: dict[str, int] = {}  # by form
        self.weights: dict[int, float] = {}  # by key
        self.marks = "[]"  # what a snippet has before and after a match
        self.by_first_term: dict[str, list[str]] = {}
        forms_of: dict[int, list[str]] = {}
        for key, (phrases, weight) in enumerate(terms):
            self.weights[key] = weight
            for phrase in phrases:
                self.keys[phrase] = key
                forms_of.setdefault(key, []).append(phrase)
                self.by_first_term.setdefault(phrase.partition(" ")[0], []).append(phrase)
        # A form may stand for several words, as "childcare" does for "child" and "care". Terms that
        # share their first form are one word.
        self.all_keys = {form: {key} for form, key in self.keys.items()}
        for forms in forms_of.values():
            for form in forms[1:]:
                self.all_keys[form].add(self.keys[forms[0]])
        self.first_terms = frozenset(self.by_first_term)
        self.prefixes = tuple(first[:-1] for first in self.by_first_term if first.endswith("*"))
        self.has_addresses = any(form.startswith(TERM_PREFIX) for form in self.keys)
        self.has_numbers = any(first[0].isdigit() for first in self.by_first_term)
        self.has_number_terms = any(map(is_number_term, self.keys))
        # By the key of a date or number in several words, the keys of those words.
        self.parts: dict[int, list[int]] = {}
        self._beginnings: dict[str, Memo[str, list[tuple[int, int, str]]]] = {}

    def weighted(self, weights: Mapping[int, float]) -> "HighlightTerms":
        """The same terms with other weights. Those that are left out keep theirs."""
        other = copy(self)
        other.weights = {**self.weights, **weights}
        return other

    def beginnings(self, language: str) -> Memo[str, list[tuple[int, int, str]]]:
        """Maps a run of text to the start, end and form of each match that may begin in it."""
        if language not in self._beginnings:
            self._beginnings[language] = Memo(partial(self._beginning_in, language=language))
        return self._beginnings[language]

    def _beginning_in(self, run: str, language: str) -> list[tuple[int, int, str]]:
        # A run is looked up whole, and split into words only if it matches.
        terms_of, token = token_terms(language), run.strip(_PUNCTUATION)
        is_simple = token.isascii() and token.isalpha()
        terms = terms_of[token] if is_simple else terms_by_run(language)[token]
        has_prefix = self.prefixes and any(term.startswith(self.prefixes) for term in terms)
        if not has_prefix and self.first_terms.isdisjoint(terms):
            return []
        at = run.find(token)
        words = [(token, 0, len(token))] if is_simple else [*tokenize(token), *extra_tokens(token)]
        return [
            (at + start, at + end, phrase)
            for word, start, end in words
            for term in terms_of[word]
            for phrase in self._beginning_with(term)
        ]

    def _beginning_with(self, term: str) -> list[str]:
        """Return the forms that can begin at a word with this index term."""
        by_prefix = [f"{prefix}*" for prefix in self.prefixes if term.startswith(prefix)]
        return self.by_first_term.get(term, []) + by_prefix


def snippet(
    text: str,
    highlights: HighlightTerms,
    language: str = ENGLISH,
    width: int = 280,
    asks_for: AnswerKind = "",
    matches: list[WordMatch] | None = None,
) -> Snippet:
    """About `width` characters. `matches` spares finding them again."""
    matches = find_matches(text, highlights, language) if matches is None else matches
    shown = with_short_addresses(text, [match.start for match in matches])
    if shown == text:
        return _excerpt(text, matches, highlights, width, asks_for)
    matches = find_matches(shown, highlights, language)
    found = _excerpt(shown, matches, highlights, width, asks_for)
    above = text.split("\n")[: shown.count("\n", 0, found.position)]
    return found._replace(position=sum(len(line) + 1 for line in above))


def _excerpt(
    text: str,
    matches: list[WordMatch],
    highlights: HighlightTerms,
    width: int,
    asks_for: AnswerKind,
) -> Snippet:
    weights, marks = highlights.weights, highlights.marks
    shown = _densest(matches, weights, width * 2 // 3)
    core = (shown[0].start, shown[-1].end) if shown else (0, 0)
    windows = [_window(text, core, width)]
    answer = _answer_line(text, matches, weights, asks_for) if asks_for else None
    if answer and answer[0] > core[1] and answer[1] > windows[0][1]:
        # The lines before it come too, such as the total above a balance.
        start = text.find("\n", max(answer[1] - width * 3 // 5, core[1]), answer[0]) + 1
        opening = _window(text, core, width * 2 // 5)
        windows = [opening, (max(start or answer[0], opening[1]), answer[1])]
    pieces, done = [], 0
    for window in windows:
        start, end = (past_address(text, cut) for cut in window)
        pieces += ["…" if text[done:start].strip() else "\n", mark_at(text, start)]
        done = start
        for first, last in _merged([(m.start, m.end) for m in matches if start <= m.start < end]):
            pieces += [text[done:first], marks[0], text[first:last], marks[1]]
            done = last
        pieces += [text[done : (done := max(done, end))], mark_at(text, done)]
    pieces.append("…" if text[done:].strip() else "")
    return Snippet(_one_line("".join(pieces)), _best_line(text, shown, weights), bool(shown))


def _one_line(text: str) -> str:
    """Rows are parted by a mark, or one's last cell and the next one's first would read as one."""
    lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
    marks = [" ¶ " if "|" in a and "|" in b else " " for a, b in pairwise(lines)]
    return "".join(map(add, lines, [*marks, ""]))


def _answer_line(
    text: str, matches: list[WordMatch], weights: Mapping[int, float], kind: AnswerKind
) -> Span | None:
    """The short line with an amount or a date that best fits the query and a label for one."""
    best, most = None, 0.0
    for line in _ANSWER_LINES[kind].finditer(text):
        start = line.start()
        if not re.search(r"[^\W\d]{4}", line[0]):  # its label is on the line above
            start = text.rfind("\n", 0, max(start - 1, 0)) + 1
        weight = _total_weight([m for m in matches if start <= m.start < line.end()], weights)
        labels = _ANSWER_LABELS[kind]
        share = next((s for label, s in labels if label.search(text, start, line.end())), 0)
        weight += share * max(weights.values(), default=1)
        if weight and weight >= most:
            best, most = (start, line.end()), weight
    return best


def matched_keys(text: str, highlights: HighlightTerms, language: str) -> list[int]:
    """Return the keys of the query terms that the text has."""
    return sorted({match.key for match in find_matches(text, highlights, language)})


def find_matches(text: str, highlights: HighlightTerms, language: str) -> list[WordMatch]:
    """Return every match in the text, in order."""
    matches = list(_address_matches(text, highlights)) if highlights.has_addresses else []
    text = with_blank_paths(text)
    beginnings, keys = highlights.beginnings(language), highlights.keys
    runs = text.replace("\n", " ").replace("\t", " ").split(" ")
    located: Iterable[tuple[str, int]] = zip(
        runs, map(add, accumulate(map(len, runs), initial=0), count()), strict=False
    )
    if not highlights.prefixes:  # most runs are ruled out without a step in Python
        terms = map(terms_by_run(language).__getitem__, runs)
        located = compress(located, map(not_, map(highlights.first_terms.isdisjoint, terms)))
    for run, at in located:
        for start, end, phrase in beginnings[run]:
            if last := _phrase_end(text, at + start, at + end, phrase, language):
                matches += [WordMatch(at + start, last, key) for key in highlights.all_keys[phrase]]
    if highlights.has_numbers and may_be_spaced(text.encode(errors="replace")):
        for amount, start, end in spaced_amounts(text):
            known = (term for term in numbers(amount) if term in keys)
            matches += [WordMatch(start, end, keys[term]) for term in known]
    if highlights.has_number_terms:
        for term, start, end in number_terms(text):
            matches += [WordMatch(start, end, key) for key in highlights.all_keys.get(term, ())]
    if parts := highlights.parts:
        matches += [m._replace(key=key) for m in matches for key in parts.get(m.key, ())]
    return sorted(set(matches))


def _address_matches(text: str, highlights: HighlightTerms) -> Iterator[WordMatch]:
    for address in addresses_in(text):
        for key in highlights.all_keys.get(address_term(address[0]), ()):
            yield WordMatch(text.index("<", address.start()), address.end(), key)


def _phrase_end(text: str, start: int, end: int, phrase: str, language: str) -> int:
    """Return where the phrase ends, given its first word's span, or 0 if the rest is not there."""
    if " " not in phrase:
        return start + 1 if phrase.endswith("*") and is_unspaced(phrase) else end
    rest = phrase.removesuffix("*").split()[1:]
    found, length = _terms_after(text[start : start + 50 * len(rest) + 50], len(rest), language)
    fits = found.startswith(" ".join(rest)) if phrase.endswith("*") else found == " ".join(rest)
    return start + length if fits else 0


# A date has dozens of phrases that begin with the same word.
@lru_cache(maxsize=8)
def _terms_after(text: str, count: int, language: str) -> tuple[str, int]:
    """Return the main terms of so many words after the first, and where the last of them ends."""
    following = list(islice(tokenize(text), 1, count + 1))
    found = " ".join(term for word in following for term in token_terms(language)[word.text][:1])
    return found, following[-1].end if following else 0


def _total_weight(matches: list[WordMatch], weights: Mapping[int, float]) -> float:
    return sum([weights[key] for key in sorted({match.key for match in matches})])


def _densest(matches: list[WordMatch], weights: Mapping[int, float], width: int) -> list[WordMatch]:
    """Return the heaviest run of matches that fits the width; of equals, the shortest."""
    starts = [match.start for match in matches]
    runs = [
        matches[index : max(bisect_left(starts, first.start + width), index + 1)][:40]
        for index, first in enumerate(matches)
    ]
    return max(
        runs, key=lambda run: (_total_weight(run, weights), run[0].start - run[-1].end), default=[]
    )


def _best_line(text: str, matches: list[WordMatch], weights: Mapping[int, float]) -> int:
    lines: dict[int, list[WordMatch]] = {}
    for match in matches:
        lines.setdefault(text.rfind("\n", 0, match.start) + 1, []).append(match)
    return max(lines, key=lambda start: _total_weight(lines[start], weights), default=0)


def _window(text: str, core: Span, width: int) -> Span:
    """Return about `width` characters around `core`, starting at a line or sentence if near."""
    room = max(width - (core[1] - core[0]), 0)
    start = max(core[0] - room // 2, 0)
    if start:
        before = text[start : core[0]]
        starts = [*_SENTENCE_START.finditer(text, start, core[0] + 1)]
        edges = [each.end() for each in starts if each.end() <= core[0]][-1:]
        start = edges[0] if edges else start + max(before.replace("\n", " ").find(" "), -1) + 1
    end = max(start + width, core[1])
    if end >= len(text):
        return start, end
    # A row's figures follow its label, so the row is finished.
    line_end = f"{text}\n".find("\n", core[1])
    if end <= line_end < end + width // 2 and "|" in text[core[1] : line_end]:
        return start, line_end
    return start, max(
        text.rfind(" ", core[1], end), text.rfind("\n", core[1], end), end - 30, core[1]
    )


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
