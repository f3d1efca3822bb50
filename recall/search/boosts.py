"""Adjusts scores by what is known of a file besides its words: date, kind, stage and recency."""

import datetime
import math
import os
import time
from collections.abc import Iterable
from heapq import nlargest

from ..store.schema import File
from ..support.wording import local_time
from ..text.near_duplicates import DRAFT_TAGS, FINAL_TAGS, NearDuplicateKey
from .match import Match
from .query.intent import ANY_YEAR, Intent, Role
from .query.parser import Query
from .term_stats import TermStats

# Each boost is a share of the score before boosts.
_MONTH_BOOST, _YEAR_BOOST = 0.5, 0.15
_NAMED_BOOST = 1.0
_KIND_BOOST = 0.4
_LATEST_BOOST = 0.3
_FINAL_BOOSTS = {"": 0.06, "final": 0.25, "draft": -0.06}  # by the stage that the query asks for
_RECENCY_BOOST = 0.02  # for a file saved today; it halves with each year

_WRONG_MONTH_PENALTY = 0.5  # a share of what the query's date words earned
_LISTING_SCORE = 4  # gives the boosts a base when the query has no words to match
# Copying and syncing change a file's time, so it is trusted less than a date in the document.
_MODIFIED_TRUST = 0.8
_SERIES_SIMILARITY = 0.3  # the share of their wording that two of a series have in common
_MONTH_CHARS = len("2026-03")
_DAY_NS = 86_400 * 10**9


def apply_boosts(matches: list[Match], query: Query, terms: list[TermStats]) -> None:
    """Add each boost to the matches' scores, under the label that `explain` shows."""
    intent = query.intent
    for match in matches:
        if query.is_listing:
            match.parts["listed"] = _LISTING_SCORE
        match.parts["named"] = _NAMED_BOOST * _name_fit(match) ** 2 * match.score
        base = match.score
        match.parts |= {
            "date": _date_boost(match, base, intent, terms),
            "kind": _kind_boost(match, base, intent, terms),
            "draft or final": _finality(match.files[0]) * _FINAL_BOOSTS[intent.stage] * base,
            "recency": _recency_boost(match, base),
        }
    # These two compare the matches with each other.
    if intent.stage != "draft":
        _put_finals_first([match for match in matches if match.files[0].version_tags])
    if intent.wants_latest and matches:
        _favour_latest(matches)


def newest_fitting(files: Iterable[File], intent: Intent, limit: int) -> list[int]:
    """Return the ids of the newest files that are of the kind and date asked for."""
    fitting = (
        file
        for file in files
        if (not intent.extensions or _is_of_kind(file, intent))
        and (not intent.periods or _date_fit(file, intent) >= 0.4)
    )
    return [file.id for file in nlargest(limit, fitting, key=_newness)]


def _date_boost(match: Match, base: float, intent: Intent, terms: list[TermStats]) -> float:
    if not intent.periods:
        return 0
    names_month = any(len(period) >= _MONTH_CHARS for period in intent.periods)
    if fit := max(_date_fit(file, intent) for file in match.files):
        boost = _MONTH_BOOST if names_month else _YEAR_BOOST
        return fit * _intent_gain(match, boost * base, Role.DATE, terms)
    if names_month and match.files[0].date:
        # It may mention that month, as an invoice mentions when it is due, but is from another.
        earned = sum(stats.weighted_idf for stats in match.terms if stats.term.role is Role.DATE)
        return -_WRONG_MONTH_PENALTY * min(earned, base)
    return 0


def _name_fit(match: Match) -> float:
    """Return how much of the file's name the query says, from 0 to 1.

    The score for a name's words does not grow with the query, so a long question would drown it.
    """
    file = match.files[0]
    said = [s.term for s in match.terms if file.id in s.named_files.get("name", ())]
    if all(term.is_intent for term in said):
        return 0
    name = os.path.splitext(os.path.basename(file.path))[0]
    letters = sum(len(term.text.upper().removeprefix("FY")) for term in said)
    return min(letters / max(sum(map(str.isalnum, name)), 1), 1)


def _kind_boost(match: Match, base: float, intent: Intent, terms: list[TermStats]) -> float:
    fits = any(_is_of_kind(file, intent) for file in match.files)
    fits = fits or (match.is_mail and "eml" in intent.extensions)  # whatever it is kept in
    return _intent_gain(match, _KIND_BOOST * base, Role.KIND, terms) if fits else 0


