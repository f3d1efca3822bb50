"""Decides what a walk skips: programs' folders, discarded mail, and a project's build output.

Unlike a refusal, a skip keeps nothing secret. Naming the path indexes it.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ..profile import Profile
from ..store.choices import Choices
from ..support import file_status, fs
from ..support.paths import path_and_parents, within
from ..support.transcripts_place import OWNER_FILE

SKIPPED_FOLDER, IGNORED, DISCARDED_MAIL = "skipped_folder", "gitignore", "discarded_mail"

_PROGRAMS_FOLDERS = frozenset(
    "node_modules .git .venv __pycache__ .cache appdata .local .trash site-packages .hg .svn .tox"
    " .trashes $recycle.bin onenote_recyclebin .obsidian".split()
)
_BUILD_FOLDERS = frozenset({"build", "dist", "target"})
# A folder named Library that has one of these belongs to macOS or Unity, and holds no books.
_PROGRAM_LIBRARY_MARKERS = ("Application Support", "Keychains", "Containers", "ScriptAssemblies")
_PROJECT_FILE = re.compile(
    r"\.(git|hg|svn)|pyproject\.toml|setup\.(py|cfg)|(package|composer|deno)\.json"
    r"|Cargo\.toml|go\.mod|pom\.xml|build\.(gradle(\.kts)?|sbt|zig)|CMakeLists\.txt|Makefile"
    r"|meson\.build|Gemfile|mix\.exs|pubspec\.yaml|Package\.swift|.*\.(sln|csproj|xcodeproj)"
)
# A Maildir keeps a message's flags at the end of its name, and T means trashed.
_TRASHED_MESSAGE = re.compile(r".*[:;!]2,[A-S]*T[A-Za-z]*")
_DISCARDED_MAILDIR = re.compile(r"(.*\.)?(trash|junk|spam|deleted (items|messages))", re.IGNORECASE)
_MAX_GITIGNORE_BYTES = 100_000

RULES_VERSION = 3  # raise it with any change to the above, and every folder is listed again


class _Gitignore(NamedTuple):
    folder: str
    text: str
    patterns: GitIgnoreSpec


class _Project(NamedTuple):
    """The software project that a folder lies in, as seen from that folder."""

    top: str
    gitignores: tuple[_Gitignore, ...]  # the nearest first


class Skips:
    """Says why a path is skipped. It caches what it sees, so use one for one walk or request."""

    def __init__(self, profile: Profile, choices: Choices) -> None:
        self._roots, self._vault = choices.roots, profile.vault
        self._home = fs.realpath(Path.home())
        # People keep these in git, or leave a package.json there, without their being software.
        self._never_projects = {
            *path_and_parents(self._home),
            os.path.join(self._home, "Documents"),
        }
        self._projects: dict[str, _Project | None] = {}

    def reason(self, path: str, *, is_folder: bool) -> str | None:
        """Why a walk that has reached the folder above `path` skips it."""
        parent, name = os.path.split(path)
        if is_folder and self._belongs_to_a_program(path):
            return SKIPPED_FOLDER
        if _is_discarded_mail(path, is_folder=is_folder):
            return DISCARDED_MAIL
        if not (project := self._project(parent)):
            return None
        # Below the project's top, "Build" with a capital letter was probably named by a person.
        if is_folder and (name.casefold() if parent == project.top else name) in _BUILD_FOLDERS:
            return SKIPPED_FOLDER
        for folder, _, patterns in project.gitignores:
            relative = path[len(folder) :].lstrip(os.sep) + "/" * is_folder
            if (is_ignored := patterns.check_file(relative).include) is not None:
                return IGNORED if is_ignored else None
        return None

    def first_skipped(self, path: str, root: str) -> str | None:
        """The folder or file, if any, that keeps the walk from `root` from reaching `path`."""
        steps = [step for step in path_and_parents(path) if step != root and within(step, root)]
        skipped = (s for s in reversed(steps) if self.reason(s, is_folder=fs.isdir(s)))
        return next(skipped, None)

    def fingerprint(self, folder: str) -> tuple[object, ...]:
        """Everything outside this folder's listing that decides what is skipped in it."""
        project = self._project(folder)
        gitignores = [(each.folder, each.text) for each in project.gitignores] if project else None
        return RULES_VERSION, gitignores

    def _belongs_to_a_program(self, folder: str) -> bool:
        parent, name = os.path.split(folder)
        if name.casefold() == "library":
            inside = (os.path.join(folder, each) for each in _PROGRAM_LIBRARY_MARKERS)
            return any(map(fs.isdir, inside))
        if fs.lexists(os.path.join(folder, OWNER_FILE)):
            return True  # a folder of transcripts that has been renamed
        # Hidden folders at the top of the home are full of programs' tokens.
        return name.casefold() in _PROGRAMS_FOLDERS or (name[:1] == "." and parent == self._home)

    def _project(self, folder: str) -> _Project | None:
        """The project that a folder lies in, if any.

        Nothing above a root counts, or naming an ignored folder would not index it.
        """
        unknown, project = [], None
        for above in path_and_parents(folder):
            if above in self._projects:
                project = self._projects[above]
                break
            unknown.append(above)
            if above in self._roots:
                break
        for below in reversed(unknown):
            project = self._projects[below] = self._project_of_child(below, project)
        return project

    def _project_of_child(self, folder: str, outer: _Project | None) -> _Project | None:
        if folder in self._never_projects or (self._vault and within(folder, self._vault)):
            return None
        try:
            names = fs.listdir(folder)
        except OSError:
            return outer
        project = outer
        if any(map(_PROJECT_FILE.fullmatch, names)):
            # A repository inside another has rules of its own.
            project = _Project(folder, outer.gitignores if outer and ".git" not in names else ())
        if project and ".gitignore" in names and (own := _read_gitignore(folder)):
            return _Project(project.top, (own, *project.gitignores))
        return project


def _is_discarded_mail(path: str, *, is_folder: bool) -> bool:
    name = os.path.basename(path)
    if not is_folder:
        return bool(_TRASHED_MESSAGE.fullmatch(name))
    inside = (os.path.join(path, each) for each in ("cur", "new"))
    return bool(_DISCARDED_MAILDIR.fullmatch(name)) and all(map(fs.isdir, inside))


def _read_gitignore(folder: str) -> _Gitignore | None:
    path = os.path.join(folder, ".gitignore")
    try:
        if file_status.is_placeholder(fs.lstat(path)):
            return None
        with open(fs.open(path, os.O_RDONLY | file_status.SAFE_OPEN_FLAGS), "rb") as file:
            text = (file.read(_MAX_GITIGNORE_BYTES) or b"").decode("utf-8-sig", "surrogateescape")
    except OSError:
        return None
    lines = []
    for line in text.splitlines():
        with suppress(ValueError, re.error):  # git also ignores a pattern that is malformed
            GitIgnoreSpec.from_lines([line])
            lines.append(line)
    return _Gitignore(folder, text, GitIgnoreSpec.from_lines(lines))
