"""Which files might someone mean who has typed this much?"""

from itertools import chain, islice

from ..paths import folded, shown
from ..profile import Profile
from ..store.filters import Filter
from .search import searching


def complete(profile: Profile, typed: str, limit: int) -> list[str]:
    """Paths that hold every typed word, newest first; then the matches of a search."""
    with searching(profile, typed[:200], Filter(), limit, "glance") as search:
        named = search.index.catalog.newest_files(folded(typed[:200]).split())
        files = chain(
            islice(filter(search.gate.admits, named), limit),
            (found.file for found in islice(search.found(), limit)),
        )
        return list(dict.fromkeys(shown(file.path) for file in files))[:limit]
