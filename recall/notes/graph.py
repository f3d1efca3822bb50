"""Follows the links between pages: to a page's neighbours, to the hubs, and from page to page."""

import math
import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice, pairwise

from ..errors import BadArgument, CannotRead
from ..operations.excerpt import Excerpt, result_for
from ..operations.gate import Gate
from ..profile import Profile, folder_for, person_in
from ..results import Direction, Hub, Hubs, LinkedPage, OpenResult
from ..support import fs
from ..support.paths import display_path, folded, locate, looks_like_path, within
from ..support.wording import add_note, plural, shortened
from ..wiki import facts
from ..wiki.links import Link
from .open import resolve_page_name
from .page_store import INDEX_PAGE
from .sync import sync_notes
from .vault import SYNC_WAIT_SECONDS, UNTRUSTED, Vault, is_untrusted, vault_problem, visible_vault

MAX_DEPTH = 3
_MAX_PAGES, _MAX_HUBS = 40, 15
_GLIMPSE_CHARS = 120


class Graph:
    """The links among the files that the asker may see, read in one pass. Paths are absolute.

    Templates and generated lists are left out, unless they are among the `named` files.
    """

    def __init__(self, profile: Profile, vault: Vault, *named: str) -> None:
        self._profile, self._vault, self._named = profile, vault, named
        self._is_admitted = cache(lambda path: bool(vault.admitted(path)))
        self._is_included = cache(self._includes)
        self._outgoing: defaultdict[str, set[str]] = defaultdict(set)
        self._incoming: defaultdict[str, set[str]] = defaultdict(set)
        # The gate is slow, so it is asked only about the files that a walk reaches.
        self._candidates = cache(self._paths_for)
        for page, name, packed in vault.facts(facts.LINK):
            if name and (target := self._target(packed, page)) and target != page:
                self._outgoing[page].add(target)
                self._incoming[target].add(page)

    def walk(self, start: str, depth: float = math.inf) -> Iterator[tuple[str, str, int]]:
        """Each file that links lead to, the nearest first, with the page before it and how far."""
        seen, queue = {start}, deque([(start, 0)])
        while queue:
            page, distance = queue.popleft()
            for other in filter(self._is_included, self._in_order(page, seen)):
                seen.add(other)
                yield other, page, distance + 1
                if distance + 1 < depth and self._connects(other):
                    queue.append((other, distance + 1))

    def hubs(self, folder: str) -> list[Hub]:
        """The folder's pages that are linked with the most others."""
        pages = {*self._outgoing, *self._incoming}
        pages = {page for page in pages if self._connects(page) and self._is_included(page)}
        counts = {
            page: len(self._linked_with(page) & pages) for page in pages if within(page, folder)
        }
        ranked = sorted(filter(counts.get, counts), key=lambda page: (-counts[page], page))
        return [
            Hub(
                path=display_path(page),
                glimpse=self._glimpse(page),
                neighbours=counts[page],
                links=len(self._outgoing[page] & pages),
                backlinks=len(self._incoming[page] & pages),
            )
            for page in ranked[:_MAX_HUBS]
        ]

    def entry(self, path: str, before: str, distance: int) -> LinkedPage:
        """A file as it is reached from the page `before`."""
        is_out, is_in = path in self._outgoing[before], path in self._incoming[before]
        direction: Direction = "both" if is_out and is_in else "link" if is_out else "backlink"
        entry = LinkedPage(
            path=display_path(path),
            glimpse=self._glimpse(path),
            direction=direction,
            distance=distance,
        )
        if distance > 1:
            entry["via"] = display_path(before)
        add_note(entry, UNTRUSTED * is_untrusted(self._profile, path))
        return entry

    def _target(self, packed: str, page: str) -> str:
        """Where a link leads. Most names fit one file, whichever page they are on."""
        paths = self._candidates(packed, "")
        if len(paths) == 1 and "/" not in packed:
            return paths[0]
        paths = self._candidates(packed, os.path.join(os.path.dirname(page), "page"))
        return next(filter(self._is_admitted, paths), "")

    def _paths_for(self, packed: str, source: str) -> list[str]:
        return [file.path for file in self._vault.candidates(Link.unpack(packed), source)]

    def _linked_with(self, page: str) -> set[str]:
        return self._outgoing[page] | self._incoming[page]

    def _in_order(self, page: str, seen: set[str]) -> list[str]:
        """Its own links, then its backlinks. Folders with many, like daily notes, come last."""
        others, own = self._linked_with(page) - seen, self._outgoing[page]
        per_folder = Counter(map(os.path.dirname, others - own))
        return sorted(others, key=lambda p: (0 if p in own else per_folder[os.path.dirname(p)], p))

    def _connects(self, path: str) -> bool:
        """Whether a route may pass through it. An attachment or untrusted text joins no pages."""
        return self._profile.is_page(path) and not is_untrusted(self._profile, path)

    def _includes(self, path: str) -> bool:
        if path in self._named:
            return True
        is_left_out = path in self._vault.templates or _is_generated(self._profile, path)
        return not is_left_out and self._is_admitted(path)

    def _glimpse(self, path: str) -> str:
        return shortened(self._vault.glimpse(self._vault.admitted(path)), _GLIMPSE_CHARS)


