"""XPS documents and Visio drawings, built in code."""

import struct
from xml.sax.saxutils import quoteattr

from container_files import zipped

XPS = "http://schemas.microsoft.com/xps/2005/06"
OPEN_XPS = "http://schemas.openxps.org/oxps/v1.0"
FONT = "48230029-18BE-6784-E14A-6C3DD62CAE72"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_VISIO = (
    'xmlns="http://schemas.microsoft.com/office/visio/2012/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)
_COMMON = {
    "[Content_Types].xml": "<Types/>",
    "docProps/core.xml": '<p xmlns:dc="urn:dc"><dc:title>Hall hire</dc:title>'
    "<dc:creator>Ada</dc:creator><dc:created>2026-03-14T09:00:00Z</dc:created></p>",
}


def _links(*links):
    entries = "".join(
        f'<Relationship Id="r{n}" Type="urn:x/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{entries}</Relationships>'


def _font():
    """Masked, as in XPS. An ASCII character's glyph is its code less 29, and is 0.8 em wide."""
    segments = struct.pack(">9H", 126, 0xFFFF, 0, 32, 0xFFFF, 0x10000 - 29, 1, 0, 0)
    tables = {
        b"cmap": struct.pack(">4HI4H6x", 0, 1, 3, 1, 12, 4, 32, 0, 4) + segments,
        b"head": struct.pack(">18xH34x", 1000),
        b"hhea": struct.pack(">34xH", 1),
        b"hmtx": struct.pack(">H2x", 800),
    }
    data, body = struct.pack(">IH6x", 0x10000, len(tables)), b""
    for tag, table in tables.items():
        data += struct.pack(">4s4xII", tag, 12 + 16 * len(tables) + len(body), len(table))
        body += table
    key = bytes.fromhex(FONT.replace("-", ""))[::-1] * 2
    return bytes(a ^ b for a, b in zip(data, key, strict=False)) + data[32:] + body


def glyphs(text, x, y, more=""):
    """In type of size 10, so that each letter is 8 wide."""
    return (
        f'<Glyphs FontUri="../{FONT}.odttf" FontRenderingEmSize="10" OriginX="{x}" OriginY="{y}" '
        f'Fill="#000000" UnicodeString={quoteattr(text)} {more}/>'
    )


def xps_parts(*pages, namespace=XPS):
    """The pages' names run backwards, so that only the list of them gives their order."""
    names = [f"Pages/{len(pages) - n}.fpage" for n in range(len(pages))]
    listed = "".join(f'<PageContent Source="{name}"/>' for name in names)
    start = f'<FixedPage xmlns="{namespace}" xmlns:x="{namespace}/key" Width="816" Height="1056">'
    return {
        **_COMMON,
        "_rels/.rels": _links(
            ("fixedrepresentation", "/All.fdseq"), ("core-properties", "docProps/core.xml")
        ),
        "All.fdseq": f'<FixedDocumentSequence xmlns="{namespace}">'
        '<DocumentReference Source="Doc/1.fdoc"/></FixedDocumentSequence>',
        "Doc/1.fdoc": f'<FixedDocument xmlns="{namespace}">{listed}</FixedDocument>',
        f"Doc/{FONT}.odttf": _font(),
        **{
            f"Doc/{name}": f"{start}{page}</FixedPage>".encode("utf-16")
            for name, page in zip(names, pages, strict=True)
        },
    }


def xps(*pages, **options):
    return zipped(xps_parts(*pages, **options))


def cells(**values):
    return "".join(f'<Cell N="{name}" V="{value}"/>' for name, value in values.items())


def shape(text=None, x=1, y=1, more="", inside="", **attributes):
    """One inch square, with its corner at x and y."""
    named = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    own = "" if text is None else f"<Text>{text}</Text>"
    place = cells(PinX=x, PinY=y, Width=1, Height=1)
    return f"<Shape {named}>{place}{more}{own}<Shapes>{inside}</Shapes></Shape>"


def vsdx(pages, masters=(), sheet="", connects="", comments=""):
    """`pages` has the shapes of each by its name. Masters and pages are numbered from 0."""
    parts = {
        **_COMMON,
        "_rels/.rels": _links(
            ("document", "visio/document.xml"), ("core-properties", "docProps/core.xml")
        ),
        "visio/document.xml": f"<VisioDocument {_VISIO}/>",
        "visio/comments.xml": f"<Comments {_VISIO}>{comments}</Comments>",
        "visio/_rels/document.xml.rels": _links(
            *((kind, f"{kind}.xml") for kind in ("pages", "masters", "comments"))
        ),
    }
    for tag, named in (("Page", list(pages.items())), ("Master", [("", m) for m in masters])):
        kind, entries = tag.lower(), ""
        for n, (name, shapes) in enumerate(named):
            entries += f'<{tag} ID="{n}" Name="{name}"><PageSheet>{sheet}</PageSheet>'
            entries += f'<Rel r:id="r{n}"/></{tag}>'
            body = f"<Shapes>{shapes}</Shapes><Connects>{connects}</Connects>"
            parts[f"visio/{kind}{n}.xml"] = f"<{tag}Contents {_VISIO}>{body}</{tag}Contents>"
        parts[f"visio/{kind}s.xml"] = f"<{tag}s {_VISIO}>{entries}</{tag}s>"
        links = ((kind, f"{kind}{n}.xml") for n in range(len(named)))
        parts[f"visio/_rels/{kind}s.xml.rels"] = _links(*links)
    return zipped(parts)


SAMPLES = {
    "a.xps": xps(glyphs("A quagga", 90, 90) + '<Path Stroke="#000000" Data="M 0,99 H 200"/>'),
    "a.vsdx": vsdx({"Herd": shape(Master=0)}, [shape("A quagga")]),
}
