"""Decides whether a chat message is about a document, with a linear classifier.

Its features say how much of the message the document explains, and how unlikely the shared words
are to be chance. Their weights are a rounded logistic regression on public collections. The weights
of the cues are set by judgement, because those collections' questions have few cues.
"""

import math
import re
from os.path import basename

from ..search.bm25 import ADJACENT, NEAR
from ..search.match import Match
from ..search.query.intent import Role
from ..search.query.spaced_numbers import has_spaced_identifier
from ..search.ranking import Ranking
from ..search.term_stats import TermStats
from ..text.normalisation import is_unspaced
from ..text.stopwords import EVERYDAY_WORDS, REQUEST_WORDS
from .cues import Cues

# A word's "information" runs from 0, if every passage has it, to 1 if at most one does.
_WEIGHTS = {
    "coverage": 3.9,  # the share of the message's information that is anywhere in the document
    "information": 1.8,  # the logarithm of the information in the best passage and the path
    "words": -3.0,  # the logarithm of how many words carry that information
    "score": 3.6,  # the logarithm of the ranking's score
    "subject": 1.9,  # how often the whole document uses the words
    "adjacent": 0.3,  # the information in the pairs of words that are adjacent in the passage too
    "near": 0.4,
    "absent": -1.5,  # the share of the message's information that no document has
    "name": 0.5,
    "identifier": 2.0,
    "own document": 2.5,
    "a document": 1.0,
    "own thing": 2.3,  # "my rent", and the document has the word
    "file name": 6.0,  # in full
    "definition": -3.0,
    "make": -6.0,
    "agent": -5.0,
    "story": -2.5,  # several sentences, and none about the person
}
THRESHOLD = 5.45
# Once one file is offered, a close runner-up needs less evidence.
_RUNNER_UP_THRESHOLD = 3.0

_MAX_INFORMATION, _MAX_ADJACENT, _MAX_NEAR = 4.0, 1.5, 3.0
# A small index cannot show that words such as "know" or "time" are common, so they are capped.
_REQUEST_CAP, _EVERYDAY_CAP = 0.05, 0.25
# The index is taken to have at least this many passages: in a handful of files, a word that they
# all share is more likely to be their subject than to be common.
_MIN_PASSAGES = 200
_MIN_INFORMATION_IF_NAMED = 0.4
_IDENTIFIER = re.compile(r"[A-Za-z]\S{0,20}\d{3}|\d{5}")


def is_worth_a_search(cues: Cues) -> bool:
    """False for a task, small talk or general knowledge, unless it names a document."""
    names_one = cues.names_any_document or _has_identifier(cues.text)
    is_other = cues.asks_to_make or cues.is_about_the_agent or cues.is_general
    return bool(cues.text and (names_one or not is_other))


def _has_identifier(text: str) -> bool:
    return bool(_IDENTIFIER.search(text)) or has_spaced_identifier(text)


def is_about(cues: Cues, ranking: Ranking, match: Match, *, is_first: bool) -> bool:
    """Whether there is enough evidence to offer the match, first or as a runner-up."""
    threshold = THRESHOLD if is_first else _RUNNER_UP_THRESHOLD
    return evidence(features(cues, ranking, match)) >= threshold


def evidence(values: dict[str, float]) -> float:
    return sum(_WEIGHTS[name] * value for name, value in values.items())


def terms_together(ranking: Ranking, match: Match) -> set[TermStats]:
    """Return the terms that are in the best passage or the path, or that describe the file."""
    in_path = {stats for stats in ranking.terms if stats.is_in_path(match.files[0])}
    return in_path.union(ranking.bm25.terms_in(match.passage), _fitted(ranking, match))


def _fitted(ranking: Ranking, match: Match) -> set[TermStats]:
    """A file that is dated in March counts as having "March", and a PDF as having "pdf"."""
    roles = [role for role in (Role.DATE, Role.KIND) if match.parts.get(role.value, 0) > 0]
    return {stats for stats in ranking.terms if stats.term.role in roles}


