"""Applies the present masking rules to passages that were stored under earlier ones."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from ...text.passages import Passage
from .mask import mask


def masked_again(passages: Iterable[Passage], skipped: int = 0) -> Iterator[Passage]:
    """A document's passages, one for one, but for the first `skipped`.

    A section is masked whole, since a table's header or a value's label may be in an earlier
    passage than the secret.
    """
    for section in _sections(passages):
        if skipped < len(section):
            yield from _masked(section)[skipped:]
        skipped = max(skipped - len(section), 0)


def with_new_starts(passages: Iterable[Passage]) -> Iterator[Passage]:
    start = 0
    for passage in passages:
        yield passage._replace(start=start + len(passage.lead))
        start += len(passage.lead) + len(passage.text)


def _sections(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    section: list[Passage] = []
    for passage in passages:
        if passage.lead and section:
            yield section
            section = []
        section.append(passage)
    yield section


def _masked(section: list[Passage]) -> list[Passage]:
    texts = [passage.text for passage in section]
    before = "".join(texts)
    if (after := mask(before)) != before:
        cuts = _same_places(before, after, accumulate(map(len, texts[:-1])))
        texts = [after[start:end] for start, end in pairwise([0, *cuts, len(after)])]
    labels = {label for each in section for label in (each.where, each.heading)}
    labels |= {span.label for each in section for span in each.spans}
    new = {label: mask(label) for label in labels}
    return [
        each._replace(
            text=text,
            lead=each.lead.replace(each.where, new[each.where]),
            where=new[each.where],
            heading=new[each.heading],
            spans=tuple(span._replace(label=new[span.label]) for span in each.spans),
        )
        for each, text in zip(section, texts, strict=True)
    ]


def _same_places(before: str, after: str, offsets: Iterable[int]) -> Iterator[int]:
    """Masking keeps line breaks, so an offset keeps its line, and its column if there is room."""
    old, new = (
        [0, *accumulate(len(line) + 1 for line in text.split("\n"))] for text in (before, after)
    )
    for offset in offsets:
        line = bisect_right(old, offset) - 1
        yield min(new[line] + offset - old[line], new[line + 1] - 1)
