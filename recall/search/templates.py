"""Ranks a vault's templates below the notes, which hold their words and an answer as well."""

import re
from collections.abc import Container

from .match import Match
from .query.parser import Query

_ASKS_FOR_ONE = re.compile("template|vorlage|modèle|modello|plantilla|шаблон|模板", re.I)
_SHARE_KEPT = 0.5
# A template stays above a file that has less than this share of the words that it has.
_RIVALS_COVERAGE = 0.5


def demote_templates(matches: list[Match], query: Query, templates: Container[str]) -> None:
    """Put each template below its rivals, unless the query asks for a template."""
    if any(_ASKS_FOR_ONE.search(term.text) for term in query.terms):
        return
    found: list[Match] = []
    others: list[Match] = []
    for match in matches:
        # A new note may still be an exact copy of its template.
        match.files = sorted(match.files, key=lambda file: file.path in templates)
        (found if match.files[0].path in templates else others).append(match)
    best = max((match.score for match in found), default=0)
    for match in found if best > 0 else ():
        rivals = (o.score for o in others if o.coverage >= _RIVALS_COVERAGE * match.coverage)
        ceiling = min([best, *(score for score in rivals if score > 0)])
        match.parts["template"] = match.score * (_SHARE_KEPT * ceiling / best - 1)
