"""A folder that macOS shows as one Pages, Numbers or Keynote document is one document."""

import os

import pytest
from helpers import first, names, posix_only, write
from hermes_recall.recall.errors import Refused
from iwork_files import keynote, old_pages_index, pages


def test_a_package_is_indexed_opened_listed_and_refreshed_like_a_file(library, docs):
    letter = docs / "Letter.pages"
    write(letter / "Index.zip", pages("A quagga grazes"), age_days=2)
    write(letter / "Data/notes.txt", "quagga")
    write(docs / "Old.pages/index.xml.gz", old_pages_index("An okapi"))
    write(docs / "Pitch.key/Index.zip", keynote("A tapir"))
    write(docs / "Site.pages/index.xml", "<feed>A gnu</feed>")
    assert library.index(docs)["indexed"] == 4
    found = [names(library, word) for word in ("quagga", "okapi", "tapir", "gnu")]
    assert found == [["Letter.pages"], ["Old.pages"], ["Pitch.key"], ["index.xml"]]
    assert "state" not in first(library, "quagga")
    assert "A quagga grazes" in library.open(letter)["text"]
    assert "- Letter.pages (" in library.open(docs)["text"]
    assert library.list(path="Letter.pages")["total"] == 1
    assert library.index(docs)["indexed"] == 0

    # Writing in place leaves the time of the folder as it was.
    write(letter / "Index.zip", pages("A zebra grazes"))
    assert first(library, "quagga")["state"] == "changed"
    assert library.index(docs)["indexed"] == 1
    assert (names(library, "zebra"), names(library, "quagga")) == (["Letter.pages"], [])


def test_a_package_can_be_a_root_even_one_that_was_a_folder(library, docs):
    write(docs / "Letter.pages/notes.txt", "okapi")
    write(docs / "beside.txt", "quagga")
    library.index(docs / "Letter.pages")
    write(docs / "Letter.pages/Index.zip", pages("A quagga"))
    assert library.index(docs / "Letter.pages")["removed"] == 1
    assert (names(library, "quagga"), names(library, "okapi")) == (["Letter.pages"], [])
    assert library.index(docs / "Letter.pages")["unchanged"] == 1


def test_a_package_is_refused_by_its_name_and_so_are_its_parts(library, docs):
    write(docs / "Passwords.pages/Index.zip", pages("quagga"))
    write(docs / "Passwords.key/Index.zip", keynote("quagga"))
    assert library.index(docs)["refused"] == 2
    for path in ("Passwords.pages", "Passwords.key", "Passwords.pages/Index.zip"):
        with pytest.raises(Refused):
            library.open(docs / path)
    assert "Passwords" not in library.open(docs)["text"]


@posix_only
def test_a_link_does_not_lead_out_of_a_package(library, docs, tmp_path):
    (docs / "Letter.pages").mkdir(parents=True)
    os.symlink(write(tmp_path / "outside.pages", pages("quagga")), docs / "Letter.pages/Index.zip")
    assert library.index(docs)["indexed"] == 0
    with pytest.raises(Refused):
        library.open(docs / "Letter.pages")
