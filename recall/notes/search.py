"""Extends search while notes are on, with filters, glimpses and warnings about stale notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import BadArgument
from ..operations.search import Mixer, Search, VisibleMatch, search
from ..profile import DRAFTS, Profile
from ..results import Hit, SearchResult
from ..store.filters import Filter
from ..support.paths import folded
from ..support.wording import add_note, shortened
from .preference import preferred, project_at
from .staleness import StalenessChecker, cited_notes
from .sync import sync_notes
from .vault import SYNC_WAIT_SECONDS, UNTRUSTED, Vault, is_untrusted, vault_problem

_GLIMPSE_CHARS = 140


def narrowed(profile: Profile, filters: Filter, source: str) -> Filter:
    """Adds the `source` filter to the other filters."""
    if source == "documents":
        return replace(filters, outside=tuple(profile.own_folders))
    if source == "conversations" and not profile.conversations:
        raise BadArgument("No conversations are kept, since the memory setting is off.")
    folders = {"notes": profile.vault, "conversations": profile.conversations}
    # The transcripts may be in the vault.
    outside = (profile.conversations,) if source == "notes" and profile.conversations else ()
    return replace(filters, inside=folders.get(source, ""), outside=outside)


def without_own_pages(profile: Profile, filters: Filter) -> Filter:
    """Leaves out the folders that recall writes, but for one that the `path` filter names."""
    memories = (each.memory for each in profile.all_memories)
    folders = filter(None, [*memories, str(Path(profile.vault, DRAFTS)), profile.conversations])
    named = filters.path.split("/")
    outside = (each for each in folders if folded(Path(each).name) not in named)
    return replace(filters, outside=tuple(outside))


def search_all(
    profile: Profile,
    query: str,
    also: Sequence[str],
    limit: int,
    filters: Filter,
    explain: bool,
    mixer: Mixer | None = None,
) -> SearchResult:
    """Searches documents and notes together, and says of each hit which it is."""
    sync_warning, checker = sync_notes(profile, SYNC_WAIT_SECONDS), StalenessChecker(profile)

    def annotate(current: Search, found: VisibleMatch, hit: Hit) -> None:
        file = found.file
        hit["source"] = profile.source_of(file.path)
        if hit["source"] != "notes":
            return
        vault = Vault(profile, current.index, current.gate)
        if glimpse := vault.glimpse(file):
            hit["glimpse"] = shortened(glimpse, _GLIMPSE_CHARS)
        if glimpse := vault.folder_glimpse(file.path):
            hit["folder_glimpse"] = shortened(glimpse, _GLIMPSE_CHARS)
        if found.match.is_fixed and (project := project_at(current, found.match.passage)):
            hit["project"] = project
        notes = cited_notes(current.index, file)
        if notes and (best := current.passage(found)):
            _, passage = best
            if warnings := checker.warnings(notes, passage.text):
                hit["stale"] = True
                add_note(hit, *warnings)
        add_note(hit, vault.remark(file), UNTRUSTED * is_untrusted(profile, file.path))

    choose = partial(preferred, profile)
    result = search(profile, query, also, limit, filters, explain, annotate, mixer, choose)
    add_note(result, sync_warning, "" if result["count"] else vault_problem(profile))
    return result
