"""Repairs the links in claims after a dream has added, removed or renamed pages."""

import re
from collections.abc import Mapping, Set

from ...notes.vault import Vault, vault_relative
from ...profile import Profile
from ...store.index import open_for_read
from ...wiki.escaping import escaped_outside_code
from ...wiki.links import WIKILINK, Link, Resolver, heading_key, name_of
from ..claims import digest
from .borrowing import CODE_SPAN


def with_links_repaired(
    profile: Profile, texts: Mapping[str, str], written: Set[str]
) -> dict[str, str]:
    """The pages, by path, with no dangling links in the lines that a dream wrote.

    A link that is wrong only in its folder or punctuation is corrected. Others become plain text.
    """
    with open_for_read(profile.data) as index:
        vault = Vault(profile, index)
        paths = {name for name, file in vault.files.items() if file.path not in texts}
        aliases = vault.aliases()
    own_pages = sorted(vault_relative(profile, path) for path, text in texts.items() if text)
    resolver = Resolver([*paths, *own_pages], aliases)

    def repaired_link(match: re.Match[str], page: str) -> str:
        # In a command, double brackets are the shell's.
        if any(
            code.start() < match.start() < code.end() for code in CODE_SPAN.finditer(match.string)
        ):
            return match[0]
        link = Link.of(match[1])
        if resolver.candidates(link.target, page):
            return match[0]
        label = match[1].rpartition("|")[2] if "|" in match[1] else link.target.rpartition("/")[2]
        similar = [p for p in own_pages if heading_key(name_of(p)) == heading_key(link.name)]
        return f"[[{similar[0][: -len('.md')]}|{label}]]" if len(similar) == 1 else label

    def repaired_line(path: str, line: str) -> str:
        if digest(line) not in written:
            return line
        page = vault_relative(profile, path)
        # A label without its brackets could join the text around it to form an image or an HTML
        # tag.
        return escaped_outside_code(WIKILINK.sub(lambda match: repaired_link(match, page), line))

    return {
        path: "".join(repaired_line(path, line) for line in text.splitlines(keepends=True))
        for path, text in texts.items()
    }