def neighbours(profile: Profile, path: str, depth: int) -> OpenResult:
    """The files that are up to `depth` links from a page, in either direction."""
    if not 1 <= depth <= MAX_DEPTH:
        raise BadArgument(f"depth is the number of links to follow: 1 to {MAX_DEPTH}.")
    with _graph_for(profile, path) as (graph, (start,), result):
        found = list(islice(graph.walk(start, depth), _MAX_PAGES + 1))
        result["neighbours"] = [graph.entry(*step) for step in found[:_MAX_PAGES]]
    if len(found) > _MAX_PAGES:
        add_note(result, f"These are the nearest {_MAX_PAGES}. There are more.")
    add_note(result, "" if found else "It has no links to other pages, and none to it.")
    return result


def route(profile: Profile, path: str, other: str) -> OpenResult:
    """A shortest chain of links from one page to another, in either direction."""
    with _graph_for(profile, path, other) as (graph, (start, end), result):
        if start == end:
            raise BadArgument("path and path_to are the same page. Name two.")
        before = {}
        for page, previous, _ in graph.walk(start):
            before[page] = previous
            if page == end:
                break
        chain = [end] if end in before else []
        while chain and chain[-1] != start:
            chain.append(before[chain[-1]])
        steps = islice(enumerate(pairwise(reversed(chain)), 1), _MAX_PAGES)
        result["route"] = [graph.entry(page, previous, n) for n, (previous, page) in steps]
    if len(chain) - 1 > _MAX_PAGES:
        add_note(result, f"These are the first {_MAX_PAGES} of {plural(len(chain) - 1, 'link')}.")
    add_note(result, "" if chain else "No chain of links joins the two.")
    return result


def hubs(profile: Profile, folder: str) -> Hubs:
    """The best linked pages of the vault, or of one of its folders."""
    if problem := vault_problem(profile):
        raise BadArgument(problem)
    top = fs.realpath(locate(folder, profile.vault)) if folder else profile.vault
    if not profile.is_in_vault(top):
        raise BadArgument("With hubs, path must be a folder of the notes.")
    warning = sync_notes(profile, SYNC_WAIT_SECONDS, force=True)
    with visible_vault(profile) as vault:
        result = Hubs(hubs=Graph(profile, vault).hubs(top))
    add_note(result, "" if result["hubs"] else "No page there is linked with another.", warning)
    return result


@contextmanager
def _graph_for(profile: Profile, *typed: str) -> Iterator[tuple[Graph, list[str], OpenResult]]:
    """The graph, the paths of the named files, and a result without text for the first."""
    warning = sync_notes(profile, SYNC_WAIT_SECONDS, force=True)
    located = [_locate(profile, each) for each in typed]
    paths = [path for path, _ in located]
    with visible_vault(profile) as vault:
        for path in paths:
            Gate(profile).require_to_open(path)
            if not (profile.is_in_vault(path) and vault.admitted(path)):
                raise CannotRead(f"{display_path(path)} is no page of the notes. {warning}".strip())
        result = result_for(paths[0], Excerpt("", 0, 0), 0)
        if glimpse := vault.glimpse(vault.admitted(paths[0])):
            result["glimpse"] = glimpse
        add_note(result, *(remark for _, remark in located), warning)
        yield Graph(profile, vault, *paths), paths, result


def _locate(profile: Profile, typed: str) -> tuple[str, str]:
    """The path for a page's path or name, and a remark if the name is ambiguous."""
    if looks_like_path(typed) or fs.isfile(locate(typed, profile.cwd)):
        path = locate(typed, profile.cwd)
        return path if profile.is_in_vault(path) else fs.realpath(path), ""
    path, _, remark = resolve_page_name(profile, typed)
    return path, remark


def _is_generated(profile: Profile, path: str) -> bool:
    """Whether it is a transcript, the list of days, or the agent's list of its pages."""
    if not profile.is_in_memory(path):
        return profile.is_conversation(path)
    folder = folder_for(profile.memory, person_in(profile.memory, path))
    return folded(path) == folded(os.path.join(folder, f"{INDEX_PAGE}.md"))
