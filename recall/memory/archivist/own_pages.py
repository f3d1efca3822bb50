"""Decides which pages are the person's own, and so may get an edit that they accept."""

import os
import re

from ...errors import BadArgument, Refused
from ...notes.page_files import AllowedPageFiles, is_bad_name, join_as_on_disk
from ...notes.vault import is_untrusted, vault_relative, visible_vault
from ...operations.gate import Gate
from ...operations.templates import Templates
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...support import fs
from ...support.paths import display_path, folded, locate, within
from ...support.wording import listed
from ...wiki.links import Link

_MAX_NAME_CHARS, _MAX_NEW_NAME_BYTES, _MAX_NEW_DEPTH = 1000, 150, 5
# The notes skill has the agent obey the first, and Hermes puts the others in its prompt.
_INSTRUCTIONS = "house rules", "agents", "claude", "hermes", "soul"


class OwnPages(AllowedPageFiles):
    """The vault's pages, but for the agent's, templates, instructions and untrusted text."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile, profile.vault, "the vault")
        self._templates = Templates(profile)

    def named(self, name: str) -> str:
        """The path of the page with this name, alias or path, or of a new one."""
        name = re.sub(r"^\[\[(.*)\]\]$", r"\1", name.strip()[:_MAX_NAME_CHARS])
        is_whole_path = name.startswith("~") or os.path.isabs(name)
        if is_whole_path and within(path := locate(name, self.folder), self.folder):
            name = vault_relative(self.profile, path)
        with visible_vault(self.profile) as vault:
            named = vault.visible_candidates(Link(name.replace("\\", "/")))
            # A page of the agent's may have the name that is an alias of one of these.
            paths = [*filter(self._is_own, named)] or filter(self._is_own, vault.with_alias(name))
            fitting = [vault_relative(self.profile, each) for each in paths]
        exact = [
            each for each in fitting if name.casefold() in (each.casefold(), each.casefold()[:-3])
        ]
        if len(fitting := exact or fitting) > 1:
            raise BadArgument(f"page fits {listed(fitting)}. Give its whole path.")
        return self.at(fitting[0] if fitting else name)

    def at(self, relative: str) -> str:
        """The path for one that is relative to the vault. It is refused unless it may be edited."""
        suffix = "" if relative.lower().endswith((".md", ".markdown")) else ".md"
        parts = (relative + suffix).replace("\\", "/").split("/")
        shown = display_path(mask(relative)[:80])
        is_plain = all(part and not part.startswith(".") and "\0" not in part for part in parts)
        if is_plain and self._is_own(path := join_as_on_disk(self.folder, *parts)):
            is_short = (
                len(parts) <= _MAX_NEW_DEPTH
                and len(display_path(relative).encode()) <= _MAX_NEW_NAME_BYTES
            )
            is_fit = is_short and mask(relative) == relative and not any(map(is_bad_name, parts))
            if fs.lexists(path) or (is_fit and not relative.startswith("~")):
                self.require_safe(path)
                Gate(self.profile).require_to_open(path)
                return path
        raise Refused(
            f"{shown!r} cannot be one of the user's own pages. Those have plain names, are in the "
            f"vault outside {self.profile.settings.memory_folder}/ and the untrusted folders, "
            "and are neither templates nor instructions to the agent."
        )

    def _is_own(self, path: str) -> bool:
        profile = self.profile
        return profile.is_page(path) and not (
            any(each.is_in_memory(path) for each in profile.all_memories)
            or is_untrusted(profile, path)
            or profile.is_standing_page(path)
            or os.path.basename(folded(path)).removesuffix(".md") in _INSTRUCTIONS
            or path in self._templates
        )


def title_of(path: str) -> str:
    return f"# {os.path.splitext(os.path.basename(path))[0]}\n"