def features(cues: Cues, ranking: Ranking, match: Match) -> dict[str, float]:
    """Return the value of each feature, or none if the two share too few words."""
    passages = max(ranking.bm25.totals.passages, _MIN_PASSAGES) + 1
    # With a hundred bills from one supplier, its name still counts in "the Acme invoice".
    floor = _MIN_INFORMATION_IF_NAMED if cues.names_any_document else 0
    information = {stats: _information(stats, passages, floor) for stats in ranking.terms}
    in_path = {stats for stats in ranking.terms if stats.is_in_path(match.files[0])}
    together, anywhere = terms_together(ranking, match), match.terms | _fitted(ranking, match)
    keywords = [s for s in together if information[s] and s.term.text.lower() not in EVERYDAY_WORDS]
    has_identifier = any(_has_identifier(stats.term.text) for stats in keywords)
    is_owned = any(stats.term.text.lower() in cues.owned for stats in keywords)
    # Two shared words are enough for a question or a bare title, but a remark needs three.
    is_title = len(keywords) == len(ranking.terms)
    needed = 2 if cues.names_any_document or cues.is_question or is_title else 3
    if has_identifier or is_owned or cues.names_own_document or (cues.names_a_document and in_path):
        needed = 1
    if len(keywords) < needed or match.score <= 0:
        return {}
    word_size = sum(map(_word_size, keywords)) / len(keywords)
    total, found = sum(information.values()), sum(information[stats] for stats in anywhere)
    # Scores are divided by this, because in a small index every idf is close to zero.
    found_idf = sum(stats.weighted_idf for stats in anywhere)
    absent = [stats for stats in ranking.terms if stats.is_absent and stats not in together]
    name = basename(match.files[0].path).lower()

    def pairs(label: str) -> float:
        clauses = (each for each in ranking.bm25.clauses_in(match.passage) if each.label == label)
        return word_size**2 * sum(_normalised_idf(each.passage_freq, passages) for each in clauses)

    return {
        "coverage": found / total,
        "information": math.log(0.2 + min(sum(information[s] for s in together), _MAX_INFORMATION)),
        "words": math.log(1 + len(keywords) * word_size),
        "score": math.log(match.score / found_idf * found),
        "subject": match.parts.get("whole document", 0) / found_idf * found / total,
        "adjacent": min(pairs(ADJACENT), _MAX_ADJACENT),
        "near": min(pairs(NEAR), _MAX_NEAR),
        "absent": sum(information[stats] for stats in absent) / total,
        "name": bool(in_path.intersection(keywords)),
        "identifier": has_identifier,
        "own document": cues.names_own_document,
        "a document": cues.names_a_document and not cues.names_own_document,
        "own thing": is_owned,
        "file name": "." in name and name in cues.text.lower(),
        "definition": cues.asks_for_a_definition and not has_identifier and not cues.owned,
        "make": cues.asks_to_make * (0.25 if cues.names_own_document else 1),
        "agent": cues.is_about_the_agent and not cues.names_own_document,
        "story": cues.has_several_sentences
        and not (cues.names_any_document or cues.is_first_person),
    }


def _information(stats: TermStats, passages: int, floor: float) -> float:
    word = stats.term.text.lower()
    if stats.term.is_stop:
        return 0
    information = max(_normalised_idf(stats.passage_freq, passages), floor) * _word_size(stats)
    if is_unspaced(word) and stats.is_absent:
        return information / 2  # half of all pairs of characters straddle two words
    if word in EVERYDAY_WORDS:
        return min(information, _REQUEST_CAP if word in REQUEST_WORDS else _EVERYDAY_CAP)
    return information


def _normalised_idf(passage_freq: int, passages: int) -> float:
    return max(math.log(passages / max(passage_freq, 1)) / math.log(passages), 0.01)


def _word_size(stats: TermStats) -> float:
    """Return the term's size in words. A word is about two Chinese or four Thai characters."""
    text = stats.term.text
    return 1 if not is_unspaced(text) else 0.3 if text < "\u1000" else 0.65
