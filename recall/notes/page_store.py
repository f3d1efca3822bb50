"""Names, reads and writes the pages in the agent's folder of the vault, and nowhere else."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from pathlib import Path

from ..errors import BadArgument, RecallError, Refused, StoreError
from ..privacy.masking.mask import mask
from ..profile import SENDERS, Profile, folder_for
from ..store.atomic_files import locked, replace_file
from ..store.index import open_for_read
from ..support import fs
from ..support.file_status import SAFE_OPEN_FLAGS
from ..support.memory_folders import MEMORY_FOLDERS, used_memory_folders
from ..support.paths import display_path, folded, is_too_long, within
from .vault import vault_problem

_FIXED_NAMES = "inbox", "index", "lessons", "profile"
DEFAULT_PAGE, INDEX_PAGE, LESSONS_PAGE, PROFILE_PAGE = _FIXED_NAMES
PAST_HEADING = "## No longer true"  # above the replaced claims, at the foot of a page
_MAX_PAGE_BYTES = 2_000_000
_MAX_DEPTH, _MAX_NAME_BYTES = 3, 150
_TEMPORARY_NAME = ".~lock.recall"  # a name that the indexer's walk ignores
_MAX_TRIES = 20
# Names that some file system, or a wikilink, cannot hold.
_BAD_NAME = re.compile(
    r'[\x00-\x1f\x7f-\x9f\ud800-\udfff<>:"|?*#^[\]]|^[._ ]|[. ]$|^$'
    r"|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)",
    re.IGNORECASE,
)


class PageStore:
    """The pages in the agent's folder, or in the subfolder of one `person` while memory is on."""

    def __init__(self, profile: Profile, person: str) -> None:
        if problem := vault_problem(profile):
            raise BadArgument(problem)
        self.profile, self.person = profile, person
        self._top_name = profile.settings.memory_folder
        self._top = reduce(_join_as_on_disk, self._top_name.split("/"), profile.vault)
        self.folder = folder_for(self._top, person)

    def path_of(self, name: str) -> str:
        """The path of the page with this name. It is refused if it would lie outside the folder."""
        parts = self._split_name(name)
        path = self.folder
        for part in [*parts[:-1], f"{parts[-1]}.md"]:
            path = _join_as_on_disk(path, part)
        qualified = _join_as_on_disk(os.path.dirname(path), f"{parts[-1]} (memory).md")
        if not fs.lexists(path) and (fs.lexists(qualified) or self._would_capture_links(path)):
            path = qualified
        self._require_safe(path)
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

    def read(self, path: str) -> str:
        """The page's text, or empty if there is none. Bytes that are not UTF-8 are preserved."""
        self._require_safe(path)
        try:
            with open(fs.open(path, os.O_RDONLY | SAFE_OPEN_FLAGS), "rb") as file:
                data = file.read(_MAX_PAGE_BYTES + 1)
        except FileNotFoundError:
            return ""
        if len(data) > _MAX_PAGE_BYTES:
            raise BadArgument(f"{display_path(path)} is over 2 MB. Name another page.")
        return data.decode(errors="surrogateescape")

    def change(self, path: str, edit: Callable[[str], str]) -> bool:
        """Applies `edit` to the page's text, and retries if someone else saves it meanwhile.

        Returns False if the edit changes nothing.
        """
        for _ in range(_MAX_TRIES):
            before = self.read(path)
            if (after := edit(before)) == before:
                return False
            if before and after.startswith(before):
                self._append(path, after[len(before) :])
                return True
            if self.swap(path, before, after):
                return True
        raise StoreError(f"{display_path(path)} keeps being changed. Try again in a moment.")

    def swap(self, path: str, before: str, after: str) -> bool:
        """Replaces the page if its text is still `before`, and returns whether it did.

        An empty `after` deletes the page.
        """
        self._require_safe(path)
        page = Path(fs.extended(path, room=len(_TEMPORARY_NAME)))
        page.parent.mkdir(parents=True, exist_ok=True)
        temporary = page.with_name(_TEMPORARY_NAME)
        temporary.unlink(missing_ok=True)
        try:
            with temporary.open("xb") as file:
                file.write(after.encode(errors="surrogateescape"))
                file.flush()
                os.fsync(file.fileno())
            if fs.exists(path):
                temporary.chmod(stat.S_IMODE(fs.stat(path).st_mode))
            if self.read(path) != before:
                return False
            temporary.replace(page) if after else page.unlink(missing_ok=True)
        finally:
            temporary.unlink(missing_ok=True)
        return True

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
        if is_long or escapes or any(map(_BAD_NAME.search, parts)) or mask(bare) != bare:
            raise Refused(
                f"{display_path(mask(name)[:80])!r} cannot be a page in {self._top_name}/, the "
                "only folder that the agent writes to. Give a plain name, such as inbox or "
                "people/Anna."
            )
        return parts

    def _append(self, path: str, text: str) -> None:
        """Appends with one write, which cannot undo what an editor saves at the same moment."""
        data = text.encode()
        descriptor = fs.open(path, os.O_WRONLY | os.O_APPEND | SAFE_OPEN_FLAGS)
        with open(descriptor, "ab", buffering=0) as file:
            if (written := file.write(data)) < len(data):
                file.truncate(file.tell() - written)
                raise StoreError(
                    f"The disk that holds {display_path(path)} is full. Free some space."
                )
            os.fsync(file.fileno())

    def _require_safe(self, path: str) -> None:
        """Refuses a path that is linked, outside the folder, no regular file, or excluded."""
        is_hard_link = fs.isfile(path) and fs.stat(path).st_nlink > 1
        if fs.realpath(path) != path or is_hard_link or not within(path, self.folder):
            raise Refused(
                f"{display_path(path)} is behind a link, so it may lie outside {self._top_name}/."
            )
        if fs.exists(path) and not fs.isfile(path):
            raise Refused(f"{display_path(path)} is not a regular file. Name another page.")
        if refusal := self.profile.policy.refusal(path):
            raise Refused(f"{refusal.sentence(path)} Name another page.")


@contextmanager
def page_lock(profile: Profile, seconds: float = 15) -> Iterator[None]:
    """The lock that every writer of pages holds, across threads and processes."""
    used = used_memory_folders(profile.data)  # before the lock's file is made
    busy = "Another program is writing notes. Try again."
    with locked(profile.data, "recall-notes", seconds, busy):
        if profile.vault and (name := profile.settings.memory_folder) not in used:
            replace_file(profile.data / MEMORY_FOLDERS, "\n".join([*used, name]).encode())
        yield


def _join_as_on_disk(folder: str, name: str) -> str:
    """Joins `name` to `folder`, in an existing entry's spelling: Inbox and inbox are one page."""
    try:
        names = fs.listdir(folder)
    except OSError:
        names = []
    matching = (each for each in sorted(names) if folded(each) == folded(name))
    return os.path.join(folder, name if name in names else next(matching, name))
