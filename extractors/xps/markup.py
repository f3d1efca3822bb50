"""Walks an XPS page's markup, and lists what it draws with the place of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..common.safe_zip import Element
from ..common.transforms import Matrix
from .package import Package, resolved

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_RESOURCE = re.compile(r"\{StaticResource\s+(\S+?)\s*\}")


class Node(NamedTuple):
    """An element, with the part that has it and the resources that it can name."""

    element: Element
    part: str
    resources: dict[str, "Node"]

    @property
    def tag(self) -> str:
        return str(self.element.tag).rpartition("}")[2]

    def get(self, attribute: str) -> str:
        return self.element.get(attribute, "")

    def children(self) -> list["Node"]:
        return [self._replace(element=child) for child in self.element.iterchildren("{*}*")]

    def value(self, name: str) -> "Node | None":
        """A property that is an element: one inside this, or a resource that it names."""
        if resource := _RESOURCE.match(self.get(name)):
            return self.resources.get(resource[1])
        found = self.element.find(f"{{*}}{self.tag}.{name}/*") if len(self.element) else None
        return None if found is None else self._replace(element=found)

    def matrix(self, name: str) -> Matrix:
        transform = self.value(name)
        values = numbers(transform.get("Matrix") if transform else self.get(name))
        return Matrix(*values) if len(values) == 6 else Matrix()

    def rectangle(self, name: str) -> Matrix:
        """What takes a square of side 1 to this rectangle."""
        x, y, width, height = numbers(self.get(name))
        return Matrix(width, 0, 0, height, x, y)


class Drawn(NamedTuple):
    """A Glyphs, Path or ImageBrush element."""

    node: Node
    matrix: Matrix  # from its own coordinates to the page's
    address: str  # of the link that it is part of


def numbers(text: str) -> list[float]:
    return [*map(float, re.findall(NUMBER, text))]


def drawn_in(page: Node, package: Package) -> list[Drawn]:
    seen: set[Element] = set()  # a pattern may be used many times, or inside itself

    def walk(node: Node, matrix: Matrix, address: str) -> Iterator[Drawn]:
        matrix = node.matrix("RenderTransform").then(matrix)
        address = node.get("FixedPage.NavigateUri") or address
        if node.tag in ("FixedPage", "Canvas", "Fallback", "AlternateContent"):
            for child in _with_resources(node, package).children():
                yield from walk(child, matrix, address)
        elif node.tag in ("Glyphs", "Path"):
            yield Drawn(node, matrix, address)
            brush = node.value("Fill") if node.tag == "Path" else None
            if brush and brush.tag in ("ImageBrush", "VisualBrush"):
                tile = brush.rectangle("Viewport").then(brush.matrix("Transform")).then(matrix)
                if brush.tag == "ImageBrush":
                    yield Drawn(brush, tile, "")
                elif (visual := brush.value("Visual")) and visual.element not in seen:
                    seen.add(visual.element)
                    if (view := brush.rectangle("Viewbox")).area:
                        yield from walk(visual, view.inverse().then(tile), address)

    return list(walk(page, Matrix(), ""))


def _with_resources(node: Node, package: Package) -> Node:
    if not (dictionary := node.value("Resources")):
        return node
    if source := dictionary.get("Source"):
        part = resolved(node.part, source)
        dictionary = Node(package.xml(part), part, {})
    resources = dict(node.resources)
    for entry in dictionary._replace(resources=resources).children():
        keys = (value for name, value in entry.element.items() if name.endswith("}Key"))
        resources[next(keys, "")] = entry
    return node._replace(resources=resources)