def _recency_boost(match: Match, base: float) -> float:
    # Whole days, so that files saved together tie and their order does not drift.
    days = max(time.time_ns() - max(file.mtime_ns for file in match.files), 0) // _DAY_NS
    return base * _RECENCY_BOOST * math.exp2(-days / 365)


def _intent_gain(match: Match, bonus: float, role: Role, terms: list[TermStats]) -> float:
    """Return the bonus, plus credit for words such as "March" that the file fits but lacks."""
    lacking = (s for s in terms if s.term.role is role and s.passage_freq and s not in match.terms)
    # Scaled by coverage, because the right month should do little for the wrong subject.
    return (bonus + sum(stats.weighted_idf for stats in lacking)) * match.coverage**2


def _is_of_kind(file: File, intent: Intent) -> bool:
    return file.path.rpartition(".")[2].lower() in intent.extensions


def _date_fit(file: File, intent: Intent) -> float:
    """Return how well any of the file's dates fits any of the periods, from 0 to 1."""
    dates = {file.other_date: 0.95, file.name_date: 0.95}
    dates[_day_of(file)] = 1 if file.date else _MODIFIED_TRUST
    return max(
        trust * _period_fit(period, date)
        for period in intent.periods
        for date, trust in dates.items()
        if date
    )


def _period_fit(period: str, date: str) -> float:
    if period.startswith(ANY_YEAR):
        if len(date) < _MONTH_CHARS:
            return 0
        # "March" most likely means the most recent one.
        today = datetime.date.today()
        months_ago = (today.year - int(date[:4])) * 12 + today.month - int(date[5:7])
        recency = 0.6 + 0.4 * 0.5 ** (max(months_ago, 0) // 12)
        return recency * _period_fit(date[:4] + period[4:], date)
    if date.startswith(period):
        return 1
    if len(period) > _MONTH_CHARS and date[:_MONTH_CHARS] == period[:_MONTH_CHARS]:
        return 0.5
    return 0.3 if period.startswith(date) else 0


def _finality(file: File) -> float:
    """Return how final the file's name says it is: 1 for signed, -1 for a draft, 0 if untagged."""
    if not (tags := set(file.version_tags.split())):
        return 0
    if tags & FINAL_TAGS:
        # "final" in a name is weaker evidence than "signed".
        return 0.5 if tags & FINAL_TAGS == {"final"} else 1
    return -1 if tags & DRAFT_TAGS else -0.5


def _put_finals_first(tagged: list[Match]) -> None:
    """Lift each final version just above its drafts, which are often shorter and so score more."""
    for final in (match for match in tagged if _finality(match.files[0]) > 0):
        file = final.files[0]
        draft_scores = [
            match.score
            for match in tagged
            if match.files[0].family == file.family
            and _finality(match.files[0]) < _finality(file)
            and match.terms <= final.terms
            and match.parts["date"] <= final.parts["date"] * 2
        ]
        final.parts["draft or final"] += max(max(draft_scores, default=0) * 1.01 - final.score, 0)


def _favour_latest(matches: list[Match]) -> None:
    """Among those that score nearly as well as the best, or resemble it, lift the newest most."""
    best = max(matches, key=lambda match: match.score)
    top_score, best_key = best.score, NearDuplicateKey.unpack(best.duplicate_key)
    rivals = []
    for match in matches:
        is_similar = match.coverage >= 0.95 * best.coverage and (
            best_key.similarity(NearDuplicateKey.unpack(match.duplicate_key)) >= _SERIES_SIMILARITY
        )
        if is_similar or match.score >= 0.7 * top_score:
            base = top_score if is_similar else match.score
            rivals.append((_newness(match.files[0]), base, match))
    order = sorted({newness for newness, _, _ in rivals}, reverse=True)
    for newness, base, match in rivals:
        gain = base * (1 + _LATEST_BOOST / (1 + order.index(newness))) - match.score
        match.parts["latest"] = gain if len(order) > 1 else 0


def _day_of(file: File) -> str:
    return file.date or local_time(file.mtime_ns / 1e9)[:10]


def _newness(file: File) -> tuple[str, int]:
    """Return a sort key: the file's date, and then the hour in which it was saved."""
    return _day_of(file), file.mtime_ns // (_DAY_NS // 24)
