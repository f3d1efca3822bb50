"""Reads an EPUB book, chapter by chapter."""

import posixpath
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree

from .common.decoding import decode_markup
from .common.outline import headed_section
from .common.safe_zip import Element, open_archive, read_member
from .html import html_document
from .images import MIN_PICTURE_BYTES, picture
from .model import Document, Limits, Section, Unreadable

_BROKEN = (KeyError, BadZipFile, zlib.error, EOFError, Unreadable, etree.XMLSyntaxError)


def read(data: bytes, limits: Limits) -> Document:
    archive = open_archive(data, limits)
    path = _xml(archive, "META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
    package = _xml(archive, path)
    items = {_resolve(path, item.get("href", "")): item for item in package.iter("{*}item")}
    paths = {item.get("id"): name for name, item in items.items()}
    keys = [each.get("idref", "") for each in package.iter("{*}itemref")]
    spine = list(dict.fromkeys(paths.get(key, key) for key in keys))
    # Books without DRM may encrypt their fonts, so only encrypted chapters count.
    locked = _encrypted(archive)
    if locked.intersection(spine):
        raise Unreadable("encrypted", "it is copy-protected")

    title = " ".join(package.findtext(".//{*}title", "").split())
    authors = [" ".join(each.text.split()) for each in package.iter("{*}creator") if each.text]
    document = Document([Section("\n".join(filter(None, [title, *authors])), "title")], title)
    document.fields.author = ", ".join(authors)
    kinds = {name: item.get("media-type", "") for name, item in items.items()}
    pictures = [name for name, kind in kinds.items() if kind[:6] == "image/" and "svg" not in kind]
    titles = _chapter_titles(archive, items)
    struck = _styles_that_strike(archive, kinds)
    for number, name in enumerate((name for name in spine if name not in pictures), 1):
        try:
            page = decode_markup(read_member(archive, name))
            styles = (css for file, css in struck.items() if posixpath.basename(file) in page)
            sections = html_document(page, limits, "\n".join(styles)).sections
        except _BROKEN:
            document.gaps.append(f"chapter {number} (damaged)")
        else:
            chapter_title = titles.get(name, "")
            document.sections += [_with_place(each, chapter_title, number) for each in sections]
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    for name in pictures:
        if sizes.get(name, 0) >= MIN_PICTURE_BYTES and name not in locked:
            image = picture(partial(read_member, archive, name), limits)
            where = f"picture {posixpath.basename(name)}"
            document.sections.append(Section("", where, pictures=(image,)))
    return document


def _styles_that_strike(archive: ZipFile, kinds: dict[str, str]) -> dict[str, str]:
    """The style sheets that strike some text through, by name."""
    sheets = {}
    for name in (name for name, kind in kinds.items() if kind == "text/css"):
        with suppress(*_BROKEN):
            sheets[name] = read_member(archive, name).decode(errors="replace")
    return {name: css for name, css in sheets.items() if "line-through" in css}


def _with_place(section: Section, title: str, number: int) -> Section:
    """Text under no heading is cited by its entry in the table of contents, or by its chapter."""
    if section.where:
        return section
    if title:
        return headed_section(section.text, [title])
    return replace(section, where=f"chapter {number}")


def _chapter_titles(archive: ZipFile, items: dict[str, Element]) -> dict[str, str]:
    titles: dict[str, str] = {}
    for path, item in items.items():
        if "nav" not in item.get("properties", "").split() and not path.endswith(".ncx"):
            continue
        try:
            contents = _xml(archive, path)
        except _BROKEN:
            continue  # chapters can be cited by number
        links = [(a.get("href", ""), a) for a in contents.iterfind(".//{*}nav[1]//{*}a")]
        for point in contents.iter("{*}navPoint"):
            pairs = zip(point.findall("{*}content"), point.findall("{*}navLabel"), strict=False)
            links += [(content.get("src", ""), label) for content, label in pairs]
        for link, label in links:
            titles.setdefault(_resolve(path, link), " ".join("".join(label.itertext()).split()))
    return titles


def _encrypted(archive: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    references = _xml(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
    return {_resolve("", each.get("URI", "")) for each in references}


def _xml(archive: ZipFile, name: str) -> Element:
    # Hand-made books have bare ampersands in their titles, and e-readers open them.
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root: Element | None = etree.fromstring(read_member(archive, name), parser)
    if root is None:
        raise Unreadable("damaged")
    return root


def _resolve(source: str, link: str) -> str:
    target = posixpath.join(posixpath.dirname(source), unquote(link.partition("#")[0]))
    return posixpath.normpath(target).lstrip("/")
