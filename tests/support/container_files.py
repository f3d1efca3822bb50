"""Mail, archives, books and other containers, built in code."""

import io
import json
import plistlib
import random
import struct
from base64 import encodebytes
from email.message import EmailMessage
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from legacy_files import compound_file
from PIL import Image


def read(data, name, **limits):
    return extract(bytes(data), name, Limits(**limits))


def places(data, name, **limits):
    return [(section.where, section.text) for section in read(data, name, **limits).sections]


def png(side=40):
    """Noise, so that a side of 40 is too many bytes for an icon and a side of 4 is not."""
    buffer = io.BytesIO()
    Image.frombytes("L", (side, side), random.Random(side).randbytes(side**2)).save(buffer, "PNG")
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def message(plain, html=None, subject="Rent", files=()):
    result = EmailMessage()
    result["Subject"] = subject
    result.set_content(plain)
    if html:
        result.add_alternative(html, subtype="html")
    for name, content in dict(files).items():
        result.add_attachment(content, "application", "octet-stream", filename=name)
    if files:
        result.set_boundary("next-part")
    return result


def emlx(mail):
    data = bytes(mail)
    return b"%-10d\n%b<?xml version='1.0'?><plist><key>flags</key></plist>" % (len(data), data)


def mbox(*messages):
    separator = b"From ada@example.com Mon Mar  2 10:00:00 2026\n"
    return b"\n".join(separator + bytes(each) for each in messages)


def msg(properties, recipients=(), attachments=(), named=()):
    """An Outlook file. A value is text, a number, `(type, bytes)`, or a message's properties.

    The properties whose fixed names are in `named` are numbered from 0x8000.
    """
    streams = _item("", properties, 32)
    for prefix, items in (("__recip", recipients), ("__attach", attachments)):
        for index, item in enumerate(items):
            streams |= _item(f"{prefix}_version1.0_#{index:08X}/", item, 8)
    names = b"".join(struct.pack("<IHH", name, 6, index) for index, name in enumerate(named))
    return compound_file(streams | {"__nameid_version1.0/__substg1.0_00030102": names})


def _item(folder, properties, header_bytes):
    streams, table = {}, bytes(header_bytes)
    for key, value in properties.items():
        name = f"{folder}__substg1.0_{key:04X}"
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 3, key, 0, value)
        elif isinstance(value, str):
            streams[f"{name}001F"] = value.encode("utf-16-le")
        elif isinstance(value, dict):
            streams |= _item(f"{name}000D/", value, 24)
        else:
            streams[name + value[0]] = value[1]
    return streams | {f"{folder}__properties_version1.0": table}


def epub(chapters, contents=(), members=()):
    """`chapters` in reading order, stored in the opposite order; None for one that is lost."""
    stored = [*reversed(chapters)]
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in stored)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    links = "".join(f'<a href="{name}#top">{title}</a>' for name, title in dict(contents).items())
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": "<package><title>Herds</title><creator>Ada</creator>"
            f'<item id="nav" href="nav.xhtml" properties="nav"/>{items}{spine}</package>',
            "b/nav.xhtml": f"<html><nav>{links}</nav></html>",
            **{f"b/{name}": chapters[name] for name in stored if chapters[name]},
            **dict(members),
        }
    )


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1).encode()


def enex(*notes):
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE en-export SYSTEM "export4.dtd">\n'
    return f"{head}<en-export>{''.join(notes)}</en-export>".encode()


def evernote_note(title, body, more="", files=()):
    """`files` holds the name, the media type and the bytes of each."""
    content = f'<?xml version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note>{body}</en-note>'
    resources = "".join(
        f"<resource><data>{encodebytes(data).decode()}</data><mime>{kind}</mime>"
        f"<resource-attributes><file-name>{name}</file-name></resource-attributes></resource>"
        for name, kind, data in files
    )
    text = f"<title>{title}</title><content><![CDATA[{content}]]></content>"
    return f"<note>{text}{more}{resources}</note>"


def web_resource(data, kind="text/html", address="", charset="UTF-8"):
    return {
        "WebResourceData": data,
        "WebResourceMIMEType": kind,
        "WebResourceURL": address,
        "WebResourceTextEncodingName": charset,
    }


def webarchive(main, **more):
    return plistlib.dumps({"WebMainResource": main, **more}, fmt=plistlib.FMT_BINARY)


def card(kind, *lines):
    return "\r\n".join([f"BEGIN:{kind}", *lines, f"END:{kind}", ""]).encode()


_MAIL = message("The quagga is due.", files={"note.txt": b"Bring hay."})
SAMPLES: dict[str, bytes] = {
    "a.eml": bytes(_MAIL),
    "a.emlx": emlx(_MAIL),
    "a.mbox": mbox(_MAIL, message("Paid.")),
    "a.msg": msg(
        {0x0037: "Rent", 0x1000: "The quagga is due."},
        [{0x3001: "Ada"}],
        [{0x3707: "note.txt", 0x3701: ("0102", b"Bring hay.")}],
    ),
    "a.zip": zipped({"notes/herd.txt": "The quagga is due."}),
    "a.epub": epub({"one.xhtml": "<h1>Stripes</h1><p>The quagga is due.</p>"}),
    "a.ipynb": notebook({"cell_type": "markdown", "source": ["# Herd\n", "The quagga is due."]}),
    "a.xml": b'<?xml version="1.0"?>\n<herd>\n<animal age="4">quagga</animal>\n</herd>\n',
    "a.enex": enex(
        evernote_note("Herd", "The quagga is due.", files=[("a.txt", "text/plain", b"Bring hay.")])
    ),
    "a.webarchive": webarchive(
        web_resource(b"<p>The quagga is due.</p>"),
        WebSubframeArchives=[{"WebMainResource": web_resource(b"<p>Bring hay.</p>")}],
    ),
    "a.ics": card("VCALENDAR", "BEGIN:VEVENT", "SUMMARY:Feed the quagga", "END:VEVENT"),
    "a.vcf": card("VCARD", "FN:Ada Reed", "NOTE:Keeps a quagga"),
}
