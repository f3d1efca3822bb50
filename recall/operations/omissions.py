"""Lists the files and folders left out of the index, and those whose names fit a query.

Only the owner is told of them.
"""

import os
from collections.abc import Callable, Iterator
from functools import lru_cache

from ..indexing.listing import TOO_DEEP, UNREADABLE
from ..privacy.policy import RULES, PathPatterns
from ..profile import Profile
from ..search.match import Match
from ..search.query.expansion import expand, name_phrases
from ..search.query.parser import Query
from ..store.filters import Filter
from ..support.paths import display_path, folded, within
from ..support.skip_reasons import SECRET_CONTENT
from ..support.wording import plural
from ..text.stopwords import REQUEST_WORDS
from ..text.tokenizer import name_terms
from .visible_index import Visible

MAX_NAMED = 3
_NEVER_NAMED = ("excluded", "untrusted_folder", "not_a_regular_file")
_REFUSED_FILES = ("secret_name", SECRET_CONTENT)
_ADVICE = {
    "secret_name": " If it holds none, the user can rename it.",
    "secret_folder": " If it holds none, the user can rename the folder.",
}


def omissions(
    profile: Profile,
    index: Visible,
    file_ids: list[int] | None = None,
    is_wanted: Callable[[str], object] = lambda name: True,
) -> Iterator[tuple[str, str]]:
    """Yield each path that was refused for its content or left out by the walk, with the reason.

    To save time, `file_ids` narrows down the first kind, and `is_wanted` the second, by name.
    """
    if not profile.may_know_hidden_files:
        return
    choices = index.gate.choices
    yield from ((path, SECRET_CONTENT) for path in index.paths_with(SECRET_CONTENT, file_ids))
    for folder in index.catalog.folders_with_omissions():
        for name, reason in folder.omitted:
            path = os.path.join(folder.path, name) if name else folder.path
            if not is_wanted(os.path.basename(path)):
                continue
            is_root = name and path in choices.roots  # the user has since added it by name
            if choices.covers(path) and profile.may_see(path) and not is_root:
                yield path, reason


def omissions_that_fit(
    profile: Profile, index: Visible, query: Query, filters: Filter, results: list[Match]
) -> list[str]:
    """Explain up to three unindexed paths that match by name."""
    fitting = left_out_by_name(profile, index, query, filters, results)
    sentences = [_sentence(path, reason) for path, reason in fitting[:MAX_NAMED]]
    if more := len(fitting) - len(sentences):
        sentences.append(f"Also left out and fitting: {plural(more, 'more name')}.")
    return sentences


def left_out_by_name(
    profile: Profile, index: Visible, query: Query, filters: Filter, results: list[Match]
) -> list[tuple[str, str]]:
    """The unindexed paths that match by name, with reasons, unless a result has every word."""
    terms = [term for term in query.terms if not (term.is_stop or term.is_intent)]
    words = {term.text.lower() for term in terms} - REQUEST_WORDS
    answered = [_query_words_of(match, query) for match in results]
    if not (words and profile.may_know_hidden_files) or any(words <= each for each in answered):
        return []
    forms = {
        (term.text.lower(), form)
        for term in terms
        if term.text.lower() in words
        for part in (term, *term.parts)
        for expansions in expand(part, query)
        for form in name_phrases(expansions, query)
    }
    # With spaces around them, forms can be found as substrings of a name's terms.
    needles = [(word, f" {f[:-1]}" if f.endswith("*") else f" {f} ") for word, f in forms]

    def words_in(name: str) -> set[str]:
        text = _padded_terms(name)
        return {word for word, needle in needles if needle in text}

    # The user hid what `excludes` matches on purpose, so it is never named.
    excludes, fitting = PathPatterns(profile.settings.excludes), []
    named = index.postings.matching_files([form for _, form in forms], "name")
    for path, reason in omissions(profile, index, named, words_in):
        in_name = words_in(os.path.basename(path)) if reason not in _NEVER_NAMED else set()
        if in_name and not excludes.match(path) and _passes(filters, path, reason):
            in_path = words_in(index.gate.choices.label(path))
            # One word of a long query may fit by chance. It counts if no result has that word.
            if 2 * len(in_path) >= len(words) or not any(in_name <= each for each in answered):
                fitting.append((-len(in_path), path, reason))
    return [(path, reason) for _, path, reason in sorted(fitting)]


def _query_words_of(match: Match, query: Query) -> set[str]:
    """Return the query's words that a result has in some form. Corrections do not count."""
    positions = {at for stats in match.terms if not stats.corrected_from for at in stats.positions}
    return {term.text.lower() for term in query.terms if term.position in positions}


# Tokenising a thousand names takes about as long as a whole search.
@lru_cache(maxsize=20_000)
def _padded_terms(name: str) -> str:
    return f" {name_terms(display_path(name))} "


def _passes(filters: Filter, path: str, reason: str) -> bool:
    """Apply the filters that need only a path. A folder passes any filter on extensions."""
    endings = tuple(f".{each}" for each in filters.extensions)
    return (
        filters.path in folded(path + os.sep)
        and (not filters.inside or within(path, filters.inside))
        and not any(within(path, folder) for folder in filters.outside)
        and not (endings and reason in _REFUSED_FILES and not folded(path).endswith(endings))
    )


def _sentence(path: str, reason: str) -> str:
    fits = f"`{display_path(path)}` fits by its name, but"
    if reason in RULES:
        return f"{fits} recall does not read it: {RULES[reason]}.{_ADVICE.get(reason, '')}"
    if reason == UNREADABLE:
        return f"{fits} the system would not let it be read. Allow that, and index again."
    if reason == TOO_DEEP:
        return f"{fits} its path is too long. The user can move it higher up."
    return f"{fits} indexing skips it. Name it to recall_index or `recall index` to index it."
