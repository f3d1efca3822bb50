"""Decides whether a path may be read, and gives the rule that refuses it.

The rules apply to the resolved path, however its folders are spelt, in this order:

1. Hermes's own folders, and virtual filesystems.
2. The home's application data, except the cloud drives kept there.
3. Folders of credentials, at any depth.
4. Names of credentials.
5. The user's `excludes`, and with `hide_untrusted` the vault's untrusted folders.
6. The files inside a package, which is one document.
7. Folders of transcripts, except the one that this profile's memory is using.

A setting can only add to them. With memory on, the transcripts and the default vault are exempt
from the first two, although they lie in Hermes's home. With notes on, so is the standing page that
lies there.
"""

import fnmatch
import os
import re
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import Refused
from ..support import fs, packages
from ..support.file_identity import Aliases
from ..support.file_status import is_placeholder
from ..support.paths import display_path, folded
from ..support.skip_reasons import REASONS, SECRET_CONTENT
from ..support.transcripts_place import IN_TRANSCRIPTS
from .secret_names import NAME_RULES, as_document_name, is_secret_name
from .untrusted import UntrustedFolders

_VIRTUAL = ("/proc/", "/sys/", "/dev/")
_APPLICATION_DATA = ("Library", "AppData", ".local")
_CLOUD_DRIVES = ("Library/Mobile Documents", "Library/CloudStorage")
_SECRET_FOLDERS = re.compile(
    r"/(\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.docker|\.password-store|\.mozilla|\.pki"
    r"|\.config/(gh|gcloud|op|rclone|github-copilot|google-chrome|chromium|bravesoftware)"
    r"|\.?(secrets|credentials|passwords|keyrings|keychains)|[^/]*\.(opvault|agilekeychain))/"
)
# An archive does not say which folder was a home, so these are told by what lies in them.
_BACKED_UP_HOME = re.compile(
    r"/(\.hermes|\.local/(share|state)|appdata/(local|locallow|roaming)"
    r"|library/(application support|(group )?containers|preferences|cookies|caches|accounts))/"
)
# Lock files of Office and LibreOffice, and what file managers leave behind.
_LITTER = re.compile(r"~\$|\.~lock\.|\._|(\.ds_store|thumbs\.db|desktop\.ini)$", re.IGNORECASE)

RULES = {
    "hermes_home": "it is inside Hermes's own folder, which holds keys, sessions and this index",
    "virtual_filesystem": "it is on a virtual filesystem",
    "application_data": "it is in the home folder's application data",
    "secret_folder": "it is in a folder that holds credentials",
    "secret_name": "its name says that it holds a credential",
    SECRET_CONTENT: REASONS[SECRET_CONTENT],
    "excluded": "it matches the excludes setting",
    "untrusted_folder": "it is in an untrusted folder, and the hide_untrusted setting is on",
    "inside_package": "it is a part of a Pages, Numbers or Keynote document, which is read whole",
    "transcripts": "it holds transcripts, which only their own profile reads, with memory on",
    "not_a_regular_file": "it is not a regular file",
    "another_person": "it was remembered from someone else's chat, or from a private one",
    "not_served": (
        "here it keeps to the folders that are indexed. To add a path, or bring back a forgotten "
        "one, their owner runs `/recall index PATH` in Hermes, or `recall index PATH` on a server"
    ),
}


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why a path is not read, as a key of `RULES`."""

    rule: str

    def sentence(self, path: str) -> str:
        return f"recall does not read {display_path(path)}: {RULES[self.rule]}."


class PathPatterns:
    """A user's globs or substrings. A glob that matches a folder covers all that is in it."""

    def __init__(self, patterns: Iterable[str]) -> None:
        parts = [part for pattern in patterns for part in self._expressions(pattern.strip())]
        self.expressions = sorted(parts)
        self._expression = re.compile("|".join(parts)) if parts else None

    def match(self, path: str) -> bool:
        return bool(self._expression and self._expression.search(folded(path) + "/"))

    @staticmethod
    def _expressions(pattern: str) -> Iterable[str]:
        pattern = os.path.expanduser(pattern)
        # Paths arrive resolved, so a pattern that goes through a link must be resolved too.
        spellings = {pattern, fs.realpath(pattern)} if os.path.isabs(pattern) else {pattern}
        for spelling in map(folded, spellings):
            yield re.escape(spelling)
            if re.search(r"[*?[]", spelling):
                glob = spelling.replace("**/", "*").strip("/")
                yield "(?:^|/)" + fnmatch.translate(f"{glob}/*")
                yield "(?:^|/)" + fnmatch.translate(f"{glob.removesuffix('/**')}/*")


