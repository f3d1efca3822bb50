"""Writes tar and 7z archives, signed files and winmail.dat."""

import gzip
import io
import struct
import tarfile

import py7zr
from asn1crypto import cms


def tarred(members, **options):
    """A member given as a `TarInfo` is a link or a device."""
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode="w", format=tarfile.GNU_FORMAT, **options) as archive:
        for name, content in members.items():
            if isinstance(content, tarfile.TarInfo):
                archive.addfile(content)
                continue
            data, info = _bytes(content), tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return saved.getvalue()


def seven_zipped(members, **options):
    saved = io.BytesIO()
    options.setdefault("filters", [{"id": py7zr.FILTER_LZMA2, "preset": 0}])
    with py7zr.SevenZipFile(saved, "w", **options) as archive:
        for name, content in members.items():
            archive.writestr(_bytes(content), name)
    return saved.getvalue()


def signed(content):
    """In DER. Without content, it is a detached signature."""
    inner = {"content_type": "data", "content": content}
    data = {"version": 1, "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def signed_in_pieces(content, size=7):
    """In BER, as programs that stream write it: no lengths, and the content in pieces."""
    pieces = (content[at : at + size] for at in range(0, len(content), size))
    octets = _open(0x24, b"".join(b"\4\x82" + len(each).to_bytes(2) + each for each in pieces))
    inner = _open(0x30, cms.ContentType("data").dump() + _open(0xA0, octets))
    data = _open(0x30, b"\2\1\1" + b"1\0" + inner + b"1\0")
    return _open(0x30, cms.ContentType("signed_data").dump() + _open(0xA0, data))


def enveloped():
    cipher = {"algorithm": "aes128_cbc", "parameters": bytes(16)}
    inner = {
        "content_type": "data",
        "content_encryption_algorithm": cipher,
        "encrypted_content": bytes(160),
    }
    data = {"version": 0, "recipient_infos": [], "encrypted_content_info": inner}
    return cms.ContentInfo({"content_type": "enveloped_data", "content": data}).dump()


def _open(tag, content):
    return bytes([tag, 0x80]) + content + b"\0\0"


def winmail(properties, attachments=(), recipients=(), attributes=(), code_page=1252):
    """An attachment is its short name, its content and its properties."""
    parts = [(1, 0x9007, struct.pack("<II", code_page, 0))]
    parts += [(1, *each) for each in dict(attributes).items()]
    rows = b"".join(map(_properties, recipients))
    parts += [(1, 0x9004, struct.pack("<I", len(recipients)) + rows)]
    parts += [(1, 0x9003, _properties(properties))]
    for name, content, own in attachments:
        parts += [(2, 0x9002, bytes(14)), (2, 0x8010, name + b"\0"), (2, 0x800F, content)]
        parts += [(2, 0x9005, _properties(own))]
    return b"x\x9f>\x22\1\0" + b"".join(
        struct.pack("<BHHI", level, key, 6, len(value))
        + value
        + struct.pack("<H", sum(value) % 65536)
        for level, key, value in parts
    )


def _properties(properties):
    """A value is a number, text, bytes, or a list of the bytes of an embedded winmail.dat."""
    packed = struct.pack("<I", len(properties))
    for key, value in properties.items():
        kind = {int: 0x03, str: 0x1F, bytes: 0x102, list: 0x0D}[type(value)]
        packed += struct.pack("<HH", kind, min(key, 0x8000))
        if key >= 0x8000:
            packed += bytes(16) + struct.pack("<II", 0, key)
        if isinstance(value, int):
            packed += struct.pack("<I", value)
            continue
        data = f"{value}\0".encode("utf-16-le") if isinstance(value, str) else value
        data = bytes(16) + data[0] if isinstance(data, list) else data
        packed += struct.pack("<II", 1, len(data)) + data + bytes(-len(data) % 4)
    return packed


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


_HERD = {"notes/herd.txt": "The quagga is due.", "notes/hay.csv": "Item,Count\nhay,2\n"}
SAMPLES = {
    "a.tar": tarred(_HERD)[:3072],
    "a.tgz": gzip.compress(tarred(_HERD), mtime=0),
    "a.7z": seven_zipped(_HERD),
    "a.txt.p7m": signed_in_pieces(b"The quagga is due."),
    "a.tnef": winmail({0x1000: "The quagga is due."}, [(b"NOTE.TXT", b"Bring hay.", {})]),
}
