"""Knows an iWork document by the names of its parts. It imports no parser."""

import re

EXTENSIONS = ("pages", "numbers", "key")
# The one file of a package folder that has all its text.
INDEX = r"Index\.zip|index\.(?:xml|apxl)(?:\.gz)?"
IWA_ROOT = r"Index/Document\.iwa"

_IN_PACKAGE = re.compile(rf"(.*?[^/]\.(?i:{'|'.join(EXTENSIONS)}))/(.*)")
_INDEX = re.compile(INDEX)
# "index.xml" and "Index.zip" are too common to tell by themselves.
_TELLING = re.compile(r"index/document\.iwa|index\.apxl(\.gz)?|\.iwpv2")
_VERSION_HISTORY = {"buildversionhistory.plist", "metadata/buildversionhistory.plist"}


def is_document(lower_names: set[str]) -> bool:
    """Whether a zip with these members is a document."""
    has_index = not lower_names.isdisjoint({"index.xml", "index.xml.gz", "index.zip"})
    has_history = not lower_names.isdisjoint(_VERSION_HISTORY)
    return (has_index and has_history) or any(map(_TELLING.fullmatch, lower_names))


def with_packages_as_files(names: list[str]) -> list[str | None]:
    """The names of an archive's members, where a package folder is one document.

    Its index file takes the folder's name, and its other files become None.
    """
    inside = [_IN_PACKAGE.fullmatch(name) for name in names]
    indexes = {found[1]: found for found in inside if found and _INDEX.fullmatch(found[2])}
    return [
        (found[1] if indexes[found[1]] is found else None)
        if found and found[1] in indexes
        else name
        for name, found in zip(names, inside, strict=True)
    ]
