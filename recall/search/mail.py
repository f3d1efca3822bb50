"""Ranks mail by who wrote to whom, and by which message said the query's words first."""

import re
from heapq import nlargest
from itertools import islice

from ..store.index import Index
from ..store.schema import PASSAGE_BITS, StoredFields
from ..text.mail_text import is_reply, own_text
from ..text.people import name_words
from ..text.snippets import HighlightTerms, matched_keys
from .candidates import NARROW_SCOPE_DOCUMENTS, Candidates
from .match import Match
from .query.direction import Direction
from .query.parser import Query
from .scope import Scope
from .term_stats import TermStats

_QUOTED_PENALTY = 0.3  # a share of the score, if the message only repeats all of the words
_BELOW_ORIGINAL = 0.9  # the most that such a message scores, as a share of the one that said them
_DIRECTION_BOOST = 0.5
_MAX_ADDED = 50
_LEADING, _MAX_READ, _MAX_PASSAGES_READ = 15, 150, 30
_BODY = re.compile(r"(?:message \d+, )?body\b")
_HEADER = re.compile(r"(?:message \d+, )?header$")
_SUBJECT_LINE = re.compile(r"^Subject: .*", re.MULTILINE)


def more_messages(
    index: Index, best: list[int], query: Query, scope: Scope, candidates: Candidates
) -> list[int]:
    """Messages to score beside the `best` documents, which might crowd them out.

    They are the ones that the best answer, and the best of those in the direction asked for.
    """
    bm25, more = candidates.bm25, set(index.fields.answered_by(best))
    if query.direction:
        between = index.fields.between(*query.direction)
        passages = scope.filter_passages([each << PASSAGE_BITS for each in between])
        allowed = [each >> PASSAGE_BITS for each in passages]
        candidates.find_common_terms_in(allowed[:NARROW_SCOPE_DOCUMENTS])
        topic = dict.fromkeys(allowed, 0.0)
        for stats in _topic_terms(list(bm25.term_clauses), query.direction):
            having = {each >> PASSAGE_BITS for each in bm25.term_clauses[stats].term_freqs}
            for document in having & topic.keys():
                topic[document] += stats.weighted_idf
        more.update(nlargest(_MAX_ADDED, topic, key=topic.__getitem__))
    if not (more := more.difference(best)):
        return []
    return sorted(more.intersection(each >> PASSAGE_BITS for each in bm25.passage_scores))


def rank_mail(index: Index, matches: list[Match], query: Query, terms: list[TermStats]) -> None:
    """Add the parts "quoted" and "direction" to the scores of the matches that are messages."""
    fields = index.fields.of(match.files[0].document or 0 for match in matches)
    mail = [
        (match, found)
        for match in matches
        if (found := fields.get(match.files[0].document or 0)) and found.sender
    ]
    for match, _ in mail:
        match.is_mail = True
    if not mail:
        return
    topic = _topic_terms(terms, query.direction)
    fits = _direction_fits([found for _, found in mail], query.direction)
    top_score = max((match.score for match, _ in mail))
    for (match, _), fit in zip(mail, fits, strict=True):
        # A name is in all of a person's mail, so it is the topic that must choose among them.
        coverage = _share(match.terms, topic) if topic else 1
        match.parts["direction"] = fit * (_DIRECTION_BOOST * match.score + top_score * coverage**2)

    if topic:
        _lower_quotations(index, {each[0].files[0].document or 0: each for each in mail}, topic)


def _topic_terms(terms: list[TermStats], direction: Direction) -> list[TermStats]:
    """The terms that say what the message is about."""
    names = direction.sender | direction.recipient
    return [
        stats
        for stats in terms
        if not (stats.is_absent or stats.term.is_intent)
        and not (names and name_words(stats.corrected_from or stats.term.text) <= names)
    ]


def _share(some: set[TermStats], terms: list[TermStats]) -> float:
    total = sum(stats.weighted_idf for stats in terms) or 1
    return sum(stats.weighted_idf for stats in terms if stats in some) / total


def _direction_fits(mail: list[StoredFields], direction: Direction) -> list[float]:
    """How many of the names each message has in the right header, from 0 to 1 for the best."""
    if not direction:
        return [0] * len(mail)
    counts = [
        len(direction.sender & name_words(each.sender))
        + len(direction.recipient & name_words(each.recipients))
        for each in mail
    ]
    most = max([1, *counts])
    return [(count / most) ** 2 for count in counts]


def _lower_quotations(
    index: Index, mail: dict[int, tuple[Match, StoredFields]], topic: list[TermStats]
) -> None:
    """Read the leading messages and those that they answer, until no unread one leads."""
    highlights = HighlightTerms((stats.expansions, 1) for stats in topic)
    repeated: dict[int, set[TermStats]] = {}
    while len(repeated) < _MAX_READ:
        leading = nlargest(_LEADING, mail, key=lambda document: mail[document][0].score)
        if not (unread := set(leading) - repeated.keys()):
            return
        unread |= (mail.keys() & index.fields.answered_by(unread)) - repeated.keys()
        for document in sorted(unread):
            repeated[document] = _only_repeated(index, *mail[document], topic, highlights)
        _put_originals_first([(mail[each][0], repeated[each]) for each in repeated], topic)


def _put_originals_first(
    matches: list[tuple[Match, set[TermStats]]], topic: list[TermStats]
) -> None:
    """Lower each message that only repeats some words, to below those that say them all."""
    for match, quoted in matches:
        match.parts.pop("quoted", None)
        match.parts["quoted"] = -_QUOTED_PENALTY * _share(quoted, topic) * match.score
    # Those that repeat least come first, so each is compared with scores that are settled.
    matches.sort(key=lambda each: len(each[1]))
    for number, (match, quoted) in enumerate(matches):
        words = match.terms.intersection(topic)
        originals = [
            other.score
            for other, its in matches[:number]
            if its < quoted and words <= other.terms and not _fits_better(match, other)
        ]
        if originals:
            match.parts["quoted"] += min(_BELOW_ORIGINAL * max(originals) - match.score, 0)


def _fits_better(match: Match, other: Match) -> bool:
    """Whether it is the reply that was asked for, as in "Ben's email about" what Anna said."""
    return match.parts["direction"] > 0 and other.parts["direction"] < match.parts["direction"] / 2


def _only_repeated(
    index: Index,
    match: Match,
    fields: StoredFields,
    topic: list[TermStats],
    highlights: HighlightTerms,
) -> set[TermStats]:
    """The terms that a message has only in quotations, its signature or a reply's subject."""
    if match.terms.isdisjoint(topic):
        return set()
    first = (match.files[0].document or 0) << PASSAGE_BITS
    passages = list(islice(index.documents.passages_from(first), _MAX_PASSAGES_READ))
    body = "".join(each.lead + each.text for each in passages if _BODY.match(each.where))
    rest = [
        _SUBJECT_LINE.sub("", each.text) if _HEADER.match(each.where) else each.text
        for each in passages
        if not _BODY.match(each.where)
    ]
    subject, own = "" if is_reply(fields.subject) else fields.subject, own_text(body)
    if (subject, own) == (fields.subject, body):
        return set()
    language = passages[-1].language

    def terms_in(*texts: str) -> set[TermStats]:
        return {topic[key] for key in matched_keys("\n".join(texts), highlights, language)}

    unsaid = match.terms.intersection(topic) - terms_in(subject, own, *rest)
    return unsaid and unsaid & terms_in(fields.subject, body)
