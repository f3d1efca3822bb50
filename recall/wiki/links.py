"""Finds the links and embeds of a page, and resolves a link to a file as Obsidian does."""

import json
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ...extractors.common.markdown_blocks import CODE_SPAN, parse_markdown
from ..text.normalisation import normalised

WIKILINK = re.compile(r"(?<!\\)\[\[([^][\n]{1,500})\]\]")
_TARGET = r"<([^<>\n]{1,1000})>|((?:[^\s()]|\([^\s()]*\)){1,1000})"
_INLINE = re.compile(rf"""(?<!\\)\]\( *(?:{_TARGET})(?: +["'][^\n]{{0,300}}?["'])? *\)""")
_EMBED = re.compile(rf"(?<!\\)!(?:{WIKILINK.pattern}|\[[^][\n]{{0,500}}{_INLINE.pattern})")
_DEFINITION = re.compile(rf"""^ {{0,3}}\[(?!\^)[^][\n]+\]: +(?:{_TARGET})(?: +["'(].*)?$""", re.M)
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.")
_HIDDEN = re.compile(
    r"<!--.{0,5000}?-->|<(code|pre)\b.{0,5000}?</\1>|\$\$.{1,5000}?\$\$", re.DOTALL
)


class Link(NamedTuple):
    """A wikilink or Markdown link to a file, or to a heading or block in one."""

    target: str  # empty for a place on the same page
    heading: str = ""  # or ^block, or several joined by #

    @classmethod
    def of(cls, written: str) -> "Link":
        """Parse the text between a wikilink's brackets. In a table, the | is escaped."""
        target, *headings = re.split(r"\\?\|", written)[0].split("#")
        return cls(target.strip(), "#".join(filter(None, map(str.strip, headings))))

    @classmethod
    def unpack(cls, packed: str) -> "Link":
        return cls(*json.loads(packed))

    def __str__(self) -> str:
        return f"{self.target}#{self.heading}" if self.heading else self.target

    @property
    def name(self) -> str:
        return name_of(self.target)


def name_of(path: str) -> str:
    """The normalised file name by which a link finds this path."""
    return _path_key(posixpath.basename(path))


def _path_key(path: str) -> str:
    return normalised(path).removesuffix(".md").removesuffix(".markdown")


def heading_key(heading: str) -> str:
    """A heading's letters, digits and symbols. Editors drop or replace the rest in a link."""
    return "".join(c for c in normalised(heading) if c.isalnum() or unicodedata.category(c) == "So")


def without_inline_code(prose: str) -> str:
    """The text with its code spans, formulas and HTML comments replaced by spaces."""
    return _HIDDEN.sub(" ", CODE_SPAN.sub(" ", prose))


def without_comments(text: str) -> str:
    """The text without its %% and HTML comments, which Obsidian hides."""
    return re.sub(r"(?s)%%.*?(?:%%|$)|<!--.{0,5000}?-->", "", text)


def links_in(prose: str) -> Iterator[Link]:
    """The links to local files, in a text from which code has been removed."""
    yield from (Link.of(found[1]) for found in WIKILINK.finditer(prose))
    rest = WIKILINK.sub(" ", prose)
    for found in (*_INLINE.finditer(rest), *_DEFINITION.finditer(rest)):
        if not _EXTERNAL.match(written := found[1] or found[2]):
            target, _, heading = written.partition("#")
            yield Link(unquote(target), unquote(heading))


def embeds_in(text: str) -> Iterator[tuple[str, Link]]:
    """Each embed of a local file that is outside code and comments, as typed and as a link."""
    if "![" not in text:
        return
    prose = without_comments(without_inline_code("\n".join(parse_markdown(text).prose_lines)))
    for found in _EMBED.finditer(prose):
        yield from ((found[0], link) for link in links_in(found[0]))


class Resolver:
    """Resolves links by Obsidian's rules. Paths are relative to the vault, with forward slashes."""

    def __init__(self, paths: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        self.by_name: defaultdict[str, list[str]] = defaultdict(list)
        self.by_alias: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self.by_name[name_of(path)].append(path)
        for path, alias in aliases:
            self.by_alias[normalised(alias)].append(path)

    def candidates(self, target: str, source: str = "") -> list[str]:
        """The files that a link on the page `source` may mean. It leads to the first."""
        if not target:
            return [source] if source else []
        wanted, folder = _path_key(target), normalised(posixpath.dirname(source))
        named = self.by_name.get(name_of(target), [])
        keys = {path: _path_key(path) for path in named}
        nearby = posixpath.normpath(posixpath.join(folder, wanted))
        if wanted.startswith(("./", "../", "/")):
            return [path for path in named if keys[path] == nearby.lstrip("/")]

        def order(path: str) -> tuple[bool, bool, bool, bool, int, str]:
            key, is_as_typed = keys.get(path), path.removesuffix(".md").endswith(target)
            is_below = normalised(path).startswith(f"{folder}/")
            return key != wanted, key != nearby, not is_below, not is_as_typed, len(path), path

        ending = [path for path in named if f"/{keys[path]}".endswith(f"/{wanted}")]
        # Obsidian does not follow aliases. They are tried only if no file has the name, so every
        # link that works in Obsidian leads to the same file here.
        return sorted(ending or set(self.by_alias.get(normalised(target), [])), key=order)
