"""Finds the charts, diagrams and large pictures of a PDF page."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

from ...layout.model import Box, Word
from ..boxes import area, clusters, contains, grown, has_centre, height, overlaps, union, width
from ..forms.drawn_boxes import MIN_SIDE
from ..text.word_map import WordMap, phrases
from .bar_labels import label_bars
from .bars import bar_charts
from .graphics import Shape
from .line_charts import label_lines, line_charts

# In points.
_MIN_WIDTH, _MIN_HEIGHT, _MIN_CURVE, _NEAR = 70, 35, 24, 22
_LABEL_ACROSS, _LABEL_DOWN = 45, 18
_MIN_POINTS, _MIN_LABELS, _MANY_MARKS = 8, 3, 40
_PROSE_WORDS = 6
_MAX_GROUPS = 50
# Shares of the page, and of a picture.
_LARGE_DRAWING = 0.03
_PAGE_SIZED, _LARGE_PICTURE, _SMALL_PICTURE, _FULL_OF_TEXT = 0.85, 0.05, 0.01, 0.12


def find_figures(shapes: list[Shape], groups: list[Box], words: WordMap, page: Box) -> list[Box]:
    """The area of each chart or diagram, with its labels. `groups` are the embedded drawings.

    In `words`, the values of bar and line charts are put with their categories.
    """
    largest = _PAGE_SIZED * area(page)
    shapes = [shape for shape in shapes if shape.kind == "line" or area(shape.box) < largest]
    charts = list(bar_charts(shapes, words))
    bars = clusters((union(chart.bars) for chart in charts), _NEAR)
    cores = [box for box in bars if width(box) + height(box) > _MIN_WIDTH]
    cores += _drawings(shapes, groups, page)
    cores += line_charts(shapes, words)
    if not cores:
        return []
    prose, labels = _prose_and_labels(words.all())
    figures = []
    for core in clusters(cores, _NEAR):
        if sum(area(line) for line in prose if has_centre(core, line)) > 0.25 * area(core):
            continue  # an ornament behind or around text
        figure = _with_parts(core, shapes, prose)
        figure = _extended(
            figure, labels, prose + _walls(figure, shapes), _LABEL_ACROSS, _LABEL_DOWN
        )
        is_labelled = sum(has_centre(figure, label) for label in labels) >= _MIN_LABELS
        if is_labelled or area(core) > _LARGE_DRAWING * area(page):
            figures.append(figure)
    figures = clusters(figures, 0)
    for figure in figures:
        inside = [chart for chart in charts if contains(figure, union(chart.bars))]
        if len(inside) == 1:  # those side by side may share their labels
            label_bars(words, inside[0], figure)
        elif not inside:
            label_lines(words, shapes, figure)
    return figures


def has_large_picture(shapes: list[Shape], words: WordMap, page: Box) -> bool:
    """Logos do not count, nor do the backgrounds and scans that have the page's text over them."""
    images = clusters((s.box for s in shapes if s.kind == "image"), 0.5)  # some come in strips
    # A picture on a background is one cluster with it.
    inset = [
        s.box for s in shapes if s.kind == "image" and width(s.box) < _PAGE_SIZED * width(page)
    ]
    shown = (
        box
        for box in images + inset
        if area(box) > _SMALL_PICTURE * area(page)
        and sum(map(area, words.inside(box))) < _FULL_OF_TEXT * area(box)
        and not (
            area(box) > _PAGE_SIZED * area(page)
            and sum(len(each.lefts) or 1 for each in words.all()) > 30
        )
    )
    return sum(map(area, clusters(shown, 0))) > _LARGE_PICTURE * area(page)