class Policy:
    """The rules above, for one Hermes home and one user's settings."""

    def __init__(
        self,
        hermes_folders: Iterable[Path],
        excludes: Iterable[str] = (),
        exempt: Iterable[str] = (),
        vault: str = "",
        hidden: UntrustedFolders | None = None,
        transcripts: str = "",
    ) -> None:
        self._transcripts = _prefixes(filter(None, [transcripts]))
        self._exempt, self._hidden = _prefixes(exempt), hidden
        home, hermes_folders, excludes = Path.home(), list(hermes_folders), list(excludes)
        application_data = [home / name for name in _APPLICATION_DATA]
        named = [*hermes_folders, *application_data, *_VIRTUAL, vault, *map(str.strip, excludes)]
        self._folders_in_rules = list(
            filter(os.path.isabs, map(os.path.expanduser, map(str, named)))
        )
        self._hermes = _named_and_resolved(hermes_folders)
        self._application_data = _named_and_resolved(application_data)
        self._cloud_drives = _named_and_resolved(home / name for name in _CLOUD_DRIVES)
        self._excludes = PathPatterns(excludes)

    @cached_property
    def aliases(self) -> Aliases:
        """Other paths to the folders that the rules name, such as a bind mount of the home."""
        return Aliases(self._folders_in_rules)

    def refusal(self, path: str, *, folder: bool = False) -> Refusal | None:
        """The verdict on any path. A link must pass both as it is named and as it resolves."""
        resolved = fs.realpath(path)
        usual = self.aliases.canonical(resolved)
        verdict = self.refusal_of_resolved(resolved, usual, folder=folder)
        if verdict or resolved == path:
            return verdict
        return _refusal_by_name(path, folder, self._excludes)

    def admit(self, path: str) -> str:
        """The resolved path of a file that may be read."""
        if refusal := self.refusal(path):
            raise Refused(refusal.sentence(path))
        return fs.realpath(path)

    def refusal_of_resolved(
        self, path: str, usual: str | None = None, *, folder: bool = False
    ) -> Refusal | None:
        """`refusal` for a path that holds no link, given with its `usual` spelling."""
        if f"{folded(path)}/".startswith(self._transcripts) and usual in (None, path):
            return _refusal_by_name(path, folder, self._excludes)
        verdict = self._refusal_as_spelt(path, folder, self._exempt)
        if not verdict and IN_TRANSCRIPTS.search(folded(path) + "/" * folder):
            return Refusal("transcripts")
        if verdict or usual in (None, path):
            return verdict
        # Whose transcript a file is follows from its path, so no other spelling is exempt.
        return self._refusal_as_spelt(usual or path, folder, ())

    def fingerprint(self) -> str:
        """A string that differs between any two policies that may judge a path differently."""
        places = self._hermes, self._application_data, self._cloud_drives, self._exempt
        names = _SECRET_FOLDERS.pattern, _LITTER.pattern, packages.NAME.pattern, NAME_RULES
        hidden = [self._hidden.fingerprint()] if self._hidden else []
        transcripts = IN_TRANSCRIPTS.pattern, self._transcripts
        return ascii([*places, *names, *transcripts, self._excludes.expressions, *hidden])

    def _refusal_as_spelt(self, path: str, folder: bool, exempt: tuple[str, ...]) -> Refusal | None:
        is_under = f"{folded(path)}/".startswith
        if self._hidden and self._hidden.contains(path, folder=folder):
            return Refusal("untrusted_folder")
        if is_under(exempt):
            return _refusal_by_name(path, folder, self._excludes)
        if is_under(self._hermes):
            return Refusal("hermes_home")
        if is_under(_VIRTUAL):
            return Refusal("virtual_filesystem")
        if is_under(self._application_data) and not is_under(self._cloud_drives):
            return Refusal("application_data")
        return _refusal_by_name(path, folder, self._excludes)


def member_test(excludes: Iterable[str]) -> Callable[[str], bool]:
    """A function that tells, by its name, whether an attachment or archive member is refused."""
    patterns = PathPatterns(excludes)

    def refuses(name: str) -> bool:
        path = "/" + name.replace("\\", "/")
        if _BACKED_UP_HOME.search(folded(path)) or IN_TRANSCRIPTS.search(folded(path)):
            return True
        above = (path[: found.end()] for found in packages.NAME.finditer(path[:-1]))
        return bool(_refusal_by_name(path, False, patterns, is_on_disk=False)) or any(
            is_secret_name(as_document_name(os.path.basename(package))) for package in above
        )

    return refuses


def _refusal_by_name(
    path: str, folder: bool, excludes: PathPatterns, *, is_on_disk: bool = True
) -> Refusal | None:
    if _SECRET_FOLDERS.search(folded(path) + ("/" if folder else "")):
        return Refusal("secret_folder")
    name, folder = os.path.basename(path), folder and not packages.is_package(path)
    if not folder and is_secret_name(name) and not (is_on_disk and _is_keynote_deck(path)):
        return Refusal("secret_name")
    if excludes.match(path):
        return Refusal("excluded")
    return Refusal("inside_package") if is_on_disk and packages.enclosing(path) else None


def _is_keynote_deck(path: str) -> bool:
    """Decks share `.key` with private keys. A deck is a package, or begins as a zip does."""
    if is_secret_name(as_document_name(os.path.basename(path))):
        return False
    if packages.is_package(path):
        return True
    try:
        status = fs.stat(path)
        if not stat.S_ISREG(status.st_mode) or is_placeholder(status):
            return False
        with open(fs.extended(path), "rb", buffering=0) as file:
            return file.read(4) == b"PK\3\4"
    except OSError:
        return False


def is_litter(name: str) -> bool:
    """Whether this file is no document at all, and not worth reporting."""
    return bool(_LITTER.match(name))


def _named_and_resolved(folders: Iterable[Path]) -> tuple[str, ...]:
    return _prefixes(form for each in set(folders) for form in (str(each), fs.realpath(each)))


def _prefixes(folders: Iterable[str]) -> tuple[str, ...]:
    """Folded, and with a final slash so that /a/docs does not cover /a/docs-private."""
    return tuple(sorted({folded(folder).rstrip("/") + "/" for folder in folders}))
