"""Names, reads and writes the pages in the agent's folder of the vault, and nowhere else."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from ..errors import BadArgument, RecallError, Refused
from ..privacy.masking.mask import mask
from ..profile import SENDERS, Profile, folder_for
from ..store.atomic_files import locked, replace_file
from ..store.index import open_for_read
from ..support import fs
from ..support.hermes_home import data_folder, root_of
from ..support.memory_folders import MEMORY_FOLDERS, used_memory_folders
from ..support.paths import display_path, folded, is_too_long, within
from .page_files import AllowedPageFiles, is_bad_name, join_as_on_disk
from .vault import vault_problem

_FIXED_NAMES = "inbox", "index", "lessons", "profile"
DEFAULT_PAGE, INDEX_PAGE, LESSONS_PAGE, PROFILE_PAGE = _FIXED_NAMES
PAST_HEADING = "## No longer true"  # above the replaced claims, at the foot of a page
_MAX_DEPTH, _MAX_NAME_BYTES = 3, 150


class PageStore(AllowedPageFiles):
    """The pages in the agent's folder, or in the subfolder of one `person` while memory is on."""

    def __init__(self, profile: Profile, person: str) -> None:
        if problem := vault_problem(profile):
            raise BadArgument(problem)
        self.person, self._top_name = person, profile.settings.memory_folder
        self._top = join_as_on_disk(profile.vault, *self._top_name.split("/"))
        super().__init__(profile, folder_for(self._top, person), f"{self._top_name}/")

    def path_of(self, name: str) -> str:
        """The path of the page with this name. It is refused if it would lie outside the folder."""
        parts = self._split_name(name)
        path = join_as_on_disk(self.folder, *parts[:-1], f"{parts[-1]}.md")
        qualified = join_as_on_disk(os.path.dirname(path), f"{parts[-1]} (memory).md")
        if not fs.lexists(path) and (fs.lexists(qualified) or self._would_capture_links(path)):
            path = qualified
        self.require_safe(path)
        return path

    def name_of(self, path: str) -> str:
        return path[len(self.folder) + 1 : -len(".md")].replace(os.sep, "/")

    def is_index(self, path: str) -> bool:
        return self.name_of(path).lower() == INDEX_PAGE

    def texts(self) -> dict[str, str]:
        """The text of each page that exists and may be written, by path."""
        texts = {}
        for folder, subfolders, names in fs.walk(self.folder):
            # The limit on length also keeps `os.walk` within Python's recursion limit.
            subfolders[:] = [] if is_too_long(folder) else sorted(subfolders)
            for path in (os.path.join(folder, name) for name in sorted(names)):
                with suppress(RecallError, OSError):
                    if path.endswith(".md") and self._split_name(path):
                        texts[path] = self.read(path)
        return texts

    def _would_capture_links(self, path: str) -> bool:
        """Whether a new page here would capture links that lead to one of the user's own pages.

        Of two pages with one name, Obsidian links to the one with the shorter path.
        """
        if self.name_of(path).lower() in _FIXED_NAMES:
            return False
        with open_for_read(self.profile.data) as index:
            same_name = index.catalog.files_with_name_or_size(os.path.basename(path), size=-1)
            return any(
                self.profile.is_page(file.path)
                and os.path.dirname(file.path) != self.profile.vault
                and len(file.path) >= len(path)
                and not within(file.path, self._top)
                for file in same_name
            )

    def _split_name(self, name: str) -> list[str]:
        """Splits a page's name into its folders and its last part. An unsafe name is refused."""
        bare = re.sub(r"^\[\[(.*)\]\]$", r"\1", name.strip())
        if within(bare, self.folder):
            bare = bare[len(self.folder) + 1 :]
        bare = re.sub(rf"(?i)^{re.escape(self._top_name)}/|\.md$", "", bare.replace("\\", "/"))
        parts = bare.split("/")
        is_long = len(parts) > _MAX_DEPTH or len(display_path(bare).encode()) > _MAX_NAME_BYTES
        escapes = bare.startswith("~") or folded(bare).startswith(f"{SENDERS}/")
        if is_long or escapes or any(map(is_bad_name, parts)) or mask(bare) != bare:
            raise Refused(
                f"{display_path(mask(name)[:80])!r} cannot be a page in {self._top_name}/, the "
                "only folder that the agent writes to. Give a plain name, such as inbox or "
                "people/Anna."
            )
        return parts


@contextmanager
def page_lock(profile: Profile, seconds: float = 15) -> Iterator[None]:
    """The lock that every writer of pages holds, across threads and processes."""
    used = used_memory_folders(profile.data)  # before the lock's file is made
    busy = "Another program is writing notes. Try again."
    with locked(profile.data, "recall-notes", seconds, busy), _vault_lock(profile, seconds, busy):
        if profile.vault and (name := profile.settings.memory_folder) not in used:
            replace_file(profile.data / MEMORY_FOLDERS, "\n".join([*used, name]).encode())
        yield


def _vault_lock(profile: Profile, seconds: float, busy: str) -> AbstractContextManager[None]:
    """Profiles may share a vault. Their lock is the default profile's, to leave the vault clean."""
    root = root_of(profile.home)
    if not (profile.settings.notes_path and os.access(root / "profiles", os.W_OK)):
        return nullcontext()
    name = f"recall-vault-{zlib.crc32(os.fsencode(folded(profile.vault))):08x}"
    return locked(data_folder(root), name, seconds, busy)
