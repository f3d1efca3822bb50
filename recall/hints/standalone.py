"""Turns a follow-up into a question that stands alone, which is then judged like any message.

Wording cannot show that "water" replaces "electricity" rather than "bill". So each replacement is
searched for, and the one that a document explains best is taken.
"""

from collections.abc import Sequence
from itertools import islice

from ..operations.search import Search, open_search
from ..profile import Profile
from ..search.match import Match
from ..search.query.intent import ANY_YEAR, Role
from ..search.ranking import Ranking
from ..search.term_stats import TermStats
from ..store.filters import Filter
from ..store.schema import PASSAGE_BITS
from .classifier import THRESHOLD, evidence, features, is_worth_a_search, terms_together
from .cues import find_cues
from .follow_ups import MAX_EARLIER, read_follow_up, with_date, with_subject

_MAX_REWRITINGS = 10
# With less, the document has the new word but not the rest: the subject has changed.
_MIN_COVERAGE = 0.7
# A name usually replaces a name, and another word another word. This is in units of evidence.
_UNLIKE_PENALTY = 3.0


def standalone_question(profile: Profile, message: str, earlier: Sequence[str]) -> str:
    """`earlier` is the thread that the message continues. With none, it is returned as it is."""
    question = ""
    for each in [*earlier[-MAX_EARLIER:], message] if earlier else ():
        if not (question and (follow_up := read_follow_up(each))):
            question = each
            continue
        question = find_cues(question).text if is_worth_a_search(find_cues(question)) else ""
        if question and follow_up.date:
            question = with_date(question, follow_up.date)
        if question and follow_up.subject:
            question = _best_rewriting(profile, question, follow_up.subject)
        question = question or each
    return question or message


def fits_the_date(ranking: Ranking, match: Match) -> bool:
    """Whether the document is of the date asked for, if any, or its passage names that date."""
    if not ranking.query.intent.periods or match.parts.get(Role.DATE.value, 0) > 0:
        return True
    words = {stats for stats in ranking.terms if stats.term.role is Role.DATE}
    # In "March last year", no word says the year, so a passage with "March" shows nothing.
    has_year = any(not period.startswith(ANY_YEAR) for period in ranking.query.intent.periods)
    if has_year and not any(letter.isdigit() for stats in words for letter in stats.term.text):
        return False
    return bool(words) and words <= terms_together(ranking, match)


def _best_rewriting(profile: Profile, question: str, subject: str) -> str:
    """Return the question about the new subject, or nothing if no document answers one."""
    rewritings = islice(with_subject(question, subject), _MAX_REWRITINGS)
    scores = {text: _score(profile, text, subject, replaced) for replaced, text in rewritings}
    if any(scores.values()):
        return max(scores, key=lambda each: scores[each])
    narrowed = f"{question.rstrip('?.! ')} {subject}?"
    return narrowed if _score(profile, narrowed, subject, subject) else ""


def _score(profile: Profile, question: str, subject: str, replaced: str) -> float:
    """Return the evidence for the best match, or 0 if it is too little or lacks the subject."""
    cues = find_cues(question)
    with open_search(profile, cues.text, Filter(), 1, "lightweight") as search:
        wanted = {stats for stats in search.ranking.terms if stats.term.text in subject.split()}
        if not (wanted and (match := _match_with(profile, search, wanted))):
            return 0
        values = features(cues, search.ranking, match)
    if values.get("coverage", 0) < _MIN_COVERAGE or evidence(values) < THRESHOLD:
        return 0
    if replaced.islower():
        is_alike = subject.islower()
    else:  # a name typed in lower case shows itself by being in the path
        is_alike = not subject.islower() or all(s.is_in_path(match.files[0]) for s in wanted)
    return evidence(values) - (0 if is_alike else _UNLIKE_PENALTY)


def _match_with(profile: Profile, search: Search, wanted: set[TermStats]) -> Match | None:
    """Return the best match, if these terms are in its path or in the place that would be named."""
    ranking = search.ranking
    for match in ranking.matches():
        file = match.files[0]
        terms = terms_together(ranking, match)
        if file.document and wanted - terms and wanted <= match.terms:
            best = search.places.of(match, file.document)[0]
            terms.update(ranking.bm25.terms_in(file.document << PASSAGE_BITS | best.number))
        if wanted <= terms:
            return match
        # A kept conversation has the earlier question word for word, and so ranks high.
        if not profile.is_conversation(file.path):
            break
    return None
