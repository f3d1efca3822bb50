"""Extends `open` while notes are on: pages by name, their links and backlinks, and folders."""

import json
import os
import re
from collections.abc import Iterator

from ..errors import CannotRead
from ..operations.excerpt import MOST_CHARS, READING_CHARS, Excerpt, result_for
from ..operations.gate import Gate
from ..operations.live_text import Text, current_text
from ..operations.open import Selection, open_document, part_of
from ..operations.where import first_place
from ..privacy.prompt_fence import one_line
from ..profile import Profile
from ..results import OpenResult
from ..store.schema import Content
from ..support import fs, packages
from ..support.paths import display_path, locate, looks_like_path
from ..support.wording import add_note, listed, shortened
from ..text.passages import printable
from ..wiki.links import Link
from ..wiki.places import place_of
from .embeds import Embeds
from .staleness import StalenessChecker, cited_notes
from .sync import sync_notes
from .vault import ABOUT, SYNC_WAIT_SECONDS, UNTRUSTED, is_untrusted, vault_problem, visible_vault

# The room for links and backlinks together. It is taken from the room for the text.
_LINK_CHARS = 6000
_EMBED_CHARS = 12_000
_MAX_WARNINGS = 10


def open_any(profile: Profile, target: str, selection: Selection) -> OpenResult:
    """Opens a document by its path, a page by its path or name, or a folder of the vault."""
    path, heading, remark = locate(target, profile.cwd), "", ""
    is_name = not (looks_like_path(target) or packages.is_file(path))
    if not (is_name or profile.is_in_vault(path)):
        return open_document(profile, target, selection)
    sync_notes(profile, SYNC_WAIT_SECONDS, force=True)
    if size := selection.max_chars:
        selection = selection._replace(max_chars=min(size, MOST_CHARS - _LINK_CHARS))
    if is_name:
        path, heading, remark = resolve_page_name(profile, target)
    if packages.is_folder(path) and not profile.policy.refusal(path, folder=True):
        Gate(profile).require_to_open(path)
        return _open_folder(profile, path, selection)
    try:
        path, text = current_text(profile, path, first_place(selection.where))
    except CannotRead as error:
        with visible_vault(profile) as vault:
            if not ((known := vault.admitted(path)) and known.reason):
                raise
        # An empty page or a picture still has its backlinks.
        text, heading, remark = Text(Content(readers=""), []), "", f"{remark} {error}"
        selection = Selection(0, selection.max_chars, "", "")
    if heading and not (selection.where or selection.offset):
        if (offset := _anchor_offset(text, heading)) is None:
            remark += f" It has no “{shortened(heading, 80)}”, so this is its start."
        selection = selection._replace(offset=offset or 0)
    with visible_vault(profile) as vault:
        file = vault.admitted(path)
        links, backlinks = (vault.links(file), vault.backlinks(file)) if file else ([], [])
        glimpse, problem = vault.glimpse(file), vault.remark(file) if file else ""
        notes = cited_notes(vault.index, file) if file else []
    result = part_of(profile, path, text, selection)
    result["links"] = list(_paths_that_fit(links))
    result["backlinks"] = list(_paths_that_fit(backlinks))
    if len(result["links"]) + len(result["backlinks"]) < len(links) + len(backlinks):
        add_note(result, f"In all it has {len(links):,} links and {len(backlinks):,} backlinks.")
    if glimpse:
        result["glimpse"] = glimpse
    if warnings := StalenessChecker(profile).warnings(notes, result["text"]):
        result["stale"] = True
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = ["So are more; lint lists them."]
    add_note(result, remark.strip(), *warnings, problem, UNTRUSTED * is_untrusted(profile, path))
    if file and profile.is_page(path) and "![" in result["text"]:
        _add_embeds(profile, path, result)
    return result


def _add_embeds(profile: Profile, path: str, result: OpenResult) -> None:
    """They stand beside the text, so that its offsets hold, in the room that the result has."""
    room = min(MOST_CHARS - len(json.dumps(result, ensure_ascii=False)), _EMBED_CHARS)
    with visible_vault(profile) as vault:
        reader = Embeds(profile, vault, StalenessChecker(profile))
        embeds, is_all = reader.listed(path, result["text"], room)
    if embeds:
        result["embeds"] = embeds
    add_note(result, "" if is_all else "More is embedded than fits. Open an embed by its name.")


def resolve_page_name(profile: Profile, target: str) -> tuple[str, str, str]:
    """Resolves a name, alias or wikilink to a path, a heading, and a remark if it is ambiguous."""
    name = re.sub(r"^!?\[\[(.*)\]\]$", r"\1", target.strip()).replace(os.sep, "/")
    with visible_vault(profile) as vault:
        # Try the whole as a name first, since a file made outside Obsidian may have "#" in its
        # name.
        for link in (Link(name), Link.of(name)):
            if paths := vault.visible_candidates(link):
                others = listed([_display_name(path) for path in paths[1:]])
                return paths[0], link.heading, others and f"The name also fits {others}."
    if profile.is_in_vault(path := locate(name, profile.vault)) and fs.exists(path):
        return path, "", ""
    advice = vault_problem(profile) or sync_notes(profile, SYNC_WAIT_SECONDS) or "Search for it."
    raise CannotRead(f"There is no file or page called {display_path(target[:200])}. {advice}")


def _display_name(name: str) -> str:
    """A file name on one line, without the terminal escapes that it may contain."""
    return one_line(printable(display_path(name)))


def _anchor_offset(text: Text, anchor: str) -> int | None:
    """The offset of a link's "^block" or "heading#subheading" in the page, if it is there."""
    whole = "".join(passage.lead + passage.text for passage in text.passages())
    if not (place := place_of(whole, anchor)):
        return None
    # An id that ends a line of text cites that line. One that stands alone cites what is above it.
    own_line = rf"(?mi)^[ \t]*\S.*{re.escape(anchor)}[ \t]*$"
    line = anchor.startswith("^") and re.compile(own_line).search(whole, *place)
    return line.start() if line else place.start


def _paths_that_fit(paths: list[str]) -> Iterator[str]:
    """The first paths, as many as fit in half of the room for links."""
    room = _LINK_CHARS // 2
    for path in map(display_path, paths):
        if (room := room - len(path) - 4) < 0:
            return
        yield path


def _open_folder(profile: Profile, folder: str, selection: Selection) -> OpenResult:
    """Lists a folder: its own glimpse, and then a line for each file or subfolder in it."""
    with visible_vault(profile) as vault:

        def folder_glimpse(path: str) -> str:
            return vault.glimpse(vault.admitted(os.path.join(path, ABOUT)))

        known = vault.index.catalog.folder(folder)
        entries = {}
        for name in known.subfolders if known else []:
            inside = vault.index.catalog.files_under(path := os.path.join(folder, name))
            if any(vault.admitted(file.path) for file in inside):
                entries[f"{name}/"] = folder_glimpse(path)
        for file in sorted(vault.index.catalog.files_in(folder), key=lambda file: file.path):
            if (name := os.path.basename(file.path)) != ABOUT and vault.admitted(file.path):
                entries[name] = vault.glimpse(file)
        glimpse = folder_glimpse(folder)
    lines = [glimpse] if glimpse else []
    for name, summary in entries.items():
        lines.append(f"- {_display_name(name)}: {summary}".removesuffix(": "))
    whole = "\n".join(lines)
    text = whole[selection.offset :][: selection.max_chars or READING_CHARS]
    excerpt = Excerpt(text, selection.offset, selection.offset + len(text))
    result = result_for(folder, excerpt, len(whole))
    return result | {"glimpse": glimpse} if glimpse else result
