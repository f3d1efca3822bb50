"""Ranks a person's pages by how much the turns of a batch need them.

A change is often told by reference, as in "we go to the place my sister recommended now". Its words
find the line that explains it, "Maya, the sister, recommends Harbour Dental". The words, names and
links of that line then find the one that it replaces, on the page "Dentist".

It does not use the index, which lacks the changes of a pass that is under way.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from ...text.languages import ENGLISH
from ...text.stopwords import EVERYDAY_WORDS, STOP_WORDS
from ...text.tokenizer import stem_term, tokenize
from ...wiki.bullets import note_in
from ...wiki.links import links_in, name_of
from ..claims import claim_in, is_heading
from ..turns.turn import Turn
from .context import TurnInContext
from .word_groups import related_to

# Words that begin alike, such as "dental" and "dentist", match in part.
_PREFIX_LETTERS, _PREFIX_WEIGHT = 4, 0.6
_TITLE_WEIGHT, _EVERYDAY_WEIGHT = 1.5, 0.5
# The lines that are followed, and the weights of what they lead to.
_MAX_FOLLOWED = 5
_WORDS_WEIGHT, _LINK_WEIGHT, _BACKLINK_WEIGHT = 0.5, 0.5, 0.2
_MAX_OTHER_LINES, _LEADS_PER_LINE, _OTHER_LINE_WEIGHT = 20, 3, 0.1
_REQUEST_WEIGHT = 0.2  # of a message that only asks for something, and so seldom changes a page
_AGENT_WEIGHT = 0.3  # of the agent's words, which often name what the person only referred to
_END_CHARS = 1000  # of each end of a long text
_SENTENCE = re.compile(r"\w[^.!?。！？\n]*[?？]?")
_REQUEST = re.compile(
    r"[?？]$|^(please|thanks?|write|draft|make|find|show|tell|give|explain|summari[sz]e|translate"
    r"|convert|help|remind|list|check|fix|search|look|send|create|add|open|read|run)\b",
    re.IGNORECASE,
)


class Line(NamedTuple):
    """A line of a page that is no heading."""

    page: str  # its name
    text: str


class PageRanker:
    """The words and links of every line of some pages, which are given by name."""

    def __init__(self, pages: Mapping[str, str]) -> None:
        self._named = {name_of(page): page for page in pages}
        self._lines: defaultdict[str, list[Line]] = defaultdict(list)
        self._backlinks: defaultdict[str, dict[str, Line]] = defaultdict(dict)
        self._postings: defaultdict[str, dict[Line, float]] = defaultdict(dict)
        for page, text in pages.items():
            for each in text.splitlines():
                if each.strip() and not is_heading(each):
                    self._add(Line(page, each))
        # It is squared, since one rare word says more here than several common ones.
        self._idf = {
            term: math.log(1 + len(pages) / len({line.page for line in lines})) ** 2
            for term, lines in self._postings.items()
        }

    def rank(self, turns: Iterable[Turn]) -> dict[Line, float]:
        """The lines that the turns lead to, best first, with their scores.

        Each turn is ranked by itself and scores by rank, so a long one cannot crowd out the rest.
        """
        scores: defaultdict[Line, float] = defaultdict(float)
        for turn in turns:
            sentences = _SENTENCE.findall(turn.message)
            weight = _REQUEST_WEIGHT if all(map(_REQUEST.search, sentences)) else 1
            best: dict[str, Line] = {}
            sums: defaultdict[str, float] = defaultdict(float)
            for lines, share in self._leads(turn):
                for rank, line in enumerate(lines, 1):
                    best.setdefault(line.page, line)
                    sums[line.page] += weight * share / rank
            for page, line in best.items():
                scores[line] = max(scores[line], sums[page])
        return dict(sorted(scores.items(), key=lambda each: -each[1]))

    def _add(self, line: Line) -> None:
        self._lines[line.page].append(line)
        for term in _terms(words_on(line.text)):
            self._postings[term][line] = 1
        for term in _terms(_title(line.page)):
            self._postings[term][line] = _TITLE_WEIGHT
        for page in self._linked_from(line):
            self._backlinks[page].setdefault(line.page, line)

    def _leads(self, turn: Turn) -> Iterator[tuple[list[Line], float]]:
        """Ranked lists of the lines that a turn leads to, each with its weight."""
        said = _words(turn.message)

        def sharing_words(page: str, text: str) -> list[Line]:
            return [line for line in self._matching(_words(text) - said) if line.page != page]

        yield (direct := self._matching(said)), 1
        for rank, line in enumerate(direct[:_MAX_FOLLOWED], 1):
            page, lines = line.page, [line, *self._lines[line.page]]
            yield sharing_words(page, f"{_title(page)} {words_on(line.text)}"), _WORDS_WEIGHT / rank
            linked = dict.fromkeys(name for each in lines for name in self._linked_from(each))
            yield [first for name in linked for first in self._lines[name][:1]], _LINK_WEIGHT / rank
            yield list(self._backlinks[page].values()), _BACKLINK_WEIGHT / rank
        # The best page may match by its name alone, and then any of its lines may be the one meant.
        for line in self._lines[direct[0].page][:_MAX_OTHER_LINES] if direct else ():
            yield (
                sharing_words(line.page, words_on(line.text))[:_LEADS_PER_LINE],
                _OTHER_LINE_WEIGHT,
            )
        answer = turn.answer if isinstance(turn, TurnInContext) else ""
        yield self._matching((_words(answer) | _words(turn.reply)) - said), _AGENT_WEIGHT

    def _matching(self, words: Set[str]) -> list[Line]:
        """The best line of each page that has one of the words, best first."""
        scores: defaultdict[Line, float] = defaultdict(float)
        for word in sorted(words):
            stem = stem_term(word, ENGLISH)
            gains: dict[Line, float] = {}
            for term, weight in {
                _prefix(stem): _PREFIX_WEIGHT,
                **related_to(word),
                stem: 1,
            }.items():
                for line, strength in self._postings.get(term, {}).items():
                    gains[line] = max(gains.get(line, 0), weight * strength * self._idf[term])
            for line, gain in gains.items():
                scores[line] += gain * (_EVERYDAY_WEIGHT if word in EVERYDAY_WORDS else 1)
        best: dict[str, Line] = {}
        for line in sorted(scores, key=scores.__getitem__, reverse=True):
            best.setdefault(line.page, line)
        return list(best.values())

    def _linked_from(self, line: Line) -> list[str]:
        names = (link.name for link in links_in(line.text))
        return [self._named[name] for name in names if name in self._named]


def words_on(line: str) -> str:
    """A line without the citations or the comment that recall gave it."""
    if claim := claim_in(line):
        return claim.text
    return note.text if (note := note_in(line)) else line


def _title(page: str) -> str:
    return page.rpartition("/")[2]


def _words(text: str) -> set[str]:
    ends = text if len(text) <= 2 * _END_CHARS else f"{text[:_END_CHARS]} {text[-_END_CHARS:]}"
    return {token.text.lower() for token in tokenize(ends)} - STOP_WORDS[ENGLISH]


def _prefix(stem: str) -> str:
    return f"{stem[:_PREFIX_LETTERS]}*"


@lru_cache(maxsize=10_000)
def _terms(text: str) -> tuple[str, ...]:
    stems = {stem_term(word, ENGLISH) for word in _words(text)}
    return *stems, *map(_prefix, stems)
