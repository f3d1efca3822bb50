"""Favours, among the memories that were found, those of the asker's project and those opened."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from ..operations import opened
from ..operations.search import Search, VisibleMatch
from ..profile import Profile
from ..text.projects import project_of
from ..wiki import facts
from ..wiki.bullets import DATED_BULLET
from .page_store import INDEX_PAGE

_OWN_PROJECT_GAIN, _NAMED_PROJECT_GAIN = 0.4, 0.8  # as shares of a score
_LOOK_AHEAD = 16  # matches past those that are asked for, which a gain could bring among them
_NOTES_OF_A_PAGE, _MIN_SHARE_OF_BEST_NOTE = 40, 0.5


class Preference:
    """What one query or message favours."""

    def __init__(self, profile: Profile, text: str) -> None:
        self._project, self._opened = profile.settings.project, opened.gains(profile)
        self._words = _spaced(text)
        self.is_neutral = not (self._project or self._opened)

    def gains(self, key: str, project: str) -> dict[str, float]:
        """The shares to add to a score, by their labels. `key` is a turn's id or a page's path."""
        gains = {"opened": self._opened[key]} if key in self._opened else {}
        if project and _spaced(project) in self._words:
            return gains | {"named project": _NAMED_PROJECT_GAIN}
        is_own = project and project == self._project
        return gains | {"own project": _OWN_PROJECT_GAIN} if is_own else gains


def preferred(
    profile: Profile, current: Search, found: Iterator[VisibleMatch], count: int
) -> list[VisibleMatch]:
    """The best `count` matches, once the agent's notes have their gains."""
    preference = Preference(profile, current.query.operators.text)
    matches = chain.from_iterable(_by_project(profile, current, each) for each in found)
    best = list(islice(matches, count + (0 if preference.is_neutral else _LOOK_AHEAD)))
    for each in best:
        if (score := each.match.score) > 0 and profile.is_in_memory(each.file.path):
            gains = preference.gains(each.file.path, project_at(current, each.match.passage))
            each.match.parts |= {label: score * gain for label, gain in gains.items()}
    return sorted(best, key=lambda each: -round(each.match.score, 6))[:count]


def project_at(current: Search, passage: int | None) -> str:
    """The project of the note that is this passage, if it is one."""
    return project_of(_note_at(current, passage)) if passage else ""


def _by_project(profile: Profile, current: Search, found: VisibleMatch) -> list[VisibleMatch]:
    """A page of the agent's gives a result for each project's best note, so none hides another."""
    match, wanted = found.match, current.filters.project
    if not (current.query.terms and profile.is_in_memory(found.file.path)):
        return [found]
    fields = current.index.facts.of(found.file.document, facts.FIELD)
    if not match.passage or ("tags", "project") not in fields:
        return [] if wanted else [found]
    if profile.settings.memory and Path(found.file.path).stem.lower() == INDEX_PAGE:
        return []  # it repeats each page's first claim, whichever project that is from
    scores = current.ranking.bm25.passage_scores
    best, passages = scores.get(match.passage), {project_at(current, match.passage): match.passage}
    if best and not current.ranking.scope.phrases:
        for passage in current.ranking.best_passages(match, _NOTES_OF_A_PAGE):
            is_close = wanted or scores[passage] >= _MIN_SHARE_OF_BEST_NOTE * best
            if is_close and (note := _note_at(current, passage)):
                passages.setdefault(project_of(note), passage)
    if not (wanted or any(passages)):
        return [found]

    def at(passage: int) -> VisibleMatch:
        share = min(scores[passage] / best, 1) if best else 1
        parts = match.parts | {"lesser note": (share - 1) * abs(match.score)}
        return replace(found, match=replace(match, passage=passage, parts=parts, is_fixed=True))

    return [at(passage) for project, passage in passages.items() if wanted in ("", project)]


def _note_at(current: Search, passage: int) -> str:
    text = current.index.documents.passage(passage).text
    return text if re.match(DATED_BULLET, text) else ""


def _spaced(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", text.lower())))
