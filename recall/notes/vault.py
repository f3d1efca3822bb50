"""Looks up the pages of the vault, which is the folder of notes, with their links and glimpses.

A glimpse is a one-line summary of a page: the text that it marks as one, its `description`, or else
its first paragraph. A folder's glimpse is that of its _about.md.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile

from ..indexing.roots import remember_own_folders
from ..operations.gate import Gate
from ..operations.templates import Templates
from ..operations.visible_index import visible
from ..profile import Profile
from ..store.index import Index
from ..store.schema import PASSAGE_BITS, File
from ..support import fs
from ..support.paths import display_path, path_and_parents
from ..text.normalisation import normalised
from ..wiki import facts
from ..wiki.links import Link, Resolver, name_of

ABOUT = "_about.md"
UNTRUSTED = "Third-party or unfinished text."
# How long a tool, and how long the hint, waits for edited pages to be indexed.
SYNC_WAIT_SECONDS, HINT_SYNC_WAIT_SECONDS = 10, 0.8


def vault_relative(profile: Profile, path: str) -> str:
    """A path relative to the vault, with forward slashes, as links spell it."""
    return path[len(profile.vault) :].lstrip(os.sep).replace(os.sep, "/")


def is_untrusted(profile: Profile, path: str) -> bool:
    """Whether the file is in a folder of the vault for third-party or unfinished text."""
    return profile.is_in_vault(path) and profile.untrusted.contains(path)


def vault_problem(profile: Profile) -> str:
    """Why the vault cannot be used, or empty if it can."""
    vault, choices = display_path(profile.vault), remember_own_folders(profile)
    if refusal := profile.policy.refusal(profile.vault, folder=True):
        return f"{refusal.sentence(vault)} Correct the notes_path setting."
    if not fs.isdir(profile.vault):
        return f"There is no folder at {vault}. Create it, or correct the notes_path setting."
    if choices.is_forgotten(profile.vault):
        return f"{vault} was forgotten. Index that very path to bring the notes back."
    return ""


class Vault:
    """The vault as one open index has it. Paths are absolute, unless a method says otherwise."""

    def __init__(self, profile: Profile, index: Index, gate: Gate | None = None) -> None:
        self._profile, self.index, self._gate = profile, index, gate or Gate(profile)
        self.templates = Templates(profile)

    @cached_property
    def files(self) -> dict[str, File]:
        """The indexed files by relative path, including those that the caller may not see."""
        files = self.index.catalog.files_under(self._profile.vault)
        files = (file for file in files if not self._profile.is_conversation(file.path))
        return {vault_relative(self._profile, file.path): file for file in files}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.files, self.aliases())

    def aliases(self) -> list[tuple[str, str]]:
        """Each page's relative path, paired with each of its aliases."""
        return [
            (vault_relative(self._profile, p), alias) for p, _, alias in self.facts(facts.ALIAS)
        ]

    def facts(self, kind: str, key: str | None = None) -> list[tuple[str, str, str]]:
        """The path, key and value of each stored fact of this kind, such as a link or a heading."""
        return self.index.facts.under(self._profile.vault, kind, key)

    def admitted(self, path: str) -> File | None:
        """The indexed file at this path, if the caller may see it."""
        file = self.index.catalog.file(path)
        return file if file and self._gate.admits(file) else None

    def candidates(self, link: Link, source: str = "") -> list[File]:
        """The files that a link on the page `source` could mean, best first."""
        paths = self.resolver.candidates(link.target, vault_relative(self._profile, source))
        return [self.files[path] for path in paths if path in self.files]

    def visible_candidates(self, link: Link, source: str = "") -> list[str]:
        """The paths of those `candidates` that the caller may see."""
        return [file.path for file in self.candidates(link, source) if self._gate.admits(file)]

    def with_alias(self, alias: str) -> list[str]:
        """The paths of the pages with this alias that the caller may see."""
        paths = dict.fromkeys(self.resolver.by_alias.get(normalised(alias), ()))
        files = (self.files[path] for path in paths if path in self.files)
        return [file.path for file in files if self._gate.admits(file)]

    def links(self, page: File) -> list[str]:
        links = (
            Link.unpack(packed) for _, packed in self.index.facts.of(page.document, facts.LINK)
        )
        paths = (path for link in links for path in self.visible_candidates(link, page.path)[:1])
        return [path for path in dict.fromkeys(paths) if path != page.path]

    def backlinks(self, file: File) -> list[str]:
        names = [name_of(vault_relative(self._profile, file.path))]
        names += [name_of(alias) for alias, _ in self.index.facts.of(file.document, facts.ALIAS)]
        sources = {
            source
            for name in names
            for source, _, packed in self.facts(facts.LINK, name)
            if self.candidates(Link.unpack(packed), source)[:1] == [file]
        }
        return [path for path in sorted(sources) if path != file.path and self.admitted(path)]

    def glimpse(self, page: File | None) -> str:
        return self._first_fact(page, facts.GLIMPSE) if page else ""

    def folder_glimpse(self, path: str) -> str:
        """The glimpse of the nearest enclosing folder that has one, other than the vault itself."""
        for folder in path_and_parents(os.path.dirname(path)):
            if len(folder) <= len(self._profile.vault):
                break
            about = os.path.join(folder, ABOUT)
            if about != path and (glimpse := self.glimpse(self.admitted(about))):
                return glimpse
        return ""

    def text(self, page: File, reach: int) -> str:
        """The page's indexed text without labels of places, to the passage at offset `reach`."""
        if not page.document or page.reason:
            return ""
        stored = self.index.documents.passages_from(page.document << PASSAGE_BITS)
        passages = takewhile(lambda passage: passage.start <= reach, stored)
        return "".join("\n\n" * bool(p.lead) + p.text for p in passages).lstrip("\n") + "\n"

    def remark(self, page: File) -> str:
        """A sentence that says that the page is a template, or has bad front matter. Or empty."""
        if page.path in self.templates:
            return "It is a template, so what it says is only a placeholder."
        problem = self._first_fact(page, facts.PROBLEM)
        return problem and f"Its front matter is ignored: {problem}."

    def _first_fact(self, page: File, kind: str) -> str:
        return next((value for _, value in self.index.facts.of(page.document, kind)), "")


@contextmanager
def visible_vault(profile: Profile) -> Iterator[Vault]:
    """Opens the index, and gives the vault as the caller may see it."""
    with visible(profile) as index:
        yield Vault(profile, index, index.gate)
