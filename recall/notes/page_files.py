"""Reads and writes the pages under one folder of the vault, whole and never through a link."""

import os
import re
import stat
import zlib
from collections.abc import Callable
from pathlib import Path

from ..errors import BadArgument, Refused, StoreError
from ..profile import Profile
from ..store.atomic_files import delete_file, rename_file
from ..support import fs
from ..support.file_status import SAFE_OPEN_FLAGS
from ..support.paths import display_path, folded, within

_MAX_PAGE_BYTES = 2_000_000
_TEMPORARY_NAME = ".~lock.recall"  # a name that the indexer's walk ignores
_MAX_TRIES = 20
# Names that some file system, or a wikilink, cannot hold.
_BAD_NAME = re.compile(
    r'[\x00-\x1f\x7f-\x9f\ud800-\udfff<>:"|?*#^[\]]|^[._ ]|[. ]$|^$'
    r"|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)",
    re.IGNORECASE,
)


class PageFiles:
    """The files under `folder`, which messages call `name`."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self._name, self._temporary_name = folder, name, _TEMPORARY_NAME

    def read(self, path: str) -> str:
        """The page's text, or empty if there is none. Bytes that are not UTF-8 are preserved."""
        return self.read_bytes(path).decode(errors="surrogateescape")

    def read_bytes(self, path: str) -> bytes:
        self.require_safe(path)
        try:
            with open(fs.open(path, os.O_RDONLY | SAFE_OPEN_FLAGS), "rb") as file:
                data = file.read(_MAX_PAGE_BYTES + 1)
        except FileNotFoundError:
            return b""
        if len(data) > _MAX_PAGE_BYTES:
            raise BadArgument(f"{display_path(path)} is over 2 MB. Name another page.")
        return data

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
        self.require_safe(path)
        page = Path(fs.extended(path, room=len(self._temporary_name)))
        page.parent.mkdir(parents=True, exist_ok=True)
        temporary = page.with_name(self._temporary_name)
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
            if after:
                rename_file(temporary, page)
            else:
                delete_file(page)
        finally:
            temporary.unlink(missing_ok=True)
        return True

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

    def require_safe(self, path: str) -> None:
        """Refuses a path that is linked, outside the folder, or no regular file."""
        is_hard_link = fs.isfile(path) and fs.stat(path).st_nlink > 1
        if fs.realpath(path) != path or is_hard_link or not within(path, self.folder):
            raise Refused(
                f"{display_path(path)} is behind a link, so it may lie outside {self._name}."
            )
        if fs.exists(path) and not fs.isfile(path):
            raise Refused(f"{display_path(path)} is not a regular file. Name another page.")


class AllowedPageFiles(PageFiles):
    """Those of them that the policy allows, and never a standing page."""

    def __init__(self, profile: Profile, folder: str, name: str) -> None:
        super().__init__(folder, name)
        # Another Hermes may be writing in the same folder.
        self._temporary_name += f"-{zlib.crc32(os.fsencode(profile.home)):08x}"
        self.profile = profile

    def require_safe(self, path: str) -> None:
        super().require_safe(path)
        if self.profile.is_conversation(path):
            raise Refused(f"{display_path(path)} is among the transcripts. Name another page.")
        if refusal := self.profile.policy.refusal(path):
            raise Refused(f"{refusal.sentence(path)} Name another page.")
        if self.profile.is_standing_page(path):
            raise Refused(f"{display_path(path)} is a standing page, which only its owner edits.")


def is_bad_name(name: str) -> bool:
    return bool(_BAD_NAME.search(name))


def join_as_on_disk(folder: str, *parts: str) -> str:
    """Joins the parts, each in an existing entry's spelling: Inbox and inbox are one page."""
    for name in parts:
        try:
            names = fs.listdir(folder)
        except OSError:
            names = []
        matching = (each for each in sorted(names) if folded(each) == folded(name))
        folder = os.path.join(folder, name if name in names else next(matching, name))
    return folder