def _drawings(shapes: list[Shape], groups: list[Box], page: Box) -> Iterator[Box]:
    """Clusters of curves and slanting lines, which tables, frames and logos lack or keep small."""
    drawn = [shape for shape in shapes if shape.kind in ("curve", "polygon")]
    frames = [shape for shape in drawn if _is_rounded_frame(shape)]
    strokes = [shape for shape in drawn if not _is_rounded_frame(shape)]
    for group in [each for each in groups if area(each) < 0.6 * area(page)][:_MAX_GROUPS]:
        if sum(contains(group, shape.box) for shape in strokes) > 2:
            box = union(shape.box for shape in shapes if contains(group, shape.box))
            if width(box) > 2 * _MIN_WIDTH and height(box) > _MIN_HEIGHT:
                yield box
    nodes = [s.box for s in frames if _MIN_CURVE**2 < area(s.box) < _LARGE_PICTURE * area(page)]
    for box in clusters([shape.box for shape in strokes] + nodes, _NEAR):
        if width(box) < _MIN_WIDTH or height(box) < _MIN_HEIGHT:
            continue
        own = [shape for shape in strokes if contains(box, shape.box)]
        has_long = any(max(width(s.box), height(s.box)) > _MIN_CURVE for s in own)
        has_heads = any(s.kind == "polygon" and s.fill is not None for s in own)
        has_arrows = has_heads and sum(contains(box, node) for node in nodes) > 1
        is_scatter = sum(width(s.box) < MIN_SIDE + 1 for s in own) > _MANY_MARKS and area(
            box
        ) > _LARGE_PICTURE * area(page)
        if sum(s.points for s in own) >= _MIN_POINTS and (has_long or has_arrows or is_scatter):
            yield box


def _is_rounded_frame(shape: Shape) -> bool:
    straight = sum(width(side) + height(side) for side in shape.sides)
    outline = 2 * (width(shape.box) + height(shape.box))
    return shape.kind == "curve" and len(shape.sides) <= 8 and straight > 0.6 * outline


def _with_parts(core: Box, shapes: list[Shape], prose: list[Box]) -> Box:
    """With its frame, its axes and its legend."""
    near = grown(core, _NEAR / 2, _NEAR / 2)
    parts = [
        shape.box
        for shape in shapes
        if overlaps(shape.box, near)
        and area(shape.box) < (8 if contains(shape.box, core) else 3) * area(core)
    ]
    figure = _extended(core, parts, prose, _NEAR / 2, _NEAR / 2)
    return _extended(figure, [shape.box for shape in shapes if shape.kind == "line"], prose, 1, 1)


def _walls(figure: Box, shapes: list[Shape]) -> list[Box]:
    """The upright lines beside a figure, behind which are a table's cells and not its labels."""
    return [
        grown(box, 1, 0)
        for box in (shape.box for shape in shapes if shape.kind == "line")
        if height(box) > 8 and not overlaps(box, grown(figure, 4, 4))
    ]


def _extended(figure: Box, parts: list[Box], prose: list[Box], across: float, down: float) -> Box:
    """The figure with the parts that are near it, as far as it can grow without meeting prose."""
    outside = [grown(line, -1, -2) for line in prose if not overlaps(line, figure)]
    for _ in range(3):
        before = figure
        for part in parts:
            if contains(figure, part, 0):
                continue
            if overlaps(part, grown(before, across, 0)) or overlaps(part, grown(before, 0, down)):
                larger = union([figure, part])
                if not any(overlaps(line, larger) for line in outside):
                    figure = larger
        if figure == before:
            break
    return figure


def _prose_and_labels(words: list[Word]) -> tuple[list[Box], list[Box]]:
    """Prose is long lines, and the short ones of their size and margin. Headings count as prose."""
    runs = [(run, " ".join([word.text for word in run]).split()) for run in phrases(words)]
    are_long = [sum(map(str.isalpha, texts)) >= _PROSE_WORDS for _, texts in runs]
    long = list(compress(runs, are_long))
    sizes = Counter(round(run[0].size) for run, texts in long for _ in texts)
    body = max(sizes, key=sizes.__getitem__, default=100)
    margins = {round(run[0].left) for run, _ in long if round(run[0].size) >= body}
    prose: list[Box] = []
    labels: list[Box] = []
    for (run, texts), is_long in zip(runs, are_long, strict=True):
        size = round(run[0].size)
        is_prose = (
            size > 1.3 * body
            or (size >= body and round(run[0].left) in margins)
            or (is_long and (size >= body or len(texts) > 1.5 * _PROSE_WORDS))
        )
        (prose if is_prose else labels).append(union(run))
    return prose, labels
