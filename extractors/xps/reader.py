"""Reads an XPS document page by page, with the layout that a PDF's pages get."""

import math
import re
import zlib
from collections import Counter, defaultdict
from functools import cache
from zipfile import BadZipFile

from lxml import etree

from ..common.properties import created_in, fields_in, real_title
from ..common.transforms import Matrix
from ..layout.flow import table_to_continue
from ..layout.model import Box, Table
from ..layout.page import lay_out
from ..model import Document, Limits, Picture, Unreadable
from ..pdf.annotations import Link
from ..pdf.boxes import area, union
from ..pdf.drawing.figures import find_figures
from ..pdf.drawing.graphics import Shape
from ..pdf.drawing.rules import page_rules, visible_shapes
from ..pdf.drawing.strikeouts import strike_out
from ..pdf.links import place_links
from ..pdf.page import Page
from ..pdf.reader import page_ranges
from ..pdf.structure.sections import page_sections
from ..pdf.text.spelling import spelled_out
from ..pdf.text.text_layer import usable_text
from ..pdf.text.word_map import WordMap
from .fonts import Font
from .markup import Drawn, Node, drawn_in
from .package import Package, resolved
from .paths import shapes_of
from .pictures import Placed, page_picture
from .words import Run, direction, pieces_of, words_of

_PAGE_ERRORS = (
    *(ArithmeticError, LookupError, RecursionError, ValueError),
    *(etree.XMLSyntaxError, BadZipFile, zlib.error),
)
_POINTS = 72 / 96
_WITH_PROFILE = re.compile(r"\{ColorConvertedBitmap\s+(\S+).*")
_JPEG_XR = (".wdp", ".jxr", ".hdp")
# Shares of the page.
_MIN_PICTURE, _MIN_SCAN = 0.03, 0.4
_MAX_STAMP_WORDS = 30  # a scan may have a typed header or stamp
_MIN_DRAWN_LETTERS = 50
_MAX_PATHS = 12_000  # a map has more; the largest tables have fewer


def read(data: bytes, limits: Limits) -> Document:
    package = Package(data, limits)
    reader = _Reader(package, limits)
    pages: list[Page] = []
    table = None
    for number, part in enumerate(package.pages(), 1):
        try:
            page = reader.page(part, number, table)
        except _PAGE_ERRORS:
            page = Page(is_damaged=True)
            reader.gaps["damaged"].append(number)
        table = table_to_continue(page.lines, page.bounds.bottom)
        pages.append(page)
    if all(page.is_damaged for page in pages):
        raise Unreadable("damaged", "no page could be read")
    return Document(
        page_sections(pages),
        real_title(package.title()),
        [f"{gap} {page_ranges(numbers)}" for gap, numbers in reader.gaps.items()],
        created_in(package.archive),
        len(pages),
        fields=fields_in(package.archive),
    )


class _Reader:
    """Reads the pages. A picture that they repeat, such as a letterhead, is read on the first."""

    def __init__(self, package: Package, limits: Limits) -> None:
        self._package, self._limits = package, limits
        self._font = cache(lambda part: Font(package.read(part) if part in package else b"", part))
        self._seen: set[tuple[Placed, ...]] = set()
        self.gaps: dict[str, list[int]] = defaultdict(list)

    def page(self, part: str, number: int, continues: Table | None) -> Page:
        bounds, drawn = _upright(Node(self._package.xml(part), part, {}), self._package)
        runs, images = [], []
        shapes: list[Shape] = []
        links: list[Link] = []
        for node, matrix, address in drawn:
            if node.tag == "Glyphs":
                run = Run(node, matrix, self._font(resolved(node.part, node.get("FontUri"))))
                runs.append(run)
                if address and (pieces := list(pieces_of(run))):
                    links.append(Link(union(pieces), address))
            elif node.tag == "ImageBrush":
                source = _WITH_PROFILE.sub(r"\1", node.get("ImageSource"))
                images += [Placed(resolved(node.part, source), matrix)] if matrix.area else []
            elif address or len(shapes) < _MAX_PATHS:
                own = list(shapes_of(node, matrix))
                links += [Link(shape.box, address) for shape in own if address]
                shapes += [each for each in own if (each.fill, each.stroke) != (None, None)]
        printed = words_of(runs)
        text, is_garbled = usable_text(" ".join(word.text for word in printed))
        words = WordMap(spelled_out(printed) if text else [])
        is_sparse = len(words.all()) <= _MAX_STAMP_WORDS
        outlines = sum(shape.kind in ("curve", "polygon") for shape in shapes)
        if is_garbled or (is_sparse and outlines >= _MIN_DRAWN_LETTERS):
            self.gaps["text or drawings that are stored as shapes on"].append(number)
        shapes = visible_shapes(shapes) if text else []
        figures = find_figures(shapes, [], words, bounds)
        rules = page_rules(strike_out(words, [], shapes), bounds)
        lines = lay_out(words.all(), rules, figures, continues)
        placed, notes = place_links(links, words, lines, text)
        pictures = self._pictures(images, bounds, is_sparse, number)
        return Page(lines, bounds, "\n".join(notes), pictures, links=placed)

    def _pictures(
        self, images: list[Placed], bounds: Box, is_sparse: bool, number: int
    ) -> tuple[Picture, ...]:
        def share(images: list[Placed]) -> float:
            return sum(area(each.box) for each in images) / area(bounds)

        unread = [i for i in images if i.part.endswith(_JPEG_XR) or i.part not in self._package]
        if share(unread) >= _MIN_PICTURE:
            self.gaps["pictures that are missing or in JPEG XR on"].append(number)
        images = [each for each in images if each not in unread]
        if share(images) < _MIN_PICTURE or tuple(images) in self._seen:
            return ()
        self._seen.add(tuple(images))
        is_scan = is_sparse and share(images) >= _MIN_SCAN
        return (page_picture(images, is_scan, self._package, self._limits),)


def _upright(page: Node, package: Package) -> tuple[Box, list[Drawn]]:
    """The page and what it draws, in points, and turned so that most of its text is level."""
    drawn = drawn_in(page, package)
    turns: Counter[int] = Counter({0: 0})
    for each in drawn:
        if each.node.tag == "Glyphs":
            length = len(each.node.get("UnicodeString")) or each.node.get("Indices").count(";")
            turns[round(direction(each) / (math.pi / 2)) % 4] += length
    paper = Box(0, 0, float(page.get("Width")), float(page.get("Height")))
    turn = Matrix.turning(-turns.most_common(1)[0][0] * math.pi / 2)
    turn = Matrix(*(round(each) * _POINTS for each in turn))
    corner = turn.box(paper)
    turn = turn.then(Matrix(x=-corner.left, y=-corner.top))
    return turn.box(paper), [each._replace(matrix=each.matrix.then(turn)) for each in drawn]
