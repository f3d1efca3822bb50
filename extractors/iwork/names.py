"""Knows an iWork document by its first bytes, or by the names of its parts. It needs no parser."""

import re

EXTENSIONS = ("pages", "numbers", "key")
# The one file of a package folder that has all its text.
INDEX = r"Index\.zip|index\.(?:xml|apxl)(?:\.gz)?"
IWA_ROOT = r"Index/Document\.iwa"
ZIP, GZIP = b"PK\3\4", b"\x1f\x8b"

_XML = re.compile(
    rb"<\?xml[^>]*>\s*<(?:(?:sl|ls):document|key:presentation)\s[^>]*apple\.com/namespaces/"
)
_IN_PACKAGE = re.compile(rf"(.*?[^/]\.(?i:{'|'.join(EXTENSIONS)}))/(.*)")
_INDEX = re.compile(INDEX)
_OWN_NAMES = {"index/document.iwa", "index.apxl", "index.apxl.gz", ".iwpv2"}
# Other programs use these names too, so the history of versions must be beside them.
_COMMON_NAMES = {"index.xml", "index.xml.gz", "index.zip"}
_HISTORY = {"buildversionhistory.plist", "metadata/buildversionhistory.plist"}


def is_xml(head: bytes) -> bool:
    return bool(_XML.match(head))


def may_be_document(head: bytes) -> bool:
    return head.startswith((ZIP, GZIP)) or is_xml(head)


def are_parts(lower_names: set[str]) -> bool:
    """Whether a zip with these members is a document."""
    return bool(
        lower_names & _OWN_NAMES or (lower_names & _COMMON_NAMES and lower_names & _HISTORY)
    )


def with_packages_as_files(names: list[str]) -> list[str]:
    """The names of an archive's members, where a package folder is one document.

    Its index file takes the folder's name, and its other files have none.
    """
    inside, present = [_IN_PACKAGE.fullmatch(name) for name in names], set(names)
    indexes = {
        found[1]: found[0]
        for found in inside
        if found and _INDEX.fullmatch(found[2])
        if found[2] != "index.xml" or f"{found[1]}/buildVersionHistory.plist" in present
    }
    return [
        (found[1] if indexes[found[1]] == name else "") if found and found[1] in indexes else name
        for name, found in zip(names, inside, strict=True)
    ]
