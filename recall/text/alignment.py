"""Finds the runs of words that two long texts share, in about linear time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# difflib takes quadratic time or worse, so it gets only the gaps between anchors.
_MAX_PAIRS = 90_000
# Anchors are phrases of this many words that both texts have equally often. In text that repeats
# itself there may be none, and the last resort pairs phrases however often they occur.
_ANCHORS = ((8, True), (8, True), (3, True), (1, True), (8, False), (2, False))


class Run(NamedTuple):
    """Words that are the same in both texts."""

    old: int
    new: int
    length: int


def shared_runs(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """Runs in the order of both texts, each as long as it can be."""
    runs: list[Run] = []
    for run in _align(old, new, 0, 0, 0):
        last = runs[-1] if runs else None
        if last and (last.old + last.length, last.new + last.length) == (run.old, run.new):
            runs[-1] = last._replace(length=last.length + run.length)
        elif run.length:
            runs.append(run)
    return runs


def phrases(words: Sequence[str], length: int) -> Iterator[int]:
    """A hash for the phrase that begins at each word."""
    return map(hash, zip(*(words[skipped:] for skipped in range(length)), strict=False))


def _align(old: Sequence[str], new: Sequence[str], i: int, j: int, depth: int) -> Iterator[Run]:
    """`i` and `j` are where these stretches begin in the whole texts."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    yield Run(i, j, head)
    old, new, i, j = old[head : len(old) - tail], new[head : len(new) - tail], i + head, j + head
    if 0 < len(old) * len(new) <= _MAX_PAIRS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        yield from (Run(i + a, j + b, size) for a, b, size in blocks)
    elif old and new and depth < len(_ANCHORS):
        a = b = 0
        for anchor_a, anchor_b in _rising(_anchors(old, new, *_ANCHORS[depth])):
            if anchor_a > a or anchor_b > b:
                yield from _align(old[a:anchor_a], new[b:anchor_b], i + a, j + b, depth + 1)
            yield Run(i + anchor_a, j + anchor_b, 1)
            a, b = anchor_a + 1, anchor_b + 1
        yield from _align(old[a:], new[b:], i + a, j + b, depth + 1)
    yield Run(i + len(old), j + len(new), tail)


def _anchors(
    old: Sequence[str], new: Sequence[str], length: int, needs_equal_counts: bool
) -> list[tuple[int, int]]:
    in_old, in_new = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for places, words in (in_old, old), (in_new, new):
        for position, phrase in enumerate(phrases(words, length)):
            places[phrase].append(position)
    return sorted(
        (a, b)
        for phrase, positions in in_old.items()
        if (others := in_new.get(phrase))
        and (len(others) == len(positions) or not needs_equal_counts)
        for a, b in zip(positions, others, strict=False)
        if old[a] == new[b]
    )


def _rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that are in order on both sides: a longest increasing subsequence."""
    ends: list[int] = []
    lengths = []
    for _, b in pairs:
        lengths.append(length := bisect_left(ends, b))
        ends[length : length + 1] = [b]
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]
