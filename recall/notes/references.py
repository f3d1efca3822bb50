"""Extends `@recall:` while notes are on, with warnings and with what a passage embeds."""

from ..operations.references import Annotate
from ..profile import Profile
from ..store.index import open_for_read
from ..text.passages import Passage
from .embeds import Embeds
from .staleness import StalenessChecker, cited_notes
from .sync import sync_notes
from .vault import SYNC_WAIT_SECONDS, UNTRUSTED, is_untrusted, visible_vault

_EMBED_CHARS = 1500


def annotator(profile: Profile) -> Annotate:
    """A function that gives the warning, if any, and the text for a passage that is attached."""
    sync_notes(profile, SYNC_WAIT_SECONDS)
    checker = StalenessChecker(profile)

    def caveat(path: str, passage: Passage) -> str:
        if is_untrusted(profile, path):
            return UNTRUSTED[:-1].lower()
        if not profile.is_page(path):
            return ""
        with open_for_read(profile.data) as index:
            page = index.catalog.file(path)
            notes = cited_notes(index, page) if page else []
        return checker.caveat(notes, passage.text)

    def text_of(path: str, passage: Passage) -> str:
        if not (profile.is_page(path) and "![" in passage.text):
            return passage.text
        with visible_vault(profile) as vault:
            return Embeds(profile, vault, checker).expanded(path, passage.text, _EMBED_CHARS)

    return lambda path, passage: (caveat(path, passage), text_of(path, passage))
