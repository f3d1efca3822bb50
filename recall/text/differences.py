"""Finds the sentences that differ between two drafts.

The drafts are aligned word by word, since two formats seldom agree on where sentences end. Each
difference is then widened to the sentences around it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from .alignment import Run, phrases, shared_runs
from .drafts import Draft
from .running_text import PART_NAME

# Fewer shared words than this may be chance, so a sentence must end there in both drafts.
_SURE_RUN = 6
_PHRASE_WORDS, _MIN_SHARED_PHRASES, _MIN_SHARED_WORDS = 4, 0.05, 0.6
_FIGURE = re.compile(r"\d[\d.,]*")


@dataclass(slots=True)
class Change:
    """Sentences of the old draft and those that stand for them in the new, as ranges of words."""

    old_at: int
    new_at: int
    removed: list[range]
    added: list[range]
    is_move: bool = False


@dataclass(slots=True)
class Differences:
    """All that differs. List numbers and link addresses are apart, as pairs of old and new."""

    changes: list[Change] = field(default_factory=list)
    restyled: list[tuple[str, str]] = field(default_factory=list)


def are_unrelated(old: Draft, new: Draft) -> bool:
    """Whether they share few phrases and few words. Tables of new figures share no phrases."""
    shared_phrases = _overlap(*(set(phrases(each.words, _PHRASE_WORDS)) for each in (old, new)))
    shared_words = _overlap(*(set(filter(str.isalpha, each.words)) for each in (old, new)))
    return shared_phrases < _MIN_SHARED_PHRASES and shared_words < _MIN_SHARED_WORDS


def _overlap(one: set[int] | set[str], other: set[int] | set[str]) -> float:
    return len(one & other) / fewer if (fewer := min(len(one), len(other))) else 1


def differences(old: Draft, new: Draft) -> Differences:
    found = Differences()
    runs = [
        Run(0, 0, 0),
        *shared_runs(old.words, new.words),
        Run(len(old.words), len(new.words), 0),
    ]
    for (i, j), (end_i, end_j) in pairwise(_common_breaks(old, new, runs)):
        before, after = range(i, end_i), range(j, end_j)
        if old.words[i:end_i] == new.words[j:end_j]:
            continue
        if _say_the_same(old, before, new, after):
            found.restyled += _restyled(old, before, new, after)
        else:
            found.changes.append(_trimmed(old, before, new, after))
    found.changes = _with_moves(old, new, found.changes)
    return found


def _common_breaks(old: Draft, new: Draft, runs: list[Run]) -> Iterator[tuple[int, int]]:
    for i, j, length in runs:
        for step in range(length + 1):
            in_old, in_new = i + step in old.breaks, j + step in new.breaks
            is_sure = 0 < step < length and length >= _SURE_RUN
            if (in_old and in_new) or (is_sure and (in_old or in_new)):
                yield i + step, j + step


def _key(words: list[str]) -> str:
    """The words run together, so that hyphenation does not count. Figures stay apart."""
    return "".join(word if word.isalpha() else _FIGURE.sub(r"<\g<0>>", word) for word in words)


def _say_the_same(old: Draft, before: range, new: Draft, after: range) -> bool:
    shapes = [
        [draft.words[word] for word in part if word in draft.shapes]
        for draft, part in ((old, before), (new, after))
    ]
    if all(shapes) and shapes[0] != shapes[1] and len(shapes[0]) == len(shapes[1]):
        return False
    one, other = _key(old.content(before)), _key(new.content(after))
    # A heading may be set in capitals.
    if one == other or (one.upper() == other.upper() and (one.isupper() or other.isupper())):
        # A PDF's spaces and hyphens are partly guessed.
        return old.is_pdf or new.is_pdf or _split_alike(old.gaps(before), new.gaps(after))
    # A list number is an ordinary word where reflow has moved it from the start of its line.
    words = old.words[before.start : before.stop], new.words[after.start : after.stop]
    if max(map(len, words)) > 1000 or not any(
        word in draft.styling for draft, part in ((old, before), (new, after)) for word in part
    ):
        return False
    runs = [Run(0, 0, 0), *shared_runs(*words), Run(len(before), len(after), 0)]
    return all(
        _key(old.content(before[run.old + run.length : following.old]))
        == _key(new.content(after[run.new + run.length : following.new]))
        for run, following in pairwise(runs)
    )


def _split_alike(one: dict[int, bool], other: dict[int, bool]) -> bool:
    """Whether the same letters make the same words, unlike "now here" and "nowhere"."""
    return all((one | other)[gap] for gap in one.keys() ^ other.keys())


def _restyled(old: Draft, before: range, new: Draft, after: range) -> list[tuple[str, str]]:
    """List numbers and the like, if both drafts have some and their figures or words differ."""
    one, other = (
        [draft.words[word] for word in part if word in draft.styling]
        for draft, part in ((old, before), (new, after))
    )
    marks = [[w for w in words if len(w) > 4 or _FIGURE.search(w)] for words in (one, other)]
    return [("".join(one), "".join(other))] if all(marks) and marks[0] != marks[1] else []


def _trimmed(old: Draft, before: range, new: Draft, after: range) -> Change:
    """The change without the sentences at either end that are the same."""
    removed, added = (
        deque(sentence for sentence in draft.sentences(part) if draft.content(sentence))
        for draft, part in ((old, before), (new, after))
    )
    old_at, new_at = before.start, after.start
    while removed and added and _say_the_same(old, removed[0], new, added[0]):
        old_at, new_at = removed.popleft().stop, added.popleft().stop
    while removed and added and _say_the_same(old, removed[-1], new, added[-1]):
        removed.pop()
        added.pop()
    return Change(old_at, new_at, list(removed), list(added))


def _move_key(draft: Draft, sentence: range) -> str:
    """Stricter than `_key`, so that a sentence with another tick or space is not "unchanged"."""
    kept = (word for word in sentence if word in draft.shapes or word not in draft.styling)
    return " ".join(draft.words[word] for word in kept)


def _with_moves(old: Draft, new: Draft, changes: list[Change]) -> list[Change]:
    """Makes a move of each sentence that is removed in one place and added in another."""
    gone: dict[str, deque[range]] = defaultdict(deque)
    for change in changes:
        for sentence in change.removed:
            if old.line_of(sentence.start).role != PART_NAME:
                gone[_move_key(old, sentence)].append(sentence)
    moves: list[Change] = []
    for sentence in (sentence for change in changes for sentence in change.added):
        if origins := gone.get(_move_key(new, sentence)):
            origin, last = origins.popleft(), moves[-1] if moves else None
            if last and (last.removed[-1].stop, last.added[-1].stop) == (origin[0], sentence[0]):
                last.removed.append(origin)
                last.added.append(sentence)
            else:
                moves.append(Change(origin.start, sentence.start, [origin], [sentence], True))
    moved_from = {sentence for move in moves for sentence in move.removed}
    moved_to = {sentence for move in moves for sentence in move.added}
    for change in changes:
        change.removed = [each for each in change.removed if each not in moved_from]
        change.added = [each for each in change.added if each not in moved_to]
    kept = [change for change in changes if change.removed or change.added]
    return sorted([*kept, *moves], key=lambda change: change.new_at)
