"""Reads a page that Safari saved as a web archive: the page, its frames and their pictures."""

import plistlib
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from .attachments import attach, include
from .common.decoding import decode_markup
from .common.links import with_address
from .html import html_document
from .images import MIN_PICTURE_BYTES, picture, picture_sections
from .mail.eml import decode_as
from .model import Document, Limits, Section, Unreadable

Archive = dict[str, Any]

_PICTURE_TYPES = {f"image/{kind}" for kind in "png jpeg jpg gif webp avif tiff bmp heic".split()}


def read(data: bytes, limits: Limits) -> Document:
    top = plistlib.loads(data)
    if not isinstance(top, dict) or "WebMainResource" not in top:
        raise Unreadable("unknown_type", "it is not a web archive")
    document = _page(top["WebMainResource"], limits)
    address = top["WebMainResource"].get("WebResourceURL", "")
    if document.sections and address.startswith("http"):
        document.sections.append(Section(with_address("Saved from the web", address), "address"))
    frames = list(_frames(top))
    # Pages repeat a frame, such as an advertisement, and a property list stores equal data once.
    distinct = {_data(frame["WebMainResource"]): frame["WebMainResource"] for frame in frames}
    for number, resource in enumerate(distinct.values(), 1):
        try:
            include(document, _page(resource, limits), f"frame {number}")
        except Unreadable:
            document.gaps.append(f"frame {number} (damaged)")
    files = dict.fromkeys(
        _data(resource)
        for archive in (top, *frames)
        for resource in archive.get("WebSubresources", ())
        if resource.get("WebResourceMIMEType") in _PICTURE_TYPES
    )
    large = (picture(partial(bytes, f), limits) for f in files if len(f) >= MIN_PICTURE_BYTES)
    # The page's own pictures, from data: URIs, are numbered together with these.
    own = [
        p for each in document.sections if each.where.startswith("picture ") for p in each.pictures
    ]
    rest = [each for each in document.sections if not each.where.startswith("picture ")]
    document.sections = rest + picture_sections([*own, *large])
    return document


def _frames(top: Archive) -> Iterator[Archive]:
    """The frames at every depth, each once: in a damaged file, a frame may contain itself."""
    waiting, seen = [top], {id(top)}
    while waiting:
        for frame in waiting.pop(0).get("WebSubframeArchives", ()):
            if id(frame) not in seen and "WebMainResource" in frame:
                seen.add(id(frame))
                waiting.append(frame)
                yield frame


def _page(resource: Archive, limits: Limits) -> Document:
    data, kind = _data(resource), resource.get("WebResourceMIMEType", "text/html")
    if "html" not in kind:  # Safari was showing a PDF, a picture or a text
        document = Document()
        path = urlsplit(resource.get("WebResourceURL", "")).path
        name = unquote(path).rpartition("/")[2] or "unnamed"
        attach(document, name, len(data), partial(bytes, data), limits)
        return document
    # The server's charset counts before the page's own, as it did in the browser.
    charset = resource.get("WebResourceTextEncodingName")
    html = decode_as(data, charset) if charset else decode_markup(data)
    return html_document(html, limits, address=resource.get("WebResourceURL", ""))


def _data(resource: Archive) -> bytes:
    data = resource.get("WebResourceData")
    return data if isinstance(data, bytes) else b""
