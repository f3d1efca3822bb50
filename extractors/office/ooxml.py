"""Opens an Office Open XML package (docx, xlsx, pptx) and follows the links between its parts."""

import posixpath
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from io import BytesIO
from typing import IO, Generic, NamedTuple, TypeVar
from urllib.parse import unquote

from ..common.safe_zip import Element, open_archive, parse_xml, read_member
from ..model import Limits, Unreadable
from .collector import EMBEDDED_OBJECTS, MISSING_PARTS, PartCollector

SCHEMAS = "http://schemas.openxmlformats.org"
R = f"{{{SCHEMAS}/officeDocument/2006/relationships}}"

_STRICT = b"http://purl.oclc.org/ooxml/"
_STRICT_NAME = re.compile(re.escape(_STRICT) + rb"(\w+)/")
_USUAL_NAME = SCHEMAS.encode() + rb"/\1/2006/"

T = TypeVar("T")


class Link(NamedTuple):
    """A relationship from one part to another."""

    type: str
    part: "Part"

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


class Package:
    """The parts of one file. Strict OOXML namespaces are rewritten as the Transitional ones."""

    def __init__(self, data: bytes, limits: Limits, main: str = "officeDocument") -> None:
        self.archive = open_archive(data, limits)
        self.collector = PartCollector(self.archive, limits)
        self.members = {_key(name): name for name in self.archive.namelist()}
        self.root = Part(self, "")
        self.is_strict = _STRICT in read_member(self.archive, self.members[self.root.links_name])
        mains = self.root.related(main)
        if not mains:
            raise Unreadable("damaged", "its main part is missing")
        self.main = mains[0]

    def title(self) -> str:
        parts = self.root.related("core-properties")
        return next((part.xml().findtext("{*}title", "") for part in parts), "")


class Part:
    """One file inside a package."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name
        folder, slash, file = name.rpartition("/")
        self._folder, self.links_name = folder, f"{folder}{slash}_rels/{file}.rels"

    @property
    def checksum(self) -> tuple[int, int, bool]:
        """A cache key for the part's content, which is known without unpacking it.

        Two different parts of one size share a CRC once in four billion times, which is tolerated.
        """
        member = self.package.archive.getinfo(self.package.members[self.name])
        return member.CRC, member.file_size, self.package.is_strict

    def read(self) -> bytes:
        data = read_member(self.package.archive, self.package.members[self.name])
        return _STRICT_NAME.sub(_USUAL_NAME, data) if self.package.is_strict else data

    def open(self) -> IO[bytes]:
        """A stream, for a part that may be too large to hold as a tree."""
        if self.package.is_strict:
            return BytesIO(self.read())
        return self.package.archive.open(self.package.members[self.name])

    def xml(self) -> Element:
        return parse_xml(self.read())

    @cached_property
    def links(self) -> dict[str, Link]:
        """The links that lead to a part of this file, by id."""
        members, links = self.package.members, {}
        for link_id, link_type, target in self._relationships(is_external=False):
            if (name := _resolved(self._folder, target)) in members:
                links[link_id] = Link(link_type, Part(self.package, name))
        return links

    @cached_property
    def addresses(self) -> dict[str | None, str]:
        """Where its hyperlinks lead, by id."""
        outside = self._relationships(is_external=True)
        return {key: target for key, kind, target in outside if kind.endswith("/hyperlink")}

    def _relationships(self, *, is_external: bool) -> list[tuple[str, str, str]]:
        if self.links_name not in self.package.members:
            return []
        return _relationships(Part(self.package, self.links_name))[is_external]

    def related(self, kind: str) -> list["Part"]:
        return [link.part for link in self.links.values() if link.kind == kind]

    def follow(self, element: Element, attribute: str = "id") -> "Part | None":
        """The part that an element points to. If there is none, that is noted as a gap."""
        if link := self.links.get(element.get(R + attribute, "")):
            return link.part
        self.package.collector.gaps.add(MISSING_PARTS)
        return None

    def collect_picture(self, element: Element) -> None:
        """A picture that is only linked to is not in the file, and is no gap."""
        if link := self.links.get(element.get(R + "embed") or element.get(R + "id", "")):
            self.package.collector.picture(self.package.members[link.part.name])

    def collect_object(self, element: Element) -> None:
        if link := self.links.get(element.get(R + "id", "")):
            self.package.collector.embedded(self.package.members[link.part.name])
        else:
            self.package.collector.gaps.add(EMBEDDED_OBJECTS)


class PartCache(Generic[T]):
    """An LRU cache of parsed parts, keyed by content. Files from one template share many parts."""

    def __init__(self, make: Callable[[Part], T], max_size: int) -> None:
        self._make, self._max_size = make, max_size
        self._made: dict[object, T] = {}

    def __call__(self, part: Part) -> T:
        key, made = part.checksum, self._made
        made[key] = made.pop(key) if key in made else self._make(part)
        if len(made) > self._max_size:
            del made[next(iter(made))]
        return made[key]


@partial(PartCache, max_size=64)
def _relationships(part: Part) -> dict[bool, list[tuple[str, str, str]]]:
    """The id, type and target of each relationship, by whether it leads out of the file."""
    found: dict[bool, list[tuple[str, str, str]]] = {False: [], True: []}
    for each in part.xml().iter("{*}Relationship"):
        entry = each.get("Id", ""), each.get("Type", ""), each.get("Target", "")
        found[each.get("TargetMode") == "External"].append(entry)
    return found


@lru_cache(maxsize=1024)  # most files have the same names
def _resolved(folder: str, target: str) -> str:
    return _key(posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))))


def _key(name: str) -> str:
    """Part names are URIs that ignore case."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()
