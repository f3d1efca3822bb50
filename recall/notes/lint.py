"""Finds dangling links, orphans, ambiguous names, stale notes and bad front matter."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache

from ..errors import BadArgument
from ..operations.tally import tally
from ..profile import Profile
from ..results import Lint, Notes
from ..support.paths import display_path
from ..wiki import facts
from ..wiki.links import Link, Resolver, heading_key, name_of
from .staleness import StalenessChecker, cited_notes
from .standing import standing_status
from .sync import sync_notes
from .vault import (
    SYNC_WAIT_SECONDS,
    Vault,
    is_untrusted,
    vault_problem,
    vault_relative,
    visible_vault,
)

_LINT_SYNC_WAIT_SECONDS = 25
_AGENTS_LINE = re.compile(r"<!-- recall |\((?:turn|tool) \d{4}-")  # a note, or a claim


def summary(profile: Profile) -> Notes:
    """The vault's part of the statistics."""
    sync_notes(profile, SYNC_WAIT_SECONDS)
    with visible_vault(profile) as vault:
        pages = sum(profile.is_page(file.path) for file in vault.files.values())
        broken = [path for path, _, _ in vault.facts(facts.PROBLEM) if vault.admitted(path)]
        broken = [path for path in broken if path not in vault.templates]
        left_behind = _left_behind(profile, vault)
    notes = Notes(path=display_path(profile.vault), pages=pages, broken_front_matter=tally(broken))
    notes["standing_pages"] = standing_status(profile)
    problem = vault_problem(profile) or left_behind
    return notes | {"problem": problem} if problem else notes


def _left_behind(profile: Profile, vault: Vault) -> str:
    """Says so if what the agent wrote is in a folder that `memory_folder` no longer names."""
    for former in profile.former_memories:
        for file in vault.files.values():
            is_left = former.is_in_memory(file.path) and not profile.is_in_memory(file.path)
            if is_left and _AGENTS_LINE.search(vault.text(file, file.size)):
                old, new = former.settings.memory_folder, profile.settings.memory_folder
                return f"The agent's earlier pages are still in {old}/. Move them to {new}/."
    return ""


def lint(profile: Profile) -> Lint:
    """Every problem in the pages that the caller may see."""
    if problem := vault_problem(profile):
        raise BadArgument(problem)
    sync_notes(profile, _LINT_SYNC_WAIT_SECONDS, force=True)
    with visible_vault(profile) as vault:
        # A template's links and front matter are unfinished on purpose.
        is_checked = cache(lambda path: path not in vault.templates and bool(vault.admitted(path)))
        dangling, linked = _follow_links(profile, vault)
        pages = {name: f.path for name, f in vault.files.items() if profile.is_page(f.path)}
        # Where a reader starts. They are no orphans, even if nothing links to them.
        agents = profile.settings.memory_folder.lower()
        start_pages = {"index.md", "readme.md", f"{agents}/index.md", f"{agents}/inbox.md"}
        orphans = [
            path
            for name, path in sorted(pages.items())
            if path not in linked
            and name.lower() not in start_pages
            and name_of(name) != "_about"
            and not (is_untrusted(profile, path) or profile.is_standing_page(path))
        ]
        ambiguous = [
            (name, [display_path(pages[each]) for each in group if is_checked(pages[each])])
            for name, group in _shared_names(vault.resolver, set(pages))
        ]
        with_notes = dict.fromkeys(path for path, _, _ in vault.facts(facts.NOTE))
        files = filter(None, map(vault.index.catalog.file, filter(is_checked, with_notes)))
        notes = [(file.path, note) for file in files for note in cited_notes(vault.index, file)]
        checker = StalenessChecker(profile)
        return Lint(
            dangling_links=[
                {"page": display_path(p), "link": link} for p, link in dangling if is_checked(p)
            ],
            orphans=[display_path(path) for path in orphans if is_checked(path)],
            ambiguous_names=[{"name": n, "paths": paths} for n, paths in ambiguous if paths[1:]],
            stale_notes=[
                {"page": display_path(path), "note": note.text, "reason": reason}
                for path, note in notes
                if (reason := checker.stale_reason(note))
            ],
            broken_front_matter=[
                {"page": display_path(path), "problem": problem}
                for path, _, problem in vault.facts(facts.PROBLEM)
                if is_checked(path)
            ],
        )


def _follow_links(profile: Profile, vault: Vault) -> tuple[list[tuple[str, str]], set[str]]:
    """The dangling links, each with its page, and the paths that some other page links to."""
    headings = {(path, key) for path, key, _ in vault.facts(facts.HEADING)}
    knows_hidden = profile.may_know_hidden_files
    # A link to a folder, or to a file that recall does not index, still works in Obsidian.
    paths = [
        os.path.join(folder.path, name)
        for folder in vault.index.catalog.folders_under(profile.vault)
        for name in (*folder.subfolders, *dict(folder.omitted if knows_hidden else ()))
    ]
    if profile.conversations.startswith(profile.vault + os.sep):
        paths += (file.path for file in vault.index.catalog.files_under(profile.conversations))
    unindexed = Resolver(vault_relative(profile, path) for path in paths if profile.may_see(path))
    dangling, linked = [], set()
    for source, _, packed in vault.facts(facts.LINK):
        link, page = Link.unpack(packed), vault_relative(profile, source)
        if found := vault.candidates(link, source):
            path = found[0].path
            linked.update({path} - {source})
            last = link.heading.rpartition("#")[2]
            anchor = last.lower() if last.startswith("^") else heading_key(last)
            if anchor and profile.is_page(path) and (path, anchor) not in headings:
                dangling.append((source, str(link)))
        elif not unindexed.candidates(link.target.rstrip("/"), page):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link.target))
            if not target.startswith("../"):  # links out of the vault are not checked
                dangling.append((source, str(link)))
    return dangling, linked


def _shared_names(resolver: Resolver, pages: set[str]) -> Iterator[tuple[str, list[str]]]:
    """Each name or alias that several pages share, with their relative paths."""
    for name in sorted({*resolver.by_name, *resolver.by_alias} - {"_about"}):
        group = pages & {*resolver.by_name.get(name, []), *resolver.by_alias.get(name, [])}
        if len(group) > 1:
            yield name, sorted(group)
