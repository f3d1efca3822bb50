import pytest
from container_files import epub, places, read
from hermes_recall.extractors.model import Unreadable


def locking(path):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'}


def test_chapters_come_in_spine_order_under_their_titles():
    chapters = {"z.xhtml": "<h1>Stripes</h1>Few.", "b.xhtml": "<p>Hay.", "a.xhtml": "<p>End."}
    assert places(epub(chapters, {"b.xhtml": "Feeding"}), "a.epub") == [
        ("title", "Herds\nAda"),
        ("section Stripes", "Stripes\nFew."),
        ("section Feeding", "Hay."),
        ("chapter 3", "End."),
    ]


def test_a_lost_chapter_is_a_gap():
    data = epub({"a.xhtml": None, "b.xhtml": "<p>Hay."})
    assert read(data, "a.epub").gaps == ["chapter 1 (damaged)"]


def test_a_copy_protected_book_is_encrypted():
    with pytest.raises(Unreadable) as caught:
        read(epub({"a.xhtml": "noise"}, members=locking("b/a.xhtml")), "a.epub")
    assert caught.value.reason == "encrypted"


def test_a_scrambled_font_does_not_lock_the_book():
    data = epub({"a.xhtml": "<p>Hay."}, members=locking("b/font.otf"))
    assert places(data, "a.epub")[-1] == ("chapter 1", "Hay.")
