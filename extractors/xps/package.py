"""Opens the parts of an XPS file, and lists its pages."""

import posixpath
import re
from collections import defaultdict
from urllib.parse import unquote

from ..common.safe_zip import Element, open_archive, parse_xml, read_member
from ..model import Limits, Unreadable

# A printer driver may write a part in pieces, as "1.fpage/[0].piece".
_PIECE = re.compile(r"(.*)/\[(\d+)\](?:\.last)?\.piece")


class Package:
    """The parts of one file, by names that `resolved` gives."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self.archive = open_archive(data, limits)
        self._pieces: dict[str, dict[int, str]] = defaultdict(dict)
        for member in self.archive.namelist():
            name = resolved("", member)
            piece = _PIECE.fullmatch(name)
            self._pieces[piece[1] if piece else name][int(piece[2]) if piece else 0] = member

    def __contains__(self, part: str) -> bool:
        return part in self._pieces

    def read(self, part: str) -> bytes:
        if part not in self:
            raise KeyError(part)
        pieces = sorted(self._pieces[part].items())
        return b"".join(read_member(self.archive, member) for _, member in pieces)

    def xml(self, part: str) -> Element:
        return parse_xml(self.read(part))

    def pages(self) -> list[str]:
        """Those of all its documents, in order."""
        if not (sequences := self._related("fixedrepresentation")):
            raise Unreadable("damaged", "its main part is missing")
        documents = self._sources(sequences[0], "DocumentReference")
        return [page for each in documents for page in self._sources(each, "PageContent")]

    def title(self) -> str:
        parts = self._related("core-properties")
        return next((self.xml(part).findtext("{*}title", "") for part in parts), "")

    def _related(self, kind: str) -> list[str]:
        links = self.xml("/_rels/.rels").iter("{*}Relationship")
        targets = (each.get("Target", "") for each in links if each.get("Type", "").endswith(kind))
        return [part for target in targets if (part := resolved("", target)) in self]

    def _sources(self, part: str, tag: str) -> list[str]:
        return [resolved(part, each.get("Source", "")) for each in self.xml(part).iter("{*}" + tag)]


def resolved(base: str, target: str) -> str:
    """The part that the part `base` calls `target`. Names are URIs that ignore case."""
    target = unquote(target.partition("#")[0]).replace("\\", "/").lower()
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(base), target))
